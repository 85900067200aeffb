/* The survey of states, rules and statements. */
#include "prove/survey.h"

#include "prove/survey_terms.h"

#include <math.h>
#include <string.h>

/* What a variable depends on spreads by one assignment a pass. */
enum { SURVEY_PASSES = 4, LONGEST_PERIOD = 3600 };

typedef struct {
    survey_site site;
    unsigned depends; /* what decides whether the statements run */

    bool leads_out; /* some statement may take the target out of its state */
    bool has_cues;
    unsigned exit_depends;
} statement_walk;

static void note_assigned(survey *found, const stance_chart *chart, const char *name,
                          unsigned depends) {
    chart_facts *facts = survey_of(found, chart);
    stance_symbol_info symbol = stance_chart_find_symbol(chart, name);
    if (!symbol.variable)
        return;
    facts->variables[symbol.variable].is_assigned = true;
    facts->variables[symbol.variable].depends |= depends;
}

/* Such as `hits += 1`. If nothing else reads it, its value makes no difference. */
static bool only_counts(const stance_statement_info *set) {
    stance_term_list terms = set->value.terms;
    stance_term_info sum, variable, step;
    return stance_term_list_next(&terms, &sum) && sum.kind == STANCE_TERM_OPERATOR &&
           strchr("+-", sum.name[0]) && stance_term_list_next(&sum.operands, &variable) &&
           stance_term_list_next(&sum.operands, &step) && variable.kind == STANCE_TERM_VARIABLE &&
           variable.variable == set->variable && step.kind == STANCE_TERM_NUMBER;
}

/* Showing a value cannot fault, and working one out can. */
static bool only_shows(const stance_statement_info *print) {
    stance_term_list terms = print->value.terms;
    for (stance_term_info piece; terms.first && stance_term_list_next(&terms, &piece);)
        if (piece.operand_count > 0)
            return false;
    return true;
}

static void note_movement(chart_facts *facts, const stance_cue_info *cue) {
    bool is_motion = strcmp(cue->kind, "motion") == 0;
    bool tweens_place = strcmp(cue->kind, "tween") == 0 &&
                        !stance_chart_find_symbol(facts->chart, cue->subject).variable;
    facts->moves_itself |= is_motion || tweens_place || strcmp(cue->kind, "knockback") == 0;
    facts->turns_itself |= is_motion || tweens_place || strcmp(cue->kind, "turn") == 0;
}

static void survey_cue(statement_walk *walk, const stance_cue *cue) {
    survey_site site = walk->site;
    const stance_chart *chart = site.facts->chart;
    stance_cue_info info = stance_chart_cue(chart, cue);
    unsigned depends = 0;
    stance_expression_info expression;
    for (uint32_t i = 0; (expression = stance_chart_cue_expression(chart, cue, i)).text; i++) {
        depends |= survey_expression(site, expression);
        if (strstr(info.label, "toward") || strstr(info.label, "away")) {
            survey_note_target(site, expression.terms);
            depends |= ON_OTHERS;
        }
    }
    walk->exit_depends |= info.finite ? depends : 0;
    note_movement(site.facts, &info);
    const stance_rig *rig = stance_chart_target_defaults(chart).rig;
    if (strcmp(info.kind, "box") == 0 && rig && stance_rig_joint_count(rig) > 1)
        site.found->gaits_matter = site.found->poses_matter = true;
    if (strcmp(info.kind, "tween") == 0)
        note_assigned(site.found, chart, info.subject, walk->depends | depends);
    else if (strcmp(info.kind, "play") == 0 && !walk->site.found->knows_script)
        site.found->out_of_memory |=
            !stn_names_find(&site.found->played, survey_scope(site.found, site.facts), info.subject,
                            strlen(info.subject)) &&
            !stn_names_add(&site.found->played, &cli_heap, survey_scope(site.found, site.facts),
                           info.subject, 1);
}

static void survey_spawn(survey *found, const stance_statement_info *spawn) {
    for (uint32_t i = 0; i < found->chart_count; i++) {
        const stance_chart *chart = found->charts[i].chart;
        for (const char *const *name = spawn->variables;
             name && *name && strcmp(stance_chart_name(chart), spawn->name) == 0; name++)
            note_assigned(found, chart, *name, ON_OTHERS);
    }
}

