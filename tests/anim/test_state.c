/* Snapshots, the persistent form, and what a holder of many animators relies on. */
#include "anim/persist/read.h"
#include "anim/persist/write.h"
#include "anim/playback/actions.h"
#include "anim/playback/animator.h"
#include "fixture.h"

static const stance_allocator heap;
static const stance_layer_desc two_layers[] = {{.name = "upper"}, {.name = "face"}};
static const stance_animator_desc layered = {
    .layer_count = 2, .layers = two_layers, .root_motion.joint = "Hips"};

static void get_busy(void) {
    start_animator(&layered);
    step(1, 0.1);
    play("Punch", (stance_action){.layer = 1});
    step(5, 0.3);
    play("Punch", (stance_action){.fade = 1});
    step(5, 0.3);
    play("Walk", (stance_action){.priority = 1});
}

static const char *play_on(void) {
    static char text[2048];
    step(1, 0.1);
    int size = sprintf(text, "%s | ", playing());
    step(1, 1);
    snprintf(text + size, sizeof text - (size_t)size, "%.1000s", events());
    return text;
}

static const char *const busy_future =
    "Run@0.3*0.2333 Punch@0.4*0.1 Walk@0.1*0.6667 | Punch#1:hit Punch#2:hit Punch#1:recover "
    "Punch#2.interrupted Walk#3.finished Punch#1.finished";

static uint64_t hash_of(const stance_animator *hashed) {
    stn_writer writer = {.hash_only = true};
    stn_animator_write(hashed, &writer);
    return writer.hash;
}

static stance_result read_back(const stn_writer *saved, size_t size) {
    return stn_animator_read(animator, &(stn_reader){.bytes = saved->bytes, .size = size});
}

static void reorder_rig(bool with_walk) {
    tear_down_rig(NULL);
    set_up_rig(NULL);
    add_timed_clip("Punch", 1);
    add_timed_clip("Run", 0.4);
    add_timed_clip(with_walk ? "Walk" : "Walking", 0.7);
    add_timed_clip("Idle", 1);
    add_marker("Punch", "recover", 0.5);
    add_marker("Punch", "hit", 0.25);
}

TEST(a_snapshot_brings_back_playback_and_waiting_events) {
    add_boxer_clips();
    get_busy();
    char bytes[2048];
    size_t size = stance_animator_snapshot_size(animator);
    assert_status(stance_animator_snapshot(animator, bytes + 1, size - 1), STANCE_TOO_LARGE);
    assert_ok(stance_animator_snapshot(animator, bytes + 1, size));
    assert_string_equal(play_on(), busy_future);
    add_timed_clip("Later", 1);
    assert_ok(stance_animator_restore(animator, bytes + 1, size));
    assert_string_equal(play_on(), busy_future);

    uint64_t before = hash_of(animator);
    for (size_t at = 0; at < size; at++) {
        assert_status(stance_animator_restore(animator, bytes + 1, at), STANCE_BAD_FILE);
        bytes[1 + at] ^= 4;
        assert_status(stance_animator_restore(animator, bytes + 1, size), STANCE_BAD_FILE);
        bytes[1 + at] ^= 4;
    }
    assert_int_equal(hash_of(animator), before);
    start_animator(NULL);
    assert_status(stance_animator_restore(animator, bytes + 1, size), STANCE_MISMATCH);
    reorder_rig(true);
    start_animator(&layered);
    assert_status(stance_animator_restore(animator, bytes + 1, size), STANCE_MISMATCH);
}

TEST(the_lasting_form_and_the_hash_go_by_names) {
    add_boxer_clips();
    get_busy();
    stn_writer saved = {.allocator = &heap};
    stn_animator_write(animator, &saved);
    uint64_t hash = hash_of(animator);

    reorder_rig(true);
    start_animator(&layered);
    assert_int_not_equal(hash_of(animator), hash);
    assert_ok(read_back(&saved, saved.size));
    assert_int_equal(hash_of(animator), hash);
    start_animator(&(stance_animator_desc){
        .layer_count = 2,
        .layers = (const stance_layer_desc[]){{.name = "new"}, {.name = "upper"}}});
    assert_ok(read_back(&saved, saved.size));
    assert_string_equal(play_on(), busy_future);

    start_animator(NULL);
    assert_status(read_back(&saved, saved.size), STANCE_MISMATCH);
    assert_contains(stance_last_error(), "layer \"upper\"");
    reorder_rig(false);
    start_animator(&layered);
    assert_status(read_back(&saved, saved.size), STANCE_MISMATCH);
    assert_contains(stance_last_error(), "clip \"Walk\"");
    stn_writer_release(&saved);
}

