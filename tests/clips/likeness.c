#include "likeness.h"

#include "support/support.h"

#include <math.h>

const test_spelling figure_spelling = {
    "%s%s",
    {"Left", "Right"},
    {"UpperArm", "Forearm", "Hand", "Thigh", "Shin", "Foot", "Toes"},
    true};

test_body body_of(const stance_rig *rig, const test_spelling *spelling) {
    test_body body = {.rig = rig};
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < LIMB_JOINTS; i++) {
            const char *words[] = {spelling->names[i], spelling->sides[side]};
            char name[64];
            snprintf(name, sizeof name, spelling->format, words[spelling->side_first],
                     words[!spelling->side_first]);
            body.joints[side][i] = stance_rig_find_joint(rig, name);
            assert_true(body.joints[side][i] >= 0);
        }
    }
    return body;
}

typedef struct {
    stance_vec3 at[2][LIMB_JOINTS];
} limb_places;

static stance_vec3 place_of(const stance_matrix *matrix) {
    return (stance_vec3){matrix->m[0][3], matrix->m[1][3], matrix->m[2][3]};
}

stance_vec3 joint_at(const stance_rig *rig, int clip, double time, const char *joint) {
    stance_matrix model[MOST_JOINTS];
    assert_ok(stance_rig_sample(rig, clip, time,
                                &(stance_pose){.model = model, .capacity = MOST_JOINTS}));
    int index = stance_rig_find_joint(rig, joint);
    assert_true(index >= 0);
    return place_of(&model[index]);
}

static limb_places pose_limbs(const test_body *body, int clip, double time) {
    stance_matrix model[MOST_JOINTS];
    assert_ok(stance_rig_sample(body->rig, clip, time,
                                &(stance_pose){.model = model, .capacity = MOST_JOINTS}));
    limb_places places;
    for (int side = 0; side < 2; side++)
        for (int i = 0; i < LIMB_JOINTS; i++)
            places.at[side][i] = place_of(&model[body->joints[side][i]]);
    return places;
}

static stance_vec3 gap(stance_vec3 a, stance_vec3 b) {
    return (stance_vec3){b.x - a.x, b.y - a.y, b.z - a.z};
}

static double dot(stance_vec3 a, stance_vec3 b) {
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z;
}

static double distance(stance_vec3 a, stance_vec3 b) {
    return sqrt(dot(gap(a, b), gap(a, b)));
}

double leg_length_of(const test_body *body) {
    const limb_places rest = pose_limbs(body, 0, 0);
    double sum = 0;
    for (int side = 0; side < 2; side++)
        sum += distance(rest.at[side][THIGH], rest.at[side][SHIN]) +
               distance(rest.at[side][SHIN], rest.at[side][FOOT]);
    return sum / 2;
}

static double worst_angle(const limb_places *a, const limb_places *b) {
    static const int bones[] = {UPPER_ARM, FOREARM, THIGH, SHIN};
    double worst = 0;
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < 4; i++) {
            stance_vec3 p = gap(a->at[side][bones[i]], a->at[side][bones[i] + 1]);
            stance_vec3 q = gap(b->at[side][bones[i]], b->at[side][bones[i] + 1]);
            double cosine = dot(p, q) / sqrt(dot(p, p) * dot(q, q));
            assert_true(isfinite(cosine));
            worst = fmax(worst, acos(fmin(cosine, 1)) * 180 / 3.14159265358979);
        }
    }
    return worst;
}

/* How far the joint gets from where it is in the first of these poses, along the floor. */
static double furthest_slide(const limb_places *poses, int count, int side, int joint) {
    double most = 0;
    for (int i = 1; i < count; i++) {
        stance_vec3 moved = gap(poses[0].at[side][joint], poses[i].at[side][joint]);
        most = fmax(most, hypotf(moved.x, moved.z));
    }
    return most;
}

enum { SAMPLES_A_SECOND = 47 }; /* so that most fall between keys */

static void compare_plantings(const limb_places *from, const limb_places *to, int count, int side,
                              int joint, test_likeness *likeness) {
    double lowest = INFINITY;
    for (int i = 0; i < count; i++)
        lowest = fmin(lowest, from[i].at[side][joint].y);
    for (int first = 0, last; first < count; first = last + 1) {
        for (last = first; last + 1 < count; last++)
            if (from[last].at[side][joint].y > fmin(lowest + 0.05, 0.2) ||
                distance(from[last].at[side][joint], from[last + 1].at[side][joint]) >
                    0.3 / SAMPLES_A_SECOND)
                break;
        int size = last - first + 1;
        likeness->plantings += size > 3;
        likeness->slide =
            fmax(likeness->slide, furthest_slide(to + first, size, side, joint) -
                                      furthest_slide(from + first, size, side, joint));
    }
}

test_likeness compare_clips(const test_body *source, int clip, const test_body *target, int copy) {
    double length = stance_rig_clip(source->rig, clip).length;
    assert_true(length == stance_rig_clip(target->rig, copy).length);
    int count = (int)(length * SAMPLES_A_SECOND) + 1;
    limb_places *from = calloc(2 * (size_t)count, sizeof *from);
    assert_non_null(from);
    limb_places *to = from + count;
    test_likeness likeness = {0};
    for (int i = 0; i < count; i++) {
        from[i] = pose_limbs(source, clip, (double)i / SAMPLES_A_SECOND);
        to[i] = pose_limbs(target, copy, (double)i / SAMPLES_A_SECOND);
        likeness.degrees = fmax(likeness.degrees, worst_angle(&from[i], &to[i]));
    }
    for (int side = 0; side < 2; side++)
        for (int joint = FOOT; joint <= TOES; joint++)
            compare_plantings(from, to, count, side, joint, &likeness);
    free(from);
    return likeness;
}
