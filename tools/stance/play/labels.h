/* What the log calls a target, which must hold for a while after the target has been removed. */
#ifndef STANCE_CLI_LABELS_H
#define STANCE_CLI_LABELS_H

#include <stance/stage.h>

typedef struct {
    char text[STANCE_MAX_NAME + 16];
} target_label;

/* Starts as all zero. */
typedef struct {
    struct known_label *slots; /* an open hash table, by handle */
    uint32_t count, capacity;
    uint64_t tick;
} target_labels;

/* Learns the label of the report's target while it has one. False when out of memory. */
bool labels_note(target_labels *labels, const stance_stage *stage, const stance_report *report);
/* Its name, or for one with none its chart's name and its number there, as in "Bat@2". */
target_label labels_find(const target_labels *labels, const stance_stage *stage,
                         stance_target target);
void labels_release(target_labels *labels);

#endif