TEST(a_damaged_lasting_form_is_refused_or_plays_safely) {
    add_timed_clip("Idle", 1);
    add_timed_clip("Walk", 0.7);
    add_slide("Run", 0.4F, HIPS, (stance_vec3){0}, (stance_vec3){0, 0, 1});
    add_turn("Punch", 1, ARM, 0, 1);
    add_marker("Punch", "hit", 0.25);
    get_busy();
    stn_writer saved = {.allocator = &heap};
    stn_animator_write(animator, &saved);
    animator->events->drop_oldest = true;
    for (size_t at = 0; at < saved.size; at++) {
        uint64_t before = hash_of(animator);
        assert_status(read_back(&saved, at), STANCE_BAD_FILE);
        assert_int_equal(hash_of(animator), before);
        for (int bit = 0; bit < 8; bit++) {
            saved.bytes[at] ^= (uint8_t)(1 << bit);
            if (read_back(&saved, saved.size).ok) {
                assert_true(isfinite(local_at(0.5, ARM).rotation.w));
                step(1, 0.8);
                assert_true(isfinite(local_at(0.5, ARM).rotation.w));
            }
            saved.bytes[at] ^= (uint8_t)(1 << bit);
        }
    }
    stn_writer_release(&saved);
}

TEST(whatever_is_played_reads_back_the_same) {
    add_boxer_clips();
    add_timed_clip("Pose", 0);
    assert_ok(stance_rig_add_blend_space(
        rig, &(stance_blend_space_desc){
                 "Mix", 2, (const stance_blend_point[]){{"Pose", 0, 0}, {"Run", 1, 0}}}));
    start_animator(&(stance_animator_desc){.gaits = {.run = "Mix", true, 1.5, 4},
                                           .drop_oldest = true,
                                           .event_capacity = 4,
                                           .layer_count = 2,
                                           .layers = two_layers});
    const double amounts[] = {0, 0, 1e-300, 1e-7, TICK, TICK, 0.3, 1, 5, 1e6, 1e300};
    uint64_t seed = 2;
    for (int turn = 0; turn < 20000; turn++) {
        double a = amounts[test_random_below(&seed, 11)];
        double b = amounts[test_random_below(&seed, 11)];
        int layer = (int)test_random_below(&seed, 3);
        uint32_t choice = test_random_below(&seed, 16);
        if (choice < 6)
            stn_animator_force_play(animator, (int)choice + 1,
                                    &(stance_action){.fade = a,
                                                     .mode = (unsigned)turn % 3,
                                                     .layer = layer,
                                                     .rate = fmin(b, 1e6),
                                                     .start = b});
        else if (choice == 6)
            stance_animator_cancel(animator, &(stance_cancel){.fade = a, .layer = layer});
        else if (choice == 7)
            stance_animator_set_blend(animator, layer, a, -b);
        else
            step(a, b);
        stn_writer saved = {.allocator = &heap};
        stn_animator_write(animator, &saved);
        uint64_t hash = hash_of(animator);
        assert_ok(read_back(&saved, saved.size));
        assert_int_equal(hash_of(animator), hash);
        assert_true(local_at(0.5, HIPS).translation.y == 1);
        stn_writer_release(&saved);
    }
}

/* An animator that plays a blend space on any layer never coasts. */
static void race_coasting(stance_animator_desc desc, bool keeps_pose) {
    desc.drop_oldest = true;
    desc.layer_count = 1;
    desc.layers = two_layers;
    start_animator(&desc);
    desc.layer_count = 2;
    stance_animator *both[] = {animator, stance_animator_create(rig, &desc)};
    assert_ok(stance_animator_play(both[1], "Mix",
                                   &(stance_action){.mode = STANCE_PLAY_LOOP, .layer = 2}));
    both[0]->state->generations = 1;
    for (int i = 0; i < 2; i++)
        ((stn_anim_setup *)both[i]->setup)->keeps_pose = keeps_pose;
    uint64_t seed = 4;
    double speed = 0;
    for (int tick = 0; tick < 20000; tick++) {
        uint32_t choice = test_random_below(&seed, 200);
        speed = choice < 6 ? test_random_between(&seed, 0, 2) * (choice % 3) : speed;
        for (int i = 0; i < 2; i++) {
            if (choice == 6 || choice == 7)
                stance_animator_play(
                    both[i], "Punch",
                    &(stance_action){.mode = (unsigned)tick % 3, .layer = tick % 2});
            if (choice == 8)
                assert_ok(stance_animator_cancel(both[i], &(stance_cancel){.layer = tick % 2}));
            assert_ok(stance_animator_set_blend(both[i], 0, choice, 0));
            assert_ok(stance_animator_update(both[i], speed, TICK));
        }
        assert_memory_equal(both[0]->state, both[1]->state, stn_anim_state_size(animator->setup));
        assert_int_equal(both[0]->events->count + both[0]->events->dropped,
                         both[1]->events->count + both[1]->events->dropped);
    }
    stance_animator_destroy(both[1]);
}

