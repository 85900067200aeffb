#include "play/scenario_read.h"

#include "base/caret.h"
#include "base/number.h"
#include "base/text.h"
#include "cli.h"
#include "play/scenario_ask.h"
#include "play/scenario_settings.h"
#include "play/scenario_verbs.h"
#include "play/scenario_words.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A tick, a target, a verb, its arguments, and either an equals sign or two flags. */
enum { MOST_WORDS = STEP_MOST_ARGUMENTS + 6 };

typedef struct {
    cli_scenario *scenario;
    const cli_population *population;
    stn_line line;
    const char *at, *end; /* what is left of the line */
    const char *last;     /* just past the last word */
    step_word words[MOST_WORDS];
    uint32_t word_count;
    uint32_t errors, warnings;
    uint64_t last_tick; /* of the step on the line before */
    bool has_steps;
} line_reader;

static void point_at(const line_reader *reader, const char *at) {
    stn_point_at_line(reader->scenario->source.file, reader->line,
                      stn_line_place(reader->line, at).column, stance_last_error());
    cli_fail("%s", stance_last_error());
}

/* Prints the last error, with its place. */
static bool complain(line_reader *reader, const char *at) {
    reader->errors++;
    point_at(reader, at);
    return false;
}

#define refuse(reader, at, ...) (stn_set_error(__VA_ARGS__), complain(reader, at))

/* The source is checked UTF-8, so there is always a character. */
static uint32_t peek(const line_reader *reader, size_t *size) {
    uint32_t character = 0;
    *size = stn_utf8_decode(reader->at, (size_t)(reader->end - reader->at), &character);
    return character;
}

static void skip_while_blank(line_reader *reader, bool blank) {
    size_t size = 0;
    while (reader->at < reader->end && stn_is_blank(peek(reader, &size)) == blank)
        reader->at += size;
}

/* Word processors put the curly ones in place of the straight. */
static bool is_quote(uint32_t character) {
    return character == '"' || character == 0x201c || character == 0x201d || character == 0x201e;
}

/* Two straight quotes in a row stand for one. */
static bool read_quoted(line_reader *reader, step_word *word) {
    size_t size = 0;
    bool curly = peek(reader, &size) != '"';
    const char *start = reader->at += size;
    for (;; reader->at += size) {
        if (reader->at == reader->end)
            return refuse(reader, word->at, "this quote is never closed");
        uint32_t character = peek(reader, &size);
        if (character == '"' && reader->at[1] == '"')
            size = 2;
        else if (curly ? is_quote(character) : character == '"')
            break;
    }
    char *text =
        stn_arena_copy(&reader->scenario->arena, &cli_heap, start, (size_t)(reader->at - start));
    if (!text)
        return complain(reader, word->at);
    reader->at += size;
    word->text = text;
    for (const char *from = text; (*text++ = *from) != '\0';)
        from += *from == '"' ? 2 : 1;
    return true;
}

/* The rest of the line up to a comment, as one word. */
static bool read_expression(line_reader *reader, step_word *word) {
    const char *end = reader->at;
    for (bool quoted = false; reader->at < reader->end && (quoted || *reader->at != '#');) {
        size_t size = 0;
        uint32_t character = peek(reader, &size);
        quoted ^= character == '"';
        reader->at += size;
        end = stn_is_blank(character) ? end : reader->at;
    }
    word->text =
        stn_arena_copy(&reader->scenario->arena, &cli_heap, word->at, (size_t)(end - word->at));
    reader->last = end;
    return word->text || complain(reader, word->at);
}

static bool is_at_expression(const line_reader *reader) {
    const scenario_verb *verb =
        reader->word_count == 4 ? scenario_find_verb(reader->words[2].text) : NULL;
    return verb && verb->words[0] == WORD_EXPRESSION;
}

static bool split_line(line_reader *reader) {
    reader->at = reader->line.text;
    reader->end = reader->at + reader->line.size;
    reader->word_count = 0;
    for (;;) {
        skip_while_blank(reader, true);
        if (reader->at == reader->end || *reader->at == '#')
            return true;
        if (reader->word_count == MOST_WORDS)
            return refuse(reader, reader->at,
                          "too many words for one step; a comment starts with #");
        size_t size = 0;
        step_word *word = &reader->words[reader->word_count++];
        *word = (step_word){.at = reader->at, .quoted = is_quote(peek(reader, &size))};
        if (is_at_expression(reader))
            return read_expression(reader, word);
        if (word->quoted && !read_quoted(reader, word))
            return false;
        if (!word->quoted) {
            skip_while_blank(reader, false);
            word->text = stn_arena_copy(&reader->scenario->arena, &cli_heap, word->at,
                                        (size_t)(reader->at - word->at));
        }
        if (!word->text)
            return complain(reader, word->at);
        reader->last = reader->at;
    }
}

