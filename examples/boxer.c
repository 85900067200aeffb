/* Game logic timed by the animation. The rules are in boxer.bas; this loads them and feeds keys. */
#include "kit/kit.h"

#include <stance/basic.h>

enum { BOXER, BAG };

static stance_script *script;
static stance_stage *stage;
static stance_target targets[2];

static void start(void) {
    script = kit_need(stance_script_load_file(
        kit_path("boxer.bas"),
        &(stance_script_desc){.load_model = kit_load_rig, .allocator = kit_allocator}));
    stage = kit_need(stance_stage_create(&(stance_stage_desc){.allocator = kit_allocator}));
    targets[BOXER] = stance_stage_spawn(stage, stance_script_find_chart(script, "Boxer"), NULL);
    targets[BAG] = stance_stage_spawn(stage, stance_script_find_chart(script, "Bag"), NULL);
    kit_ok(stance_script_link(script, stage, targets)); /* for SEND hit TO Bag */
}

static void tick(void) {
    if (kit_pressed(SDLK_SPACE))
        stance_target_press(stage, targets[BOXER], "punch");
    if (kit_pressed(SDLK_f))
        stance_target_press(stage, targets[BOXER], "feint");
    stance_stage_tick(stage);
}

static void stop(void) {
    stance_stage_destroy(stage);
    stance_script_destroy(script);
}

static double get(int who, const char *variable) {
    return stance_machine_get(stance_target_machine(stage, targets[who]), variable);
}

/* A point on the bag's rope. */
static stance_vec3 hanging(double length) {
    return kit_xyz(0.55 + length * sin(get(BAG, "swing")), 2.5 - length * cos(get(BAG, "swing")),
                   0);
}

static void draw(double fraction) {
    kit_scene(kit_xyz(0.4, 1.9, 5.6), kit_xyz(0, 1.2, 0), 0xb08d62, 0.9);
    kit_solid(KIT_BOX, kit_xyz(0, 0, 0), kit_xyz(3.6, 0.02, 2), 0x3a5f9f);
    kit_solid(KIT_BOX, kit_xyz(1.6, 1.3, 0), kit_xyz(0.1, 2.6, 0.1), 0x566178);
    kit_solid(KIT_BOX, kit_xyz(1.05, 2.54, 0), kit_xyz(1.15, 0.08, 0.08), 0x566178);
    for (int link = 0; link < 16; link++)
        kit_ball(hanging(0.05 * link), 0.022, KIT_GREY);
    for (int slice = 0; slice < 24; slice++)
        kit_ball(hanging(0.95 + 0.025 * slice), 0.22, KIT_RED);
    kit_target(stage, targets[BOXER], fraction, KIT_GOLD);
    kit_title(70, 6, get(BAG, "swing") > 0.1 ? KIT_GOLD : KIT_WHITE, "%.0f", get(BOXER, "landed"));
    kit_value("keys pressed", "%.0f", get(BOXER, "presses"));
    kit_value("punches landed", "%.0f", get(BOXER, "landed"));
    kit_show_machine(stance_target_machine(stage, targets[BOXER]));
    kit_show_animator(stance_target_animator(stage, targets[BOXER]));
}

static void verify(void) {
    kit_tap(SDLK_SPACE);
    kit_wait(0.2);
    kit_check(get(BOXER, "presses") == 1 && get(BOXER, "landed") == 0);
    kit_wait(0.1);
    kit_check(get(BOXER, "landed") == 1);
    kit_wait(0.03);
    kit_photo();
    kit_check(get(BAG, "swing") > 0);

    kit_tap(SDLK_SPACE); /* waits for the commit lock */
    kit_wait(0.3);
    kit_check(get(BOXER, "landed") == 1);
    kit_wait(1.5);
    kit_check(get(BOXER, "landed") == 2);

    kit_tap(SDLK_SPACE);
    kit_wait(0.1);
    kit_tap(SDLK_f);
    kit_wait(1.5);
    kit_check(get(BOXER, "presses") == 3 && get(BOXER, "landed") == 2 && get(BAG, "swing") == 0);
}

int main(int argc, char **argv) {
    return kit_run(argc, argv,
                   &(kit_example){"boxer", "The count rises when the fist lands",
                                  "Space=punch|F=pull the punch", start, tick, draw, stop,
                                  .verify = verify, .stage = &stage});
}
