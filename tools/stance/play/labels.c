#include "play/labels.h"

#include "base/memory.h"
#include "base/text.h"
#include "source/files.h"

#include <inttypes.h>
#include <stdio.h>

/* Its contacts end, at the latest, on the tick after a target has gone. */
enum { TICKS_REMEMBERED = 2, LEAST_LABEL_SLOTS = 16 };

typedef struct known_label {
    stance_target target;
    uint64_t forgotten_after; /* the tick */
    target_label label;
} known_label;

static target_label label_of_living(const stance_stage *stage, stance_target target) {
    target_label label;
    const char *name = stance_target_name(stage, target);
    if (name && *name) {
        stn_text_copy(label.text, sizeof label.text, name);
        return label;
    }
    const stance_chart *chart = stance_machine_chart(stance_target_machine(stage, target));
    size_t size = stn_text_copy(label.text, STANCE_MAX_NAME, stance_chart_name(chart));
    (void)snprintf(label.text + size, sizeof label.text - size, "@%" PRId32,
                   stance_target_row(stage, target) + 1);
    return label;
}

static known_label *find_slot(const target_labels *labels, stance_target target) {
    uint32_t index = (uint32_t)target * 0x9e3779b1U;
    for (;; index++) {
        known_label *slot = &labels->slots[index & (labels->capacity - 1)];
        if (slot->target == target || slot->target == 0)
            return slot;
    }
}

static bool is_remembered(const target_labels *labels, const known_label *slot) {
    return slot->target != 0 && slot->forgotten_after >= labels->tick;
}

/* Drops those long gone, and leaves the table a quarter full at most. */
static bool make_room(target_labels *labels) {
    target_labels fresh = {.capacity = LEAST_LABEL_SLOTS, .tick = labels->tick};
    for (uint32_t i = 0; i < labels->capacity; i++)
        fresh.count += is_remembered(labels, &labels->slots[i]);
    while (fresh.capacity < 4 * fresh.count)
        fresh.capacity *= 2;
    fresh.slots = stn_allocate(&cli_heap, fresh.capacity, sizeof *fresh.slots);
    if (!fresh.slots)
        return false;
    for (uint32_t i = 0; i < labels->capacity; i++)
        if (is_remembered(labels, &labels->slots[i]))
            *find_slot(&fresh, labels->slots[i].target) = labels->slots[i];
    labels_release(labels);
    *labels = fresh;
    return true;
}

static bool learn_label(target_labels *labels, const stance_stage *stage, stance_target target) {
    if (2 * labels->count >= labels->capacity && !make_room(labels))
        return false;
    known_label *slot = find_slot(labels, target);
    labels->count += slot->target == 0;
    *slot = (known_label){target, UINT64_MAX, label_of_living(stage, target)};
    return true;
}

bool labels_note(target_labels *labels, const stance_stage *stage, const stance_report *report) {
    labels->tick = stance_stage_ticks(stage);
    switch (report->kind) {
    case STANCE_REPORT_SPAWNED:
    case STANCE_REPORT_RETURNED:
        return learn_label(labels, stage, report->target);
    case STANCE_REPORT_REMOVED:
    case STANCE_REPORT_VANISHED:
        if (labels->capacity > 0)
            find_slot(labels, report->target)->forgotten_after = labels->tick + TICKS_REMEMBERED;
        return true;
    default:
        return true;
    }
}

target_label labels_find(const target_labels *labels, const stance_stage *stage,
                         stance_target target) {
    target_label label = {"*"};
    if (target == STANCE_EVERY_TARGET)
        return label;
    if (stance_target_exists(stage, target))
        return label_of_living(stage, target);
    const known_label *slot = labels->capacity > 0 ? find_slot(labels, target) : NULL;
    if (slot && slot->target != 0)
        return slot->label;
    (void)snprintf(label.text, sizeof label.text, "@%" PRId32, target);
    return label;
}

void labels_release(target_labels *labels) {
    stn_release(&cli_heap, labels->slots);
    *labels = (target_labels){0};
}
