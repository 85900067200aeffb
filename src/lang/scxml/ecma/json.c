#include "lang/scxml/ecma/json.h"

#include "lang/scxml/ecma/lexer.h"
#include "lang/scxml/ecma/object.h"

#include <stdio.h>

#define DIGITS "0123456789"

typedef struct {
    stn_es_heap *heap;
    const char *at;
} json_reader;

static stn_es_value read_value(json_reader *reader, int depth);

static bool take(json_reader *reader, const char *text) {
    reader->at += strspn(reader->at, " \t\r\n");
    bool found = strncmp(reader->at, text, strlen(text)) == 0;
    reader->at += found ? strlen(text) : 0;
    return found;
}

/* After the opening quote. NULL when it is not JSON. */
static const char *read_string(json_reader *reader) {
    const char *start = reader->at, *end = start;
    for (; *end != '"'; end += *end == '\\' ? 2 : 1) {
        bool escapes = *end == '\\';
        if ((unsigned char)*end < ' ' || (escapes && (!end[1] || !strchr("\"\\/bfnrtu", end[1]))))
            return NULL;
        if (escapes && end[1] == 'u' && strspn(end + 2, DIGITS "abcdefABCDEF") < 4)
            return NULL;
    }
    reader->at = end + 1;
    char *text = stn_es_allocate(reader->heap, (size_t)(end - start) + 1, 1);
    if (text && stn_es_unescape(start, end, text) != STN_ES_FINE)
        stn_es_give_up(reader->heap, "text with a zero or half of a character is not supported");
    return text;
}

static stn_es_value read_number(json_reader *reader) {
    const char *digits = reader->at + (*reader->at == '-');
    size_t whole = strspn(digits, DIGITS);
    if (whole == 0 || (whole > 1 && *digits == '0') ||
        (digits[whole] == '.' && strspn(digits + whole + 1, DIGITS) == 0))
        return STN_ES_NOTHING;
    double number = 0;
    reader->at += stn_es_read_decimal(reader->at, &number);
    return stn_es_number(number);
}

static stn_es_value read_members(json_reader *reader, bool array, int depth) {
    const char *close = array ? "]" : "}";
    if (depth >= STN_ES_MAX_DEPTH)
        return stn_es_give_up(reader->heap, "JSON is nested more than %d deep", STN_ES_MAX_DEPTH);
    stn_es_value whole = stn_es_make(reader->heap, array);
    if (take(reader, close))
        return whole;
    do {
        const char *key = !array && take(reader, "\"") ? read_string(reader) : NULL;
        if (!array && (!key || !take(reader, ":")))
            return STN_ES_NOTHING;
        stn_es_value member = read_value(reader, depth + 1);
        if (member.type == STN_ES_UNDEFINED || !stn_es_spend(reader->heap, 1))
            return STN_ES_NOTHING;
        if (array)
            stn_es_append(reader->heap, whole, member);
        else
            stn_es_define(reader->heap, whole, key, member);
    } while (take(reader, ","));
    return take(reader, close) ? whole : STN_ES_NOTHING;
}

static stn_es_value read_value(json_reader *reader, int depth) {
    if (take(reader, "[") || take(reader, "{"))
        return read_members(reader, reader->at[-1] == '[', depth);
    if (take(reader, "\""))
        return stn_es_string(read_string(reader));
    if (take(reader, "true"))
        return stn_es_boolean(true);
    if (take(reader, "false"))
        return stn_es_boolean(false);
    return take(reader, "null") ? (stn_es_value){.type = STN_ES_NULL} : read_number(reader);
}

stn_es_value stn_es_parse_json(stn_es_heap *heap, const char *text) {
    json_reader reader = {heap, text};
    stn_es_spend(heap, strlen(text) / 16);
    stn_es_value value = read_value(&reader, 0);
    take(&reader, "");
    return *reader.at ? STN_ES_NOTHING : value;
}

static void write_string(stn_writer *out, const char *text) {
    static const char special[] = "\"\\\b\f\n\r\t";
    stn_es_write(out, "\"");
    for (; *text && !out->failed; text++) {
        char piece[8] = {*text};
        const char *known = strchr(special, *text);
        if (known)
            (void)snprintf(piece, sizeof piece, "\\%c", "\"\\bfnrt"[known - special]);
        else if ((unsigned char)*text < ' ')
            (void)snprintf(piece, sizeof piece, "\\u%04x", (unsigned char)*text);
        stn_es_write(out, piece);
    }
    stn_es_write(out, "\"");
}

static void write_value(stn_es_heap *heap, stn_writer *out, stn_es_value value, int depth);

static void write_members(stn_es_heap *heap, stn_writer *out, const stn_es_object *object,
                          int depth) {
    if (depth > STN_ES_MAX_DEPTH)
        stn_es_throw(heap, "it holds itself, or is nested more than %d deep", STN_ES_MAX_DEPTH);
    const char *between = "";
    stn_es_write(out, object->array ? "[" : "{");
    for (uint32_t i = 0; i < object->count && stn_es_spend(heap, 1); i++) {
        const stn_es_property *member = &object->items[i];
        if (member->key && member->value.type == STN_ES_UNDEFINED)
            continue;
        stn_es_write(out, between);
        between = ",";
        if (member->key) {
            write_string(out, member->key);
            stn_es_write(out, ":");
        }
        write_value(heap, out, member->value, depth + 1);
    }
    stn_es_write(out, object->array ? "]" : "}");
}

static void write_value(stn_es_heap *heap, stn_writer *out, stn_es_value value, int depth) {
    if (value.type == STN_ES_OBJECT)
        write_members(heap, out, value.object, depth);
    else if (value.type == STN_ES_STRING)
        write_string(out, value.text);
    else if (stn_es_is_nullish(value) || !isfinite(value.number))
        stn_es_write(out, "null");
    else
        stn_es_write(out, stn_es_to_text(heap, value));
}

stn_es_value stn_es_stringify(stn_es_heap *heap, stn_es_value value) {
    if (value.type == STN_ES_UNDEFINED)
        return value;
    stn_writer out = {.allocator = &heap->scratch};
    write_value(heap, &out, value, 0);
    return stn_es_string(stn_es_finish(&out));
}
