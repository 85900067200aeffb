#include "play/scenario_verbs.h"

#include "base/text.h"
#include "play/live.h"
#include "play/scenario_ask.h"
#include "play/scenario_words.h"

#include <stance/inspect.h>
#include <string.h>

/* One step, for one of the targets that it reaches. */
struct step_call {
    const cli_population *population;
    stance_stage *stage;
    stance_target target;
    stance_machine *machine;
    const stance_chart *chart;
    const scenario_step *step;
    const char *name; /* the first argument */
    stance_request request;
};

/* The reader has checked it. One that was left out is 0. */
static double number_at(const step_call *call, uint32_t index) {
    double number = 0;
    if (index < call->step->argument_count)
        scenario_read_number(call->step->arguments[index], &number);
    return number;
}

static void values_from(const step_call *call, uint32_t first, double values[STANCE_MAX_VALUES]) {
    for (uint32_t i = 0; i < STANCE_MAX_VALUES; i++)
        values[i] = number_at(call, first + i);
}

static stance_result find_partner(const step_call *call, const char *name, stance_target *partner) {
    population_group group;
    if (!population_find(call->population, name, &group))
        return stn_failure(STANCE_UNKNOWN_NAME);
    *partner = population_partner(call->population, group, call->target);
    return stn_ok();
}

static stance_result apply_set(const step_call *call) {
    double value = 0;
    if (stance_chart_find_symbol(call->chart, call->name).text)
        return stance_machine_set_text(call->machine, call->name, call->step->arguments[1].text);
    if (!scenario_read_number(call->step->arguments[1], &value)) {
        stance_target partner = 0;
        stance_result found = find_partner(call, call->step->arguments[1].text, &partner);
        return found.ok ? stance_machine_set(call->machine, call->name, partner) : found;
    }
    int coordinate = scenario_coordinate(call->chart, call->name);
    if (coordinate < 0)
        return stance_machine_set(call->machine, call->name, value);
    stance_vec3 position = stance_target_position(call->stage, call->target);
    float *const axes[] = {&position.x, &position.y, &position.z};
    if (coordinate == (int)STN_COUNT(axes))
        return stance_target_set_yaw(call->stage, call->target, (float)value);
    *axes[coordinate] = (float)value;
    return stance_target_set_position(call->stage, call->target, position);
}

static stance_result apply_place(const step_call *call) {
    stance_vec3 position = {(float)number_at(call, 0), (float)number_at(call, 1),
                            (float)number_at(call, 2)};
    return stance_target_set_position(call->stage, call->target, position);
}

static stance_result apply_send(const step_call *call) {
    stance_message message = {0};
    values_from(call, 1, message.values);
    return stance_machine_send(call->machine, scenario_event_spelling(call->chart, call->name),
                               &message);
}

static stance_result apply_post(const step_call *call) {
    stance_message message = {.delay = number_at(call, 1)};
    values_from(call, 2, message.values);
    return stance_machine_post(call->machine, scenario_event_spelling(call->chart, call->name),
                               &message);
}

static stance_result apply_press(const step_call *call) {
    return stance_target_press(call->stage, call->target, call->name);
}

static stance_result apply_release(const step_call *call) {
    return stance_target_release(call->stage, call->target, call->name);
}

static stance_result apply_change(const step_call *call) {
    return stance_machine_change(call->machine, call->name, &call->request);
}

static stance_result apply_queue(const step_call *call) {
    return stance_machine_queue(call->machine, call->name, &call->request);
}

static stance_result apply_push(const step_call *call) {
    return stance_machine_push(call->machine, call->name, &call->request);
}

static stance_result apply_pop(const step_call *call) {
    return stance_machine_pop(call->machine, &call->request);
}

/* A path from the top, since a top-level state may share its bare name with a nested one. */
static const char *whole_path(const step_call *call, stance_state_id state) {
    return stance_chart_state_path(call->chart, state) - 1;
}

static stance_result apply_lock(const step_call *call) {
    if (call->step->argument_count > 1)
        return stance_machine_lock(call->machine, call->step->arguments[1].text, call->name);
    stance_state_id current = stance_machine_current_id(call->machine);
    if (!current)
        return stn_refuse(STANCE_UNKNOWN_STATE, "it is stopped, so name the state to lock");
    return stance_machine_lock(call->machine, whole_path(call, current), call->name);
}

