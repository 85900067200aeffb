/* Machines with many events, rules, observers and letters. */
#include "fixture.h"

#include "machine/call.h"

static stance_result post_from_stage(const fixture *f, const char *event) {
    return stn_machine_perform(
        f->machine, &(stn_call){.kind = STN_CALL_POST, .name = event, .from_stage = true});
}

static void count_action(stance_machine *machine, void *count) {
    (void)machine;
    ++*(int *)count;
}

TEST(the_stages_events_and_the_games_take_no_room_from_each_other) {
    fixture *f = begin_chart("A", (stance_chart_desc){.event_capacity = 2});
    int touches = 0, hits = 0;
    add_rule(f, (stance_rule_desc){.event = "collide", .action = count_action, .data = &touches});
    add_rule(f, (stance_rule_desc){.event = "hit", .action = count_action, .data = &hits});
    make_machine(f, "A");
    for (int round = 1; round <= 2; round++) {
        for (int i = 0; i < 500; i++)
            assert_ok(post_from_stage(f, "collide.wall"));
        assert_ok(call(f, "post hit; post hit"));
        assert_status(call(f, "post hit"), STANCE_FULL);
        assert_ok(post_from_stage(f, "collide"));
        assert_ok(call(f, "update"));
        assert_int_equal(touches, 501 * round);
        assert_int_equal(hits, 2 * round);
    }
    end(f);
}

TEST(a_final_states_completion_needs_no_room) {
    fixture *f = begin_chart("Job(Work End.) Next", (stance_chart_desc){.event_capacity = 1});
    add_rule(f, (stance_rule_desc){.from = "Job", .to = "Next", .event = "done"});
    make_machine(f, "Work");
    assert_ok(call(f, "post noise; change End"));
    assert_in(f, "Next");
    end(f);
}

TEST(a_completion_does_not_drive_a_later_visit) {
    fixture *f = begin("Job(Work End.) Next", "Work");
    add_rule(f, (stance_rule_desc){.from = "Job", .to = "Job", .event = "retry", .reenter = true});
    add_rule(f, (stance_rule_desc){.from = "Job", .to = "Next", .event = "done"});
    once(f, "End.enter", "send retry");
    assert_ok(call(f, "change End"));
    assert_in(f, "Work");
    end(f);
}

static void keep_event(stance_machine *machine, void *kept) {
    const stance_event *event = stance_machine_event(machine);
    assert_non_null(event);
    assert_string_equal(event->name, "grab.left");
    *(stance_event *)kept = *event;
}

TEST(a_buffered_rule_keeps_its_event_through_a_snapshot) {
    fixture *f = begin("A B", "A");
    stance_event kept = {0};
    add_rule(f,
             (stance_rule_desc){
                 .to = "B", .event = "grab", .buffer = true, .action = keep_event, .data = &kept});
    assert_ok(call(f, "lock A"));
    assert_ok(stance_machine_send(f->machine, "grab.left",
                                  &(stance_message){.other = 7, .values = {0, 2.5}}));
    static char snapshot[8192];
    assert_ok(stance_machine_snapshot(f->machine, snapshot, sizeof snapshot));
    assert_ok(stance_machine_clear_queue(f->machine));
    assert_ok(stance_machine_restore(f->machine, snapshot, sizeof snapshot));
    assert_ok(call(f, "unlock A; update"));
    assert_in(f, "B");
    assert_int_equal(kept.other, 7);
    assert_true(kept.values[1] == 2.5);
    end(f);
}

TEST(an_event_is_sent_and_posted_by_its_number) {
    fixture *f = begin("A B", "A");
    add_rule(f, (stance_rule_desc){.from = "A", .to = "B", .event = "go"});
    add_rule(f, (stance_rule_desc){.from = "B", .to = "A", .event = "go"});
    stance_event_id go = stance_chart_find_event(f->chart, "go");
    assert_ok(stance_machine_send_id(f->machine, go, NULL));
    assert_ok(stance_machine_post_id(f->machine, go, NULL));
    assert_in(f, "B");
    assert_ok(call(f, "update"));
    assert_in(f, "A");
    assert_status(stance_machine_send_id(f->machine, go + 1, NULL), STANCE_UNKNOWN_NAME);
    assert_status(stance_machine_post_id(f->machine, 0, NULL), STANCE_UNKNOWN_NAME);
    end(f);
}

enum { MANY_RULES = 120 };

typedef struct {
    const char *pattern; /* NULL for a rule with no event */
    int priority;
    bool holds, fired;
} modelled_rule;

