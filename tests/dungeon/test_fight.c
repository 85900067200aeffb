/* The dungeon example's rules. After a change to them, `dungeon_fight FILE` has the careful player
 * write a new dungeon.scenario, and the first test gives the new FIGHT_HASH. */
#include "player.h"
#include "support/command.h"

#include <inttypes.h>
#include <unistd.h>

#define FOLDER TEST_SOURCE_DIR "/examples/dungeon"

static bool is_in(const test_fight *fight, stance_target target, const char *state) {
    return stance_machine_is_active(stance_target_machine(fight->stage, target), state);
}

static double get(const test_fight *fight, stance_target target, const char *variable) {
    return stance_machine_get(stance_target_machine(fight->stage, target), variable);
}

static stance_target first_of(const test_fight *fight, const char *block) {
    stance_target first = 0;
    stance_stage_targets(fight->stage, stance_script_find_chart(fight->script, block), &first, 1);
    return first;
}

static bool king_is_furious(const test_fight *fight) {
    stance_target king = first_of(fight, "King");
    return king && get(fight, king, "furious") > 0;
}

static bool is_over(const test_fight *fight) {
    return is_in(fight, fight->dungeon, "Victory") || is_in(fight, fight->dungeon, "Defeat");
}

static void open_fight(test_fight *fight, stance_stage_desc desc) {
    if (!fight_open(fight, FOLDER, desc))
        fail_msg("%s", stance_last_error());
}

TEST(the_fight_has_the_committed_hash_alone_and_on_threads) {
    assert_int_equal(fight_hash(FOLDER, (stance_stage_desc){.simd = STANCE_SIMD_SCALAR}),
                     FIGHT_HASH);
    stance_thread_pool *pool = stance_thread_pool_create(&(stance_thread_pool_desc){.threads = 2});
    stance_stage_desc shared = {.tasks = stance_thread_pool_hook(pool)};
    assert_int_equal(fight_hash(FOLDER, shared), FIGHT_HASH);
    stance_thread_pool_destroy(pool);
}

TEST(the_program_checks_the_script_and_plays_the_same_fight) {
    if (access(test_stance_path(), X_OK) != 0)
        skip();
    assert_exit(test_stance("check", FOLDER "/dungeon.bas"), 0);
    test_output run =
        test_stance("run", FOLDER "/dungeon.bas", "--scenario", FOLDER "/dungeon.scenario",
                    "--ticks", test_format("%d", FIGHT_TICKS), "--json");
    assert_exit(run, 0);
    assert_contains(run.out, test_format("%016" PRIx64, FIGHT_HASH));
}

typedef struct {
    void *bytes;
    size_t size;
} snapshot;

static void take_snapshot(snapshot *into, const stance_stage *stage) {
    free(into->bytes);
    into->size = stance_stage_snapshot_size(stage);
    into->bytes = malloc(into->size);
    assert_ok(stance_stage_snapshot(stage, into->bytes, into->size));
}

/* Each tick's true keys arrive seven ticks late. Until then the stage runs on random ones. */
TEST(mispredicted_and_rolled_back_seven_ticks_on_every_tick_it_keeps_every_hash) {
    enum { LAG = 7 };
    static fight_keys keys[FIGHT_TICKS];
    assert_true(fight_read_keys(FOLDER, keys));
    test_fight straight, rolled;
    open_fight(&straight, (stance_stage_desc){0});
    open_fight(&rolled, (stance_stage_desc){0});
    snapshot confirmed = {0};
    uint64_t seed = 1;
    int furious_ticks = 0, wrong_futures = 0;
    uint64_t guessed[LAG] = {0};
    for (int tick = 0; tick < FIGHT_TICKS; tick++) {
        take_snapshot(&confirmed, rolled.stage);
        for (int ahead = 0; ahead < LAG; ahead++)
            fight_tick(&rolled, (fight_keys)test_random_below(&seed, 256));
        guessed[(tick + LAG - 1) % LAG] = stance_stage_hash(rolled.stage);
        assert_ok(stance_stage_restore(rolled.stage, confirmed.bytes, confirmed.size));

        fight_tick(&rolled, keys[tick]);
        fight_tick(&straight, keys[tick]);
        uint64_t hash = stance_stage_hash(straight.stage);
        if (stance_stage_hash(rolled.stage) != hash)
            fail_msg("the hashes part on tick %d", tick);
        wrong_futures += guessed[tick % LAG] != hash;
        furious_ticks += king_is_furious(&rolled);
    }
    assert_true(wrong_futures > FIGHT_TICKS * 9 / 10);
    assert_true(furious_ticks > 600);
    assert_true(is_in(&rolled, rolled.dungeon, "Victory"));
    free(confirmed.bytes);
    fight_close(&straight);
    fight_close(&rolled);
}

