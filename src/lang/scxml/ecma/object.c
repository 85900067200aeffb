#include "lang/scxml/ecma/object.h"

#define NO_INDEX UINT32_MAX

/* What values inherit. These are functions, which are no values here. */
static const char object_members[] =
    "constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString valueOf "
    "__proto__";
static const char other_members[] =
    "at charAt charCodeAt codePointAt concat copyWithin endsWith entries every fill filter find "
    "findIndex findLast findLastIndex flat flatMap forEach includes indexOf join keys lastIndexOf "
    "localeCompare map match matchAll normalize padEnd padStart pop push reduce reduceRight repeat "
    "replace replaceAll reverse search shift slice some sort splice split startsWith substr "
    "substring toExponential toFixed toLowerCase toPrecision toUpperCase trim trimEnd trimStart "
    "unshift values";

bool stn_es_is_listed(const char *list, const char *word) {
    size_t size = strlen(word);
    for (size_t span; *list; list += span + (list[span] == ' ')) {
        span = strcspn(list, " ");
        if (span == size && memcmp(list, word, size) == 0)
            return true;
    }
    return false;
}

stn_es_value stn_es_make(stn_es_heap *heap, bool array) {
    stn_es_object *object = stn_es_allocate(heap, 1, sizeof *object);
    if (!object)
        return STN_ES_NOTHING;
    object->array = array;
    return (stn_es_value){.type = STN_ES_OBJECT, .object = object};
}

static void insert(stn_es_heap *heap, stn_es_object *object, uint32_t at, stn_es_property item) {
    if (!stn_reserve(&heap->scratch, &object->items, &object->capacity, (size_t)object->count + 1,
                     sizeof item))
        return;
    memmove(object->items + at + 1, object->items + at, (object->count++ - at) * sizeof item);
    object->items[at] = item;
}

void stn_es_append(stn_es_heap *heap, stn_es_value array, stn_es_value item) {
    if (stn_es_is_array(array))
        insert(heap, array.object, array.object->count, (stn_es_property){NULL, item});
}

stn_es_value stn_es_item(stn_es_value array, uint32_t index) {
    bool present = stn_es_is_array(array) && index < array.object->count;
    return present ? array.object->items[index].value : STN_ES_NOTHING;
}

void stn_es_remove_at(stn_es_object *object, uint32_t index) {
    memmove(object->items + index, object->items + index + 1,
            (--object->count - index) * sizeof *object->items);
}

static uint32_t index_of_text(const char *key) {
    double number = 0;
    size_t size = stn_es_read_digits(key, 10, &number);
    bool plain = size > 0 && !key[size] && (key[0] != '0' || size == 1);
    return plain && number < NO_INDEX ? (uint32_t)number : NO_INDEX;
}

static stn_es_property *find(stn_es_heap *heap, const stn_es_object *object, const char *key) {
    if (object->array) {
        uint32_t index = index_of_text(key);
        return index < object->count ? &object->items[index] : NULL;
    }
    stn_es_spend(heap, object->count / 8);
    for (uint32_t i = 0; i < object->count; i++)
        if (strcmp(object->items[i].key, key) == 0)
            return &object->items[i];
    return NULL;
}

void stn_es_define(stn_es_heap *heap, stn_es_value object, const char *key, stn_es_value value) {
    if (object.type != STN_ES_OBJECT)
        return;
    stn_es_property *known = find(heap, object.object, key);
    if (known) {
        known->value = value;
        return;
    }
    /* Keys that are indexes come first, in order. */
    uint32_t at = object.object->count, index = index_of_text(key);
    while (index != NO_INDEX && at > 0 && index_of_text(object.object->items[at - 1].key) > index)
        at--;
    insert(heap, object.object, at, (stn_es_property){key, value});
}

bool stn_es_may_change(stn_es_heap *heap, const stn_es_object *object) {
    if (heap->read_only)
        stn_es_give_up(heap, "a condition cannot change data");
    else if (object->frozen)
        stn_es_throw(heap, "a system variable cannot be changed");
    return heap->outcome == STN_ES_FINE;
}

static void refuse_inherited(stn_es_heap *heap, stn_es_value owner, const char *key) {
    bool plain = owner.type == STN_ES_OBJECT && !owner.object->array;
    if (stn_es_is_listed(object_members, key) || (!plain && stn_es_is_listed(other_members, key)))
        stn_es_give_up(heap, "\"%s\" is not supported as a value", key);
}

