/* Rollback netcode. Two stages stand for two players' computers. Each hears the other's buttons
 * late and guesses meanwhile. When a guess was wrong, it restores a snapshot and plays forward. */
#include "kit/kit.h"

#include <stance/basic.h>
#include <stdlib.h>

enum { DELAY = 12, HISTORY = 600 }; /* ticks */
enum { LEFT = 1, RIGHT = 2, PUNCH = 4 };

typedef struct {
    void *snapshot; /* from just before the tick */
    size_t size;
    int buttons[2]; /* the other player's may be a guess */
    uint64_t hash;  /* from just after */
} moment;

typedef struct {
    stance_stage *stage;
    stance_target fighters[2];
    moment past[HISTORY];
    int rollbacks;
    long last_rollback;
} peer;

static stance_script *script;
static peer peers[2];
static long now, furthest, agreed, disagreed;

static moment *at(int who, long tick) {
    return &peers[who].past[tick % HISTORY];
}

static void start(void) {
    script = kit_need(stance_script_load_file(
        kit_path("rollback.bas"),
        &(stance_script_desc){.load_model = kit_load_rig, .allocator = kit_allocator}));
    for (peer *self = peers; self < peers + 2; self++) {
        self->stage =
            kit_need(stance_stage_create(&(stance_stage_desc){.allocator = kit_allocator}));
        for (int i = 0; i < 2; i++)
            self->fighters[i] = stance_stage_spawn(
                self->stage, stance_script_chart(script, 0),
                &(stance_spawn){.position.x = i ? 1.4f : -1.4f, .yaw = i ? -1.57f : 1.57f});
        for (int i = 0; i < 2; i++) {
            stance_target_set(self->stage, self->fighters[i], "foe", self->fighters[!i]);
            stance_target_set(self->stage, self->fighters[i], "ahead", i ? -1 : 1);
        }
    }
}

/* The other player's buttons: what has arrived for that tick, or else the latest that has. */
static int heard(int who, long tick) {
    long known = tick < now - DELAY ? tick : now - DELAY;
    return known < 0 ? 0 : at(!who, known)->buttons[!who];
}

static void simulate(int who, long tick) {
    stance_stage *stage = peers[who].stage;
    moment *then = at(who, tick);
    then->size = stance_stage_snapshot_size(stage);
    then->snapshot = kit_need(realloc(then->snapshot, then->size));
    kit_ok(stance_stage_snapshot(stage, then->snapshot, then->size));
    then->buttons[!who] = heard(who, tick);
    for (int i = 0; i < 2; i++) {
        stance_target_set_held(stage, peers[who].fighters[i], "left", then->buttons[i] & LEFT);
        stance_target_set_held(stage, peers[who].fighters[i], "right", then->buttons[i] & RIGHT);
        stance_target_set_held(stage, peers[who].fighters[i], "punch", then->buttons[i] & PUNCH);
    }
    stance_stage_tick(stage);
    then->hash = stance_stage_hash(stage);
}

static void go_back(int who, long tick) {
    kit_ok(stance_stage_restore(peers[who].stage, at(who, tick)->snapshot, at(who, tick)->size));
}

static void advance(int who, int buttons) {
    long arrived = now - DELAY, from = now;
    if (arrived >= 0 && at(who, arrived)->buttons[!who] != heard(who, arrived)) {
        go_back(who, from = arrived);
        peers[who].rollbacks++;
        peers[who].last_rollback = now;
    }
    at(who, now)->buttons[who] = buttons;
    while (from <= now)
        simulate(who, from++);
}

/* What the second player presses, in a round of 170 ticks. */
static int habit_at(long tick) {
    if (tick < 80)
        return tick < 70 ? LEFT : PUNCH;
    return tick > 135 ? RIGHT : 0;
}

static void tick(void) {
    if (kit_held(SDLK_r)) {
        for (int i = 0; i < 2 && now > 0 && furthest - now < HISTORY - DELAY - 1; i++) {
            go_back(0, --now);
            go_back(1, now);
        }
        return;
    }
    advance(0, kit_held(SDLK_LEFT) * LEFT | kit_held(SDLK_RIGHT) * RIGHT |
                   kit_held(SDLK_SPACE) * PUNCH);
    advance(1, habit_at(now % 170));
    if (now >= DELAY && at(0, now - DELAY)->hash == at(1, now - DELAY)->hash)
        agreed++;
    else if (now >= DELAY)
        disagreed++;
    furthest = ++now > furthest ? now : furthest;
}

