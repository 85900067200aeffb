/* Repeating intervals. Each is counted from the state's own time, so no remainder is ever lost. */
#include "machine/frame.h"

#include <math.h>

enum { MOST_BEATS_IN_A_STEP = 1024 };

static void start_counts(stn_frame *frame, const stn_state *state, const stn_link *link) {
    for (; link; link = link->next) {
        stn_note count = {.kind = STN_NOTE_BEAT, .key = link->rule->id, .source = state->id};
        if (link->rule->trigger == STN_TRIGGER_EVERY &&
            !stn_note_add(frame->store, frame->row, &count))
            stn_frame_fail(frame, STANCE_OUT_OF_MEMORY);
    }
}

void stn_start_beats(stn_frame *frame, const stn_state *state) {
    if (state->parent->children_beat)
        start_counts(frame, state, state->parent->any_rules.first);
    if (state->has_beats)
        start_counts(frame, state, state->rules.first);
}

stn_note *stn_find_beats(const stn_store *store, uint32_t row, const stn_rule *rule,
                         const stn_state *source) {
    STN_EACH_NOTE(note, store, row, STN_NOTE_BEAT)
        if (note->key == rule->id && note->source == source->id)
            return note;
    return NULL;
}

uint32_t stn_take_beats(stn_frame *frame, const stn_rule *rule, const stn_state *source) {
    stn_store *store = frame->store;
    double ended =
        rule->time.updates > 0
            ? floor((double)stn_store_updates(store, frame->row, source->slot) / rule->time.updates)
            : floor((stn_store_seconds(store, frame->row, source->slot) + STN_TIME_SLACK) /
                    rule->time.seconds);
    stn_note *count = stn_find_beats(store, frame->row, rule, source);
    if (!count) {
        /* The rule is newer than the visit, and does not make up for the time before it. */
        stn_note late = {
            .kind = STN_NOTE_BEAT, .key = rule->id, .source = source->id, .time = ended};
        if (!stn_note_add(store, frame->row, &late))
            stn_frame_fail(frame, STANCE_OUT_OF_MEMORY);
        return 0;
    }
    double waiting = ended - count->time;
    count->time = ended;
    if (waiting > MOST_BEATS_IN_A_STEP)
        return MOST_BEATS_IN_A_STEP;
    return waiting > 0 ? (uint32_t)waiting : 0;
}
