/* Poses against glTF's formulae, worked plainly in double precision. */
#include "random_rig.h"
#include "support/support.h"

#include <math.h>

typedef struct {
    double m[3][4];
} exact_matrix;

static void normalise(double q[4]) {
    double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    for (int i = 0; i < 4; i++)
        q[i] /= length;
}

static void evaluate(const stance_track_desc *track, double time, double out[4]) {
    bool rotates = track->kind == STANCE_TRACK_ROTATION;
    bool cubic = track->interpolation == STANCE_INTERPOLATE_CUBIC;
    size_t width = track->kind == STANCE_TRACK_MORPH ? 2 : 3 + (size_t)rotates;
    size_t stride = cubic ? 3 * width : width;
    int key = 0;
    while (key + 1 < track->key_count && track->times[key + 1] <= time)
        key++;
    const float *a = track->values + (size_t)key * stride + (cubic ? width : 0);
    for (size_t i = 0; i < width; i++)
        out[i] = a[i];
    if (key + 1 == track->key_count || time <= track->times[0] ||
        track->interpolation == STANCE_INTERPOLATE_STEP)
        return;

    const float *b = a + stride;
    double span = (double)track->times[key + 1] - track->times[key];
    double t = (time - track->times[key]) / span;
    double from = 1 - t, to = t;
    if (rotates && !cubic) {
        double dot = 0;
        for (int i = 0; i < 4; i++)
            dot += (double)a[i] * b[i];
        double angle = acos(fmin(fabs(dot), 1 - 1e-12));
        from = sin(from * angle);
        to = copysign(sin(to * angle), dot);
    }
    for (size_t i = 0; i < width; i++)
        out[i] = cubic ? (2 * t * t * t - 3 * t * t + 1) * a[i] +
                             span * (t * t * t - 2 * t * t + t) * a[width + i] +
                             (3 * t * t - 2 * t * t * t) * b[i] +
                             span * (t * t * t - t * t) * (b - width)[i]
                       : from * a[i] + to * b[i];
}

static exact_matrix multiply(exact_matrix a, exact_matrix b) {
    exact_matrix product;
    for (int row = 0; row < 3; row++)
        for (int i = 0; i < 4; i++)
            product.m[row][i] = a.m[row][0] * b.m[0][i] + a.m[row][1] * b.m[1][i] +
                                a.m[row][2] * b.m[2][i] + (i == 3 ? a.m[row][3] : 0);
    return product;
}

static exact_matrix compose(double channels[4][4]) {
    const double *t = channels[0], *s = channels[2];
    normalise(channels[1]);
    double x = channels[1][0], y = channels[1][1], z = channels[1][2], w = channels[1][3];
    return multiply(
        (exact_matrix){{{1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w), t[0]},
                        {2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w), t[1]},
                        {2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y), t[2]}}},
        (exact_matrix){{{s[0], 0, 0, 0}, {0, s[1], 0, 0}, {0, 0, s[2], 0}}});
}

static double channels[RANDOM_JOINTS][4][4];
static exact_matrix exact[RANDOM_JOINTS];

/* Returns the extent of the pose. */
static double work_out_pose(const random_rig *made, const random_clip *clip, double time) {
    static exact_matrix local[RANDOM_JOINTS];
    for (int joint = 0; joint < made->joint_count; joint++) {
        stance_transform r = made->rest[joint];
        const double rest[4][4] = {{r.translation.x, r.translation.y, r.translation.z},
                                   {r.rotation.x, r.rotation.y, r.rotation.z, r.rotation.w},
                                   {r.scale.x, r.scale.y, r.scale.z}};
        memcpy(channels[joint], rest, sizeof rest);
    }
    for (int i = 0; i < clip->track_count; i++)
        evaluate(&clip->tracks[i], time, channels[clip->tracks[i].joint][clip->tracks[i].kind]);
    for (int joint = 0; joint < made->joint_count; joint++)
        local[joint] = compose(channels[joint]);
    double extent = 0;
    for (int joint = 0; joint < made->joint_count; joint++) {
        exact[joint] = local[joint];
        for (int above = made->parents[joint]; above >= 0; above = made->parents[above])
            exact[joint] = multiply(local[above], exact[joint]);
        for (int axis = 0; axis < 3; axis++)
            extent = fmax(extent, fabs(exact[joint].m[axis][3]));
    }
    return extent;
}

