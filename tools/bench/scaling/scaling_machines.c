/* The `scaling` jobs that crowd a machine, or give each machine something of its own. */
#include "scaling.h"

#include <stance/stage.h>
#include <stdio.h>
#include <stdlib.h>

enum { MACHINE_TICKS = 4, RULE_CALLS = 2000 };

typedef struct {
    stance_chart *chart;
    stance_stage *stage;
    uint32_t count;
    bool ok;
    double started;
} machine_job;

static stance_machine *machine_at(const machine_job *job, uint32_t index) {
    return stance_target_machine(job->stage, (stance_target)index + 1);
}

/* Each goes from one state to the other on the event "flip". Handles count from 1. */
static machine_job start_machines(uint32_t count, uint32_t event_capacity) {
    machine_job job = {
        .chart = stance_chart_create(&(stance_chart_desc){.event_capacity = event_capacity}),
        .stage = stance_stage_create(NULL),
        .count = count};
    job.ok = job.chart && job.stage &&
             stance_chart_add_state(job.chart, &(stance_state_desc){.name = "A"}).ok &&
             stance_chart_add_state(job.chart, &(stance_state_desc){.name = "B"}).ok &&
             stance_chart_add_rule(job.chart, &(stance_rule_desc){.to = "A", .event = "flip"}).ok &&
             stance_chart_add_rule(job.chart, &(stance_rule_desc){.to = "B", .event = "flip"}).ok &&
             stance_chart_add_rule(job.chart, &(stance_rule_desc){.to = "B", .after = 100}).ok;
    for (uint32_t i = 0; job.ok && i < count; i++)
        job.ok = stance_stage_spawn(job.stage, job.chart, NULL);
    job.ok = job.ok && stance_stage_tick(job.stage).ok;
    job.started = bench_nanoseconds();
    return job;
}

static double finish_machines(const machine_job *job, uint32_t items) {
    stance_stage_destroy(job->stage);
    double cost = (bench_nanoseconds() - job->started) / items;
    stance_chart_destroy(job->chart);
    return job->ok ? cost : -1;
}

/* The mailboxes are opened last first, which a sorted list would like least. */
double bench_cost_of_mail(uint32_t n) {
    machine_job job = start_machines(n, 0);
    for (int tick = 0; job.ok && tick < MACHINE_TICKS; tick++) {
        for (uint32_t i = n; i-- > 0;)
            job.ok &= stance_mailbox_post(stance_machine_open_mailbox(machine_at(&job, i), 0),
                                          "flip", NULL)
                          .ok;
        job.ok &= stance_stage_tick(job.stage).ok;
    }
    return finish_machines(&job, n * MACHINE_TICKS);
}

static void count_notice(const stance_machine *machine, const stance_notice *notice, void *count) {
    (void)machine, (void)notice;
    ++*(uint32_t *)count;
}

double bench_cost_of_observers(uint32_t n) {
    enum { NOTICES_OF_A_FLIP = 3 };
    machine_job job = start_machines(n, 0);
    uint32_t heard = 0;
    for (uint32_t i = 0; job.ok && i < n; i++)
        job.ok = stance_machine_add_observer(machine_at(&job, i), count_notice, &heard).ok;
    for (int tick = 0; job.ok && tick < MACHINE_TICKS; tick++) {
        for (uint32_t i = 0; i < n; i++)
            job.ok &= stance_machine_post(machine_at(&job, i), "flip", NULL).ok;
        job.ok &= stance_stage_tick(job.stage).ok;
    }
    job.ok &= heard == n * MACHINE_TICKS * NOTICES_OF_A_FLIP;
    return finish_machines(&job, n * MACHINE_TICKS);
}

/* Only the last is wanted, so each of the others has to look ahead to it. */
double bench_cost_of_waiting_events(uint32_t n) {
    machine_job job = start_machines(1, n);
    for (int tick = 0; job.ok && tick < MACHINE_TICKS; tick++) {
        for (uint32_t i = 1; i <= n; i++)
            job.ok &= stance_machine_post(machine_at(&job, 0), i < n ? "noise" : "flip", NULL).ok;
        job.ok &= stance_stage_tick(job.stage).ok;
    }
    return finish_machines(&job, n * MACHINE_TICKS);
}

/* One state has `n` rules, each with an event of its own. An event is posted on every tick. */
double bench_cost_of_event_rules(uint32_t n) {
    machine_job job = start_machines(1, 0);
    char(*names)[16] = calloc(n, sizeof *names);
    job.ok &= names != NULL;
    for (uint32_t i = 0; job.ok && i < n; i++) {
        (void)snprintf(names[i], sizeof *names, "e%u", (unsigned)i);
        job.ok =
            stance_chart_add_rule(
                job.chart,
                &(stance_rule_desc){.from = "A", .to = "A", .event = names[i], .reenter = true})
                .ok;
    }
    job.ok = job.ok && stance_stage_tick(job.stage).ok;
    job.started = bench_nanoseconds();
    for (uint32_t i = 0; job.ok && i < RULE_CALLS; i++)
        job.ok = stance_machine_post(machine_at(&job, 0), names[i * 7919 % n], NULL).ok &&
                 stance_stage_tick(job.stage).ok;
    free((void *)names);
    return finish_machines(&job, RULE_CALLS);
}
