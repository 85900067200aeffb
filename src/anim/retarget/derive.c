/* stance_rig_derive_clip: trimming keeps the keys as they are, and only moves their times. */
#include "anim/retarget/mirror.h"
#include "anim/retarget/track_map.h"
#include "anim/rig/clip_add.h"
#include "anim/rig/markers.h"
#include "anim/rig/sprite.h"
#include "anim/rig/windows.h"
#include "base/bytes.h"
#include "base/number.h"

/* Times are written to a few places, so one this near to the clip's end or a marker counts. */
#define DERIVED_TIME_SLACK 5e-4

typedef struct {
    stance_rig *rig;
    int old;
    double from, to;
    bool mirror;
    stn_clip_scratch scratch;
    stn_unpacked_clip keys;
    bool turned; /* rotations have changed, so they have to be packed afresh */
    stn_physique body;
    bool is_humanoid;
} clip_deriver;

/* Keeps the keys that shape the span, and returns how many were cut from the start, or -1. */
static int trim_key_times(clip_deriver *deriver, const float **times, int *count) {
    if (*count == 0)
        return 0;
    int first = stn_find_keys(*times, *count, deriver->from).key;
    *count = stn_find_keys(*times, *count, deriver->to).next - first + 1;
    float *moved = stn_clip_scratch_take(&deriver->scratch, (size_t)*count, sizeof *moved);
    for (int key = 0; moved && key < *count; key++)
        moved[key] = (*times)[first + key] - (float)deriver->from;
    *times = moved;
    return moved ? first : -1;
}

static bool trim_derived_tracks(clip_deriver *deriver) {
    stn_unpacked_clip *keys = &deriver->keys;
    const float *timeline = keys->times;
    int cut = trim_key_times(deriver, &timeline, &keys->key_count);
    for (int i = 0; cut >= 0 && i < keys->track_count; i++) {
        stance_track_desc *track = &keys->tracks[i];
        int first = cut;
        if (track->times == keys->times) {
            track->times = timeline;
            track->key_count = keys->key_count;
        } else {
            first = trim_key_times(deriver, &track->times, &track->key_count);
        }
        if (first < 0)
            return false;
        track->values += (size_t)first * (size_t)stn_track_width(deriver->rig, track) *
                         (size_t)stn_track_values_per_key(track);
    }
    keys->times = (float *)timeline;
    return cut >= 0;
}

/* ---- Setting out from the same place ---- */

typedef struct {
    stn_joint_frame *start, *cut, *end;
} old_poses;

static double level_distance(const stn_joint_frame *a, const stn_joint_frame *b, int joint) {
    return stn_dvec_length(stn_dvec_level(stn_dvec_minus(a[joint].position, b[joint].position)));
}

/* Where no root carries the travel, the topmost joint that goes far does; or -1. */
static int find_travelling_joint(const clip_deriver *deriver, const old_poses *poses,
                                 bool has_root) {
    const stance_rig *rig = deriver->rig;
    double size = deriver->is_humanoid ? 2 * deriver->body.leg_length : rig->extent;
    double ends_beyond = (has_root ? 0.5 : 0.1) * size;
    int top = -1;
    for (int i = 0; i < deriver->keys.track_count; i++) {
        const stance_track_desc *track = &deriver->keys.tracks[i];
        if (track->kind == STANCE_TRACK_TRANSLATION && track->key_count > 1 &&
            (top < 0 || stn_joint_is_within(rig, top, track->joint)))
            top = track->joint;
    }
    if (deriver->is_humanoid)
        top = deriver->body.bones.joints[STN_BONE_HIPS];
    else if (rig->skin_count == 0)
        return -1;
    return top >= 0 && (level_distance(poses->start, poses->end, top) > ends_beyond ||
                        level_distance(poses->start, poses->cut, top) > 0.5 * size)
               ? top
               : -1;
}

