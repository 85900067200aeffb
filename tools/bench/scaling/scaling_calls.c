/* The `scaling` jobs that are calls on a stage. */
#include "scaling.h"

#include <stance/basic.h>
#include <stance/stage.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CALL_TICKS = 4, NAME_SIZE = 32 };

typedef struct {
    stance_chart *chart;
    stance_stage *stage;
    bool ok;
    double started;
} job;

static stance_chart *idle_chart(const char *name) {
    stance_chart *chart = stance_chart_create(&(stance_chart_desc){.name = name});
    if (chart && stance_chart_add_state(chart, &(stance_state_desc){.name = "Idle"}).ok)
        return chart;
    stance_chart_destroy(chart);
    return NULL;
}

static const char *numbered(char text[NAME_SIZE], const char *stem, uint32_t number) {
    (void)snprintf(text, NAME_SIZE, "%s%u", stem, (unsigned)number);
    return text;
}

/* The targets' handles count from 1, and each is named after its handle. */
static job start_job(uint32_t targets) {
    job self = {.chart = idle_chart("Unit"), .stage = stance_stage_create(NULL)};
    char name[NAME_SIZE];
    self.ok = self.chart && self.stage;
    for (uint32_t i = 1; self.ok && i <= targets; i++)
        self.ok = stance_stage_spawn(self.stage, self.chart,
                                     &(stance_spawn){.name = numbered(name, "unit", i)});
    self.ok = self.ok && stance_stage_tick(self.stage).ok;
    self.started = bench_nanoseconds();
    return self;
}

static double finish_job(job *self, uint32_t items) {
    double cost = (bench_nanoseconds() - self->started) / items;
    stance_stage_destroy(self->stage);
    stance_chart_destroy(self->chart);
    return self->ok ? cost : -1;
}

double bench_cost_of_set_held(uint32_t n) {
    job self = start_job(n);
    for (int tick = 0; self.ok && tick < CALL_TICKS; tick++) {
        for (stance_target target = 1; target <= (stance_target)n; target++)
            self.ok &= stance_target_set_held(self.stage, target, "fire", tick % 2 == 0).ok;
        self.ok &= stance_stage_tick(self.stage).ok;
    }
    return finish_job(&self, n * CALL_TICKS);
}

/* A physics engine gives its contacts in no particular order. */
double bench_cost_of_set_contact(uint32_t n) {
    job self = start_job(n + 1);
    for (int tick = 0; self.ok && tick < CALL_TICKS; tick++) {
        for (uint32_t i = 0; i < n; i++) {
            stance_target target = (stance_target)((uint64_t)i * 7919 % n + 1);
            self.ok &= stance_stage_set_contact(self.stage, target, target + 1, tick % 2 == 0).ok;
        }
        self.ok &= stance_stage_tick(self.stage).ok;
    }
    return finish_job(&self, n * CALL_TICKS);
}

double bench_cost_of_tags(uint32_t n) {
    job self = start_job(n);
    char tag[NAME_SIZE];
    for (uint32_t i = 1; self.ok && i <= n; i++)
        self.ok = stance_target_set_tag(self.stage, (stance_target)i, numbered(tag, "tag", i)).ok;
    return finish_job(&self, n);
}

/* One target among many has a new tag each time. */
double bench_cost_of_passing_tags(uint32_t n) {
    job self = start_job(n);
    char tag[NAME_SIZE];
    for (uint32_t i = 0; self.ok && i < n; i++)
        self.ok =
            stance_target_set_tag(self.stage, 1, numbered(tag, "tag", i % STANCE_MAX_TAGS)).ok;
    return finish_job(&self, n);
}

