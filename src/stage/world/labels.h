/* A table of short names, such as a stage's tags or its input actions. A name keeps its number
 * until it is dropped, and a new name takes the lowest number that is free. */
#ifndef STN_STAGE_WORLD_LABELS_H
#define STN_STAGE_WORLD_LABELS_H

#include "base/copier.h"
#include "base/error.h"
#include "base/map.h"
#include <stance/stage.h>

enum { STN_MOST_LABELS = UINT16_MAX };

typedef struct {
    char text[STANCE_MAX_TAG + 2]; /* "" for a number that is free */
} stn_label;

/* They are numbered from 1. Starts as all zero. */
typedef struct {
    stn_label *items;
    uint32_t count, capacity;
    /* These follow from the items. */
    uint32_t used, first_free; /* no item before `first_free` is free */
    stn_map numbers;           /* by the hash of the text */
} stn_labels;

/* A bit for each number. */
typedef struct {
    uint64_t bits[STN_MOST_LABELS / 64 + 1];
} stn_label_set;

static inline void stn_label_set_add(stn_label_set *set, uint32_t number) {
    set->bits[number / 64] |= (uint64_t)1 << number % 64;
}

/* 0 when it is not there. */
uint32_t stn_labels_find(const stn_labels *labels, const char *text);
/* "" is number 0. A new name is refused once `most` are used; `what` is the plural for that. */
stance_result stn_labels_add(stn_labels *labels, const stance_allocator *allocator,
                             const char *text, uint32_t most, const char *what, uint32_t *number);
/* Takes back the name that was added last. */
void stn_labels_undo(stn_labels *labels, uint32_t number);
/* Drops every name whose number is not in the set. */
void stn_labels_keep_only(stn_labels *labels, const stn_label_set *kept);

void stn_labels_copy(stn_copier *copier, stn_labels *labels);
void stn_labels_write(const stn_labels *labels, stn_writer *writer);
/* Fills an empty table. Damage fails the reader. */
stance_result stn_labels_read(stn_labels *labels, stn_reader *reader,
                              const stance_allocator *allocator, uint32_t most);

static inline const char *stn_label_text(const stn_labels *labels, uint32_t number) {
    return number ? labels->items[number - 1].text : "";
}

/* For a tag or an action, which `what` says. */
stance_result stn_check_tag(const stn_faults *faults, const char *what, const char *name);

#endif
