/* Thousands of characters from one script. The game writes their variables as plain arrays, ticks
 * the stage once, and samples every pose in one call. */
#include "kit/kit.h"

#include <stance/basic.h>
#include <stdlib.h>

static const char *count_text = "3000", *threads_text = "1";
static size_t count, bones;
static stance_script *script;
static stance_chart *chart;
static stance_thread_pool *pool;
static stance_stage *stage;
static stance_target *walkers; /* by row */
static stance_matrix *poses;
static stance_vec3 ball;
static double zoom = 22;
static kit_timer ticking, posing;

static int read_number(const char *flag, const char *text, int most) {
    char *end;
    long number = strtol(text, &end, 10);
    if (*end || number < 1 || number > most)
        kit_fail("%s takes a number from 1 to %d, not \"%s\"", flag, most, text);
    return (int)number;
}

static void start(void) {
    count = (size_t)read_number("--count", count_text, 200000);
    script = kit_need(stance_script_load_file(
        kit_path("crowd.bas"),
        &(stance_script_desc){.load_model = kit_load_rig, .allocator = kit_allocator}));
    chart = stance_script_chart(script, 0);
    pool = kit_need(stance_thread_pool_create(&(stance_thread_pool_desc){
        .threads = read_number("--threads", threads_text, 64), .allocator = kit_allocator}));
    stage = kit_need(stance_stage_create(
        &(stance_stage_desc){.tasks = stance_thread_pool_hook(pool), .allocator = kit_allocator}));

    bones = (size_t)stance_rig_skin(stance_chart_target_defaults(chart).rig, 0).joint_count;
    poses = kit_need(calloc(count * bones, sizeof *poses));
    walkers = kit_need(calloc(count, sizeof *walkers));
    for (size_t i = 0; i < count; i++) {
        double angle = 2.39996 * (double)i, out = 0.8 * sqrt((double)i + 1); /* a sunflower */
        stance_vec3 home = kit_xyz(out * sin(angle), 0, out * cos(angle));
        walkers[i] =
            stance_stage_spawn(stage, chart, &(stance_spawn){.position = home, .yaw = (float)i});
        kit_ok(stance_target_set(stage, walkers[i], "home_x", home.x));
        kit_ok(stance_target_set(stage, walkers[i], "home_z", home.z));
    }
}

static void tick(void) {
    stance_vec3 step = kit_arrows(6 * KIT_STEP);
    ball = kit_xyz(ball.x + step.x, 0, ball.z + step.z);
    zoom = fmin(fmax(zoom * (1 + (kit_held(SDLK_x) - kit_held(SDLK_z)) * KIT_STEP), 8), 90);

    float *dist = stance_stage_floats(stage, chart, "dist");
    float *ball_x = stance_stage_floats(stage, chart, "ball_x");
    float *ball_z = stance_stage_floats(stage, chart, "ball_z");
    for (size_t row = 0; row < count; row++) {
        stance_vec3 at = stance_target_position(stage, walkers[row]);
        dist[row] = hypotf(at.x - ball.x, at.z - ball.z);
        ball_x[row] = ball.x;
        ball_z[row] = ball.z;
    }
    kit_begin_lap(&ticking);
    stance_stage_tick(stage);
    kit_end_lap(&ticking);
}

static void stop(void) {
    stance_stage_destroy(stage);
    stance_script_destroy(script);
    stance_thread_pool_destroy(pool);
    free(walkers);
    free(poses);
}

static size_t count_in(const char *state) {
    stance_state_id id = stance_chart_find_state(chart, state);
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += stance_machine_current_id(stance_target_machine(stage, walkers[i])) == id;
    return found;
}

static void draw(double fraction) {
    static const kit_color shirts[] = {KIT_WHITE, KIT_WHITE, KIT_BLUE, KIT_RED}; /* by state */
    kit_begin_lap(&posing);
    kit_ok(stance_stage_sample(stage, walkers, count, fraction, &(stance_pose){.skinning = poses}));
    kit_end_lap(&posing);

    kit_scene(kit_xyz(ball.x, 0.5 * zoom, ball.z + zoom), kit_above(ball, 1), 0xc9b68f, 1);
    kit_ball(kit_above(ball, 1), 1, KIT_GOLD);
    for (size_t i = 0; i < count; i++) {
        stance_state_id state = stance_machine_current_id(stance_target_machine(stage, walkers[i]));
        kit_skinned(poses + i * bones, stance_target_placement(stage, walkers[i], fraction),
                    shirts[state % KIT_COUNT(shirts)]);
    }
    kit_value("characters", "%zu", count);
    kit_value("median tick", "%.2f ms", kit_median_lap(&ticking));
    kit_value("all poses", "%.2f ms", kit_median_lap(&posing));
    for (stance_state_id state = 1; state <= stance_chart_state_count(chart); state++) {
        const char *name = stance_chart_state_name(chart, state);
        kit_value(name, "%zu", count_in(name));
    }
}

static void verify(void) {
    kit_wait(0.1);
    kit_check(count_in("Flee") > 0 && count_in("Flee") < 30);
    kit_wait(1.5);
    kit_hold(SDLK_RIGHT, true);
    kit_wait(0.9);
    kit_photo();
    kit_check(count_in("Rest") + count_in("Stroll") + count_in("Flee") == count);
    kit_check(count < 500 || (count_in("Stroll") > count / 4 && count_in("Rest") > count / 4));
    const float *dist = stance_stage_floats(stage, chart, "dist");
    size_t calm_and_close = 0;
    for (size_t row = 0; row < count; row++)
        calm_and_close +=
            dist[row] < 3.5f && kit_in(stance_target_machine(stage, walkers[row]), "Stroll");
    kit_check(calm_and_close == 0);
}

int main(int argc, char **argv) {
    return kit_run(
        argc, argv,
        &(kit_example){"crowd", "Thousands of animated characters on one tick",
                       "Arrows=roll the ball|Z X=zoom", start, tick, draw, stop, verify,
                       .options = {{"--count", "N", "how many; 3000", &count_text, 0},
                                   {"--threads", "N", "to share the work; 1", &threads_text, 0}},
                       .stage = &stage});
}
