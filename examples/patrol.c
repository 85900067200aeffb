/* A guard on a stage. Its states are all data: each starts a motion, the motion's speed picks the
 * gait, and rules on distances and on `done` do the rest. */
#include "kit/kit.h"

static const stance_vec3 route[] = {{-1, 0, -2.5f}, {-1, 0, 2.5f}, {-6, 0, 2.5f}, {-6, 0, -2.5f}};
static const double sight = 3;

static stance_rig *rig;
static stance_chart *chart;
static stance_stage *stage;
static stance_target guard, ball;

static void add_state(const char *name, const stance_motion *motion) {
    kit_ok(stance_chart_add_state(chart, &(stance_state_desc){.name = name}));
    if (motion)
        kit_ok(stance_chart_add_motion(chart, name, motion));
}

static void start(void) {
    rig = kit_need(stance_figure_create(&(stance_figure_desc){.allocator = kit_allocator}));
    chart = kit_need(
        stance_chart_create(&(stance_chart_desc){.name = "Guard", .allocator = kit_allocator}));
    stance_chart_set_target_defaults(
        chart, &(stance_target_defaults){
                   .rig = rig, .animator.gaits = {.idle = "Idle", .walk = "Walk", .run = "Run"}});
    stance_chart_add_variable(chart, &(stance_variable_desc){.name = "ball", .integer = true});
    stance_chart_add_variable(chart, &(stance_variable_desc){"sight", sight, .constant = true});

    add_state("Patrol", &(stance_motion){.path = route,
                                         .path_count = KIT_COUNT(route),
                                         .forever = true,
                                         .speed = 1.4,
                                         .turn_speed = 6});
    add_state("Chase", &(stance_motion){.expressions.toward = "ball",
                                        .distance = 0.8,
                                        .forever = true,
                                        .speed = 3.6,
                                        .turn_speed = 12});
    add_state("Look", NULL);
    add_state("GoHome", &(stance_motion){.to = route[3], .speed = 1.4, .turn_speed = 6});

    const stance_rule_desc rules[] = {
        {.to = "Chase", .when = "distance(ball) < sight"},
        {.from = "Chase", .to = "Look", .when = "distance(ball) > sight + 1"},
        {.from = "Look", .to = "GoHome", .after = 1},
        {.from = "GoHome", .to = "Patrol", .event = "done"},
    };
    for (int i = 0; i < KIT_COUNT(rules); i++)
        kit_ok(stance_chart_add_rule(chart, &rules[i]));

    stage = kit_need(stance_stage_create(&(stance_stage_desc){.allocator = kit_allocator}));
    ball = stance_stage_spawn(stage, NULL, &(stance_spawn){.position = {4, 0, 1}});
    guard = stance_stage_spawn(stage, chart, &(stance_spawn){.position = route[3]});
    kit_ok(stance_target_set(stage, guard, "ball", ball));
}

static void tick(void) {
    stance_vec3 at = stance_target_position(stage, ball), step = kit_arrows(7 * KIT_STEP);
    stance_vec3 to = {fminf(fmaxf(at.x + step.x, -7), 6.5f), 0, fminf(fmaxf(at.z + step.z, -5), 4)};
    stance_target_move(stage, ball, &(stance_motion){.to = to, .speed = 7});
    stance_stage_tick(stage);
}

static void stop(void) {
    stance_stage_destroy(stage);
    stance_chart_destroy(chart);
    stance_rig_destroy(rig);
}

static void draw(double fraction) {
    const stance_machine *mind = stance_target_machine(stage, guard);
    kit_color alarm = stance_machine_is_active(mind, "Chase") ? KIT_RED : KIT_WHITE;
    kit_scene(kit_xyz(-0.6, 7, 13), kit_xyz(-0.6, 0.6, 0), 0x7fa862, 1);
    kit_solid(KIT_BOX, kit_xyz(-3.5, 0, 0), kit_xyz(6, 0.02, 6), 0xc9b68f);
    kit_solid(KIT_BOX, kit_xyz(-3.5, 0, 0), kit_xyz(4, 0.04, 4), 0x7fa862);
    kit_solid(KIT_CYLINDER, kit_xyz(-7, 1.1, -4), kit_xyz(1.5, 2.2, 1.5), KIT_STONE);
    kit_solid(KIT_CONE, kit_xyz(-7, 2.8, -4), kit_xyz(2, 1.2, 2), KIT_RED);
    for (int i = 0; i < 7; i++)
        kit_tree(2.2 * i - 4, -6 - i % 2, 2.4 + 0.4 * (i % 3), 0x3f8f55);
    kit_solid(KIT_RING, kit_above(stance_target_placement(stage, guard, fraction).position, 0.04),
              kit_xyz(2 * sight, 1, 2 * sight), KIT_GLOW | alarm);
    kit_ball(kit_above(stance_target_placement(stage, ball, fraction).position, 0.35), 0.35,
             KIT_GOLD);
    kit_target(stage, guard, fraction, KIT_RED);
    kit_show_machine(mind);
    kit_show_animator(stance_target_animator(stage, guard));
}

static bool guard_is_near(stance_vec3 point) {
    stance_vec3 at = stance_target_position(stage, guard);
    return hypotf(at.x - point.x, at.z - point.z) < 0.1f;
}

static void verify(void) {
    const stance_machine *mind = stance_target_machine(stage, guard);
    for (int i = 0; i < KIT_COUNT(route); i++)
        kit_await(guard_is_near(route[i]) && kit_in(mind, "Patrol"), 4);
    kit_wait(2);
    kit_hold(SDLK_LEFT, true);
    kit_hold(SDLK_UP, true);
    kit_await(kit_in(mind, "Chase"), 2);
    kit_hold(SDLK_LEFT, false);
    kit_hold(SDLK_UP, false);
    kit_wait(0.3);
    kit_photo();
    kit_check(stance_animator_activity(stance_target_animator(stage, guard)) ==
              STANCE_ACTIVITY_RUN);
    kit_hold(SDLK_RIGHT, true);
    kit_await(kit_in(mind, "Look"), 2);
    kit_await(kit_in(mind, "GoHome"), 1.1);
    kit_await(kit_in(mind, "Patrol"), 10);
    kit_check(guard_is_near(route[3]));
}

int main(int argc, char **argv) {
    return kit_run(argc, argv,
                   &(kit_example){"patrol", "A guard that patrols, chases your ball and goes home",
                                  "Arrows=roll the ball", start, tick, draw, stop, .verify = verify,
                                  .stage = &stage});
}
