/* Under any load, pause and time scale, what a state starts ends in one `done` or in its exit. */
#include "fixture.h"

#include <stance/moving.h>

enum { ACTORS = 70, STATES = 12, TICKS = 400 };

typedef struct {
    int dones[ACTORS + 1]; /* of each one's present visit */
    int visits, completed;
} ledger;

static void open_visit(stance_machine *machine, void *data) {
    ledger *book = data;
    book->dones[stance_machine_target(machine)] = 0;
    book->visits++;
}

static bool hear_event(stance_machine *machine, const stance_event *event, void *data) {
    ledger *book = data;
    if (strcmp(event->name, "done") == 0) {
        book->dones[stance_machine_target(machine)]++;
        book->completed++;
        /* Each state's cues take a quarter of a second or more, unless they are cancelled. */
        if (stance_machine_get(machine, "n") == 0 && stance_machine_state_time(machine) < 0.2)
            book->dones[0]++;
    }
    return true;
}

static void add_random_cue(const char *state, bool chained, uint64_t *seed) {
    switch (test_random_below(seed, 5)) {
    case 0:
        add_play(state, .clip = "Punch", .rate = 3, .chained = chained,
                 .mode = (stance_play_mode)test_random_below(seed, 2));
        break;
    case 1:
        add_tween(state, .value = "a", .to = 1, .seconds = 0.1, .delay = 0.1, .repeat = 1,
                  .chained = chained);
        break;
    case 2:
        add_motion(state, .speed = 4, .chained = chained, .expressions = {.x = "x + 2", .z = "z"});
        break;
    case 3:
        assert_ok(stance_chart_add_turn(
            chart, state,
            &(stance_turn){.speed = 4, .chained = chained, .expressions.to = "yaw + 1"}));
        break;
    default:
        assert_ok(stance_chart_add_knockback(chart, state,
                                             &(stance_knockback){.by.z = 1, .chained = chained}));
    }
}

static void disturb(stance_target target, uint64_t *seed) {
    stance_machine *machine = machine_of(target);
    switch (test_random_below(seed, 6)) {
    case 0:
        assert_ok(stance_machine_set_paused(machine, test_random_below(seed, 3) == 0));
        break;
    case 1:
        assert_ok(stance_machine_set_time_scale(machine, test_random_below(seed, 4) * 0.75));
        break;
    case 2:
        while (stance_machine_post(machine, "noise", NULL).ok)
            ;
        break;
    case 3:
        assert_ok(stance_machine_set(machine, "n", 1));
        assert_ok(test_random_below(seed, 2) ? stance_target_cancel_motion(stage, target)
                                             : stance_target_cancel_play(stage, target, NULL));
        break;
    default:
        (void)stance_machine_change(
            machine, stance_chart_state_name(chart, 1 + test_random_below(seed, STATES)),
            &(stance_request){.reenter = true});
    }
}

TEST(every_started_cue_ends_in_one_done_or_an_exit) {
    const stance_statement forget = {.kind = STANCE_DO_SET, .name = "n", .value = "0"};
    ledger book = {0};
    uint64_t seed = 14;
    set_defaults(.rig = rig);
    for (int i = 0; i < STATES; i++) {
        char name[] = {(char)('A' + i), '\0'};
        add_state(.name = name, .enter = open_visit, .event = hear_event, .data = &book);
        assert_ok(stance_chart_add_statement(chart, name, STANCE_ON_ENTER, &forget));
        for (uint32_t left = 1 + test_random_below(&seed, 4); left > 0; left--)
            add_random_cue(name, test_random_below(&seed, 2), &seed);
    }
    for (int i = 0; i < ACTORS; i++)
        spawn();
    for (uint64_t tick = 1; tick <= TICKS; tick++) {
        run_to(tick);
        for (int i = 0; i < 6; i++)
            disturb((stance_target)(1 + test_random_below(&seed, ACTORS)), &seed);
        assert_int_equal(book.dones[0], 0);
        for (int target = 1; target <= ACTORS; target++)
            assert_in_range(book.dones[target], 0, 1);
    }
    for (stance_target target = 1; target <= ACTORS; target++) {
        assert_ok(stance_machine_set_paused(machine_of(target), false));
        assert_ok(stance_machine_set_time_scale(machine_of(target), 1));
    }
    run_to(TICKS + 200);
    for (int target = 1; target <= ACTORS; target++)
        assert_int_equal(book.dones[target], 1);
    assert_true(book.completed > 2 * ACTORS && book.visits > book.completed + ACTORS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(every_started_cue_ends_in_one_done_or_an_exit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
