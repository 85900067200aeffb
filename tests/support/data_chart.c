#include "support/data_chart.h"

#define PICK(seed, items) (items)[test_random_below(seed, sizeof(items) / sizeof *(items))]

typedef struct {
    stance_chart *chart;
    uint64_t *seed;
    text_buffer texts[64]; /* reused in turn, long after the chart has copied them */
    stance_statement statements[64];
    unsigned next_text, next_statement;
} data_maker;

static const char *const names[] = {"Idle", "idle",   "hp",  "two words", " lead", "a<b&\"c\"",
                                    "it's", "9lives", "50%", "tab\there", "\x01",  "Пауза",
                                    "a.b",  "a_b",    "a b", "{x}",       "😀",     "line\nbreak"};

const char *data_chart_event(uint64_t *seed) {
    static const char *const events[] = {"go",  "hit",    "hit.fire", "done",
                                         "a b", "50%<&>", "\x02",     "done.state.two words"};
    return PICK(seed, events);
}

static bool one_in(data_maker *make, uint32_t odds) {
    return test_random_below(make->seed, odds) == 0;
}

static text_buffer *new_text(data_maker *make) {
    text_buffer *text = &make->texts[make->next_text++ % 64];
    text->size = 0;
    return text;
}

static const char *any_state(data_maker *make, const char *suffix) {
    stance_state_id state =
        1 + test_random_below(make->seed, stance_chart_state_count(make->chart));
    text_buffer *text = new_text(make);
    text_add(text, "/%s%s", stance_chart_state_path(make->chart, state), suffix);
    return text_of(text);
}

static void add_expression(data_maker *make, text_buffer *text, int depth) {
    static const char *const atoms[] = {"hp",    "hp", "count", "count", "0.1",
                                        "2",     "-1", "LIMIT", "rnd",   "time",
                                        "ticks", "dt", "pi",    "1e21",  "x"};
    static const char *const signs[] = {"+", "-", "*",  "/",  "mod", "^",   "<",
                                        "<", "=", "<>", ">=", "or",  "and", ">"};
    static const char *const calls[] = {"-",   "not ", "abs",   "round", "int",     "sgn",
                                        "sin", "rnd",  "after", "sqr",   "distance"};
    if (depth == 0 || one_in(make, 4)) {
        text_add(text, "%s", PICK(make->seed, atoms));
    } else if (one_in(make, 8)) {
        text_add(text, "in(\"");
        for (const char *at = any_state(make, ""); *at; at++)
            text_add(text, *at == '"' ? "\"\"" : "%c", *at);
        text_add(text, "\")");
    } else if (one_in(make, 4)) {
        text_add(text, "(%s(", PICK(make->seed, calls));
        add_expression(make, text, depth - 1);
        text_add(text, "))");
    } else {
        bool call = one_in(make, 8);
        text_add(text, call ? "max(" : "(");
        add_expression(make, text, depth - 1);
        text_add(text, " %s ", call ? "," : PICK(make->seed, signs));
        add_expression(make, text, depth - 1);
        text_add(text, ")");
    }
}

static const char *any_expression(data_maker *make) {
    text_buffer *text = new_text(make);
    add_expression(make, text, 3);
    return text_of(text);
}

static const char *any_print(data_maker *make) {
    static const char *const words[] = {"", "", "{{", "it's \"so\"\\", "a\nb\x03", " + ", "<&>"};
    text_buffer *text = new_text(make);
    while (!one_in(make, 3)) {
        text_add(text, "%s{", PICK(make->seed, words));
        add_expression(make, text, 2);
        text_add(text, "}");
    }
    text_add(text, "%s", PICK(make->seed, words));
    return text_of(text);
}

static double any_seconds(data_maker *make) {
    return one_in(make, 2) ? 0 : test_random_between(make->seed, 0, 0.5);
}

static uint32_t any_updates(data_maker *make) {
    return one_in(make, 3) ? test_random_below(make->seed, 5) : 0;
}

static stance_statements any_statements(data_maker *make, int depth);

static stance_statement any_statement(data_maker *make, int depth) {
    stance_statement made = {.kind = test_random_below(make->seed, STANCE_DO_CUE)};
    made.force = one_in(make, 4);
    made.reenter = one_in(make, 4);
    made.seconds = any_seconds(make);
    made.updates = any_updates(make);
    if (made.kind == STANCE_DO_STOP && !one_in(make, 4))
        made.kind = STANCE_DO_SET;
    if (made.kind <= STANCE_DO_IF || (made.kind == STANCE_DO_SEND && one_in(make, 4)))
        made.value = any_expression(make);
    if (made.kind == STANCE_DO_SET) {
        made.name = one_in(make, 2) ? "hp" : "count";
    } else if (made.kind == STANCE_DO_IF && depth < 2) {
        made.then = any_statements(make, depth + 1);
        made.otherwise = any_statements(make, depth + 1);
    } else if (made.kind == STANCE_DO_PRINT) {
        made.value = any_print(make);
    } else if (made.kind >= STANCE_DO_LOCK) {
        made.name = one_in(make, 2) ? NULL : " 1%";
        made.until = one_in(make, 2) ? data_chart_event(make->seed) : NULL;
    } else {
        made.name =
            made.kind >= STANCE_DO_SEND ? data_chart_event(make->seed) : any_state(make, "");
    }
    return made;
}

static stance_statements any_statements(data_maker *make, int depth) {
    stance_statement *items = &make->statements[(size_t)(make->next_statement++ % 32) * 2];
    size_t count = test_random_below(make->seed, 3);
    for (size_t i = 0; i < count; i++)
        items[i] = any_statement(make, depth);
    return (stance_statements){items, count};
}

