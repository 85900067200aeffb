#include "base/caret.h"

#include "base/error.h"
#include "base/text.h"

#include <string.h>

/* In characters: the most shown before the caret, and in all. */
enum { SHOWN_BEFORE_CARET = 120, SHOWN_OF_LINE = 200, LONGEST_SHOWN_MESSAGE = 2048 };

typedef struct {
    uint32_t first, last;
} character_range;

static bool character_is_in(uint32_t character, const character_range *ranges, size_t count) {
    for (size_t i = 0; i < count && character >= ranges[i].first; i++)
        if (character <= ranges[i].last)
            return true;
    return false;
}

static size_t terminal_cells(uint32_t character) {
    static const character_range none[] = {
        {0x300, 0x36f},   {0x483, 0x489},   {0x591, 0x5bd},   {0x610, 0x61a},   {0x64b, 0x65f},
        {0x900, 0x902},   {0x93c, 0x93c},   {0x941, 0x948},   {0x94d, 0x94d},   {0xe31, 0xe31},
        {0xe34, 0xe3a},   {0xe47, 0xe4e},   {0x1160, 0x11ff}, {0x1ab0, 0x1aff}, {0x1dc0, 0x1dff},
        {0x200b, 0x200f}, {0x20d0, 0x20ff}, {0x3099, 0x309a}, {0xfe00, 0xfe0f}, {0xfe20, 0xfe2f},
        {0xfeff, 0xfeff},
    };
    static const character_range two[] = {
        {0x1100, 0x115f},   {0x2e80, 0x303e},   {0x3041, 0xa4cf},   {0xac00, 0xd7a3},
        {0xf900, 0xfaff},   {0xfe30, 0xfe6f},   {0xff01, 0xff60},   {0xffe0, 0xffe6},
        {0x1f300, 0x1f64f}, {0x1f680, 0x1f6ff}, {0x1f900, 0x1faff}, {0x20000, 0x3fffd},
    };
    if (character_is_in(character, none, STN_COUNT(none)))
        return 0;
    return character_is_in(character, two, STN_COUNT(two)) ? 2 : 1;
}

/* These would command the terminal, or turn the rest of the line around. */
static bool is_unsafe_to_show(uint32_t character) {
    static const character_range unsafe[] = {
        {0, 8}, {10, 0x1f}, {0x7f, 0x9f}, {0x2028, 0x202e}, {0x2066, 0x2069}};
    return character_is_in(character, unsafe, STN_COUNT(unsafe));
}

/* Moves past one character, and gives what to show for it. */
static uint32_t next_shown_character(const char *text, size_t size, size_t *at) {
    uint32_t character = 0;
    size_t step = stn_utf8_decode(text + *at, size - *at, &character);
    *at += step ? step : 1;
    return is_unsafe_to_show(character) ? '?' : character;
}

stance_place stn_line_place(stn_line line, const char *at) {
    int column = 1;
    for (const char *byte = line.text; byte < at; byte++)
        column += ((unsigned char)*byte & 0xc0) != 0x80;
    return (stance_place){line.number, column};
}

static void start_pointed_message(const char *file, stance_place place, const char *message) {
    char shown[LONGEST_SHOWN_MESSAGE + 5] = "";
    size_t size = strlen(message);
    for (size_t at = 0, used = 0; at < size && used < LONGEST_SHOWN_MESSAGE;)
        used += stn_utf8_encode(next_shown_character(message, size, &at), shown + used);
    if (place.line <= 0)
        stn_set_error("%s: %s", file, shown);
    else
        stn_set_error("%s:%d:%d: %s", file, place.line, place.column > 0 ? place.column : 1, shown);
}

void stn_point_at_line(const char *file, stn_line line, int column, const char *message) {
    char shown[SHOWN_OF_LINE * 4 + 1] = "";
    char lead[SHOWN_BEFORE_CARET * 2 + 1] = "";
    size_t at = 0;
    size_t shown_size = 0;
    size_t lead_size = 0;
    int first = column > SHOWN_BEFORE_CARET ? column - SHOWN_BEFORE_CARET : 1;
    for (int current = 1; at < line.size && current - first < SHOWN_OF_LINE; current++) {
        uint32_t character = next_shown_character(line.text, line.size, &at);
        if (current < first)
            continue;
        shown_size += stn_utf8_encode(character, shown + shown_size);
        for (size_t cell = 0; current < column && cell < terminal_cells(character); cell++)
            lead[lead_size++] = character == '\t' ? '\t' : ' ';
    }
    start_pointed_message(file, (stance_place){line.number, column}, message);
    stn_append_error("\n%s%s%s\n%s%s^", first > 1 ? "..." : "", shown, at < line.size ? "..." : "",
                     first > 1 ? "   " : "", lead);
}

void stn_point_at_place(const stn_source *source, stance_place place, const char *message) {
    stn_line line = {0};
    while (line.number < place.line && stn_source_next_line(source, &line))
        continue;
    if (place.line > 0 && line.number == place.line)
        stn_point_at_line(source->file, line, place.column, message);
    else
        start_pointed_message(source->file, place, message);
}
