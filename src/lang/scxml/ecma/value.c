#include "lang/scxml/ecma/value.h"

#include "base/number.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

static void *take_scratch(size_t size, void *data) {
    stn_es_heap *heap = data;
    if (size > STN_ES_MAX_HEAP - heap->used) {
        stn_es_give_up(heap, "it needs more than %d MiB", STN_ES_MAX_HEAP >> 20);
        return NULL;
    }
    size_t start = heap->used;
    heap->used += (size + 15) & ~(size_t)15;
    if (heap->used <= sizeof heap->first)
        return heap->first + start;
    void *block = stn_arena_allocate(&heap->arena, heap->allocator, 1, size);
    if (!block)
        stn_es_give_up(heap, "out of memory");
    return block;
}

static void keep_scratch(void *block, void *data) {
    (void)block, (void)data;
}

void stn_es_heap_open(stn_es_heap *heap, const stance_allocator *allocator) {
    memset(heap, 0, offsetof(stn_es_heap, first));
    heap->scratch =
        (stance_allocator){.allocate = take_scratch, .release = keep_scratch, .data = heap};
    heap->allocator = allocator;
}

void stn_es_heap_close(stn_es_heap *heap) {
    stn_arena_release(&heap->arena, heap->allocator);
}

void *stn_es_allocate(stn_es_heap *heap, size_t count, size_t size) {
    return stn_allocate(&heap->scratch, count, size);
}

bool stn_es_spend(stn_es_heap *heap, size_t steps) {
    heap->steps += steps;
    if (heap->steps > STN_ES_MAX_STEPS)
        stn_es_give_up(heap, "it takes more than %d steps", STN_ES_MAX_STEPS);
    return heap->outcome == STN_ES_FINE;
}

STN_PRINTF(3, 0)
static void fail(stn_es_heap *heap, stn_es_outcome outcome, const char *format, va_list arguments) {
    if (heap->outcome != STN_ES_FINE)
        return;
    /* The second copy cuts between characters. */
    char message[sizeof heap->message + 8];
    (void)vsnprintf(message, sizeof message, format, arguments);
    stn_text_copy(heap->message, sizeof heap->message, message);
    heap->outcome = outcome;
}

stn_es_value stn_es_throw(stn_es_heap *heap, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fail(heap, STN_ES_THROWN, format, arguments);
    va_end(arguments);
    return STN_ES_NOTHING;
}

stn_es_value stn_es_give_up(stn_es_heap *heap, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fail(heap, STN_ES_STUCK, format, arguments);
    va_end(arguments);
    return STN_ES_NOTHING;
}

const char *stn_es_copy(stn_es_heap *heap, const char *text, size_t size) {
    char *copy = stn_es_allocate(heap, size + 1, 1);
    return copy ? memcpy(copy, text, size) : "";
}

const char *stn_es_finish(stn_writer *out) {
    stn_write_bytes(out, "", 1);
    return out->failed ? "" : (const char *)out->bytes;
}

static bool is_space(uint32_t character) {
    static const uint32_t others[] = {' ',    0xa0,   0x1680, 0x2028, 0x2029,
                                      0x202f, 0x205f, 0x3000, 0xfeff};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (character == others[i])
            return true;
    return (character >= '\t' && character <= '\r') || (character >= 0x2000 && character <= 0x200a);
}

size_t stn_es_space(const char *text) {
    size_t size = 0;
    for (uint32_t character = 0;;) {
        size_t more = stn_utf8_decode(text + size, 4, &character);
        if (more == 0 || !is_space(character))
            return size;
        size += more;
    }
}

bool stn_es_need_ascii(stn_es_heap *heap, const char *text) {
    for (const char *at = text; *at; at++) {
        if (*at & 0x80) {
            stn_es_give_up(heap, "cutting or searching text that is not ASCII is not supported");
            return false;
        }
    }
    return true;
}

bool stn_es_truth(stn_es_value value) {
    if (value.type == STN_ES_STRING)
        return *value.text != '\0';
    if (value.type == STN_ES_BOOLEAN || value.type == STN_ES_NUMBER)
        return value.number < 0 || value.number > 0;
    return value.type == STN_ES_OBJECT;
}

