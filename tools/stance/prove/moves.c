#include "prove/moves.h"

#include "base/number.h"
#include "play/scenario_read.h"
#include "play/scenario_verbs.h"
#include "play/scenario_words.h"
#include "prove/survey_terms.h"
#include "prove/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOST_TRIED = 3 * SURVEY_MOST_NUMBERS + 3, MOST_VALUE_MIXES = 256, MOST_PARTNERS = 8 };

typedef struct {
    double items[MOST_TRIED];
    uint32_t count;
} tried_values;

typedef struct {
    move_list *moves;
    const survey *found;
    const cli_population *population;
    stn_writer text;
    uint32_t step_count;
    const chart_facts *facts;
    stance_target target;
    bool describes; /* this is the first target of its block */
    bool starts_family, gives_target, is_last_resort;
} move_finder;

static void try_value(tried_values *tried, double value) {
    for (uint32_t i = 0; i < tried->count; i++)
        if (tried->items[i] == value)
            return;
    if (tried->count < MOST_TRIED && fabs(value) <= INT32_MAX)
        tried->items[tried->count++] = value;
}

/* Each number, and one on either side of it that is short of the next. */
static tried_values values_around(const number_set *set, bool is_integer) {
    tried_values tried = {0};
    for (uint32_t i = 0; i < set->count; i++) {
        double number = is_integer ? floor(set->items[i]) : set->items[i];
        double below = number > 0 && number <= 1 ? number / 2 : number - 1;
        if (i > 0)
            below = (set->items[i - 1] + number) / 2;
        try_value(&tried, is_integer ? number - 1 : (float)below);
        try_value(&tried, is_integer ? number : (float)number);
        if (is_integer || i + 1 == set->count)
            try_value(&tried, is_integer ? number + 1 : (float)(number + 1));
    }
    for (int truth = 0; set->is_truth && truth < 2; truth++)
        try_value(&tried, truth);
    return tried;
}

static void start_step(move_finder *finder, const char *verb, const char *name) {
    const char *target = stance_target_name(finder->population->stage, finder->target);
    text_add(&finder->text, "\n0 ");
    text_add_word(&finder->text, *target ? target : stance_chart_name(finder->facts->chart));
    text_add(&finder->text, " %s ", verb);
    if (*name)
        text_add_word(&finder->text, name);
    finder->step_count++;
}

static void add_move(move_finder *finder, move_kind kind, const char *name, double value) {
    static const char *const verbs[] = {"send", "press", "press",   "release",
                                        "set",  "set",   "collide", "separate"};
    move_list *moves = finder->moves;
    finder->text.failed |= !stn_reserve(&cli_heap, &moves->items, &moves->capacity,
                                        moves->count + 1, sizeof *moves->items) ||
                           !stn_reserve(&cli_heap, &moves->families, &moves->family_capacity,
                                        moves->family_count + 1, sizeof *moves->families);
    if (finder->text.failed)
        return;
    if (finder->starts_family)
        moves->families[moves->family_count++] = (move_family){moves->count, 0};
    finder->starts_family = false;
    moves->families[moves->family_count - 1].count++;
    moves->items[moves->count++] = (move){kind,
                                          finder->target,
                                          finder->facts->chart,
                                          name,
                                          value,
                                          finder->step_count,
                                          kind == MOVE_TAP ? 2 : 1,
                                          finder->gives_target,
                                          finder->is_last_resort};
    start_step(finder, *name ? verbs[kind] : "place", name);
    if (kind == MOVE_TAP)
        start_step(finder, "release", name);
}

static void start_family(move_finder *finder, const char *what, const char *name) {
    finder->starts_family = true;
    if (finder->describes)
        text_add(&finder->moves->assumed, "    %s: %s %s", stance_chart_name(finder->facts->chart),
                 what, name);
}

static void describe_value(move_finder *finder, const char *text, bool is_first) {
    if (finder->describes)
        text_add(&finder->moves->assumed, "%s%s", is_first ? " " : ", ", text);
}

