/* What the steps of an export share. */
#ifndef STN_LANG_SCXML_EXPORT_EXPORT_H
#define STN_LANG_SCXML_EXPORT_EXPORT_H

#include "lang/scxml/export/markup.h"

#include <stance/inspect.h>

typedef struct {
    const char *id;
    stance_state_id first_history, next_history;
} stn_export_state;

typedef struct {
    const stance_chart *chart;
    stance_chart_desc settings; /* the chart's */
    stance_scxml_export_desc desc;
    stn_markup markup;
    stn_arena arena;
    stn_export_state *states;  /* by number; the root's id is for the wrapper */
    const char *const *values; /* the names of the rule being written, or NULL */
    stance_state_id state;     /* the one being written */
    uint32_t problem_count;
    char first_problem[512];
} stn_export;

/* Reports that the current state has `what`, with a `name` in quotes unless that is NULL. */
void stn_export_omit(stn_export *exporter, stance_place place, const char *what, const char *name);

#endif
