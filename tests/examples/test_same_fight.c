/* The arena plays fight.bas, but swaps its Goblin for one in Luau. */
#include "support/support.h"

#include <stance/figure.h>
#include <stance/lua.h>

#define EXAMPLES TEST_SOURCE_DIR "/examples/"

typedef struct {
    stance_stage *stage;
    stance_target fighters[2];
} duel;

static stance_rig *load_figure(const char *path, void *data) {
    (void)data;
    assert_string_equal(path, "figure");
    return stance_figure_create(NULL);
}

static void keep_quiet(stance_stage *stage, const stance_report *report, void *data) {
    (void)stage, (void)report, (void)data;
}

static duel begin_duel(stance_chart *knight, stance_chart *goblin, const char *knight_variable) {
    stance_stage *stage = stance_stage_create(NULL);
    stance_stage_add_observer(stage, keep_quiet, NULL);
    duel made = {stage, {stance_stage_spawn(stage, knight, NULL)}};
    made.fighters[1] = stance_stage_spawn(stage, goblin, NULL);
    assert_true(stance_target_set(stage, made.fighters[0], "Goblin", made.fighters[1]).ok);
    assert_true(stance_target_set(stage, made.fighters[1], knight_variable, made.fighters[0]).ok);
    return made;
}

static void assert_alike(const duel *duels, int who) {
    const stance_machine *a = stance_target_machine(duels[0].stage, duels[0].fighters[who]);
    const stance_machine *b = stance_target_machine(duels[1].stage, duels[1].fighters[who]);
    assert_string_equal(stance_machine_current(a), stance_machine_current(b));
    assert_true(stance_machine_get(a, "hp") == stance_machine_get(b, "hp"));
    assert_true(stance_target_position(duels[0].stage, duels[0].fighters[who]).z ==
                stance_target_position(duels[1].stage, duels[1].fighters[who]).z);
}

TEST(both_goblins_fight_alike_whatever_the_knight_presses) {
    stance_script *fight = stance_script_load_file(
        EXAMPLES "fight/fight.bas", &(stance_script_desc){.load_model = load_figure});
    stance_lua_script *mind = stance_lua_script_load_file(
        EXAMPLES "arena.luau", &(stance_lua_desc){.load_model = load_figure});
    assert_true(fight && mind);
    stance_chart *knight = stance_script_find_chart(fight, "Knight");
    int wins = 0, rounds = 20;
    uint64_t seed = 1;
    for (int round = 0; round < rounds; round++) {
        duel duels[] = {begin_duel(knight, stance_script_find_chart(fight, "Goblin"), "Knight"),
                        begin_duel(knight, stance_lua_script_chart(mind, 0), "knight")};
        for (int tick = 0; tick < 700; tick++) {
            bool punch = test_random_below(&seed, 64) == 0;
            for (duel *each = duels; each < duels + 2; each++) {
                stance_target_set_held(each->stage, each->fighters[0], "forward", tick % 90 < 60);
                stance_target_set_held(each->stage, each->fighters[0], "punch", punch);
                assert_true(stance_stage_tick(each->stage).ok);
            }
            assert_alike(duels, 0);
            assert_alike(duels, 1);
        }
        wins += stance_machine_is_active(
            stance_target_machine(duels[1].stage, duels[1].fighters[0]), "Won");
        stance_stage_destroy(duels[0].stage);
        stance_stage_destroy(duels[1].stage);
    }
    assert_in_range(wins, 1, rounds - 1);
    stance_lua_script_destroy(mind);
    stance_script_destroy(fight);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_goblins_fight_alike_whatever_the_knight_presses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
