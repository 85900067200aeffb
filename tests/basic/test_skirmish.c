/* A whole fight with no gameplay code in C: skirmish.bas. */
#include "scene.h"

#include <math.h>

enum { FIGHT_TICKS = 1500, ROLLED_BACK = 7, SNAPSHOT_ROOM = 1 << 16 };

typedef struct {
    stance_script *script;
    stance_stage *stage;
    stance_target hero;
    int hero_strikes, goblin_strikes, stones;
} skirmish;

static void tally(stance_stage *stage, const stance_report *report, void *data) {
    skirmish *fight = data;
    if (report->kind == STANCE_REPORT_STRIKE)
        ++*(report->target == fight->hero ? &fight->hero_strikes : &fight->goblin_strikes);
    if (report->kind == STANCE_REPORT_SPAWNED)
        fight->stones += strcmp(stance_target_tag(stage, report->target), "Stone") == 0;
}

static void start_skirmish(skirmish *fight) {
    *fight = (skirmish){
        .stage = stance_stage_create(&(stance_stage_desc){.on_fault = stance_fault_abort})};
    fight->script = stance_script_load_file(TEST_SOURCE_DIR "/tests/basic/skirmish.bas",
                                            &(stance_script_desc){.load_model = scene_load_model});
    assert_string_equal(fight->script ? "" : stance_last_error(), "");
    assert_ok(stance_script_spawn(fight->script, fight->stage));
    assert_int_equal(stance_stage_targets(fight->stage,
                                          stance_script_find_chart(fight->script, "Hero"),
                                          &fight->hero, 1),
                     1);
    assert_int_equal(stance_stage_targets(fight->stage, NULL, NULL, 0), 4);
    assert_ok(stance_stage_add_observer(fight->stage, tally, fight));
}

static void end_skirmish(skirmish *fight) {
    assert_ok(stance_stage_destroy(fight->stage));
    stance_script_destroy(fight->script);
}

/* The player faces whoever has the turn to attack, and punches now and then. */
static void play_tick(const skirmish *fight, bool punches) {
    stance_target foe = (stance_target)stance_machine_get(
        stance_target_machine(fight->stage, fight->hero), "attacker");
    stance_vec3 at = stance_target_position(fight->stage, foe);
    if (foe)
        assert_ok(stance_target_set_yaw(fight->stage, fight->hero, atan2f(at.x, at.z)));
    if (punches)
        assert_ok(stance_target_press(fight->stage, fight->hero, "punch"));
    assert_ok(stance_stage_tick(fight->stage));
}

TEST(the_goblins_punch_and_stone_a_hero_who_stands_still_to_death) {
    skirmish fight;
    start_skirmish(&fight);
    for (int tick = 0; tick < FIGHT_TICKS; tick++)
        play_tick(&fight, false);
    assert_string_equal(stance_machine_current(stance_target_machine(fight.stage, fight.hero)),
                        "Dead");
    assert_true(fight.goblin_strikes > 0 && fight.stones > 0 && fight.hero_strikes == 0);
    end_skirmish(&fight);
}

TEST(the_fight_keeps_its_hashes_when_every_tick_is_mispredicted_and_rolled_back) {
    static char snapshot[SNAPSHOT_ROOM];
    skirmish straight, rolled;
    start_skirmish(&straight);
    start_skirmish(&rolled);
    for (int tick = 0; tick < FIGHT_TICKS / 3; tick++) {
        assert_ok(stance_stage_snapshot(rolled.stage, snapshot, SNAPSHOT_ROOM));
        size_t size = stance_stage_snapshot_size(rolled.stage);
        for (int ahead = 0; ahead < ROLLED_BACK; ahead++)
            play_tick(&rolled, (tick + ahead) % 5 == 0);
        assert_ok(stance_stage_restore(rolled.stage, snapshot, size));
        play_tick(&rolled, tick % 50 == 45);
        play_tick(&straight, tick % 50 == 45);
        assert_int_equal(stance_stage_hash(rolled.stage), stance_stage_hash(straight.stage));
    }
    assert_true(straight.hero_strikes > 0 && straight.goblin_strikes > 0);
    end_skirmish(&straight);
    end_skirmish(&rolled);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_goblins_punch_and_stone_a_hero_who_stands_still_to_death),
        cmocka_unit_test(
            the_fight_keeps_its_hashes_when_every_tick_is_mispredicted_and_rolled_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
