#include "prove/probe.h"

#include "prove/graph.h"
#include "prove/situation.h"

enum {
    EASY_RUNS = 8,
    HARD_RUNS = 24,
    LONG_RUNS = 8,
    BRIEF_CLOSING_STEPS = 1500,
    MOST_CLOSING_STEPS = 30000,

    MOST_REPEATING_STEPS = 60000
};

typedef struct {
    explorer *self;
    moment from;
    uint64_t bit;
    unsigned depends; /* its ways out */
} probe;

static probe open_probe(explorer *self, stance_target target) {
    target_view view;
    view_target(self, target, &view);
    unsigned depends = view.facts ? view_exit_depends(self, &view) : 0;
    self->watched = target;
    self->keeps_to_watched = !(depends & ON_OTHERS) && !self->survey.has_callbacks;
    return (probe){self, explorer_keep(self), explorer_bit(self, target), depends};
}

static void close_probe(probe *trial) {
    explorer_return(trial->self, trial->from);
    moment_release(&trial->from);
    trial->self->watched = 0;
    trial->self->keeps_to_watched = false;
}

static bool step_moves(const probe *trial, uint32_t chosen) {
    explorer_step(trial->self, chosen);
    return trial->self->moved & trial->bit;
}

static bool moves_at_random(const probe *trial, int runs, double seconds) {
    explorer *self = trial->self;
    for (int run = 0; run < runs; run++) {
        play_style style = explorer_draw_style(self);
        explorer_return(self, trial->from);
        for (uint32_t left = explorer_ticks_in(self, seconds); left > 0 && explorer_can_go_on(self);
             left--) {
            explorer_step_at_random(self, style, NULL);
            if (self->moved & trial->bit)
                return true;
        }
    }
    return false;
}

/* The move is made whenever it is open, on every other tick, so a button is held or else mashed. */
static bool moves_by_repeating(const probe *trial, uint32_t chosen, uint32_t ticks) {
    explorer *self = trial->self;
    explorer_return(self, trial->from);
    for (uint32_t tick = 0; tick < ticks && explorer_can_go_on(self); tick++) {
        bool is_due = chosen != NO_MOVE && tick % 2 == 0 && explorer_may_make(self, chosen);
        if (step_moves(trial, is_due ? chosen : NO_MOVE))
            return true;
    }
    return false;
}

/* The moves share `steps` between them, but each gets two ticks at least. */
static bool moves_by_some_move(const probe *trial, uint32_t steps) {
    explorer *self = trial->self;
    uint32_t open = 1;
    explorer_return(self, trial->from);
    for (uint32_t chosen = 0; chosen < self->moves.count; chosen++)
        open += explorer_may_make(self, chosen);
    for (uint32_t chosen = 0; chosen < self->moves.count; chosen++) {
        if (!explorer_may_make(self, chosen))
            continue;
        if (moves_by_repeating(trial, chosen, 2 + steps / open))
            return true;
        explorer_return(self, trial->from);
    }
    return false;
}

/* Most states end by themselves, and soon. */
static bool moves_easily(const probe *trial) {
    bool has_way_out = trial->depends || trial->self->survey.has_callbacks;
    return moves_by_repeating(trial, NO_MOVE, explorer_ticks_in(trial->self, 1)) ||
           (has_way_out &&
            (moves_by_some_move(trial, 0) || moves_at_random(trial, EASY_RUNS, 3))) ||
           moves_by_repeating(trial, NO_MOVE, explorer_ticks_in(trial->self, PROBE_WAIT_SECONDS));
}

bool probe_moves_easily(explorer *self, stance_target target) {
    probe trial = open_probe(self, target);
    bool moves = moves_easily(&trial);
    close_probe(&trial);
    return moves;
}

static bool some_target_meets_chance(explorer *self) {
    target_view view;
    bool meets = false;
    explorer_list_targets(self);
    for (uint32_t i = 0; i < self->targets.count; i++) {
        view_target(self, self->targets.items[i], &view);
        for (size_t state = 0; state < view.active_count; state++)
            meets |= view.facts->states[0].meets_chance ||
                     view.facts->states[view.active[state]].meets_chance;
    }
    return meets;
}

