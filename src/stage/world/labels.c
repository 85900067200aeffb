#include "stage/world/labels.h"

#include "base/memory.h"
#include "base/text.h"
#include <string.h>

uint32_t stn_labels_find(const stn_labels *labels, const char *text) {
    for (uint32_t i = 0; i < labels->count; i++)
        if (labels->items[i].text[0] == text[0] && strcmp(labels->items[i].text, text) == 0)
            return i + 1;
    return 0;
}

stance_result stn_labels_add(stn_labels *labels, const stance_allocator *allocator,
                             const char *text, uint32_t most, const char *what, uint32_t *number) {
    *number = *text ? stn_labels_find(labels, text) : 0;
    if (*number || !*text)
        return stn_ok();
    if (labels->count == most)
        return stn_refuse(STANCE_TOO_LARGE,
                          "no room for \"%s\": a stage has at most %u different %s", text,
                          (unsigned)most, what);
    if (!stn_reserve(allocator, &labels->items, &labels->capacity, (size_t)labels->count + 1,
                     sizeof *labels->items))
        return stn_out_of_memory();
    stn_label *label = &labels->items[labels->count++];
    *label = (stn_label){0};
    stn_text_copy(label->text, STANCE_MAX_TAG + 1, text);
    *number = labels->count;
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
