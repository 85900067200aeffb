#include "draw.h"

#include <stance/moving.h>
#include <stance/prove.h>
#include <stance/strike.h>
#include <string.h>

typedef struct {
    fuzz_dice *dice;
    stance_chart *chart;
    void (*callback)(stance_machine *machine, void *data);
    void *data;
} chart_maker;

stance_animator_desc fuzz_animator_desc(void) {
    static const char *const spine[] = {"Spine"};
    static const stance_layer_desc layers[] = {{.name = "arms", .joint_count = 1, .joints = spine},
                                               {.name = "lean", .additive = true}};
    return (stance_animator_desc){
        .layer_count = 2, .layers = layers, .root_motion = {.joint = "Root"}};
}

static const char *const value_names[] = {"a", "b", NULL};

static void add_state(const chart_maker *maker, const char *name) {
    fuzz_dice *dice = maker->dice;
    stance_state_desc state = {.name = name, .data = maker->data};
    state.enter = draw_flag(dice) ? maker->callback : NULL;
    state.exit = draw_flag(dice) ? maker->callback : NULL;
    state.parent = draw_below(dice, 2) ? draw_state(dice) : NULL;
    uint32_t kind = draw_below(dice, 12);
    state.parallel = kind == 1 || kind == 2;
    state.final = kind == 3;
    state.initial = kind == 4;
    state.values = kind > 8 ? value_names : NULL;
    state.remember = kind == 5 || kind == 6 ? (stance_history)(kind - 4) : STANCE_HISTORY_NONE;
    state.history = kind == 7 || kind == 8 ? (stance_history)(kind - 6) : STANCE_HISTORY_NONE;
    if (!stance_chart_add_state(maker->chart, &state).ok)
        stance_chart_add_state(maker->chart, &(stance_state_desc){.name = name});
}

/* One that decides, waits, or deals with other targets. */
static stance_statement draw_deed(const chart_maker *maker) {
    fuzz_dice *dice = maker->dice;
    static const stance_statement choices[] = {
        {.kind = STANCE_DO_CHANGE, .name = "A", .value = "n"},
        {.kind = STANCE_DO_CHANGE, .name = "B"}};
    static const char *const variables[] = {"foe", NULL};
    static const stance_statement spawning[] = {
        {.kind = STANCE_DO_SET, .name = "spawned", .value = "spawned + 1"},
        {.kind = STANCE_DO_SPAWN,
         .name = "Two",
         .value = "x, 0, a",
         .variables = variables,
         .arguments = "self"}};
    static const stance_statement deeds[] = {
        {.kind = STANCE_DO_CHOOSE, .then = {choices, 2}},
        {.kind = STANCE_DO_COOLDOWN},
        {.kind = STANCE_DO_FREEZE},
        {.kind = STANCE_DO_BROADCAST, .value = "a + 3", .arguments = "n, a"},
        {.kind = STANCE_DO_BROADCAST},
        {.kind = STANCE_DO_RETAG},
        {.kind = STANCE_DO_POST, .arguments = "rnd"},
        {.kind = STANCE_DO_IF, .value = "spawned < 2", .then = {spawning, 2}}};
    /* A chart that spawned its own kind, or without end, would make each run long. */
    bool may_spawn = strcmp(stance_chart_name(maker->chart), "Two") != 0;
    stance_statement deed =
        deeds[draw_below(dice, (uint32_t)(sizeof deeds / sizeof *deeds) - !may_spawn)];
    if (deed.kind == STANCE_DO_IF)
        return deed;
    deed.name = deed.name ? deed.name : draw_event(dice);
    deed.time = draw_expression(dice);
    deed.time_in_updates = draw_flag(dice);
    return deed;
}

