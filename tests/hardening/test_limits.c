/* Limits that take much memory to reach. The others are tested with their own layers. */
#include "game.h"

enum { WALLS = 2001 }; /* whose pairs are a thousand more than the limit */

TEST(the_game_may_set_contacts_up_to_the_limit) {
    stance_stage *stage = stance_stage_create(NULL);
    for (stance_target wall = 1; wall <= WALLS; wall++)
        assert_int_equal(stance_stage_spawn(stage, NULL, NULL), wall);
    int accepted = 0;
    stance_result last = {0};
    for (stance_target a = 1; a < WALLS; a++) {
        for (stance_target b = a + 1; b <= WALLS; b++) {
            last = stance_stage_set_contact(stage, a, b, true);
            accepted += last.ok;
        }
    }
    assert_int_equal(accepted, STANCE_MAX_CONTACTS);
    assert_status(last, STANCE_TOO_LARGE);
    assert_ok(stance_stage_destroy(stage));
}

TEST(an_attachment_too_large_for_a_save_is_refused_before_it_is_read) {
    stance_stage *stage = stance_stage_create(NULL);
    stn_writer written = {0};
    stance_attachment huge = {"", STANCE_MAX_SAVE};
    assert_status(stance_stage_save(stage, game_sink(&written), &huge), STANCE_TOO_LARGE);
    assert_status(stance_stage_start_recording(stage, game_sink(&written), &huge),
                  STANCE_TOO_LARGE);
    assert_int_equal(written.size, 0);
    assert_ok(stance_stage_destroy(stage));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_game_may_set_contacts_up_to_the_limit),
        cmocka_unit_test(an_attachment_too_large_for_a_save_is_refused_before_it_is_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
