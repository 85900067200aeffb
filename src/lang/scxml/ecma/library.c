#include "lang/scxml/ecma/library.h"

#include "base/error.h"
#include "base/maths.h"
#include "lang/scxml/ecma/json.h"
#include "lang/scxml/ecma/object.h"
#include "lang/scxml/ecma/operators.h"

#include <float.h>

static double number_at(const stn_es_call *call, uint32_t index) {
    return stn_es_to_number(call->heap, stn_es_item(call->list, index));
}

static const char *first_text(const stn_es_call *call) {
    return stn_es_to_text(call->heap, call->first);
}

/* ---- Numbers ---- */

static double sign_of(double number) {
    return number < 0 || number > 0 ? copysign(1, number) : number;
}

static double round_half_up(double number) {
    double below = floor(number);
    return copysign(number - below >= 0.5 ? below + 1 : below, number);
}

static double arctangent(double number) {
    return stn_atan2(number, 1);
}

static stn_es_value math_atan2(const stn_es_call *call) {
    return stn_es_number(stn_atan2(number_at(call, 0), number_at(call, 1)));
}

static stn_es_value math_pow(const stn_es_call *call) {
    return stn_es_number(stn_es_power(number_at(call, 0), number_at(call, 1)));
}

/* The least of the arguments, each multiplied by `sign`. */
static stn_es_value extreme(const stn_es_call *call, double sign) {
    double best = INFINITY;
    for (uint32_t i = 0; i < call->count; i++) {
        double number = sign * number_at(call, i);
        if (isnan(number) || number < best || (number == best && signbit(number)))
            best = number;
    }
    return stn_es_number(sign * best);
}

static stn_es_value math_min(const stn_es_call *call) {
    return extreme(call, 1);
}

static stn_es_value math_max(const stn_es_call *call) {
    return extreme(call, -1);
}

static stn_es_value is_nan(const stn_es_call *call) {
    return stn_es_boolean(isnan(number_at(call, 0)));
}

static stn_es_value is_finite(const stn_es_call *call) {
    return stn_es_boolean(isfinite(number_at(call, 0)));
}

static stn_es_value parse_float(const stn_es_call *call) {
    const char *text = first_text(call);
    double number = 0;
    return stn_es_number(stn_es_read_decimal(text + stn_es_space(text), &number) ? number : NAN);
}

static stn_es_value parse_int(const stn_es_call *call) {
    const char *text = first_text(call);
    double given = number_at(call, 1), number = 0;
    double base = isfinite(given) ? trunc(fmod(given, 0x1p32)) : 0;
    text += stn_es_space(text);
    double sign = *text == '-' ? -1 : 1;
    text += *text == '-' || *text == '+';
    if ((base == 0 || base == 16) && stn_es_base_of(text) == 16) {
        text += 2;
        base = 16;
    }
    base = base == 0 ? 10 : base;
    size_t size = base >= 2 && base <= 36 ? stn_es_read_digits(text, (int)base, &number) : 0;
    if (size > 0 && base == 10)
        stn_es_read_decimal(stn_es_copy(call->heap, text, size), &number);
    return stn_es_number(size > 0 ? sign * number : NAN);
}

/* ---- Conversions ---- */

static stn_es_value to_number(const stn_es_call *call) {
    return stn_es_number(call->count > 0 ? number_at(call, 0) : 0);
}

static stn_es_value to_string(const stn_es_call *call) {
    return stn_es_string(call->count > 0 ? first_text(call) : "");
}

static stn_es_value to_boolean(const stn_es_call *call) {
    return stn_es_boolean(stn_es_truth(call->first));
}

static stn_es_value self_to_string(const stn_es_call *call) {
    return stn_es_string(stn_es_to_text(call->heap, call->self));
}

static stn_es_value json_parse(const stn_es_call *call) {
    stn_es_value value = stn_es_parse_json(call->heap, first_text(call));
    return value.type == STN_ES_UNDEFINED ? stn_es_throw(call->heap, "this is not JSON") : value;
}

static stn_es_value json_stringify(const stn_es_call *call) {
    return stn_es_stringify(call->heap, call->first);
}

/* ---- Objects, arrays and text ---- */

static stn_es_value is_array(const stn_es_call *call) {
    return stn_es_boolean(stn_es_is_array(call->first));
}

