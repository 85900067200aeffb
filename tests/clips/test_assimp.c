#include "likeness.h"
#include "support/command.h"

#include <math.h>
#include <stance/assimp.h>

static void check_table(const char *stem, const char *ending, double unit) {
    const char *rows =
        test_read_file(test_data_path(test_format("motion/%s.joints.tsv", stem)), NULL);
    stance_rig *rig =
        stance_assimp_load(test_data_path(test_format("motion/%s.%s", stem, ending)), NULL);
    assert_non_null(rig);
    double low = INFINITY, high = -INFINITY, worst = 0, first_time = strtod(rows, NULL);
    int count = 0;
    for (char *at = (char *)rows; *at; at += strspn(at, "\r\n"), count++) {
        double time = strtod(at, &at);
        size_t size = strcspn(++at, "\t");
        stance_vec3 place = joint_at(rig, 1, time, test_format("%.*s", (int)size, at));
        double x = strtod(at + size, &at), y = strtod(at, &at), z = strtod(at, &at);
        worst =
            fmax(worst, hypot(hypot(place.x / unit - x, place.y / unit - y), place.z / unit - z));
        if (time == first_time) {
            low = fmin(low, *stem == 'a' ? x : y);
            high = fmax(high, *stem == 'a' ? x : y);
        }
    }
    print_message("%s: the worst of %d errors is %.2g of its size\n", stem, count,
                  worst / (high - low));
    assert_true(count > 10 && worst < 0.001 * (high - low));
    stance_rig_destroy(rig);
}

TEST(the_public_files_match_their_tables_in_metres) {
    check_table("01_01", "bvh", 0.0254 / 0.45);
    check_table("huesitos", "fbx", 0.01);
    check_table("animation_with_skeleton", "fbx", 0.01);
}

TEST(an_fbx_mesh_is_skinned_where_it_was_bound) {
    const char *path = test_data_path("motion/animation_with_skeleton.fbx");
    stance_rig *rig = stance_assimp_load(path, NULL);
    stance_mesh_set *set = stance_assimp_load_meshes(path, NULL);
    assert_true(set && set->mesh_count == 1 && set->meshes->index_count > 3);
    const stance_mesh *mesh = set->meshes;
    stance_matrix skinning[MOST_JOINTS], model[MOST_JOINTS];
    assert_ok(stance_rig_sample(
        rig, 0, 0, &(stance_pose){.model = model, .skinning = skinning, .skin = mesh->skin}));
    const float *bound = skinning[mesh->joints[0]].m[0], *carried = model[mesh->joint].m[0];
    for (int i = 0; i < 4; i++)
        assert_near(bound[i], carried[i], 0.02);
    assert_near(mesh->weights[0] + mesh->weights[1] + mesh->weights[2] + mesh->weights[3], 1, 1e-5);
    stance_mesh_set_destroy(set);
    stance_rig_destroy(rig);
}

static const char *stick(const char *start, const char *line_end, const char *frames) {
    static const char *const lines[] = {
        "HIERARCHY",
        "ROOT Hips",
        "{",
        "OFFSET 0 0 0",
        "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation",
        "JOINT Head",
        "{",
        "OFFSET 0 200 0",
        "CHANNELS 3 Zrotation Xrotation Yrotation",
        "End Site",
        "{",
        "OFFSET 0 20 0",
        "}",
        "}",
        "}",
        "MOTION",
        "",
        "Frame Time: 0.5",
        "0 0 0 0 0 0 0 0 0",
        "0 0 50 90 0 0 0 0 0"};
    const char *text = start;
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++)
        text = test_format("%s%s%s", text, *lines[i] ? lines[i] : frames, line_end);
    return text;
}

static stance_rig *load_text(const char *text, stance_assimp_desc desc) {
    desc.bytes = text;
    desc.size = strlen(text);
    return stance_assimp_load("clips/Fall.bvh", &desc);
}

