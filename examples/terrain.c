/* Planted feet, a look and a reach. The rules are in terrain.bas; this gives the ground's height to
 * the script and to the pose, and draws it. */
#include "kit/kit.h"

#include <stance/basic.h>
#include <stance/posing.h>

enum { JOINTS = 20, STEPS = 4 };

/* Along X: a ramp up, a level top, stairs down, and then a hill. */
static const double ramp_start = -5, top_start = -2.5, stairs_start = -1, tread = 0.55, rise = 0.2;
static const double half_width = 1.5;
static const stance_vec3 hill = {4.2F, -3.4F, -0.6F}; /* the centre of a ball */
static const double hill_radius = 4;

static stance_script *script;
static stance_stage *stage;
static stance_target walker, firefly;
static stance_footing footing;
static double drawn_at;

static stance_ground_hit ground_at(double x, double z) {
    double top = STEPS * rise, slope = top / (top_start - ramp_start);
    stance_vec3 out = kit_xyz(x - hill.x, 0, z - hill.z);
    out.y = (float)sqrt(fmax(hill_radius * hill_radius - out.x * out.x - out.z * out.z, 0));
    if (out.y + hill.y > 0)
        return (stance_ground_hit){out.y + hill.y, out};
    if (fabs(z) > half_width || x < ramp_start)
        return (stance_ground_hit){0, {0, 1, 0}};
    if (x < top_start)
        return (stance_ground_hit){(float)((x - ramp_start) * slope), kit_xyz(-slope, 1, 0)};
    double steps_down = fmin(fmax(ceil((x - stairs_start) / tread), 0), STEPS);
    return (stance_ground_hit){(float)(top - steps_down * rise), {0, 1, 0}};
}

static double ground_for_script(stance_machine *machine, const stance_argument *at, size_t count,
                                void *data) {
    (void)machine, (void)data;
    return count == 2 ? ground_at(at[0].number, at[1].number).height : 0;
}

static bool ground_for_foot(stance_vec3 foot, size_t character, stance_ground_hit *hit,
                            void *data) {
    (void)character, (void)data;
    *hit = ground_at(foot.x, foot.z);
    return true;
}

static void start(void) {
    script = kit_need(stance_script_load_file(
        kit_path("terrain.bas"),
        &(stance_script_desc){.functions =
                                  &(stance_script_function){"ground", ground_for_script, NULL},
                              .function_count = 1,
                              .load_model = kit_load_rig,
                              .allocator = kit_allocator}));
    stage = kit_need(stance_stage_create(&(stance_stage_desc){.allocator = kit_allocator}));
    walker = stance_stage_spawn(stage, stance_script_find_chart(script, "Walker"), NULL);
    firefly = stance_stage_spawn(stage, stance_script_find_chart(script, "Firefly"), NULL);
    kit_ok(stance_script_link_all(script, stage));
}

static double get(const char *variable) {
    return stance_machine_get(stance_target_machine(stage, walker), variable);
}

static void tick(void) {
    if (kit_pressed(SDLK_f))
        stance_machine_set(stance_target_machine(stage, walker), "planted", 1 - get("planted"));
    if (kit_pressed(SDLK_l))
        stance_machine_set(stance_target_machine(stage, walker), "watching", 1 - get("watching"));
    stance_vec3 push = kit_arrows(2);
    bool steered = push.x != 0 || push.z != 0;
    stance_target_set_held(stage, firefly, "steer", steered);
    if (steered) {
        stance_machine_set(stance_target_machine(stage, firefly), "dx", push.x);
        stance_machine_set(stance_target_machine(stage, firefly), "dz", push.z);
    }
    stance_stage_tick(stage);
}

static void stop(void) {
    stance_stage_destroy(stage);
    stance_script_destroy(script);
}

static void draw_ground(void) {
    double top = STEPS * rise, run = top_start - ramp_start;
    float width = (float)(2 * half_width);
    /* A sheared box, half of which is under the floor. */
    kit_placed(KIT_BOX,
               (stance_matrix){{{(float)run, 0, 0, (float)(ramp_start + run / 2)},
                                {(float)top, (float)top, 0, 0},
                                {0, 0, width, 0}}},
               KIT_STONE);
    for (int step = 0; step < STEPS; step++) {
        double from = step ? stairs_start + (step - 1) * tread : top_start;
        double to = stairs_start + step * tread, height = top - step * rise;
        kit_solid(KIT_BOX, kit_xyz((from + to) / 2, height / 2, 0),
                  kit_xyz(to - from, height, width), step % 2 ? 0x938f88 : KIT_STONE);
    }
    kit_ball(hill, hill_radius, 0x6f9a55);
    for (int i = 0; i < 7; i++)
        kit_tree(-9 + 3.1 * i, -6 - i % 3, 3 + i % 2, 0x3f7d4a);
}

