#include "lsp/position.h"

#include "base/text.h"

#include <string.h>

static bool ends_line(char byte) {
    return byte == '\0' || byte == '\n' || byte == '\r';
}

static const char *next_character(const char *at) {
    do
        at++;
    while ((*at & 0xc0) == 0x80);
    return at;
}

static int units_of(char first_byte) {
    return (unsigned char)first_byte >= 0xf0 ? 2 : 1;
}

static lsp_position find_line(const char *text, json_int_t line) {
    int number = 0;
    for (const char *end; number < line && *(end = text + strcspn(text, "\r\n")); number++)
        text = end + (end[0] == '\r' && end[1] == '\n' ? 2 : 1);
    return (lsp_position){text, text, {number + 1, 1}};
}

lsp_position lsp_find_position(const char *text, json_int_t line, json_int_t units) {
    lsp_position found = find_line(text, line);
    for (; !ends_line(*found.at) && units >= units_of(*found.at); found.place.column++) {
        units -= units_of(*found.at);
        found.at = next_character(found.at);
    }
    return found;
}

lsp_position lsp_find_place(const char *text, stance_place place) {
    lsp_position found = find_line(text, place.line - 1);
    for (; !ends_line(*found.at) && found.place.column < place.column; found.place.column++)
        found.at = next_character(found.at);
    return found;
}

static json_t *position_of(lsp_position position, const char *end) {
    int units = 0;
    for (const char *at = position.line; at < end; at = next_character(at))
        units += units_of(*at);
    return json_pack("{si si}", "line", position.place.line - 1, "character", units);
}

json_t *lsp_range(lsp_position position, const char *start, const char *end) {
    return json_pack("{so so}", "start", position_of(position, start), "end",
                     position_of(position, end));
}

json_t *lsp_word_range(const char *text, stance_place place) {
    lsp_position word = lsp_find_place(text, place);
    const char *end = word.at + stn_name_length(word.at);
    if (*word.at == '"')
        end += 1 + strcspn(word.at + 1, "\"\r\n");
    if ((*word.at == '"' || end == word.at) && !ends_line(*end))
        end = next_character(end);
    return lsp_range(word, word.at, end);
}