/* One that places the target, or steers what it plays. */
static stance_statement draw_steering(fuzz_dice *dice) {
    static const stance_statement steers[] = {{.kind = STANCE_DO_PLACE, .value = "a, 0, n"},
                                              {.kind = STANCE_DO_SLIDE, .value = "x + a, y, foe.z"},
                                              {.kind = STANCE_DO_FACE_TOWARD, .value = "foe"},
                                              {.kind = STANCE_DO_REMOVE, .value = "other"},
                                              {.kind = STANCE_DO_FADE, .value = "a"},
                                              {.kind = STANCE_DO_INERTIAL_FADE, .value = "a"},
                                              {.kind = STANCE_DO_SEEK, .value = "a"},
                                              {.kind = STANCE_DO_CANCEL_IK, .name = "look"},
                                              {.kind = STANCE_DO_CANCEL_TURN},
                                              {.kind = STANCE_DO_CANCEL_KNOCKBACK},
                                              {.kind = STANCE_DO_QUEUE_PHASE, .name = "after"}};
    static const stance_statement others[] = {
        {.kind = STANCE_DO_FACE, .value = "a"},
        {.kind = STANCE_DO_CANCEL_PLAY},
        {.kind = STANCE_DO_CANCEL_TWEEN},
        {.kind = STANCE_DO_CANCEL_MOTION},
        {.kind = STANCE_DO_SET, .name = "a", .value = "a + dt"},
        {.kind = STANCE_DO_SET, .name = "foe", .value = "nearest(One)"}};
    return is_long_input(dice) && draw_below(dice, 2) ? DRAW_FROM(dice, others)
                                                      : DRAW_FROM(dice, steers);
}

static stance_statement draw_statement(const chart_maker *maker) {
    fuzz_dice *dice = maker->dice;
    uint32_t family = draw_below(dice, 8);
    if (family % 4 == 3)
        return draw_deed(maker);
    if (family == 6)
        return draw_steering(dice);
    stance_statement statement = {.kind = (stance_statement_kind)draw_below(dice, STANCE_DO_CUE)};
    if (statement.kind <= STANCE_DO_IF || (statement.kind == STANCE_DO_SEND && draw_flag(dice)))
        statement.value = draw_expression(dice);
    if (statement.kind == STANCE_DO_SET)
        statement.name = draw_variable(dice);
    else if (statement.kind >= STANCE_DO_SEND)
        statement.name = draw_event(dice);
    else if (statement.kind >= STANCE_DO_CHANGE)
        statement.name = draw_state(dice);
    statement.seconds = draw_option(dice);
    return statement;
}

static void add_rule(const chart_maker *maker) {
    fuzz_dice *dice = maker->dice;
    stance_statement statement = draw_statement(maker);
    stance_rule_desc rule = {.from = draw_state(dice), .data = maker->data};
    rule.to = draw_state(dice);
    uint32_t trigger = draw_below(dice, 6), kind = draw_below(dice, 10);
    rule.event = trigger < 3 ? draw_event(dice) : NULL;
    rule.after = trigger == 3 ? draw_number(dice) : 0;
    rule.every = trigger == 4 ? draw_number(dice) : 0;
    rule.when = trigger == 5 || draw_flag(dice) ? draw_expression(dice) : NULL;
    rule.action = draw_flag(dice) ? maker->callback : NULL;
    rule.statements = (stance_statements){&statement, draw_flag(dice)};
    rule.reenter = draw_flag(dice);
    rule.force = kind == 1;
    rule.late = kind == 2;
    rule.immediate = kind == 3;
    rule.push = kind == 4;
    rule.pop = kind == 5;
    rule.buffer = kind == 6;
    rule.values = rule.event && draw_flag(dice) ? value_names : NULL;
    rule.arguments = kind == 7 ? draw_expression(dice) : NULL;
    rule.buffer_while = kind == 8 ? draw_expression(dice) : NULL;
    rule.every_time = trigger == 4 && draw_flag(dice) ? draw_expression(dice) : NULL;
    rule.overall = (trigger == 3 || trigger == 4) && draw_flag(dice);
    if (rule.pop)
        rule.to = NULL;
    stance_chart_add_rule(maker->chart, &rule);
}

static void add_cue(fuzz_dice *dice, stance_chart *chart, const char *state) {
    const char *expression = draw_flag(dice) ? draw_expression(dice) : NULL;
    uint32_t kind = draw_below(dice, 8);
    if (kind % 4 == 0) {
        stance_play play = draw_play(dice);
        play.expressions.rate = play.expressions.x = expression;
        stance_chart_add_play(chart, state, &play);
    } else if (kind == 1) {
        stance_tween tween = draw_tween(dice);
        tween.expressions.to = tween.expressions.seconds = expression;
        stance_chart_add_tween(chart, state, &tween);
    } else if (kind == 2) {
        stance_motion motion = draw_motion(dice);
        motion.expressions.speed = expression;
        stance_chart_add_motion(chart, state, &motion);
    } else if (kind == 5) {
        add_drawn_ik(dice, chart, state, expression);
    } else if (kind == 6) {
        stance_chart_add_turn(
            chart, state,
            &(stance_turn){.forever = draw_flag(dice),
                           .expressions = {.toward = "foe", .speed = expression}});
    } else if (kind == 7) {
        stance_chart_add_knockback(
            chart, state,
            &(stance_knockback){.distance = 1,
                                .expressions = {.from = "foe", .seconds = expression}});
    } else {
        stance_chart_add_gait(chart, state, &(stance_gait){.speed = expression});
    }
}

