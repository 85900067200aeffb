/* What follows WHEN and UNTIL. */
#ifndef STN_LANG_BASIC_STATEMENTS_TRIGGERS_H
#define STN_LANG_BASIC_STATEMENTS_TRIGGERS_H

#include "lang/basic/expressions/amounts.h"

typedef struct {
    stn_trigger kind;
    const stn_token *start;
    const char **events; /* ends with NULL */
    stn_amount time;
    const char *when;
    const char *const *values; /* the names that its events give their values, or NULL */
    bool overall;
} stn_trigger_draft;

stn_trigger_draft stn_load_trigger(stn_loader *loader);
/* Makes a random time hold still for each visit of the state. */
stn_amount stn_load_settle_time(stn_loader *loader, stn_amount time);
/* A condition that holds once the state has lasted this time, which is not known at load. With
 * `once`, it holds on one tick alone. */
const char *stn_load_time_condition(stn_loader *loader, stn_amount time, bool once);
/* Both conditions; either may be NULL. */
const char *stn_load_both(stn_loader *loader, const char *first, const char *second);
/* The `from` of a rule in the section being read. */
const char *stn_load_rule_source(stn_loader *loader);

#endif
