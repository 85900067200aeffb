/* A creature that idles, walks somewhere, and sleeps after three walks. The event "wake" wakes it.
 * creature.bas and creature.luau are the same creature, and give the same log from the same seed.
 *
 * Usage: creature SEED TICKS */
#include <stance/stage.h>

#include <stdio.h>
#include <stdlib.h>

static double between(stance_machine *machine, double low, double high) {
    return low + (high - low) * stance_machine_random(machine);
}

static void log_line(const stance_machine *machine, const char *kind, const char *text) {
    unsigned long long tick = stance_stage_ticks(stance_machine_stage(machine));
    printf("%llu %s %s\n", tick, kind, text);
}

static void idle(stance_machine *machine, void *data) {
    (void)data;
    stance_machine_set(machine, "rest", between(machine, 0.5, 1.5));
}

static void walk(stance_machine *machine, void *data) {
    (void)data;
    int walks = (int)stance_machine_get(machine, "walks") + 1;
    stance_machine_set(machine, "walks", walks);
    stance_motion motion = {.speed = 2, .face = true};
    motion.to.x = (float)between(machine, -3, 3);
    motion.to.z = (float)between(machine, -3, 3);
    stance_target_move(stance_machine_stage(machine), stance_machine_target(machine), &motion);
    char text[32];
    snprintf(text, sizeof text, "walk %d", walks);
    log_line(machine, "print", text);
}

static void wake(stance_machine *machine, void *data) {
    (void)data;
    stance_machine_set(machine, "walks", 0);
    log_line(machine, "print", "rested");
}

static void log_change(const stance_machine *machine, const stance_notice *notice, void *data) {
    if (notice->kind == STANCE_NOTICE_ENTER || notice->kind == STANCE_NOTICE_EXIT)
        log_line(machine, notice->kind == STANCE_NOTICE_ENTER ? "enter" : "exit",
                 stance_chart_state_name(data, notice->state));
}

int main(int count, char **arguments) {
    if (count != 3) {
        fputs("Usage: creature SEED TICKS\n", stderr);
        return 2;
    }
    stance_chart *chart = stance_chart_create(&(stance_chart_desc){.name = "Creature"});
    stance_chart_add_variable(chart, &(stance_variable_desc){.name = "rest"});
    stance_chart_add_variable(chart, &(stance_variable_desc){.name = "walks", .integer = true});
    stance_chart_add_state(chart, &(stance_state_desc){.name = "Idle", .enter = idle});
    stance_chart_add_state(chart, &(stance_state_desc){.name = "Walk", .enter = walk});
    stance_chart_add_state(chart, &(stance_state_desc){.name = "Sleep", .exit = wake});
    const stance_rule_desc rules[] = {
        {.from = "Idle", .to = "Sleep", .when = "walks >= 3"},
        {.from = "Idle", .to = "Walk", .when = "time >= rest"},
        {.from = "Walk", .to = "Idle", .event = "done"},
        {.from = "Sleep", .to = "Idle", .after = 4},
        {.from = "Sleep", .to = "Idle", .event = "wake"},
    };
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
        stance_chart_add_rule(chart, &rules[i]);

    stance_stage *stage =
        stance_stage_create(&(stance_stage_desc){.seed = strtoull(arguments[1], NULL, 10)});
    stance_machine *creature = stance_target_machine(stage, stance_stage_spawn(stage, chart, NULL));
    stance_machine_add_observer(creature, log_change, chart);
    for (long ticks = strtol(arguments[2], NULL, 10); ticks > 0; ticks--)
        stance_stage_tick(stage);

    puts("end");
    stance_stage_destroy(stage);
    stance_chart_destroy(chart);
    return 0;
}
