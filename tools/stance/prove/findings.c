#include "prove/findings.h"

bool findings_have(const finding_list *findings, uint64_t id) {
    for (uint32_t i = 0; i < findings->count; i++)
        if (findings->items[i].id == id)
            return true;
    return false;
}

static void note_finding(finding_list *findings, explorer *self, finding found) {
    finding *slot = findings->items, *end = findings->items + findings->count;
    while (slot < end && slot->id != found.id)
        slot++;
    found.end = explorer_tick(self);
    bool is_shorter = slot < end && (self->trail.count != slot->inputs.count
                                         ? self->trail.count < slot->inputs.count
                                         : found.end < slot->end);
    if (slot < end ? !is_shorter : findings->count == MOST_FINDINGS)
        return;
    found.inputs = slot->inputs;
    *slot = found;
    self->finding_count = findings->count += slot == end;
    if (!trail_copy(&slot->inputs, &self->trail))
        explorer_give_up(self);
}

void findings_note_fault(finding_list *findings, explorer *self) {
    if (!self->fault.is_excused)
        note_finding(findings, self, (finding){.id = self->fault.id, .target = self->fault.target});
}

void findings_note_stuck(finding_list *findings, explorer *self, const target_view *view,
                         probe_verdict verdict) {
    note_finding(
        findings, self,
        (finding){.id = view_states_key(view), .verdict = verdict, .target = view->target});
}

void findings_release(finding_list *findings) {
    for (uint32_t i = 0; i < findings->count; i++)
        stn_release(&cli_heap, findings->items[i].inputs.items);
}

/* ---- Shortening ---- */

typedef struct {
    explorer *self;
    finding best;
    trail trial;
    bool is_careful; /* each trial gets the full probe */
} shortening;

/* The ticks that the trial takes to get there, or 0 if it does not. */
static uint32_t play_trial(shortening *job) {
    explorer *self = job->self;
    const finding *best = &job->best;
    bool is_fault = best->verdict == PROBE_MOVES;
    uint32_t end = 1, next = 0, last = best->end + explorer_ticks_in(self, 2);
    explorer_return(self, self->start);
    self->watched = best->target;
    for (uint32_t tick = 0; tick < last && explorer_can_go_on(self); tick++) {
        uint32_t before = next;
        explorer_follow(self, &job->trial, &next);
        if (self->fault.id)
            return is_fault && self->fault.id == best->id && !self->fault.is_excused ? tick + 1 : 0;
        end = next > before || self->moved & explorer_bit(self, best->target) ? tick + 1 : end;
    }
    target_view view;
    view_target(self, best->target, &view);
    bool is_stuck = !is_fault && view_states_key(&view) == best->id &&
                    (job->is_careful ? probe_target(self, best->target) >= best->verdict
                                     : !probe_moves_easily(self, best->target));
    return is_stuck && explorer_can_go_on(self) ? end : 0;
}

static bool keep_trial(shortening *job) {
    uint32_t end = play_trial(job);
    while (end && job->trial.count > 0 && job->trial.items[job->trial.count - 1].tick >= end)
        job->trial.count--;
    job->best.end = end ? end : job->best.end;
    return end && trail_copy(&job->best.inputs, &job->trial);
}

/* Without `count` inputs from `first`, and with the later ones `sooner` by so many ticks. */
static bool try_without(shortening *job, uint32_t first, uint32_t count, uint32_t sooner) {
    const trail *inputs = &job->best.inputs;
    bool copied = true;
    job->trial.count = 0;
    for (uint32_t i = 0; i < inputs->count; i++) {
        input kept = inputs->items[i];
        kept.tick -= i < first ? 0 : sooner;
        if (i < first || i >= first + count)
            copied &= trail_add(&job->trial, kept);
    }
    return copied && explorer_can_go_on(job->self) && keep_trial(job);
}

