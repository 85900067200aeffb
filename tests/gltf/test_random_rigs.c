/* Random files with every form of node, accessor and channel, against the glTF formulae. */
#include "gltf/accuracy.h"
#include "gltf/sample.h"

#include <math.h>

enum { NODES = 7, MOST_KEYS = 6, MORPHS = 2, SKINS = 2, SKIN_JOINTS = 3 };
enum { TRANSLATION, ROTATION, SCALE, WEIGHTS, PROPERTIES };
enum { LINEAR, STEP, CUBIC };

static const char *const property_names[] = {"translation", "rotation", "scale", "weights"};
static const size_t widths[] = {3, 4, 3, MORPHS};

typedef struct {
    double rest[4];
    size_t key_count;
    int interpolation;
    double times[MOST_KEYS], values[MOST_KEYS * 3 * 4];
} property;

typedef struct {
    uint64_t seed;
    sample file;
    int parents[NODES];
    property properties[NODES][PROPERTIES];
    int skin_joints[SKINS][SKIN_JOINTS];
    double inverse_binds[SKINS][SKIN_JOINTS][16];
} scene;

static bool chance(scene *made, uint32_t one_in) {
    return test_random_below(&made->seed, one_in) == 0;
}

static void normalise(double *q) {
    double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    for (int i = 0; i < 4; i++)
        q[i] /= length;
}

static void random_value(scene *made, int kind, double *value) {
    static const double lows[] = {-2, -1, 0.6, 0};
    static const double highs[] = {2, 1, 1.6, 1};
    for (size_t i = 0; i < widths[kind]; i++)
        value[i] = test_random_between(&made->seed, lows[kind], highs[kind]);
    if (kind == ROTATION)
        normalise(value);
}

static void evaluate(const property *track, int kind, double time, double *value) {
    size_t width = widths[kind];
    size_t step = track->interpolation == CUBIC ? 3 * width : width;
    size_t key = 0;
    while (key + 1 < track->key_count && track->times[key + 1] <= time)
        key++;
    const double *a =
        track->key_count ? track->values + key * step + (step - width) / 2 : track->rest;
    memcpy(value, a, width * sizeof *value);
    if (key + 1 < track->key_count && time > track->times[key] && track->interpolation != STEP) {
        const double *b = a + step;
        double span = track->times[key + 1] - track->times[key];
        double t = (time - track->times[key]) / span;
        double of_a = 1 - t;
        double of_b = t;
        if (track->interpolation == CUBIC) {
            of_b = 3 * t * t - 2 * t * t * t;
            of_a = 1 - of_b;
        } else if (kind == ROTATION) {
            double dot = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
            double length_a = hypot(hypot(a[0], a[1]), hypot(a[2], a[3]));
            double length_b = hypot(hypot(b[0], b[1]), hypot(b[2], b[3]));
            double angle = acos(fabs(dot) / length_a / length_b);
            of_a = sin(angle * (1 - t)) / length_a;
            of_b = copysign(sin(angle * t), dot) / length_b;
        }
        for (size_t i = 0; i < width; i++) {
            value[i] = of_a * a[i] + of_b * b[i];
            if (track->interpolation == CUBIC)
                value[i] += span * t * (1 - t) * ((1 - t) * a[width + i] - t * (b - width)[i]);
        }
    }
    if (kind == ROTATION)
        normalise(value);
}

static exact_matrix local_matrix(const property *properties, double time) {
    double parts[3][4];
    for (int kind = TRANSLATION; kind <= SCALE; kind++)
        evaluate(&properties[kind], kind, time, parts[kind]);
    const double *q = parts[ROTATION];
    exact_matrix matrix;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3;
        int k = (i + 2) % 3;
        matrix.m[i][i] = (1 - 2 * (q[j] * q[j] + q[k] * q[k])) * parts[SCALE][i];
        matrix.m[j][i] = 2 * (q[i] * q[j] + q[k] * q[3]) * parts[SCALE][i];
        matrix.m[k][i] = 2 * (q[i] * q[k] - q[j] * q[3]) * parts[SCALE][i];
        matrix.m[i][3] = parts[TRANSLATION][i];
    }
    return matrix;
}

