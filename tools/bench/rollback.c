/* A frame of rollback: restore, run eight ticks with a snapshot after each, and hash. */
#include "bench.h"
#include "brawler.h"

#include <stance/figure.h>
#include <stdlib.h>

enum {
    ROLLBACK_CHARACTERS = 1000,
    ROLLBACK_SIDE = 32,
    ROLLBACK_TICKS = 8,
    ROLLBACK_WARM_UP = 120,
    ROLLBACK_FRAMES = 200
};

typedef enum { PART_RESTORE, PART_TICKS, PART_SNAPSHOTS, PART_HASH, PART_WHOLE, PARTS } frame_part;

typedef struct {
    stance_stage *stage, *straight;
    char *ring; /* ROLLBACK_TICKS + 1 snapshots, by their ticks */
    size_t room;
    double ns[PARTS][ROLLBACK_FRAMES];
    double lap_started;
} rollback;

static stance_stage *open_brawl(stance_chart *chart, uint32_t count) {
    stance_stage *stage = stance_stage_create(&(stance_stage_desc){.on_fault = stance_fault_abort});
    bool ok = stage != NULL;
    for (uint32_t i = 0; ok && i < count; i++) {
        uint32_t rank = i / ROLLBACK_SIDE;
        stance_vec3 at = {(float)(i % ROLLBACK_SIDE) * 3, 0, (float)rank * 3};
        ok = stance_stage_spawn(stage, chart, &(stance_spawn){.position = at}) != 0;
    }
    for (int tick = 0; ok && tick < ROLLBACK_WARM_UP; tick++)
        ok = stance_stage_tick(stage).ok;
    if (!ok)
        stance_stage_destroy(stage);
    return ok ? stage : NULL;
}

static char *snapshot_for(const rollback *self, uint64_t tick) {
    return self->ring + tick % (ROLLBACK_TICKS + 1) * self->room;
}

static bool keep_snapshot(rollback *self) {
    char *snapshot = snapshot_for(self, stance_stage_ticks(self->stage));
    return stance_stage_snapshot(self->stage, snapshot, self->room).ok;
}

static void end_lap(rollback *self, frame_part part, int frame) {
    double now = bench_nanoseconds();
    self->ns[part][frame] += now - self->lap_started;
    self->ns[PART_WHOLE][frame] += now - self->lap_started;
    self->lap_started = now;
}

static bool roll_back(rollback *self, int frame, uint64_t *hash) {
    const char *from = snapshot_for(self, ROLLBACK_WARM_UP + (uint64_t)frame);
    self->lap_started = bench_nanoseconds();
    bool ok = stance_stage_restore(self->stage, from, self->room).ok;
    end_lap(self, PART_RESTORE, frame);
    for (int tick = 0; ok && tick < ROLLBACK_TICKS; tick++) {
        ok = stance_stage_tick(self->stage).ok;
        end_lap(self, PART_TICKS, frame);
        ok = ok && keep_snapshot(self);
        end_lap(self, PART_SNAPSHOTS, frame);
    }
    *hash = stance_stage_hash(self->stage);
    end_lap(self, PART_HASH, frame);
    return ok;
}

static bool race_rollback(rollback *self, uint32_t count) {
    static const char *const scenes[PARTS] = {"rollback-restore", "rollback-ticks",
                                              "rollback-snapshots", "rollback-hash", "rollback"};
    int frames = bench_is_quick() ? ROLLBACK_FRAMES / 20 : ROLLBACK_FRAMES;
    uint64_t hash = 0;
    bool ok = keep_snapshot(self);
    for (int frame = 0; ok && frame < frames; frame++)
        ok = roll_back(self, frame, &hash);
    while (ok && stance_stage_ticks(self->straight) < stance_stage_ticks(self->stage))
        ok = stance_stage_tick(self->straight).ok;
    if (!ok)
        return bench_fail("%s", stance_last_error());
    if (hash != stance_stage_hash(self->straight))
        return bench_fail("rolling back and running straight did not play the same game");
    double bytes = (double)stance_stage_snapshot_size(self->stage) / count;
    for (int part = 0; part < PARTS; part++)
        bench_report(&(bench_result){.scene = scenes[part],
                                     .unit = "a character a frame",
                                     .ns = bench_median(self->ns[part], (size_t)frames) / count,
                                     .bytes = part == PART_SNAPSHOTS ? bytes : 0});
    return true;
}

bool bench_rollback(const char *scene) {
    (void)scene;
    uint32_t count = bench_is_quick() ? ROLLBACK_CHARACTERS / 10 : ROLLBACK_CHARACTERS;
    rollback self = {0};
    stance_rig *rig = stance_figure_create(NULL);
    stance_chart *chart = stance_chart_create(&(stance_chart_desc){.name = "Brawler"});
    if (rig && chart && bench_build_brawler(chart, rig)) {
        self.stage = open_brawl(chart, count);
        self.straight = open_brawl(chart, count);
    }
    if (self.stage && self.straight) {
        self.room = 2 * stance_stage_snapshot_size(self.stage);
        self.ring = calloc(ROLLBACK_TICKS + 1, self.room);
    }
    bool ok = self.ring ? race_rollback(&self, count) : bench_fail("%s", stance_last_error());
    free(self.ring);
    stance_stage_destroy(self.stage);
    stance_stage_destroy(self.straight);
    stance_chart_destroy(chart);
    stance_rig_destroy(rig);
    return ok;
}
