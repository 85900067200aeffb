#include "lang/basic/text/problems.h"

#include "base/caret.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_QUOTED_TOKEN = 60, ROOM_FOR_ERROR_COUNT = 64 };

void stn_load_run_out(stn_loader *loader) {
    loader->out_of_memory = loader->stopped = loader->lost = true;
    loader->slips++;
}

void stn_load_report_at(stn_loader *loader, stn_line line, int column) {
    loader->slips++;
    if (loader->stopped)
        return;
    /* A line that every block or label shares is met many times. */
    for (uint32_t i = 0; i < loader->problem_count; i++)
        if (loader->problems[i].line.number == line.number && loader->problems[i].column == column)
            return;
    if (loader->problem_count == STANCE_MAX_SCRIPT_ERRORS) {
        stn_set_error("stopping here, after %d errors", STANCE_MAX_SCRIPT_ERRORS);
        loader->stopped = loader->lost = true;
    }
    if (loader->chart && loader->blocks[loader->block_index]->base && !loader->stopped)
        stn_append_error(" (in %s)", loader->blocks[loader->block_index]->name);
    const char *message =
        stn_arena_copy(&loader->arena, loader->allocator, stn_error_text, strlen(stn_error_text));
    if (!message || !stn_reserve(loader->allocator, &loader->problems, &loader->problem_capacity,
                                 (size_t)loader->problem_count + 1, sizeof *loader->problems)) {
        stn_load_run_out(loader);
        return;
    }
    loader->problems[loader->problem_count] =
        (stn_script_problem){line, column, loader->problem_count, message};
    loader->problem_count++;
}

void stn_load_report(stn_loader *loader, const stn_token *token) {
    if (!loader->lost)
        stn_load_report_at(loader, loader->line, token->column);
}

void stn_load_error(stn_loader *loader, const stn_token *token, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    stn_set_error_list(format, arguments);
    va_end(arguments);
    stn_load_report(loader, token);
}

void stn_load_fail(stn_loader *loader, const stn_token *token, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    stn_set_error_list(format, arguments);
    va_end(arguments);
    stn_load_report(loader, token);
    loader->lost = true;
}

bool stn_load_check(stn_loader *loader, stn_line line, int column, stance_result result) {
    if (result.status == STANCE_OUT_OF_MEMORY)
        stn_load_run_out(loader);
    else if (!result.ok)
        stn_load_report_at(loader, line, column);
    return result.ok;
}

bool stn_load_repeat(stn_loader *loader, stn_line line, int column, size_t bytes) {
    loader->repeated_bytes += bytes;
    if (loader->repeated_bytes > STANCE_MAX_SCRIPT_SHARED) {
        stn_set_error(
            "with this line counted for each block or label that shares it, shared "
            "lines are past the limit of %d bytes; those of a SUB count for each call, and "
            "those of a base for each block that extends it",
            STANCE_MAX_SCRIPT_SHARED);
        stn_load_report_at(loader, line, column);
        loader->stopped = loader->lost = true;
    }
    return !loader->stopped;
}

/* Such a comma at or before the current token, outside the brackets of a call. */
static const stn_token *find_decimal_comma(const stn_loader *loader) {
    const stn_token *found = NULL;
    int depth = 0;
    for (const stn_token *token = loader->tokens.items + 1; token <= loader->token; token++) {
        depth += (int)stn_token_is(token - 1, "(") - (int)stn_token_is(token - 1, ")");
        if (stn_token_is_decimal_comma(token) && (depth == 0 || token == loader->token))
            found = token;
    }
    bool at_comma = stn_token_is(loader->token, ",") || found == loader->token - 1;
    return at_comma ? found : NULL;
}

static void describe_stray_character(const stn_token *token) {
    uint32_t character = 0;
    stn_utf8_decode(token->text, token->size, &character);
    if (character == '#')
        stn_set_error("a comment starts with ' or REM, not with #");
    else if (character > ' ' && character < 0x7f)
        stn_set_error("the character %c has no meaning here", (char)character);
    else
        stn_set_error("the character U+%04X has no meaning here", (unsigned)character);
}

