#include "support/support.h"

#include "base/bytes.h"

#include <math.h>

static void write_sample(stn_writer *writer) {
    stn_write_u32(writer, 0x01020304);
    stn_write_uint(writer, 300);
    stn_write_int(writer, -2);
    stn_write_float(writer, 1);
    stn_write_text(writer, "é");
    stn_write_u64(writer, UINT64_MAX - 1);
    stn_write_uint(writer, UINT64_MAX);
    stn_write_int(writer, INT64_MIN);
    stn_write_double(writer, 0.1);
    stn_write_block(writer, (char[100]){7}, 100);
}

static bool read_sample(stn_reader *reader) {
    size_t size = 0;
    return stn_read_u32(reader) == 0x01020304 && stn_read_up_to(reader, 300) == 300 &&
           stn_read_int(reader) == -2 && stn_read_float(reader) == 1 &&
           strcmp(stn_read_text(reader), "é") == 0 && stn_read_u64(reader) == UINT64_MAX - 1 &&
           stn_read_uint(reader) == UINT64_MAX && stn_read_int(reader) == INT64_MIN &&
           stn_read_double(reader) == 0.1 && stn_read_block(reader, &size) && size == 100;
}

TEST(values_have_a_fixed_form_and_any_cut_fails_the_reader) {
    stn_writer writer = {0};
    write_sample(&writer);
    assert_memory_equal(writer.bytes, "\4\3\2\1\xac\2\3\0\0\x80\x3f\3é", 15);
    for (size_t size = 0; size <= writer.size; size++) {
        stn_reader reader = {.bytes = writer.bytes, .size = size};
        assert_int_equal(read_sample(&reader), size == writer.size);
        assert_int_equal(reader.failed, size < writer.size);
    }
    stn_writer_release(&writer);
}

TEST(a_failed_allocation_sticks) {
    for (size_t failing = 1; failing <= 2; failing++) {
        test_memory memory = {.fail_at = failing};
        stance_allocator allocator = test_allocator(&memory);
        stn_writer writer = {.allocator = &allocator};
        write_sample(&writer);
        assert_true(writer.failed);
        stn_writer_release(&writer);
        assert_int_equal(memory.live_blocks, 0);
    }
}

#define READER(text) ((stn_reader){.bytes = (const uint8_t *)(text), .size = sizeof(text) - 1})

TEST(bad_counts_numbers_and_texts_fail_the_reader) {
    stn_reader reader = READER("\3ab");
    assert_true(stn_read_count(&reader) == 0 && reader.failed);
    reader = READER("\5");
    assert_true(stn_read_up_to(&reader, 4) == 0 && reader.failed);
    reader = READER("\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\1");
    assert_true(stn_read_uint(&reader) == 0 && reader.failed);
    stn_reader texts[] = {READER("\2ab"), READER("\3a\0\0"), READER("\2\xff\0"), READER("\0")};
    for (size_t i = 0; i < 4; i++)
        assert_true(!*stn_read_text(&texts[i]) && texts[i].failed);
}

static uint64_t hash_of(double value) {
    stn_writer writer = {.hash_only = true};
    stn_write_double(&writer, value);
    stn_write_float(&writer, (float)value);
    write_sample(&writer);
    assert_null(writer.bytes);
    return writer.hash;
}

TEST(hashes_tell_values_apart_but_not_nans) {
    assert_true(hash_of(NAN) == hash_of(-NAN));
    assert_true(hash_of(1) != hash_of(2));
    assert_true(stn_hash_bytes(0, "a\0", 1) != stn_hash_bytes(0, "a\0", 2));
    assert_true(stn_hash_bytes(0, "123456789", 9) != stn_hash_bytes(0, "123456788", 9));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_have_a_fixed_form_and_any_cut_fails_the_reader),
        cmocka_unit_test(a_failed_allocation_sticks),
        cmocka_unit_test(bad_counts_numbers_and_texts_fail_the_reader),
        cmocka_unit_test(hashes_tell_values_apart_but_not_nans),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
