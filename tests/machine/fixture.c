#include "fixture.h"

void note(fixture *f, const char *word) {
    size_t size = strlen(f->log);
    snprintf(f->log + size, sizeof f->log - size, "%s%s", size > 0 ? " " : "", word);
}

static stance_result call_with_name(stance_machine *machine, const char *verb, const char *name) {
    stance_request request = {.force = strstr(verb, "force"), .reenter = strstr(verb, "reenter")};
    if (strstr(verb, "queue"))
        return stance_machine_queue(machine, name, &request);
    if (strcmp(verb, "push") == 0)
        return stance_machine_push(machine, name, NULL);
    if (strcmp(verb, "send") == 0)
        return stance_machine_send(machine, name, NULL);
    if (strcmp(verb, "post") == 0)
        return stance_machine_post(machine, name, NULL);
    if (strcmp(verb, "lock") == 0)
        return stance_machine_lock(machine, name, NULL);
    if (strcmp(verb, "unlock") == 0)
        return stance_machine_unlock(machine, name, NULL);
    if (strcmp(verb, "add") == 0)
        return stance_machine_add_state(machine, &(stance_state_desc){.name = name});
    return stance_machine_change(machine, name, &request);
}

static stance_result call_alone(stance_machine *machine, const char *verb) {
    if (strcmp(verb, "start") == 0)
        return stance_machine_start(machine);
    if (strcmp(verb, "stop") == 0)
        return stance_machine_stop(machine);
    if (strcmp(verb, "pop") == 0)
        return stance_machine_pop(machine, NULL);
    if (strcmp(verb, "try") == 0)
        return stance_machine_try_queue(machine);
    if (strcmp(verb, "destroy") == 0)
        return stance_machine_destroy(machine);
    assert_string_equal(verb, "update");
    return stance_machine_update(machine, 0.25);
}

static stance_result make_calls(fixture *f, const char *calls, bool logged) {
    stance_result result = {0};
    for (const char *at = calls; at; at = strchr(at, ';') ? strchr(at, ';') + 1 : NULL) {
        char verb[32];
        char name[64];
        result = sscanf(at, " %31[a-z-]%*[ ]%63[^;]", verb, name) == 2
                     ? call_with_name(f->machine, verb, name)
                     : call_alone(f->machine, verb);
        snprintf(name, sizeof name, "=%s", stance_status_name(result.status));
        if (logged)
            note(f, name);
    }
    return result;
}

stance_result call(fixture *f, const char *calls) {
    return make_calls(f, calls, false);
}

static void react(fixture *f, const char *moment) {
    note(f, moment);
    if (f->spy)
        f->spy(f, moment);
    for (size_t i = 0; i < f->reaction_count; i++) {
        fixture_reaction *reaction = &f->reactions[i];
        if (strcmp(reaction->moment, moment) != 0)
            continue;
        if (reaction->once)
            reaction->moment = "";
        make_calls(f, reaction->calls, true);
    }
}

static void react_as(const fixture_state *state, const char *what) {
    char moment[192];
    snprintf(moment, sizeof moment, "%s.%s", state->name, what);
    react(state->owner, moment);
}

static void entered(stance_machine *machine, void *data) {
    (void)machine;
    react_as(data, "enter");
}

static void updated(stance_machine *machine, double seconds, void *data) {
    (void)machine;
    (void)seconds;
    react_as(data, "update");
}

static void exited(stance_machine *machine, void *data) {
    (void)machine;
    react_as(data, "exit");
}

static bool heard(stance_machine *machine, const stance_event *event, void *data) {
    (void)machine;
    const fixture_state *state = data;
    react_as(state, event->name);
    return state->owner->handles && strcmp(state->owner->handles, state->name) == 0;
}

void act(stance_machine *machine, void *data) {
    (void)machine;
    react(data, "act");
}

/* `marks` are those for shallow and deep. */
static stance_history history_marked(char mark, const char *marks) {
    if (mark == marks[0])
        return STANCE_HISTORY_SHALLOW;
    return mark == marks[1] ? STANCE_HISTORY_DEEP : 0;
}