static stn_es_value object_keys(const stn_es_call *call) {
    if (call->first.type != STN_ES_OBJECT)
        return stn_es_give_up(call->heap, "Object.keys is supported only for an object");
    stn_es_value keys = stn_es_make(call->heap, true);
    for (uint32_t i = 0; i < call->first.object->count && stn_es_spend(call->heap, 1); i++) {
        const char *key = call->first.object->items[i].key;
        stn_es_append(call->heap, keys,
                      stn_es_string(key ? key : stn_es_to_text(call->heap, stn_es_number(i))));
    }
    return keys;
}

static stn_es_value has_own(const stn_es_call *call) {
    return stn_es_boolean(stn_es_has(call->heap, call->self, call->first));
}

static void append_range(stn_es_heap *heap, stn_es_value to, stn_es_value from, size_t start,
                         size_t end) {
    for (size_t i = start; i < end && stn_es_spend(heap, 1); i++)
        stn_es_append(heap, to, stn_es_item(from, (uint32_t)i));
}

static stn_es_value push(const stn_es_call *call) {
    append_range(call->heap, call->self, call->list, 0, call->count);
    return stn_es_number(call->self.object->count);
}

static stn_es_value take_item(const stn_es_call *call, uint32_t index) {
    stn_es_value item = stn_es_item(call->self, index);
    if (index < call->self.object->count &&
        stn_es_spend(call->heap, (call->self.object->count - index) / 16))
        stn_es_remove_at(call->self.object, index);
    return item;
}

static stn_es_value pop(const stn_es_call *call) {
    return take_item(call, call->self.object->count - 1);
}

static stn_es_value shift(const stn_es_call *call) {
    return take_item(call, 0);
}

static stn_es_value join(const stn_es_call *call) {
    const char *between = call->first.type == STN_ES_UNDEFINED ? "," : first_text(call);
    return stn_es_string(stn_es_join(call->heap, call->self.object, between));
}

static stn_es_value concat(const stn_es_call *call) {
    bool text = call->self.type == STN_ES_STRING;
    stn_es_value whole = text ? call->self : stn_es_make(call->heap, true);
    if (!text)
        append_range(call->heap, whole, call->self, 0, call->self.object->count);
    for (uint32_t i = 0; i < call->count; i++) {
        stn_es_value part = stn_es_item(call->list, i);
        if (text)
            whole = stn_es_binary(call->heap, STN_ES_ADD, whole, part);
        else if (stn_es_is_array(part))
            append_range(call->heap, whole, part, 0, part.object->count);
        else
            stn_es_append(call->heap, whole, part);
    }
    return whole;
}

static stn_es_value index_of(const stn_es_call *call) {
    if (call->self.type == STN_ES_STRING) {
        const char *found = strstr(call->self.text, first_text(call));
        stn_es_need_ascii(call->heap, call->self.text);
        return stn_es_number(found ? (double)(found - call->self.text) : -1);
    }
    for (uint32_t i = 0; i < call->self.object->count && stn_es_spend(call->heap, 1); i++)
        if (stn_es_same(stn_es_item(call->self, i), call->first))
            return stn_es_number(i);
    return stn_es_number(-1);
}

static bool is_nan_value(stn_es_value value) {
    return value.type == STN_ES_NUMBER && isnan(value.number);
}

static stn_es_value includes(const stn_es_call *call) {
    if (call->self.type == STN_ES_STRING)
        return stn_es_boolean(strstr(call->self.text, first_text(call)) != NULL);
    for (uint32_t i = 0; i < call->self.object->count && stn_es_spend(call->heap, 1); i++) {
        stn_es_value item = stn_es_item(call->self, i);
        if (stn_es_same(item, call->first) || (is_nan_value(item) && is_nan_value(call->first)))
            return stn_es_boolean(true);
    }
    return stn_es_boolean(false);
}

/* A negative one counts from the end. */
static size_t position(const stn_es_call *call, stn_es_value given, size_t size, size_t otherwise) {
    if (given.type == STN_ES_UNDEFINED)
        return otherwise;
    double number = trunc(stn_es_to_number(call->heap, given));
    number += number < 0 ? (double)size : 0;
    if (!(number > 0))
        return 0;
    return number < (double)size ? (size_t)number : size;
}

