/* What holds for every chart, whatever its callbacks ask for. */
#include "random_chart.h"

#include "machine/store/store.h"

typedef struct {
    uint64_t seed;
    uint32_t eagerness;
    bool entered[RANDOM_STATES + 1];
    bool in_callback;
    uint32_t changes;
    uint64_t history;
} run;

static void meddle(stance_machine *machine, void *data) {
    (void)data;
    run *self = stance_machine_user(machine);
    assert_false(self->in_callback);
    self->in_callback = true;
    while (test_random_below(&self->seed, 100) < self->eagerness)
        random_call(&self->seed, machine);
    self->in_callback = false;
}

static void meddle_in_update(stance_machine *machine, double seconds, void *data) {
    (void)seconds;
    meddle(machine, data);
}

static void pair_up(const stance_machine *machine, const stance_notice *notice, void *data) {
    run *self = data;
    const stance_chart *chart = stance_machine_chart(machine);
    self->history = stn_hash_mix(self->history, notice->kind + 16U * notice->state);
    if (notice->kind != STANCE_NOTICE_ENTER && notice->kind != STANCE_NOTICE_EXIT)
        return;
    bool entering = notice->kind == STANCE_NOTICE_ENTER;
    stance_state_id parent = stance_chart_state_parent(chart, notice->state);
    assert_int_equal(self->entered[notice->state], !entering);
    assert_true(!parent || self->entered[parent]);
    for (stance_state_id state = 1; state <= RANDOM_STATES; state++)
        assert_false(self->entered[state] &&
                     stance_chart_state_parent(chart, state) == notice->state);
    self->entered[notice->state] = entering;
    self->changes++;
}

static void check_legal(const stance_machine *machine, const run *self) {
    assert_legal_states(machine);
    for (stance_state_id id = 1; id <= RANDOM_STATES; id++)
        assert_int_equal(stance_machine_is_active_id(machine, id), self->entered[id]);
}

static void take_steps(stance_machine *machine, int count) {
    run *self = stance_machine_user(machine);
    for (int step = 0; step < count; step++) {
        uint32_t variable = test_random_below(&self->seed, RANDOM_VARIABLES);
        stance_machine_set_id(machine, variable + 1, random_input(&self->seed, variable == 2));
        if (test_random_below(&self->seed, 2))
            random_call(&self->seed, machine);
        else
            stance_machine_update(machine, 1.0 / 30);
        check_legal(machine, self);
    }
}

static stance_machine *random_machine(run *self, test_memory *memory, test_faults *faults) {
    stance_chart_desc desc = {.allocator = test_allocator(memory),
                              .on_fault = test_on_fault,
                              .fault_data = faults,
                              .recent_states = 3,
                              .stack_depth = 3};
    stance_state_desc callbacks = {
        .enter = meddle, .update = meddle_in_update, .exit = self->seed % 3 ? meddle : NULL};
    stance_machine *machine =
        stance_machine_create(random_chart(&self->seed, &desc, &callbacks), self);
    assert_ok(stance_machine_add_observer(machine, pair_up, self));
    return machine;
}

static void finish(stance_machine *machine, const test_memory *memory) {
    const run *self = stance_machine_user(machine);
    stance_chart *chart = stance_machine_chart(machine);
    assert_ok(stance_machine_destroy(machine));
    for (stance_state_id state = 1; state <= RANDOM_STATES; state++)
        assert_false(self->entered[state]);
    stance_chart_destroy(chart);
    assert_int_equal(memory->live_blocks, 0);
}

TEST(each_enter_meets_one_exit_and_the_active_states_are_always_legal) {
    uint32_t changes = 0;
    for (uint32_t seed = 0; seed < 1500; seed++) {
        run self = {.seed = seed, .eagerness = seed % 4 * 15};
        test_memory memory = {0};
        test_faults faults = {0};
        stance_machine *machine = random_machine(&self, &memory, &faults);
        take_steps(machine, 80);
        stance_machine_stop(machine);
        /* What a call borrowed is given back, so only locks can still hold a letter. */
        const stn_pool *letters = &stn_machine_store(machine)->payloads;
        assert_int_equal(letters->used - letters->free_count,
                         stance_machine_lock_count(machine, NULL));
        finish(machine, &memory);
        changes += self.changes;
    }
    assert_true(changes > 100000);
}

TEST(a_restored_machine_does_the_same_again) {
    for (uint32_t seed = 0; seed < 300; seed++) {
        run self = {.seed = seed, .eagerness = 15};
        test_memory memory = {0};
        test_faults faults = {0};
        stance_machine *machine = random_machine(&self, &memory, &faults);
        take_steps(machine, 30);
        size_t size = stance_machine_snapshot_size(machine);
        void *snapshot = malloc(size);
        assert_status(stance_machine_snapshot(machine, snapshot, 8), STANCE_TOO_LARGE);
        assert_ok(stance_machine_snapshot(machine, snapshot, size));
        run before = self;
        take_steps(machine, 30);
        uint64_t history = self.history;
        self = before;
        assert_status(stance_machine_restore(machine, snapshot, 70), STANCE_BAD_FILE);
        assert_ok(stance_machine_restore(machine, snapshot, size));
        take_steps(machine, 30);
        assert_true(self.history == history);

        stance_machine *stranger = stance_machine_create(NULL, NULL);
        assert_status(stance_machine_restore(stranger, snapshot, size), STANCE_MISMATCH);
        stance_machine_destroy(stranger);
        free(snapshot);
        finish(machine, &memory);
    }
}

TEST(a_machine_with_room_reserved_never_allocates) {
    for (uint32_t seed = 0; seed < 200; seed++) {
        run self = {.seed = seed, .eagerness = 20};
        test_memory memory = {0};
        test_faults faults = {0};
        stance_machine *machine = random_machine(&self, &memory, &faults);
        assert_ok(stance_machine_reserve(machine, 200));
        size_t allocations = memory.allocations;
        take_steps(machine, 200);
        assert_int_equal(memory.allocations, allocations);
        finish(machine, &memory);
    }
}

TEST(a_machine_stays_legal_when_an_allocation_fails) {
    int failures = 0;
    for (uint32_t seed = 0; seed < 600; seed++) {
        run self = {.seed = seed / 4, .eagerness = 30};
        test_memory memory = {0};
        test_faults faults = {0};
        stance_machine *machine = random_machine(&self, &memory, &faults);
        memory.fail_at = memory.allocations + 1 + seed % 4;
        take_steps(machine, 100);
        failures += memory.allocations >= memory.fail_at;
        finish(machine, &memory);
    }
    assert_true(failures > 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_enter_meets_one_exit_and_the_active_states_are_always_legal),
        cmocka_unit_test(a_restored_machine_does_the_same_again),
        cmocka_unit_test(a_machine_with_room_reserved_never_allocates),
        cmocka_unit_test(a_machine_stays_legal_when_an_allocation_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
