#include "stage/world/labels.h"

#include "base/assert.h"
#include "base/memory.h"
#include "base/text.h"
#include "stage/world/fields.h"

#include <string.h>

enum { FEW_LABELS = 4 };

static uint64_t label_key(const char *text) {
    return stn_hash_bytes(0, text, strlen(text));
}

uint32_t stn_labels_find(const stn_labels *labels, const char *text) {
    if (labels->count > FEW_LABELS) {
        uint32_t number = (uint32_t)stn_map_get(&labels->numbers, label_key(text));
        if (!number || strcmp(labels->items[number - 1].text, text) == 0)
            return number;
    }
    for (uint32_t i = 0; *text && i < labels->count; i++)
        if (labels->items[i].text[0] == text[0] && strcmp(labels->items[i].text, text) == 0)
            return i + 1;
    return 0;
}

static void index_labels(stn_labels *labels) {
    while (labels->count > 0 && !labels->items[labels->count - 1].text[0])
        labels->count--;
    stn_map_clear(&labels->numbers);
    labels->used = labels->first_free = 0;
    for (uint32_t i = 0; i < labels->count; i++) {
        if (!labels->items[i].text[0])
            continue;
        stn_map_put(&labels->numbers, label_key(labels->items[i].text), i + 1);
        labels->used++;
    }
}

static bool put_label(stn_labels *labels, const stance_allocator *allocator, uint32_t index,
                      const char *text) {
    if (!stn_reserve(allocator, &labels->items, &labels->capacity, (size_t)index + 1,
                     sizeof *labels->items) ||
        !stn_map_reserve(&labels->numbers, allocator, 1))
        return false;
    labels->items[index] = (stn_label){0};
    stn_text_copy(labels->items[index].text, STANCE_MAX_TAG + 1, text);
    labels->count += index == labels->count;
    labels->used += *text != '\0';
    if (*text)
        stn_map_put(&labels->numbers, label_key(text), index + 1);
    return true;
}

stance_result stn_labels_add(stn_labels *labels, const stance_allocator *allocator,
                             const char *text, uint32_t most, const char *what, uint32_t *number) {
    STN_ASSERT(most <= STN_MOST_LABELS);
    *number = *text ? stn_labels_find(labels, text) : 0;
    if (*number || !*text)
        return stn_ok();
    if (labels->used >= most)
        return stn_refuse(STANCE_TOO_LARGE,
                          "no room for \"%s\": a stage has at most %u different %s in use", text,
                          (unsigned)most, what);
    while (labels->first_free < labels->count && labels->items[labels->first_free].text[0])
        labels->first_free++;
    if (!put_label(labels, allocator, labels->first_free, text))
        return stn_out_of_memory();
    *number = labels->first_free + 1;
    return stn_ok();
}

void stn_labels_undo(stn_labels *labels, uint32_t number) {
    labels->items[number - 1] = (stn_label){0};
    index_labels(labels);
}

void stn_labels_keep_only(stn_labels *labels, const stn_label_set *kept) {
    for (uint32_t number = 1; number <= labels->count; number++)
        if (!(kept->bits[number / 64] >> number % 64 & 1))
            labels->items[number - 1] = (stn_label){0};
    index_labels(labels);
}

void stn_labels_copy(stn_copier *copier, stn_labels *labels) {
    stn_copy_array(copier, &labels->items, &labels->count, &labels->capacity,
                   sizeof *labels->items);
    if (copier->pass == STN_COPY_PREPARE && !copier->failure)
        stn_copier_check_room(copier, stn_map_reserve(&labels->numbers, copier->allocator,
                                                      labels->capacity - labels->numbers.count));
    else if (copier->pass == STN_COPY_IN)
        index_labels(labels);
    else if (copier->pass == STN_COPY_RELEASE)
        stn_map_release(&labels->numbers, copier->allocator);
}

void stn_labels_write(const stn_labels *labels, stn_writer *writer) {
    stn_write_uint(writer, labels->count);
    for (uint32_t i = 0; i < labels->count; i++)
        stn_write_text(writer, labels->items[i].text);
}

stance_result stn_labels_read(stn_labels *labels, stn_reader *reader,
                              const stance_allocator *allocator, uint32_t most) {
    uint32_t count = stn_read_up_to(reader, most);
    for (uint32_t i = 0; i < count && !reader->failed; i++) {
        const char *text = stn_read_short_text(reader, STANCE_MAX_TAG);
        reader->failed |= *text ? stn_labels_find(labels, text) != 0 : i + 1 == count;
        if (!put_label(labels, allocator, i, text))
            return stn_out_of_memory();
    }
    return stn_ok();
}

stance_result stn_check_tag(const stn_faults *faults, const char *what, const char *name) {
    if (!name)
        return stn_fault(faults, STANCE_BAD_ARGUMENT, "the %s is null", what);
    size_t size = strlen(name);
    if (size == 0 || size > STANCE_MAX_TAG || !stn_utf8_valid(name, size))
        return stn_refuse(STANCE_BAD_NAME, "the %s must be from 1 to %d bytes of UTF-8", what,
                          STANCE_MAX_TAG);
    return stn_ok();
}