static void describe_surprise(const stn_loader *loader, const char *wanted) {
    const stn_token *token = loader->token;
    if (token->kind == STN_TOKEN_END) {
        stn_set_error("expected %s", wanted);
        if (stn_token_is_single_quoted(token))
            stn_append_error("; ' starts a comment, and text goes in double quotes");
        return;
    }
    size_t size = token->size < LONGEST_QUOTED_TOKEN ? token->size : LONGEST_QUOTED_TOKEN;
    while (size < token->size && ((unsigned char)token->text[size] & 0xc0) == 0x80)
        size++;
    stn_set_error("expected %s, but found %s\"%.*s\"", wanted,
                  token->kind == STN_TOKEN_TEXT ? "the text " : "", (int)size, token->text);
    stn_speller speller = stn_speller_start(token->text, token->size);
    for (size_t i = 0; i < loader->expected_count && token->kind == STN_TOKEN_WORD; i++)
        stn_speller_offer(&speller, loader->expected[i]);
    stn_speller_suggest(&speller);
}

void stn_load_expected(stn_loader *loader, const char *wanted) {
    if (loader->lost)
        return;
    const stn_token *token = loader->token;
    const stn_token *comma = find_decimal_comma(loader);
    bool doubled = token[1].joined && token[1].size == 1 && token[1].text[0] == token->text[0];
    if (comma)
        stn_set_error("a decimal comma cannot be read; write %.*s.%.*s with a point",
                      (int)comma[-1].size, comma[-1].text, (int)comma[1].size, comma[1].text);
    else if (token->kind == STN_TOKEN_OPEN_TEXT)
        stn_set_error("this text has no closing quote");
    else if (token->kind == STN_TOKEN_STRAY)
        describe_stray_character(token);
    else if (doubled && STN_TOKEN_IN(token, "/", "-"))
        stn_set_error("a comment starts with ' or REM, not with %c%c", *token->text, *token->text);
    else
        describe_surprise(loader, wanted);
    stn_load_report(loader, comma ? comma : token);
    loader->lost = true;
}

static int compare_script_problems(const void *left, const void *right) {
    const stn_script_problem *a = left;
    const stn_script_problem *b = right;
    bool a_is_last = a->order == STANCE_MAX_SCRIPT_ERRORS;
    if (a_is_last || b->order == STANCE_MAX_SCRIPT_ERRORS)
        return a_is_last ? 1 : -1;
    return a->line.number != b->line.number ? a->line.number - b->line.number
                                            : a->column - b->column;
}

static void point_at_problem(const stn_loader *loader, const stn_script_problem *problem) {
    stn_line line = problem->line;
    const stn_include *include =
        stn_include_at(loader->script->includes, loader->script->include_count, line.number);
    line.number -= include ? include->lines_before : 0;
    stn_point_at_line(include ? include->source.file : loader->source.file, line, problem->column,
                      problem->message);
}

void stn_load_publish(stn_loader *loader) {
    char kept[STN_ERROR_SIZE] = "";
    size_t kept_size = 0;
    uint32_t left_out = 0;
    stance_sink sink = loader->desc->errors;
    qsort(loader->problems, loader->problem_count, sizeof *loader->problems,
          compare_script_problems);
    for (uint32_t i = 0; i < loader->problem_count; i++) {
        const stn_script_problem *problem = &loader->problems[i];
        point_at_problem(loader, problem);
        char text[STN_ERROR_SIZE + 1];
        size_t size = stn_text_copy(text, STN_ERROR_SIZE, stn_error_text);
        if (i == 0 || (!left_out && kept_size + size + ROOM_FOR_ERROR_COUNT < sizeof kept)) {
            if (i > 0)
                kept[kept_size++] = '\n';
            kept_size += stn_text_copy(kept + kept_size, sizeof kept - kept_size, text);
        } else {
            left_out++;
        }
        text[size] = '\n';
        if (sink.write)
            sink.write(text, size + 1, sink.data);
    }
    stn_set_error("%s", kept);
    if (left_out > 0)
        stn_append_error("\nand %u more error%s", (unsigned)left_out, left_out > 1 ? "s" : "");
}
