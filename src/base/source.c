#include "base/source.h"

#include "base/caret.h"
#include "base/error.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"

#include <string.h>

typedef enum { SAVED_AS_UTF8, SAVED_AS_UTF16_LOW_FIRST, SAVED_AS_UTF16_HIGH_FIRST } saved_encoding;

typedef struct {
    const unsigned char *bytes;
    size_t size, at;
    saved_encoding encoding;
    bool lenient;
} saved_text;

enum { REPLACEMENT_CHARACTER = 0xfffd, DOS_END_OF_FILE = 0x1a };

static bool saved_text_starts_with(const saved_text *saved, const char *mark, size_t size) {
    return saved->size >= size && memcmp(saved->bytes, mark, size) == 0;
}

/* Without a mark, UTF-16 shows by the zero half of each ASCII character. */
static saved_encoding guess_unmarked_encoding(const saved_text *saved) {
    size_t zeros[2] = {0, 0};
    size_t seen = saved->size < 256 ? saved->size : 256;
    for (size_t i = 0; i < seen; i++)
        zeros[i % 2] += saved->bytes[i] == 0;
    if (zeros[1] > seen / 4 && zeros[0] <= seen / 16)
        return SAVED_AS_UTF16_LOW_FIRST;
    if (zeros[0] > seen / 4 && zeros[1] <= seen / 16)
        return SAVED_AS_UTF16_HIGH_FIRST;
    return SAVED_AS_UTF8;
}

static void read_byte_order_mark(saved_text *saved) {
    if (saved_text_starts_with(saved, "\xef\xbb\xbf", 3)) {
        saved->at = 3;
    } else if (saved_text_starts_with(saved, "\xff\xfe", 2)) {
        saved->encoding = SAVED_AS_UTF16_LOW_FIRST;
        saved->at = 2;
    } else if (saved_text_starts_with(saved, "\xfe\xff", 2)) {
        saved->encoding = SAVED_AS_UTF16_HIGH_FIRST;
        saved->at = 2;
    } else {
        saved->encoding = guess_unmarked_encoding(saved);
    }
}

static const char *foreign_format(const saved_text *saved) {
    if (saved_text_starts_with(saved, "\xff\xfe\0\0", 4) ||
        saved_text_starts_with(saved, "\0\0\xfe\xff", 4))
        return "in the UTF-32 encoding";
    if (saved_text_starts_with(saved, "{\\rtf", 5))
        return "rich text (RTF)";
    if (saved_text_starts_with(saved, "PK\3\4", 4))
        return "a word processor's document or a zip archive";
    return NULL;
}

static uint32_t take_utf16_unit(saved_text *saved) {
    uint32_t first = saved->bytes[saved->at++];
    uint32_t second = saved->bytes[saved->at++];
    return saved->encoding == SAVED_AS_UTF16_LOW_FIRST ? second << 8 | first : first << 8 | second;
}

/* Always moves on, so that the rest of a bad line can be shown. */
static bool take_saved_character(saved_text *saved, uint32_t *character) {
    if (saved->encoding == SAVED_AS_UTF8) {
        size_t step = stn_utf8_decode((const char *)saved->bytes + saved->at,
                                      saved->size - saved->at, character);
        saved->at += step ? step : 1;
        return step > 0;
    }
    if (saved->size - saved->at < 2) {
        saved->at = saved->size;
        return false;
    }
    *character = take_utf16_unit(saved);
    if (*character < 0xd800 || *character >= 0xe000)
        return true;
    if (*character >= 0xdc00 || saved->size - saved->at < 2)
        return false;
    uint32_t low = take_utf16_unit(saved);
    if (low < 0xdc00 || low >= 0xe000) {
        saved->at -= 2;
        return false;
    }
    *character = 0x10000 + ((*character - 0xd800) << 10) + (low - 0xdc00);
    return true;
}

typedef struct {
    size_t size;
    const char *cause; /* of the first bad character */
    stance_place place;
} decoded_text;

static const char *bad_character_cause(saved_encoding encoding, bool decoded) {
    if (decoded)
        return "a zero byte: this is not text, or its encoding is not UTF-8 or UTF-16";
    if (encoding != SAVED_AS_UTF8)
        return "this UTF-16 text is damaged or cut short";
    return "this character is not UTF-8; the file seems to have another encoding, such as "
           "Windows-1252 (ANSI) or Latin-1, so save it as UTF-8";
}