static stance_result apply_unlock(const step_call *call) {
    if (call->step->argument_count > 1)
        return stance_machine_unlock(call->machine, call->step->arguments[1].text, call->name);
    stance_result result = stn_ok();
    for (stance_state_id i = 1; result.ok && i <= stance_chart_state_count(call->chart); i++)
        if (stance_machine_has_lock(call->machine, whole_path(call, i), call->name))
            result = stance_machine_unlock(call->machine, whole_path(call, i), call->name);
    return result;
}

static stance_result set_contact(const step_call *call, bool touching) {
    stance_target partner = 0;
    stance_result found = find_partner(call, call->name, &partner);
    if (!found.ok || !partner || partner == call->target)
        return found;
    return stance_stage_set_contact(call->stage, call->target, partner, touching);
}

static stance_result apply_collide(const step_call *call) {
    return set_contact(call, true);
}

static stance_result apply_separate(const step_call *call) {
    return set_contact(call, false);
}

static stance_result apply_play(const step_call *call) {
    return stance_target_play(call->stage, call->target, &(stance_play){.clip = call->name});
}

static stance_result apply_pause(const step_call *call) {
    return stance_machine_set_paused(call->machine, true);
}

static stance_result apply_resume(const step_call *call) {
    return stance_machine_set_paused(call->machine, false);
}

static stance_result apply_stop(const step_call *call) {
    return stance_machine_stop(call->machine);
}

static stance_result apply_start(const step_call *call) {
    return stance_machine_start(call->machine);
}

static stance_result apply_remove(const step_call *call) {
    return stance_stage_remove(call->stage, call->target);
}

#define FLAGS " [force] [reenter]"
#define VALUES WORD_NUMBER, WORD_NUMBER, WORD_NUMBER, WORD_NUMBER

static const scenario_verb verbs[] = {
    {"set", " VARIABLE VALUE", apply_set, .words = {WORD_VARIABLE, WORD_VALUE}},
    {"send", " EVENT [NUMBER...]", apply_send, {WORD_EVENT, VALUES}, 4, .starts = true},
    {"post",
     " EVENT [SECONDS [NUMBER...]]",
     apply_post,
     {WORD_EVENT, WORD_SECONDS, VALUES},
     5,
     .starts = true},
    {"press", " ACTION", apply_press, .words = {WORD_ACTION}},
    {"release", " ACTION", apply_release, .words = {WORD_ACTION}},
    {"change",
     " STATE [NUMBER...]" FLAGS,
     apply_change,
     {WORD_STATE, VALUES},
     4,
     .takes_flags = true,
     .starts = true},
    {"queue",
     " STATE [NUMBER...]" FLAGS,
     apply_queue,
     {WORD_STATE, VALUES},
     4,
     .takes_flags = true,
     .starts = true},
    {"push",
     " STATE [NUMBER...]" FLAGS,
     apply_push,
     {WORD_STATE, VALUES},
     4,
     .takes_flags = true,
     .starts = true},
    {"pop", FLAGS, apply_pop, .takes_flags = true, .starts = true},
    {"lock", " LOCK [STATE]", apply_lock, {WORD_LOCK, WORD_STATE}, 1, .starts = true},
    {"unlock", " LOCK [STATE]", apply_unlock, {WORD_LOCK, WORD_STATE}, 1, .starts = true},
    {"place", " X Y Z", apply_place, .words = {WORD_NUMBER, WORD_NUMBER, WORD_NUMBER}},
    {"collide", " TARGET", apply_collide, .words = {WORD_TARGET}},
    {"separate", " TARGET", apply_separate, .words = {WORD_TARGET}},
    {"play", " CLIP", apply_play, {WORD_CLIP}, .starts = true},
    {"pause", "", apply_pause, .starts = true},
    {"resume", "", apply_resume, .starts = true},
    {"stop", "", apply_stop, .starts = true},
    {"start", "", apply_start, .starts = false},
    {"remove", "", apply_remove, .starts = true},
    {"expect", " CONDITION", NULL, {WORD_EXPRESSION}, .starts = true},
    {"print", " EXPRESSION", NULL, {WORD_EXPRESSION}, .starts = true},
};

