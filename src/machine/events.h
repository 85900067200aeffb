/* Events that wait in a machine, and their delivery. */
#ifndef STN_MACHINE_EVENTS_H
#define STN_MACHINE_EVENTS_H

#include "machine/frame.h"
#include "machine/rules.h"

#include <stance/binding.h>

typedef struct stn_event_hook {
    stance_event_hook_fn *function;
    void *data;
} stn_event_hook;

bool stn_hears(const char *pattern, const stn_state *listener, const stn_entry *entry,
               const char *name);
/* Keeps a send or a post. Outside a callback, stn_send delivers it instead. */
stance_result stn_keep_event(stn_frame *frame, const stn_call *call);
stance_result stn_send(stn_frame *frame, const stn_call *call);
/* As from a statement: a refusal becomes a fault, since nobody else would hear of it. */
void stn_raise(stn_frame *frame, const stn_call *call);
void stn_deliver_raised(stn_frame *frame);
void stn_mark_due_events(stn_frame *frame);
/* Offers the posted events that have `flag`, oldest first. */
void stn_deliver_posted(stn_frame *frame, unsigned flag, stn_race *race);
bool stn_call_event_callbacks(stn_frame *frame);

#endif
