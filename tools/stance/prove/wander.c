#include "prove/wander.h"

enum {
    MOST_ROUGH_LANDMARKS = 4000,
    MOST_LANDMARK_BYTES = 128 << 20,
    MOST_DOUBTS = 1000,
    LONGEST_TRAIL = 20000,
    TICKS_BETWEEN_LOOKS = 16,
    FREE_PROBING_STEPS = 10000
};

/* The kinds of key in `seen`. */
enum { SEEN_STATES, SEEN_ROUGHLY, SEEN_PROBED, SEEN_LEFT, SEEN_WAITED, SEEN_IN_BLOCK };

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
    moved->style = walk->style;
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

static void note_doubt(wanderer *walk, explorer *self, const target_view *view) {
    uint64_t key = view_states_key(view);
    doubt *known = find_doubt(walk, key);
    if (!known && (walk->doubt_count == MOST_DOUBTS ||
                   !stn_reserve(&cli_heap, &walk->doubts, &walk->doubt_capacity,
                                walk->doubt_count + 1, sizeof *walk->doubts)))
        return;
    if (!known) {
        known = &walk->doubts[walk->doubt_count++];
        *known = (doubt){key, view->facts->chart, stance_machine_current_id(view->machine),
                         .was_left = has_seen(walk, SEEN_LEFT, key)};
    }
    known->target = view->target;
    /* The wait grows, so a state that waits for something far off does not use up the budget. */
    known->next_try = self->steps + self->steps / 8;
    move_landmark_here(walk, self, &known->latest);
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
    bool is_affordable =
        is_novel || walk->probing_steps < walk->playing_steps / 2 + FREE_PROBING_STEPS;
    if (!view_could_be_stuck(view) || findings_have(findings, states) || !is_affordable ||
        (known && self->steps < known->next_try) ||
        !see_first_time(walk, SEEN_PROBED,
                        stn_hash_mix(states ^ view_rough_key(self, view), all_states)))
        return;
    see_first_time(walk, SEEN_PROBED, states);
    probe_verdict verdict = probe_briefly(self, view->target);
    walk->probing_steps += self->steps - before;
    if (verdict == PROBE_MOVES)
        note_left(walk, states);
    else if (verdict != PROBE_UNSURE)
        findings_note_stuck(findings, self, view, verdict);
    else if (explorer_can_go_on(self))
        note_doubt(walk, self, view);
}

static bool is_first_for_block(wanderer *walk, const explorer *self, const target_view *view) {
    if (!view->facts)
        return false;
    uint64_t block = survey_scope(&self->survey, view->facts);
    bool is_first = see_first_time(walk, SEEN_IN_BLOCK, view_states_key(view));
    for (stance_variable_id id = 1; id <= view->facts->variable_count; id++)
        is_first |= see_first_time(walk, SEEN_IN_BLOCK,
                                   stn_hash_mix(block << 32 | id, view_rough_variable(view, id)));
    if (view->facts->has_actions)
        is_first |= see_first_time(walk, SEEN_IN_BLOCK,
                                   stn_hash_mix(block << 32, view_rough_place(self, view)));
    return is_first;
}

static void look_around(wanderer *walk, explorer *self, finding_list *findings) {
    uint64_t states = situation_states_key(self), rough = states;
    bool is_first = false;
    target_view view;
    for (uint32_t i = 0; i < self->targets.count; i++) {
        view_target(self, self->targets.items[i], &view);
        rough = stn_hash_mix(rough, view_rough_key(self, &view));
        note_extremes(walk, self, &view);
        is_first |= is_first_for_block(walk, self, &view);
    }
    bool is_new = see_first_time(walk, SEEN_STATES, states);
    is_new |= walk->count < MOST_ROUGH_LANDMARKS && see_first_time(walk, SEEN_ROUGHLY, rough);
    /* Half of the room is kept for the firsts. */
    if ((is_first || (is_new && walk->kept_bytes < MOST_LANDMARK_BYTES / 2)) &&
        add_landmark(walk, self) && is_first &&
        stn_reserve(&cli_heap, &walk->firsts, &walk->first_capacity, walk->first_count + 1,
                    sizeof *walk->firsts))
        walk->firsts[walk->first_count++] = walk->count - 1;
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
    bool among_firsts = walk->first_count > 0 && explorer_draw(self, 2) == 0;
    landmark *least = NULL;
    for (int i = 0; i < CANDIDATES; i++) {
        uint32_t index = among_firsts ? walk->firsts[explorer_draw(self, walk->first_count)]
                                      : explorer_draw(self, walk->count);
        if (!least || walk->landmarks[index].uses < least->uses)
            least = &walk->landmarks[index];
    }
    return least;
}

