/* What a trace last wrote of each target. */
#ifndef STN_TRACE_TARGETS_H
#define STN_TRACE_TARGETS_H

#include "trace/trace.h"

void stn_traced_group_add_traced_target(stn_traced_group *group, uint32_t row);
void stn_traced_target_retire(stn_traced_target *traced, stn_trace_parting parting);
void stn_traced_target_free(stn_traced_target *traced);
/* Begins again with every traced target if the chart has changed. */
void stn_traced_group_keep_up(stn_traced_group *group);
void stn_traced_target_put(stn_traced_target *traced, stn_trace_kind kind,
                           const stn_trace_field *fields);
/* Writes all that holds, for a reader who knows nothing of it. */
void stn_traced_target_introduce(stn_traced_target *traced);
void stn_traced_target_read_gauge(stn_traced_target *traced, uint32_t gauge, double value);
void stn_traced_target_read_variables(stn_traced_target *traced);
void stn_traced_target_write_trials(stn_traced_target *traced);
/* `step` is negative for calls between ticks. */
void stn_traced_target_end_frame(stn_traced_target *traced, double step);
/* Something that has just happened, for the lane of that name. `other` may be 0. */
void stn_traced_target_mark(stn_traced_target *traced, const char *lane, const char *text,
                            stance_target other);

#define STN_TRACED_TARGET_PUT(traced, kind, ...)                                                   \
    stn_traced_target_put(traced, kind, STN_TRACE_FIELDS(__VA_ARGS__))

#endif
