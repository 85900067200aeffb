/* What the passes that give warnings share. A warning is about something that is probably a
 * mistake, but that the game's own code could make right. */
#ifndef STN_CHECK_WARN_WARNINGS_H
#define STN_CHECK_WARN_WARNINGS_H

#include "chart/visit.h"
#include "stage/cues/cue.h"

#include <stance/check.h>

/* The scopes of a warner's names. A value is the number of the first chart that gave the name. */
enum {
    STN_MEET_SAID,   /* the warnings so far */
    STN_MEET_PLACES, /* here a value is an index + 1 in `places` */
    STN_MEET_TAGS,
    STN_MEET_RETAGS,
    STN_MEET_CHARTS,
    STN_MEET_SHAPED, /* this and the next three hold tags */
    STN_MEET_ACTIVE,
    STN_MEET_STRIKABLE,
    STN_MEET_HITTERS,
    STN_MEET_HURTBOXES,
    STN_MEET_FIELDS,
    STN_MEET_STATES,
    STN_MEET_HEARD,
    STN_MEET_SENT, /* plus a number of values that it has been sent with, at least */
    STN_MEET_PER_CHART = STN_MEET_SENT + STANCE_MAX_VALUES + 1
};

/* Each chart has these scopes of its own. */
typedef enum {
    STN_CHART_HEARS,
    STN_CHART_TAG_HEARS, /* for all with its tag, if it is the first of them */
    STN_CHART_HAS_MARKER,
    STN_CHART_PLAYS_MARKER,
    STN_CHART_PLAYS_WINDOW,
    STN_CHART_SCOPES
} stn_chart_scope;

/* Counts charts, each once. */
typedef struct {
    uint32_t count, latest;
} stn_chart_tally;

/* The charts that have something at one place in a file, and those that it is suspect in. */
typedef struct {
    stn_chart_tally holders, suspects;
} stn_shared_place;

typedef struct {
    const stance_chart *const *charts;
    uint32_t chart_count;
    const stance_warning_desc *desc;
    const stance_chart *chart; /* the one being looked at */
    uint32_t chart_number;     /* its index + 1 */
    const stance_allocator *allocator;
    stn_arena arena;
    stn_names names;
    stn_shared_place *places;
    uint32_t place_count, place_capacity;
    size_t spellings; /* the names looked through for a close one */
    bool out_of_memory;
} stn_warner;

static inline uint32_t stn_scope_of_chart(uint32_t number, stn_chart_scope scope) {
    return STN_MEET_PER_CHART + (number - 1) * STN_CHART_SCOPES + scope;
}

/* NaN for one that is only known as the cue starts. */
static inline double stn_known_number(const stn_cue *cue, size_t number) {
    const stn_expression *expression = cue->expressions[number];
    if (!expression)
        return cue->plan.numbers[number];
    return expression->root->op == STN_OP_NUMBER ? expression->root->number : (double)NAN;
}

/* The message is the last error. */
void stn_add_warning(stn_warner *warner, stance_finding_kind kind, stance_place place,
                     const char *advice);

void stn_warner_add(stn_warner *warner, uint32_t scope, const char *name, size_t size);
/* Adds "hit" too for "hit.fire". */
void stn_warner_add_stems(stn_warner *warner, uint32_t scope, const char *name);
uint32_t stn_warner_find(const stn_warner *warner, uint32_t scope, const char *name);
/* Looks for a close spelling, until too much time has gone on that. */
stn_speller stn_warner_spell(stn_warner *warner, uint32_t scope, const char *name, size_t size);
/* `list` ends with NULL, or is NULL. */
bool stn_is_listed(const char *const *list, const char *name, size_t size);

/* `state` is the one state that it is read in, or NULL. */
typedef void stn_node_visitor(void *data, const stn_node *node, const stn_state *state,
                              stance_place place);
/* Visits every part of the chart's expressions. */
void stn_visit_chart_nodes(const stance_chart *chart, stn_node_visitor *visit, void *data);

/* These two are called for every chart, in this order, before any is warned of. */
void stn_index_tags(stn_warner *warner);
void stn_index_events(stn_warner *warner);

/* tags.c: tags, contacts, strikes and others' names that nothing answers to. */
void stn_warn_of_tags(stn_warner *warner);
/* events.c: events that nothing hears, or that are not sent as they are heard. */
void stn_warn_of_events(stn_warner *warner);
/* timing.c: timers, markers and windows that a state is never there for. */
void stn_warn_of_timing(stn_warner *warner);
/* rivals.c: cues that are ended as they start, or never start. */
void stn_warn_of_rivals(stn_warner *warner);

#endif