/* Whether a search that ran out of situations has seen all that the ways out could meet. The key of
 * a situation knows nothing of callbacks, or of the random numbers that a condition will get. */
static bool is_closed(const probe *trial) {
    bool others_are_open = trial->self->survey.has_callbacks || trial->self->met_chance;
    return !(trial->depends & ON_CHANCE) && !(trial->depends & ON_OTHERS && others_are_open);
}

/* From where a wait leaves it, since a world that has settled has far fewer situations. */
static probe_verdict search_all_that_follows(const probe *trial, int steps) {
    explorer *self = trial->self;
    graph search = {0};
    bool moves = moves_by_repeating(trial, NO_MOVE, explorer_ticks_in(self, PROBE_WAIT_SECONDS));
    self->met_chance = some_target_meets_chance(self);
    graph_open(&search, self);
    for (int left = steps;
         left > 0 && !moves && graph_can_go_on(&search) && explorer_can_go_on(self); left--) {
        graph_advance(&search, self);
        moves = self->fault.id || self->moved & trial->bit;
    }
    bool is_exhausted = graph_is_exhausted(&search);
    graph_release(&search);
    if (moves)
        return PROBE_MOVES;
    return is_exhausted ? PROBE_TRAPPED : PROBE_UNSURE;
}

/* A timer may be long, and a distance or a count far. */
static probe_verdict try_for_long(const probe *trial, const target_view *view) {
    explorer *self = trial->self;
    uint32_t wait = explorer_ticks_in(self, 300), longest = view_longest_timer(view);
    wait = longest > wait ? longest : wait;
    if (wait > PROBE_LONGEST_WAIT)
        return PROBE_UNSURE;
    if (moves_by_some_move(trial, MOST_REPEATING_STEPS) || moves_at_random(trial, LONG_RUNS, 120) ||
        moves_by_repeating(trial, NO_MOVE, wait))
        return PROBE_MOVES;
    /* Some ways out only open once the time has come. */
    probe later = open_probe(self, view->target);
    bool moves = moves_easily(&later);
    moment_release(&later.from);
    return moves ? PROBE_MOVES : PROBE_STUCK;
}

static probe_verdict judge(const probe *trial, const target_view *view, bool is_brief) {
    unsigned depends = trial->depends;
    if (moves_easily(trial))
        return PROBE_MOVES;
    if (!depends && !trial->self->survey.has_callbacks)
        return PROBE_TRAPPED;
    if (depends & ON_GAME)
        return PROBE_UNSURE;
    probe_verdict verdict =
        search_all_that_follows(trial, is_brief ? BRIEF_CLOSING_STEPS : MOST_CLOSING_STEPS);
    bool is_trapped = verdict == PROBE_TRAPPED && is_closed(trial);
    if (is_brief && verdict != PROBE_MOVES && !is_trapped)
        return PROBE_UNSURE;
    if (verdict == PROBE_MOVES || moves_at_random(trial, HARD_RUNS, 10))
        return PROBE_MOVES;
    if (is_trapped)
        return PROBE_TRAPPED;
    return depends & ~(unsigned)(ON_ITSELF | ON_DRAWS) ? PROBE_UNSURE : try_for_long(trial, view);
}

static probe_verdict run_probe(explorer *self, stance_target target, bool is_brief) {
    target_view view;
    view_target(self, target, &view);
    probe trial = open_probe(self, target);
    probe_verdict verdict = judge(&trial, &view, is_brief);
    close_probe(&trial);
    return verdict == PROBE_MOVES || explorer_can_go_on(self) ? verdict : PROBE_UNSURE;
}

probe_verdict probe_briefly(explorer *self, stance_target target) {
    return run_probe(self, target, true);
}

probe_verdict probe_target(explorer *self, stance_target target) {
    return run_probe(self, target, false);
}
