#include "fixture.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { SENDERS = 4, LETTERS_EACH = 2000, TURNS_EACH = 500 };

typedef struct {
    stance_mailbox *mailbox;
    int number;
} sender;

static void *send_mail(void *data) {
    const sender *self = data;
    for (int serial = 0; serial < LETTERS_EACH; serial++) {
        stance_message message = {
            .payload = &serial, .payload_size = sizeof serial, .other = self->number};
        while (stance_mailbox_post(self->mailbox, "letter", &message).status == STANCE_FULL)
            sched_yield();
    }
    return NULL;
}

static bool read_letter(stance_machine *machine, const stance_event *event, void *data) {
    (void)machine;
    int *received = data;
    assert_int_equal(*(const int *)event->payload, received[event->other]++);
    received[SENDERS]++;
    return true;
}

TEST(four_threads_post_to_one_mailbox_with_nothing_lost) {
    int received[SENDERS + 1] = {0};
    stance_machine *machine = stance_machine_create(NULL, NULL);
    assert_ok(stance_machine_add_state(
        machine, &(stance_state_desc){.name = "Reading", .event = read_letter, .data = received}));
    assert_ok(stance_machine_start(machine));
    sender senders[SENDERS];
    pthread_t threads[SENDERS];
    for (int i = 0; i < SENDERS; i++) {
        senders[i] = (sender){stance_machine_open_mailbox(machine, 100), i};
        assert_int_equal(pthread_create(&threads[i], NULL, send_mail, &senders[i]), 0);
    }
    while (received[SENDERS] < SENDERS * LETTERS_EACH) {
        assert_ok(stance_machine_update(machine, 0));
        sched_yield();
    }
    for (int i = 0; i < SENDERS; i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(received[i], LETTERS_EACH);
    }
    assert_ok(stance_machine_destroy(machine));
}

TEST(mail_is_bounded_and_arrives_at_the_start_of_an_update) {
    fixture *f = begin("A B C", "A");
    stance_mailbox *mailbox = stance_machine_open_mailbox(f->machine, 3);
    assert_ok(stance_mailbox_change(mailbox, "B", NULL));
    assert_ok(stance_mailbox_change(mailbox, "Nowhere", NULL));
    assert_ok(stance_mailbox_queue(mailbox, "C", NULL));
    assert_status(stance_mailbox_post(mailbox, "more", NULL), STANCE_FULL);
    assert_log(f, "");
    assert_ok(call(f, "update"));
    assert_log(f, "A.exit B.enter B.exit C.enter C.update");
    assert_fault(f, STANCE_UNKNOWN_STATE);
    end(f);
}

typedef struct {
    stance_chart *chart;
    atomic_bool taken;
    int visits; /* plain, so that ThreadSanitizer sees any overlap */
} section;

static bool take_section(const stance_machine *machine, const stance_transition *transition,
                         void *data) {
    (void)machine;
    (void)transition;
    return !atomic_exchange(&((section *)data)->taken, true);
}

static void visit_section(stance_machine *machine, void *data) {
    (void)machine;
    ((section *)data)->visits++;
}

static void leave_section(stance_machine *machine, void *data) {
    (void)machine;
    atomic_store(&((section *)data)->taken, false);
}

static void *take_turns(void *data) {
    stance_machine *machine = stance_machine_create(((section *)data)->chart, NULL);
    for (int turn = 0; turn < TURNS_EACH; turn++) {
        stance_machine_change(machine, "Outside", NULL);
        stance_machine_queue(machine, "Inside", NULL);
        for (; stance_machine_queued(machine); sched_yield())
            stance_machine_update(machine, 0);
    }
    stance_machine_destroy(machine);
    return NULL;
}

TEST(two_machines_take_turns_through_an_enter_guard) {
    section shared = {.chart = stance_chart_create(NULL)};
    assert_ok(stance_chart_add_state(shared.chart, &(stance_state_desc){.name = "Outside"}));
    assert_ok(stance_chart_add_state(shared.chart, &(stance_state_desc){.name = "Inside",
                                                                        .enter = visit_section,
                                                                        .exit = leave_section,
                                                                        .data = &shared}));
    assert_ok(stance_chart_add_enter_guard(shared.chart, "Inside", "free", take_section, &shared));
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, take_turns, &shared), 0);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    assert_int_equal(shared.visits, 2 * TURNS_EACH);
    stance_chart_destroy(shared.chart);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(four_threads_post_to_one_mailbox_with_nothing_lost),
        cmocka_unit_test(mail_is_bounded_and_arrives_at_the_start_of_an_update),
        cmocka_unit_test(two_machines_take_turns_through_an_enter_guard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
