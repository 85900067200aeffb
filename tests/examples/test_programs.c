#include "support/command.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#define run_example(name, ...) test_run(program(name), __VA_ARGS__)

static const char *program(const char *name) {
    return test_format("%s/examples/%s", TEST_BIN_DIR, name);
}

static const char *script(const char *name) {
    return test_format("%s/examples/%s", TEST_SOURCE_DIR, name);
}

static void assert_verified(test_output output) {
    assert_exit(output, 0);
    assert_contains(output.out, "checks passed");
    assert_string_equal(output.err, "");
}

static void assert_refused(test_output output, int status, const char *words) {
    assert_exit(output, status);
    assert_contains(output.err, words);
}

TEST(the_scripts_raise_no_alarm) {
    glob_t found;
    assert_int_equal(glob(script("*.bas"), 0, NULL, &found), 0);
    assert_int_equal(glob(script("*.luau"), GLOB_APPEND, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        test_output check = test_stance("check", found.gl_pathv[i]);
        assert_exit(check, 0);
        assert_string_equal(check.err, "");
    }
    globfree(&found);
}

TEST(a_script_is_found_from_any_folder) {
    assert_verified(test_run("sh", "-c", "cd / && \"$0\" --verify", program("boxer")));
}

TEST(a_wrong_call_names_the_word_and_shows_the_usage) {
    assert_refused(run_example("lamp", "--verfy"), 2, "\"--verfy\" is not understood\nUsage: lamp");
    assert_refused(run_example("lamp", "--screenshot"), 2, "needs a value");
    assert_refused(run_example("viewer", "one.glb", "two.glb"), 2, "two.glb");
    assert_refused(run_example("crowd", "--count", "many"), 1, "not \"many\"");
    assert_contains(run_example("viewer", "--help").out, "--script FILE");
}

TEST(with_no_display_it_says_so_instead_of_running_unseen) {
    assert_refused(run_example("lamp", NULL), 1, "there is no display");
}

TEST(verifying_fails_when_the_behaviour_is_wrong) {
    char *text = strdup(test_read_file(script("platformer.bas"), NULL));
    char *hazard = strstr(text, "TAG Hazard");
    assert_non_null(hazard);
    hazard[4] = 'L'; /* the spikes no longer hurt */
    const char *harmless = test_scratch_text("harmless.bas", text);
    free(text);
    assert_refused(run_example("platformer", harmless, "--verify"), 1, "\"Hurt\"");
}

TEST(a_screenshot_is_a_png_with_a_scene_in_it) {
    const char *path = test_scratch_path("boxer.png");
    /* Mesa keeps memory after it is unloaded, which a sanitizer would take for a leak. */
    test_output run =
        test_run("env", "ASAN_OPTIONS=detect_leaks=0", program("boxer"), "--screenshot", path);
    if (strstr(run.err, "cannot start OpenGL"))
        skip();
    assert_exit(run, 0);
    size_t size;
    const char *bytes = test_read_file(path, &size);
    assert_memory_equal(bytes, "\x89PNG", 4);
    assert_memory_equal(bytes + 16, "\0\0\x05\x00\0\0\x02\xd0", 8); /* 1280 by 720 */
    assert_true(size > 100000); /* text on a plain ground packs into half of that */
}

TEST(the_viewer_plays_every_clip_of_every_model) {
    static const char *const models[] = {"Fox.glb", "Knight.glb", "AnimatedMorphCube.gltf",
                                         "BoxAnimated.gltf", "SimpleSkin.gltf"};
    for (size_t i = 0; i < sizeof models / sizeof *models; i++) {
        test_output run =
            run_example("viewer", test_data_path(test_format("gltf/%s", models[i])), "--verify");
        if (strstr(run.err, "no Jansson"))
            skip();
        assert_verified(run);
    }
}

TEST(the_viewer_runs_scripts) {
    assert_verified(run_example("viewer", "--script", script("boxer.bas"), "--verify"));
    const char *bare = test_scratch_text("bare.bas", "STATE A\n"
                                                     "CLIP \"Punch\" LENGTH 1\n"
                                                     "Wait: WHEN PRESSED go GOTO Go\n"
                                                     "Go: PLAY \"Punch\"\n"
                                                     "ENDSTATE\n");
    assert_verified(run_example("viewer", "--script", bare, "--verify"));
    assert_verified(run_example("viewer", "--script", script("arena.luau"), "--verify"));
}

TEST(the_viewer_explains_what_it_cannot_show) {
    assert_refused(run_example("viewer", "missing.glb", "--verify"), 1, "missing.glb");
    assert_refused(run_example("viewer", "--clip", "Wlak", "--verify"), 1, "Walk");
    assert_refused(run_example("viewer", "--script", "notes.txt", "--verify"), 1, ".bas");
    const char *broken = test_scratch_text("broken.bas", "STATE A\nIdle: GOTO Idel\nENDSTATE\n");
    assert_refused(run_example("viewer", "--script", broken, "--verify"), 1, "broken.bas:2:");
}

int main(void) {
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    unsetenv("SDL_VIDEODRIVER");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scripts_raise_no_alarm),
        cmocka_unit_test(a_script_is_found_from_any_folder),
        cmocka_unit_test(a_wrong_call_names_the_word_and_shows_the_usage),
        cmocka_unit_test(with_no_display_it_says_so_instead_of_running_unseen),
        cmocka_unit_test(verifying_fails_when_the_behaviour_is_wrong),
        cmocka_unit_test(a_screenshot_is_a_png_with_a_scene_in_it),
        cmocka_unit_test(the_viewer_plays_every_clip_of_every_model),
        cmocka_unit_test(the_viewer_runs_scripts),
        cmocka_unit_test(the_viewer_explains_what_it_cannot_show),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
