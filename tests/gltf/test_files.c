#include "gltf/sample.h"

#include <sys/stat.h>
#include <unistd.h>

static stance_status try_path(const char *path, stance_gltf_desc desc) {
    stance_status status;
    desc.status = &status;
    stance_rig_destroy(stance_gltf_load(path, &desc));
    return status;
}

static stance_status try_uri(const char *buffer_name, const char *uri) {
    sample model = sample_leg();
    const char *path = sample_save(&model, "models/leg", buffer_name, uri);
    sample_release(&model);
    return try_path(path, (stance_gltf_desc){0});
}

TEST(buffers_are_found_by_any_spelling_of_their_name) {
    assert_int_equal(try_uri("models/é 1.bin", "%C3%a9%201.bin"), STANCE_OK);
    assert_int_equal(try_uri("models/é 1.bin", "é 1.bin"), STANCE_OK);
    assert_int_equal(try_uri("models/100%.bin", "100%.bin"), STANCE_OK);
    assert_int_equal(try_uri("models/data/..a.bin", "./data/../data/..a.bin"), STANCE_OK);
    assert_int_equal(try_uri("models/data/b.bin", "data\\\\b.bin"), STANCE_OK);
    assert_int_equal(try_uri(NULL, "absent.bin"), STANCE_IO_ERROR);
    assert_contains(stance_last_error(), "leg.gltf: buffers[0].uri: ");
    assert_contains(stance_last_error(), "models/absent.bin: cannot read: no such file");
    test_scratch_text("models/short.bin", "abc");
    assert_int_equal(try_uri(NULL, "short.bin"), STANCE_BAD_FILE);
    assert_contains(stance_last_error(), "short.bin is cut short: it has 3 of");
}

TEST(buffers_outside_the_folder_are_refused) {
    const char *other = test_scratch_path("other.bin");
    const char *const uris[] = {"../other.bin",
                                "%2e%2e%2Fother.bin",
                                "..\\\\other.bin",
                                "data/../../other.bin",
                                "./../other.bin",
                                other,
                                test_format("file://%s", other),
                                "https://example.invalid/leg.bin",
                                "C:/other.bin",
                                "C%3Aother.bin"};
    for (size_t i = 0; i < STN_COUNT(uris); i++) {
        assert_int_equal(try_uri("other.bin", uris[i]), STANCE_UNSUPPORTED);
        assert_contains(stance_last_error(), "is outside the model's folder");
    }
    assert_false(symlink(other, test_scratch_path("models/link.bin")));
    assert_int_equal(try_uri(NULL, "link.bin"), STANCE_UNSUPPORTED);
    assert_contains(stance_last_error(), "a link leads outside");
    assert_false(mkfifo(test_scratch_path("models/pipe.bin"), 0600));
    assert_int_equal(try_uri(NULL, "pipe.bin"), STANCE_IO_ERROR);
}

typedef struct {
    const stn_writer *buffer;
    const char *asked;
} archive;

static bool read_archive(const char *path, bool outside, stance_sink sink, void *data) {
    archive *files = data;
    files->asked = test_format("%s%s", outside ? "outside " : "", path);
    return files->buffer && sink.write(files->buffer->bytes, 10, sink.data) &&
           sink.write(files->buffer->bytes + 10, files->buffer->size - 10, sink.data);
}

TEST(a_read_callback_decides_for_itself) {
    static const char *const cases[][2] = {{"a%20b.bin", "pack/a b.bin"},
                                           {"../a.bin", "outside pack/../a.bin"},
                                           {"res://a%20b", "outside res://a%20b"}};
    sample model = sample_leg();
    for (size_t i = 0; i < STN_COUNT(cases); i++) {
        archive files = {.buffer = &model.buffer};
        stance_gltf_desc desc = {.read = read_archive, .read_data = &files};
        desc.bytes = test_read_file(sample_save(&model, "leg", NULL, cases[i][0]), &desc.size);
        assert_int_equal(try_path("pack/leg.gltf", desc), STANCE_OK);
        assert_string_equal(files.asked, cases[i][1]);
        files.buffer = NULL;
        assert_int_equal(try_path(NULL, desc), STANCE_IO_ERROR);
        assert_contains(stance_last_error(),
                        "glTF: buffers[0].uri: the read callback did not give");
        desc.read = NULL;
        assert_int_equal(try_path(NULL, desc), STANCE_UNSUPPORTED);
    }
    sample_release(&model);
}

TEST(no_path_and_no_bytes_is_a_fault) {
    test_faults faults = {0};
    assert_int_equal(
        try_path(NULL, (stance_gltf_desc){.on_fault = test_on_fault, .fault_data = &faults}),
        STANCE_BAD_ARGUMENT);
    assert_int_equal(faults.count, 1);
}

#define EXPECT_BYTES(text, status, message) expect_bytes(text, sizeof(text) - 1, status, message)

