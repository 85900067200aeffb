/* SCXML's events over a machine's own. What a machine's event has no field for waits in the memory,
 * and the event carries a ticket to it. */
#ifndef STN_LANG_SCXML_SESSION_EVENTS_H
#define STN_LANG_SCXML_SESSION_EVENTS_H

#include "lang/scxml/session/run.h"

enum { STN_TICKET_SIZE = 6 /* bytes of payload */ };

typedef struct {
    const char *name;
    stn_es_value id, data;
    bool internal;
    double seconds;
    uint32_t updates;
} stn_letter;

void stn_run_send(stn_run *run, const stn_letter *letter);
/* Drops the delayed events that were sent with this id. */
void stn_run_cancel(stn_run *run, const char *id);
/* Keeps the data for the next `done.state` event of this name. */
void stn_run_expect_completion(stn_run *run, const char *name, stn_es_value data);
/* Turns what the heap has thrown into the error event `name`, and lets the run go on. */
void stn_run_raise_error(stn_run *run, const char *name, stn_es_value id, stance_place place);
void stn_run_forget_events(stn_run *run);

/* The target by which a <send> reaches this machine. */
const char *stn_run_address(stn_run *run);
stn_es_value stn_run_system_variable(stn_run *run, stn_system_variable which);

/* The chart's event hook, which sets `_event`. */
bool stn_model_hear(stance_machine *machine, const stance_event *event, stance_event_origin origin,
                    void *model);

#endif
