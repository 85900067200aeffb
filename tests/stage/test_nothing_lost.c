/* Contacts and input edges reach the rules, whatever else is going on. */
#include "fixture.h"

enum { CROWD = 90, TICKS = 150, MOST_HANDLES = 1024 };

static bool note_event(stance_machine *machine, const stance_event *event, void *data) {
    (void)machine, (void)data;
    note(event->name);
    return true;
}

static void set_fire(stance_target target, bool held) {
    assert_ok(stance_target_set_held(stage, target, "fire", held));
    assert_ok(stance_stage_tick(stage));
}

TEST(a_release_during_a_pause_is_owed_only_for_a_press_that_was_heard) {
    add_state(.name = "Listen", .event = note_event);
    stance_target hero = spawn();
    for (stance_target to = STANCE_EVERY_TARGET; to <= hero; to += 2) {
        set_fire(to, true);
        assert_ok(stance_machine_set_paused(machine_of(hero), true));
        set_fire(to, false);
        set_fire(to, true);
        blob save = save_of(stage);
        assert_ok(stance_stage_load(stage, save.bytes, save.size));
        free(save.bytes);
        set_fire(to, false);
        assert_log("pressed.fire");
        assert_ok(stance_machine_set_paused(machine_of(hero), false));
        run_to(stance_stage_ticks(stage) + 3);
        assert_log("released.fire");
    }
}

/* What one target's rules have heard. */
typedef struct {
    bool touching[MOST_HANDLES];
    bool holding;
    int contacts, presses;
} hearing;

static bool tally_event(stance_machine *machine, const stance_event *event, void *data) {
    hearing *heard = (hearing *)data + stance_machine_target(machine);
    bool collides = strncmp(event->name, "collide", 7) == 0;
    if (collides || strncmp(event->name, "separate", 8) == 0) {
        assert_int_equal(heard->touching[event->other], !collides);
        heard->touching[event->other] = collides;
        heard->contacts++;
    } else if (strcmp(event->name, "pressed.fire") == 0) {
        assert_false(heard->holding);
        heard->holding = true;
        heard->presses++;
    } else if (strcmp(event->name, "released.fire") == 0) {
        heard->holding = false;
    }
    return true;
}

static void disturb(stance_target target, stance_target other, uint64_t *seed) {
    stance_machine *machine = machine_of(target);
    switch (test_random_below(seed, 7)) {
    case 0:
        assert_ok(stance_machine_set_paused(machine, test_random_below(seed, 2)));
        break;
    case 1:
        assert_ok(stance_machine_set_time_scale(machine, test_random_below(seed, 4) / 2.0));
        break;
    case 2:
        while (stance_machine_post(machine, "noise", NULL).ok)
            ;
        break;
    case 3:
        if (target != other)
            assert_ok(stance_stage_set_contact(stage, target, other, test_random_below(seed, 2)));
        break;
    case 4:
        assert_ok(stance_target_set_position(
            stage, target, (stance_vec3){.x = test_random_below(seed, 8) ? 0.0F : 9.0F}));
        break;
    default:
        assert_ok(stance_target_set_held(stage,
                                         test_random_below(seed, 9) ? target : STANCE_EVERY_TARGET,
                                         "fire", test_random_below(seed, 2)));
    }
}

TEST(every_collide_meets_one_separate_and_every_press_its_release) {
    static hearing heard[MOST_HANDLES];
    stance_target crowd[CROWD];
    uint64_t seed = 5;
    add_state(.name = "Listen", .event = tally_event, .data = heard);
    set_defaults(.shape.radius = 1);
    for (int i = 0; i < CROWD; i++)
        crowd[i] = spawn();
    for (uint64_t tick = 1; tick <= TICKS; tick++) {
        run_to(tick);
        stance_target *replaced = &crowd[test_random_below(&seed, CROWD)];
        for (int i = 0; i < 30; i++) {
            stance_target target = crowd[test_random_below(&seed, CROWD)];
            disturb(target, crowd[test_random_below(&seed, CROWD)], &seed);
        }
        assert_ok(stance_stage_remove(stage, *replaced));
        *replaced = spawn();
    }
    assert_ok(stance_target_release(stage, STANCE_EVERY_TARGET, "fire"));
    for (int i = 0; i < CROWD; i++) {
        assert_ok(stance_target_set_shape(stage, crowd[i], NULL));
        for (int k = 0; k < i; k++)
            assert_ok(stance_stage_set_contact(stage, crowd[i], crowd[k], false));
    }
    run_to(TICKS + 2);
    for (int i = 0; i < CROWD; i++)
        assert_ok(stance_machine_set_paused(machine_of(crowd[i]), false));
    run_to(TICKS + 4);
    int contacts = 0, presses = 0;
    for (int i = 0; i < CROWD; i++) {
        const hearing *one = &heard[crowd[i]];
        assert_false(one->holding);
        assert_null(memchr(one->touching, true, sizeof one->touching));
        contacts += one->contacts;
        presses += one->presses;
    }
    assert_true(contacts > 64 * CROWD && presses > CROWD);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_release_during_a_pause_is_owed_only_for_a_press_that_was_heard),
        STAGE_TEST(every_collide_meets_one_separate_and_every_press_its_release),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
