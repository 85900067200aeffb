/* A state's three callbacks. The creature idles, walks somewhere, and sleeps after three walks.
 * However it wakes, the exit callback restores its energy. */
#include "kit/kit.h"

enum { FULL_ENERGY = 3 };

typedef struct {
    double x, z, goal_x, goal_z, heading;
    int energy, walks;
} creature;

static creature blob = {.energy = FULL_ENERGY};
static stance_chart *chart;
static stance_machine *mind;

static void idle(stance_machine *machine, double seconds, void *data) {
    (void)seconds, (void)data;
    const creature *self = stance_machine_user(machine);
    if (stance_machine_state_time(machine) >= 0.8)
        stance_machine_change(machine, self->energy > 0 ? "Walk" : "Sleep", NULL);
}

static void choose_goal(stance_machine *machine, void *data) {
    (void)data;
    creature *self = stance_machine_user(machine);
    self->goal_x = 6 * stance_machine_random(machine) - 3;
    self->goal_z = 4 * stance_machine_random(machine) - 2;
    self->heading = atan2(self->goal_x - self->x, self->goal_z - self->z);
}

static void walk(stance_machine *machine, double seconds, void *data) {
    (void)data;
    creature *self = stance_machine_user(machine);
    double left = hypot(self->goal_x - self->x, self->goal_z - self->z), step = 2 * seconds;
    self->x += sin(self->heading) * fmin(step, left);
    self->z += cos(self->heading) * fmin(step, left);
    if (left <= step) {
        self->energy--;
        self->walks++;
        stance_machine_change(machine, "Idle", NULL); /* made once this callback returns */
    }
}

static void wake(stance_machine *machine, void *data) {
    (void)data;
    creature *self = stance_machine_user(machine);
    self->energy = FULL_ENERGY;
    kit_log(KIT_GREEN, "Sleep's exit callback restored its energy");
}

static void start(void) {
    chart = kit_need(
        stance_chart_create(&(stance_chart_desc){.name = "Creature", .allocator = kit_allocator}));
    stance_chart_add_state(chart, &(stance_state_desc){.name = "Idle", .update = idle});
    stance_chart_add_state(
        chart, &(stance_state_desc){.name = "Walk", .enter = choose_goal, .update = walk});
    stance_chart_add_state(chart, &(stance_state_desc){.name = "Sleep", .exit = wake});
    stance_chart_add_rule(chart, &(stance_rule_desc){.from = "Sleep", .to = "Idle", .after = 5});
    stance_chart_add_rule(chart,
                          &(stance_rule_desc){.from = "Sleep", .to = "Idle", .event = "poke"});

    mind = kit_need(stance_machine_create(chart, &blob));
    stance_machine_start(mind);
}

static void tick(void) {
    if (kit_pressed(SDLK_SPACE))
        stance_machine_send(mind, "poke", NULL);
    stance_machine_update(mind, KIT_STEP);
}

static void stop(void) {
    stance_machine_destroy(mind);
    stance_chart_destroy(chart);
}

static stance_vec3 on_body(double angle, double out, double height) {
    return kit_xyz(blob.x + out * sin(angle), height, blob.z + out * cos(angle));
}

static void draw(double fraction) {
    bool asleep = stance_machine_is_active(mind, "Sleep");
    bool walking = stance_machine_is_active(mind, "Walk");
    double time = stance_machine_state_time(mind) + fraction * KIT_STEP;
    double hop = walking ? 0.3 * fabs(sin(8 * time)) : 0, facing = walking ? blob.heading : 0;
    double height = (asleep ? 0.7 : 1) + 0.04 * sin(3 * time), width = 1.1 / sqrt(height);

    kit_scene(kit_xyz(0, 5, 9), kit_xyz(0, 0.5, 0), 0x7fa862, asleep ? 0.5 : 1);
    kit_solid(KIT_BALL, on_body(0, 0, hop + height / 2), kit_xyz(width, height, width), 0xff9440);
    for (int side = -1; side <= 1; side += 2) {
        double eye = facing + 0.38 * side, level = hop + 0.72 * height;
        kit_solid(KIT_CONE, on_body(facing + 1.5 * side, 0.3, hop + height + 0.05),
                  kit_xyz(0.26, 0.45, 0.26), 0xe0702a);
        kit_ball(on_body(eye, 0.4 * width, level), asleep ? 0.05 : 0.14, KIT_WHITE);
        kit_solid(KIT_BALL, on_body(eye, 0.4 * width + 0.1, level + 0.03),
                  kit_xyz(0.14, asleep ? 0.03 : 0.14, 0.14), KIT_DARK);
    }
    if (walking)
        kit_solid(KIT_CYLINDER, kit_xyz(blob.goal_x, 0, blob.goal_z), kit_xyz(0.4, 0.04, 0.4),
                  KIT_GOLD);
    for (int i = 0; i < 6; i++)
        kit_tree(2.3 * i - 6, -3.6 - i % 2, 2.2 + 0.4 * (i % 3), 0x3f8f55);
    kit_label(on_body(0, 0, 1.7), KIT_GOLD, "%s", asleep ? "z z Z" : stance_machine_current(mind));
    kit_show_machine(mind);
    kit_meter("energy", (double)blob.energy / FULL_ENERGY, KIT_GREEN);
    kit_value("walks", "%d", blob.walks);
}

static void verify(void) {
    kit_await(kit_in(mind, "Walk"), 1);
    kit_tap(SDLK_SPACE); /* only a sleeper minds a poke */
    kit_check(kit_in(mind, "Walk"));
    kit_await(blob.walks == 1, 5);
    kit_check(hypot(blob.x - blob.goal_x, blob.z - blob.goal_z) < 1e-6);
    kit_wait(0.3);
    kit_photo();
    kit_await(kit_in(mind, "Sleep"), 15);
    kit_check(blob.walks == 3 && blob.energy == 0);
    kit_tap(SDLK_SPACE);
    kit_check(kit_in(mind, "Idle") && blob.energy == FULL_ENERGY);
    kit_await(kit_in(mind, "Sleep"), 20);
    kit_wait(5.1);
    kit_check(kit_in(mind, "Idle") && blob.walks == 6 && blob.energy == FULL_ENERGY);
}

int main(int argc, char **argv) {
    return kit_run(argc, argv,
                   &(kit_example){"creature", "Enter, update and exit: it sleeps after three walks",
                                  "Space=wake it", start, tick, draw, stop, .verify = verify,
                                  .machine = &mind});
}
