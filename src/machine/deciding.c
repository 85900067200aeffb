#include "machine/deciding.h"

#include "machine/observe.h"
#include "machine/request.h"
#include "machine/statements.h"

#include <float.h>

stn_entry *stn_find_cooldown(const stn_store *store, uint32_t row, stance_state_id state) {
    STN_EACH_ENTRY(entry, store, row, STN_ENTRY_COOLDOWN)
        if (entry->state == state)
            return entry;
    return NULL;
}

void stn_count_down_cooldowns(stn_store *store, uint32_t row, double seconds) {
    for (stn_entry *entry = stn_entry_first(store, row, STN_ENTRY_COOLDOWN); entry;) {
        stn_entry_count_down(entry, seconds);
        entry = stn_entry_has_run_out(entry) ? stn_entry_remove(store, row, entry)
                                             : stn_entry_next(store, entry);
    }
}

bool stn_do_cooldown(stn_frame *frame, const stn_state *state, const stn_statement *statement) {
    stn_entry cooldown = {.kind = STN_ENTRY_COOLDOWN, .state = state->id};
    stn_duration time = stn_statement_duration(frame, state, statement);
    stn_entry_set_countdown(&cooldown, time);
    const stn_entry *earlier = stn_find_cooldown(frame->store, frame->row, state->id);
    if (earlier)
        stn_entry_remove(frame->store, frame->row, earlier);
    bool lasts = state->id && stn_duration_is_set(time) && !stn_entry_has_run_out(&cooldown);
    if (lasts && !stn_entry_add(frame->store, frame->row, &cooldown))
        stn_frame_fail(frame, STANCE_OUT_OF_MEMORY);
    return true;
}

typedef struct {
    stn_request request;
    double values[STANCE_MAX_VALUES];
    double end; /* the sum of its weight and those before it */
} open_choice;

static double weight_of_choice(stn_frame *frame, const stn_state *state,
                               const stn_statement *choice) {
    const stn_expression *weight = choice->value;
    double number = weight ? stn_evaluate(frame, state, weight, weight->root, true) : 1;
    return number > FLT_MAX ? FLT_MAX : number;
}

bool stn_do_choose(stn_frame *frame, const stn_state *state, const stn_statement *statement) {
    open_choice open[STANCE_MAX_CHOICES];
    uint32_t count = 0;
    double total = 0;
    for (const stn_statement *choice = statement->then;
         choice && frame->is.phase < STN_PHASE_STOPPING; choice = choice->next) {
        STN_ASSERT(count < STANCE_MAX_CHOICES);
        double weight = weight_of_choice(frame, state, choice);
        if (!(weight > 0))
            continue;
        open[count].request = stn_statement_request(frame, state, choice, open[count].values);
        if (stn_admit(frame, &open[count].request, STN_TELL_NOBODY).ok)
            open[count++].end = total += weight;
    }
    if (count == 0)
        return true;
    double drawn = stn_draw_random(frame) * total;
    uint32_t chosen = 0;
    while (chosen + 1 < count && drawn >= open[chosen].end)
        chosen++;
    return !stn_submit(frame, open[chosen].request, STN_TELL_OBSERVERS).ok;
}
