/* Random requests from every kind of callback, against a plain model of a flat machine. Both sides
 * draw their calls from the same seed, so they stay in step only while their callbacks agree. */
#include "support/support.h"

#include <stance/machine.h>

enum { STATES = 4, RULES = 7, STOPPED = -1, ANY = -1, NO_EVENT = -1, EVENTS = 2, ROOM = 8 };
enum { CHANGE, STOP, QUEUE, TRY_QUEUE, LOCK, UNLOCK, SEND, POST, UPDATE };

static const char *const state_names[] = {"A", "B", "C", "D", "Unknown"};
static const char *const event_names[] = {"e", "f"};

typedef struct {
    int verb, state, event;
    bool force, reenter;
} order;

typedef struct {
    int from, to, event, after; /* `to` is ANY for a rule that only acts */
    bool force, reenter, buffer, late, acts;
} plain_rule;

typedef struct side side;

struct side {
    uint64_t seed;
    int eagerness;
    stance_status (*perform)(side *self, order given);
    char log[1 << 16];
    size_t size;
};

static plain_rule rules[RULES];
static bool may_exit[STATES], may_enter[STATES], condition_holds[RULES];

static void log_word(side *self, const char *what, int number) {
    self->size += (size_t)snprintf(self->log + self->size, sizeof self->log - self->size, "%s%d ",
                                   what, number);
    assert_true(self->size < sizeof self->log);
}

static order random_order(uint64_t *seed, bool outside) {
    static const int verbs[] = {CHANGE,    CHANGE, CHANGE, CHANGE, CHANGE, STOP,  QUEUE,
                                TRY_QUEUE, LOCK,   UNLOCK, UNLOCK, SEND,   SEND,  POST,
                                UPDATE,    UPDATE, UPDATE, UPDATE, UPDATE, UPDATE};
    order made = {.verb = verbs[test_random_below(seed, outside ? 20 : 14)]};
    made.state = (int)test_random_below(seed, made.verb == CHANGE ? STATES + 1 : STATES);
    made.event = (int)test_random_below(seed, EVENTS);
    made.force = test_random_below(seed, 4) == 0;
    made.reenter = test_random_below(seed, 4) == 0;
    return made;
}

static void any_callback(side *self, const char *what, int number) {
    log_word(self, what, number);
    while ((int)test_random_below(&self->seed, 100) < self->eagerness)
        log_word(self, "=", (int)self->perform(self, random_order(&self->seed, false)));
}

/* ---- The model ---- */

typedef struct {
    bool set, stop, stay, force, reenter;
    int state, rule;
} wish;

typedef struct {
    int items[ROOM], count;
} event_list;

static struct {
    side side;
    int current, leaving, heading, age, budget, moves;
    bool busy, exiting, stopping, halted, buffered, locked[STATES];
    wish slot, queued;
    event_list raised, posted;
    int due;
} model;

static int take_event(event_list *list) {
    int event = list->items[0];
    memmove(list->items, list->items + 1, sizeof(int) * (size_t)--list->count);
    return event;
}

static stance_status model_gates(wish request) {
    bool leaves = model.current != STOPPED && !model.exiting && !request.force;
    if (leaves && model.locked[model.current])
        return STANCE_EXIT_LOCKED;
    if (leaves && !may_exit[model.current])
        return STANCE_EXIT_GUARD;
    bool asked = model.exiting && request.state == model.heading;
    return asked || may_enter[request.state] ? STANCE_OK : STANCE_ENTER_GUARD;
}

static bool model_is_at(wish request) {
    return !request.stop && !request.reenter &&
           request.state == (model.exiting ? model.leaving : model.current);
}

static stance_status model_submit(wish request) {
    if (model.stopping)
        return request.stop ? STANCE_OK : STANCE_SHUTTING_DOWN;
    request.set = true;
    request.stay = model_is_at(request);
    stance_status accepted = request.stay ? STANCE_SAME_STATE : STANCE_DEFERRED;
    wish held = model.slot;
    if (held.set && !(request.force && !held.force && !held.stop)) {
        bool same = held.stop
                        ? request.stop
                        : !request.stop && held.state == request.state && held.stay == request.stay;
        return same ? accepted : STANCE_CONFLICT;
    }
    if (!request.stop && !request.stay && model_gates(request) != STANCE_OK)
        return model_gates(request);
    model.slot = request;
    return accepted;
}

