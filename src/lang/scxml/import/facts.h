/* What is known of an expression before it runs: its type, and whether the chart's own notation
 * gives ECMAScript's answer for it. */
#ifndef STN_LANG_SCXML_IMPORT_FACTS_H
#define STN_LANG_SCXML_IMPORT_FACTS_H

#include "lang/scxml/import/import.h"

/* How a number fares in a chart, whose variables are floats. */
typedef enum {
    STN_EXACT,  /* as 3 or 0.25 */
    STN_HELD,   /* as 0.1: it can be stored, compared and printed, but sums with it would drift */
    STN_ROUNDED /* it may need more digits than a float has, or not be finite */
} stn_precision;

typedef struct {
    stn_es_type type; /* boolean, number or string; STN_ES_UNDEFINED for any other or for unknown */
    bool sayable;     /* the chart's notation has it */
    bool testable;    /* it has at least its truth, as for `&&` between numbers */
    bool drifts;      /* but would compute it from rounded numbers */
    bool may_fail;
    bool untyped;            /* an event's value, which may be a text too */
    stn_precision precision; /* a text that is put together counts as STN_ROUNDED */
    double size;             /* a guess at its magnitude, from the first values */
} stn_facts;

stn_facts stn_facts_of(const stn_import *importer, const stn_es_node *node);
/* Whether a float keeps all the digits that it was written with. */
bool stn_fits_float(double number);
bool stn_is_exact_in_float(double number);

static inline bool stn_facts_allow_chart(stn_facts facts) {
    return facts.sayable && !facts.drifts;
}

/* What the chart's own statement would store, or NULL if it takes a program. */
const stn_es_node *stn_chart_can_assign(const stn_import *importer, const stn_action *assign);
/* The seconds in a delay such as `Math.max(wait, 0) + 's'`, if the chart can say them; or NULL. */
const stn_es_node *stn_seconds_of_delay(const stn_import *importer, const stn_es_node *delay);
/* Whether its event, its time and its way are all sure to be good. */
bool stn_send_is_fixed(const stn_import *importer, const stn_action *send);
/* Not for an <if>. */
bool stn_action_may_fail(const stn_import *importer, const stn_action *action);

#endif
