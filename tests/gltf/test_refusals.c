#include "gltf/sample.h"

#include <math.h>

typedef struct {
    const char *path, *json, *message;
} change;

static void check_changes(const change *changes, size_t count, stance_status status, bool meshes) {
    for (size_t i = 0; i < count; i++) {
        sample model = sample_leg();
        sample_set(&model, "extensionsRequired", "['ACME_zip']");
        sample_set(&model, changes[i].path, changes[i].json);
        stance_status refusal = sample_try(&model, meshes);
        assert_contains(stance_last_error(), changes[i].message);
        assert_int_equal(refusal, status);
        if (meshes)
            assert_int_equal(sample_try(&model, false), STANCE_OK);
        sample_release(&model);
    }
}

TEST(damage_is_refused_with_its_json_path) {
    static const change changes[] = {
        {"asset", NULL, "leg.glb: asset: is missing"},
        {"asset/version", NULL, "asset.version: is missing"},
        {"extensionsRequired/0", "1", "extensionsRequired[0]: must be a string"},
        {"nodes", "{}", "nodes: must be an array"},
        {"nodes/1", "3", "nodes[1]: must be an object"},
        {"nodes/0/name", "5", "nodes[0].name: must be a string"},
        {"nodes/0/children/0", "3", "nodes[0].children[0]: 3 is out of range: nodes has 3 items"},
        {"nodes/0/children/0", "-1", "nodes[0].children[0]: must be a whole number"},
        {"nodes/0/children/0", "0.5", "nodes[0].children[0]: must be a whole number"},
        {"nodes/0/children/0", "0", "nodes[0].children: makes a cycle"},
        {"nodes/1/children", "[0]", "nodes[1].children: makes a cycle"},
        {"nodes/2/children", "[1]", "nodes[2].children[0]: node 1 is already a child of node 0"},
        {"nodes/0/translation", "[1, 2]", "nodes[0].translation: must have 3 numbers, not 2"},
        {"nodes/0/translation/1", "1e39", "nodes[0].translation[1]: must be a finite number"},
        {"nodes/0/rotation", "[0, 0, 0, 0]", "nodes[0].rotation: is all zeros"},
        {"nodes/1/matrix/1", "0.5", "nodes[1].matrix: shears"},
        {"nodes/1/matrix/3", "0.5", "nodes[1].matrix: shears or projects"},
        {"nodes/2/mesh", "1", "nodes[2].mesh: 1 is out of range: meshes has 1 item"},
        {"nodes/2/skin", "1", "nodes[2].skin: 1 is out of range"},
        {"nodes/2/weights", "[1, 2]", "nodes[2].weights: must have 1 number"},
        {"skins/0/joints", "[]", "skins[0].joints: must list"},
        {"skins/0/joints/1", "7", "skins[0].joints[1]: 7 is out of range"},
        {"skins/0/joints/+", "2",
         "inverseBindMatrices: accessors[4].count is 2, but must be at least 3"},
        {"animations/0/channels/1/sampler", "3",
         "channels[1].sampler: 3 is out of range: animations[0].samplers has 3"},
        {"animations/0/channels/0/target/node", "3",
         "animations[0].channels[0].target.node: 3 is out"},
        {"animations/0/channels/0/target/path", "'spin'", "target.path: must be translation"},
        {"animations/0/channels/0/target", NULL, "channels[0].target.path: is missing"},
        {"animations/0/samplers/0/input", "10", "animations[0].samplers[0].input: 10 is out"},
        {"animations/0/samplers/0/output", NULL, "animations[0].samplers[0].output: is missing"},
        {"animations/0/samplers/0/output", "2", "accessors[2].type is VEC3, but must be VEC4"},
        {"animations/0/samplers/0/interpolation", "'BEZIER'", "interpolation: must be LINEAR"},
        {"animations/0/samplers/0/interpolation", "'CUBICSPLINE'", "count is 2, but must be 6"},
        {"accessors/0/count", "0", "accessors[0].count: must be a whole number from 1"},
        {"accessors/0/count", "3", "accessors[0]: a count of 3 from byteOffset 0 needs 12 bytes"},
        {"accessors/0/count", "4294967295", "accessors[0]: a count of 4294967295"},
        {"accessors/0/count", "4294967298", "accessors[0].count: must be a whole number"},
        {"accessors/0", "{'type': 'SCALAR', 'componentType': 5126, 'count': 99999}",
         "more than the file's bytes can back"},
        {"accessors/0/byteOffset", "4294967292", "accessors[0]: a count of 2 from byteOffset"},
        {"accessors/0/componentType", "5123", "accessors[0].componentType: must be 5126"},
        {"accessors/1/componentType", "5124", "5124 is not a component type"},
        {"accessors/1/bufferView", NULL, "samplers[0].output: key 0 is all zeros"},
        {"accessors/1/bufferView", "99", "accessors[1].bufferView: 99 is out of range"},
        {"accessors/2/sparse/count", "3", "sparse.count: must be a whole number from 1 to 2"},
        {"accessors/2/sparse/values", NULL, "accessors[2].sparse.values.bufferView: is missing"},
        {"accessors/2/sparse/indices/componentType", "5126", "must be an unsigned integer type"},
        {"accessors/2/sparse/indices", "{'bufferView': 0, 'byteOffset': 7, 'componentType': 5121}",
         "sparse.indices: index 0 is 63"},
        {"bufferViews/1/byteStride", "8",
         "bufferViews[1].byteStride: must be a whole number from 16 to 252"},
        {"bufferViews/1/byteStride", "20", "needs 36 bytes, but its buffer view has 32"},
        {"bufferViews/0/byteOffset", "4294967295", "bufferViews[0]: byteOffset 4294967295"},
        {"bufferViews/0/buffer", "1", "bufferViews[0].buffer: 1 is out of range"},
        {"buffers/0/byteLength", "99999", "buffers[0].byteLength: the buffer is cut short"},
        {"buffers/0/uri", "'data:;base64,A*'", "buffers[0].uri: the data URI is not valid base64"},
        {"buffers/0/uri", "'data:nothing'", "buffers[0].uri: the data URI has no comma"},
        {"buffers/0/uri", "'a%00b'", "buffers[0].uri: is not a file name"},
        {"buffers/0/uri", "''", "buffers[0].uri: is not a file name"},
    };
    check_changes(changes, STN_COUNT(changes), STANCE_BAD_FILE, false);
}

