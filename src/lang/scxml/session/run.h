/* One evaluation in one machine. It reads the machine's memory into a heap as it opens, and writes
 * it back as it closes, so nothing lasts that a snapshot would miss. */
#ifndef STN_LANG_SCXML_SESSION_RUN_H
#define STN_LANG_SCXML_SESSION_RUN_H

#include "lang/scxml/session/model.h"

typedef struct {
    stn_es_value value;
    bool bound;
} stn_cell;

typedef struct {
    const stn_model *model;
    stance_machine *machine;
    const stance_argument *words;

    /* What the memory holds. */
    stn_cell *cells;
    stn_es_value event, processors;
    stn_es_value pending; /* an array with a record for each event on its way; see events.c */
    uint64_t ids_made;

    stn_es_value *locals;
    stn_es_value returned;
    stn_es_kind jump; /* a break, continue or return under way, or else STN_ES_LITERAL */
    int depth;
    bool foreseen; /* the import has warned of what was thrown */

    stn_es_heap heap;
    uint8_t memory[STANCE_MAX_MEMORY]; /* which the heap's texts may point into */
} stn_run;

/* False, once it has been reported, when it cannot begin. Close it either way. */
bool stn_run_open(stn_run *run, const stn_model *model, stance_machine *machine, bool read_only);
void stn_run_close(stn_run *run);
/* Reports the heap's message as a fault, with `more` after it. */
void stn_run_report(stn_run *run, stance_place place, const char *more);

/* Throws for one that does not exist yet. */
stn_es_value stn_run_read(stn_run *run, const stn_datum *datum);
void stn_run_write(stn_run *run, const stn_datum *datum, stn_es_value value);
bool stn_run_exists(const stn_run *run, const stn_datum *datum);
/* Whether the game has set it since the document last did. */
bool stn_run_was_set(const stn_run *run, const stn_datum *datum);

#endif
