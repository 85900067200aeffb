#include "anim/retarget/bake.h"

#include "anim/retarget/key_times.h"
#include "anim/retarget/plant.h"
#include "anim/rig/clip_sample.h"
#include "anim/rig/clip_timeline.h"

typedef struct {
    stn_dquat *turns;
    stn_dvec source_root, source_pelvis; /* the pelvis is halfway between the thighs */
    stn_dvec pelvis;
    stn_drive_anchors at;
} baked_key;

typedef struct {
    const stn_drive *drive;
    stn_clip_scratch *scratch;
    const float *times;
    int count;
    baked_key *keys;
    stn_plant_key *plants;
    stn_dvec *places; /* of the driven joints, for the key in hand */
    stance_track_desc *tracks;
    int track_count;
} clip_baker;

static stn_foot_place place_baked_foot(const stn_physique *body, int side, stn_dvec ankle,
                                       stn_dvec toes) {
    double heel =
        ankle.y - stn_bone_place(body, body->reference, stn_bone_on(STN_BONE_FOOT, side)).y;
    double ball = toes.y - stn_bone_place(body, body->reference, stn_physique_toes(body, side)).y;
    return (stn_foot_place){ankle, toes, heel < ball ? heel : ball};
}

static void sample_source_key(clip_baker *baker, int index, const stn_joint_frame *pose) {
    const stn_physique *source = baker->drive->source;
    baked_key *key = &baker->keys[index];
    stn_drive_turns(baker->drive, pose, key->turns);
    key->source_pelvis = stn_bones_middle(source, pose, STN_BONE_THIGH);
    if (source->bones.joints[STN_BONE_ROOT] >= 0)
        key->source_root = stn_dvec_minus(stn_bone_place(source, pose, STN_BONE_ROOT),
                                          stn_bone_place(source, source->reference, STN_BONE_ROOT));
    for (int side = 0; side < 2; side++)
        baker->plants[index].legs[side].source = place_baked_foot(
            source, side, stn_bone_place(source, pose, stn_bone_on(STN_BONE_FOOT, side)),
            stn_bone_place(source, pose, stn_physique_toes(source, side)));
    if (index > 0)
        baker->plants[index - 1].duration = (double)baker->times[index] - baker->times[index - 1];
}

/* Motion capture has no floor but where the feet mostly are. Lowers the source's keys onto it. */
static bool find_source_floor(clip_baker *baker) {
    float *heights = stn_clip_scratch_take(baker->scratch, (size_t)baker->count, sizeof *heights);
    if (!heights)
        return false;
    for (int i = 0; i < baker->count; i++) {
        const stn_plant_leg *legs = baker->plants[i].legs;
        heights[i] = (float)legs[legs[1].source.height < legs[0].source.height].source.height;
    }
    double floor_height = heights[stn_sort_unique_times(heights, (size_t)baker->count) / 8];
    for (int i = 0; i < baker->count; i++) {
        baker->keys[i].source_pelvis.y -= floor_height;
        for (int side = 0; side < 2; side++)
            baker->plants[i].legs[side].source.height -= floor_height;
    }
    return true;
}

/* Where the pelvis is when the body stands at its origin, at the height of its ankles. */
static stn_dvec pelvis_home(const stn_physique *body) {
    stn_dvec home = stn_bones_middle(body, body->reference, STN_BONE_THIGH);
    home.y = stn_bones_middle(body, body->reference, STN_BONE_FOOT).y;
    return home;
}

static bool source_pelvis_travels(const clip_baker *baker) {
    for (int i = 0; i < baker->count; i++) {
        stn_dvec gone = stn_dvec_minus(baker->keys[i].source_pelvis, baker->keys[0].source_pelvis);
        if (stn_dvec_length(stn_dvec_level(gone)) > 0.75 * baker->drive->source->leg_length)
            return true;
    }
    return false;
}