/* One pass takes out all the inputs after which the stage is as it would have been without them. */
static void drop_idle_inputs(shortening *job) {
    explorer *self = job->self;
    const trail *inputs = &job->best.inputs;
    bool copied = true;
    job->trial.count = 0;
    explorer_return(self, self->start);
    for (uint32_t next = 0; next < inputs->count && explorer_can_go_on(self);) {
        uint32_t first = next;
        if (inputs->items[next].tick > explorer_tick(self)) {
            explorer_step(self, NO_MOVE);
            continue;
        }
        moment before = explorer_keep(self);
        explorer_step(self, NO_MOVE);
        uint64_t without = situation_key(self);
        explorer_return(self, before);
        moment_release(&before);
        explorer_follow(self, inputs, &next);
        bool matters = self->fault.id || self->moved || situation_key(self) != without;
        for (; matters && first < next; first++)
            copied &= trail_add(&job->trial, inputs->items[first]);
    }
    if (copied && explorer_can_go_on(self))
        keep_trial(job);
}

static uint32_t wait_before(const trail *inputs, uint32_t index) {
    uint32_t tick = inputs->items[index].tick,
             earliest = index ? inputs->items[index - 1].tick + 1 : 0;
    return tick > earliest ? tick - earliest : 0;
}

static void drop_inputs(shortening *job) {
    const trail *inputs = &job->best.inputs;
    for (uint32_t count = inputs->count; count > 0; count = count == 3 ? 2 : count / 2) {
        for (uint32_t first = 0; first + count <= inputs->count;) {
            bool has_later = first + count < inputs->count;
            uint32_t span =
                has_later ? inputs->items[first + count].tick - inputs->items[first].tick : 0;
            if (!try_without(job, first, count, span) &&
                (!span || !try_without(job, first, count, 0)))
                first += count > 2 ? count : 1;
        }
    }
}

static void drop_waits(shortening *job) {
    const trail *inputs = &job->best.inputs;
    for (uint32_t i = 0; i < inputs->count; i++)
        for (uint32_t sooner = wait_before(inputs, i); sooner > 0 && i < inputs->count;)
            if (sooner > wait_before(inputs, i) || !try_without(job, i, 0, sooner))
                sooner /= 2;
}

static bool shorten(finding *found, explorer *self, bool is_careful) {
    enum { MOST_ROUNDS = 4, STEPS_TO_CONFIRM = 600000 };
    shortening job = {.self = self, .best = *found, .is_careful = is_careful};
    job.best.inputs = (trail){0};
    bool ok = trail_copy(&job.best.inputs, &found->inputs) && try_without(&job, 0, 0, 0);
    if (ok)
        drop_idle_inputs(&job);
    for (uint32_t round = 0, count = UINT32_MAX;
         ok && round < MOST_ROUNDS && job.best.inputs.count < count; round++) {
        count = job.best.inputs.count;
        drop_inputs(&job);
        drop_waits(&job);
    }
    bool has_same_inputs =
        job.best.end == found->end && job.best.inputs.count == found->inputs.count &&
        (found->inputs.count == 0 || memcmp(job.best.inputs.items, found->inputs.items,
                                            found->inputs.count * sizeof(input)) == 0);
    /* The trials only tried the easy ways out. */
    if (ok && !is_careful && found->verdict != PROBE_MOVES && !has_same_inputs) {
        self->most_steps = self->steps + STEPS_TO_CONFIRM;

        explorer_play(self, &job.best.inputs, job.best.end);
        job.best.verdict = probe_target(self, found->target);
        ok = job.best.verdict >= PROBE_STUCK;
    }
    if (ok) {
        finding longer = *found;
        *found = job.best;
        job.best = longer;
    }
    stn_release(&cli_heap, job.best.inputs.items);
    stn_release(&cli_heap, job.trial.items);
    return ok;
}

void finding_shorten(finding *found, explorer *self) {
    if (!shorten(found, self, false))
        shorten(found, self, true);
}
