/* Inputs right at the limits that take hundreds of megabytes to reach. */
#include "game.h"

#include "gltf/sample.h"

#include <unistd.h>

static bool count_bytes(const void *bytes, size_t size, void *total) {
    (void)bytes;
    *(size_t *)total += size;
    return true;
}

static stance_result save_with(const stance_stage *stage, size_t attached, size_t *total) {
    void *zeros = calloc(attached, 1);
    assert_non_null(zeros);
    *total = 0;
    stance_result result = stance_stage_save(stage, (stance_sink){count_bytes, total},
                                             &(stance_attachment){zeros, attached});
    free(zeros);
    return result;
}

TEST(a_save_may_fill_its_limit_and_no_more) {
    stance_stage *stage = stance_stage_create(NULL);
    size_t total;
    assert_ok(save_with(stage, 1, &total));
    /* The attachment's length takes five bytes in place of one. */
    size_t room = STANCE_MAX_SAVE - (total - 1) - 4;
    assert_ok(save_with(stage, room, &total));
    assert_int_equal(total, STANCE_MAX_SAVE);
    assert_status(save_with(stage, room + 1, &total), STANCE_TOO_LARGE);
    assert_int_equal(total, 0);
    assert_ok(stance_stage_destroy(stage));
}

TEST(a_model_may_be_a_gibibyte) {
    enum { SIZE = 1 << 30, CHUNK_HEADER = 8 };
    static const char json[] = "{\"asset\":{\"version\":\"2.0\"}} ";
    stn_writer start = {0};
    stn_write_bytes(&start, "glTF", 4);
    stn_write_u32(&start, 2);
    stn_write_u32(&start, SIZE);
    stn_write_u32(&start, sizeof json - 1);
    stn_write_bytes(&start, "JSON", 4);
    stn_write_bytes(&start, json, sizeof json - 1);
    stn_write_u32(&start, (uint32_t)(SIZE - start.size - CHUNK_HEADER));
    stn_write_bytes(&start, "BIN", 4);
    const char *path = test_scratch_bytes("large.glb", start.bytes, start.size);
    stn_writer_release(&start);
    assert_int_equal(truncate(path, SIZE), 0);
    stance_rig *rig = stance_gltf_load(path, NULL);
    assert_non_null(rig);
    stance_rig_destroy(rig);
}

TEST(a_large_model_unpacks_to_the_most_numbers_and_no_more) {
    enum { KEYS = 1 << 22, MOST_USES = 64 };
    static double times[KEYS];
    for (int i = 0; i < KEYS; i++)
        times[i] = i;
    sample model = sample_empty();
    sample_add(&model, times, KEYS, 1, (accessor_form){0});
    for (int use = 1; use <= MOST_USES + 1; use++) {
        sample_set(&model, "animations/+",
                   "{'samplers': [{'input': 0}],"
                   " 'channels': [{'sampler': 0, 'target': {'path': 'scale'}}]}");
        if (use >= MOST_USES)
            assert_int_equal(sample_try(&model, false),
                             use == MOST_USES ? STANCE_OK : STANCE_TOO_LARGE);
    }
    assert_contains(stance_last_error(), "more than 268435456 numbers");
    sample_release(&model);
}

TEST(a_track_may_have_the_most_keys) {
    float *times = malloc(STANCE_MAX_TRACK_KEYS * sizeof *times);
    float *values = calloc(STANCE_MAX_TRACK_KEYS, 3 * sizeof *values);
    assert_true(times && values);
    for (size_t key = 0; key < STANCE_MAX_TRACK_KEYS; key++) {
        times[key] = (float)key;
        values[3 * key] = (float)(key % 1000);
    }
    stance_rig *rig = stance_rig_create(&(stance_rig_desc){.joint_count = 1});
    stance_track_desc track = {
        .key_count = STANCE_MAX_TRACK_KEYS, .times = times, .values = values};
    assert_ok(stance_rig_add_clip(
        rig, &(stance_clip_desc){.name = "Long", .track_count = 1, .tracks = &track}));
    free(times);
    free(values);
    stance_transform joint;
    assert_ok(stance_rig_sample(rig, 1, 16777214.5, &(stance_pose){.local = &joint}));
    assert_near(joint.translation.x, 214.5, 1e-3);
    stance_rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_save_may_fill_its_limit_and_no_more),
        cmocka_unit_test(a_model_may_be_a_gibibyte),
        cmocka_unit_test(a_large_model_unpacks_to_the_most_numbers_and_no_more),
        cmocka_unit_test(a_track_may_have_the_most_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
