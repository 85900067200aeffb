/* A stage, a chart and a rig to try things on, and a log of what happened. */
#ifndef TEST_STAGE_FIXTURE_H
#define TEST_STAGE_FIXTURE_H

#include "support/support.h"

#include <stance/stage.h>

extern stance_stage *stage;
extern stance_chart *chart; /* named "Actor", with the variables a, b and the integer n */
/* With no joints. Idle, Walk (marker "step" at 0.25) and Run loop in 1, 0.5 and 0.4 s. Punch takes
 * 1 s, with "hit" at 0.25 and "recover" at 0.5, and Flinch 0.25 s. */
extern stance_rig *rig;
extern test_memory memory;
extern test_faults faults;

/* The teardown fails a test that leaks, or that leaves a fault unclaimed. */
int set_up(void **unused);
int tear_down(void **unused);
#define STAGE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

stance_stage *make_stage(stance_stage_desc desc);
/* The teardown destroys these. */
stance_chart *make_chart(const char *name);
#define add_states(to, ...) add_named_states(to, STANCE_NAMES(__VA_ARGS__))
void add_named_states(stance_chart *to, const char *const *names);
#define add_state(...) assert_ok(stance_chart_add_state(chart, &(stance_state_desc){__VA_ARGS__}))
#define add_rule(...) assert_ok(stance_chart_add_rule(chart, &(stance_rule_desc){__VA_ARGS__}))
#define add_play(state, ...)                                                                       \
    assert_ok(stance_chart_add_play(chart, state, &(stance_play){__VA_ARGS__}))
#define add_tween(state, ...)                                                                      \
    assert_ok(stance_chart_add_tween(chart, state, &(stance_tween){__VA_ARGS__}))
#define add_motion(state, ...)                                                                     \
    assert_ok(stance_chart_add_motion(chart, state, &(stance_motion){__VA_ARGS__}))
#define set_defaults(...)                                                                          \
    assert_ok(stance_chart_set_target_defaults(chart, &(stance_target_defaults){__VA_ARGS__}))

stance_target spawn(void);
#define spawn_with(...) spawn_checked(chart, &(stance_spawn){__VA_ARGS__})
stance_target spawn_checked(stance_chart *of, const stance_spawn *options);
stance_machine *machine_of(stance_target target);
const char *state_of(stance_target target);
double value_of(stance_target target, const char *variable);
/* Runs ticks until `tick` is the next. */
void run_to(uint64_t tick);

/* Logs the kinds of report given, as "TICK:what" with the target's name, if any, before "what". */
enum {
    ENTERS = 1,
    EXITS = 2,
    REFUSALS = 4,
    ANIMATION = 8,
    GAITS = 16,
    DONE = 32,
    INPUT = 64,
    CONTACTS = 128,
    COMINGS = 256,
    STRIKES = 512
};
void watch(unsigned kinds);
void note(const char *text);
/* Compares the log and empties it. */
#define assert_log(expected) check_log(expected, __FILE__, __LINE__)
void check_log(const char *expected, const char *file, int line);
/* Claims the one fault that there has been since the last claim. */
void assert_fault(stance_status status, const char *part);

typedef struct {
    uint8_t *bytes;
    size_t size;
} blob;

/* Each is the caller's to free. */
stance_sink blob_sink(blob *to);
blob save_of(const stance_stage *of);
blob snapshot_of(const stance_stage *of);

#endif