TEST(a_save_carries_the_fight_into_a_new_stage_at_any_moment) {
    static fight_keys keys[FIGHT_TICKS];
    assert_true(fight_read_keys(FOLDER, keys));
    test_fight fights[2];
    open_fight(&fights[0], (stance_stage_desc){0});
    open_fight(&fights[1], (stance_stage_desc){0});
    const char *path = test_scratch_path("dungeon.save");
    int playing = 0;
    for (int tick = 0; tick < FIGHT_TICKS; tick++) {
        if (tick % 29 == 0) {
            assert_ok(stance_stage_save_file(fights[playing].stage, path, NULL));
            playing = !playing;
            assert_ok(stance_stage_load_file(fights[playing].stage, path));
        }
        fight_tick(&fights[playing], keys[tick]);
    }
    assert_int_equal(stance_stage_hash(fights[playing].stage), FIGHT_HASH);
    fight_close(&fights[0]);
    fight_close(&fights[1]);
}

static int wins_in_four(player_style style) {
    int wins = 0;
    for (uint64_t seed = 1; seed <= 4; seed++) {
        test_fight fight;
        open_fight(&fight, (stance_stage_desc){.seed = seed});
        fight_keys held = 0;
        for (int tick = 0; tick < 3 * 60 * 60 && !is_over(&fight); tick++)
            fight_tick(&fight, held = player_decide(&fight, style, held));
        assert_true(is_over(&fight));
        wins += is_in(&fight, fight.dungeon, "Victory");
        fight_close(&fight);
    }
    return wins;
}

TEST(care_wins_and_swinging_alone_does_not) {
    assert_in_range(wins_in_four(PLAYER_CAREFUL), 3, 4);
    assert_in_range(wins_in_four(PLAYER_RECKLESS), 0, 1);
}

TEST(random_keys_cause_no_fault_and_every_turn_comes_back_after_a_death) {
    test_fight fight;
    open_fight(&fight, (stance_stage_desc){0});
    uint64_t seed = 3;
    int retries = 0;
    for (int tick = 0; tick < 30000 && retries < 3; tick += 10) {
        fight_keys keys = (fight_keys)test_random_below(&seed, 256);
        bool was_retrying = is_in(&fight, fight.dungeon, "Retry");
        for (int i = 0; i < 10; i++)
            fight_tick(&fight, keys);
        if (was_retrying && is_in(&fight, fight.dungeon, "Wave")) {
            assert_near(stance_stage_get_shared(fight.stage, "turns"), 2, 0);
            assert_near(get(&fight, fight.hero, "hp"), 100, 0);
            retries++;
        }
    }
    assert_int_equal(retries, 3);
    fight_close(&fight);
}

static void write_changes(FILE *file, int tick, fight_keys before, fight_keys after) {
    for (int i = 0; i < KEY_COUNT; i++)
        if ((before ^ after) >> i & 1)
            fprintf(file, "%d Hero %s %s\n", tick, after >> i & 1 ? "press" : "release",
                    fight_actions[i]);
}

static int write_scenario(const char *path) {
    test_fight fight;
    open_fight(&fight, (stance_stage_desc){0});
    FILE *file = fopen(path, "w");
    if (!file)
        return 1;
    fputs("# A game that is won, as the careful player of tests/dungeon played it.\n", file);
    fight_keys held = 0;
    int tick = 0;
    for (bool furious = false; tick < FIGHT_TICKS && !is_over(&fight); tick++) {
        if (!furious && king_is_furious(&fight)) {
            fprintf(file, "%d Hero expect NEAREST(King).furious\n", tick);
            furious = true;
        }
        fight_keys next = player_decide(&fight, PLAYER_CAREFUL, held);
        write_changes(file, tick, held, next);
        fight_tick(&fight, held = next);
    }
    write_changes(file, tick, held, 0);
    fprintf(file, "%d Dungeon expect IN(Victory)\n", tick + 30);
    bool won = is_in(&fight, fight.dungeon, "Victory");
    fight_close(&fight);
    return fclose(file) != 0 || !won;
}

int main(int count, char **arguments) {
    if (count > 1)
        return write_scenario(arguments[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fight_has_the_committed_hash_alone_and_on_threads),
        cmocka_unit_test(the_program_checks_the_script_and_plays_the_same_fight),
        cmocka_unit_test(
            mispredicted_and_rolled_back_seven_ticks_on_every_tick_it_keeps_every_hash),
        cmocka_unit_test(a_save_carries_the_fight_into_a_new_stage_at_any_moment),
        cmocka_unit_test(random_keys_cause_no_fault_and_every_turn_comes_back_after_a_death),
        cmocka_unit_test(care_wins_and_swinging_alone_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
