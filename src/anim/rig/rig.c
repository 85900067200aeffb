#include "anim/rig/rig.h"

#include "anim/rig/links.h"
#include "base/bytes.h"

#include <string.h>

bool stn_floats_finite(const float *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return false;
    return true;
}

static void *rig_array(stance_rig *rig, int count, size_t size) {
    return stn_arena_allocate(&rig->arena, &rig->allocator, (size_t)count + 1, size);
}

static const char *rig_copy_name(stance_rig *rig, const char *name) {
    return name && *name ? stn_arena_copy(&rig->arena, &rig->allocator, name, strlen(name)) : "";
}

static void split_transform(const stance_transform *transform, stn_quad channels[STN_CHANNELS]) {
    stance_vec3 t = transform->translation;
    stance_quat q = transform->rotation;
    stance_vec3 s = transform->scale;
    /* Adding zero turns -0 into 0, so that blending equal translations changes no bit. */
    channels[STANCE_TRACK_TRANSLATION] = (stn_quad){{t.x + 0.0F, t.y + 0.0F, t.z + 0.0F, 0}};
    channels[STANCE_TRACK_ROTATION] = (stn_quad){{q.x, q.y, q.z, q.w}};
    channels[STANCE_TRACK_SCALE] = (stn_quad){{s.x, s.y, s.z, 0}};
}

static const stance_transform rig_identity = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};

static stance_result copy_rig_joint(stance_rig *rig, const stance_rig_desc *desc, int index) {
    stance_joint_info *joint = &rig->joints[index];
    *joint = (stance_joint_info){.name = rig_copy_name(rig, desc->names ? desc->names[index] : ""),
                                 .parent = desc->parents ? desc->parents[index] : -1,
                                 .rest = desc->rest ? desc->rest[index] : rig_identity,
                                 .first_morph = rig->morph_count,
                                 .morph_count = desc->morph_counts ? desc->morph_counts[index] : 0};
    if (!joint->name)
        return stn_out_of_memory();
    if (joint->parent < -1 || joint->parent >= rig->joint_count)
        return stn_fault(&rig->faults, STANCE_BAD_ARGUMENT,
                         "joint %d has the parent %d, but the rig has %d joints", index,
                         joint->parent, rig->joint_count);
    if (joint->morph_count < 0)
        return stn_fault(&rig->faults, STANCE_BAD_ARGUMENT, "joint %d has a negative morph count",
                         index);
    if (joint->morph_count > STANCE_MAX_MORPH_WEIGHTS - rig->morph_count)
        return stn_refuse(STANCE_TOO_LARGE, "a rig has at most %d morph weights",
                          STANCE_MAX_MORPH_WEIGHTS);
    rig->morph_count += joint->morph_count;

    stn_quad channels[STN_CHANNELS];
    split_transform(&joint->rest, channels);
    for (int kind = 0; kind < STN_CHANNELS; kind++)
        if (!stn_floats_finite(channels[kind].v, 4))
            return stn_fault(&rig->faults, STANCE_BAD_ARGUMENT,
                             "the rest pose of joint %d has a number that is not finite", index);

    size_t size = strlen(joint->name);
    if (size > 0 && !stn_names_find(&rig->names, STN_JOINT_NAMES, joint->name, size) &&
        !stn_names_add(&rig->names, &rig->allocator, STN_JOINT_NAMES, joint->name,
                       (uint32_t)index + 1))
        return stn_out_of_memory();
    return stn_ok();
}

static stance_result copy_rig_morphs(stance_rig *rig, const float *weights) {
    rig->morph_rest = rig_array(rig, rig->morph_count, sizeof(float));
    if (!rig->morph_rest)
        return stn_out_of_memory();
    if (weights)
        memcpy(rig->morph_rest, weights, (size_t)rig->morph_count * sizeof(float));
    if (!stn_floats_finite(rig->morph_rest, (size_t)rig->morph_count))
        return stn_fault(&rig->faults, STANCE_BAD_ARGUMENT, "a morph weight at rest is not finite");
    return stn_ok();
}

