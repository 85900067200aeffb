/* A table of short names, such as a stage's tags or its input actions. */
#ifndef STN_STAGE_WORLD_LABELS_H
#define STN_STAGE_WORLD_LABELS_H

#include "base/error.h"
#include <stance/stage.h>

typedef struct {
    char text[STANCE_MAX_TAG + 2];
} stn_label;

/* They are numbered from 1. */
typedef struct {
    stn_label *items;
    uint32_t count, capacity;
} stn_labels;

/* 0 when it is not there. */
uint32_t stn_labels_find(const stn_labels *labels, const char *text);
/* "" is number 0. `what` is the plural for a refusal. */
stance_result stn_labels_add(stn_labels *labels, const stance_allocator *allocator,
                             const char *text, uint32_t most, const char *what, uint32_t *number);

static inline const char *stn_label_text(const stn_labels *labels, uint32_t number) {
    return number ? labels->items[number - 1].text : "";
}

/* For a tag or an action, which `what` says. */
stance_result stn_check_tag(const stn_faults *faults, const char *what, const char *name);

#endif