static bool model_holds(const stance_machine *machine, void *rule) {
    (void)machine;
    return ((const modelled_rule *)rule)->holds;
}

static void model_fires(stance_machine *machine, void *rule) {
    (void)machine;
    ((modelled_rule *)rule)->fired = true;
}

/* With `posted`, the rules that have no event compete too. */
static int first_in_model(const modelled_rule *rules, const char *event, bool posted) {
    int best = -1;
    for (int i = 0; i < MANY_RULES; i++) {
        bool hears = rules[i].pattern ? stn_event_matches(rules[i].pattern, event) : posted;
        if (hears && rules[i].holds && (best < 0 || rules[i].priority > rules[best].priority))
            best = i;
    }
    return best;
}

TEST(long_lists_of_rules_answer_as_a_plain_search_does) {
    static const char *const names[] = {"a", "a.b", "a.b.c", "a.c", "b",     "c.a",
                                        "d", "e",   "a.*",   "*",   "a.b.x", "z"};
    for (uint64_t round = 1, seed = 1; round <= 20; round++) {
        fixture *f = begin_chart("A B", (stance_chart_desc){0});
        modelled_rule rules[MANY_RULES];
        for (int i = 0; i < MANY_RULES; i++) {
            rules[i] = (modelled_rule){
                .pattern =
                    test_random_below(&seed, 30) ? names[test_random_below(&seed, 10)] : NULL,
                .priority = (int)test_random_below(&seed, 1 + (uint32_t)round % 3)};
            add_rule(f, (stance_rule_desc){.from = "A",
                                           .to = "B",
                                           .event = rules[i].pattern,
                                           .priority = rules[i].priority,
                                           .condition = model_holds,
                                           .action = model_fires,
                                           .data = &rules[i]});
        }
        make_machine(f, "A");
        for (int trial = 0; trial < 100; trial++) {
            for (int i = 0; i < MANY_RULES; i++) {
                rules[i].holds = test_random_below(&seed, 6) == 0;
                rules[i].fired = false;
            }
            const char *event = names[test_random_below(&seed, STN_COUNT(names))];
            bool posted = trial % 2;
            (void)(posted ? stance_machine_post : stance_machine_send)(f->machine, event, NULL);
            if (posted)
                assert_ok(call(f, "update"));
            for (int i = 0, first = first_in_model(rules, event, posted); i < MANY_RULES; i++)
                assert_int_equal(rules[i].fired, i == first);
            assert_true(call(f, "change A").ok);
            f->log[0] = '\0';
        }
        end(f);
    }
}

static void check_letter(stance_machine *machine, void *count) {
    const stance_event *event = stance_machine_event(machine);
    assert_int_equal(*(const int *)event->payload, *(int *)count);
    assert_true(event->values[3] == (*(int *)count)++);
}

TEST(a_default_mailbox_starts_small_and_holds_256_letters_of_any_size) {
    fixture *f = begin("A", "A");
    int delivered = 0, payload[16] = {0};
    char name[STANCE_MAX_NAME + 1] = "";
    memset(name, 'n', STANCE_MAX_NAME);
    add_rule(f, (stance_rule_desc){.event = name, .action = check_letter, .data = &delivered});
    size_t before = f->memory.live_bytes;
    stance_mailbox *mailbox = stance_machine_open_mailbox(f->machine, 0);
    assert_true(f->memory.live_bytes - before < 1024);
    stance_message message = {.payload = payload, .payload_size = sizeof payload};
    for (; payload[0] < 256; message.values[3] = ++payload[0])
        assert_ok(stance_mailbox_post(mailbox, name, &message));
    assert_status(stance_mailbox_post(mailbox, name, &message), STANCE_FULL);
    assert_ok(call(f, "update"));
    assert_int_equal(delivered, 64);
    assert_ok(stance_mailbox_post(mailbox, name, &message));
    run_updates(f, 4, 0.1);
    assert_int_equal(delivered, 257);
    end(f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_stages_events_and_the_games_take_no_room_from_each_other),
        cmocka_unit_test(a_final_states_completion_needs_no_room),
        cmocka_unit_test(a_completion_does_not_drive_a_later_visit),
        cmocka_unit_test(a_buffered_rule_keeps_its_event_through_a_snapshot),
        cmocka_unit_test(an_event_is_sent_and_posted_by_its_number),
        cmocka_unit_test(long_lists_of_rules_answer_as_a_plain_search_does),
        cmocka_unit_test(a_default_mailbox_starts_small_and_holds_256_letters_of_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