/* The bytes from here on that are copied as they are, which is most of any script. */
static size_t plain_run_size(const saved_text *saved) {
    unsigned last = saved->lenient ? 0xff : 0x7f;
    size_t end = saved->at;
    while (saved->encoding == SAVED_AS_UTF8 && end < saved->size && saved->bytes[end] >= ' ' &&
           saved->bytes[end] <= last)
        end++;
    return end - saved->at;
}

/* With no `text` it only measures. */
static decoded_text decode_saved_text(saved_text saved, char *text) {
    decoded_text decoded = {0};
    stance_place place = {1, 1};
    size_t returns = 0;
    while (saved.at < saved.size) {
        size_t plain = plain_run_size(&saved);
        if (plain > 0) {
            if (text)
                memcpy(text + decoded.size, saved.bytes + saved.at, plain);
            saved.at += plain;
            decoded.size += plain;
            place.column += (int)plain;
            returns = 0;
            continue;
        }
        char spare[4];
        uint32_t character = 0;
        bool valid = take_saved_character(&saved, &character);
        if (!valid && saved.lenient)
            continue;
        if (!valid || character == 0) {
            if (!decoded.cause)
                decoded =
                    (decoded_text){decoded.size, bad_character_cause(saved.encoding, valid), place};
            character = REPLACEMENT_CHARACTER;
        }
        bool line_has_ended = character == '\n' && returns > 0;
        returns = character == '\r' ? returns + 1 : 0;
        if (line_has_ended || (character == DOS_END_OF_FILE && saved.at == saved.size))
            continue;
        if (character == '\r')
            character = '\n';
        decoded.size += stn_utf8_encode(character, text ? text + decoded.size : spare);
        place = character == '\n' ? (stance_place){place.line + 1, 1}
                                  : (stance_place){place.line, place.column + 1};
    }
    return decoded;
}

static stance_result decode_source(const stance_allocator *allocator, const char *file,
                                   saved_text saved, stn_source *source) {
    *source = (stn_source){.file = file};
    if (saved.size >= INT32_MAX / 4)
        return stn_refuse(STANCE_TOO_LARGE, "%s: the file is too large to be read as text", file);
    const char *format = foreign_format(&saved);
    if (format)
        return stn_refuse(STANCE_BAD_FILE, "%s:1:1: the file is %s; save it as plain UTF-8 text",
                          file, format);
    read_byte_order_mark(&saved);
    source->text = stn_allocate(allocator, decode_saved_text(saved, NULL).size + 1, 1);
    if (!source->text)
        return stn_out_of_memory();
    decoded_text decoded = decode_saved_text(saved, source->text);
    source->size = decoded.size;
    if (!decoded.cause)
        return stn_ok();
    stn_point_at_place(source, decoded.place, decoded.cause);
    stn_source_release(source, allocator);
    return stn_failure(STANCE_BAD_FILE);
}

stance_result stn_source_decode(const stance_allocator *allocator, const char *file,
                                const void *bytes, size_t size, stn_source *source) {
    return decode_source(allocator, file, (saved_text){.bytes = bytes, .size = size}, source);
}

stance_result stn_source_decode_leniently(const stance_allocator *allocator, const char *file,
                                          const void *bytes, size_t size, stn_source *source) {
    saved_text saved = {.bytes = bytes, .size = size, .lenient = true};
    return decode_source(allocator, file, saved, source);
}

stance_result stn_source_read(const stance_allocator *allocator, const char *path, size_t limit,
                              stn_source *source) {
    char *bytes = NULL;
    size_t size = 0;
    *source = (stn_source){.file = path};
    stance_result result = stn_file_read(allocator, path, limit, &bytes, &size);
    if (!result.ok)
        return result;
    result = stn_source_decode(allocator, path, bytes, size, source);
    stn_release(allocator, bytes);
    return result;
}

void stn_source_release(stn_source *source, const stance_allocator *allocator) {
    stn_release(allocator, source->text);
    source->text = NULL;
    source->size = 0;
}

bool stn_source_next_line(const stn_source *source, stn_line *line) {
    size_t start = line->text ? (size_t)(line->text - source->text) + line->size + 1 : 0;
    if (start >= source->size)
        return false;
    const char *text = source->text + start;
    const char *end = memchr(text, '\n', source->size - start);
    *line = (stn_line){text, end ? (size_t)(end - text) : source->size - start, line->number + 1};
    return true;
}

bool stn_is_blank(uint32_t character) {
    if (character < 0x80)
        return character == ' ' || character == '\t' || character == '\f' || character == '\v';
    return character == 0xa0 || (character >= 0x2000 && character <= 0x200b) ||
           character == 0x202f || character == 0x205f || character == 0x3000 || character == 0xfeff;
}
