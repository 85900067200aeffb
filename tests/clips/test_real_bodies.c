/* Every clip of the public characters, on each of the others. */
#include "likeness.h"
#include "support/support.h"

#include <math.h>
#include <stance/assimp.h>
#include <stance/figure.h>
#include <stance/gltf.h>

enum { KNIGHT, HUMAN, GODOT, FIGURE, CAPTURE, CHARACTERS };

static const struct {
    const char *file;
    test_spelling spelling;
} characters[CHARACTERS] = {
    {"gltf/Knight.glb",
     {"%s.%s",
      {"l", "r"},
      {"upperarm", "lowerarm", "wrist", "upperleg", "lowerleg", "foot", "toes"},
      false}},
    {"gltf/Human66.glb",
     {"%s_%s",
      {"l", "r"},
      {"upperarm", "lowerarm", "hand", "thigh", "calf", "foot", "ball"},
      false}},
    {"gltf/AnimationLibrary_Godot_Standard.gltf",
     {"DEF-%s.%s",
      {"L", "R"},
      {"upper_arm", "forearm", "hand", "thigh", "shin", "foot", "toe"},
      false}},
    {"figure", {0}},
    {"motion/01_01.bvh",
     {"%s%s",
      {"Left", "Right"},
      {"Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot", "ToeBase"},
      true}},
};

static stance_rig *load_character(int which) {
    if (which == FIGURE)
        return stance_figure_create(NULL);
    const char *path = test_data_path(characters[which].file);
    stance_rig *rig =
        which == CAPTURE ? stance_assimp_load(path, NULL) : stance_gltf_load(path, NULL);
    assert_non_null(rig);
    return rig;
}

static test_body character_body(const stance_rig *rig, int which) {
    return body_of(rig, which == FIGURE ? &figure_spelling : &characters[which].spelling);
}

static void check_on_the_others(int which) {
    (void)test_data_path(characters[0].file); /* any skip comes before there is a rig to leak */
    stance_rig *source = load_character(which);
    test_body from = character_body(source, which);
    int plantings = 0;
    int failures = 0;
    for (int other = 0; other <= FIGURE; other++) {
        if (other == which)
            continue;
        stance_rig *rig = load_character(other);
        test_body to = character_body(rig, other);
        int own = stance_rig_clip_count(rig);
        assert_ok(stance_rig_add_clips(rig, source, NULL));
        for (int clip = 1; clip <= stance_rig_clip_count(source); clip++) {
            test_likeness likeness = compare_clips(&from, clip, &to, own + clip);
            plantings += likeness.plantings;
            if (likeness.degrees <= 5 && likeness.slide <= 0.03)
                continue;
            failures++;
            print_message("%s on %s: %.1f degrees, %.1f cm\n", stance_rig_clip(source, clip).name,
                          characters[other].file, likeness.degrees, likeness.slide * 100);
        }
        stance_rig_destroy(rig);
    }
    stance_rig_destroy(source);
    assert_true(plantings > 40);
    assert_int_equal(failures, 0);
}

TEST(the_knights_clips_keep_their_limbs_and_their_footing) {
    check_on_the_others(KNIGHT);
}

TEST(an_unreal_skeletons_clips_keep_their_limbs_and_their_footing) {
    check_on_the_others(HUMAN);
}

TEST(a_rigify_skeletons_clips_keep_their_limbs_and_their_footing) {
    check_on_the_others(GODOT);
}

TEST(the_figures_clips_keep_their_limbs_and_their_footing) {
    check_on_the_others(FIGURE);
}

TEST(motion_capture_keeps_its_limbs_and_its_footing) {
    check_on_the_others(CAPTURE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_knights_clips_keep_their_limbs_and_their_footing),
        cmocka_unit_test(an_unreal_skeletons_clips_keep_their_limbs_and_their_footing),
        cmocka_unit_test(a_rigify_skeletons_clips_keep_their_limbs_and_their_footing),
        cmocka_unit_test(the_figures_clips_keep_their_limbs_and_their_footing),
        cmocka_unit_test(motion_capture_keeps_its_limbs_and_its_footing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
