#include "prove/wander.h"

enum {
    MOST_ROUGH_LANDMARKS = 4000,
    MOST_LANDMARK_BYTES = 128 << 20,
    LONGEST_TRAIL = 4000,
    TICKS_BETWEEN_LOOKS = 16,
    FREE_PROBING_STEPS = 20000
};

/* The kinds of key in `seen`. */
enum { SEEN_STATES, SEEN_ROUGHLY, SEEN_PROBED, SEEN_LEFT };

static bool has_seen(const wanderer *walk, unsigned kind, uint64_t key) {
    return stn_map_get(&walk->seen, stn_hash_mix(key, kind)) != 0;
}

static bool see_first_time(wanderer *walk, unsigned kind, uint64_t key) {
    if (has_seen(walk, kind, key) || !stn_map_reserve(&walk->seen, &cli_heap, 1))
        return false;
    stn_map_put(&walk->seen, stn_hash_mix(key, kind), 1);
    return true;
}

static size_t landmark_size(const landmark *kept) {
    return kept->kept.size + kept->inputs.capacity * sizeof(input);
}

static void move_landmark_here(wanderer *walk, explorer *self, landmark *moved) {
    walk->kept_bytes -= landmark_size(moved);
    moment_release(&moved->kept);
    moved->kept = explorer_keep(self);
    if (!trail_copy(&moved->inputs, &self->trail))
        explorer_give_up(self);
    walk->kept_bytes += landmark_size(moved);
}

static bool add_landmark(wanderer *walk, explorer *self) {
    if (walk->kept_bytes > MOST_LANDMARK_BYTES || self->trail.count > LONGEST_TRAIL)
        return false;
    if (!stn_reserve(&cli_heap, &walk->landmarks, &walk->capacity, walk->count + 1,
                     sizeof *walk->landmarks)) {
        explorer_give_up(self);
        return false;
    }
    walk->landmarks[walk->count] = (landmark){0};
    move_landmark_here(walk, self, &walk->landmarks[walk->count++]);
    return true;
}

static void note_extreme(wanderer *walk, explorer *self, extreme seen) {
    extreme *known = walk->extremes, *end = known + walk->extreme_count;
    while (known < end && (known->variable != seen.variable || known->is_lowest != seen.is_lowest))
        known++;
    if (known < end && seen.value > known->value && self->trail.count <= LONGEST_TRAIL) {
        known->value = seen.value;
        move_landmark_here(walk, self, &walk->landmarks[known->landmark]);
    } else if (known == end && walk->extreme_count < WANDER_MOST_EXTREMES &&
               add_landmark(walk, self)) {
        seen.landmark = walk->count - 1;
        walk->extremes[walk->extreme_count++] = seen;
    }
}

/* Playing on from these climbs towards a limit that is far off. */
static void note_extremes(wanderer *walk, explorer *self, const target_view *view) {
    for (stance_variable_id id = 1; view->facts && id <= view->facts->variable_count; id++) {
        const variable_facts *variable = &view->facts->variables[id];
        const number_set *compared = &variable->compared;
        if (!variable->is_assigned || (!variable->is_checked && compared->count == 0) ||
            !view_could_be_stuck(view))
            continue;
        double value = stance_machine_get_id(view->machine, id);
        if (variable->is_checked || value <= compared->items[compared->count - 1])
            note_extreme(walk, self, (extreme){.variable = variable, .value = value});
        if (variable->is_checked || value >= compared->items[0])
            note_extreme(walk, self,
                         (extreme){.variable = variable, .value = -value, .is_lowest = true});
    }
}

static doubt *find_doubt(const wanderer *walk, uint64_t key) {
    for (uint32_t i = 0; i < walk->doubt_count; i++)
        if (walk->doubts[i].key == key)
            return &walk->doubts[i];
    return NULL;
}

/* The wait doubles each time, so a state that waits for something far off does not use up the
 * budget. */
static void note_doubt(wanderer *walk, const explorer *self, const target_view *view) {
    uint64_t key = view_states_key(view);
    doubt *known = find_doubt(walk, key);
    if (!known && !stn_reserve(&cli_heap, &walk->doubts, &walk->doubt_capacity,
                               walk->doubt_count + 1, sizeof *walk->doubts))
        return;
    known = known ? known : &walk->doubts[walk->doubt_count++];
    *known = (doubt){key, view->facts->chart, stance_machine_current_id(view->machine),
                     2 * self->steps, has_seen(walk, SEEN_LEFT, key)};
}