size_t stn_es_read_digits(const char *text, int base, double *value) {
    static const char digits[] = "0123456789abcdefghijklmnopqrstuvwxyz";
    size_t size = 0;
    /* Whole numbers are exact for longer than a double's are, so it is rounded only once. */
    uint64_t whole = 0;
    for (*value = 0; text[size] >= '0'; size++) {
        const char *digit = memchr(digits, text[size] | 0x20, (size_t)base);
        if (!digit)
            break;
        bool fits = *value < 0x1p58;
        whole = whole * (unsigned)base + (unsigned)(digit - digits);
        *value = fits ? (double)whole : *value * base + (double)(digit - digits);
    }
    return size;
}

int stn_es_base_of(const char *text) {
    switch (text[0] == '0' ? text[1] | 0x20 : 0) {
    case 'x':
        return 16;
    case 'o':
        return 8;
    case 'b':
        return 2;
    default:
        return 0;
    }
}

size_t stn_es_read_decimal(const char *text, double *value) {
    size_t sign = *text == '+' || *text == '-';
    if (strncmp(text + sign, "Infinity", 8) == 0) {
        *value = *text == '-' ? -INFINITY : INFINITY;
        return sign + 8;
    }
    size_t size = sign + strspn(text + sign, "0123456789.");
    if ((text[size] | 0x20) == 'e' && text[size + 1])
        size += 2 + strspn(text + size + 2, "0123456789");
    return stn_number_parse(text, size, value);
}

static double number_of_text(const char *text) {
    text += stn_es_space(text);
    double value = 0;
    int base = stn_es_base_of(text);
    size_t size =
        base ? stn_es_read_digits(text + 2, base, &value) : stn_es_read_decimal(text, &value);
    if (base && size > 0)
        size += 2;
    return text[size + stn_es_space(text + size)] == '\0' ? value : NAN;
}

double stn_es_to_number(stn_es_heap *heap, stn_es_value value) {
    value = stn_es_to_primitive(heap, value);
    if (value.type == STN_ES_STRING)
        return stn_es_spend(heap, strlen(value.text) / 16) ? number_of_text(value.text) : NAN;
    if (value.type == STN_ES_UNDEFINED)
        return NAN;
    return value.type == STN_ES_NULL ? 0 : value.number;
}

static void write_items(stn_es_heap *heap, stn_writer *out, const stn_es_object *array,
                        const char *between, int depth) {
    if (depth > STN_ES_MAX_DEPTH)
        stn_es_give_up(heap, "arrays are nested more than %d deep", STN_ES_MAX_DEPTH);
    for (uint32_t i = 0; i < array->count && stn_es_spend(heap, 1); i++) {
        stn_es_value item = array->items[i].value;
        stn_es_write(out, i > 0 ? between : "");
        if (stn_es_is_array(item))
            write_items(heap, out, item.object, ",", depth + 1);
        else if (!stn_es_is_nullish(item))
            stn_es_write(out, stn_es_to_text(heap, item));
    }
}

const char *stn_es_join(stn_es_heap *heap, const stn_es_object *array, const char *between) {
    stn_writer out = {.allocator = &heap->scratch};
    write_items(heap, &out, array, between, 0);
    return stn_es_finish(&out);
}

static const char *text_of_number(stn_es_heap *heap, double number) {
    if (isnan(number))
        return "NaN";
    if (isinf(number))
        return number < 0 ? "-Infinity" : "Infinity";
    stn_digits digits = stn_number_text(number + 0);
    stn_es_spend(heap, 16);
    return stn_es_copy(heap, digits.text, strlen(digits.text));
}

const char *stn_es_to_text(stn_es_heap *heap, stn_es_value value) {
    switch (value.type) {
    case STN_ES_NULL:
        return "null";
    case STN_ES_BOOLEAN:
        return value.number != 0 ? "true" : "false";
    case STN_ES_NUMBER:
        return text_of_number(heap, value.number);
    case STN_ES_STRING:
        return value.text;
    case STN_ES_OBJECT:
        return value.object->array ? stn_es_join(heap, value.object, ",") : "[object Object]";
    default:
        return "undefined";
    }
}

stn_es_value stn_es_to_primitive(stn_es_heap *heap, stn_es_value value) {
    return value.type == STN_ES_OBJECT ? stn_es_string(stn_es_to_text(heap, value)) : value;
}

double stn_es_widen(double number) {
    if (!isfinite(number) || (number == floor(number) && fabs(number) <= 0x1p24))
        return number;
    stn_digits digits = stn_float_text((float)number);
    stn_number_parse(digits.text, strlen(digits.text), &number);
    return number;
}