static const char *add_shape(fixture *f, const char *at, const char *parent) {
    while (*(at += strspn(at, " ")) != '\0' && *at != ')' && *at != ']') {
        fixture_state *state = &f->states[f->state_count++];
        size_t size = strcspn(at, " ()[].~=?!");
        state->owner = f;
        memcpy(state->name, at, size);
        at += size;
        char mark = ' ';
        if (*at && strchr(".~=?!", *at))
            mark = *at++;
        stance_state_desc desc = {.name = state->name,
                                  .enter = entered,
                                  .update = updated,
                                  .exit = exited,
                                  .data = state,
                                  .event = heard,
                                  .parent = *parent ? parent : NULL,
                                  .parallel = *at == '[',
                                  .final = mark == '.',
                                  .remember = history_marked(mark, "~="),
                                  .history = history_marked(mark, "?!")};
        assert_ok(stance_chart_add_state(f->chart, &desc));
        char path[256];
        snprintf(path, sizeof path, "%s/%s", parent, state->name);
        if (*at == '(' || *at == '[')
            at = add_shape(f, at + 1, path) + 1;
    }
    return at;
}

fixture *begin_chart(const char *shape, stance_chart_desc desc) {
    fixture *f = calloc(1, sizeof *f);
    desc.allocator = test_allocator(&f->memory);
    desc.on_fault = test_on_fault;
    desc.fault_data = &f->faults;
    f->chart = stance_chart_create(&desc);
    add_shape(f, shape, "");
    return f;
}

void make_machine(fixture *f, const char *state) {
    f->machine = stance_machine_create(f->chart, f);
    assert_non_null(f->machine);
    if (state)
        assert_ok(stance_machine_change(f->machine, state, NULL));
    f->log[0] = '\0';
}

fixture *begin(const char *shape, const char *state) {
    fixture *f = begin_chart(shape, (stance_chart_desc){0});
    make_machine(f, state);
    return f;
}

void end(fixture *f) {
    f->reaction_count = 0;
    f->spy = NULL;
    assert_ok(stance_machine_destroy(f->machine));
    stance_chart_destroy(f->chart);
    if (f->faults.count > 0)
        fail_msg("unexpected fault: %s", f->faults.message);
    assert_int_equal(f->memory.live_blocks, 0);
    free(f);
}

void on(fixture *f, const char *moment, const char *calls) {
    f->reactions[f->reaction_count++] = (fixture_reaction){moment, calls, false};
}

void once(fixture *f, const char *moment, const char *calls) {
    f->reactions[f->reaction_count++] = (fixture_reaction){moment, calls, true};
}

void add_rule(fixture *f, stance_rule_desc rule) {
    if (rule.action == act)
        rule.data = f;
    assert_ok(stance_chart_add_rule(f->chart, &rule));
}

void add_variable(fixture *f, const char *name, double value) {
    assert_ok(
        stance_chart_add_variable(f->chart, &(stance_variable_desc){.name = name, .value = value}));
}

bool guard_by_flag(const stance_machine *machine, const stance_transition *transition, void *data) {
    (void)machine;
    (void)transition;
    return *(const bool *)data;
}

static void log_notice(const stance_machine *machine, const stance_notice *notice, void *data) {
    static const char *const kinds[] = {"exit",   "enter",    "refused", "queued", "dequeued",
                                        "locked", "unlocked", "event",   "print",  "fault"};
    const char *state = stance_chart_state_name(stance_machine_chart(machine), notice->state);
    const char *status = notice->status ? stance_status_name(notice->status) : "";
    const char *text = notice->kind == STANCE_NOTICE_FAULT ? "" : notice->text;
    char word[512];
    snprintf(word, sizeof word, "[%s%s%s%s%s%s%s]", kinds[notice->kind], *state ? " " : "", state,
             *status ? " " : "", status, *text ? " " : "", text);
    note(data, word);
}

void observe(fixture *f) {
    assert_ok(stance_machine_add_observer(f->machine, log_notice, f));
}

void run_updates(fixture *f, int count, double seconds) {
    for (int i = 0; i < count; i++) {
        f->log[0] = '\0';
        assert_ok(stance_machine_update(f->machine, seconds));
    }
}