static void model_stop(void) {
    model.stopping = true;
    if (model.current != STOPPED)
        any_callback(&model.side, "exit", model.current);
    model.stopping = model.exiting = model.queued.set = false;
    model.current = STOPPED;
    model.raised.count = model.posted.count = model.due = 0;
    model.moves++;
}

static void model_change(wish request) {
    model.halted |= model.budget++ == 64;
    if (model.halted)
        return;
    model.exiting = true;
    model.leaving = model.current;
    model.heading = request.state;
    if (model.current != STOPPED)
        any_callback(&model.side, "exit", model.current);
    model.current = STOPPED;
    if (request.rule && rules[request.rule - 1].acts)
        any_callback(&model.side, "act", request.rule);
    wish redirect = model.slot;
    model.slot.set = model.exiting = model.queued.set = false;
    if (redirect.set && redirect.stop) {
        model_stop();
        return;
    }
    model.current = redirect.set && !redirect.stay ? redirect.state : request.state;
    model.age = 0;
    model.moves++;
    any_callback(&model.side, "enter", model.current);
}

static void model_apply_slot(void) {
    while (model.slot.set) {
        wish request = model.slot;
        model.slot.set = false;
        if (request.stop)
            model_stop();
        else if (!request.stay)
            model_change(request);
    }
}

static bool applies(int index, int event, bool late) {
    const plain_rule *rule = &rules[index];
    return model.current != STOPPED && (rule->from == ANY || rule->from == model.current) &&
           rule->event == event && rule->late == late;
}

/* Rules for any state come first in the table. True if the rule fired or used its event up. */
static bool model_try_rule(int index) {
    const plain_rule *rule = &rules[index];
    wish request = {.set = true,
                    .force = rule->force,
                    .reenter = rule->reenter,
                    .state = rule->to,
                    .rule = index + 1};
    if (model.age < rule->after || !condition_holds[index] ||
        (rule->to != ANY && model_is_at(request)))
        return false;
    if (rule->to == ANY) {
        any_callback(&model.side, "act", index + 1);
        return true;
    }
    if (model_gates(request) == STANCE_OK) {
        model_change(request);
        return true;
    }
    if (rule->buffer && !model.buffered)
        model.queued = request;
    model.buffered |= rule->buffer;
    return rule->buffer;
}

static bool model_event_callback(int event) {
    if (model.current == STOPPED)
        return false;
    any_callback(&model.side, event_names[event], model.current);
    return event == 0;
}

static bool model_deliver(int event) {
    for (int i = 0; i < RULES; i++)
        if (applies(i, event, false) && model_try_rule(i))
            return true;
    return model_event_callback(event);
}

static void model_settle(void) {
    for (model_apply_slot(); model.raised.count > 0 && !model.halted; model_apply_slot())
        model_deliver(take_event(&model.raised));
    model.raised.count = 0;
}

/* Tries the rules with no event from `*next` up to `end`, while the state stays the same. */
static void model_poll(int *next, int end, bool late, int moves) {
    for (; *next < end && model.moves == moves && !model.halted; ++*next)
        if (applies(*next, NO_EVENT, late) && model_try_rule(*next))
            model_settle();
}

static int first_rule_for_waiting_events(void) {
    for (int i = 0; i < RULES; i++)
        for (int j = 0; j < model.due; j++)
            if (applies(i, model.posted.items[j], false))
                return i;
    return RULES;
}

static void model_offer_posted(int *next, int moves) {
    int event = take_event(&model.posted);
    model.due--;
    int epoch = model.moves;
    bool taken = false;
    for (int i = 0; i < RULES && !taken && model.moves == epoch && !model.halted; i++) {
        if (!applies(i, event, false))
            continue;
        model_poll(next, i, false, moves);
        taken = model.moves == epoch && !model.halted && model_try_rule(i);
    }
    if (!taken)
        model_poll(next, first_rule_for_waiting_events(), false, moves);
    if (!taken && model.moves == epoch && !model.halted)
        model_event_callback(event);
    else if (!taken && !model.halted)
        model_deliver(event);
    model_settle();
}

static stance_status model_try_queue(void) {
    if (!model.queued.set)
        return STANCE_EMPTY;
    stance_status status =
        model_is_at(model.queued) ? STANCE_SAME_STATE : model_submit(model.queued);
    model.queued.set = status > STANCE_SAME_STATE;
    return status;
}