static stn_es_value slice(const stn_es_call *call) {
    bool text = call->self.type == STN_ES_STRING;
    size_t size = text ? strlen(call->self.text) : call->self.object->count;
    size_t start = position(call, call->first, size, 0),
           end = position(call, call->second, size, size);
    if (text && stn_es_need_ascii(call->heap, call->self.text))
        return stn_es_string(
            stn_es_copy(call->heap, call->self.text + start, end > start ? end - start : 0));
    stn_es_value part = stn_es_make(call->heap, true);
    append_range(call->heap, part, call->self, start, end);
    return part;
}

static stn_es_value starts_with(const stn_es_call *call) {
    const char *start = first_text(call);
    return stn_es_boolean(strncmp(call->self.text, start, strlen(start)) == 0);
}

static stn_es_value ends_with(const stn_es_call *call) {
    const char *end = first_text(call);
    size_t size = strlen(call->self.text), part = strlen(end);
    return stn_es_boolean(part <= size && strcmp(call->self.text + size - part, end) == 0);
}

static stn_es_value split(const stn_es_call *call) {
    stn_es_value parts = stn_es_make(call->heap, true);
    const char *between = call->first.type == STN_ES_UNDEFINED ? NULL : first_text(call);
    const char *text = call->self.text;
    if (between && !*between) {
        for (stn_es_need_ascii(call->heap, text); *text && stn_es_spend(call->heap, 1); text++)
            stn_es_append(call->heap, parts, stn_es_string(stn_es_copy(call->heap, text, 1)));
        return parts;
    }
    for (const char *end; between && (end = strstr(text, between)) != NULL;
         text = end + strlen(between))
        stn_es_append(call->heap, parts,
                      stn_es_string(stn_es_copy(call->heap, text, (size_t)(end - text))));
    stn_es_append(call->heap, parts, stn_es_string(text));
    return parts;
}

#define ANY_COUNT UINT8_MAX
#define OF_ONE_NUMBER(function) NULL, function, 1, .result = STN_ES_NUMBER

static const stn_es_builtin builtins[] = {
    {"Math.abs", OF_ONE_NUMBER(fabs)},
    {"Math.sign", OF_ONE_NUMBER(sign_of)},
    {"Math.floor", OF_ONE_NUMBER(floor)},
    {"Math.ceil", OF_ONE_NUMBER(ceil)},
    {"Math.trunc", OF_ONE_NUMBER(trunc)},
    {"Math.round", OF_ONE_NUMBER(round_half_up)},
    {"Math.sqrt", OF_ONE_NUMBER(sqrt)},
    {"Math.sin", OF_ONE_NUMBER(stn_sin)},
    {"Math.cos", OF_ONE_NUMBER(stn_cos)},
    {"Math.tan", OF_ONE_NUMBER(stn_tan)},
    {"Math.asin", OF_ONE_NUMBER(stn_asin)},
    {"Math.acos", OF_ONE_NUMBER(stn_acos)},
    {"Math.atan", OF_ONE_NUMBER(arctangent)},
    {"Math.exp", OF_ONE_NUMBER(stn_exp)},
    {"Math.log", OF_ONE_NUMBER(stn_log)},
    {"Math.atan2", math_atan2, .most = 2, .result = STN_ES_NUMBER},
    {"Math.pow", math_pow, .most = 2, .result = STN_ES_NUMBER},
    {"Math.min", math_min, .most = ANY_COUNT, .result = STN_ES_NUMBER},
    {"Math.max", math_max, .most = ANY_COUNT, .result = STN_ES_NUMBER},
    {"isNaN", is_nan, .most = 1, .result = STN_ES_BOOLEAN},
    {"isFinite", is_finite, .most = 1, .result = STN_ES_BOOLEAN},
    {"parseFloat", parse_float, .most = 1, .result = STN_ES_NUMBER},
    {"parseInt", parse_int, .most = 2, .result = STN_ES_NUMBER},
    {"Number", to_number, .most = 1, .result = STN_ES_NUMBER},
    {"String", to_string, .most = 1, .result = STN_ES_STRING},
    {"Boolean", to_boolean, .most = 1, .result = STN_ES_BOOLEAN},
    {"JSON.parse", json_parse, .most = 1, .throws = true},
    {"JSON.stringify", json_stringify, .most = 1, .throws = true},
    {"Array.isArray", is_array, .most = 1, .result = STN_ES_BOOLEAN},
    {"Object.keys", object_keys, .most = 1, .throws = true},
    {".toString", self_to_string, .most = 0},
    {".hasOwnProperty", has_own, .most = 1},
    {".push", push, .most = ANY_COUNT, .on_arrays = true, .changes = true},
    {".pop", pop, .on_arrays = true, .changes = true},
    {".shift", shift, .on_arrays = true, .changes = true},
    {".join", join, .most = 1, .on_arrays = true},
    {".concat", concat, .most = ANY_COUNT, .on_arrays = true, .on_text = true},
    {".indexOf", index_of, .most = 1, .on_arrays = true, .on_text = true},
    {".includes", includes, .most = 1, .on_arrays = true, .on_text = true},
    {".slice", slice, .most = 2, .on_arrays = true, .on_text = true},
    {".startsWith", starts_with, .most = 1, .on_text = true},
    {".endsWith", ends_with, .most = 1, .on_text = true},
    {".split", split, .most = 1, .on_text = true},
};