static stance_result copy_rig_skin(stance_rig *rig, const stance_skin_desc *skin, int index) {
    if (skin->joint_count < 0 || (skin->joint_count > 0 && !skin->joints))
        return stn_fault(&rig->faults, STANCE_BAD_ARGUMENT,
                         "skin %d has a joint count of %d but no such list of joints", index,
                         skin->joint_count);
    const char *name = rig_copy_name(rig, skin->name);
    int *joints = rig_array(rig, skin->joint_count, sizeof *joints);
    stance_matrix *binds = rig_array(rig, skin->joint_count, sizeof *binds);
    if (!name || !joints || !binds)
        return stn_out_of_memory();
    for (int i = 0; i < skin->joint_count; i++) {
        joints[i] = skin->joints[i];
        if (joints[i] < 0 || joints[i] >= rig->joint_count)
            return stn_fault(&rig->faults, STANCE_BAD_ARGUMENT,
                             "skin %d uses joint %d, but the rig has %d joints", index, joints[i],
                             rig->joint_count);
        binds[i] = skin->inverse_binds
                       ? skin->inverse_binds[i]
                       : (stance_matrix){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
        for (int row = 0; row < 3; row++)
            if (!stn_floats_finite(binds[i].m[row], 4))
                return stn_fault(&rig->faults, STANCE_BAD_ARGUMENT,
                                 "inverse bind matrix %d of skin %d is not finite", i, index);
    }
    rig->skins[index] = (stance_skin_desc){name, skin->joint_count, joints, binds};
    return stn_ok();
}

static bool lay_out_rest_pose(stance_rig *rig) {
    int padded = stn_whole_vectors(rig->joint_count);
    for (int kind = 0; kind < STN_CHANNELS; kind++) {
        rig->rest[kind] = rig_array(rig, padded, sizeof(stn_quad));
        if (!rig->rest[kind])
            return false;
    }
    for (int joint = 0; joint < padded; joint++) {
        stn_quad channels[STN_CHANNELS];
        split_transform(joint < rig->joint_count ? &rig->joints[joint].rest : &rig_identity,
                        channels);
        channels[STANCE_TRACK_ROTATION] = stn_quat_from_floats(channels[STANCE_TRACK_ROTATION].v);
        for (float *scale = channels[STANCE_TRACK_SCALE].v, *end = scale + 3; scale < end; scale++)
            if (fabs(*scale - 1.0) <= stn_rig_noise(rig) / 2)
                *scale = 1;
            else
                rig->scaled = true;
        for (int kind = 0; kind < STN_CHANNELS; kind++)
            rig->rest[kind][joint] = channels[kind];
    }
    return true;
}

static bool measure_rig(stance_rig *rig) {
    stance_matrix *model = stn_allocate(&rig->allocator, (size_t)rig->joint_count, sizeof *model);
    if (!model)
        return false;
    stn_rig_rest_matrices(rig, model);
    for (int axis = 0; axis < 3; axis++) {
        double low = INFINITY;
        double high = -INFINITY;
        for (int joint = 0; joint < rig->joint_count; joint++) {
            double at = model[joint].m[axis][3];
            low = at < low ? at : low;
            high = at > high ? at : high;
        }
        if (high - low > rig->extent)
            rig->extent = high - low;
    }
    stn_release(&rig->allocator, model);
    return true;
}

static uint64_t fingerprint_joints(const stance_rig *rig) {
    stn_writer writer = {.hash_only = true};
    for (int joint = 0; joint < rig->joint_count; joint++) {
        stn_write_text(&writer, rig->joints[joint].name);
        stn_write_int(&writer, rig->joints[joint].parent);
    }
    return writer.hash;
}

static stance_result fill_rig(stance_rig *rig, const stance_rig_desc *desc) {
    rig->joints = rig_array(rig, rig->joint_count, sizeof *rig->joints);
    rig->moves = rig_array(rig, rig->joint_count, sizeof *rig->moves);
    rig->shifts = rig_array(rig, rig->joint_count, sizeof *rig->shifts);
    rig->skins = rig_array(rig, rig->skin_count, sizeof *rig->skins);
    if (!rig->joints || !rig->moves || !rig->shifts || !rig->skins ||
        !stn_reserve(&rig->allocator, &rig->clips, &rig->clip_capacity, 1, sizeof *rig->clips))
        return stn_out_of_memory();

    stance_result result = stn_ok();
    for (int i = 0; result.ok && i < rig->joint_count; i++)
        result = copy_rig_joint(rig, desc, i);
    for (int i = 0; result.ok && desc->skins && i < rig->skin_count; i++)
        result = copy_rig_skin(rig, &desc->skins[i], i);
    if (result.ok)
        result = copy_rig_morphs(rig, desc->morph_weights);
    if (result.ok)
        result = stn_rig_link(rig);
    if (!result.ok)
        return result;
    rig->clips[0] = (stn_clip){.name = "", .fingerprint = fingerprint_joints(rig)};
    return lay_out_rest_pose(rig) && measure_rig(rig) ? stn_ok() : stn_out_of_memory();
}

stance_rig *stance_rig_create(const stance_rig_desc *desc) {
    static const stance_rig_desc defaults = {0};
    desc = desc ? desc : &defaults;
    stn_clear_error();
    stn_faults faults = {desc->on_fault, desc->fault_data};
    if (desc->joint_count < 0 || desc->skin_count < 0 || (desc->skin_count > 0 && !desc->skins)) {
        (void)stn_fault(&faults, STANCE_BAD_ARGUMENT,
                        "a rig's counts must not be negative, and its skins must be given");
        return NULL;
    }
    if (desc->joint_count > STANCE_MAX_JOINTS) {
        stn_set_error("a rig has at most %d joints, and this one has %d", STANCE_MAX_JOINTS,
                      desc->joint_count);
        return NULL;
    }
    stance_rig *rig = stn_allocate(&desc->allocator, 1, sizeof *rig);
    if (!rig)
        return NULL;
    *rig = (stance_rig){.joint_count = desc->joint_count,
                        .skin_count = desc->skin_count,
                        .allocator = desc->allocator,
                        .faults = faults};
    if (fill_rig(rig, desc).ok)
        return rig;
    stance_rig_destroy(rig);
    return NULL;
}