static double text_length(const char *text) {
    size_t units = 0;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        units += (size_t)((*at & 0xc0) != 0x80) + (*at >= 0xf0);
    return (double)units;
}

/* False when the value has no such property of its own. */
static bool get_own(stn_es_heap *heap, stn_es_value owner, const char *key, stn_es_value *value) {
    bool length = strcmp(key, "length") == 0;
    if (owner.type == STN_ES_STRING) {
        size_t size = strlen(owner.text);
        uint32_t index = index_of_text(key);
        stn_es_spend(heap, size / 16);
        if (length)
            *value = stn_es_number(text_length(owner.text));
        else if (index < size && stn_es_need_ascii(heap, owner.text))
            *value = stn_es_string(stn_es_copy(heap, owner.text + index, 1));
        return length || index < size;
    }
    if (length && stn_es_is_array(owner)) {
        *value = stn_es_number(owner.object->count);
        return true;
    }
    const stn_es_property *own = owner.type == STN_ES_OBJECT ? find(heap, owner.object, key) : NULL;
    if (own)
        *value = own->value;
    return own != NULL;
}

bool stn_es_has(stn_es_heap *heap, stn_es_value owner, stn_es_value key) {
    stn_es_value value;
    const char *name = stn_es_to_text(heap, key);
    if (get_own(heap, owner, name, &value))
        return true;
    refuse_inherited(heap, owner, name);
    return false;
}

stn_es_value stn_es_get(stn_es_heap *heap, stn_es_value owner, stn_es_value key) {
    stn_es_value value = STN_ES_NOTHING;
    const char *name = stn_es_to_text(heap, key);
    if (stn_es_is_nullish(owner))
        return stn_es_throw(heap, "cannot read \"%s\" of %s", name, stn_es_to_text(heap, owner));
    if (!get_own(heap, owner, name, &value))
        refuse_inherited(heap, owner, name);
    return value;
}

static void resize(stn_es_heap *heap, stn_es_value array, double length) {
    if (!(length >= 0 && length <= NO_INDEX && length == floor(length)))
        stn_es_throw(heap, "that is no length for an array");
    else if (length < array.object->count)
        array.object->count = (uint32_t)length;
    while (array.object->count < length && stn_es_spend(heap, 1))
        stn_es_append(heap, array, STN_ES_NOTHING);
}

static void set_in_array(stn_es_heap *heap, stn_es_value array, const char *key,
                         stn_es_value value) {
    uint32_t index = index_of_text(key);
    if (strcmp(key, "length") == 0) {
        resize(heap, array, stn_es_to_number(heap, value));
    } else if (index == NO_INDEX) {
        stn_es_give_up(heap, "the property \"%s\" on an array is not supported", key);
    } else {
        resize(heap, array, fmax(array.object->count, index + 1.0));
        if (index < array.object->count)
            array.object->items[index].value = value;
    }
}

void stn_es_set(stn_es_heap *heap, stn_es_value owner, stn_es_value key, stn_es_value value) {
    const char *name = stn_es_to_text(heap, key);
    if (stn_es_is_nullish(owner))
        stn_es_throw(heap, "cannot set \"%s\" of %s", name, stn_es_to_text(heap, owner));
    if (owner.type != STN_ES_OBJECT || !stn_es_may_change(heap, owner.object))
        return;
    if (owner.object->array)
        set_in_array(heap, owner, name, value);
    else if (stn_es_is_listed(object_members, name))
        stn_es_give_up(heap, "setting \"%s\" is not supported", name);
    else
        stn_es_define(heap, owner, name, value);
}

bool stn_es_delete(stn_es_heap *heap, stn_es_value owner, stn_es_value key) {
    if (stn_es_is_nullish(owner))
        stn_es_throw(heap, "cannot delete from %s", stn_es_to_text(heap, owner));
    else if (owner.type != STN_ES_OBJECT || owner.object->array)
        stn_es_give_up(heap, "delete is supported only for the properties of an object");
    if (owner.type != STN_ES_OBJECT || !stn_es_may_change(heap, owner.object))
        return false;
    const stn_es_property *own = find(heap, owner.object, stn_es_to_text(heap, key));
    if (own)
        stn_es_remove_at(owner.object, (uint32_t)(own - owner.object->items));
    return true;
}