static void model_update(void) {
    model.due = model.posted.count;
    model_try_queue();
    model_settle();
    int next = 0;
    int moves = model.moves;
    while (model.due > 0 && model.current != STOPPED && !model.halted)
        model_offer_posted(&next, moves);
    model_poll(&next, RULES, false, moves);
    model.age++;
    moves = model.moves;
    if (model.current != STOPPED)
        any_callback(&model.side, "update", model.current);
    model_settle();
    next = 0;
    model_poll(&next, RULES, true, moves);
}

static stance_status model_call(order given, bool outside) {
    wish request = {
        .set = true, .force = given.force, .reenter = given.reenter, .state = given.state};
    if (given.verb == LOCK || given.verb == UNLOCK)
        model.locked[given.state] = given.verb == LOCK;
    else if (given.verb == STOP)
        return model_submit((wish){.stop = true});
    else if (given.verb == TRY_QUEUE)
        return model_try_queue();
    else if (model.stopping)
        return STANCE_SHUTTING_DOWN;
    else if (given.verb == CHANGE)
        return given.state == STATES ? STANCE_UNKNOWN_STATE : model_submit(request);
    else if (given.verb == QUEUE)
        model.queued = request;
    else if (given.verb == UPDATE)
        model_update();
    else if (given.verb == SEND && outside)
        return model_deliver(given.event) ? STANCE_OK : STANCE_UNHANDLED;
    else if (model.raised.count + model.posted.count == ROOM)
        return STANCE_FULL;
    else if (given.verb == POST)
        model.posted.items[model.posted.count++] = given.event;
    else {
        model.raised.items[model.raised.count++] = given.event;
        return STANCE_DEFERRED;
    }
    return STANCE_OK;
}

static stance_status model_perform(side *self, order given) {
    (void)self;
    if (model.busy)
        return model_call(given, false);
    model.busy = true;
    model.budget = 0;
    model.halted = model.buffered = false;
    stance_status status = model_call(given, true);
    model_settle();
    model.busy = false;
    if (model.halted)
        return STANCE_CHAIN_TOO_LONG;
    return status == STANCE_DEFERRED ? STANCE_OK : status;
}

/* ---- The real machine ---- */

static struct {
    side side;
    stance_machine *machine;
} real;

static stance_status real_perform(side *self, order given) {
    (void)self;
    stance_machine *machine = real.machine;
    const char *state = state_names[given.state];
    stance_request options = {.force = given.force, .reenter = given.reenter};
    const stance_request *request = given.force || given.reenter ? &options : NULL;
    switch (given.verb) {
    case CHANGE:
        return stance_machine_change(machine, state, request).status;
    case STOP:
        return stance_machine_stop(machine).status;
    case QUEUE:
        return stance_machine_queue(machine, state, request).status;
    case TRY_QUEUE:
        return stance_machine_try_queue(machine).status;
    case LOCK:
        return stance_machine_lock(machine, state, NULL).status;
    case UNLOCK:
        return stance_machine_unlock(machine, state, NULL).status;
    case SEND:
        return stance_machine_send(machine, event_names[given.event], NULL).status;
    case POST:
        return stance_machine_post(machine, event_names[given.event], NULL).status;
    default:
        return stance_machine_update(machine, 1).status;
    }
}

static int index_of_current(const stance_machine *machine) {
    return stance_machine_current(machine)[0] ? stance_machine_current(machine)[0] - 'A' : STOPPED;
}

static void real_enter(stance_machine *machine, void *data) {
    any_callback(data, "enter", index_of_current(machine));
}

static void real_exit(stance_machine *machine, void *data) {
    any_callback(data, "exit", index_of_current(machine));
}

static void real_update(stance_machine *machine, double seconds, void *data) {
    (void)seconds;
    any_callback(data, "update", index_of_current(machine));
}

static bool real_event(stance_machine *machine, const stance_event *event, void *data) {
    any_callback(data, event->name, index_of_current(machine));
    return event->name[0] == 'e';
}

static void real_action(stance_machine *machine, void *data) {
    (void)machine;
    any_callback(&real.side, "act", (int)((bool *)data - condition_holds) + 1);
}

static bool real_condition(const stance_machine *machine, void *data) {
    (void)machine;
    return *(bool *)data;
}

static bool real_guard(const stance_machine *machine, const stance_transition *transition,
                       void *data) {
    (void)transition;
    return real_condition(machine, data);
}

