/* Facts are what holds for a target for a while, such as its place or an open window. Probes state
 * them anew as each frame ends, and the trace writes only what has changed. */
#ifndef STN_TRACE_FACTS_H
#define STN_TRACE_FACTS_H

#include "trace/trace.h"

typedef struct {
    stn_traced_target *traced;
    stance_stage *stage; /* NULL for a lone machine */
    stance_target target;
    stance_machine *machine;
} stn_probe;

/* These two go in the timeline's lane of that name. `detail` may be "". */
void stn_probe_span(const stn_probe *probe, const char *lane, const char *name, const char *detail);
void stn_probe_number(const stn_probe *probe, const char *lane, const char *name, double value);
/* A capsule, or a line to a goal, on the map. */
void stn_probe_figure(const stn_probe *probe, stn_fact_form form, const char *name,
                      stance_vec3 from, stance_vec3 to, double radius);

/* For any other form: write its body to what the first gives, and then state it. */
stn_writer *stn_probe_body(const stn_probe *probe);
void stn_probe_state(const stn_probe *probe, stn_fact_form form, const char *lane,
                     const char *name);
void stn_write_fact_point(stn_writer *body, stance_vec3 point);

/* Ends the facts that have not been stated since the last call. */
void stn_traced_target_sweep_facts(stn_traced_target *traced);

#endif