static bool refuse_time(line_reader *reader, const char *text, size_t digits) {
    stn_set_error("a step starts with its tick, a whole number from 0, and not \"%s\"",
                  reader->words[0].text);
    bool in_seconds = digits > 0 && strchr("sS", text[strlen(text) - 1]);
    if (text[digits] == ',' && in_seconds)
        stn_append_error("; write seconds with a point, as in 1.5s");
    else if (digits > 0 && strchr(",;", text[digits]))
        stn_append_error("; only spaces or tabs go between its words");
    else if (digits > 0)
        stn_append_error("; a time in seconds is written as in 1.5s");
    else if (text == reader->words[0].text && text[0] != '-')
        stn_append_error("; a comment starts with #");
    return complain(reader, reader->words[0].at);
}

/* A tick, or seconds to the nearest tick. With a plus, it is after the step on the line before. */
static bool read_tick(line_reader *reader, uint64_t *tick) {
    step_word word = reader->words[0];
    bool is_relative = word.text[0] == '+';
    const char *text = word.text + is_relative;
    size_t digits = strspn(text, "0123456789");
    double seconds = 0;
    size_t size = digits > 0 || text[0] == '.' ? stn_number_parse(text, strlen(text), &seconds) : 0;
    if (digits > 0 && text[digits] == '\0')
        *tick = strtoull(text, NULL, 10);
    else if (size > 0 && scenario_is_word((step_word){.text = text + size}, "s"))
        *tick = (uint64_t)fmin(round(seconds * stance_stage_rate(reader->population->stage)),
                               (double)CLI_MOST_TICKS);
    else
        return refuse_time(reader, text, digits);
    if (is_relative && *tick < CLI_MOST_TICKS)
        *tick += reader->last_tick;
    if (*tick >= CLI_MOST_TICKS)
        return refuse(reader, word.at, "a tick is below %" PRIu64, CLI_MOST_TICKS);
    reader->last_tick = *tick;
    return true;
}

/* Takes out the words that are no arguments: the flags, and the sign in `set hp = 5`. */
static uint32_t take_flags(scenario_step *step, step_word *words, uint32_t count) {
    const scenario_verb *verb = step->verb;
    if (verb->words[0] == WORD_VARIABLE && count > 1 && scenario_is_word(words[1], "="))
        memmove(words + 1, words + 2, (--count - 1) * sizeof *words);
    for (; verb->takes_flags && count > (verb->words[0] != WORD_NONE); count--) {
        if (scenario_is_word(words[count - 1], "force"))
            step->force = true;
        else if (scenario_is_word(words[count - 1], "reenter"))
            step->reenter = true;
        else
            break;
    }
    return count;
}

static bool read_arguments(line_reader *reader, scenario_step *step) {
    const scenario_verb *verb = step->verb;
    step_word *words = reader->words + 3;
    uint32_t count = take_flags(step, words, reader->word_count - 3);
    uint32_t most = 0;
    while (most < STEP_MOST_ARGUMENTS && verb->words[most] != WORD_NONE)
        most++;
    if (count + verb->optional < most)
        return refuse(reader, reader->last, "something is missing here; write %s%s", verb->name,
                      verb->usage);
    if (count > most)
        return refuse(reader, words[most].at, "\"%s\" is one word too many; write %s%s%s",
                      words[most].text, verb->name, verb->usage,
                      most ? ", with quotes around a name that has spaces" : "");
    step->argument_count = count;
    step->expression = verb->words[0] == WORD_EXPRESSION ? words[0].text : NULL;
    step->arguments =
        stn_arena_copy(&reader->scenario->arena, &cli_heap, words, count * sizeof *words);
    const char *from = reader->words[2].at;
    step->text =
        stn_arena_copy(&reader->scenario->arena, &cli_heap, from, (size_t)(reader->last - from));
    return (step->arguments && step->text) || complain(reader, from);
}

static bool parse_step(line_reader *reader, scenario_step *step) {
    if (!read_tick(reader, &step->tick))
        return false;
    if (reader->word_count < 3)
        return refuse(reader, reader->last,
                      "a step has a tick, a target and a verb, as in: 10 * press jump");
    step->target = reader->words[1];
    step_word verb = reader->words[2];
    step->verb = scenario_find_verb(verb.text);
    if (step->verb)
        return read_arguments(reader, step);
    if (scenario_find_verb(step->target.text))
        return refuse(reader, step->target.at, "a target, or * for all, comes before the verb");
    scenario_refuse_verb(verb.text);
    return complain(reader, verb.at);
}