TEST(coasting_matches_the_full_update) {
    add_boxer_clips();
    add_marker("Walk", "step", 0.35);
    for (int i = 0; i < 6; i++)
        add_marker("Idle", "blink", i * 0.2);
    assert_ok(stance_rig_add_blend_space(
        rig, &(stance_blend_space_desc){"Mix", 1, &(stance_blend_point){"Run", 0, 0}}));
    race_coasting((stance_animator_desc){.gaits.walk_clip_speed = 1.5}, false);
    race_coasting((stance_animator_desc){.gaits.share_phase = true, .fade = 1}, false);
    race_coasting((stance_animator_desc){.no_gaits = true}, false);
    race_coasting((stance_animator_desc){.no_gaits = true}, true);
}

TEST(a_state_carries_over_to_a_rig_that_lacks_a_clip) {
    add_boxer_clips();
    get_busy();
    stance_rig *old_rig = rig;
    stance_animator *old = animator;
    rig = stance_rig_create(NULL);
    animator = NULL;
    add_timed_clip("Punch", 1);
    start_animator(
        &(stance_animator_desc){.no_gaits = true, .layer_count = 1, .layers = two_layers});
    stn_animator_carry_over(old, animator);
    stance_animator_destroy(old);
    stance_rig_destroy(old_rig);
    assert_string_equal(playing(), "Punch@0.3*1");
    step(0, 0.5);
    assert_string_equal(events(), "Punch#1.finished");
    assert_string_equal(playing(), "@0*1");
}

static void start_keeping_pose(void) {
    add_boxer_clips();
    start_animator(&(stance_animator_desc){.no_gaits = true});
    ((stn_anim_setup *)animator->setup)->keeps_pose = true;
}

TEST(with_no_gait_a_holder_can_keep_the_last_pose) {
    start_keeping_pose();
    play("Run", (stance_action){0});
    step(0, 0.05);
    assert_string_equal(playing(), "Run@0.05*1");
    step(0, 1);
    step(0, 1);
    assert_string_equal(playing(), "Run@0.4*1");
    play("Punch", (stance_action){0});
    step(0, 0.2);
    assert_ok(stance_animator_cancel(animator, NULL));
    step(0, 1);
    assert_string_equal(playing(), "Punch@0.2*1");
    assert_string_equal(events(), "Run#1.finished Punch#2.cancelled");
    assert_ok(stance_animator_set_gaits(animator, NULL));
    step(1, 0.075);
    assert_string_equal(playing(), "Punch@0.2*0.5 Walk@0.075*0.5");
}

TEST(a_forced_action_fades_straight_from_the_one_it_replaces) {
    add_boxer_clips();
    start_animator(NULL);
    assert_int_equal(stn_anim_state_size(animator->setup), 272);
    play("Walk", (stance_action){.priority = 9, .uninterruptible = true});
    step(0, 0.2);
    assert_ok(stn_animator_force_play(animator, 3, NULL));
    step(0, 0.2);
    assert_ok(stance_animator_cancel(animator, &(stance_cancel){.no_fade = true}));
    assert_ok(stn_animator_force_play(animator, 4, NULL));
    step(0, 0.075);
    assert_string_equal(playing(), "Run@0.275*0.5 Punch@0.075*0.5");
    assert_string_equal(events(), "Walk#1.interrupted Run#2.cancelled");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_snapshot_brings_back_playback_and_waiting_events),
        RIG_TEST(the_lasting_form_and_the_hash_go_by_names),
        RIG_TEST(a_damaged_lasting_form_is_refused_or_plays_safely),
        RIG_TEST(whatever_is_played_reads_back_the_same),
        RIG_TEST(coasting_matches_the_full_update),
        RIG_TEST(a_state_carries_over_to_a_rig_that_lacks_a_clip),
        RIG_TEST(with_no_gait_a_holder_can_keep_the_last_pose),
        RIG_TEST(a_forced_action_fades_straight_from_the_one_it_replaces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
