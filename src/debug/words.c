#include "debug/words.h"

#include "base/error.h"
#include "base/number.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

static bool is_control_byte(char byte) {
    return (unsigned char)byte < ' ';
}

/* Copies the word at `*from`, and moves both past it. False for a quote that is never closed. */
static bool copy_debug_word(const char **from, char **to) {
    bool quoted = **from == '"';
    for (*from += quoted; **from && (quoted || **from != ' '); ++*from) {
        if (quoted && **from == '"' && *++*from != '"') {
            quoted = false;
            break;
        }
        *(*to)++ = **from;
    }
    *(*to)++ = '\0';
    return !quoted;
}

stance_result stn_debug_split(const char *line, stn_debug_words *words) {
    size_t size = strlen(line);
    if (size > STANCE_MAX_DEBUG_COMMAND)
        return stn_refuse(STANCE_TOO_LARGE, "a command has at most %d bytes",
                          STANCE_MAX_DEBUG_COMMAND);
    bool is_text = stn_utf8_valid(line, size);
    for (size_t i = 0; i < size; i++)
        is_text &= !is_control_byte(line[i]);
    if (!is_text)
        return stn_refuse(STANCE_BAD_NAME, "a command is one line of UTF-8");
    memset(words->items, 0, sizeof words->items);
    words->count = 0;
    char *to = words->text;
    while (*(line += strspn(line, " "))) {
        if (words->count == STN_MOST_DEBUG_WORDS)
            return stn_refuse(STANCE_TOO_LARGE, "the command has too many words");
        words->items[words->count++] = to;
        if (!copy_debug_word(&line, &to))
            return stn_refuse(STANCE_BAD_NAME, "a quote in the command is never closed");
    }
    return stn_ok();
}

stance_result stn_debug_number(const char *word, double *number) {
    size_t size = strlen(word);
    if (size == 0 || stn_number_parse(word, size, number) != size || !isfinite((float)*number))
        return stn_refuse(STANCE_BAD_EXPRESSION, "\"%s\" is not a number, or is too large", word);
    return stn_ok();
}

stance_result stn_debug_whole(const char *word, uint64_t most, uint64_t *whole) {
    double number = 0;
    STN_TRY(stn_debug_number(word, &number));
    if (number < 0 || number > (double)most || number != floor(number))
        return stn_refuse(STANCE_BAD_EXPRESSION, "%s is not a whole number from 0 to %llu", word,
                          (unsigned long long)most);
    *whole = (uint64_t)number;
    return stn_ok();
}

void stn_debug_write(stn_writer *out, const char *text) {
    for (; *text; text++)
        stn_write_bytes(out, is_control_byte(*text) && *text != '\n' ? "?" : text, 1);
}

static bool word_needs_quotes(const char *word) {
    for (const char *at = word; *at; at++)
        if (*at <= ' ' || *at > '~' || *at == '"')
            return true;
    return !*word || *word == '#';
}

void stn_debug_write_word(stn_writer *out, const char *word) {
    bool quoted = word_needs_quotes(word);
    stn_debug_write(out, quoted ? " \"" : " ");
    for (; *word; word++) {
        stn_write_bytes(out, is_control_byte(*word) ? "?" : word, 1);
        stn_debug_write(out, *word == '"' ? "\"" : "");
    }
    stn_debug_write(out, quoted ? "\"" : "");
}

void stn_debug_write_number(stn_writer *out, const char *before, double number) {
    stn_debug_write(out, before);
    stn_debug_write(out, stn_number_text(number).text);
}