static bool describe_keyed(int key, stance_state_desc *state, void *context) {
    (void)key;
    *state = *(const stance_state_desc *)context;
    return true;
}

static void add_state(data_maker *make, int key, bool keyed) {
    stance_state_desc state = {.name = PICK(make->seed, names)};
    state.parent = key > 2 && !one_in(make, 3) ? any_state(make, "") : NULL;
    if (state.parent && one_in(make, 8)) {
        state.history = one_in(make, 2) ? STANCE_HISTORY_DEEP : STANCE_HISTORY_SHALLOW;
    } else {
        state.initial = one_in(make, 4);
        state.parallel = one_in(make, 4);
        state.final = one_in(make, 8);
        state.remember = one_in(make, 3) ? test_random_below(make->seed, 3) : STANCE_HISTORY_NONE;
    }
    if (keyed && one_in(make, 4))
        stance_chart_register_state(make->chart, key - 3, describe_keyed, &state);
    else
        stance_chart_add_state(make->chart, &state);
}

static void choose_trigger(data_maker *make, stance_rule_desc *rule, const char **events) {
    static const char *const patterns[] = {"*", "hit.*", "hit.", "done.*", ".*"};
    uint32_t trigger = test_random_below(make->seed, 6);
    if (trigger == 0) {
        rule->after = any_seconds(make);
        rule->after_updates = any_updates(make);
    } else if (trigger == 1) {
        rule->every = any_seconds(make);
        rule->every_updates = any_updates(make);
    } else if (trigger > 2) {
        events[0] = one_in(make, 6) ? PICK(make->seed, patterns) : data_chart_event(make->seed);
        events[1] = one_in(make, 3) ? data_chart_event(make->seed) : NULL;
        rule->events = events;
    }
    rule->when = trigger == 2 || one_in(make, 3) ? any_expression(make) : NULL;
}

static void add_rule(data_maker *make) {
    const char *lists[3][3] = {{NULL}};
    stance_rule_desc rule = {.statements = any_statements(make, 1)};
    for (int i = 0; i < 4; i++)
        lists[i / 2][i % 2] = any_state(make, "");
    if (one_in(make, 6))
        rule.sources = lists[0];
    else if (!one_in(make, 10))
        rule.from = any_state(make, one_in(make, 6) ? "/*" : "");
    if (one_in(make, 6))
        rule.targets = lists[1];
    else if (!one_in(make, 4))
        rule.to = lists[1][0];
    choose_trigger(make, &rule, lists[2]);
    bool *options[] = {&rule.force, &rule.reenter, &rule.internal, &rule.late,    &rule.immediate,
                       &rule.push,  &rule.pop,     &rule.buffer,   &rule.disabled};
    for (size_t i = 0; i < sizeof options / sizeof *options; i++)
        *options[i] = one_in(make, i < 3 ? 3 : 8);
    rule.priority = one_in(make, 4) ? (int)test_random_below(make->seed, 5) - 2 : 0;
    rule.buffer_seconds = rule.buffer ? any_seconds(make) : 0;
    rule.buffer_updates = rule.buffer ? any_updates(make) : 0;
    rule.payload = "\xff<load>";
    rule.payload_size = one_in(make, 4) ? test_random_below(make->seed, 8) : 0;
    if (one_in(make, 8))
        stance_chart_set_default(make->chart, &rule);
    else
        stance_chart_add_rule(make->chart, &rule);
}

static void add_gate_or_statement(data_maker *make) {
    const char *state = any_state(make, "");
    if (one_in(make, 3)) {
        stance_guard_desc guard = {.state = state, .name = PICK(make->seed, names)};
        guard.gate = one_in(make, 2) ? STANCE_GATE_EXIT : STANCE_GATE_ENTER;
        guard.when = any_expression(make);
        stance_chart_add_guard(make->chart, &guard);
        return;
    }
    stance_statement statement = any_statement(make, 0);
    stance_chart_add_statement(make->chart, state, test_random_below(make->seed, 3), &statement);
}

static void ignore_fault(stance_status status, const char *message, void *data) {
    (void)status, (void)message, (void)data;
}

/* Whatever the chart refuses is simply not part of it. */
stance_chart *data_chart_make(uint64_t *seed, data_chart_shape shape) {
    data_maker make = {.seed = seed};
    stance_chart_desc desc = {.name = PICK(seed, names), .on_fault = ignore_fault};
    desc.ignore_case = one_in(&make, 3);
    desc.stack_depth = test_random_below(seed, 3);
    desc.event_capacity = test_random_below(seed, 2) * 4;
    make.chart = stance_chart_create(&desc);
    const stance_variable_desc variables[] = {{.name = "hp", .value = 0.1},
                                              {.name = "count", .value = -3, .integer = true},
                                              {.name = "LIMIT", .value = 2.5, .constant = true}};
    for (size_t i = 0; i < 3; i++)
        assert_ok(stance_chart_add_variable(make.chart, &variables[i]));
    for (int key = 1, count = 3 + (int)test_random_below(seed, 12); key <= count; key++)
        add_state(&make, key, shape.keyed);
    for (uint32_t i = 0; i < (shape.sparse ? 1U : 3U) * stance_chart_state_count(make.chart); i++) {
        add_rule(&make);
        if (one_in(&make, 3))
            add_gate_or_statement(&make);
    }
    for (size_t i = 0; i < 64; i++)
        text_free(&make.texts[i]);
    return make.chart;
}
