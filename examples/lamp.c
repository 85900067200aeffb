/* The smallest machine: two states that swap every second, or at once on an event. */
#include "kit/kit.h"

static stance_chart *chart;
static stance_machine *lamp;
static int changes = -1; /* the first enter is no change */

static void count_change(stance_machine *machine, void *data) {
    (void)data;
    changes++;
    kit_log(KIT_WHITE, "enter %s", stance_machine_current(machine));
}

static void start(void) {
    chart = kit_need(
        stance_chart_create(&(stance_chart_desc){.name = "Lamp", .allocator = kit_allocator}));
    stance_chart_add_state(chart, &(stance_state_desc){.name = "On", .enter = count_change});
    stance_chart_add_state(chart, &(stance_state_desc){.name = "Off", .enter = count_change});
    stance_chart_add_rule(chart, &(stance_rule_desc){.from = "On", .to = "Off", .after = 1});
    stance_chart_add_rule(chart, &(stance_rule_desc){.from = "Off", .to = "On", .after = 1});
    stance_chart_add_rule(chart, &(stance_rule_desc){.from = "On", .to = "Off", .event = "flip"});
    stance_chart_add_rule(chart, &(stance_rule_desc){.from = "Off", .to = "On", .event = "flip"});

    lamp = kit_need(stance_machine_create(chart, NULL));
    stance_machine_start(lamp);
}

static void tick(void) {
    if (kit_pressed(SDLK_SPACE))
        stance_machine_send(lamp, "flip", NULL);
    stance_machine_update(lamp, KIT_STEP);
}

static void stop(void) {
    stance_machine_destroy(lamp);
    stance_chart_destroy(chart);
}

static void draw(double fraction) {
    (void)fraction;
    bool on = stance_machine_is_active(lamp, "On");
    kit_scene(kit_xyz(0, 3, 8.5), kit_xyz(0, 1.4, 0), KIT_STONE, 0.12);
    kit_light(kit_xyz(0, 2.7, 0.3), 0xffd9a0, on ? 9 : 0);
    kit_ball(kit_xyz(0, 2.75, 0), 0.27, on ? KIT_GLOW | 0xfff0b8 : KIT_GREY);
    kit_solid(KIT_CONE, kit_xyz(0, 3.05, 0), kit_xyz(0.9, 0.35, 0.9), 0x394254);
    kit_solid(KIT_CYLINDER, kit_xyz(0, 1.25, 0), kit_xyz(0.1, 2.5, 0.1), 0x566178);
    kit_solid(KIT_CYLINDER, kit_xyz(0, 0.2, 0), kit_xyz(0.3, 0.4, 0.3), 0x566178);
    kit_tree(-2.4, -1.5, 3, KIT_GREEN);
    kit_tree(2.2, -2.2, 3.6, KIT_GREEN);
    kit_show_machine(lamp);
    kit_value("changes", "%d", changes);
}

static void verify(void) {
    kit_wait(1);
    kit_check(kit_in(lamp, "On") && changes == 0);
    kit_wait(KIT_STEP);
    kit_check(kit_in(lamp, "Off") && changes == 1);
    kit_wait(1.5);
    kit_check(kit_in(lamp, "On") && changes == 2);
    kit_photo();
    kit_tap(SDLK_SPACE);
    kit_check(kit_in(lamp, "Off") && changes == 3);
    kit_wait(0.9); /* the key started the second again */
    kit_check(changes == 3);
    kit_wait(0.1);
    kit_check(kit_in(lamp, "On") && changes == 4);
}

int main(int argc, char **argv) {
    return kit_run(argc, argv,
                   &(kit_example){"lamp", "Two states that swap every second", "Space=swap now",
                                  start, tick, draw, stop, .verify = verify, .machine = &lamp});
}