static void note_left(wanderer *walk, uint64_t key) {
    doubt *known = see_first_time(walk, SEEN_LEFT, key) ? find_doubt(walk, key) : NULL;
    if (known)
        known->was_left = true;
}

static void probe_if_new(wanderer *walk, explorer *self, finding_list *findings,
                         const target_view *view, uint64_t all_states) {
    uint64_t states = view_states_key(view), before = self->steps;
    const doubt *known = find_doubt(walk, states);
    bool is_novel = !has_seen(walk, SEEN_PROBED, states);
    bool is_affordable = is_novel || walk->probing_steps < walk->playing_steps + FREE_PROBING_STEPS;
    if (!view_could_be_stuck(view) || findings_have(findings, states) || !is_affordable ||
        (known && self->steps < known->next_try) ||
        !see_first_time(walk, SEEN_PROBED,
                        stn_hash_mix(states ^ view_rough_key(self, view), all_states)))
        return;
    see_first_time(walk, SEEN_PROBED, states);
    probe_verdict verdict = probe_target(self, view->target);
    walk->probing_steps += self->steps - before;
    if (verdict == PROBE_MOVES)
        note_left(walk, states);
    else if (verdict != PROBE_UNSURE)
        findings_note_stuck(findings, self, view, verdict);
    else if (explorer_can_go_on(self))
        note_doubt(walk, self, view);
}

static void look_around(wanderer *walk, explorer *self, finding_list *findings) {
    uint64_t states = situation_states_key(self), rough = states;
    target_view view;
    for (uint32_t i = 0; i < self->targets.count; i++) {
        view_target(self, self->targets.items[i], &view);
        rough = stn_hash_mix(rough, view_rough_key(self, &view));
        note_extremes(walk, self, &view);
    }
    bool is_new = see_first_time(walk, SEEN_STATES, states);
    if ((walk->count < MOST_ROUGH_LANDMARKS && see_first_time(walk, SEEN_ROUGHLY, rough)) || is_new)
        add_landmark(walk, self);
    for (uint32_t i = 0; i < self->targets.count && explorer_can_go_on(self); i++) {
        view_target(self, self->targets.items[i], &view);
        uint64_t before = self->steps;
        probe_if_new(walk, self, findings, &view, states);
        if (self->steps != before)
            explorer_list_targets(self);
    }
}

static landmark *choose_landmark(const wanderer *walk, explorer *self) {
    enum { CANDIDATES = 4 };
    if (walk->extreme_count > 0 && explorer_draw(self, 5) == 0)
        return &walk->landmarks[walk->extremes[explorer_draw(self, walk->extreme_count)].landmark];
    landmark *least = &walk->landmarks[explorer_draw(self, walk->count)];
    for (int i = 1; i < CANDIDATES; i++) {
        landmark *other = &walk->landmarks[explorer_draw(self, walk->count)];
        least = other->uses < least->uses ? other : least;
    }
    return least;
}

void wander(wanderer *walk, explorer *self, finding_list *findings) {
    static const double lengths[] = {1, 3, 3, 10, 30};
    if (walk->count == 0) {
        explorer_return(self, self->start);
        self->trail.count = 0;
        add_landmark(walk, self);
    }
    if (!explorer_can_go_on(self))
        return;
    landmark *from = choose_landmark(walk, self);
    from->uses++;
    explorer_return(self, from->kept);
    if (!trail_copy(&self->trail, &from->inputs))
        explorer_give_up(self);
    play_style style = explorer_draw_style(self);
    uint32_t ticks = explorer_ticks_in(self, lengths[explorer_draw(self, STN_COUNT(lengths))]);
    for (uint32_t tick = 0; tick < ticks && explorer_can_go_on(self); tick++) {
        explorer_step_at_random(self, style, &self->trail);
        walk->playing_steps++;
        if (self->fault.id) {
            findings_note_fault(findings, self);
            return;
        }
        if (self->moved || tick % TICKS_BETWEEN_LOOKS == 0)
            look_around(walk, self, findings);
    }
}

void wander_release(wanderer *walk) {
    for (uint32_t i = 0; i < walk->count; i++) {
        moment_release(&walk->landmarks[i].kept);
        stn_release(&cli_heap, walk->landmarks[i].inputs.items);
    }
    stn_release(&cli_heap, walk->landmarks);
    stn_release(&cli_heap, walk->doubts);
    stn_map_release(&walk->seen, &cli_heap);
}
