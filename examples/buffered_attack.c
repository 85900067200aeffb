/* Locks and the queue. An attack commits, two stuns overlap, a move that is asked for meanwhile
 * waits its turn, and death waits for nothing. */
#include "kit/kit.h"

typedef struct {
    const char *name;
    SDL_Keycode key;
    kit_color color;
    double seconds, left;
} stun;

static stun stuns[] = {{"frost", SDLK_f, 0x8fdcff, 2, 0}, {"shock", SDLK_s, KIT_GOLD, 1.2, 0}};
static stance_chart *chart;
static stance_machine *fighter;
static stance_rig *rig;
static stance_animator *animator;

static void play_clip(stance_machine *machine, void *clip) {
    (void)machine;
    stance_animator_play(animator, clip, &(stance_action){.mode = STANCE_PLAY_HOLD});
}

static void end_clip(stance_machine *machine, void *clip) {
    (void)machine, (void)clip;
    stance_animator_cancel(animator, NULL);
}

static void add_state(const char *name, char *clip) {
    stance_chart_add_state(
        chart, &(stance_state_desc){
                   .name = name, .enter = clip ? play_clip : NULL, .exit = end_clip, .data = clip});
}

static void start(void) {
    chart = kit_need(
        stance_chart_create(&(stance_chart_desc){.name = "Fighter", .allocator = kit_allocator}));
    add_state("Idle", NULL);
    add_state("Move", NULL);
    add_state("Attack", "Punch");
    add_state("Stunned", "Hit");
    add_state("Dead", "Death");
    stance_chart_add_lock(chart,
                          &(stance_lock_desc){.state = "Attack", .name = "commit", .seconds = 0.8});
    stance_chart_add_lock(chart, &(stance_lock_desc){.state = "Dead", .name = "for good"});
    stance_chart_add_rule(
        chart,
        &(stance_rule_desc){.sources = STANCE_NAMES("Move", "Attack"), .to = "Idle", .after = 1});
    /* Tried on every update, and blocked for as long as any stun holds its lock. */
    stance_chart_add_rule(chart, &(stance_rule_desc){.from = "Stunned", .to = "Idle"});

    rig = kit_need(stance_figure_create(&(stance_figure_desc){.allocator = kit_allocator}));
    animator = kit_need(stance_animator_create(rig, NULL));
    fighter = kit_need(stance_machine_create(chart, NULL));
    stance_machine_start(fighter);
}

/* Each stun has a lock of its own name, so the first to end does not free the other's. */
static void update_stun(stun *self) {
    bool dead = stance_machine_is_active(fighter, "Dead");
    self->left = dead ? 0 : self->left - KIT_STEP;
    if (kit_pressed(self->key) && !dead) {
        self->left = self->seconds;
        stance_machine_change(fighter, "Stunned", &(stance_request){.force = true});
        stance_machine_lock(fighter, "Stunned", self->name);
    } else if (self->left <= 0) {
        stance_machine_unlock(fighter, "Stunned", self->name);
    }
}

static void tick(void) {
    if (kit_pressed(SDLK_SPACE)) {
        stance_result result = stance_machine_change(fighter, "Attack", NULL);
        if (result.status == STANCE_EXIT_LOCKED)
            kit_log(KIT_RED, "Attack is refused: held by \"%s\"", result.detail);
    }
    if (kit_pressed(SDLK_m))
        stance_machine_queue(fighter, "Move", NULL);
    if (kit_pressed(SDLK_k))
        stance_machine_change(fighter, "Dead", &(stance_request){.force = true});
    if (kit_pressed(SDLK_r) && stance_machine_is_active(fighter, "Dead"))
        stance_machine_change(fighter, "Idle", &(stance_request){.force = true});
    for (int i = 0; i < KIT_COUNT(stuns); i++)
        update_stun(&stuns[i]);

    stance_machine_update(fighter, KIT_STEP);
    stance_animator_update(animator, stance_machine_is_active(fighter, "Move") ? 4 : 0, KIT_STEP);
    for (stance_anim_event event; stance_animator_poll(animator, &event);)
        continue; /* nothing here needs them, but a full buffer is a fault */
}

static void stop(void) {
    stance_machine_destroy(fighter);
    stance_chart_destroy(chart);
    stance_animator_destroy(animator);
    stance_rig_destroy(rig);
}

static void draw(double fraction) {
    kit_scene(kit_xyz(0, 1.9, 5.2), kit_xyz(0, 1.05, 0), 0x7f8aa3, 0.9);
    kit_solid(KIT_CYLINDER, kit_xyz(0, 0, 0), kit_xyz(3, 0.02, 3), 0x4a5572);
    kit_figure(animator, fraction, (stance_placement){.yaw = 0.9f}, KIT_RED);
    kit_label(kit_xyz(0, 2.05, 0), KIT_RED, "%s", stance_machine_current(fighter));
    kit_show_machine(fighter);
    for (int i = 0; i < KIT_COUNT(stuns); i++) {
        kit_meter(stuns[i].name, stuns[i].left / stuns[i].seconds, stuns[i].color);
        for (int spark = 0; spark < 9 && stuns[i].left > 0; spark++) {
            double angle = 2 * KIT_PI * spark / 9 + (i ? 4 : -2) * kit_time();
            kit_ball(kit_xyz(0.5 * sin(angle), 0.6 + 0.7 * i + 0.1 * sin(angle), 0.5 * cos(angle)),
                     0.045, KIT_GLOW | stuns[i].color);
        }
    }
}

static void verify(void) {
    kit_tap(SDLK_SPACE);
    kit_tap(SDLK_m);
    kit_wait(0.7);
    kit_check(kit_in(fighter, "Attack") && stance_machine_has_lock(fighter, "Attack", "commit"));
    kit_wait(0.1);
    kit_check(kit_in(fighter, "Move") && !stance_machine_queued(fighter));

    kit_tap(SDLK_f);
    kit_tap(SDLK_s);
    kit_tap(SDLK_m);
    kit_tap(SDLK_SPACE);
    kit_wait(0.2);
    kit_photo();
    kit_check(stance_machine_lock_count(fighter, "Stunned") == 2);
    kit_wait(1.2);
    kit_check(kit_in(fighter, "Stunned") && stance_machine_lock_count(fighter, "Stunned") == 1);
    kit_wait(0.7);
    kit_check(kit_in(fighter, "Move"));

    kit_tap(SDLK_SPACE);
    kit_tap(SDLK_m);
    kit_tap(SDLK_k);
    kit_check(kit_in(fighter, "Dead") && !stance_machine_queued(fighter));
    kit_tap(SDLK_SPACE);
    kit_tap(SDLK_f);
    kit_check(kit_in(fighter, "Dead"));
    kit_tap(SDLK_r);
    kit_check(kit_in(fighter, "Idle") && stance_machine_lock_count(fighter, NULL) == 0);
}

int main(int argc, char **argv) {
    return kit_run(argc, argv,
                   &(kit_example){"buffered_attack", "Locks, the queue and force",
                                  "Space=attack|M=queue a move|F=frost|S=shock|K=kill|R=revive",
                                  start, tick, draw, stop, .verify = verify, .machine = &fighter});
}