static bool move_start_back(clip_deriver *deriver, const old_poses *poses, int joint, double yaw) {
    int above = deriver->rig->joints[joint].parent;
    stn_joint_frame parent = above >= 0 ? poses->cut[above] : stn_frame_turned(STN_DQUAT_IDENTITY);
    stn_dvec now = poses->cut[joint].position;
    stn_dvec goal = {poses->start[joint].position.x, now.y, poses->start[joint].position.z};
    stn_dvec up = stn_dquat_turn(stn_dquat_inverse(parent.rotation), STN_DVEC_UP);
    stn_track_map map = {.before = stn_dquat_about(up, yaw), .after = STN_DQUAT_IDENTITY};
    map.offset = stn_dvec_minus(
        stn_frame_local_offset(&parent, stn_dvec_minus(goal, parent.position)),
        stn_map_vector(&map,
                       stn_frame_local_offset(&parent, stn_dvec_minus(now, parent.position))));
    deriver->turned |= yaw != 0;
    for (int i = 0; i < deriver->keys.track_count; i++) {
        stance_track_desc *track = &deriver->keys.tracks[i];
        bool changes = track->kind == STANCE_TRACK_TRANSLATION ||
                       (track->kind == STANCE_TRACK_ROTATION && yaw != 0);
        if (track->joint == joint && changes && !stn_map_track(&map, track, &deriver->scratch))
            return false;
    }
    return true;
}

/* Root motion holds a joint where its clip starts, which for a trimmed clip would be some way off.
 */
static bool keep_starting_place(clip_deriver *deriver) {
    const stance_rig *rig = deriver->rig;
    stn_clip_scratch *scratch = &deriver->scratch;
    old_poses poses = {stn_frames_take(rig, scratch), stn_frames_take(rig, scratch),
                       stn_frames_take(rig, scratch)};
    if (!poses.start || !poses.cut || !poses.end)
        return false;
    stn_frames_pose(rig, deriver->old, 0, STN_DQUAT_IDENTITY, poses.start);
    stn_frames_pose(rig, deriver->old, deriver->from, STN_DQUAT_IDENTITY, poses.cut);
    stn_frames_pose(rig, deriver->old, rig->clips[deriver->old].length, STN_DQUAT_IDENTITY,
                    poses.end);
    int root = deriver->is_humanoid ? deriver->body.bones.joints[STN_BONE_ROOT] : -1;
    if (root >= 0) {
        stn_dquat turn = stn_dquat_product(poses.start[root].rotation,
                                           stn_dquat_inverse(poses.cut[root].rotation));
        double yaw = fabs(turn.v.y) > 1e-4 ? 2 * stn_atan2(turn.v.y, turn.w) : 0;
        if (yaw != 0 || level_distance(poses.start, poses.cut, root) > 0)
            return move_start_back(deriver, &poses, root, yaw);
    }
    int joint = find_travelling_joint(deriver, &poses, root >= 0);
    return joint < 0 || move_start_back(deriver, &poses, joint, 0);
}

/* ---- The whole ---- */

static stance_result derive_clip_keys(clip_deriver *deriver, stn_clip *made) {
    stance_rig *rig = deriver->rig;
    stn_unpacked_clip *keys = &deriver->keys;
    stance_result measured = stn_physique_measure(rig, &deriver->scratch, &deriver->body);
    deriver->is_humanoid = measured.ok;
    if (measured.status == STANCE_OUT_OF_MEMORY ||
        !stn_clip_unpack(rig, &rig->clips[deriver->old], &deriver->scratch, keys) ||
        (deriver->from > 0 && !keep_starting_place(deriver)) || !trim_derived_tracks(deriver) ||
        (deriver->mirror &&
         !stn_mirror_tracks(rig, measured.ok ? &deriver->body : NULL, keys, &deriver->scratch)))
        return stn_out_of_memory();
    stn_clear_error();
    made->overhangs = true;
    stance_clip_desc desc = {.track_count = keys->track_count, .tracks = keys->tracks};
    if (deriver->mirror || deriver->turned)
        STN_TRY(stn_clip_build(rig, &desc, made));
    else if (!stn_clip_repack(rig, keys, made))
        return stn_out_of_memory();
    made->length = deriver->to - deriver->from;
    return stn_ok();
}

