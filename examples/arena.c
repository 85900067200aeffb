/* Three languages on one stage. The Knight is the AntBASIC of fight/fight.bas, this file gives him
 * one more state for the arrow keys, and the Goblin's mind is arena.luau. */
#include "kit/kit.h"

#include <stance/lua.h>
#include <string.h>

static const float radius = 4.2f;

static stance_script *fight;
static stance_lua_script *mind;
static stance_stage *stage;
static stance_target knight, goblin;
static int interrupted;

static bool steering(const stance_machine *machine, void *data) {
    (void)machine, (void)data;
    return kit_arrows(1).x != 0 || kit_arrows(1).z != 0;
}

static void roam(stance_machine *machine, double seconds, void *data) {
    (void)seconds;
    stance_vec3 at = stance_target_position(stage, knight), keys = kit_arrows(0.3);
    stance_vec3 to = {at.x - keys.z, 0, at.z + keys.x}; /* the camera looks along +X */
    float inside = radius / fmaxf(hypotf(to.x, to.z), radius);
    to = kit_xyz(to.x * inside, 0, to.z * inside);
    if (steering(machine, data))
        stance_target_move(stage, knight, &(stance_motion){.to = to, .speed = 4, .turn_speed = 14});
    else
        stance_machine_change(machine, "Ready", NULL);
}

/* Sounds and effects would hang here. */
static void observe(stance_stage *in, const stance_report *report, void *data) {
    (void)data;
    const char *who = report->target ? stance_target_name(in, report->target) : "";
    if (report->kind == STANCE_REPORT_NOTICE && report->notice->kind == STANCE_NOTICE_PRINT)
        kit_log(KIT_WHITE, "%s: %s", who, report->notice->text);
    if (report->kind == STANCE_REPORT_NOTICE && report->notice->kind == STANCE_NOTICE_REFUSED)
        kit_log(KIT_GREY, "%s waits for the \"%s\" lock", who, report->notice->text);
    if (report->kind == STANCE_REPORT_NOTICE && report->notice->kind == STANCE_NOTICE_EXIT &&
        strcmp(report->notice->transition->source, "Attack") == 0 &&
        strcmp(report->notice->transition->target, "Reel") == 0) {
        kit_log(KIT_GOLD, "A hit interrupts the %s's attack", who);
        interrupted++;
    }
}

static void spawn(void) {
    knight = stance_stage_spawn(stage, stance_script_find_chart(fight, "Knight"),
                                &(stance_spawn){.name = "Knight"});
    goblin = stance_stage_spawn(stage, stance_lua_script_chart(mind, 0),
                                &(stance_spawn){.name = "Goblin"});
    kit_ok(stance_target_set(stage, knight, "Goblin", goblin));
    kit_ok(stance_target_set(stage, goblin, "knight", knight));
}

static void start(void) {
    fight = kit_need(stance_script_load_file(
        kit_path("fight/fight.bas"),
        &(stance_script_desc){.load_model = kit_load_rig, .allocator = kit_allocator}));
    mind = kit_need(stance_lua_script_load_file(
        kit_path("arena.luau"),
        &(stance_lua_desc){.load_model = kit_load_rig, .allocator = kit_allocator}));

    stance_chart *chart = kit_need(stance_script_find_chart(fight, "Knight"));
    stance_chart_add_state(chart, &(stance_state_desc){.name = "Roam", .update = roam});
    stance_chart_add_gait(chart, "Roam", NULL);
    stance_chart_add_rule(
        chart, &(stance_rule_desc){.from = "Ready", .to = "Roam", .condition = steering});

    stage = kit_need(stance_stage_create(&(stance_stage_desc){.allocator = kit_allocator}));
    stance_stage_add_observer(stage, observe, NULL);
    spawn();
}

static void tick(void) {
    if (kit_pressed(SDLK_r)) {
        stance_stage_remove(stage, knight);
        stance_stage_remove(stage, goblin);
        spawn();
    }
    stance_target_set_held(stage, knight, "forward", kit_held(SDLK_w));
    if (kit_pressed(SDLK_SPACE))
        stance_target_press(stage, knight, "punch");
    stance_stage_tick(stage);
}

static void stop(void) {
    stance_stage_destroy(stage);
    stance_lua_script_destroy(mind);
    stance_script_destroy(fight);
}

static double hp(stance_target target) {
    return stance_machine_get(stance_target_machine(stage, target), "hp");
}

static bool is_in(stance_target target, const char *state) {
    return stance_machine_is_active(stance_target_machine(stage, target), state);
}