static void return_to_landmark(explorer *self, const landmark *kept) {
    explorer_return(self, kept->kept);
    if (!trail_copy(&self->trail, &kept->inputs))
        explorer_give_up(self);
}

/* Gives the full probe to the doubt that has had it least, as far as that share of the steps goes.
 */
static void settle_a_doubt(wanderer *walk, explorer *self, finding_list *findings) {
    doubt *least = NULL;
    for (doubt *each = walk->doubts;
         walk->doubt_count > 0 && each < walk->doubts + walk->doubt_count; each++)
        if (each->target && (!least || each->tries < least->tries) &&
            !findings_have(findings, each->key))
            least = each;
    if (!least || walk->doubting_steps + FREE_PROBING_STEPS > walk->playing_steps / 2)
        return;
    uint64_t before = self->steps;
    target_view view;
    return_to_landmark(self, &least->latest);
    probe_verdict verdict = probe_target(self, least->target);
    view_target(self, least->target, &view);
    if (verdict >= PROBE_STUCK)
        findings_note_stuck(findings, self, &view, verdict);
    least->was_left |= verdict == PROBE_MOVES;
    least->tries++;
    least->target = 0;
    walk->doubting_steps += self->steps - before;
}

/* Once for each set of states, a run lasts until their longest timer has fired. */
static uint32_t choose_length(wanderer *walk, explorer *self) {
    static const double lengths[] = {1, 3, 3, 10, 30};
    uint32_t ticks = explorer_ticks_in(self, lengths[explorer_draw(self, STN_COUNT(lengths))]);
    target_view view;
    explorer_list_targets(self);
    for (uint32_t i = 0; i < self->targets.count; i++) {
        view_target(self, self->targets.items[i], &view);
        uint32_t wait = view_longest_timer(&view);
        if (wait > ticks && wait <= PROBE_LONGEST_WAIT &&
            see_first_time(walk, SEEN_WAITED, view_states_key(&view))) {
            walk->style.pace = UINT32_MAX;
            return wait;
        }
    }
    return ticks;
}

void wander(wanderer *walk, explorer *self, finding_list *findings) {
    if (walk->count == 0) {
        explorer_return(self, self->start);
        self->trail.count = 0;
        add_landmark(walk, self);
    }
    settle_a_doubt(walk, self, findings);
    if (!explorer_can_go_on(self))
        return;
    landmark *from = choose_landmark(walk, self);
    from->uses++;
    return_to_landmark(self, from);
    /* What led somewhere new may well lead further. */
    bool keeps_style = from->style.pace > 0 && explorer_draw(self, 3) == 0;
    walk->style = keeps_style ? from->style : explorer_draw_style(self);
    uint32_t ticks = choose_length(walk, self);
    for (uint32_t tick = 0; tick < ticks && explorer_can_go_on(self); tick++) {
        explorer_step_at_random(self, walk->style, &self->trail);
        walk->playing_steps++;
        if (self->fault.id) {
            findings_note_fault(findings, self);
            return;
        }
        if (self->moved || tick % TICKS_BETWEEN_LOOKS == 0)
            look_around(walk, self, findings);
    }
}

static void release_landmark(landmark *kept) {
    moment_release(&kept->kept);
    stn_release(&cli_heap, kept->inputs.items);
}

void wander_release(wanderer *walk) {
    for (uint32_t i = 0; i < walk->count; i++)
        release_landmark(&walk->landmarks[i]);
    for (uint32_t i = 0; i < walk->doubt_count; i++)
        release_landmark(&walk->doubts[i].latest);
    stn_release(&cli_heap, walk->landmarks);
    stn_release(&cli_heap, walk->firsts);
    stn_release(&cli_heap, walk->doubts);
    stn_map_release(&walk->seen, &cli_heap);
}