static exact_matrix multiply(exact_matrix a, exact_matrix b) {
    exact_matrix product;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 4; j++)
            product.m[i][j] = a.m[i][0] * b.m[0][j] + a.m[i][1] * b.m[1][j] +
                              a.m[i][2] * b.m[2][j] + (j == 3 ? a.m[i][3] : 0);
    return product;
}

static void to_columns(exact_matrix matrix, double *columns) {
    for (int i = 0; i < 16; i++)
        columns[i] = i % 4 < 3 ? matrix.m[i % 4][i / 4] : i == 15;
}

static void set_numbers(scene *made, int node, const char *key, const double *numbers,
                        size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_real(numbers[i]));
    json_object_set_new(json_array_get(json_object_get(made->file.json, "nodes"), (size_t)node),
                        key, array);
}

static accessor_form random_form(scene *made) {
    return (accessor_form){
        .strided = chance(made, 3), .sparse = chance(made, 4), .no_view = chance(made, 8)};
}

static void add_channel(scene *made, int node, int kind) {
    static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE"};
    property *track = &made->properties[node][kind];
    track->key_count = 1 + test_random_below(&made->seed, MOST_KEYS);
    track->interpolation = (int)test_random_below(&made->seed, 3);
    double time = chance(made, 2) ? 0 : test_random_between(&made->seed, 0, 1);
    for (size_t key = 0; key < track->key_count; key++) {
        track->times[key] = time;
        time += test_random_between(&made->seed, 0.02, 0.8);
    }
    size_t count = track->key_count * (track->interpolation == CUBIC ? 3 : 1);
    for (size_t i = 0; i < count; i++)
        random_value(made, kind, track->values + i * widths[kind]);
    int input = sample_add(&made->file, track->times, track->key_count, 1, random_form(made));
    accessor_form form = random_form(made);
    form.normalised = (kind == ROTATION || kind == WEIGHTS) && chance(made, 2);
    if (form.normalised)
        form.type = (chance(made, 2) ? BYTE : SHORT) + (kind == WEIGHTS && chance(made, 2));
    size_t width = kind == WEIGHTS ? 1 : widths[kind];
    int output = sample_add(&made->file, track->values, count * widths[kind] / width, width, form);
    size_t sampler = json_array_size(json_object_get(
        json_array_get(json_object_get(made->file.json, "animations"), 0), "samplers"));
    sample_set(&made->file, "animations/0/samplers/+",
               test_format("{'input': %d, 'output': %d, 'interpolation': '%s'}", input, output,
                           interpolations[track->interpolation]));
    sample_set(&made->file, "animations/0/channels/+",
               test_format("{'sampler': %zu, 'target': {'node': %d, 'path': '%s'}}", sampler, node,
                           property_names[kind]));
}

static void add_node(scene *made, int node, bool is_armature) {
    property *properties = made->properties[node];
    for (int kind = 0; kind < PROPERTIES; kind++)
        random_value(made, kind, properties[kind].rest);
    double size = 1;
    if (is_armature)
        size = chance(made, 2) ? 0.01 : 100;
    for (int axis = 0; axis < 3; axis++)
        properties[SCALE].rest[axis] *= chance(made, 8) ? -size : size;
    bool as_matrix = chance(made, 4);
    double columns[16];
    to_columns(local_matrix(properties, 0), columns);
    if (as_matrix)
        set_numbers(made, node, "matrix", columns, 16);
    for (int kind = as_matrix ? WEIGHTS : 0; kind < PROPERTIES; kind++) {
        set_numbers(made, node, property_names[kind], properties[kind].rest, widths[kind]);
        if (!is_armature && chance(made, 2))
            add_channel(made, node, kind);
    }
}

static void add_skin(scene *made, int skin) {
    for (int i = 0; i < SKIN_JOINTS; i++) {
        property bind[PROPERTIES] = {0};
        for (int kind = 0; kind < PROPERTIES; kind++)
            random_value(made, kind, bind[kind].rest);
        to_columns(local_matrix(bind, 0), made->inverse_binds[skin][i]);
        made->skin_joints[skin][i] = (skin + 3 * i) % NODES;
        sample_set(&made->file, test_format("skins/%d/joints/+", skin),
                   test_format("%d", made->skin_joints[skin][i]));
    }
    int accessor = sample_add(&made->file, (double *)made->inverse_binds[skin], SKIN_JOINTS, 16,
                              random_form(made));
    sample_set(&made->file, test_format("skins/%d/inverseBindMatrices", skin),
               test_format("%d", accessor));
}

