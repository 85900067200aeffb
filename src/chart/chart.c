#include "chart/chart.h"

#include "base/bytes.h"
#include "base/number.h"
#include "base/text.h"
#include "chart/texts.h"

#include <math.h>
#include <string.h>

enum { DEFAULT_PAYLOAD_SIZE = 64, DEFAULT_EVENT_CAPACITY = 64, DEFAULT_STACK_DEPTH = 16 };

struct stn_cleanup {
    struct stn_cleanup *next;
    void (*destroy)(void *data);
    void *data;
};

void *stn_chart_allocate(stance_chart *chart, size_t count, size_t size) {
    return stn_arena_allocate(&chart->arena, &chart->allocator, count, size);
}

const char *stn_chart_copy_text(stance_chart *chart, const char *text) {
    return stn_arena_copy(&chart->arena, &chart->allocator, text, strlen(text));
}

void stn_chart_revise(stance_chart *chart, uint64_t what) {
    chart->revision++;
    chart->fingerprint = stn_hash_mix(chart->fingerprint, what);
}

static bool add_chart_root(stance_chart *chart) {
    stn_state *root = stn_chart_allocate(chart, 1, sizeof *root);
    if (!root || !stn_reserve(&chart->allocator, &chart->states, &chart->state_capacity, 1,
                              sizeof(stn_state *)))
        return false;
    *root = (stn_state){.width = 1, .name = "", .path = &"/"[1]};
    chart->states[0] = root;
    return true;
}

stance_chart *stance_chart_create(const stance_chart_desc *desc) {
    stance_chart_desc given = desc ? *desc : (stance_chart_desc){0};
    stn_faults faults = {given.on_fault, given.fault_data};
    if (given.payload_size > STANCE_MAX_PAYLOAD) {
        stn_set_error("a payload size of %zu bytes is past the limit of %d", given.payload_size,
                      STANCE_MAX_PAYLOAD);
        return NULL;
    }
    stance_chart *chart = stn_allocate(&given.allocator, 1, sizeof *chart);
    if (!chart)
        return NULL;
    *chart = (stance_chart){
        .payload_size = given.payload_size ? given.payload_size : DEFAULT_PAYLOAD_SIZE,
        .event_capacity = given.event_capacity ? given.event_capacity : DEFAULT_EVENT_CAPACITY,
        .stack_depth = given.stack_depth ? given.stack_depth : DEFAULT_STACK_DEPTH,
        .features = given.recent_states > 0 ? STN_HAS_RECENTS : 0,
        .recent_states = given.recent_states,
        .ignore_case = given.ignore_case,
        .allocator = given.allocator,
        .faults = faults,
    };
    chart->name = stn_chart_copy_text(chart, given.name ? given.name : "");
    chart->file = stn_chart_copy_text(chart, given.file ? given.file : "");
    chart->source = stn_chart_copy_text(chart, given.source ? given.source : "");
    if (!chart->name || !chart->file || !chart->source || !add_chart_root(chart)) {
        stance_chart_destroy(chart);
        return NULL;
    }
    stn_chart_revise(chart, chart->payload_size);
    return chart;
}

void stance_chart_destroy(stance_chart *chart) {
    if (!chart)
        return;
    stn_mutex_lock(&chart->users_lock);
    uint32_t users = chart->users;
    stn_mutex_unlock(&chart->users_lock);
    if (users > 0) {
        (void)stn_fault(&chart->faults, STANCE_BAD_ARGUMENT,
                        "the chart is still used by a machine or a stage; destroy those first");
        return;
    }
    for (struct stn_cleanup *cleanup = chart->cleanups; cleanup; cleanup = cleanup->next)
        cleanup->destroy(cleanup->data);
    stance_allocator allocator = chart->allocator;
    stn_release(&allocator, chart->states);
    stn_release(&allocator, chart->rules);
    stn_release(&allocator, chart->variables);
    stn_release(&allocator, chart->symbols);
    stn_release(&allocator, chart->releases);
    stn_release(&allocator, chart->looks);
    stn_chart_release_texts(chart);
    stn_release(&allocator, chart->invariants);
    stn_release(&allocator, chart->events.names);
    stn_release(&allocator, chart->events.slots);
    stn_release(&allocator, chart->locks.names);
    stn_release(&allocator, chart->locks.slots);
    stn_release(&allocator, chart->rule_index.hearers);
    stn_names_release(&chart->rule_index.names, &allocator);
    stn_names_release(&chart->names, &allocator);
    stn_arena_release(&chart->arena, &allocator);
    stn_release(&allocator, chart);
}

const char *stance_chart_name(const stance_chart *chart) {
    return stn_chart_given(chart) ? chart->name : "";
}

stance_result stance_chart_add_cleanup(stance_chart *chart, void (*destroy)(void *data),
                                       void *data) {
    if (!chart || !destroy)
        return stn_null_argument(chart, "the cleanup function");
    struct stn_cleanup *cleanup = stn_chart_allocate(chart, 1, sizeof *cleanup);
    if (!cleanup)
        return stn_out_of_memory();
    *cleanup = (struct stn_cleanup){chart->cleanups, destroy, data};
    chart->cleanups = cleanup;
    return stn_ok();
}

stance_result stn_check_short_name(const stn_faults *faults, const char *what, const char *name) {
    if (!name)
        return stn_fault(faults, STANCE_BAD_ARGUMENT, "the %s name is null", what);
    size_t size = strlen(name);
    if (size == 0)
        return stn_refuse(STANCE_BAD_NAME, "the %s name is empty", what);
    if (!stn_utf8_valid(name, size))
        return stn_refuse(STANCE_BAD_NAME, "the %s name is not UTF-8", what);
    if (size > STANCE_MAX_NAME)
        return stn_refuse(STANCE_BAD_NAME, "a%s %s name has at most %d bytes, and \"%s\" has %zu",
                          what[0] == 'e' ? "n" : "", what, STANCE_MAX_NAME, name, size);
    return stn_ok();
}

stance_result stn_check_seconds(const stn_faults *faults, const char *what, double seconds) {
    if (isfinite(seconds) && seconds >= 0)
        return stn_ok();
    return stn_fault(faults, STANCE_BAD_ARGUMENT, "%s must be finite and not negative, but is %s",
                     what, stn_number_text(seconds).text);
}

stance_result stn_check_payload(size_t limit, const stn_faults *faults, const void *payload,
                                size_t size) {
    if (size > 0 && !payload)
        return stn_fault(faults, STANCE_BAD_ARGUMENT, "the payload is null, but its size is %zu",
                         size);
    if (size > limit)
        return stn_fault(faults, STANCE_BAD_ARGUMENT,
                         "a payload of %zu bytes is more than the chart's payload_size of %zu",
                         size, limit);
    return stn_ok();
}
