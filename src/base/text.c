#include "base/text.h"

#include "base/error.h"

#include <string.h>

enum { LONGEST_SPELLING = 64 };

size_t stn_utf8_decode(const char *text, size_t size, uint32_t *character) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    if (size == 0)
        return 0;
    if (bytes[0] < 0x80) {
        *character = bytes[0];
        return 1;
    }
    size_t length = 2 + (size_t)(bytes[0] >= 0xe0) + (size_t)(bytes[0] >= 0xf0);
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || length > size)
        return 0;
    uint32_t value = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        value = value << 6 | (bytes[i] & 0x3fU);
    }
    if (value < smallest[length] || value > 0x10ffff || (value >= 0xd800 && value < 0xe000))
        return 0;
    *character = value;
    return length;
}

size_t stn_utf8_encode(uint32_t character, char *text) {
    static const uint32_t lead[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t length = 1 + (size_t)(character >= 0x80) + (size_t)(character >= 0x800) +
                    (size_t)(character >= 0x10000);
    for (size_t i = length - 1; i > 0; i--) {
        text[i] = (char)(0x80 | (character & 0x3f));
        character >>= 6;
    }
    text[0] = (char)(lead[length] | character);
    return length;
}

bool stn_utf8_valid(const char *text, size_t size) {
    uint32_t character;
    for (size_t at = 0, step; at < size; at += step) {
        step =
            (unsigned char)text[at] < 0x80 ? 1 : stn_utf8_decode(text + at, size - at, &character);
        if (step == 0)
            return false;
    }
    return true;
}

size_t stn_text_copy(char *to, size_t capacity, const char *from) {
    if (capacity == 0)
        return 0;
    size_t length = strlen(from);
    if (length >= capacity) {
        length = capacity - 1;
        while (length > 0 && ((unsigned char)from[length] & 0xc0) == 0x80)
            length--;
    }
    memmove(to, from, length);
    to[length] = '\0';
    return length;
}

uint32_t stn_fold_case(uint32_t character) {
    /* Where `stride` is 2, capitals and small letters alternate. */
    static const struct {
        uint16_t first, last, stride, shift;
    } ranges[] = {
        {0xc0, 0xd6, 1, 32},   {0xd8, 0xde, 1, 32},    {0x100, 0x12e, 2, 1},
        {0x132, 0x136, 2, 1},  {0x139, 0x147, 2, 1},   {0x14a, 0x176, 2, 1},
        {0x179, 0x17d, 2, 1},  {0x218, 0x21a, 2, 1},   {0x386, 0x386, 1, 38},
        {0x388, 0x38a, 1, 37}, {0x38c, 0x38c, 1, 64},  {0x38e, 0x38f, 1, 63},
        {0x391, 0x3ab, 1, 32}, {0x3c2, 0x3c2, 1, 1},   {0x400, 0x40f, 1, 80},
        {0x410, 0x42f, 1, 32}, {0x460, 0x480, 2, 1},   {0x48a, 0x4be, 2, 1},
        {0x531, 0x556, 1, 48}, {0x1e00, 0x1e94, 2, 1}, {0x1ea0, 0x1efe, 2, 1},
    };
    if (character < 0x80)
        return character >= 'A' && character <= 'Z' ? character + 32 : character;
    for (size_t i = 0; i < STN_COUNT(ranges) && character >= ranges[i].first; i++)
        if (character <= ranges[i].last && (character - ranges[i].first) % ranges[i].stride == 0)
            return character + ranges[i].shift;
    return character;
}

/* A byte that is not UTF-8 stands for itself, outside the range of characters. */
static uint32_t next_folded(const char *text, size_t size, size_t *at) {
    uint32_t character;
    size_t step = stn_utf8_decode(text + *at, size - *at, &character);
    if (step == 0)
        return 0x110000U + (unsigned char)text[(*at)++];
    *at += step;
    return stn_fold_case(character);
}

bool stn_text_equal_folded(const char *a, size_t a_size, const char *b, size_t b_size) {
    size_t in_a = 0;
    size_t in_b = 0;
    while (in_a < a_size && in_b < b_size)
        if (next_folded(a, a_size, &in_a) != next_folded(b, b_size, &in_b))
            return false;
    return in_a == a_size && in_b == b_size;
}

uint32_t stn_text_hash_folded(const char *text, size_t size) {
    uint32_t hash = 2166136261U;
    for (size_t at = 0; at < size;)
        hash = (hash ^ next_folded(text, size, &at)) * 16777619U;
    return hash ^ hash >> 15;
}

static size_t fold_spelling(const char *text, size_t size, uint32_t *letters) {
    size_t count = 0;
    for (size_t at = 0; at < size && count < LONGEST_SPELLING;)
        letters[count++] = next_folded(text, size, &at);
    return count;
}

static size_t lesser_size(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Insertions, deletions, replacements and swaps of neighbours each count one. */
static size_t edit_distance(const uint32_t *a, size_t a_count, const uint32_t *b, size_t b_count) {
    size_t rows[3][LONGEST_SPELLING + 1] = {{0}};
    for (size_t j = 0; j <= b_count; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_count; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_count; j++) {
            row[j] = lesser_size(lesser_size(above[j], row[j - 1]) + 1,
                                 above[j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = lesser_size(row[j], rows[(i + 1) % 3][j - 2] + 1);
        }
    }
    return rows[a_count % 3][b_count];
}

stn_speller stn_speller_start(const char *wanted, size_t size) {
    return (stn_speller){.wanted = wanted, .wanted_size = size, .distance = SIZE_MAX};
}

void stn_speller_offer(stn_speller *speller, const char *name) {
    uint32_t wanted[LONGEST_SPELLING];
    uint32_t offered[LONGEST_SPELLING];
    size_t wanted_count = fold_spelling(speller->wanted, speller->wanted_size, wanted);
    size_t offered_count = fold_spelling(name, strlen(name), offered);
    size_t longer = wanted_count > offered_count ? wanted_count : offered_count;
    size_t allowed = lesser_size((longer + 1) / 3, 3);
    if (longer - lesser_size(wanted_count, offered_count) > allowed)
        return;
    size_t distance = edit_distance(wanted, wanted_count, offered, offered_count);
    if (distance <= allowed && distance < speller->distance) {
        speller->best = name;
        speller->distance = distance;
    }
}

void stn_speller_suggest(const stn_speller *speller) {
    if (speller->best)
        stn_append_error("; did you mean \"%s\"?", speller->best);
}

/* Beyond ASCII, everything but the blocks of spaces, punctuation and signs counts as a letter. */
static bool is_name_character(uint32_t c) {
    if (c < 0x80)
        return c == '_' || (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
    bool joiner = c == 0x200c || c == 0x200d;
    return joiner || !(c < 0xc0 || c == 0xd7 || c == 0xf7 || (c >= 0x2000 && c < 0x2c00) ||
                       (c >= 0x3000 && c < 0x3005) || c == 0xfeff || (c > 0xff00 && c < 0xff21));
}

size_t stn_name_length(const char *text) {
    size_t at = 0;
    uint32_t character = 0;
    if (text[0] >= '0' && text[0] <= '9')
        return 0;
    /* Decoding stops at the terminator, which is never a continuation byte. */
    for (size_t step; (step = stn_utf8_decode(text + at, 4, &character)) > 0; at += step)
        if (!is_name_character(character))
            break;
    return at;
}