static void make_scene(scene *made) {
    sample_set(&made->file, "meshes",
               "[{'primitives': [{'attributes': {}, 'targets': [{}, {}]}]}]");
    sample_set(&made->file, "animations", "[{'samplers': [], 'channels': []}]");
    int order[NODES] = {0};
    for (int i = 0; i < NODES; i++) {
        sample_set(&made->file, "nodes/+", "{'mesh': 0}");
        uint32_t other = test_random_below(&made->seed, (uint32_t)i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    for (int i = 0; i < NODES; i++) {
        int parent = (int)test_random_below(&made->seed, (uint32_t)i + 1) - 1;
        made->parents[order[i]] = parent < 0 ? -1 : order[parent];
        if (parent >= 0)
            sample_set(&made->file, test_format("nodes/%d/children/+", order[parent]),
                       test_format("%d", order[i]));
        add_node(made, order[i], i == 0 && chance(made, 3));
    }
    for (int skin = 0; skin < SKINS; skin++)
        add_skin(made, skin);
}

static void check_pose(const scene *made, const stance_rig *rig, double time, int skin) {
    stance_matrix model[NODES];
    stance_matrix skinning[SKIN_JOINTS];
    float weights[NODES * MORPHS];
    assert_ok(stance_rig_sample(
        rig, 1, time,
        &(stance_pose){
            .model = model, .skinning = skinning, .morph_weights = weights, .skin = skin}));
    exact_matrix exact[NODES + SKIN_JOINTS];
    for (int node = 0; node < NODES; node++) {
        exact[node] = local_matrix(made->properties[node], time);
        for (int above = made->parents[node]; above >= 0; above = made->parents[above])
            exact[node] = multiply(local_matrix(made->properties[above], time), exact[node]);
        double morphs[4];
        evaluate(&made->properties[node][WEIGHTS], WEIGHTS, time, morphs);
        for (int i = 0; i < MORPHS; i++)
            assert_near(weights[node * MORPHS + i], morphs[i], 0.001);
    }
    for (int i = 0; i < SKIN_JOINTS; i++) {
        exact_matrix bind;
        for (int j = 0; j < 12; j++)
            bind.m[j % 3][j / 3] = made->inverse_binds[skin][i][j / 3 * 4 + j % 3];
        exact[NODES + i] = multiply(exact[made->skin_joints[skin][i]], bind);
    }
    for (int node = 0; node < NODES; node++)
        assert_near(pose_error(&model[node], &exact[node], extent_of(exact, NODES)), 0, 0.001);
    for (int i = 0; i < SKIN_JOINTS; i++)
        assert_near(
            pose_error(&skinning[i], &exact[NODES + i], extent_of(exact, NODES + SKIN_JOINTS)), 0,
            0.001);
}

TEST(random_rigs_follow_the_gltf_formulae) {
    for (uint64_t seed = 1; seed <= 150; seed++) {
        scene made = {.seed = seed, .file = sample_empty()};
        make_scene(&made);
        if (seed % 3 == 1)
            sample_embed_buffer(&made.file);
        stance_rig *rig =
            seed % 3 == 2
                ? stance_gltf_load(sample_save(&made.file, "rig", "a b.bin", "a%20b.bin"), NULL)
                : sample_load(&made.file);
        assert_non_null(rig);
        check_pose(&made, rig, 0, 0);
        for (int i = 1; i < 20; i++)
            check_pose(&made, rig, test_random_between(&made.seed, 0, i == 1 ? 9 : 3), i % SKINS);
        for (int node = 0; node < NODES; node++)
            check_pose(&made, rig, made.properties[node][seed % PROPERTIES].times[1], 0);
        stance_rig_destroy(rig);
        sample_release(&made.file);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_rigs_follow_the_gltf_formulae),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
