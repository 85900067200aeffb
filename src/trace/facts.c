#include "trace/facts.h"

#include "trace/output.h"
#include "trace/targets.h"

#include <string.h>

stn_writer *stn_probe_body(const stn_probe *probe) {
    stn_writer *body = &probe->traced->group->trace->scratch;
    body->size = 0;
    return body;
}

/* The slot that has this key and has yet to be stated, or else a free one, which may be new. */
static uint32_t slot_for_fact(const stn_traced_target *traced, uint64_t key) {
    uint32_t vacant = traced->fact_count;
    for (uint32_t slot = 0; slot < traced->fact_count; slot++) {
        if (traced->facts[slot].key == key && !traced->facts[slot].stated)
            return slot;
        if (!traced->facts[slot].key)
            vacant = slot;
    }
    return vacant;
}

void stn_probe_state(const stn_probe *probe, stn_fact_form form, const char *lane,
                     const char *name) {
    stn_traced_target *traced = probe->traced;
    stance_trace *trace = traced->group->trace;
    const stn_writer *body = &trace->scratch;
    uint64_t key = stn_hash_bytes(stn_hash_bytes(form, lane, strlen(lane)), name, strlen(name)) | 1;
    uint32_t slot = slot_for_fact(traced, key);
    if (body->failed || !stn_reserve(&trace->allocator, &traced->facts, &traced->fact_capacity,
                                     (size_t)slot + 1, sizeof *traced->facts)) {
        stn_trace_fail(trace, STANCE_OUT_OF_MEMORY);
        return;
    }
    stn_traced_fact *fact = &traced->facts[slot];
    bool is_new = slot == traced->fact_count || !fact->key;
    uint64_t hash = stn_hash_bytes(0, body->bytes, body->size);
    if (is_new)
        STN_TRACED_TARGET_PUT(traced, STN_TRACE_FACT, {slot}, {form}, {.text = lane},
                              {.text = name});
    if (is_new || fact->body != hash)
        STN_TRACED_TARGET_PUT(traced, STN_TRACE_FACT_IS, {slot},
                              {.block = {body->bytes, body->size}});
    traced->fact_count += slot == traced->fact_count;
    *fact = (stn_traced_fact){key, hash, .stated = true};
}

void stn_probe_span(const stn_probe *probe, const char *lane, const char *name,
                    const char *detail) {
    stn_write_text(stn_probe_body(probe), detail);
    stn_probe_state(probe, STN_FACT_SPAN, lane, name);
}

void stn_probe_number(const stn_probe *probe, const char *lane, const char *name, double value) {
    stn_write_double(stn_probe_body(probe), value);
    stn_probe_state(probe, STN_FACT_NUMBER, lane, name);
}

void stn_write_fact_point(stn_writer *body, stance_vec3 point) {
    stn_write_float(body, point.x);
    stn_write_float(body, point.y);
    stn_write_float(body, point.z);
}

void stn_probe_figure(const stn_probe *probe, stn_fact_form form, const char *name,
                      stance_vec3 from, stance_vec3 to, double radius) {
    stn_writer *body = stn_probe_body(probe);
    stn_write_fact_point(body, from);
    stn_write_fact_point(body, to);
    stn_write_float(body, (float)radius);
    stn_probe_state(probe, form, "", name);
}

void stn_traced_target_sweep_facts(stn_traced_target *traced) {
    for (uint32_t slot = 0; slot < traced->fact_count; slot++) {
        stn_traced_fact *fact = &traced->facts[slot];
        if (fact->key && !fact->stated) {
            STN_TRACED_TARGET_PUT(traced, STN_TRACE_FACT_ENDS, {slot});
            fact->key = 0;
        }
        fact->stated = false;
    }
}