static void assert_matrix(stance_matrix found, exact_matrix wanted, double extent) {
    double scale = 0;
    for (int i = 0; i < 3; i++)
        scale = fmax(scale, hypot(hypot(wanted.m[0][i], wanted.m[1][i]), wanted.m[2][i]));
    for (int row = 0; row < 3; row++)
        for (int i = 0; i < 4; i++)
            assert_near(found.m[row][i], wanted.m[row][i], 0.0005 * (i == 3 ? extent : scale));
}

static void check_pose(const random_rig *made, int clip, double time) {
    static stance_matrix model[RANDOM_JOINTS], skinning[RANDOM_JOINTS];
    float morphs[RANDOM_JOINTS];
    assert_ok(stance_rig_sample(made->rig, clip + 1, time,
                                &(stance_pose){.model = model, .morph_weights = morphs}));
    assert_ok(stance_rig_sample(made->rig, clip + 1, time, &(stance_pose){.skinning = skinning}));
    double extent = work_out_pose(made, &made->clips[clip], time);
    for (int joint = 0; joint < made->joint_count; joint++) {
        assert_matrix(model[joint], exact[joint], extent);
        stance_joint_info info = stance_rig_joint(made->rig, joint);
        for (int i = 0; i < info.morph_count; i++)
            assert_near(morphs[info.first_morph + i], channels[joint][STANCE_TRACK_MORPH][i], 1e-5);
        int bone = made->joint_count - 1 - joint;
        exact_matrix bind;
        for (int cell = 0; cell < 12; cell++)
            bind.m[cell / 4][cell % 4] = made->binds[bone].m[cell / 4][cell % 4];
        assert_matrix(skinning[bone], multiply(exact[joint], bind), 4 * extent + 4);
    }
}

TEST(random_rigs_are_within_half_the_promised_error) {
    uint64_t times = 1;
    for (uint64_t seed = 100; seed < 190; seed++) {
        const random_rig *made = random_rig_make(seed);
        for (int clip = 0; clip < RANDOM_CLIPS; clip++) {
            double length = stance_rig_clip(made->rig, clip + 1).length;
            check_pose(made, clip, 0);
            check_pose(made, clip, length + 1e-5);
            for (int i = 0; i < 4; i++)
                check_pose(made, clip, test_random_between(&times, 0, length));
        }
        stance_rig_destroy(made->rig);
    }
}

/* Every joint makes the same error, so here they add up instead of cancelling. */
TEST(a_long_rope_with_keys_far_apart_is_accurate_at_its_tip) {
    enum { LINKS = 200 };
    static stance_track_desc tracks[LINKS];
    static stance_matrix model[LINKS];
    int parents[LINKS];
    const double swings[] = {0.001, 0.3, 1.57, 3.14};
    for (int round = 0; round < 4; round++) {
        double swing = swings[round];
        const float times[] = {0, 1};
        const float values[] = {0, 0, 0, 1, 0, 0, (float)sin(swing / 2), (float)cos(swing / 2)};
        for (int i = 0; i < LINKS; i++) {
            parents[i] = i - 1;
            tracks[i] = (stance_track_desc){i, STANCE_TRACK_ROTATION, 0, 2, times, values};
        }
        stance_rig *rig = stance_rig_create(&(stance_rig_desc){LINKS, .parents = parents});
        assert_ok(stance_rig_add_clip(
            rig, &(stance_clip_desc){"Curl", .track_count = LINKS, .tracks = tracks}));
        for (int i = 0; i <= 50; i++) {
            assert_ok(stance_rig_sample(rig, 1, i / 50.0, &(stance_pose){.model = model}));
            assert_near(model[LINKS - 1].m[0][0], cos(swing * LINKS * i / 50), 0.001);
            assert_near(model[LINKS - 1].m[1][0], sin(swing * LINKS * i / 50), 0.001);
        }
        stance_rig_destroy(rig);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_rigs_are_within_half_the_promised_error),
        cmocka_unit_test(a_long_rope_with_keys_far_apart_is_accurate_at_its_tip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
