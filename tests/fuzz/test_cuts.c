/* The sample files of the project, cut at every byte. The targets themselves require that nothing
 * leaks, and that a refusal has a message. */
#include "fuzz.h"

static bool (*reader)(const uint8_t *bytes, size_t size);
static size_t cuts, refused;

static void cut_everywhere(const void *bytes, size_t size) {
    for (size_t kept = 0; kept < size; kept++) {
        uint8_t *copy = malloc(kept + (kept == 0));
        fuzz_target target = {.run = reader};
        cuts++;
        refused += !fuzz_run(&target, memcpy(copy, bytes, kept), kept);
        free(copy);
    }
}

static void start(bool (*read)(const uint8_t *bytes, size_t size)) {
    reader = read;
    cuts = refused = 0;
}

static bool load_script(const uint8_t *bytes, size_t size) {
    stance_script *script = fuzz_load_script(bytes, size);
    bool loaded = script != NULL;
    assert_true(loaded || *stance_last_error());
    stance_script_destroy(script);
    return loaded;
}

TEST(scripts_are_whole_or_refused) {
    start(load_script);
    fuzz_offer_lone_scripts(cut_everywhere);
    assert_in_range(refused, cuts / 2, cuts - 1);
}

TEST(scxml_is_refused_unless_only_the_last_line_end_is_missing) {
    start(fuzz_scxml.run);
    fuzz_offer_blocks("xml", cut_everywhere);
    assert_in_range(refused, cuts - cuts / 100, cuts - 1);
}

TEST(a_save_is_refused_even_with_its_size_and_checksum_mended) {
    start(fuzz_save.run);
    fuzz_offer_files("tests/stage/samples/*.save", cut_everywhere);
    /* A cut in the checksum shortens what the mended one covers, too. */
    assert_true(cuts > 0);
    assert_int_equal(refused, cuts);
}

TEST(a_trace_is_shown_once_it_has_its_header) {
    start(fuzz_trace.run);
    fuzz_offer_files("tests/lens/boxer-v1.trace", cut_everywhere);
    assert_in_range(refused, 1, cuts / 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scripts_are_whole_or_refused),
        cmocka_unit_test(scxml_is_refused_unless_only_the_last_line_end_is_missing),
        cmocka_unit_test(a_save_is_refused_even_with_its_size_and_checksum_mended),
        cmocka_unit_test(a_trace_is_shown_once_it_has_its_header),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
