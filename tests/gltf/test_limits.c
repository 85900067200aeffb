#include "gltf/sample.h"

#include <unistd.h>

/* A model whose member `key` is `count` copies of `item` in an array. */
static stance_status try_many(const char *key, const char *item, size_t count) {
    stn_writer text = {0};
    const char *start = test_format("{\"asset\":{\"version\":\"2.0\"},\"%s\":[", key);
    stn_write_bytes(&text, start, strlen(start));
    for (size_t i = 0; i < count; i++) {
        stn_write_bytes(&text, item, strlen(item));
        stn_write_bytes(&text, i + 1 < count ? "," : "]}", i + 1 < count ? 1 : 2);
    }
    stance_status status = try_bytes(text.bytes, text.size, false);
    stn_writer_release(&text);
    return status;
}

TEST(nodes_and_clips_may_number_65535) {
    assert_int_equal(try_many("nodes", "{}", 65535), STANCE_OK);
    assert_int_equal(try_many("nodes", "{}", 65536), STANCE_TOO_LARGE);
    assert_contains(stance_last_error(), "nodes: there are 65536, and the limit is 65535");
    assert_int_equal(try_many("animations", "{}", 65535), STANCE_OK);
    assert_int_equal(try_many("animations", "{}", 65536), STANCE_TOO_LARGE);
}

TEST(json_may_have_four_million_values_and_nest_2048_deep) {
    assert_int_equal(try_many("extras", "true", 4000000 - 3), STANCE_OK);
    assert_int_equal(try_many("extras", "true", 4000000 - 2), STANCE_TOO_LARGE);
    char nested[2 * 2047 + 1] = "";
    memset(nested, '[', 2047);
    memset(nested + 2047, ']', 2047);
    assert_int_equal(try_many("extras", nested, 1), STANCE_TOO_LARGE);
    nested[2 * 2047 - 1] = '\0';
    assert_int_equal(try_many("extras", nested + 1, 1), STANCE_OK);
}

TEST(a_model_may_have_a_million_morph_weights) {
    sample model = sample_empty();
    for (int i = 0; i < 1024; i++) {
        sample_set(&model, "meshes/0/weights/+", "0");
        sample_set(&model, "nodes/+", "{'mesh': 0}");
    }
    assert_int_equal(sample_try(&model, false), STANCE_OK);
    sample_set(&model, "nodes/+", "{'mesh': 0}");
    assert_int_equal(sample_try(&model, false), STANCE_TOO_LARGE);
    assert_contains(stance_last_error(), "nodes: they have more than 1048576 morph weights");
    sample_release(&model);
}

TEST(a_file_over_a_gibibyte_is_refused_unread) {
    const char *path = test_scratch_text("huge.glb", "glTF");
    assert_false(truncate(path, (1L << 30) + 1));
    assert_null(stance_gltf_load(path, NULL));
    assert_contains(stance_last_error(), "larger than the limit of 1024 MiB");
}

static stance_status try_sharing_keys(int channels) {
    enum { KEYS = 10000 };
    static double times[KEYS];
    for (int i = 0; i < KEYS; i++)
        times[i] = i;
    sample model = sample_empty();
    sample_add(&model, times, KEYS, 1, (accessor_form){0});
    sample_set(&model, "animations/0/samplers/0/input", "0");
    for (int i = 0; i < channels; i++)
        sample_set(&model, "animations/0/channels/+",
                   "{'sampler': 0, 'target': {'path': 'scale'}}");
    stance_status status = sample_try(&model, false);
    sample_release(&model);
    return status;
}

TEST(a_small_file_cannot_unpack_to_fill_memory) {
    assert_int_equal(try_sharing_keys(600), STANCE_OK);
    assert_int_equal(try_sharing_keys(650), STANCE_TOO_LARGE);
    assert_contains(stance_last_error(), "accessors[0]: the model unpacks to more than");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_and_clips_may_number_65535),
        cmocka_unit_test(json_may_have_four_million_values_and_nest_2048_deep),
        cmocka_unit_test(a_model_may_have_a_million_morph_weights),
        cmocka_unit_test(a_file_over_a_gibibyte_is_refused_unread),
        cmocka_unit_test(a_small_file_cannot_unpack_to_fill_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
