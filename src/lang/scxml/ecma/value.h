/* ECMAScript's values, and the heap that they live in for the length of one evaluation. A failure
 * sticks in the heap, and every call then gives `undefined` or "", so check once at the end. */
#ifndef STN_LANG_SCXML_ECMA_VALUE_H
#define STN_LANG_SCXML_ECMA_VALUE_H

#include "base/bytes.h"
#include "base/compiler.h"
#include "base/memory.h"

enum {
    STN_ES_MAX_DEPTH = 64,     /* of objects inside objects */
    STN_ES_MAX_HEAP = 4 << 20, /* bytes that one evaluation may use */
    STN_ES_MAX_STEPS = 1000000 /* operations in one evaluation */
};

typedef enum {
    STN_ES_UNDEFINED,
    STN_ES_NULL,
    STN_ES_BOOLEAN,
    STN_ES_NUMBER,
    STN_ES_STRING,
    STN_ES_OBJECT
} stn_es_type;

typedef struct {
    stn_es_type type;
    union {
        double number;    /* 0 or 1 for a boolean */
        const char *text; /* UTF-8 */
        struct stn_es_object *object;
    };
} stn_es_value;

typedef struct {
    const char *key; /* NULL in an array */
    stn_es_value value;
} stn_es_property;

typedef struct stn_es_object {
    stn_es_property *items;
    uint32_t count, capacity;
    bool array, frozen;
    uint32_t mark; /* its number, once it has been written to the machine's memory */
} stn_es_object;

typedef enum {
    STN_ES_FINE,
    STN_ES_THROWN, /* ECMAScript would throw here too */
    STN_ES_STUCK   /* ECMAScript has an answer, which this subset cannot give */
} stn_es_outcome;

typedef struct {
    stance_allocator scratch; /* gives from `first`, then from `arena`, and frees nothing */
    const stance_allocator *allocator;
    stn_arena arena;
    size_t used, steps;
    stn_es_outcome outcome;
    bool read_only; /* in a condition */
    char message[200];
    _Alignas(16) char first[8192];
} stn_es_heap;

void stn_es_heap_open(stn_es_heap *heap, const stance_allocator *allocator);
void stn_es_heap_close(stn_es_heap *heap);
void *stn_es_allocate(stn_es_heap *heap, size_t count, size_t size);
/* Counts work against STN_ES_MAX_STEPS. False once anything has failed. */
bool stn_es_spend(stn_es_heap *heap, size_t steps);

/* The first failure stands. Both give `undefined`. */
stn_es_value stn_es_throw(stn_es_heap *heap, const char *format, ...) STN_PRINTF(2, 3);
stn_es_value stn_es_give_up(stn_es_heap *heap, const char *format, ...) STN_PRINTF(2, 3);

#define STN_ES_NOTHING ((stn_es_value){.type = STN_ES_UNDEFINED})

static inline stn_es_value stn_es_number(double number) {
    return (stn_es_value){.type = STN_ES_NUMBER, .number = number};
}

static inline stn_es_value stn_es_boolean(bool truth) {
    return (stn_es_value){.type = STN_ES_BOOLEAN, .number = truth};
}

/* It borrows the text. NULL gives `undefined`. */
static inline stn_es_value stn_es_string(const char *text) {
    return (stn_es_value){.type = text ? STN_ES_STRING : STN_ES_UNDEFINED, .text = text};
}

static inline bool stn_es_is_nullish(stn_es_value value) {
    return value.type <= STN_ES_NULL;
}

static inline bool stn_es_is_array(stn_es_value value) {
    return value.type == STN_ES_OBJECT && value.object->array;
}

/* ---- Text ---- */

const char *stn_es_copy(stn_es_heap *heap, const char *text, size_t size);

static inline void stn_es_write(stn_writer *out, const char *text) {
    stn_write_bytes(out, text, strlen(text));
}

/* The text that a writer on the heap's `scratch` has gathered. */
const char *stn_es_finish(stn_writer *out);
/* The bytes of white space at the start. */
size_t stn_es_space(const char *text);
/* Gives up unless the text is ASCII, where a byte is one of ECMAScript's code units. */
bool stn_es_need_ascii(stn_es_heap *heap, const char *text);

/* ---- Conversions, as ECMAScript's ToBoolean, ToNumber, ToString and ToPrimitive ---- */

bool stn_es_truth(stn_es_value value);
double stn_es_to_number(stn_es_heap *heap, stn_es_value value);
const char *stn_es_to_text(stn_es_heap *heap, stn_es_value value);
stn_es_value stn_es_to_primitive(stn_es_heap *heap, stn_es_value value);
const char *stn_es_join(stn_es_heap *heap, const stn_es_object *array, const char *between);
/* Reads digits in a base up to 36, and returns how many. */
size_t stn_es_read_digits(const char *text, int base, double *value);
/* The base that "0x", "0o" or "0b" at the start stands for, or 0. */
int stn_es_base_of(const char *text);
/* Reads a decimal number or an Infinity, with its sign, and returns its size. */
size_t stn_es_read_decimal(const char *text, double *value);
/* The number that a float stands for: 0.1, and not the float that is nearest to that. */
double stn_es_widen(double number);

#endif