/* A target with no floor of its own stands at zero. */
static double target_lift(const stn_physique *target) {
    return target->has_floor ? 0 : -target->sole;
}

static void place_baked_hips(clip_baker *baker) {
    const stn_drive *drive = baker->drive;
    const stn_physique *target = drive->target;
    bool rootless = drive->source->bones.joints[STN_BONE_ROOT] < 0;
    bool root_follows = rootless && source_pelvis_travels(baker);
    stn_dvec from = pelvis_home(drive->source);
    stn_dvec start = stn_dvec_level(stn_dvec_minus(baker->keys[0].source_pelvis, from));
    /* A capture starts wherever the actor stood. */
    if (rootless && stn_dvec_length(start) > 0.5 * drive->source->leg_length)
        from = stn_dvec_add(from, start);
    stn_dvec to = pelvis_home(target);
    to.y += target_lift(target);
    stn_dvec above_pelvis =
        stn_dvec_minus(stn_bone_place(target, target->reference, STN_BONE_HIPS),
                       stn_bones_middle(target, target->reference, STN_BONE_THIGH));
    for (int i = 0; i < baker->count; i++) {
        baked_key *key = &baker->keys[i];
        stn_dvec moved = stn_dvec_times(stn_dvec_minus(key->source_pelvis, from), drive->scale);
        key->at.hips =
            stn_dvec_add(stn_dvec_add(to, moved),
                         stn_dquat_turn(key->turns[drive->of_bone[STN_BONE_HIPS]], above_pelvis));
        if (root_follows)
            key->source_root =
                stn_dvec_level(stn_dvec_minus(key->source_pelvis, baker->keys[0].source_pelvis));
        if (drive->of_bone[STN_BONE_ROOT] >= 0)
            key->at.root = stn_dvec_add(stn_bone_place(target, target->reference, STN_BONE_ROOT),
                                        stn_dvec_times(key->source_root, drive->scale));
    }
}

static void measure_baked_leg(const clip_baker *baker, int index, int side) {
    const stn_drive *drive = baker->drive;
    const stn_physique *target = drive->target;
    const int *leg_joints = &drive->of_bone[stn_bone_on(STN_BONE_THIGH, side)];
    stn_plant_leg *leg = &baker->plants[index].legs[side];
    for (int bone = 0; bone < 2; bone++)
        leg->bones[bone] =
            stn_dvec_minus(baker->places[leg_joints[bone + 1]], baker->places[leg_joints[bone]]);
    stn_dvec ankle = baker->places[leg_joints[2]];
    stn_dvec foot =
        stn_dvec_minus(stn_bone_place(target, target->reference, stn_physique_toes(target, side)),
                       stn_bone_place(target, target->reference, stn_bone_on(STN_BONE_FOOT, side)));
    foot = stn_dquat_turn(baker->keys[index].turns[leg_joints[2]], foot);
    leg->target = place_baked_foot(target, side, ankle, stn_dvec_add(ankle, foot));
    leg->target.height -= target_lift(target);
}

static bool baked_clip_loops(const clip_baker *baker) {
    const stn_dquat *first = baker->keys[0].turns;
    const stn_dquat *last = baker->keys[baker->count - 1].turns;
    for (int i = 0; i < baker->drive->count; i++)
        if (fabs(stn_dquat_dot(first[i], last[i])) < 0.9999)
            return false;
    return baker->count > 2;
}

static void turn_baked_bone(const stn_drive *drive, baked_key *key, int bone, stn_dquat more) {
    stn_dquat *turn = &key->turns[drive->of_bone[bone]];
    *turn = stn_dquat_product(more, *turn);
}

