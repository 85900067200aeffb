#include "lang/scxml/session/memory.h"

#include "base/error.h"
#include "lang/scxml/ecma/object.h"

enum {
    TAG_UNDEFINED,
    TAG_NULL,
    TAG_FALSE,
    TAG_TRUE,
    TAG_WHOLE,
    TAG_DOUBLE,
    TAG_TEXT,
    TAG_ARRAY,
    TAG_OBJECT,
    TAG_FROZEN,
    TAG_MET,
    TAG_COMMON /* and on, for each of the texts below */
};

/* Most events are made of these. */
static const char *const common_texts[] = {
    "name", "type",     "sendid",   "origin",   "origintype", "invokeid",
    "data", "internal", "external", "platform", "location",   (STN_SCXML_PROCESSOR)};

typedef struct {
    stn_es_heap *heap;
    stn_writer out;
    uint32_t objects;
} memory_writer;

static void write_text(stn_writer *out, const char *text) {
    for (size_t i = 0; i < STN_COUNT(common_texts); i++) {
        if (strcmp(text, common_texts[i]) == 0) {
            stn_write_uint(out, TAG_COMMON + i);
            return;
        }
    }
    stn_write_uint(out, TAG_TEXT);
    stn_write_text(out, text);
}

static void write_number(stn_writer *out, double number) {
    bool whole = !signbit(number) && number < 0x1p32 && number == floor(number);
    stn_write_uint(out, whole ? TAG_WHOLE : TAG_DOUBLE);
    if (whole)
        stn_write_uint(out, (uint64_t)number);
    else
        stn_write_double(out, number);
}

static void write_value(memory_writer *writer, stn_es_value value, int depth);

static void write_object(memory_writer *writer, stn_es_object *object, int depth) {
    stn_writer *out = &writer->out;
    if (object->mark) {
        stn_write_uint(out, TAG_MET);
        stn_write_uint(out, object->mark - 1);
        return;
    }
    if (depth > STN_ES_MAX_DEPTH) {
        stn_es_give_up(writer->heap, "the data is nested more than %d deep", STN_ES_MAX_DEPTH);
        return;
    }
    object->mark = ++writer->objects;
    stn_write_uint(out, object->array ? TAG_ARRAY : TAG_OBJECT + (unsigned)object->frozen);
    stn_write_uint(out, object->count);
    for (uint32_t i = 0; i < object->count && !out->failed; i++) {
        if (!object->array)
            write_text(out, object->items[i].key);
        write_value(writer, object->items[i].value, depth + 1);
    }
}

static void write_value(memory_writer *writer, stn_es_value value, int depth) {
    if (value.type == STN_ES_OBJECT)
        write_object(writer, value.object, depth);
    else if (value.type == STN_ES_STRING)
        write_text(&writer->out, value.text);
    else if (value.type == STN_ES_NUMBER)
        write_number(&writer->out, value.number);
    else if (value.type == STN_ES_BOOLEAN)
        stn_write_uint(&writer->out, value.number != 0 ? TAG_TRUE : TAG_FALSE);
    else
        stn_write_uint(&writer->out, value.type == STN_ES_NULL ? TAG_NULL : TAG_UNDEFINED);
}

static void *refuse_to_grow(size_t size, void *data) {
    (void)size, (void)data;
    return NULL;
}

void stn_memory_store(stn_run *run) {
    static const stance_allocator fixed = {.allocate = refuse_to_grow};
    uint8_t bytes[STANCE_MAX_MEMORY];
    memory_writer writer = {.heap = &run->heap,
                            .out = {&fixed, .bytes = bytes, .capacity = sizeof bytes}};
    stn_write_uint(&writer.out, run->ids_made);
    write_value(&writer, run->event, 0);
    write_value(&writer, run->processors, 0);
    write_value(&writer, run->pending, 0);
    for (uint32_t i = 0; i < run->model->datum_count; i++) {
        const stn_datum *datum = &run->model->data[i];
        if (!datum->dynamic || !run->cells[datum->cell].bound)
            continue;
        stn_write_text(&writer.out, datum->name);
        write_value(&writer, run->cells[datum->cell].value, 0);
    }
    if (writer.out.failed)
        stn_es_give_up(&run->heap, "the data takes more than %d bytes", STANCE_MAX_MEMORY);
    if (run->heap.outcome == STN_ES_FINE &&
        !stance_machine_write_memory(run->machine, bytes, writer.out.size).ok)
        stn_es_give_up(&run->heap, "there is no memory for the data");
}

