#include "play/scenario.h"

#include "base/text.h"
#include "cli.h"

#include <inttypes.h>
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

static bool read_tick(line_reader *reader, uint64_t *tick) {
    step_word word = reader->words[0];
    size_t digits = strspn(word.text, "0123456789");
    if (digits == 0 || word.text[digits] != '\0') {
        stn_set_error("a step starts with its tick, a whole number from 0, and not \"%s\"",
                      word.text);
        if (digits > 0 && strchr(",;", word.text[digits]))
            stn_append_error("; only spaces or tabs go between its words");
        else if (digits == 0 && word.text[0] != '-')
            stn_append_error("; a comment starts with #");
        return complain(reader, word.at);
    }
    *tick = strtoull(word.text, NULL, 10);
    return *tick < CLI_MOST_TICKS ||
           refuse(reader, word.at, "a tick is below %" PRIu64, CLI_MOST_TICKS);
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

static bool check_step(line_reader *reader, const scenario_step *step) {
    population_group group;
    if (!population_find(reader->population, step->target.text, &group))
        return complain(reader, step->target.at);
    for (uint32_t i = 0; i < step->argument_count; i++)
        if (!scenario_check_argument(reader->population, group, step, i))
            return complain(reader, step->arguments[i].at);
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
    /* A step from before a loaded save may name a target that has since been removed. */
    if (!split_line(reader) || reader->word_count == 0 || !parse_step(reader, &step) ||
        step.tick < stance_stage_ticks(reader->population->stage) || !check_step(reader, &step))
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

bool scenario_read(cli_scenario *scenario, const char *path, const cli_population *population) {
    if (!stn_source_read(&cli_heap, path, SCENARIO_MOST_BYTES, &scenario->source).ok) {
        cli_fail("%s", stance_last_error());
        return false;
    }
    line_reader reader = {.scenario = scenario, .population = population};
    while (stn_source_next_line(&scenario->source, &reader.line)) {
        if (reader.errors == SCENARIO_MOST_ERRORS) {
            cli_fail("%s: stopping after %d errors", path, SCENARIO_MOST_ERRORS);
            break;
        }
        read_line(&reader);
    }
    if (scenario->count > 1)
        qsort(scenario->steps, scenario->count, sizeof *scenario->steps, compare_steps);
    return reader.errors == 0;
}

void scenario_release(cli_scenario *scenario) {
    stn_source_release(&scenario->source, &cli_heap);
    stn_release(&cli_heap, scenario->steps);
    stn_release(&cli_heap, scenario->targets.items);
    stn_arena_release(&scenario->arena, &cli_heap);
}
