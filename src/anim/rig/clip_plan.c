#include "anim/rig/clip_plan.h"

#include "anim/rig/clip_timeline.h"
#include "anim/rig/rotation_keys.h"
#include "base/assert.h"

#include <stdlib.h>

/* Radians that packing may cost a chain of joints if every error were at its worst and added up. */
#define STN_PACKING_BUDGET 7e-4

typedef struct {
    int rotation;    /* its planned track, or -1 */
    double size;     /* the largest of its scales, and then of those above it too */
    double stretch;  /* the most that its scale is uneven */
    double inherits; /* the same for all above it, which magnifies an error in rotation */
    double error;    /* from packing, at this joint and above */
} joint_plan;

static int compare_planned_tracks(const void *left, const void *right) {
    const stance_track_desc *a = ((const stn_planned_track *)left)->track;
    const stance_track_desc *b = ((const stn_planned_track *)right)->track;
    if (a->joint != b->joint)
        return a->joint < b->joint ? -1 : 1;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    return (a > b) - (a < b);
}

void stn_clip_plan_sort(stn_planned_track *tracks, int count) {
    qsort(tracks, (size_t)count, sizeof *tracks, compare_planned_tracks);
}

static void list_planned_tracks(const stance_clip_desc *desc, stn_clip_plan *plan) {
    for (int i = 0; i < desc->track_count; i++)
        plan->tracks[i].track = &desc->tracks[i];
    stn_clip_plan_sort(plan->tracks, desc->track_count);
    for (int i = 0; i < desc->track_count; i++) {
        const stance_track_desc *track = plan->tracks[i].track;
        const stance_track_desc *next =
            i + 1 < desc->track_count ? plan->tracks[i + 1].track : NULL;
        if (!next || next->joint != track->joint || next->kind != track->kind)
            plan->tracks[plan->track_count++].track = track;
    }
}

static double largest_component(stn_quad value) {
    float most = 0;
    for (int i = 0; i < 4; i++)
        most = fabsf(value.v[i]) > most ? fabsf(value.v[i]) : most;
    return most;
}

static void note_joint_scale(joint_plan *joint, stn_quad scale) {
    double most = largest_component(scale);
    joint->size = most > joint->size ? most : joint->size;
    for (int i = 0; i < 3; i++)
        if (most > joint->stretch * fabsf(scale.v[i]))
            joint->stretch = most / (fabsf(scale.v[i]) + most * 1e-6);
}

/* Returns the most that any joint's error is magnified. */
static double survey_joint_scales(const stance_rig *rig, const stn_clip_plan *plan,
                                  joint_plan *joints) {
    for (int joint = 0; joint < rig->joint_count; joint++) {
        joints[joint] = (joint_plan){.rotation = -1, .stretch = 1, .inherits = 1};
        note_joint_scale(&joints[joint], rig->rest[STANCE_TRACK_SCALE][joint]);
    }
    for (int i = 0; i < plan->track_count; i++) {
        const stance_track_desc *track = plan->tracks[i].track;
        for (int key = 0; track->kind == STANCE_TRACK_SCALE && key < track->key_count; key++)
            note_joint_scale(&joints[track->joint], stn_track_key(track, key));
    }
    double worst = 1;
    for (int i = 0; i < rig->link_count; i++) {
        joint_plan *joint = &joints[rig->links[i].joint];
        const joint_plan *parent = &joints[rig->links[i].parent];
        joint->size *= parent->size;
        joint->inherits = parent->inherits * parent->stretch;
        worst = joint->inherits > worst ? joint->inherits : worst;
    }
    return worst;
}

static bool track_stays_near(const stance_track_desc *track, stn_quad value, double tolerance) {
    bool rotates = track->kind == STANCE_TRACK_ROTATION;
    bool cubic = track->interpolation == STANCE_INTERPOLATE_CUBIC;
    size_t width = rotates ? 4 : 3;
    for (int key = 0; key < track->key_count; key++) {
        stn_quad at = stn_track_key(track, key);
        /* A cubic does not take the short way between opposite quaternions. */
        float side = rotates && !cubic && stn_quad_dot(at, value) < 0 ? 1.0F : -1.0F;
        if (largest_component(stn_quad_weigh(at, 1, value, side)) > tolerance)
            return false;
        const float *numbers = track->values + (size_t)key * 3 * width * cubic;
        for (size_t i = 0; cubic && i < width; i++)
            if (numbers[i] != 0 || numbers[2 * width + i] != 0)
                return false;
    }
    return true;
}

static double track_noise(const stance_rig *rig, const stance_track_desc *track,
                          const joint_plan *joints, double noise) {
    stn_quad first = stn_track_key(track, 0);
    if (track->kind == STANCE_TRACK_ROTATION)
        return noise;
    if (track->kind == STANCE_TRACK_SCALE) {
        double least = INFINITY;
        for (int i = 0; i < 3; i++)
            least = fabsf(first.v[i]) < least ? fabsf(first.v[i]) : least;
        return noise * least;
    }
    int parent = rig->joints[track->joint].parent;
    double of_rig = noise * rig->extent / (parent < 0 ? 1 : joints[parent].size + 1e-30);
    double of_bone = 1e-3 * largest_component(first);
    return of_rig < of_bone ? of_rig : of_bone;
}