static void survey_effect(statement_walk *walk, const stance_statement_info *statement,
                          unsigned depends) {
    survey *found = walk->site.found;
    chart_facts *facts = walk->site.facts;
    stance_statement_kind kind = statement->kind;
    bool sends_out =
        kind == STANCE_DO_BROADCAST || (kind == STANCE_DO_SEND && statement->value.text);
    bool sends_in = !sends_out && (kind == STANCE_DO_SEND || kind == STANCE_DO_POST);
    input_facts *input;
    if (kind == STANCE_DO_SET)
        note_assigned(found, facts->chart,
                      stance_chart_variable_name(facts->chart, statement->variable), depends);
    else if (kind == STANCE_DO_CUE)
        survey_cue(walk, statement->cue);
    else if (kind == STANCE_DO_SPAWN)
        survey_spawn(found, statement);
    else if (sends_in || sends_out)
        survey_note_sent(found, sends_in ? survey_scope(found, facts) : 0, statement->name);
    else if (statement->until && walk->site.found->knows_script)
        walk->exit_depends |= survey_event(found, facts, statement->until, &input);
    if (kind == STANCE_DO_SEND || kind == STANCE_DO_FACE_TOWARD)
        survey_note_target(walk->site, statement->value.terms);
    found->depends |= kind == STANCE_DO_CHOOSE ? ON_DRAWS : 0;
    facts->moves_itself |= kind == STANCE_DO_PLACE || kind == STANCE_DO_SLIDE;
    facts->turns_itself |= kind == STANCE_DO_FACE || kind == STANCE_DO_FACE_TOWARD;
    walk->has_cues |= kind == STANCE_DO_CUE || kind == STANCE_DO_PLACE || kind == STANCE_DO_SLIDE;
    facts->tells_others |= sends_out;
    if (kind == STANCE_DO_SET)
        survey_note_amounts(walk->site, statement);
    if (statement->state)
        survey_note_flow(walk->site, statement->arguments.terms, &facts->label_values);
    if (statement->state || sends_in || kind == STANCE_DO_POP || kind == STANCE_DO_STOP ||
        kind == STANCE_DO_UNLOCK || kind == STANCE_DO_REMOVE) {
        walk->leads_out = true;
        walk->exit_depends |= depends | ON_ITSELF;
    }
}

static void survey_statements(statement_walk *walk, stance_statement_list list) {
    for (stance_statement_info statement;
         list.first && stance_statement_list_next(&list, &statement);) {
        survey_site site = walk->site;
        unsigned outer = walk->depends;
        unsigned depends = outer | survey_expression(site, statement.arguments) |
                           survey_expression(site, statement.time);
        site.is_condition = statement.kind == STANCE_DO_IF;
        if (!(statement.kind == STANCE_DO_PRINT && only_shows(&statement)) &&
            !(statement.kind == STANCE_DO_SET && only_counts(&statement)))
            depends |= survey_expression(site, statement.value);
        survey_effect(walk, &statement, depends);
        walk->depends = depends;
        survey_statements(walk, statement.then);
        survey_statements(walk, statement.otherwise);
        walk->depends = outer;
    }
}

static uint32_t common_period(uint32_t a, uint32_t b) {
    uint32_t multiple = a;
    while (multiple % b != 0 && multiple <= LONGEST_PERIOD)
        multiple += a;
    return multiple;
}

static void survey_timer(const survey *found, clock_facts *clock, const stance_rule_info *rule) {
    double ticks = rule->updates ? rule->updates : rule->seconds * found->rate;
    bool is_whole = fabs(ticks - round(ticks)) < 1e-6 && ticks >= 1 && ticks <= LONGEST_PERIOD;
    if (rule->trigger == STANCE_TRIGGER_EVERY && is_whole)
        clock->period = common_period(clock->period ? clock->period : 1, (uint32_t)round(ticks));
    else if (rule->trigger == STANCE_TRIGGER_AFTER || rule->trigger == STANCE_TRIGGER_EVERY)
        clock_note_time(clock, ticks);
    if (rule->overall || rule->time.text || clock->period > LONGEST_PERIOD ||
        (rule->trigger == STANCE_TRIGGER_EVERY && !is_whole))
        clock->horizon = SURVEY_ENDLESS;
}

static void note_event_values(input_facts *input, const stance_rule_info *rule,
                              const number_set *values) {
    while (input->value_count < STANCE_MAX_VALUES && rule->values[input->value_count])
        input->value_count++;
    for (uint32_t value = 0; value < STANCE_MAX_VALUES; value++) {
        number_set *set = &input->compared[value];
        for (uint32_t i = 0; i < values[value].count; i++)
            numbers_add(set, values[value].items[i]);
        set->is_truth |= values[value].is_truth;
        set->is_cut |= values[value].is_cut;
    }
}

