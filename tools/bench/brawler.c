#include "brawler.h"

#include "base/compiler.h"

const char *const bench_brawler_states[BRAWL_STATES] = {"Wander", "Rest", "Attack", "Hurt"};

static bool add_brawler_rules(stance_chart *chart) {
    const stance_statement step = {.kind = STANCE_DO_SET, .name = "steps", .value = "steps + 1"};
    const stance_statement spot = {.kind = STANCE_DO_SET, .name = "foe", .value = "other"};
    const stance_statement strike = {.kind = STANCE_DO_SEND, .name = "hit", .value = "foe"};
    const stance_rule_desc rules[] = {
        {.to = "Hurt", .event = "hit", .force = true},
        {.event = "marker.footstep", .statements = {&step, 1}},
        {.from = "Rest", .to = "Wander", .after = 0.5},
        {.from = "Wander", .to = "Attack", .event = "collide.Brawler", .statements = {&spot, 1}},
        {.from = "Wander", .to = "Rest", .event = "done"},
        {.from = "Attack",
         .event = "marker.hit",
         .when = "distance(foe) < 1",
         .statements = {&strike, 1}},
        {.sources = STANCE_NAMES("Attack", "Hurt"), .to = "Wander", .event = "done"}};
    bool ok = true;
    for (size_t i = 0; ok && i < STN_COUNT(rules); i++)
        ok = stance_chart_add_rule(chart, &rules[i]).ok;
    return ok;
}

bool bench_build_brawler(stance_chart *chart, const stance_rig *rig) {
    bool ok =
        stance_chart_add_variable(chart, &(stance_variable_desc){.name = "steps"}).ok &&
        stance_chart_add_variable(chart, &(stance_variable_desc){.name = "foe", .integer = true})
            .ok;
    for (size_t i = 0; ok && i < STN_COUNT(bench_brawler_states); i++)
        ok =
            stance_chart_add_state(chart, &(stance_state_desc){.name = bench_brawler_states[i]}).ok;
    stance_motion wander = {
        .face = true,
        .expressions = {.x = "x + rnd(-4, 4)", .z = "z + rnd(-4, 4)", .speed = "1 + self % 4"}};
    return ok && add_brawler_rules(chart) &&
           stance_chart_set_target_defaults(
               chart, &(stance_target_defaults){.rig = rig, .shape.radius = BRAWL_RADIUS})
               .ok &&
           stance_chart_add_gait(chart, "Rest", NULL).ok &&
           stance_chart_add_gait(chart, "Wander", NULL).ok &&
           stance_chart_add_motion(chart, "Wander", &wander).ok &&
           stance_chart_add_play(chart, "Attack", &(stance_play){.clip = "Punch"}).ok &&
           stance_chart_add_play(chart, "Hurt", &(stance_play){.clip = "Hit"}).ok &&
           stance_chart_add_lock(chart, &(stance_lock_desc){"Attack", .until = "marker.recover"})
               .ok;
}