/* Adds a value to the last step. */
static void add_value(move_finder *finder, const char *text, bool is_first) {
    text_add(&finder->text, " ");
    text_add_word(&finder->text, text);
    describe_value(finder, text, is_first);
}

static void end_description(move_finder *finder) {
    if (finder->describes)
        text_add(&finder->moves->assumed, "\n");
}

static stn_digits digits_of(double value) {
    return value == floor(value) ? stn_number_text(value) : stn_float_text((float)value);
}

static void add_action_moves(move_finder *finder, const input_facts *input) {
    start_family(finder, "press and release", input->name);
    add_move(finder, input->is_held ? MOVE_PRESS : MOVE_TAP, input->name, 0);
    if (input->is_held)
        add_move(finder, MOVE_RELEASE, input->name, 0);
    end_description(finder);
}

/* One for each mix of its values, or where they are too many for an even spread of them. */
static void add_event_moves(move_finder *finder, const input_facts *input) {
    enum { PRIME = 1000003 };
    tried_values tried[STANCE_MAX_VALUES];
    uint64_t mixes = 1;
    start_family(finder, "send", input->name);
    for (uint32_t value = 0; value < input->value_count; value++) {
        tried[value] = values_around(&input->compared[value], false);
        try_value(&tried[value], 1);
        mixes *= tried[value].count;
        finder->moves->leaves_some_out |= input->compared[value].is_cut || mixes > MOST_VALUE_MIXES;
        describe_value(finder, value == 0 ? "with" : "and", true);
        for (uint32_t i = 0; i < tried[value].count; i++)
            describe_value(finder, digits_of(tried[value].items[i]).text, i == 0);
    }
    for (uint64_t i = 0; i < mixes && i < MOST_VALUE_MIXES; i++) {
        uint64_t mix = mixes > MOST_VALUE_MIXES ? i * PRIME : i;
        add_move(finder, MOVE_EVENT, input->name, 0);
        for (uint32_t value = 0; value < input->value_count; mix /= tried[value++].count)
            text_add(&finder->text, " %s",
                     digits_of(tried[value].items[mix % tried[value].count]).text);
    }
    end_description(finder);
}

/* The first few other targets with the tag, from each block. The rest are zero. */
static void find_partners(move_finder *finder, const char *tag,
                          stance_target partners[MOST_PARTNERS]) {
    const stance_stage *stage = finder->population->stage;
    size_t count = 0;
    for (uint32_t i = 0; i < finder->found->chart_count; i++) {
        const chart_facts *other = &finder->found->charts[i];
        stance_target targets[MOVES_MOST_COPIES] = {0};
        if (!survey_has_tag(other, tag))
            continue;
        finder->moves->leaves_some_out |=
            stance_stage_targets(stage, other->chart, targets, MOVES_MOST_COPIES) >
            MOVES_MOST_COPIES;
        for (size_t copy = 0; copy < MOVES_MOST_COPIES; copy++) {
            bool is_partner =
                targets[copy] != finder->target && *stance_target_name(stage, targets[copy]);
            finder->moves->leaves_some_out |= is_partner && count == MOST_PARTNERS;
            if (is_partner && count < MOST_PARTNERS)
                partners[count++] = targets[copy];
        }
    }
}

static void add_contact_moves(move_finder *finder, const input_facts *input) {
    stance_target partners[MOST_PARTNERS] = {0};
    find_partners(finder, input->name, partners);
    start_family(finder, "collide with", "and separate from");
    for (size_t i = 0; i < MOST_PARTNERS && partners[i]; i++) {
        const char *name = stance_target_name(finder->population->stage, partners[i]);
        add_move(finder, MOVE_COLLIDE, name, partners[i]);
        add_move(finder, MOVE_SEPARATE, name, partners[i]);
        describe_value(finder, name, i == 0);
    }
    end_description(finder);
}

static void add_place(move_finder *finder, stance_vec3 at) {
    add_move(finder, MOVE_PLACE, "", 0);
    text_add(&finder->text, "%s %s %s", digits_of(at.x).text, digits_of(at.y).text,
             digits_of(at.z).text);
}