static void apply_planting(const stn_drive *drive, const stn_plant_key *plant, baked_key *key) {
    stn_dquat pelvis = stn_dquat_between(plant->sockets, plant->turned_sockets);
    turn_baked_bone(drive, key, STN_BONE_HIPS, pelvis);
    key->at.hips = stn_dvec_add(stn_dvec_add(key->pelvis, plant->shift),
                                stn_dquat_turn(pelvis, stn_dvec_minus(key->at.hips, key->pelvis)));
    for (int side = 0; side < 2; side++) {
        const stn_plant_leg *leg = &plant->legs[side];
        key->at.sockets[side] = leg->give;
        for (int bone = 0; bone < 2; bone++)
            turn_baked_bone(drive, key, stn_bone_on(STN_BONE_THIGH + bone, side),
                            stn_dquat_between(leg->bones[bone], leg->bent[bone]));
    }
}

static void plant_baked_feet(clip_baker *baker) {
    const stn_drive *drive = baker->drive;
    for (int i = 0; i < baker->count; i++) {
        baked_key *key = &baker->keys[i];
        stn_drive_places(drive, key->turns, &key->at, baker->places);
        for (int side = 0; side < 2; side++)
            measure_baked_leg(baker, i, side);
        stn_dvec left = baker->places[drive->of_bone[STN_BONE_THIGH]];
        stn_dvec right = baker->places[drive->of_bone[stn_bone_on(STN_BONE_THIGH, 1)]];
        baker->plants[i].sockets = stn_dvec_times(stn_dvec_minus(left, right), 0.5);
        key->pelvis = stn_dvec_mix(left, right, 0.5);
    }
    stn_retarget_feet(&(stn_planting){baker->plants, baker->count, baked_clip_loops(baker),
                                      drive->source->leg_length, drive->scale});
    for (int i = 0; i < baker->count; i++)
        apply_planting(drive, &baker->plants[i], &baker->keys[i]);
}

/* ---- Tracks ---- */

/* Returns the room for its values, or NULL. */
static float *add_baked_track(clip_baker *baker, int joint, stance_track_kind kind, int keys) {
    float *values = stn_clip_scratch_take(baker->scratch, (size_t)keys, 4 * sizeof(float));
    baker->tracks[baker->track_count++] = (stance_track_desc){
        joint, kind, .key_count = keys, .times = baker->times, .values = values};
    return values;
}

/* A reference pose that is not the rest pose has to be in the clip. Later tracks replace these. */
static bool add_reference_tracks(clip_baker *baker) {
    const stn_physique *target = baker->drive->target;
    const stance_rig *rig = target->rig;
    for (int joint = 0; target->reference_clip && joint < rig->joint_count; joint++) {
        for (stance_track_kind kind = 0; rig->moves[joint] && kind < STANCE_TRACK_MORPH; kind++) {
            float *values = add_baked_track(baker, joint, kind, 1);
            if (!values)
                return false;
            stn_quad value =
                stn_clip_sample_joint(rig, &rig->clips[target->reference_clip], 0, joint, kind);
            memcpy(values, value.v, sizeof value);
        }
    }
    return true;
}

static stn_joint_frame baked_parent_frame(const clip_baker *baker, const baked_key *key,
                                          const stn_driven_joint *driven) {
    const stn_physique *target = baker->drive->target;
    int parent = target->rig->joints[driven->joint].parent;
    stn_joint_frame frame =
        parent >= 0 ? target->reference[parent] : stn_frame_turned(target->upright);
    if (driven->carrier < 0)
        return frame;
    stn_dquat turn = key->turns[driven->carrier];
    stn_dvec offset = stn_dvec_minus(
        frame.position, target->reference[baker->drive->joints[driven->carrier].joint].position);
    frame.position = stn_dvec_add(baker->places[driven->carrier], stn_dquat_turn(turn, offset));
    frame.rotation = stn_dquat_product(turn, frame.rotation);
    return frame;
}

typedef struct {
    float *rotations, *translations;
} baked_values;