static stn_track_form choose_track_form(const stance_rig *rig, const stance_track_desc *track,
                                        const joint_plan *joints, double noise) {
    if (track->kind == STANCE_TRACK_MORPH)
        return STN_FORM_MORPH;
    double tolerance = track_noise(rig, track, joints, noise);
    if (track_stays_near(track, rig->rest[track->kind][track->joint], tolerance))
        return STN_FORM_AT_REST;
    if (track_stays_near(track, stn_track_key(track, 0), tolerance))
        return STN_FORM_CONSTANT;
    if (track->interpolation != STANCE_INTERPOLATE_LINEAR)
        return STN_FORM_LOOSE;
    for (int key = 1; key < track->key_count; key++)
        if (track->times[key] == track->times[key - 1])
            return STN_FORM_LOOSE;
    return track->kind == STANCE_TRACK_ROTATION ? STN_FORM_PRECISE : STN_FORM_VECTOR;
}

void stn_rotation_pack(stn_quad rotation, int dropped, int16_t packed[3]) {
    STN_ASSERT(dropped >= 0 && dropped < 4);
    double scale = rotation.v[dropped] < 0 ? -STN_PACKED_ONE : STN_PACKED_ONE;
    for (int i = 0; i < 3; i++)
        packed[i] = (int16_t)round(rotation.v[i == dropped ? 3 : i] * scale);
}

/* The component that keeps furthest from zero, with w preferred, or -1 if all come too near. */
static int choose_dropped_component(const stn_clip_plan *plan, const stance_track_desc *track) {
    /* Above this, keys that are within a quarter turn cannot be packed on opposite sides. */
    const float least_allowed = 0.4F;
    const float good_enough = 0.8F;
    float least[4] = {1, 1, 1, 1};
    for (int key = 0; key < plan->key_count; key++) {
        stn_quad rotation = stn_track_sample(track, plan->times[key]);
        for (int i = 0; i < 4; i++)
            least[i] = fabsf(rotation.v[i]) < least[i] ? fabsf(rotation.v[i]) : least[i];
    }
    int best = 3;
    for (int i = 0; i < 3 && least[3] < good_enough; i++)
        best = least[i] > least[best] ? i : best;
    return least[best] >= least_allowed ? best : -1;
}

static double packing_error(const stn_clip_plan *plan, const stance_track_desc *track,
                            int dropped) {
    float worst = 0;
    for (int key = 0; key < plan->key_count; key++) {
        stn_quad exact = stn_track_sample(track, plan->times[key]);
        int16_t packed[3];
        stn_rotation_pack(exact, dropped, packed);
        stn_quad back = stn_rotation_unswap(stn_rotation_unpack(packed, 1), dropped);
        stn_quad gap = stn_quad_weigh(back, 1, exact, exact.v[dropped] < 0 ? 1.0F : -1.0F);
        worst = stn_quad_dot(gap, gap) > worst ? stn_quad_dot(gap, gap) : worst;
    }
    return 2 * sqrt((double)worst);
}

static void pack_joint_within(stn_clip_plan *plan, joint_plan *joint, double budget) {
    if (joint->rotation < 0)
        return;
    stn_planned_track *planned = &plan->tracks[joint->rotation];
    int dropped = choose_dropped_component(plan, planned->track);
    if (dropped < 0)
        return;
    double error = joint->error + packing_error(plan, planned->track, dropped);
    if (error > budget)
        return;
    joint->error = error;
    planned->dropped = dropped;
    planned->form = dropped == 3 ? STN_FORM_PACKED : STN_FORM_SWAPPED;
}

static void pack_rotations_within(const stance_rig *rig, stn_clip_plan *plan, joint_plan *joints,
                                  double budget) {
    for (int i = 0; i < plan->track_count; i++)
        if (plan->tracks[i].form == STN_FORM_PRECISE)
            joints[plan->tracks[i].track->joint].rotation = i;
    for (int joint = 0; joint < rig->joint_count; joint++)
        if (rig->joints[joint].parent < 0)
            pack_joint_within(plan, &joints[joint], budget);
    for (int i = 0; i < rig->link_count; i++) {
        joint_plan *joint = &joints[rig->links[i].joint];
        joint->error = joints[rig->links[i].parent].error;
        pack_joint_within(plan, joint, budget);
    }
}

bool stn_clip_plan_make(const stance_rig *rig, const stance_clip_desc *desc, stn_clip_plan *plan) {
    const stance_allocator *allocator = &rig->allocator;
    *plan = (stn_clip_plan){
        .tracks = stn_allocate(allocator, (size_t)desc->track_count, sizeof *plan->tracks)};
    joint_plan *joints = stn_allocate(allocator, (size_t)rig->joint_count, sizeof *joints);
    bool made = plan->tracks && joints;
    if (made) {
        list_planned_tracks(desc, plan);
        double magnified = survey_joint_scales(rig, plan, joints);
        for (int i = 0; i < plan->track_count; i++)
            plan->tracks[i].form = choose_track_form(rig, plan->tracks[i].track, joints,
                                                     stn_rig_noise(rig) / magnified);
        made = stn_clip_plan_timeline(allocator, plan);
        if (made)
            pack_rotations_within(rig, plan, joints, STN_PACKING_BUDGET / magnified);
    }
    stn_release(allocator, joints);
    return made;
}

void stn_clip_plan_release(const stance_rig *rig, stn_clip_plan *plan) {
    stn_release(&rig->allocator, plan->tracks);
    stn_release(&rig->allocator, plan->times);
}