/* Gives what its way out of `state` depends on, if it is one. */
static unsigned survey_rule(statement_walk walk, const stance_rule_info *rule,
                            stance_state_id state) {
    survey *found = walk.site.found;
    number_set values[STANCE_MAX_VALUES] = {0};
    input_facts *input = NULL;
    walk.site.values = values;
    survey_site asked = walk.site;
    asked.is_condition = true;
    walk.depends = survey_expression(asked, rule->when) |
                   survey_expression(asked, rule->buffer_while) |
                   survey_expression(walk.site, rule->time) | (rule->has_condition ? ON_GAME : 0);
    survey_expression(walk.site, rule->arguments);
    survey_note_flow(walk.site, rule->arguments.terms, &walk.site.facts->label_values);
    survey_timer(found, walk.site.clock, rule);
    for (uint32_t i = 0; found->knows_script && i < rule->event_count; i++)
        walk.depends |= survey_event(found, walk.site.facts, rule->events[i], &input);
    found->depends |= walk.depends;
    survey_statements(&walk, rule->statements);
    for (uint32_t i = 0; found->knows_script && i < rule->event_count; i++) {
        survey_event(found, walk.site.facts, rule->events[i], &input);
        if (input)
            note_event_values(input, rule, values);
    }
    walk.site.facts->cue_depends |= walk.has_cues && rule->target_count == 0 ? walk.depends : 0;
    found->has_callbacks |= rule->has_condition || rule->has_action;
    bool stays = rule->any && rule->target_count == 1 && rule->targets[0] == state;
    bool leads_out = walk.leads_out || rule->pop || (rule->target_count > 0 && !stays);
    return (leads_out ? walk.depends | walk.exit_depends | ON_ITSELF : 0) |
           (rule->has_action ? ON_GAME : 0);
}

static unsigned survey_guards(survey_site site, stance_guard_list guards) {
    unsigned depends = 0;
    site.is_condition = true;
    for (stance_guard_info guard; stance_guard_list_next(&guards, &guard);) {
        depends |= survey_expression(site, guard.when) | (guard.has_callback ? ON_GAME : 0);
        site.found->has_callbacks |= guard.has_callback;
    }
    return depends;
}

static void survey_state(survey *found, chart_facts *facts, stance_state_id id) {
    stance_state_info state = stance_chart_state(facts->chart, id);
    state_facts *own = &facts->states[id];
    own->path = state.full_path;
    own->ends_chart = state.final && state.depth == 1;
    /* A final state inside another is no end, but a way to `done`, unless other regions go on. */
    stance_state_id grandparent = stance_chart_state(facts->chart, state.parent).parent;
    bool ends_region = state.final && (state.depth == 1 ||
                                       stance_chart_state(facts->chart, grandparent).parallel ||
                                       stance_chart_state(facts->chart, state.parent).final);
    own->is_open_leaf = !ends_region && !state.first_child;
    statement_walk walk = {
        .site = {.found = found, .facts = facts, .clock = id ? &own->clock : &facts->any_clock}};
    stance_rule_info rule = stance_chart_default_rule(facts->chart, id);
    statement_walk statements = walk;
    survey_statements(&statements, rule.statements);
    for (int moment = STANCE_ON_ENTER; moment <= STANCE_ON_EXIT; moment++)
        survey_statements(&statements, state.statements[moment]);
    survey_site anywhere = {.found = found, .facts = facts, .clock = &facts->any_clock};
    facts->states[0].exit_depends |= survey_guards(anywhere, state.guards[STANCE_GATE_ENTER]);
    own->exit_depends |=
        statements.exit_depends | survey_guards(anywhere, state.guards[STANCE_GATE_EXIT]);
    bool runs_callbacks = state.has_update || state.has_event || state.has_batch_update;
    own->exit_depends |= (runs_callbacks ? ON_GAME : 0) | (state.has_enter ? ON_ITSELF : 0);
    found->has_callbacks |= runs_callbacks || state.has_enter || state.has_exit;
    if (id == 0)
        return;
    for (stance_rule_list rules = state.rules; stance_rule_list_next(&rules, &rule);)
        own->exit_depends |= survey_rule(walk, &rule, id);
    for (stance_rule_list rules = stance_chart_state(facts->chart, state.parent).any_rules;
         stance_rule_list_next(&rules, &rule);)
        own->exit_depends |= survey_rule(walk, &rule, id);
}

static void survey_chart(survey *found, chart_facts *facts) {
    for (stance_state_id id = 0; id <= facts->state_count; id++) {
        unsigned others = found->depends;
        found->depends = 0;
        survey_state(found, facts, id);
        facts->states[id].meets_chance = found->depends & ON_CHANCE;
        found->depends |= others;
    }
    stance_invariant_info invariant;
    for (uint32_t i = 0; (invariant = stance_chart_invariant(facts->chart, i)).when.text; i++) {
        clock_facts *clock =
            invariant.state ? &facts->states[invariant.state].clock : &facts->any_clock;
        survey_expression(
            (survey_site){.found = found, .facts = facts, .clock = clock, .is_invariant = true},
            invariant.when);
    }
}