static stance_result derive_clip_markers(clip_deriver *deriver, stn_clip *made) {
    stance_rig *rig = deriver->rig;
    const stn_clip *old = &rig->clips[deriver->old];
    for (uint32_t i = 0; i < old->marker_count; i++) {
        double time = old->markers[i].time - deriver->from;
        if (time < -DERIVED_TIME_SLACK || time > made->length + DERIVED_TIME_SLACK)
            continue;
        stance_marker_desc marker = {.name = stn_rig_marker_name(rig, old->markers[i].name)};
        if (time > 0)
            marker.time = time < made->length ? time : made->length;
        if (deriver->mirror)
            marker.name = stn_name_mirrored(marker.name, &deriver->scratch);
        STN_TRY(marker.name ? stn_clip_add_markers(rig, made, &marker, 1) : stn_out_of_memory());
    }
    STN_TRY(stn_clip_inherit_sprite(rig, made, old->sprite, deriver->from));
    return stn_clip_inherit_windows(rig, made, old->windows, deriver->from);
}

static stance_result check_derived_span(clip_deriver *deriver) {
    const stn_clip *old = &deriver->rig->clips[deriver->old];
    if (old->space)
        return stn_refuse(STANCE_UNSUPPORTED,
                          "\"%s\" is a blend space; trim or mirror each of its clips", old->name);
    double latest = deriver->from > deriver->to ? deriver->from : deriver->to;
    if (latest > old->length + DERIVED_TIME_SLACK)
        return stn_refuse(STANCE_TOO_LARGE, "%s s is past the end of clip \"%s\" at %s s",
                          stn_number_text(latest).text, old->name,
                          stn_number_text(old->length).text);
    if (deriver->to == 0 || deriver->to > old->length)
        deriver->to = old->length;
    if (deriver->from > deriver->to)
        deriver->from = deriver->to;
    return stn_ok();
}

static uint64_t hash_derivation(const clip_deriver *deriver) {
    stn_writer writer = {.hash_only = true};
    stn_write_int(&writer, deriver->mirror ? -deriver->old : deriver->old);
    stn_write_double(&writer, deriver->from);
    stn_write_double(&writer, deriver->to);
    return writer.hash | 1;
}

stance_result stance_rig_derive_clip(stance_rig *rig, const stance_derived_clip_desc *desc) {
    stn_clear_error();
    if (!rig || !desc)
        return stn_fault(rig ? &rig->faults : NULL, STANCE_BAD_ARGUMENT,
                         "stance_rig_derive_clip needs a rig and a description");
    if (!(desc->from >= 0 && (desc->to == 0 || desc->to >= desc->from)))
        return stn_fault(&rig->faults, STANCE_BAD_ARGUMENT,
                         "a clip is trimmed from a time of 0 or more, to one that is no earlier");
    clip_deriver deriver = {rig,          stance_rig_find_clip(rig, desc->clip),
                            desc->from,   desc->to,
                            desc->mirror, .scratch.allocator = &rig->allocator};
    if (!deriver.old)
        return stn_failure(STANCE_UNKNOWN_CLIP);
    STN_TRY(check_derived_span(&deriver));
    stn_clip made = {0};
    stance_result result = stn_rig_prepare_clip(rig, desc->name, &made);
    made.derivation = hash_derivation(&deriver);
    if (result.ok)
        result = derive_clip_keys(&deriver, &made);
    if (result.ok)
        result = derive_clip_markers(&deriver, &made);
    if (result.ok)
        stn_rig_adopt_clip(rig, &made);
    else
        stn_clip_release(rig, &made);
    stn_arena_release(&deriver.scratch.arena, &rig->allocator);
    return result;
}