/* Around where each of the others starts, at the distances that the script asks about. */
static void add_place_moves(move_finder *finder) {
    const stance_stage *stage = finder->population->stage;
    stance_target partners[MOST_PARTNERS] = {0};
    tried_values distances = values_around(&finder->found->distances, false);
    try_value(&distances, 0.1F);
    try_value(&distances, 100);
    find_partners(finder, "", partners);
    start_family(finder, "place it", "where it starts, or near where another does");
    add_place(finder, stance_target_position(stage, finder->target));
    for (size_t i = 0; i < MOST_PARTNERS && partners[i]; i++) {
        stance_vec3 at = stance_target_position(stage, partners[i]);
        for (uint32_t step = 0; step < distances.count; step++)
            if (distances.items[step] > 0)
                add_place(finder, (stance_vec3){at.x, at.y, at.z + (float)distances.items[step]});
    }
    end_description(finder);
}

static void add_coordinate_moves(move_finder *finder, size_t axis) {
    const chart_facts *facts = finder->facts;
    const char *name = survey_coordinates[axis];
    tried_values tried = values_around(&facts->coordinates[axis], false);
    bool is_driven = axis == SURVEY_COORDINATES - 1 ? facts->turns_itself : facts->moves_itself;
    if (is_driven || tried.count == 0 || scenario_coordinate(facts->chart, name) < 0)
        return;
    start_family(finder, "set", name);
    for (uint32_t i = 0; i < tried.count; i++) {
        add_move(finder, MOVE_PLACE, name, 0);
        add_value(finder, digits_of(tried.items[i]).text, i == 0);
    }
    end_description(finder);
}

static tried_values values_for(const move_finder *finder, const stance_symbol_info *variable) {
    const variable_facts *facts = &finder->facts->variables[variable->variable];
    tried_values tried = {0};
    stance_target targets[2 * MOVES_MOST_COPIES] = {0};
    if (facts->holds_target) {
        stance_stage_targets(finder->population->stage, NULL, targets, STN_COUNT(targets));
        for (size_t i = 0; i < STN_COUNT(targets); i++)
            if (targets[i] != finder->target &&
                *stance_target_name(finder->population->stage, targets[i]))
                try_value(&tried, targets[i]);
    } else if (variable->text) {
        for (uint32_t i = 0; i < facts->compared.count; i++)
            if (stance_chart_text(finder->facts->chart, facts->compared.items[i]))
                try_value(&tried, facts->compared.items[i]);
    } else {
        tried = values_around(&facts->compared, variable->integer);
    }
    if (tried.count > 0 && !facts->holds_target)
        try_value(&tried, variable->value);
    return tried;
}

static void add_variable_moves(move_finder *finder, stance_variable_id id) {
    const stance_chart *chart = finder->facts->chart;
    const variable_facts *facts = &finder->facts->variables[id];
    stance_symbol_info variable = stance_chart_variable(chart, id);
    tried_values tried = values_for(finder, &variable);
    if (facts->is_assigned || tried.count == 0)
        return;
    /* Such as `max_hp`: it has a value of its own, and only meets what the script changes. */
    finder->is_last_resort = variable.value != 0 && !facts->holds_target &&
                             !facts->compared.is_free && !facts->compared.is_truth;
    finder->is_last_resort |= facts->is_assigned_by_callback;
    finder->gives_target = facts->holds_target;
    start_family(finder, finder->is_last_resort ? "only to free a stuck target, set" : "set",
                 variable.name);
    for (uint32_t i = 0; i < tried.count; i++) {
        stn_digits digits = digits_of(tried.items[i]);
        const char *text = variable.text ? stance_chart_text(chart, tried.items[i]) : digits.text;
        if (facts->holds_target)
            text = stance_target_name(finder->population->stage, (stance_target)tried.items[i]);
        add_move(finder, MOVE_SET, variable.name, tried.items[i]);
        add_value(finder, text ? text : "", i == 0);
    }
    finder->moves->leaves_some_out |= facts->compared.is_cut;
    finder->is_last_resort = finder->gives_target = false;
    end_description(finder);
}

