/* The public calls that read a trace back. */
#include "base/error.h"
#include "trace/format.h"

#include <stance/trace.h>

_Static_assert((int)STANCE_TRACE_HEADER_SIZE == (int)STN_TRACE_HEADER_SIZE, "the two must agree");

stance_result stance_trace_check_header(const void *bytes, size_t size) {
    if (!bytes && size > 0)
        return stn_fault(NULL, STANCE_BAD_ARGUMENT, "the trace's bytes are null");
    return stn_trace_read_header(&(stn_reader){.bytes = bytes, .size = size});
}

stance_trace_record stance_trace_read_record(const void *bytes, size_t size) {
    stn_reader reader = {.bytes = bytes, .size = bytes ? size : 0};
    stn_trace_field fields[STN_TRACE_MOST_FIELDS];
    switch (stn_trace_read_record(&reader, fields)) {
    case STN_TRACE_NOTHING:
        return (stance_trace_record){0};
    case STN_TRACE_CHART:
        return (stance_trace_record){STANCE_TRACE_CHART, reader.at, .chart = fields[0].count,
                                     .description = fields[1].block.bytes,
                                     .description_size = fields[1].block.size};
    case STN_TRACE_CHANGE:
        return (stance_trace_record){
            STANCE_TRACE_CHANGE,       reader.at,
            .chart = fields[0].count,  .source = fields[3].count,
            .target = fields[4].count, .off_chart = fields[5].count & STN_TRACE_OFF_CHART};
    default:
        return (stance_trace_record){STANCE_TRACE_OTHER, .size = reader.at};
    }
}

typedef struct {
    stn_reader reader;
    const stance_trace_chart_visitor *visitor;
    uint32_t state_count;
    bool stopped; /* by the visitor */
} traced_chart_walk;

static bool traced_walk_goes_on(const traced_chart_walk *walk) {
    return !walk->stopped && !walk->reader.failed;
}

static void give_traced_arrow(traced_chart_walk *walk, const stance_traced_arrow *arrow) {
    if (traced_walk_goes_on(walk) && walk->visitor->on_arrow)
        walk->stopped = !walk->visitor->on_arrow(arrow, walk->visitor->data);
}

static void skip_traced_text(stn_reader *reader) {
    size_t size;
    stn_read_block(reader, &size);
}

static void skip_traced_numbers(stn_reader *reader) {
    for (uint32_t left = stn_read_count(reader); left > 0; left--)
        stn_read_uint(reader);
}

static void read_traced_state(traced_chart_walk *walk, stance_state_id id) {
    stn_reader *reader = &walk->reader;
    stance_traced_state state = {.id = id, .name = stn_read_text(reader)};
    state.parent = stn_read_up_to(reader, id ? id - 1 : 0);
    uint64_t flags = stn_read_uint(reader);
    state.parallel = flags & STN_TRACE_PARALLEL;
    state.final = flags & STN_TRACE_FINAL;
    state.remember = (stance_history)stn_read_up_to(reader, STANCE_HISTORY_DEEP);
    state.history = (stance_history)stn_read_up_to(reader, STANCE_HISTORY_DEEP);
    for (uint32_t left = stn_read_count(reader); left > 0; left--) {
        stance_traced_arrow start = {.source = id, .label = "", .initial = true};
        start.target = stn_read_up_to(reader, walk->state_count);
        give_traced_arrow(walk, &start);
    }
    stn_read_uint(reader); /* its slot */
    stn_read_uint(reader); /* its line */
    if (id > 0 && traced_walk_goes_on(walk) && walk->visitor->on_state)
        walk->stopped = !walk->visitor->on_state(&state, walk->visitor->data);
}

/* One arrow from each source to each target. */
static void read_traced_arrows(traced_chart_walk *walk, stance_traced_arrow arrow) {
    stn_reader *reader = &walk->reader;
    stn_reader sources = *reader;
    skip_traced_numbers(reader);
    for (uint32_t targets = stn_read_count(reader); targets > 0; targets--) {
        arrow.target = stn_read_up_to(reader, walk->state_count);
        stn_reader each = sources;
        for (uint32_t left = stn_read_count(&each); left > 0 && traced_walk_goes_on(walk); left--) {
            arrow.source = stn_read_up_to(&each, walk->state_count);
            reader->failed |= each.failed || !arrow.target || (!arrow.any && !arrow.source);
            give_traced_arrow(walk, &arrow);
        }
    }
}

static void read_traced_rule(traced_chart_walk *walk, stance_rule_id id) {
    stn_reader *reader = &walk->reader;
    stance_traced_arrow arrow = {.rule = id, .any = stn_read_uint(reader) & STN_TRACE_ANY};
    arrow.label = stn_read_text(reader);
    read_traced_arrows(walk, arrow);
    stn_read_uint(reader);   /* its line */
    stn_read_uint(reader);   /* its trigger */
    stn_read_int(reader);    /* its priority */
    stn_read_double(reader); /* its seconds */
    stn_read_uint(reader);   /* its updates */
    for (uint32_t events = stn_read_count(reader); events > 0; events--)
        skip_traced_text(reader);
    for (uint32_t clauses = stn_read_count(reader); clauses > 0; clauses--) {
        skip_traced_text(reader);
        skip_traced_numbers(reader);
    }
}

static void walk_traced_chart(traced_chart_walk *walk) {
    stn_reader *reader = &walk->reader;
    skip_traced_text(reader); /* its name */
    skip_traced_text(reader); /* its file */
    skip_traced_text(reader); /* its script */
    uint32_t states_and_root = stn_read_count(reader);
    reader->failed |= states_and_root == 0;
    walk->state_count = states_and_root - 1;
    for (stance_state_id id = 0; id < states_and_root && traced_walk_goes_on(walk); id++)
        read_traced_state(walk, id);
    if (walk->stopped)
        return;
    for (uint32_t gauges = stn_read_count(reader); gauges > 0; gauges--) {
        skip_traced_text(reader);
        stn_read_uint(reader);
    }
    uint32_t rules = stn_read_count(reader);
    for (stance_rule_id id = 1; id <= rules && traced_walk_goes_on(walk); id++)
        read_traced_rule(walk, id);
}

stance_result stance_trace_read_chart(const stance_trace_record *record,
                                      const stance_trace_chart_visitor *visitor) {
    if (!record || record->kind != STANCE_TRACE_CHART || !visitor)
        return stn_fault(NULL, STANCE_BAD_ARGUMENT, "this needs a chart's record and a visitor");
    traced_chart_walk walk = {
        .reader = {.bytes = record->description, .size = record->description_size},
        .visitor = visitor};
    walk_traced_chart(&walk);
    if (walk.reader.failed && !walk.stopped)
        return stn_refuse(STANCE_BAD_FILE, "the chart's description in the trace is damaged");
    return stn_ok();
}