static void add_box(fuzz_dice *dice, stance_chart *chart, const char *state) {
    static const char *const joints[] = {NULL, "RightHand", "Head", "Hips"};
    stance_box box = {.kind = (stance_box_kind)draw_below(dice, 2), .name = draw_word(dice)};
    box.radius = draw_flag(dice) ? (float)draw_number(dice) : 2;
    box.joint = joints[draw_below(dice, STN_COUNT(joints))];
    box.end_joint = joints[draw_below(dice, STN_COUNT(joints))];
    box.offset = draw_flag(dice) ? draw_point(dice) : (stance_vec3){0};
    box.during = draw_flag(dice) ? "swing" : NULL;
    box.against = draw_flag(dice) ? draw_word(dice) : NULL;
    box.off = draw_below(dice, 8) == 0;
    stance_chart_add_box(chart, draw_flag(dice) ? NULL : state, &box);
}

static void add_part(const chart_maker *maker) {
    fuzz_dice *dice = maker->dice;
    const char *state = draw_state(dice);
    uint32_t kind = draw_below(dice, 10);
    if (is_long_input(dice) && draw_flag(dice))
        kind = 6 + kind % 2;
    if (kind < 5) {
        add_rule(maker);
    } else if (kind < 7) {
        (draw_flag(dice) ? add_box : add_cue)(dice, maker->chart, state);
    } else if (kind == 7) {
        stance_statement statement = draw_statement(maker);
        stance_chart_add_statement(maker->chart, state, (stance_moment)draw_below(dice, 3),
                                   &statement);
    } else if (kind == 8) {
        stance_guard_desc guard = {state, "up", .gate = (stance_gate)draw_below(dice, 2)};
        guard.when = draw_expression(dice);
        if (draw_flag(dice))
            stance_chart_add_invariant(
                maker->chart, &(stance_invariant_desc){.when = guard.when, .state = state});
        else
            stance_chart_add_guard(maker->chart, &guard);
    } else {
        stance_lock_desc lock = {state, .seconds = draw_option(dice)};
        lock.until = draw_event(dice);
        stance_chart_add_lock(maker->chart, &lock);
    }
}

stance_chart *draw_chart(fuzz_dice *dice, const char *name, const stance_rig *rig,
                         void (*callback)(stance_machine *machine, void *data), void *data) {
    static const char *const states[] = {"A", "B", "C", "D", "E", "F", "G"};
    static const char *const variables[] = {"a", "n", "foe"};
    stance_chart *chart =
        stance_chart_create(&(stance_chart_desc){.name = name,
                                                 .event_capacity = 4,
                                                 .stack_depth = 3,
                                                 .recent_states = draw_below(dice, 3),
                                                 .allocator = fuzz_allocator(),
                                                 .on_fault = fuzz_ignore_fault});
    REQUIRE(chart);
    chart_maker maker = {dice, chart, callback, data};
    stance_target_defaults defaults = {.shape.radius = draw_flag(dice) ? 0 : 1};
    defaults.shape.swept = draw_flag(dice);
    defaults.data_size = draw_below(dice, 3);
    if (!draw_flag(dice)) {
        defaults.rig = rig;
        defaults.animator = fuzz_animator_desc();
    }
    REQUIRE(stance_chart_set_target_defaults(chart, &defaults).ok);
    for (size_t i = 0; i < STN_COUNT(variables); i++)
        stance_chart_add_variable(
            chart, &(stance_variable_desc){variables[i], .integer = (i > 0) != draw_flag(dice)});
    stance_chart_add_variable(chart, &(stance_variable_desc){"pool", .shared = !draw_flag(dice)});
    stance_chart_add_variable(chart, &(stance_variable_desc){.name = "spawned"});
    stance_chart_add_variable(chart, &(stance_variable_desc){"mood", .text = "calm"});
    for (size_t i = 0, count = STN_COUNT(states) - draw_below(dice, 3); i < count; i++)
        add_state(&maker, states[i]);
    for (uint32_t parts = draw_below(dice, is_long_input(dice) ? 80 : 20); parts > 0; parts--)
        add_part(&maker);
    return chart;
}