static bool is_named(const char *whole, const char *owner, const char *name) {
    if (!owner)
        return strcmp(whole, name) == 0;
    size_t size = strlen(owner);
    return strncmp(whole, owner, size) == 0 && whole[size] == '.' &&
           !strcmp(whole + size + 1, name);
}

const stn_es_builtin *stn_es_find_builtin(const char *owner, const char *name) {
    for (size_t i = 0; i < STN_COUNT(builtins); i++)
        if (is_named(builtins[i].name, owner, name))
            return &builtins[i];
    return NULL;
}

bool stn_es_find_constant(const char *owner, const char *name, double *value) {
    static const struct {
        const char *name;
        double value;
    } constants[] = {{"NaN", NAN},
                     {"Infinity", INFINITY},
                     {"Math.PI", STN_PI},
                     {"Math.E", 2.718281828459045},
                     {"Math.SQRT2", 1.4142135623730951},
                     {"Number.EPSILON", DBL_EPSILON},
                     {"Number.MAX_VALUE", DBL_MAX},
                     {"Number.MAX_SAFE_INTEGER", 0x1p53 - 1}};
    for (size_t i = 0; i < STN_COUNT(constants); i++) {
        if (is_named(constants[i].name, owner, name)) {
            *value = constants[i].value;
            return true;
        }
    }
    return false;
}

bool stn_es_is_standard_name(const char *name) {
    return stn_es_is_listed(
        "AggregateError Array ArrayBuffer Atomics BigInt BigInt64Array BigUint64Array Boolean "
        "DataView "
        "Date Error EvalError FinalizationRegistry Float32Array Float64Array Function Int16Array "
        "Int32Array Int8Array Intl JSON Map Math Number Object Promise Proxy RangeError "
        "ReferenceError "
        "Reflect RegExp Set SharedArrayBuffer String Symbol SyntaxError TypeError URIError "
        "Uint16Array "
        "Uint32Array Uint8Array Uint8ClampedArray WeakMap WeakRef WeakSet arguments console "
        "decodeURI "
        "decodeURIComponent document encodeURI encodeURIComponent escape eval globalThis isFinite "
        "isNaN parseFloat parseInt unescape window In _x",
        name);
}

static bool has_method(stn_es_value self, const stn_es_builtin *method) {
    if (!method->on_arrays && !method->on_text)
        return !stn_es_is_nullish(self);
    return (method->on_arrays && stn_es_is_array(self)) ||
           (method->on_text && self.type == STN_ES_STRING);
}

stn_es_value stn_es_call_builtin(stn_es_heap *heap, const stn_es_builtin *builtin,
                                 stn_es_value self, stn_es_value arguments) {
    if (builtin->name[0] == '.' && !has_method(self, builtin))
        return stn_es_throw(heap, "this value has no method \"%s\"", builtin->name + 1);
    if (!stn_es_spend(heap, self.type == STN_ES_STRING ? strlen(self.text) / 16 : 0) ||
        (builtin->changes && !stn_es_may_change(heap, self.object)))
        return STN_ES_NOTHING;
    stn_es_call call = {heap,
                        self,
                        arguments,
                        stn_es_item(arguments, 0),
                        stn_es_item(arguments, 1),
                        arguments.object->count};
    return builtin->numeric ? stn_es_number(builtin->numeric(number_at(&call, 0)))
                            : builtin->function(&call);
}
