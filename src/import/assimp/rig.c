/* stance_assimp_load: joints, skins and clips. */
#include "base/text.h"
#include "base/warning.h"
#include "import/assimp/space.h"

#include <assimp/cimport.h>
#include <math.h>
#include <stance/clips.h>
#include <stdio.h>
#include <string.h>

static stance_transform read_rest(const assimp_file *file, uint32_t joint) {
    struct aiMatrix4x4 matrix = file->joints[joint].node->mTransformation;
    /* Later versions of Assimp put the file's axes and unit there themselves. */
    if (joint == 0 && !file->is_bvh)
        matrix = stn_assimp_axes(file);
    struct aiVector3D scale, place;
    struct aiQuaternion turn;
    aiDecomposeMatrix(&matrix, &scale, &turn, &place);
    return (stance_transform){
        assimp_metres(file, place), {turn.x, turn.y, turn.z, turn.w}, {scale.x, scale.y, scale.z}};
}

static stance_result read_skin(assimp_file *file, const struct aiMesh *mesh,
                               stance_skin_desc *skin) {
    int *joints = assimp_take(file, mesh->mNumBones, sizeof *joints);
    stance_matrix *binds = assimp_take(file, mesh->mNumBones, sizeof *binds);
    if (!joints || !binds)
        return stn_out_of_memory();
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        const struct aiBone *bone = mesh->mBones[i];
        joints[i] = stn_assimp_find_joint(file, &bone->mName);
        if (joints[i] < 0)
            return stn_refuse(STANCE_BAD_FILE, "mesh \"%s\" has a bone \"%s\" that is no node",
                              mesh->mName.data, bone->mName.data);
        memcpy(&binds[i], &bone->mOffsetMatrix, sizeof binds[i]);
        for (int row = 0; row < 3; row++)
            binds[i].m[row][3] = (float)(binds[i].m[row][3] * file->unit);
    }
    *skin = (stance_skin_desc){mesh->mName.data, (int)mesh->mNumBones, joints, binds};
    return stn_ok();
}

static bool numbers_are_finite(const void *items, size_t bytes) {
    const float *numbers = items;
    for (size_t i = 0; i < bytes / sizeof *numbers; i++)
        if (!isfinite(numbers[i]))
            return false;
    return true;
}

static stance_result read_joints(assimp_file *file, stance_rig **rig) {
    int *parents = assimp_take(file, file->joint_count, sizeof *parents);
    const char **names = (const char **)assimp_take(file, file->joint_count, sizeof *names);
    stance_transform *rest = assimp_take(file, file->joint_count, sizeof *rest);
    stance_skin_desc *skins = assimp_take(file, file->scene->mNumMeshes, sizeof *skins);
    if (!parents || !names || !rest || !skins)
        return stn_out_of_memory();
    for (uint32_t joint = 0; joint < file->joint_count; joint++) {
        parents[joint] = file->joints[joint].parent;
        names[joint] = file->joints[joint].node->mName.data;
        rest[joint] = read_rest(file, joint);
        if (!numbers_are_finite(&rest[joint], sizeof rest[joint]))
            return stn_refuse(STANCE_BAD_FILE, "node \"%s\" has a number that is not finite",
                              names[joint]);
    }
    int skin_count = 0;
    for (unsigned i = 0; i < file->scene->mNumMeshes; i++) {
        const struct aiMesh *mesh = file->scene->mMeshes[i];
        if (mesh->mNumBones == 0)
            continue;
        stance_skin_desc *skin = &skins[skin_count++];
        STN_TRY(read_skin(file, mesh, skin));
        if (!numbers_are_finite(skin->inverse_binds, mesh->mNumBones * sizeof(stance_matrix)))
            return stn_refuse(STANCE_BAD_FILE, "a bone of mesh \"%s\" is not finite", skin->name);
    }
    *rig = stance_rig_create(&(stance_rig_desc){.joint_count = (int)file->joint_count,
                                                .parents = parents,
                                                .names = names,
                                                .rest = rest,
                                                .skin_count = skin_count,
                                                .skins = skins,
                                                .allocator = file->desc.allocator,
                                                .on_fault = file->desc.on_fault,
                                                .fault_data = file->desc.fault_data});
    return *rig ? stn_ok() : stn_failure(STANCE_OUT_OF_MEMORY);
}

/* ---- Clips ---- */

static unsigned count_keys(const struct aiNodeAnim *channel, stance_track_kind kind) {
    if (kind == STANCE_TRACK_ROTATION)
        return channel->mNumRotationKeys;
    return kind == STANCE_TRACK_SCALE ? channel->mNumScalingKeys : channel->mNumPositionKeys;
}

