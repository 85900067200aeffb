/* Root motion. Both figures play one clip, whose travel is taken out of the pose. The near one is
 * moved by that travel until the game shortens it at a wall; the far one throws it away. */
#include "kit/kit.h"

#include <stdlib.h>

static const float start_x = -3, wall_x = 3, girth = 0.55f;

static stance_rig *rig;
static stance_chart *chart;
static stance_stage *stage;
static stance_target mover, stayer;
static void *beginning;
static size_t beginning_size;
static bool paused;

static void stop_at_wall(stance_stage *in, stance_target target, stance_vec3 from,
                         stance_vec3 *step, void *data) {
    (void)in, (void)target, (void)data;
    step->x = fminf(step->x, wall_x - girth - from.x);
}

static stance_target spawn(float z) {
    return stance_stage_spawn(
        stage, chart, &(stance_spawn){.position = {start_x, 0, z}, .yaw = (float)(KIT_PI / 2)});
}

static void start(void) {
    rig = kit_need(stance_figure_create(&(stance_figure_desc){.allocator = kit_allocator}));
    chart = kit_need(
        stance_chart_create(&(stance_chart_desc){.name = "Walker", .allocator = kit_allocator}));
    stance_chart_set_target_defaults(
        chart, &(stance_target_defaults){.rig = rig, .animator.root_motion.joint = "Root"});
    stance_chart_add_state(chart, &(stance_state_desc){.name = "Walk"});
    stance_chart_add_state(chart, &(stance_state_desc){.name = "Run"});
    stance_chart_add_play(chart, "Walk", &(stance_play){"Walk_RM", .mode = STANCE_PLAY_LOOP});
    stance_chart_add_play(chart, "Run", &(stance_play){"Run_RM", .mode = STANCE_PLAY_LOOP});
    stance_chart_add_rule(chart, &(stance_rule_desc){.to = "Run", .when = "held(run)"});
    stance_chart_add_rule(chart, &(stance_rule_desc){.to = "Walk", .when = "not held(run)"});

    stage = kit_need(stance_stage_create(
        &(stance_stage_desc){.limit_root_motion = stop_at_wall, .allocator = kit_allocator}));
    mover = spawn(1);
    stayer = spawn(-1.5f);
    kit_ok(stance_target_move(stage, mover, &(stance_motion){.root = true, .detached = true}));

    beginning_size = stance_stage_snapshot_size(stage);
    beginning = kit_need(malloc(beginning_size));
    kit_ok(stance_stage_snapshot(stage, beginning, beginning_size));
}

static void tick(void) {
    paused ^= kit_pressed(SDLK_p);
    if (kit_pressed(SDLK_r))
        kit_ok(stance_stage_restore(stage, beginning, beginning_size));
    if (paused)
        return;
    stance_target_set_held(stage, STANCE_EVERY_TARGET, "run", kit_held(SDLK_SPACE));
    stance_stage_tick(stage);
}

static void stop(void) {
    free(beginning);
    stance_stage_destroy(stage);
    stance_chart_destroy(chart);
    stance_rig_destroy(rig);
}

static double travel(stance_target target) {
    return stance_target_position(stage, target).x - start_x;
}

static void draw(double fraction) {
    kit_scene(kit_xyz(-1.5, 3.6, 9), kit_xyz(0, 0.8, 0), 0x7f8aa3, 1);
    kit_solid(KIT_BOX, kit_xyz(wall_x + 0.2, 1, 1), kit_xyz(0.4, 2, 2), 0xc47a58);
    kit_solid(KIT_CYLINDER, kit_xyz(start_x, 0, -1.5), kit_xyz(1.5, 0.02, 1.5), KIT_STONE);
    for (int metre = 0; metre < 6; metre++)
        kit_solid(KIT_BOX, kit_xyz((double)start_x + metre, 0, 1), kit_xyz(0.05, 0.01, 1.6),
                  KIT_WHITE);
    kit_target(stage, mover, paused ? 1 : fraction, KIT_BLUE);
    kit_target(stage, stayer, paused ? 1 : fraction, KIT_GREEN);
    if (paused)
        kit_title(80, 5, KIT_WHITE, "PAUSED");
    kit_value("blue moved", "%.2f m", travel(mover));
    kit_value("green moved", "%.2f m", travel(stayer));
    kit_show_machine(stance_target_machine(stage, mover));
    kit_show_animator(stance_target_animator(stage, mover));
}

static void verify(void) {
    kit_wait(1);
    double before = travel(mover);
    kit_wait(1);
    kit_check(fabs(travel(mover) - before - STANCE_FIGURE_WALK_SPEED) < 0.01);
    kit_wait(0.25);
    kit_photo();
    kit_tap(SDLK_p);
    before = travel(mover);
    kit_wait(1);
    kit_check(travel(mover) == before);
    kit_tap(SDLK_p);
    kit_hold(SDLK_SPACE, true);
    kit_wait(1);
    kit_check(kit_in(stance_target_machine(stage, mover), "Run"));
    kit_check(fabs(travel(mover) - (wall_x - girth - start_x)) < 1e-4 && travel(stayer) == 0);
    kit_hold(SDLK_SPACE, false);
    kit_tap(SDLK_r);
    kit_check(travel(mover) < 0.05);
    kit_wait(1);
    kit_check(travel(mover) > 1);
}

int main(int argc, char **argv) {
    return kit_run(argc, argv,
                   &(kit_example){"root_motion", "Moved by its clips, and stopped by a wall",
                                  "Space=hold to run|P=pause|R=reset", start, tick, draw, stop,
                                  .verify = verify, .stage = &stage});
}