static plain_rule random_rule(uint64_t *seed, int index) {
    plain_rule rule = {.from = index < 2 ? ANY : (int)test_random_below(seed, STATES)};
    rule.to = (int)test_random_below(seed, STATES + 1) - 1;
    rule.event = (int)test_random_below(seed, EVENTS + 1) - 1;
    rule.after = rule.event == NO_EVENT && rule.to != ANY ? (int)test_random_below(seed, 3) : 0;
    rule.force = test_random_below(seed, 5) == 0;
    rule.reenter = test_random_below(seed, 4) == 0;
    rule.buffer = test_random_below(seed, 3) == 0;
    rule.late = test_random_below(seed, 3) == 0 && rule.event == NO_EVENT;
    rule.acts = test_random_below(seed, 2) == 0 || rule.to == ANY;
    return rule;
}

/* A parent that is never left makes the machine take its general path, with the same callbacks. */
static stance_chart *random_flat_chart(uint64_t *seed, test_faults *faults, bool guarded,
                                       bool nested) {
    stance_chart *chart = stance_chart_create(&(stance_chart_desc){
        .event_capacity = ROOM, .on_fault = test_on_fault, .fault_data = faults});
    for (int i = 0; i < STATES; i++) {
        stance_state_desc state = {state_names[i], real_enter, real_update,
                                   real_exit,      &real.side, .event = real_event};
        assert_ok(stance_chart_add_state(chart, &state));
        may_exit[i] = may_enter[i] = true;
        if (guarded) {
            assert_ok(
                stance_chart_add_exit_guard(chart, state.name, "g", real_guard, &may_exit[i]));
            assert_ok(
                stance_chart_add_enter_guard(chart, state.name, "g", real_guard, &may_enter[i]));
        }
    }
    if (nested) {
        assert_ok(stance_chart_add_state(chart, &(stance_state_desc){.name = "Unused"}));
        assert_ok(stance_chart_add_state(
            chart, &(stance_state_desc){.name = "Inner", .parent = "Unused"}));
    }
    for (int i = 0; i < RULES; i++) {
        plain_rule rule = rules[i] = random_rule(seed, i);
        stance_rule_desc desc = {.from = rule.from == ANY ? NULL : state_names[rule.from],
                                 .to = rule.to == ANY ? NULL : state_names[rule.to],
                                 .event = rule.event == NO_EVENT ? NULL : event_names[rule.event],
                                 .after = rule.after,
                                 .condition = real_condition,
                                 .action = rule.acts ? real_action : NULL,
                                 .data = &condition_holds[i],
                                 .force = rule.force,
                                 .reenter = rule.reenter,
                                 .buffer = rule.buffer,
                                 .late = rule.late};
        assert_ok(stance_chart_add_rule(chart, &desc));
    }
    return chart;
}

static size_t compare_one_run(uint64_t number) {
    uint64_t seed = number;
    test_faults faults = {0};
    bool guarded = number % 2;
    stance_chart *chart = random_flat_chart(&seed, &faults, guarded, number % 4 >= 2);
    memset(&model, 0, sizeof model);
    model.current = STOPPED;
    model.side =
        (side){.seed = seed, .eagerness = (int)(number % 5) * 12, .perform = model_perform};
    real.side = model.side;
    real.side.perform = real_perform;
    real.machine = stance_machine_create(chart, NULL);
    size_t logged = 0;
    for (int step = 0; step < 100 && faults.count == 0; step++) {
        for (int i = 0; i < RULES; i++)
            condition_holds[i] = test_random_below(&seed, 3) > 0;
        for (int i = 0; i < STATES && guarded; i++) {
            may_exit[i] = test_random_below(&seed, 5) > 0;
            may_enter[i] = test_random_below(&seed, 5) > 0;
        }
        order given = random_order(&seed, true);
        model.side.size = real.side.size = 0;
        log_word(&model.side, "answer", (int)model_perform(&model.side, given));
        log_word(&real.side, "answer", (int)real_perform(&real.side, given));
        if (strcmp(model.side.log, real.side.log) != 0)
            fail_msg("seed %d, step %d, verb %d\nmodel: %s\nreal:  %s", (int)number, step,
                     given.verb, model.side.log, real.side.log);
        assert_int_equal(index_of_current(real.machine), model.current);
        assert_int_equal(stance_machine_queued(real.machine) != NULL, model.queued.set);
        logged += real.side.size;
    }
    real.side.eagerness = 0;
    assert_ok(stance_machine_destroy(real.machine));
    stance_chart_destroy(chart);
    return logged;
}

TEST(callbacks_run_in_the_order_of_the_model) {
    size_t logged = 0;
    for (uint64_t seed = 0; seed < 2000; seed++)
        logged += compare_one_run(seed);
    assert_true(logged > 2000000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(callbacks_run_in_the_order_of_the_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