TEST(versions_and_extensions_that_change_animation_are_refused_by_name) {
    static const change changes[] = {
        {"asset/version", "'1.0'", "asset.version: this is glTF 1.0"},
        {"asset/minVersion", "'2.1'", "asset.minVersion: this is glTF 2.1"},
        {"animations/0/channels/0/target",
         "{'path': 'pointer', 'extensions': {'KHR_animation_pointer': {'pointer': "
         "'/nodes/0/rotation'}}}",
         "channels[0].target: the extension KHR_animation_pointer"},
        {"animations/0/extensions/ACME_zip", "{}", "animations[0]: the extension ACME_zip"},
        {"animations/0/samplers/1/extensions/ACME_zip", "{}",
         "samplers[1]: the extension ACME_zip"},
        {"skins/0/extensions/ACME_zip", "{}", "skins[0]: the extension ACME_zip"},
        {"accessors/1/extensions/ACME_zip", "{}", "accessors[1]: the extension ACME_zip"},
        {"bufferViews/0/extensions/ACME_zip", "{}", "bufferViews[0]: the extension ACME_zip"},
    };
    check_changes(changes, STN_COUNT(changes), STANCE_UNSUPPORTED, false);
}

TEST(a_mesh_that_cannot_be_read_does_not_stop_the_rig) {
    static const change damage[] = {
        {"accessors/5/count", "2", "indices: index 1 is 2, but there are 2 vertices"},
        {"accessors/8/count", "2", "WEIGHTS_0: accessors[8].count is 2, but must be 3"},
        {"skins/0/joints", "[0]", "JOINTS_0: vertex 0 uses joint 1, but its skin has 1"},
        {"meshes/0/primitives/+", "{'attributes': {'POSITION': 5}, 'targets': [{}, {}]}",
         "targets: there are 2, but the mesh has 1"},
        {"scenes/0/nodes/0", "9", "scenes[0].nodes[0]: 9 is out of range"},
    };
    check_changes(damage, STN_COUNT(damage), STANCE_BAD_FILE, true);
    change packed = {"meshes/0/primitives/0/extensions/ACME_zip", "{}",
                     "primitives[0]: the extension ACME_zip"};
    check_changes(&packed, 1, STANCE_UNSUPPORTED, true);
}