static void write_baked_key(const clip_baker *baker, size_t index, const baked_values *values) {
    const stn_drive *drive = baker->drive;
    const baked_key *key = &baker->keys[index];
    stn_drive_places(drive, key->turns, &key->at, baker->places);
    for (int i = 0; i < drive->count; i++) {
        stn_joint_frame parent = baked_parent_frame(baker, key, &drive->joints[i]);
        stn_dquat rotation = stn_dquat_product(
            key->turns[i], drive->target->reference[drive->joints[i].joint].rotation);
        stn_dquat_write(stn_dquat_product(stn_dquat_inverse(parent.rotation), rotation),
                        values[i].rotations + 4 * index);
        if (values[i].translations)
            stn_dvec_write(
                stn_frame_local_offset(&parent, stn_dvec_minus(baker->places[i], parent.position)),
                values[i].translations + 3 * index);
    }
}

static bool write_baked_tracks(clip_baker *baker) {
    const stn_drive *drive = baker->drive;
    baked_values *values =
        stn_clip_scratch_take(baker->scratch, (size_t)drive->count, sizeof *values);
    if (!values || !add_reference_tracks(baker))
        return false;
    for (int i = 0; i < drive->count; i++) {
        const stn_driven_joint *driven = &drive->joints[i];
        bool shifts = driven->leader < 0 || driven->leader != driven->carrier ||
                      stn_bone_left_twin(driven->bone) == STN_BONE_THIGH;
        values[i].rotations =
            add_baked_track(baker, driven->joint, STANCE_TRACK_ROTATION, baker->count);
        if (shifts)
            values[i].translations =
                add_baked_track(baker, driven->joint, STANCE_TRACK_TRANSLATION, baker->count);
        if (!values[i].rotations || (shifts && !values[i].translations))
            return false;
    }
    for (size_t index = 0; index < (size_t)baker->count; index++)
        write_baked_key(baker, index, values);
    return true;
}

static bool take_baking_room(clip_baker *baker, int more_tracks) {
    stn_clip_scratch *scratch = baker->scratch;
    size_t count = (size_t)baker->count;
    size_t driven = (size_t)baker->drive->count;
    size_t tracks = 2 * driven + STN_CHANNELS * (size_t)baker->drive->target->rig->joint_count;
    stn_dquat *turns = stn_clip_scratch_take(scratch, count, driven * sizeof *turns);
    baker->keys = stn_clip_scratch_take(scratch, count, sizeof *baker->keys);
    baker->plants = stn_clip_scratch_take(scratch, count, sizeof *baker->plants);
    baker->places = stn_clip_scratch_take(scratch, driven, sizeof *baker->places);
    baker->tracks =
        stn_clip_scratch_take(scratch, tracks + (size_t)more_tracks, sizeof *baker->tracks);
    if (!turns || !baker->keys || !baker->plants || !baker->places || !baker->tracks)
        return false;
    for (size_t i = 0; i < count; i++)
        baker->keys[i].turns = turns + i * driven;
    return true;
}

stance_track_desc *stn_retarget_bake(const stn_drive *drive, int clip,
                                     const stn_unpacked_clip *unpacked, stn_clip_scratch *scratch,
                                     int *track_count) {
    const stn_physique *source = drive->source;
    clip_baker baker = {.drive = drive, .scratch = scratch};
    baker.times = stn_retarget_times(source, clip, unpacked, scratch, &baker.count);
    stn_joint_frame *pose = stn_frames_take(source->rig, scratch);
    if (!baker.times || !pose || !take_baking_room(&baker, unpacked->track_count))
        return NULL;
    for (int i = 0; i < baker.count; i++) {
        stn_frames_pose(source->rig, clip, baker.times[i], source->upright, pose);
        sample_source_key(&baker, i, pose);
    }
    if (!source->has_floor && !find_source_floor(&baker))
        return NULL;
    place_baked_hips(&baker);
    plant_baked_feet(&baker);
    if (!write_baked_tracks(&baker))
        return NULL;
    *track_count = baker.track_count;
    return baker.tracks;
}
