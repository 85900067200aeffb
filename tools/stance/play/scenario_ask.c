#include "play/scenario_ask.h"

#include "play/record.h"

#include "base/caret.h"
#include "base/number.h"
#include "base/text.h"
#include "cli.h"
#include "play/scenario_verbs.h"

#include <inttypes.h>
#include <stance/explain.h>
#include <string.h>

enum { MOST_FAILURES_SHOWN = 10 /* of one step */ };

static bool is_in_group(const cli_population *population, population_group group,
                        const stance_chart *chart) {
    if (group.target)
        return stance_machine_chart(stance_target_machine(population->stage, group.target)) ==
               chart;
    return !group.chart || group.chart == chart;
}

bool scenario_check_expression(const cli_population *population, population_group group,
                               const scenario_step *step) {
    stance_expression_info parsed;
    for (uint32_t i = 0; i < population->block_count; i++) {
        stance_chart *chart = population->blocks[i].chart;
        if (is_in_group(population, group, chart) &&
            stance_chart_parse_expression(chart, step->expression, &parsed).ok)
            return true;
    }
    return false;
}

typedef struct {
    cli_scenario *scenario;
    const scenario_step *step;
    cli_log *log;
    uint32_t asked, failed;
} question;

static void fail_expectation(question *ask, const char *target, const char *why) {
    const scenario_step *step = ask->step;
    record_write(ask->log, &(log_record){target,
                                         "expect_failed",
                                         "FAILED: expect {condition}",
                                         {{"condition", step->expression, 0},
                                          {"text", why, 0},
                                          {"line", NULL, (uint64_t)step->line.number}}});
    if (ask->failed++ >= MOST_FAILURES_SHOWN)
        return;
    stn_set_error("before tick %" PRIu64 ", this does not hold for %s", step->tick, target);
    stn_point_at_line(ask->scenario->source.file, step->line,
                      stn_line_place(step->line, step->arguments[0].at).column,
                      stance_last_error());
    cli_fail("%s", stance_last_error());
    for (size_t size; *why; why += size + (why[size] != '\0')) {
        size = strcspn(why, "\n");
        cli_fail("  %.*s", (int)size, why);
    }
}

static void check_expectation(question *ask, stance_machine *machine,
                              const stance_expression_info *condition, const char *target) {
    if (stance_machine_evaluate(machine, condition) != 0)
        return;
    stance_state_id current = stance_machine_current_id(machine);
    const char *state =
        current ? stance_chart_state_path(stance_machine_chart(machine), current) : "no state";
    stn_writer why = {.allocator = &cli_heap};
    (void)stance_machine_describe_condition(machine, condition, stn_writer_sink(&why));
    stn_write_bytes(&why, "it is in ", strlen("it is in "));
    stn_write_bytes(&why, state, strlen(state) + 1);
    fail_expectation(ask, target, why.failed ? "" : (const char *)why.bytes);
    stn_writer_release(&why);
}

/* Most numbers come from floats, whose last digits as doubles would only be noise. */
static void print_value(question *ask, double value, const char *target) {
    stn_digits digits = value == (double)(float)value && value != floor(value)
                            ? stn_float_text((float)value)
                            : stn_number_text(value);
    record_write(ask->log, &(log_record){target,
                                         "print",
                                         "{expression} is {text}",
                                         {{"text", digits.text, 0},
                                          {"expression", ask->step->expression, 0}}});
}

static stance_chart *chart_of(const cli_population *population, const stance_machine *machine) {
    for (uint32_t i = 0; i < population->block_count; i++)
        if (population->blocks[i].chart == stance_machine_chart(machine))
            return population->blocks[i].chart;
    return NULL;
}

static void ask_targets(question *ask, const cli_population *population, bool expects) {
    const target_list *targets = &ask->scenario->targets;
    stance_chart *parsed_for = NULL;
    stance_expression_info parsed = {0};
    for (uint32_t i = 0; i < targets->count; i++) {
        if (!scenario_ready_target(ask->step, population->stage, targets->items[i]))
            continue;
        stance_machine *machine = stance_target_machine(population->stage, targets->items[i]);
        stance_chart *chart = chart_of(population, machine);
        if (chart != parsed_for &&
            (!chart || !stance_chart_parse_expression(chart, ask->step->expression, &parsed).ok))
            parsed.text = NULL;
        parsed_for = chart;
        if (!parsed.text)
            continue;
        target_label label = log_label(ask->log, targets->items[i]);
        ask->asked++;
        if (expects)
            check_expectation(ask, machine, &parsed, label.text);
        else
            print_value(ask, stance_machine_evaluate(machine, &parsed), label.text);
    }
}

void scenario_ask(cli_scenario *scenario, const scenario_step *step,
                  const cli_population *population, cli_log *log) {
    question ask = {.scenario = scenario, .step = step, .log = log};
    bool expects = strcmp(step->verb->name, "expect") == 0;
    log_settle(log);
    ask_targets(&ask, population, expects);
    if (ask.asked == 0 && expects)
        fail_expectation(&ask, step->target.text, "no such target is on the stage now");
    if (ask.failed > MOST_FAILURES_SHOWN)
        cli_fail("  and for %" PRIu32 " more targets", ask.failed - MOST_FAILURES_SHOWN);
    scenario->expectations += expects;
    scenario->failures += ask.failed > 0;
}