static void expect_bytes(const char *bytes, size_t size, stance_status status,
                         const char *message) {
    assert_int_equal(try_bytes(bytes, size, false), status);
    assert_contains(stance_last_error(), message);
}

TEST(other_files_are_named_for_what_they_are) {
    EXPECT_BYTES("\xef\xbb\xbf\r\n{\"asset\":\t{\"version\": \"2.0\"}}\r\n\0\0", STANCE_OK, "");
    EXPECT_BYTES("", STANCE_BAD_FILE, "the file is empty");
    EXPECT_BYTES("Kaydara FBX Binary", STANCE_BAD_FILE, "this is not a glTF file");
    EXPECT_BYTES("version https://git-lfs", STANCE_BAD_FILE, "Git LFS pointer");
    EXPECT_BYTES("\xff\xfe{\0}\0", STANCE_BAD_FILE, "save it as UTF-8");
    EXPECT_BYTES("{\0}\0", STANCE_BAD_FILE, "save it as UTF-8");
    EXPECT_BYTES("{\"caf\xe9\": 1}", STANCE_BAD_FILE, "the text is not UTF-8");
    EXPECT_BYTES("{\n\"a\": 1,}", STANCE_BAD_FILE, "leg.glb:2:8: the JSON is not valid");
    EXPECT_BYTES("glTF\1\0\0\0\14\0\0\0", STANCE_UNSUPPORTED, "GLB version 1");
    EXPECT_BYTES("glTF\2\0\0\0\4\0\0\0", STANCE_BAD_FILE, "a length of only 4");
    EXPECT_BYTES("glTF\2\0\0\0\24\0\0\0\0\0\0\0BIN\0", STANCE_BAD_FILE, "first chunk is not JSON");
    EXPECT_BYTES("glTF\2\0\0\0\24\0\0\0\xff\xff\xff\xffJSON", STANCE_BAD_FILE, "chunk 0 runs past");
}

TEST(a_file_cut_at_any_byte_is_refused) {
    sample model = sample_leg();
    stn_writer glb = sample_glb(&model);
    for (size_t size = 4; size < glb.size; size++)
        expect_bytes((const char *)glb.bytes, size, STANCE_BAD_FILE, "cut short");
    /* The same with a header that owns up to the new length. */
    for (size_t size = 0; size < glb.size; size++) {
        glb.bytes[8] = (uint8_t)size;
        glb.bytes[9] = (uint8_t)(size >> 8);
        assert_int_equal(try_bytes(glb.bytes, size, size % 2), STANCE_BAD_FILE);
    }
    sample_embed_buffer(&model);
    char *text = json_dumps(model.json, JSON_COMPACT);
    for (size_t size = 1; size < strlen(text); size++)
        expect_bytes(text, size, STANCE_BAD_FILE, "cut short");
    expect_bytes(text, strlen(text), STANCE_OK, "");
    free(text);
    stn_writer_release(&glb);
    sample_release(&model);
}

static void fail_each_allocation(const char *path, stance_gltf_desc desc, bool meshes) {
    for (size_t failing = 1;; failing++) {
        test_memory memory = {.fail_at = failing};
        stance_status status;
        desc.allocator = test_allocator(&memory);
        desc.status = &status;
        if (meshes)
            stance_mesh_set_destroy(stance_gltf_load_meshes(path, &desc));
        else
            stance_rig_destroy(stance_gltf_load(path, &desc));
        assert_int_equal(memory.live_blocks, 0);
        assert_int_equal(status, memory.allocations < failing ? STANCE_OK : STANCE_OUT_OF_MEMORY);
        if (status == STANCE_OK)
            return;
        assert_contains(stance_last_error(), "out of memory");
    }
}

TEST(each_failed_allocation_is_a_refusal_with_no_leak) {
    sample model = sample_leg();
    sample_set(&model, "animations/+", "{}");
    const char *path = sample_save(&model, "leg", "leg.bin", "leg.bin");
    archive files = {.buffer = &model.buffer};
    for (int meshes = 0; meshes < 2; meshes++) {
        fail_each_allocation(path, (stance_gltf_desc){0}, meshes);
        fail_each_allocation(path, (stance_gltf_desc){.read = read_archive, .read_data = &files},
                             meshes);
    }
    sample_embed_buffer(&model);
    fail_each_allocation(sample_save(&model, "leg", NULL, NULL), (stance_gltf_desc){0}, false);
    sample_release(&model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(buffers_are_found_by_any_spelling_of_their_name),
        cmocka_unit_test(buffers_outside_the_folder_are_refused),
        cmocka_unit_test(a_read_callback_decides_for_itself),
        cmocka_unit_test(no_path_and_no_bytes_is_a_fault),
        cmocka_unit_test(other_files_are_named_for_what_they_are),
        cmocka_unit_test(a_file_cut_at_any_byte_is_refused),
        cmocka_unit_test(each_failed_allocation_is_a_refusal_with_no_leak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
