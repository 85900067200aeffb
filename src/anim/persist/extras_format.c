#include "anim/persist/extras_format.h"

#include "anim/persist/read.h"
#include "anim/persist/write.h"
#include "anim/playback/goal_joints.h"
#include "anim/playback/goals.h"
#include "anim/playback/state_check.h"

#include <string.h>

/* A goal's saved numbers lie together, from `wanted` up to `rest`. */
enum { GOAL_FLOATS = offsetof(stn_goal, rest) / sizeof(float) };
enum { INERTIA_FLOATS = offsetof(stn_inertia, layer) / sizeof(float) };

static void write_leading_floats(stn_writer *writer, const void *record, size_t count) {
    float values[GOAL_FLOATS];
    memcpy(values, record, count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        stn_write_float(writer, values[i]);
}

static void read_leading_floats(stn_reader *reader, void *record, size_t count) {
    float values[GOAL_FLOATS];
    for (size_t i = 0; i < count; i++)
        values[i] = stn_read_float(reader);
    memcpy(record, values, count * sizeof *values);
}

static bool leading_floats_are_finite(const void *record, size_t count) {
    float values[GOAL_FLOATS];
    memcpy(values, record, count * sizeof *values);
    return stn_floats_finite(values, count);
}

void stn_extras_write(const stance_animator *animator, stn_writer *writer) {
    const stn_anim_extras *extras = animator->extras;
    const stn_anim_setup *setup = animator->setup;
    stn_write_uint(writer, extras->inertia_count);
    for (uint32_t i = 0; i < extras->inertia_count; i++) {
        const stn_inertia *inertia = &extras->inertias[i];
        write_leading_floats(writer, inertia, INERTIA_FLOATS);
        stn_write_uint(writer, inertia->layer);
        stn_write_text(writer, setup->layers[inertia->layer].name);
        stn_write_uint(writer, inertia->old_count);
        stn_write_uint(writer, inertia->count);
        stn_playbacks_write(writer, setup->rig, inertia->playbacks, inertia->count);
    }
    stn_write_uint(writer, extras->goal_count);
    for (const stn_goal *goal = extras->goals; goal < extras->goals + extras->goal_count; goal++) {
        write_leading_floats(writer, goal, GOAL_FLOATS);
        stn_write_uint(writer, goal->kind);
        stn_write_uint(writer, goal->chain);
        stn_write_uint(writer, goal->ending);
        stn_write_text(writer, setup->rig->joints[goal->joint].name);
    }
}

static void read_saved_inertia(const stn_anim_setup *setup, stn_reader *reader,
                               stn_anim_extras *extras) {
    stn_inertia inertia = {0};
    read_leading_floats(reader, &inertia, INERTIA_FLOATS);
    int layer = (int)stn_read_up_to(reader, STANCE_MAX_LAYERS);
    layer = stn_match_layer_name(setup, stn_read_text(reader), layer);
    inertia.layer = (uint8_t)layer;
    inertia.old_count = (uint8_t)stn_read_up_to(reader, STN_INERTIA_PLAYBACKS);
    inertia.count = (uint8_t)stn_read_up_to(reader, STN_INERTIA_PLAYBACKS);
    if (stn_playbacks_read(reader, setup, inertia.playbacks, inertia.count) && layer >= 0)
        extras->inertias[extras->inertia_count++] = inertia;
}

static void read_saved_goal(const stance_rig *rig, stn_reader *reader, stn_anim_extras *extras) {
    stn_goal goal = {0};
    read_leading_floats(reader, &goal, GOAL_FLOATS);
    goal.kind = (uint8_t)stn_read_up_to(reader, STN_GOAL_REACH);
    goal.chain = (uint8_t)stn_read_up_to(reader, STN_PART_JOINTS);
    goal.ending = (uint8_t)stn_read_up_to(reader, 1);
    int joint = stance_rig_find_joint(rig, stn_read_text(reader));
    goal.joint = (uint16_t)joint;
    stn_anim_extras with = *extras;
    stn_goal *added = joint < 0 ? NULL : stn_extras_insert_goal(&with, &goal);
    if (added && stn_goals_fit(rig, &with).ok) {
        added->chain = added->chain < added->depth ? added->chain : added->depth;
        *extras = with;
    }
    stn_clear_error();
}

void stn_extras_read(const stance_animator *animator, stn_reader *reader) {
    stn_anim_extras extras = {0};
    for (uint32_t left = stn_read_up_to(reader, STN_MOST_INERTIAS); left > 0; left--)
        read_saved_inertia(animator->setup, reader, &extras);
    for (uint32_t left = stn_read_up_to(reader, STANCE_MAX_GOALS); left > 0; left--)
        read_saved_goal(animator->setup->rig, reader, &extras);
    reader->failed |= !stn_extras_are_sound(animator->setup, &extras);
    if (reader->failed)
        return;
    *animator->extras = extras;
    animator->state->has_extras = stn_extras_are_in_use(&extras);
}

static bool inertia_is_sound(const stn_anim_setup *setup, const stn_inertia *inertia) {
    return leading_floats_are_finite(inertia, INERTIA_FLOATS) && inertia->age >= 0 &&
           inertia->length > 0 && inertia->layer < setup->layer_count && inertia->old_count > 0 &&
           inertia->old_count < inertia->count && inertia->count <= STN_INERTIA_PLAYBACKS &&
           stn_playbacks_are_sound(setup->rig, inertia->playbacks, inertia->old_count) &&
           stn_playbacks_are_sound(setup->rig, inertia->playbacks + inertia->old_count,
                                   inertia->count - inertia->old_count);
}

static bool is_goal_share(float value) {
    return value >= 0 && value <= 1;
}

static bool goal_is_sound(const stance_rig *rig, const stn_goal *goal) {
    return leading_floats_are_finite(goal, GOAL_FLOATS) && goal->joint < rig->joint_count &&
           goal->kind <= STN_GOAL_REACH && goal->ending <= 1 && goal->chain <= goal->depth &&
           (goal->chain > 0) == (goal->kind == STN_GOAL_LOOK) && is_goal_share(goal->level) &&
           is_goal_share(goal->strength) && is_goal_share(goal->wanted.weight) &&
           is_goal_share(goal->now.weight) && is_goal_share(goal->before.weight) &&
           goal->fade >= 0 && goal->glide >= 0 && goal->limits[0] >= 0 && goal->limits[1] >= 0;
}

bool stn_extras_are_sound(const stn_anim_setup *setup, const stn_anim_extras *extras) {
    bool sound =
        extras->inertia_count <= STN_MOST_INERTIAS && extras->goal_count <= STANCE_MAX_GOALS;
    for (uint32_t i = 0; sound && i < extras->inertia_count; i++)
        sound = inertia_is_sound(setup, &extras->inertias[i]);
    for (uint32_t i = 0; sound && i < extras->goal_count; i++) {
        sound = goal_is_sound(setup->rig, &extras->goals[i]) &&
                (i == 0 || stn_goal_key(&extras->goals[i - 1]) < stn_goal_key(&extras->goals[i]));
    }
    stn_anim_extras fitted = *extras;
    sound = sound && stn_goals_fit(setup->rig, &fitted).ok;
    for (uint32_t i = 0; sound && i < extras->goal_count; i++)
        sound = fitted.goals[i].depth == extras->goals[i].depth &&
                fitted.goals[i].to_middle == extras->goals[i].to_middle &&
                fitted.goals[i].to_upper == extras->goals[i].to_upper;
    return sound && fitted.pelvis == extras->pelvis;
}