static void stop(void) {
    for (int who = 0; who < 2; who++) {
        stance_stage_destroy(peers[who].stage);
        for (int i = 0; i < HISTORY; i++)
            free(peers[who].past[i].snapshot);
    }
    stance_script_destroy(script);
}

static const stance_machine *fighter(int who, int i) {
    return stance_target_machine(peers[who].stage, peers[who].fighters[i]);
}

static double score(int who, int i) {
    return stance_machine_get(fighter(who, i), "score");
}

static void draw(double fraction) {
    (void)fraction;
    kit_scene(kit_xyz(0, 3.4, 11), kit_xyz(0, 1.2, 0), 0x7f8aa3, kit_held(SDLK_r) ? 0.55 : 1);
    for (int who = 0; who < 2; who++) {
        const peer *self = &peers[who];
        float x = who ? 2.5f : -2.5f;
        bool just_now = self->rollbacks && labs(now - self->last_rollback) < 8;
        kit_solid(KIT_BOX, kit_xyz(x, 0.1, 0), kit_xyz(4.5, 0.2, 2.4),
                  just_now ? KIT_GOLD : KIT_WHITE);
        for (int i = 0; i < 2; i++) {
            stance_placement place = stance_target_placement(self->stage, self->fighters[i], 1);
            place.position = kit_xyz(place.position.x + x, 0.2, 0);
            kit_figure(stance_target_animator(self->stage, self->fighters[i]), 1, place,
                       i ? KIT_RED : KIT_BLUE);
        }
        kit_label(kit_xyz(x, 0, 2), who ? KIT_RED : KIT_BLUE, "%s screen  %.0f : %.0f",
                  who ? "Red's" : "Your", score(who, 0), score(who, 1));
        kit_label(kit_xyz(x, 0, 3), KIT_GOLD, "%s, %s", stance_machine_current(fighter(who, 0)),
                  stance_machine_current(fighter(who, 1)));
    }
    if (kit_held(SDLK_r))
        kit_title(110, 5, KIT_WHITE, "<< REWIND");
    kit_value("tick", "%ld", now);
    kit_value("input delay", "%d ms", 1000 * DELAY / 60);
    kit_value("rollbacks", "%d and %d", peers[0].rollbacks, peers[1].rollbacks);
    for (int who = 0; who < 2 && now > DELAY; who++)
        kit_value(who ? "Red's hash" : "your hash", "%08x",
                  (unsigned)at(who, now - DELAY - 1)->hash);
    kit_value("ticks equal", "%ld", agreed);
    kit_value("ticks unequal", "%ld", disagreed);
}

static void brawl(int rounds) {
    for (int i = 0; i < rounds; i++) {
        kit_hold(SDLK_RIGHT, true);
        kit_wait(0.7);
        kit_hold(SDLK_RIGHT, false);
        kit_tap(SDLK_SPACE);
        kit_wait(0.25);
    }
}

static void verify(void) {
    brawl(1);
    kit_photo();
    kit_check(stance_stage_hash(peers[0].stage) == stance_stage_hash(peers[1].stage));
    kit_tap(SDLK_LEFT); /* which Red has yet to hear of */
    kit_check(stance_stage_hash(peers[0].stage) != stance_stage_hash(peers[1].stage));
    brawl(6);
    kit_wait(6); /* and let Red have a turn */
    kit_check(peers[0].rollbacks > 10 && peers[1].rollbacks > 10);
    kit_check(score(0, 0) > 0 && score(0, 1) > 0);
    kit_check(agreed == now - DELAY && disagreed == 0);

    long then = now - 120;
    uint64_t hash = at(0, then - 1)->hash;
    kit_hold(SDLK_r, true);
    kit_wait(1);
    kit_check(now == then && stance_stage_hash(peers[0].stage) == hash);
    kit_wait(6); /* to the oldest snapshot */
    kit_hold(SDLK_r, false);
    kit_wait(0.4);
    brawl(4);
    kit_check(disagreed == 0);
}

int main(int argc, char **argv) {
    return kit_run(argc, argv,
                   &(kit_example){"rollback", "Two copies of a fight guess, roll back and agree",
                                  "Left Right=walk|Space=punch|R=hold to rewind", start, tick, draw,
                                  stop, .verify = verify});
}