static stance_status try_keys(const char *end, double first, double second) {
    sample model = sample_leg();
    int accessor = sample_add(&model, (double[]){first, second}, 2, 1, (accessor_form){0});
    sample_set(&model, test_format("animations/0/samplers/2/%s", end), test_format("%d", accessor));
    stance_status status = sample_try(&model, false);
    sample_release(&model);
    return status;
}

TEST(keys_must_be_finite_and_in_order) {
    assert_int_equal(try_keys("input", 0.5, 0.5), STANCE_OK);
    assert_int_equal(try_keys("input", -1e-8, 1), STANCE_OK);
    assert_int_equal(try_keys("input", 0.5, 0.25), STANCE_BAD_FILE);
    assert_contains(
        stance_last_error(),
        "samplers[2].input: the keys of accessors[10] are not in order: key 1 at 0.25 s");
    assert_int_equal(try_keys("input", -1, 1), STANCE_OK);
    assert_int_equal(try_keys("input", -1e9, 1), STANCE_OK);
    assert_int_equal(try_keys("input", -1e9 - 64, 1), STANCE_TOO_LARGE);
    assert_int_equal(try_keys("input", 0, 1e9), STANCE_OK);
    assert_int_equal(try_keys("input", 0, 1e9 + 64), STANCE_TOO_LARGE);
    assert_int_equal(try_keys("input", 0, INFINITY), STANCE_BAD_FILE);
    assert_int_equal(try_keys("output", 0, NAN), STANCE_BAD_FILE);
    assert_contains(stance_last_error(),
                    "samplers[2].output: element 1 of accessors[10] is not a finite");
}

static int try_everything_at(sample *model, json_t *parent, const char *key, size_t index);

static int try_everything_below(sample *model, json_t *parent) {
    int refusals = 0;
    for (size_t i = 0; i < json_array_size(parent); i++)
        refusals += try_everything_at(model, parent, NULL, i);
    for (void *at = json_object_iter(parent); at; at = json_object_iter_next(parent, at))
        refusals += try_everything_at(model, parent, json_object_iter_key(at), 0);
    return refusals;
}

static int try_everything_at(sample *model, json_t *parent, const char *key, size_t index) {
    json_t *old = json_incref(key ? json_object_get(parent, key) : json_array_get(parent, index));
    json_t *values[] = {json_null(),       json_integer(1),
                        json_real(3e38),   json_integer(INT32_MAX),
                        json_pack("[{}]"), old};
    int refusals = 0;
    for (size_t i = 0; i < STN_COUNT(values); i++) {
        assert_false(key ? json_object_set_new(parent, key, values[i])
                         : json_array_set_new(parent, index, values[i]));
        for (int meshes = 0; meshes < 2 && values[i] != old; meshes++)
            refusals += sample_try(model, meshes) != STANCE_OK;
    }
    return refusals + try_everything_below(model, old);
}

TEST(no_wrong_value_anywhere_causes_a_fault_or_a_leak) {
    sample model = sample_leg();
    assert_in_range(try_everything_below(&model, model.json), 500, 2500);
    sample_release(&model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damage_is_refused_with_its_json_path),
        cmocka_unit_test(versions_and_extensions_that_change_animation_are_refused_by_name),
        cmocka_unit_test(a_mesh_that_cannot_be_read_does_not_stop_the_rig),
        cmocka_unit_test(keys_must_be_finite_and_in_order),
        cmocka_unit_test(no_wrong_value_anywhere_causes_a_fault_or_a_leak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
