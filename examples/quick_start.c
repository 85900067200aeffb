/* The animator alone, with no state machine: give it a speed, ask for actions, read its events. */
#include "kit/kit.h"

#include <string.h>

static const double track_radius = 2.2;

static stance_rig *rig;
static stance_animator *animator;
static double speed, travelled;
static int footsteps, hits, finished, cancelled;

static void start(void) {
    rig = kit_need(stance_figure_create(&(stance_figure_desc){.allocator = kit_allocator}));
    animator = kit_need(stance_animator_create(rig, NULL)); /* finds Idle, Walk and Run by name */
}

static void tick(void) {
    if (kit_pressed(SDLK_SPACE) && !stance_animator_play(animator, "Punch", NULL).ok)
        kit_log(KIT_RED, "refused: the last attack is still playing");
    if (kit_pressed(SDLK_c))
        stance_animator_cancel(animator, NULL);

    speed =
        kit_held(SDLK_r) ? STANCE_FIGURE_RUN_SPEED : kit_held(SDLK_w) * STANCE_FIGURE_WALK_SPEED;
    stance_animator_update(animator, speed, KIT_STEP);
    if (stance_animator_activity(animator) == STANCE_ACTIVITY_ACTION)
        speed = 0;
    travelled += speed * KIT_STEP; /* the animator never moves the character */

    for (stance_anim_event event; stance_animator_poll(animator, &event);) {
        footsteps += strcmp(event.name, "footstep") == 0;
        hits += strcmp(event.name, "hit") == 0;
        finished += event.kind == STANCE_ANIM_FINISHED;
        cancelled += event.kind == STANCE_ANIM_CANCELLED;
        if (event.kind == STANCE_ANIM_MARKER)
            kit_log(KIT_WHITE, "marker %s in %s", event.name,
                    stance_rig_clip(rig, event.clip).name);
    }
}

static void stop(void) {
    stance_animator_destroy(animator);
    stance_rig_destroy(rig);
}

static void draw(double fraction) {
    double angle = (travelled - (1 - fraction) * speed * KIT_STEP) / track_radius - 0.9;
    stance_vec3 at = kit_xyz(track_radius * sin(angle), 0, track_radius * cos(angle));
    kit_scene(kit_xyz(0, 2.6, 7.6), kit_xyz(0, 0.6, 0.4), 0x7fa862, 1);
    kit_solid(KIT_CYLINDER, kit_xyz(0, -0.01, 0), kit_xyz(5.6, 0.03, 5.6), 0xc47a58);
    kit_solid(KIT_CYLINDER, kit_xyz(0, 0, 0), kit_xyz(3.2, 0.04, 3.2), 0x7fa862);
    kit_figure(animator, fraction, (stance_placement){at, (float)(angle + KIT_PI / 2)}, KIT_BLUE);
    kit_label(kit_above(at, 2), KIT_BLUE, "%s",
              stance_activity_name(stance_animator_activity(animator)));
    kit_value("footstep markers", "%d", footsteps);
    kit_value("hit markers", "%d", hits);
    kit_value("attacks finished", "%d", finished);
    kit_value("attacks cancelled", "%d", cancelled);
    kit_show_animator(animator);
}

static void verify(void) {
    kit_hold(SDLK_w, true);
    kit_wait(1);
    kit_check(stance_animator_activity(animator) == STANCE_ACTIVITY_WALK && footsteps == 2);
    kit_hold(SDLK_r, true);
    kit_wait(0.12);
    kit_photo();
    kit_wait(1.2);
    kit_check(stance_animator_activity(animator) == STANCE_ACTIVITY_RUN && footsteps == 6);

    kit_tap(SDLK_SPACE);
    kit_tap(SDLK_SPACE); /* refused */
    kit_wait(1.2);
    kit_check(hits == 1 && finished == 1);
    kit_check(stance_animator_activity(animator) == STANCE_ACTIVITY_RUN);

    kit_hold(SDLK_w, false);
    kit_hold(SDLK_r, false);
    kit_tap(SDLK_SPACE);
    kit_tap(SDLK_c);
    kit_wait(1.2);
    kit_check(hits == 1 && finished == 1 && cancelled == 1);
    kit_check(stance_animator_activity(animator) == STANCE_ACTIVITY_IDLE);
}

int main(int argc, char **argv) {
    return kit_run(argc, argv,
                   &(kit_example){"quick_start", "The animator alone: gaits, actions and markers",
                                  "W=hold to walk|R=hold to run|Space=attack|C=cancel", start, tick,
                                  draw, stop, .verify = verify});
}