static void draw_arena(void) {
    kit_solid(KIT_CYLINDER, kit_xyz(0, 0, 0), kit_xyz(9.6, 0.02, 9.6), 0xd9b782);
    kit_solid(KIT_RING, kit_xyz(0, 0.02, 0), kit_xyz(4, 1, 4), 0xb08d5a);
    for (int i = -3; i <= 3; i++) {
        stance_vec3 foot = kit_xyz(5.3 * cos(0.5 * i), 0, 5.3 * sin(0.5 * i));
        double height = i % 2 ? 1.3 : 2.6, flicker = 1 + 0.15 * sin(17 * kit_time() + i);
        kit_solid(KIT_BOX, kit_above(foot, 0.12), kit_xyz(0.8, 0.24, 0.8), KIT_STONE);
        kit_solid(KIT_CYLINDER, kit_above(foot, height / 2), kit_xyz(0.5, height, 0.5), KIT_STONE);
        kit_solid(KIT_BOX, kit_above(foot, height), kit_xyz(0.7, 0.16, 0.7), KIT_STONE);
        if (i % 2 == 0)
            continue;
        kit_solid(KIT_CONE, kit_above(foot, 1.38 + 0.25 * flicker),
                  kit_xyz(0.4, 0.5 * flicker, 0.4), KIT_GLOW | 0xffa62e);
        kit_light(kit_above(foot, 2), 0xff9a3c, 2.5 * flicker);
    }
    for (int i = -5; i <= 5; i++)
        kit_tree(10 + 2 * (i & 1), 2.4 * i, 4 + 0.5 * (i % 3), 0x3f8f55);
}

static void draw_fighter(stance_target who, double fraction, kit_color shirt) {
    const stance_machine *machine = stance_target_machine(stage, who);
    stance_vec3 at = stance_target_position(stage, who);
    double since = stance_machine_state_time(machine);
    bool struck = (is_in(who, "Reel") || is_in(who, "Dead")) && since < 0.3;
    for (int i = 0; i < 14 && struck; i++) {
        double out = (0.15 + 2.5 * since) * (0.7 + 0.15 * (i % 3));
        kit_ball(kit_xyz(at.x - 0.2, 1.35 + out * sin(2.4 * i), at.z + out * cos(2.4 * i)),
                 0.1 * (0.3 - since), KIT_GLOW | KIT_GOLD);
    }
    kit_target(stage, who, fraction, shirt);
    kit_show_machine(machine);
    kit_meter("health", hp(who) / 3, KIT_RED);
}

static void draw(double fraction) {
    stance_vec3 a = stance_target_placement(stage, knight, fraction).position;
    stance_vec3 b = stance_target_placement(stage, goblin, fraction).position;
    stance_vec3 focus = kit_xyz((a.x + b.x) / 2, 1.1, (a.z + b.z) / 2);
    double away = 5.5 + 0.7 * hypotf(a.x - b.x, a.z - b.z);
    kit_scene(kit_xyz(focus.x - away, 0.4 * away, focus.z), focus, 0x7fa862, 0.9);
    draw_arena();
    draw_fighter(knight, fraction, KIT_BLUE);
    draw_fighter(goblin, fraction, KIT_GREEN);
    if (is_in(knight, "Won") || is_in(goblin, "Won"))
        kit_title(80, 6, KIT_GOLD, is_in(knight, "Won") ? "VICTORY" : "DEFEAT");
}

static void wait_for_tick(uint64_t tick_number) {
    kit_wait((double)(tick_number - stance_stage_ticks(stage)) * KIT_STEP);
}

/* First the steps of fight/fight.scenario. */
static void verify(void) {
    wait_for_tick(30);
    kit_hold(SDLK_w, true);
    wait_for_tick(105);
    kit_hold(SDLK_w, false);
    wait_for_tick(120);
    kit_tap(SDLK_SPACE);
    wait_for_tick(140);
    kit_check(hp(goblin) == 2 && is_in(goblin, "Reel"));
    kit_tap(SDLK_SPACE);
    kit_wait(KIT_STEP);
    kit_photo();
    wait_for_tick(255);
    kit_check(hp(goblin) == 1 && hp(knight) == 2);
    kit_tap(SDLK_SPACE);
    kit_await(is_in(goblin, "Dead") && is_in(knight, "Won"), 3);

    kit_tap(SDLK_r);
    kit_hold(SDLK_RIGHT, true);
    kit_await(is_in(knight, "Roam") && is_in(goblin, "Charge"), 1);
    kit_check(stance_animator_activity(stance_target_animator(stage, knight)) ==
              STANCE_ACTIVITY_RUN);
    kit_hold(SDLK_RIGHT, false);
    kit_await(is_in(goblin, "Attack"), 2);
    kit_wait(0.1);
    int before = interrupted;
    kit_tap(SDLK_SPACE); /* too late: the Goblin's fist lands first */
    kit_wait(0.5);
    kit_check(interrupted == before + 1 && hp(knight) == 2 && hp(goblin) == 3);
    kit_await(is_in(knight, "Dead") && is_in(goblin, "Won"), 6);
}

int main(int argc, char **argv) {
    return kit_run(argc, argv,
                   &(kit_example){"arena", "Your Knight in AntBASIC against a Goblin in Luau",
                                  "W=walk to the Goblin|Arrows=run|Space=punch|R=again", start,
                                  tick, draw, stop, .verify = verify, .stage = &stage});
}