static void add_block_moves(move_finder *finder) {
    static void (*const add_input_moves[])(move_finder *, const input_facts *) = {
        [INPUT_EVENT] = add_event_moves,
        [INPUT_ACTION] = add_action_moves,
        [INPUT_CONTACT] = add_contact_moves};
    const chart_facts *facts = finder->facts;
    stance_target targets[MOVES_MOST_COPIES] = {0};
    size_t count =
        stance_stage_targets(finder->population->stage, facts->chart, targets, MOVES_MOST_COPIES);
    for (size_t copy = 0; copy == 0 || (copy < count && copy < MOVES_MOST_COPIES); copy++) {
        uint32_t before = finder->moves->count;
        finder->target = targets[copy];
        finder->describes = copy == 0;
        for (uint32_t i = 0; i < facts->input_count; i++)
            add_input_moves[facts->inputs[i].kind](finder, &facts->inputs[i]);
        for (size_t axis = 0; axis < SURVEY_COORDINATES; axis++)
            add_coordinate_moves(finder, axis);
        if (finder->found->game_places && !facts->moves_itself && finder->target)
            add_place_moves(finder);
        for (stance_variable_id id = 1; id <= stance_chart_variable_count(facts->chart); id++)
            add_variable_moves(finder, id);
        finder->moves->leaves_some_out |=
            count > MOVES_MOST_COPIES && finder->moves->count > before;
    }
}

bool moves_find(move_list *moves, const survey *found, const cli_population *population) {
    move_finder finder = {
        .moves = moves, .found = found, .population = population, .text.allocator = &cli_heap};
    moves->assumed.allocator = &cli_heap;
    for (uint32_t i = 0; i < found->chart_count; i++) {
        finder.facts = &found->charts[i];
        add_block_moves(&finder);
    }
    text_add(&finder.text, "\n");
    bool ok = !finder.text.failed && !moves->assumed.failed &&
              stn_source_decode(&cli_heap, "the explorer's inputs", finder.text.bytes,
                                finder.text.size, &moves->steps.source)
                  .ok &&
              scenario_read(&moves->steps, population);
    stn_writer_release(&finder.text);
    return ok;
}

void moves_release(move_list *moves) {
    stn_release(&cli_heap, moves->items);
    stn_release(&cli_heap, moves->families);
    scenario_release(&moves->steps);
    stn_release(&cli_heap, moves->assumed.bytes);
    *moves = (move_list){0};
}

bool move_is_open(const move *chosen, const stance_stage *stage) {
    stance_target target = chosen->target;
    if (!target)
        stance_stage_targets(stage, chosen->chart, &target, 1);
    if (!stance_target_exists(stage, target))
        return false;
    if (chosen->kind == MOVE_PRESS || chosen->kind == MOVE_RELEASE)
        return stance_target_is_held(stage, target, chosen->name) == (chosen->kind == MOVE_RELEASE);
    if (chosen->kind == MOVE_COLLIDE || chosen->kind == MOVE_SEPARATE)
        return stance_target_exists(stage, (stance_target)chosen->value) &&
               stance_stage_touching(stage, target, (stance_target)chosen->value) ==
                   (chosen->kind == MOVE_SEPARATE);
    return chosen->kind != MOVE_SET ||
           stance_machine_get(stance_target_machine(stage, target), chosen->name) != chosen->value;
}

void move_make(move_list *moves, const move *chosen, const cli_population *population,
               cli_log *log) {
    for (uint32_t i = 0; i < chosen->step_count; i++)
        scenario_apply_step(&moves->steps, &moves->steps.steps[chosen->first_step + i], population,
                            log);
}

void move_write(const move_list *moves, const move *chosen, uint64_t tick, stn_writer *out) {
    for (uint32_t i = 0; i < chosen->step_count; i++) {
        stn_line line = moves->steps.steps[chosen->first_step + i].line;
        text_add(out, "%" PRIu64 "%.*s\n", tick, (int)line.size - 1, line.text + 1);
    }
}