static bool complain_of_argument(line_reader *reader, const scenario_step *step, uint32_t index) {
    word_kind first = step->verb->words[0];
    if (index == 1 && (first == WORD_EVENT || first == WORD_STATE) &&
        isalpha((unsigned char)step->arguments[index].text[0]))
        stn_append_error("; put quotes around a name that has spaces");
    return complain(reader, step->arguments[index].at);
}

static bool check_step(line_reader *reader, const scenario_step *step) {
    population_group group;
    if (!population_find(reader->population, step->target.text, &group))
        return complain(reader, step->target.at);
    if (step->expression)
        return scenario_check_expression(reader->population, group, step) ||
               complain(reader, step->arguments[0].at);
    for (uint32_t i = 0; i < step->argument_count; i++)
        if (!scenario_check_argument(reader->population, group, step, i))
            return complain_of_argument(reader, step, i);
    if (step->verb->words[0] == WORD_ACTION && reader->warnings < SCENARIO_MOST_ERRORS &&
        scenario_doubt_action(reader->population, group, step->arguments[0].text)) {
        reader->warnings++;
        point_at(reader, step->arguments[0].at);
    }
    return true;
}

static void read_line(line_reader *reader) {
    cli_scenario *scenario = reader->scenario;
    scenario_step step = {.line = reader->line};
    if (!split_line(reader) || reader->word_count == 0)
        return;
    if (scenario_is_setting(reader->words)) {
        if (reader->has_steps)
            refuse(reader, reader->words[0].at, "\"%s\" goes before the first step",
                   reader->words[0].text);
        return;
    }
    reader->has_steps = true;
    /* A step from before a loaded save may name a target that has since been removed. */
    if (!parse_step(reader, &step) || step.tick < stance_stage_ticks(reader->population->stage) ||
        !check_step(reader, &step))
        return;
    if (stn_reserve(&cli_heap, &scenario->steps, &scenario->capacity, scenario->count + 1,
                    sizeof step))
        scenario->steps[scenario->count++] = step;
    else
        complain(reader, reader->line.text);
}

static int compare_steps(const void *first, const void *second) {
    const scenario_step *a = first;
    const scenario_step *b = second;
    if (a->tick != b->tick)
        return a->tick < b->tick ? -1 : 1;
    return a->line.number - b->line.number;
}

bool scenario_open(cli_scenario *scenario, const char *path, scenario_settings *settings) {
    if (!stn_source_read(&cli_heap, path, SCENARIO_MOST_BYTES, &scenario->source).ok) {
        cli_fail("%s", stance_last_error());
        return false;
    }
    line_reader reader = {.scenario = scenario};
    while (reader.errors == 0 && stn_source_next_line(&scenario->source, &reader.line)) {
        reader.at = reader.line.text;
        reader.end = reader.at + reader.line.size;
        skip_while_blank(&reader, true);
        if (reader.at == reader.end || *reader.at == '#')
            continue;
        if (!isalpha((unsigned char)*reader.at) || !split_line(&reader) ||
            !scenario_is_setting(reader.words))
            break;
        if (!scenario_read_setting(scenario, reader.words, reader.word_count, settings))
            complain(&reader, reader.words[reader.word_count > 1].at);
    }
    return reader.errors == 0;
}

bool scenario_read(cli_scenario *scenario, const cli_population *population) {
    line_reader reader = {.scenario = scenario, .population = population};
    while (stn_source_next_line(&scenario->source, &reader.line)) {
        if (reader.errors == SCENARIO_MOST_ERRORS) {
            cli_fail("%s: stopping after %d errors", scenario->source.file, SCENARIO_MOST_ERRORS);
            break;
        }
        read_line(&reader);
    }
    if (scenario->count > 1)
        qsort(scenario->steps, scenario->count, sizeof *scenario->steps, compare_steps);
    return reader.errors == 0;
}

static uint64_t ticks_in(const stance_stage *stage, double seconds) {
    return (uint64_t)ceil(fmin(seconds * stance_stage_rate(stage), (double)CLI_MOST_TICKS));
}

uint64_t scenario_ticks(const cli_scenario *scenario, const stance_stage *stage) {
    enum { LEAST_SECONDS = 10, SECONDS_AFTER_SCENARIO = 2 };
    uint64_t least = ticks_in(stage, LEAST_SECONDS);
    if (scenario->count == 0)
        return least;
    uint64_t needed = scenario->steps[scenario->count - 1].tick + 1 - stance_stage_ticks(stage) +
                      ticks_in(stage, SECONDS_AFTER_SCENARIO);
    return needed > least ? needed : least;
}

void scenario_release(cli_scenario *scenario) {
    stn_source_release(&scenario->source, &cli_heap);
    stn_release(&cli_heap, scenario->steps);
    stn_release(&cli_heap, scenario->targets.items);
    stn_arena_release(&scenario->arena, &cli_heap);
}