/* Every target touches the next, and they are removed one a call, with a tick now and then. */
double bench_cost_of_removals(uint32_t n) {
    job self = start_job(n);
    for (stance_target target = 1; self.ok && target < (stance_target)n; target++)
        self.ok = stance_stage_set_contact(self.stage, target, target + 1, true).ok;
    uint32_t period = n > CALL_TICKS ? n / CALL_TICKS : 1;
    for (uint32_t i = 1; self.ok && i <= n; i++)
        self.ok = stance_stage_remove(self.stage, (stance_target)i).ok &&
                  (i % period != 0 || stance_stage_tick(self.stage).ok);
    return finish_job(&self, n);
}

double bench_cost_of_find(uint32_t n) {
    job self = start_job(n);
    char name[NAME_SIZE];
    for (uint32_t i = 1; self.ok && i <= n; i++)
        self.ok = stance_stage_find(self.stage, numbered(name, "unit", i)) == (stance_target)i;
    return finish_job(&self, n);
}

double bench_cost_of_missed_find(uint32_t n) {
    job self = start_job(n);
    for (uint32_t i = 0; self.ok && i < n; i++)
        self.ok = stance_stage_find(self.stage, "unit_boss") == 0;
    return finish_job(&self, n);
}

typedef struct {
    char *bytes;
    size_t size;
} kept_save;

static bool keep_save(const void *bytes, size_t size, void *data) {
    kept_save *save = data;
    save->bytes = malloc(size);
    save->size = size;
    return save->bytes && memcpy(save->bytes, bytes, size);
}

static bool save_and_load(stance_stage *stage, kept_save *save) {
    return stance_stage_save(stage, (stance_sink){keep_save, save}, NULL).ok &&
           stance_stage_load(stage, save->bytes, save->size).ok;
}

/* Spawns one target of each chart, saves, and loads. */
double bench_cost_of_charts(uint32_t n) {
    stance_chart *charts[STANCE_MAX_CHARTS];
    char name[NAME_SIZE];
    kept_save save = {0};
    for (uint32_t i = 0; i < n; i++)
        charts[i] = idle_chart(numbered(name, "Chart", i));
    job self = start_job(0);
    for (uint32_t i = 0; self.ok && i < n; i++)
        self.ok = charts[i] && stance_stage_spawn(self.stage, charts[i], NULL);
    self.ok = self.ok && save_and_load(self.stage, &save);
    double cost = finish_job(&self, n);
    free(save.bytes);
    for (uint32_t i = 0; i < n; i++)
        stance_chart_destroy(charts[i]);
    return cost;
}

/* Each target brings a rig of its own. They are spawned, saved, loaded and removed. */
double bench_cost_of_rigs(uint32_t n) {
    stance_rig *rigs[STANCE_MAX_CHARTS];
    kept_save save = {0};
    for (uint32_t i = 0; i < n; i++)
        rigs[i] = stance_rig_create(&(stance_rig_desc){0});
    job self = start_job(0);
    for (uint32_t i = 0; self.ok && i < n; i++)
        self.ok =
            rigs[i] && stance_stage_spawn(self.stage, self.chart, &(stance_spawn){.rig = rigs[i]});
    self.ok = self.ok && save_and_load(self.stage, &save);
    double cost = finish_job(&self, n);
    free(save.bytes);
    for (uint32_t i = 0; i < n; i++)
        stance_rig_destroy(rigs[i]);
    return cost;
}

double bench_cost_of_script_blocks(uint32_t n) {
    enum { BLOCK_SIZE = 96 };
    static char text[STANCE_MAX_CHARTS * BLOCK_SIZE];
    size_t size = 0;
    for (uint32_t i = 0; i < n; i++)
        size += (size_t)snprintf(text + size, BLOCK_SIZE,
                                 "STATE Block%u\n VAR hp\n A: WHEN hp > 1 GOTO B\n B:\nENDSTATE\n",
                                 (unsigned)i);
    double started = bench_nanoseconds();
    stance_script *script = stance_script_load(text, size, NULL);
    double cost = script ? (bench_nanoseconds() - started) / n : -1;
    stance_script_destroy(script);
    return cost;
}