const scenario_verb *scenario_find_verb(const char *name) {
    for (size_t i = 0; i < STN_COUNT(verbs); i++)
        if (scenario_is_word((step_word){.text = name}, verbs[i].name))
            return &verbs[i];
    return NULL;
}

void scenario_refuse_verb(const char *name) {
    stn_speller speller = stn_speller_start(name, strlen(name));
    for (size_t i = 0; i < STN_COUNT(verbs); i++)
        stn_speller_offer(&speller, verbs[i].name);
    stn_set_error("no verb named \"%s\"", name);
    stn_speller_suggest(&speller);
    for (size_t i = 0; !speller.best && i < STN_COUNT(verbs); i++)
        stn_append_error("%s %s", i ? "," : "; there are", verbs[i].name);
}

/* A step for every target passes over those that lack its variable, state or clip. */
static bool suits(const step_call *call) {
    const scenario_step *step = call->step;
    for (uint32_t i = 0; strcmp(step->target.text, "*") == 0 && i < step->argument_count; i++)
        if (!scenario_argument_fits(call->chart, step->verb->words[i], step->arguments[i].text))
            return false;
    return true;
}

bool scenario_ready_target(const scenario_step *step, stance_stage *stage, stance_target target) {
    stance_machine *machine = stance_target_machine(stage, target);
    /* Otherwise a change would take the place of the opening enter. */
    if (machine && stance_stage_ticks(stage) == 0 && step->verb->starts &&
        !stance_machine_current_id(machine))
        (void)stance_machine_start(machine);
    return stance_target_exists(stage, target);
}

static void apply_to(const scenario_step *step, const cli_population *population,
                     stance_target target, cli_log *log) {
    if (!stance_target_exists(population->stage, target))
        return;
    stance_machine *machine = stance_target_machine(population->stage, target);
    step_call call = {population,
                      population->stage,
                      target,
                      machine,
                      stance_machine_chart(machine),
                      step,
                      step->argument_count ? step->arguments[0].text : "",
                      {.force = step->force, .reenter = step->reenter}};
    if (!suits(&call) || !scenario_ready_target(step, population->stage, target))
        return;
    if (step->verb->words[0] == WORD_STATE)
        values_from(&call, 1, call.request.values);
    uint64_t problems = log->problems;
    stn_clear_error();
    stance_result result = step->verb->apply(&call);
    if (result.status == STANCE_UNHANDLED && problems == log->problems)
        log_unhandled(log, target, call.name);
    else if (!result.ok && problems == log->problems)
        log_refused(log, target, result.status,
                    *stance_last_error() ? stance_last_error() : stance_status_name(result.status));
}

void scenario_apply_step(cli_scenario *scenario, const scenario_step *step,
                         const cli_population *population, cli_log *log) {
    population_group group;
    scenario->targets.count = 0;
    bool is_found = population_find(population, step->target.text, &group) &&
                    population_list(population, group, &scenario->targets);
    if (step->expression)
        scenario_ask(scenario, step, population, log);
    else if (!is_found)
        log_fault(STANCE_UNKNOWN_NAME, stance_last_error(), log);
    for (uint32_t i = 0; !step->expression && i < scenario->targets.count; i++)
        apply_to(step, population, scenario->targets.items[i], log);
}

void scenario_apply(cli_scenario *scenario, const cli_population *population, cli_log *log) {
    uint64_t tick = stance_stage_ticks(population->stage);
    while (scenario->next < scenario->count && scenario->steps[scenario->next].tick <= tick) {
        const scenario_step *step = &scenario->steps[scenario->next++];
        /* Input gets a row of its own when the tick takes it. */
        if (step->verb->words[0] != WORD_ACTION) {
            log_step(log, step->target.text, step->text);
            stance_debugger_note_step(live_debugger(), step->target.text, step->text);
        }
        scenario_apply_step(scenario, step, population, log);
    }
    log_settle(log);
}
