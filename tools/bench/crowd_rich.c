/* A soldier with twenty states on two levels. soldier_switch.c is the same by hand. */
#include "population.h"

static const char *const soldier_states[4][5] = {
    {"Calm", "Idle", "Patrol", "Rest", "Chat"},
    {"Alert", "Look", "Search", "Call", "Return"},
    {"Combat", "Chase", "Aim", "Attack", "Reload"},
    {"Retreat", "Flee", "Hide", "Heal", "Surrender"},
};

static const stance_variable_desc soldier_variables[] = {
    {.name = "dist", .value = 20},  {.name = "hp", .value = 80},     {.name = "ammo", .value = 50},
    {.name = "noise", .value = 10}, {.name = "morale", .value = 60}, {.name = "cover", .value = 40},
};

static const stance_rule_desc soldier_rules[] = {
    {.to = "Retreat", .when = "hp < 15 and morale < 50"},

    {.from = "Calm", .to = "Combat", .event = "hit"},
    {.from = "Calm", .to = "Combat", .when = "dist < 10 and cover < 70"},
    {.from = "Calm", .to = "Alert", .when = "noise > 80 and morale > 20"},
    {.from = "Idle", .to = "Patrol", .after = 2},
    {.from = "Patrol", .to = "Rest", .after = 5},
    {.from = "Rest", .to = "Chat", .after = 3},
    {.from = "Chat", .to = "Idle", .after = 4},

    {.from = "Alert", .to = "Combat", .event = "hit"},
    {.from = "Alert", .to = "Combat", .when = "dist < 10 and cover < 70"},
    {.from = "Look", .to = "Search", .after = 1},
    {.from = "Search", .to = "Return", .when = "noise < 30 and dist > 15"},
    {.from = "Search", .to = "Call", .after = 4},
    {.from = "Call", .to = "Return", .after = 2},
    {.from = "Return", .to = "Calm", .after = 3},

    {.from = "Combat", .to = "Alert", .when = "dist > 20 and noise < 80"},
    {.from = "Chase", .to = "Aim", .when = "dist < 5 and ammo > 10"},
    {.from = "Chase", .to = "Reload", .when = "ammo < 10 and cover > 30"},
    {.from = "Aim", .to = "Chase", .event = "hit"},
    {.from = "Aim", .to = "Attack", .after = 1},
    {.from = "Attack", .to = "Chase", .event = "hit"},
    {.from = "Attack", .to = "Chase", .after = 0.5},
    {.from = "Reload", .to = "Chase", .after = 3},

    {.from = "Retreat", .to = "Calm", .when = "hp > 50 and morale > 30"},
    {.from = "Flee", .to = "Surrender", .event = "hit"},
    {.from = "Flee", .to = "Hide", .when = "dist > 15 and cover > 50"},
    {.from = "Hide", .to = "Heal", .after = 3},
    {.from = "Heal", .to = "Hide", .after = 4},
    {.from = "Surrender", .to = "Flee", .after = 6},
};

static stance_chart *soldier_chart(population *self) {
    stance_chart *chart = stance_chart_create(&(stance_chart_desc){.name = "Soldier"});
    if (!chart)
        return NULL;
    for (size_t group = 0; group < 4; group++)
        for (size_t i = 0; i < 5; i++)
            stance_chart_add_state(
                chart, &(stance_state_desc){.name = soldier_states[group][i],
                                            .parent = i ? soldier_states[group][0] : NULL,
                                            .enter = population_enter_callback,
                                            .data = self});
    for (size_t i = 0; i < STN_COUNT(soldier_variables); i++)
        stance_chart_add_variable(chart, &soldier_variables[i]);
    for (size_t i = 0; i < STN_COUNT(soldier_rules); i++)
        stance_chart_add_rule(chart, &soldier_rules[i]);
    stance_chart_add_lock(
        chart, &(stance_lock_desc){.state = "Attack", .name = "commit", .seconds = 0.25});
    return chart;
}

bool bench_crowd_rich(const char *scene) {
    static const race_inputs inputs = {
        .input_count = 6, .ranges = {30, 100, 100, 100, 100, 100}, .hits = true};
    population ours = {.count = guard_count()};
    population first = ours;
    population second = ours;
    bool ready = population_on_stage(&ours, soldier_chart(&ours), inputs.input_count) &&
                 soldier_switch_jumping(&first) && soldier_switch_branching(&second);
    return population_report(scene, "switch", (population *[]){&ours, &first, &second}, 3, &inputs,
                             ready);
}