typedef struct {
    stn_es_heap *heap;
    stn_reader in;
    stn_es_value objects; /* an array of those met */
} memory_reader;

static stn_es_value read_value(memory_reader *reader, int depth);

static stn_es_value read_object(memory_reader *reader, uint32_t tag, int depth) {
    stn_es_value object = stn_es_make(reader->heap, tag == TAG_ARRAY);
    stn_es_append(reader->heap, reader->objects, object);
    reader->in.failed |= depth > STN_ES_MAX_DEPTH || object.type != STN_ES_OBJECT;
    for (uint32_t left = stn_read_count(&reader->in); left > 0 && !reader->in.failed; left--) {
        stn_es_value key = tag == TAG_ARRAY ? STN_ES_NOTHING : read_value(reader, depth + 1);
        stn_es_value value = read_value(reader, depth + 1);
        if (tag == TAG_ARRAY)
            stn_es_append(reader->heap, object, value);
        else if (key.type == STN_ES_STRING)
            stn_es_define(reader->heap, object, key.text, value);
    }
    if (object.type == STN_ES_OBJECT)
        object.object->frozen = tag == TAG_FROZEN;
    return object;
}

static stn_es_value read_value(memory_reader *reader, int depth) {
    stn_reader *in = &reader->in;
    uint32_t tag = stn_read_up_to(in, TAG_COMMON + STN_COUNT(common_texts) - 1);
    switch (tag) {
    case TAG_UNDEFINED:
        return STN_ES_NOTHING;
    case TAG_NULL:
        return (stn_es_value){.type = STN_ES_NULL};
    case TAG_FALSE:
    case TAG_TRUE:
        return stn_es_boolean(tag == TAG_TRUE);
    case TAG_WHOLE:
        return stn_es_number(stn_read_up_to(in, UINT32_MAX));
    case TAG_DOUBLE:
        return stn_es_number(stn_read_double(in));
    case TAG_TEXT:
        return stn_es_string(stn_read_text(in));
    case TAG_MET:
        return stn_es_item(reader->objects, stn_read_up_to(in, UINT32_MAX));
    default:
        return tag >= TAG_COMMON ? stn_es_string(common_texts[tag - TAG_COMMON])
                                 : read_object(reader, tag, depth);
    }
}

void stn_memory_load(stn_run *run) {
    size_t size = stance_machine_read_memory(run->machine, run->memory, sizeof run->memory);
    if (size == 0)
        return;
    memory_reader reader = {&run->heap,
                            {run->memory, size, .failed = size > sizeof run->memory},
                            stn_es_make(&run->heap, true)};
    run->ids_made = stn_read_uint(&reader.in);
    run->event = read_value(&reader, 0);
    run->processors = read_value(&reader, 0);
    run->pending = read_value(&reader, 0);
    while (reader.in.at < size && !reader.in.failed) {
        const char *name = stn_read_text(&reader.in);
        stn_es_value value = read_value(&reader, 0);
        /* The document may have changed since a save. */
        uint32_t number = stn_names_find(&run->model->names, 0, name, strlen(name));
        if (number && run->model->data[number - 1].dynamic)
            run->cells[run->model->data[number - 1].cell] = (stn_cell){value, true};
    }
    if (reader.in.failed)
        stn_es_give_up(&run->heap, "the saved data is damaged");
}
