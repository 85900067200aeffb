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

/* Fills in `states`. False when out of memory. */
bool stn_export_choose_ids(stn_export *exporter);
/* The nearest thing to `name` that XML takes as an id. "" when out of memory. */
const char *stn_export_plain_name(stn_export *exporter, const char *name);

/* An id for a variable that ECMAScript takes, which is nearly always its name. */
const char *stn_export_variable_id(stn_export *exporter, const char *name);

/* These write attributes. */
void stn_export_targets(stn_export *exporter, const char *attribute, const stance_rule_info *rule);
void stn_export_events(stn_export *exporter, const char *const *events, uint32_t count, bool heard);

/* These write elements. */
void stn_export_statements(stn_export *exporter, stance_statement_list statements);
void stn_export_rules(stn_export *exporter, stance_rule_list rules);

#endif
