/* What a chart's expressions look at in other targets, so that a stage knows what to keep from the
 * start of each tick. A node that looks has its look's number as its `id`. */
#ifndef STN_CHART_LOOKS_H
#define STN_CHART_LOOKS_H

#include "chart/chart.h"

typedef enum {
    STN_LOOK_FIELD, /* a variable, or else a coordinate */
    STN_LOOK_STATE,
    STN_LOOK_TAG,
    STN_LOOK_TOUCH, /* a tag too */
    STN_LOOK_PLACE,
    STN_LOOK_KINDS
} stn_look_kind;

typedef struct stn_look {
    stn_look_kind kind;
    const char *name;
} stn_look;

/* Numbers the look of a node whose word has one. False when out of memory. */
bool stn_chart_note_look(stance_chart *chart, stn_node *node);

#endif