TEST(a_bvh_file_loads_however_it_was_saved_and_takes_a_unit) {
    const char *texts[] = {stick("", "\n", "Frames: 2"),
                           stick("\xef\xbb\xbf", "\r\n", "Frames:\t2"),
                           stick("\n", "\r", "Frames: 2")};
    for (size_t i = 0; i < 3; i++) {
        stance_rig *rig = load_text(texts[i], (stance_assimp_desc){.unit = i == 2 ? 0.5 : 0});
        assert_int_equal(stance_rig_find_clip(rig, "Fall"), 1);
        assert_near(joint_at(rig, 1, 0.5, "Head").x, i == 2 ? -100 : -2, 1e-4);
        assert_near(joint_at(rig, 1, 0.25, "Hips").z, i == 2 ? 12.5 : 0.25, 1e-4);
        stance_rig_destroy(rig);
    }
}

static const char *refusal_of(const char *text, stance_status expected) {
    stance_status status = STANCE_OK;
    assert_null(load_text(text, (stance_assimp_desc){.status = &status}));
    assert_int_equal(status, expected);
    return stance_last_error();
}

TEST(a_bad_file_is_refused_by_name_and_no_other_format_is_read) {
    assert_string_equal(refusal_of("mtllib other.mtl\nv 0 0 0\n", STANCE_BAD_FILE),
                        "clips/Fall.bvh: it is neither FBX nor BVH");
    assert_contains(refusal_of(stick("", "\n", "Frames: 4000000000"), STANCE_BAD_FILE),
                    "4000000000 frames");
    assert_contains(refusal_of(stick("", "\n", "Frames: 3"), STANCE_BAD_FILE),
                    "clips/Fall.bvh: cannot be read as BVH");
    char deep[1024] = "HIERARCHY";
    memset(deep + 9, '{', 1000);
    refusal_of(deep, STANCE_BAD_FILE);
    deep[1009] = '{';
    assert_contains(refusal_of(deep, STANCE_TOO_LARGE), "more than 1000 deep");
}

TEST(an_fbx_files_up_axis_and_unit_are_undone) {
    const char *text =
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\n FBXVersion: 7400\n}\n"
        "GlobalSettings: {\n Properties70: {\n"
        "  P: \"UpAxis\", \"int\", \"Integer\", \"\",2\n  P: \"UpAxisSign\", \"int\", \"Integer\", "
        "\"\",1\n"
        "  P: \"FrontAxis\", \"int\", \"Integer\", \"\",1\n  P: \"FrontAxisSign\", \"int\", "
        "\"Integer\", \"\",-1\n"
        "  P: \"CoordAxis\", \"int\", \"Integer\", \"\",0\n  P: \"CoordAxisSign\", \"int\", "
        "\"Integer\", \"\",1\n"
        "  P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",2.54\n }\n}\n"
        "Objects: {\n Model: 7, \"Model::Lamp\", \"Null\" {\n  Version: 232\n  Properties70: {\n"
        "   P: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\",0,-10,100\n  }\n }\n}\n"
        "Connections: {\n C: \"OO\",7,0\n}\n";
    stance_rig *rig = load_text(text, (stance_assimp_desc){0});
    assert_non_null(rig);
    assert_near(joint_at(rig, 0, 0, "Lamp").y, 2.54, 1e-5);
    assert_near(joint_at(rig, 0, 0, "Lamp").z, 0.254, 1e-5);
    stance_rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_public_files_match_their_tables_in_metres),
        cmocka_unit_test(an_fbx_mesh_is_skinned_where_it_was_bound),
        cmocka_unit_test(a_bvh_file_loads_however_it_was_saved_and_takes_a_unit),
        cmocka_unit_test(a_bad_file_is_refused_by_name_and_no_other_format_is_read),
        cmocka_unit_test(an_fbx_files_up_axis_and_unit_are_undone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
