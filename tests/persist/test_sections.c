/* How a later version adds a section to the stage without changing the hash of one that lacks it.
 */
#include "persist/format.h"
#include "stage/sections/stage_sections.h"
#include "support/support.h"

enum { MOST_SECTIONS = 32, FIRST_TAG = 900, SECOND_TAG = 901 };

static stance_stage *stage;

/* What the two made-up sections hold. */
static uint64_t first_value, second_value;

static bool first_is_default(const stn_world *world) {
    (void)world;
    return first_value == 0;
}

static bool second_is_default(const stn_world *world) {
    (void)world;
    return second_value == 0;
}

static void write_first(const stn_world *world, stn_writer *writer) {
    (void)world;
    stn_write_uint(writer, first_value);
}

static void write_second(const stn_world *world, stn_writer *writer) {
    (void)world;
    stn_write_uint(writer, second_value);
}

static stance_result read_first(stn_world *world, stn_reader *reader, stance_stage *into) {
    (void)world, (void)into;
    first_value = stn_read_uint(reader);
    return stn_ok();
}

static stance_result read_second(stn_world *world, stn_reader *reader, stance_stage *into) {
    (void)world, (void)into;
    second_value = stn_read_uint(reader);
    return stn_ok();
}

static stn_stage_section_table later_table(void) {
    static stn_stage_section rows[MOST_SECTIONS];
    stn_stage_section_table today = stn_stage_sections();
    memcpy(rows, today.rows, today.count * sizeof *rows);
    rows[today.count] = (stn_stage_section){
        .tag = FIRST_TAG, .is_default = first_is_default, .write = write_first, .read = read_first};
    rows[today.count + 1] = (stn_stage_section){.tag = SECOND_TAG,
                                                .is_default = second_is_default,
                                                .write = write_second,
                                                .read = read_second};
    return (stn_stage_section_table){rows, today.count + 2};
}

static uint64_t hash_with(stn_stage_section_table table, uint64_t first, uint64_t second) {
    stn_writer writer = {.hash_only = true};
    first_value = first;
    second_value = second;
    stn_world_write(table, &stage->world, &writer);
    return writer.hash;
}

/* Writes the stage's sections with one table and reads them with another. True if all were read. */
static bool pass_between(stn_stage_section_table from, stn_stage_section_table to) {
    stn_writer writer = {.allocator = stn_stage_allocator(stage)};
    stn_world_write(from, &stage->world, &writer);
    first_value = second_value = 0;
    stn_reader reader = {.bytes = writer.bytes, .size = writer.size};
    stn_world world = {0};
    assert_ok(stn_world_read(to, STN_FORMAT_VERSION, &world, &reader, stage));
    stn_world_release(&world, writer.allocator);
    stn_writer_release(&writer);
    return !reader.failed && reader.at == reader.size;
}

TEST(a_later_section_changes_the_hash_only_when_it_is_used) {
    uint64_t today = hash_with(stn_stage_sections(), 0, 0);
    assert_int_equal(hash_with(later_table(), 0, 0), today);
    assert_int_not_equal(hash_with(later_table(), 7, 0), today);
    assert_int_not_equal(hash_with(later_table(), 7, 0), hash_with(later_table(), 0, 7));
}

TEST(each_later_section_is_read_back_whichever_others_are_there) {
    for (uint64_t used = 0; used < 4; used++) {
        first_value = used & 1;
        second_value = used & 2;
        assert_true(pass_between(later_table(), later_table()));
        assert_int_equal(first_value, used & 1);
        assert_int_equal(second_value, used & 2);
    }
}

TEST(a_section_that_the_reader_does_not_know_is_never_passed_over) {
    assert_true(pass_between(stn_stage_sections(), later_table()));
    second_value = 5;
    assert_false(pass_between(later_table(), stn_stage_sections()));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_later_section_changes_the_hash_only_when_it_is_used),
        cmocka_unit_test(each_later_section_is_read_back_whichever_others_are_there),
        cmocka_unit_test(a_section_that_the_reader_does_not_know_is_never_passed_over),
    };
    stage = stance_stage_create(NULL);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    stance_stage_destroy(stage);
    return failed;
}