static void pose_walker(double fraction, stance_ground ground, stance_pose pose) {
    ground.find = ground_for_foot;
    pose.ground = &ground;
    pose.capacity = JOINTS;
    kit_ok(stance_stage_sample(stage, &walker, 1, fraction, &pose));
}

static void draw(double fraction) {
    stance_placement place = stance_target_placement(stage, walker, fraction);
    stance_vec3 light = stance_target_placement(stage, firefly, fraction).position;
    stance_vec3 at = place.position;
    kit_scene(kit_xyz(at.x + 0.8, at.y + 1.9, at.z + 5.6), kit_above(at, 0.9), 0x66854f, 0.85);
    draw_ground();
    kit_ball(light, 0.04, KIT_GLOW | KIT_GOLD);
    kit_light(light, KIT_GOLD, 0.25);

    double now = kit_time() + fraction * KIT_STEP;
    stance_matrix skinning[JOINTS];
    pose_walker(fraction, (stance_ground){.footings = &footing, .seconds = fmax(now - drawn_at, 0)},
                (stance_pose){.skinning = skinning});
    drawn_at = now;
    kit_skinned(skinning, place, KIT_RED);

    kit_value("feet", "%s", get("planted") > 0 ? "planted" : "as in the clip");
    kit_value("head", "%s", get("watching") > 0 ? "watching" : "as in the clip");
    kit_value("touches", "%.0f", get("touches"));
    kit_show_machine(stance_target_machine(stage, walker));
    kit_show_animator(stance_target_animator(stage, walker));
}

/* How deep the deeper ankle is, below where it would be when standing on the ground there. */
static double sunken(void) {
    const stance_rig *rig = stance_animator_rig(stance_target_animator(stage, walker));
    stance_placement place = stance_target_placement(stage, walker, 1);
    stance_matrix model[JOINTS];
    pose_walker(1, (stance_ground){0}, (stance_pose){.model = model});
    double most = -1;
    for (int side = 0; side < 2; side++) {
        const stance_matrix *ankle =
            &model[stance_rig_find_joint(rig, side ? "RightFoot" : "LeftFoot")];
        double x = ankle->m[0][3], z = ankle->m[2][3], sine = sinf(place.yaw),
               cosine = cosf(place.yaw);
        stance_ground_hit under = ground_at(place.position.x + x * cosine + z * sine,
                                            place.position.z + z * cosine - x * sine);
        most = fmax(most, under.height + 0.09 - place.position.y - ankle->m[1][3]);
    }
    return most;
}

static double deepest_until(double x) {
    double most = 0;
    for (double end = kit_time() + 30;
         stance_target_position(stage, walker).x < x && kit_time() < end;) {
        kit_wait(KIT_STEP);
        most = fmax(most, sunken());
    }
    kit_check(stance_target_position(stage, walker).x >= x);
    return most;
}

static double hand_to_firefly(void) {
    stance_matrix hand;
    kit_ok(stance_target_joint(stage, walker, "RightHand", 1, &hand));
    stance_vec3 at = stance_target_position(stage, firefly);
    return hypotf(hypotf(hand.m[0][3] - at.x, hand.m[2][3] - at.z), hand.m[1][3] - at.y);
}

static void verify(void) {
    kit_tap(SDLK_f);
    kit_check(deepest_until(-3.5) > 0.06);
    kit_tap(SDLK_f);
    kit_wait(0.3);
    kit_check(deepest_until(-0.42) < 0.03);
    kit_photo();
    kit_await(kit_in(stance_target_machine(stage, walker), "Reach"), 10);
    kit_wait(1);
    kit_check(hand_to_firefly() < 0.15);
    kit_check(deepest_until(5) < 0.03 && get("touches") >= 2);

    kit_hold(SDLK_DOWN, true);
    kit_wait(1.5);
    kit_hold(SDLK_DOWN, false);
    kit_wait(4);
    kit_check(stance_target_position(stage, walker).z > 1.5);
}

int main(int argc, char **argv) {
    return kit_run(argc, argv,
                   &(kit_example){"terrain", "Feet on slopes and steps, a look and a reach",
                                  "Arrows=steer the firefly|F=planted feet|L=looking", start, tick,
                                  draw, stop, .verify = verify, .stage = &stage});
}