static bool has_nowhere_to_go(const stance_chart *chart) {
    for (stance_state_id id = 1; id <= stance_chart_state_count(chart); id++) {
        stance_state_info state = stance_chart_state(chart, id);
        if (state.next_sibling && !stance_chart_state(chart, state.parent).parallel)
            return false;
    }
    return true;
}

static bool open_facts(survey *found, chart_facts *facts, stance_chart *chart,
                       const stance_stage *stage) {
    stn_arena *arena = &found->arena;
    *facts = (chart_facts){.chart = chart,
                           .state_count = stance_chart_state_count(chart),
                           .variable_count = stance_chart_variable_count(chart),
                           .rule_count = stance_chart_rule_count(chart),
                           .target_count = stance_stage_targets(stage, chart, NULL, 0),
                           .is_scenery = has_nowhere_to_go(chart)};
    facts->variables =
        stn_arena_allocate(arena, &cli_heap, facts->variable_count + 1, sizeof *facts->variables);
    facts->states =
        stn_arena_allocate(arena, &cli_heap, facts->state_count + 1, sizeof *facts->states);
    facts->firings =
        stn_arena_allocate(arena, &cli_heap, facts->rule_count + 1, sizeof *facts->firings);
    found->has_rigs |= stance_chart_target_defaults(chart).rig != NULL;
    bool has_root_motion = stance_chart_target_defaults(chart).animator.root_motion.joint != NULL;
    found->gaits_matter |= has_root_motion;
    found->poses_matter |= has_root_motion;
    return facts->variables && facts->states && facts->firings;
}

/* The variables that stand for other blocks are set by linking, and shared ones by any block. */
static void note_given_variables(survey *found, chart_facts *facts) {
    for (stance_variable_id id = 1; id <= facts->variable_count; id++) {
        stance_symbol_info variable = stance_chart_variable(facts->chart, id);
        facts->variables[id].depends |= variable.shared ? ON_OTHERS : 0;
        for (uint32_t i = 0; i < found->chart_count; i++) {
            const chart_facts *other = &found->charts[i];
            stance_variable_id twin =
                stance_chart_find_symbol(other->chart, variable.name).variable;
            facts->variables[id].is_assigned |=
                (variable.integer && strcmp(variable.name, stance_chart_name(other->chart)) == 0) ||
                (variable.shared && other->variables[twin].is_assigned);
        }
    }
}

static bool game_must_place(const survey *found) {
    bool has_still_target = false;
    for (uint32_t i = 0; i < found->chart_count; i++) {
        const chart_facts *facts = &found->charts[i];
        if (facts->moves_itself && facts->has_actions)
            return false;
        has_still_target |= !facts->moves_itself && facts->target_count > 0;
    }
    return has_still_target && found->depends & ON_PLACES;
}

bool survey_charts(survey *found, const cli_population *population) {
    found->rate = stance_stage_rate(population->stage);
    found->charts = stn_arena_allocate(&found->arena, &cli_heap, population->block_count + 1,
                                       sizeof *found->charts);
    if (!found->charts)
        return false;
    for (; found->chart_count < population->block_count; found->chart_count++)
        if (!open_facts(found, &found->charts[found->chart_count],
                        population->blocks[found->chart_count].chart, population->stage))
            return false;
    for (int pass = 0; pass < SURVEY_PASSES; pass++) {
        for (uint32_t i = 0; i < found->chart_count; i++)
            survey_chart(found, &found->charts[i]);
        for (uint32_t i = 0; pass == 0 && i < found->chart_count; i++)
            note_given_variables(found, &found->charts[i]);
        found->knows_script = true;
    }
    found->game_places = game_must_place(found);
    return !found->out_of_memory;
}

chart_facts *survey_of(const survey *found, const stance_chart *chart) {
    for (uint32_t i = 0; i < found->chart_count; i++)
        if (found->charts[i].chart == chart)
            return &found->charts[i];
    return NULL;
}

void survey_release(survey *found) {
    for (uint32_t i = 0; i < found->chart_count; i++)
        stn_release(&cli_heap, found->charts[i].inputs);
    stn_names_release(&found->sent, &cli_heap);
    stn_names_release(&found->played, &cli_heap);
    stn_arena_release(&found->arena, &cli_heap);
}