/* Returns the key's time in ticks. */
static double read_key(const assimp_file *file, const struct aiNodeAnim *channel,
                       stance_track_kind kind, size_t key, float *values) {
    if (kind == STANCE_TRACK_ROTATION) {
        struct aiQuaternion q = channel->mRotationKeys[key].mValue;
        memcpy(values + 4 * key, &(stance_quat){q.x, q.y, q.z, q.w}, sizeof(stance_quat));
        return channel->mRotationKeys[key].mTime;
    }
    bool scales = kind == STANCE_TRACK_SCALE;
    const struct aiVectorKey *given =
        &(scales ? channel->mScalingKeys : channel->mPositionKeys)[key];
    struct aiVector3D v = given->mValue;
    stance_vec3 value = scales ? (stance_vec3){v.x, v.y, v.z} : assimp_metres(file, v);
    memcpy(values + 3 * key, &value, sizeof value);
    return given->mTime;
}

static stance_result read_track(assimp_file *file, const struct aiNodeAnim *channel, double rate,
                                stance_track_desc *track) {
    size_t count = count_keys(channel, track->kind);
    float *times = assimp_take(file, count, sizeof *times);
    float *values = assimp_take(file, count, 4 * sizeof *values);
    if (!times || !values)
        return stn_out_of_memory();
    bool sound = true;
    for (size_t key = 0; key < count; key++) {
        times[key] = (float)(read_key(file, channel, track->kind, key, values) / rate);
        sound &= fabsf(times[key]) < 1e9F && (key == 0 || times[key] >= times[key - 1]);
    }
    if (!sound || !numbers_are_finite(values, count * 4 * sizeof *values))
        return stn_refuse(STANCE_BAD_FILE, "the keys of node \"%s\" are out of order or not finite",
                          channel->mNodeName.data);
    track->key_count = (int)count;
    track->times = times;
    track->values = values;
    return stn_ok();
}

static const char *choose_clip_name(assimp_file *file, const stance_rig *rig, unsigned index) {
    const struct aiString *own = &file->scene->mAnimations[index]->mName;
    bool usable = own->length > 0 && stn_utf8_valid(own->data, strlen(own->data));
    const char *found =
        usable ? stance_rig_clip(rig, stance_rig_find_clip(rig, own->data)).name : "";
    if (usable && strcmp(found, own->data) != 0)
        return own->data;
    char *name = assimp_take(file, sizeof own->data + 16, 1);
    if (name)
        (void)snprintf(name, sizeof own->data + 16, "%s_%u", usable ? own->data : "animation",
                       index);
    return name;
}

static stance_result read_clip(assimp_file *file, stance_rig *rig, unsigned index) {
    const struct aiAnimation *take = file->scene->mAnimations[index];
    stance_track_desc *tracks = assimp_take(file, take->mNumChannels, 3 * sizeof *tracks);
    stance_clip_desc clip = {.name = choose_clip_name(file, rig, index), .tracks = tracks};
    if (!tracks || !clip.name)
        return stn_out_of_memory();
    double rate = take->mTicksPerSecond > 0 ? take->mTicksPerSecond : 25;
    for (unsigned i = 0; i < take->mNumChannels; i++) {
        int joint = stn_assimp_find_joint(file, &take->mChannels[i]->mNodeName);
        for (stance_track_kind kind = 0; joint >= 0 && kind < STANCE_TRACK_MORPH; kind++) {
            tracks[clip.track_count] = (stance_track_desc){.joint = joint, .kind = kind};
            STN_TRY(read_track(file, take->mChannels[i], rate, &tracks[clip.track_count]));
            clip.track_count += tracks[clip.track_count].key_count > 0;
        }
    }
    if (take->mNumMorphMeshChannels > 0)
        stn_warn(file->desc.on_warning, file->desc.warning_data,
                 "%s: the blend shapes of \"%s\" are left out; export glTF to keep them",
                 file->path, clip.name);
    return stance_rig_add_overhanging_clip(rig, &clip);
}

static stance_result read_rig(assimp_file *file, const char *path, stance_rig **rig) {
    STN_TRY(read_joints(file, rig));
    for (unsigned i = 0; i < file->scene->mNumAnimations; i++) {
        /* Mixamo puts an empty "Take 001" beside the real one. */
        const struct aiAnimation *take = file->scene->mAnimations[i];
        if (take->mNumChannels > 0)
            STN_TRY(read_clip(file, *rig, i));
    }
    return path ? stance_rig_set_file(*rig, path) : stn_ok();
}

stance_rig *stance_assimp_load(const char *path, const stance_assimp_desc *desc) {
    assimp_file file;
    stance_rig *rig = NULL;
    stance_result result = stn_assimp_open(&file, path, desc, 0);
    if (result.ok)
        result = read_rig(&file, path, &rig);
    stn_assimp_close(&file, result);
    if (result.ok)
        return rig;
    stance_rig_destroy(rig);
    return NULL;
}
