#include "anim/rig/clip_unpack.h"

#include "anim/rig/blend_space.h"
#include "anim/rig/clip_pack.h"
#include "anim/rig/rotation_keys.h"
#include "base/assert.h"

#include <string.h>

typedef struct {
    const stn_clip *clip;
    stn_clip_scratch *scratch;
    stn_unpacked_clip *out;
    int first_joint; /* of the part in hand */
    bool failed;
} clip_unpacker;

static bool channel_is_resting(const stn_clip *clip, int joint, int kind) {
    int bit = joint * STN_CHANNELS + kind;
    return clip->resting && clip->resting[bit / 8] >> bit % 8 & 1;
}

static void add_unpacked_track(clip_unpacker *unpacker, stance_track_desc track,
                               stn_track_form form, int dropped) {
    stn_unpacked_clip *out = unpacker->out;
    STN_ASSERT(out->track_count < unpacker->clip->track_count);
    out->tracks[out->track_count] = track;
    out->planned[out->track_count] =
        (stn_planned_track){&out->tracks[out->track_count], form, dropped};
    out->track_count++;
}

static void add_constant_track(clip_unpacker *unpacker, int joint, int kind,
                               const stn_quad *value) {
    static const float zero = 0;
    add_unpacked_track(unpacker,
                       (stance_track_desc){joint, (stance_track_kind)kind, .key_count = 1,
                                           .times = &zero, .values = value->v},
                       STN_FORM_CONSTANT, 0);
}

/* Returns the room for its values, or NULL. */
static float *add_timeline_track(clip_unpacker *unpacker, int joint, int kind, stn_track_form form,
                                 int dropped) {
    const stn_unpacked_clip *out = unpacker->out;
    float *values = stn_clip_scratch_take(unpacker->scratch, (size_t)out->key_count,
                                          (kind == STANCE_TRACK_ROTATION ? 4 : 3) * sizeof(float));
    unpacker->failed |= !values;
    add_unpacked_track(unpacker,
                       (stance_track_desc){unpacker->first_joint + joint, (stance_track_kind)kind,
                                           .key_count = out->key_count, .times = out->times,
                                           .values = values},
                       form, dropped);
    return values;
}

static void unpack_packed_rows(clip_unpacker *unpacker, const stn_rotation_rows *rows) {
    size_t stride = (size_t)rows->count;
    for (int i = 0; i < rows->count; i++) {
        int dropped = i < rows->swapped ? rows->dropped[i] : 3;
        float *values =
            add_timeline_track(unpacker, rows->joints[i], STANCE_TRACK_ROTATION,
                               dropped == 3 ? STN_FORM_PACKED : STN_FORM_SWAPPED, dropped);
        for (size_t key = 0; values && key < (size_t)unpacker->out->key_count; key++) {
            const int16_t *column = (const int16_t *)rows->keys + key * 3 * stride + i;
            stn_quad rotation = stn_rotation_unswap(stn_rotation_unpack(column, stride), dropped);
            memcpy(values + 4 * key, rotation.v, sizeof rotation);
        }
    }
}

static void unpack_precise_rows(clip_unpacker *unpacker, const stn_rotation_rows *rows) {
    for (int i = 0; i < rows->count; i++) {
        float *values = add_timeline_track(unpacker, rows->joints[i], STANCE_TRACK_ROTATION,
                                           STN_FORM_PRECISE, 0);
        const float *column = (const float *)rows->keys + i;
        for (size_t at = 0; values && at < 4 * (size_t)unpacker->out->key_count; at++)
            values[at] = column[at * (size_t)rows->count];
    }
}

static void unpack_clip_part(clip_unpacker *unpacker, const stn_clip_part *part) {
    unpack_packed_rows(unpacker, &part->packed);
    unpack_precise_rows(unpacker, &part->precise);
    for (int i = 0; i < part->constant_count; i++)
        add_constant_track(unpacker, unpacker->first_joint + part->slots[i] % STN_PART_STRIDE,
                           part->slots[i] / STN_PART_STRIDE, &part->constants[i]);
    for (size_t i = 0; i < part->vector_count; i++) {
        int slot = part->slots[part->constant_count + i];
        float *values = add_timeline_track(unpacker, slot % STN_PART_STRIDE, slot / STN_PART_STRIDE,
                                           STN_FORM_VECTOR, 0);
        for (size_t key = 0; values && key < (size_t)unpacker->out->key_count; key++)
            memcpy(values + 3 * key, part->vectors + 3 * (key * part->vector_count + i),
                   3 * sizeof(float));
    }
    for (int i = 0; i < part->loose_count; i++)
        add_unpacked_track(unpacker, part->loose[i], STN_FORM_LOOSE, 0);
}

bool stn_clip_unpack(const stance_rig *rig, const stn_clip *clip, stn_clip_scratch *scratch,
                     stn_unpacked_clip *unpacked) {
    size_t most = (size_t)clip->track_count;
    *unpacked = (stn_unpacked_clip){.key_count = clip->key_count};
    unpacked->tracks = stn_clip_scratch_take(scratch, most, sizeof *unpacked->tracks);
    unpacked->planned = stn_clip_scratch_take(scratch, most, sizeof *unpacked->planned);
    unpacked->times = stn_clip_scratch_take(scratch, (size_t)clip->key_count, sizeof(float));
    if (!unpacked->tracks || !unpacked->planned || !unpacked->times)
        return false;
    for (int key = 0; key < clip->key_count; key++)
        unpacked->times[key] = clip->times[key];
    clip_unpacker unpacker = {clip, scratch, unpacked, 0, false};
    for (int part = 0; clip->parts && part < stn_rig_part_count(rig); part++) {
        unpacker.first_joint = part * STN_PART_JOINTS;
        unpack_clip_part(&unpacker, &clip->parts[part]);
    }
    for (int joint = 0; clip->resting && joint < rig->joint_count; joint++)
        for (int kind = 0; kind < STN_CHANNELS; kind++)
            if (channel_is_resting(clip, joint, kind))
                add_constant_track(&unpacker, joint, kind, &rig->rest[kind][joint]);
    for (int i = 0; i < clip->morph_count; i++)
        add_unpacked_track(&unpacker, clip->morphs[i], STN_FORM_MORPH, 0);
    return !unpacker.failed;
}

static bool constant_is_at_rest(const stance_rig *rig, const stance_track_desc *track) {
    for (int i = 0; i < stn_track_width(rig, track); i++)
        if (track->values[i] != rig->rest[track->kind][track->joint].v[i])
            return false;
    return true;
}

bool stn_clip_repack(stance_rig *rig, stn_unpacked_clip *unpacked, stn_clip *clip) {
    stn_clip_plan plan = {unpacked->planned, 0, unpacked->times, unpacked->key_count, true};
    for (int i = 0; i < unpacked->track_count; i++) {
        stn_planned_track planned = unpacked->planned[i];
        if (planned.track->joint < 0)
            continue;
        if (planned.form == STN_FORM_CONSTANT && constant_is_at_rest(rig, planned.track))
            planned.form = STN_FORM_AT_REST;
        plan.tracks[plan.track_count++] = planned;
    }
    stn_clip_plan_sort(plan.tracks, plan.track_count);
    clip->track_count = plan.track_count;
    return plan.track_count == 0 || stn_clip_pack_plan(rig, &plan, clip);
}

static void mark_keyed_part(const stn_clip_part *part, bool *joints) {
    for (int i = 0; i < part->packed.count; i++)
        joints[part->packed.joints[i]] = true;
    for (int i = 0; i < part->precise.count; i++)
        joints[part->precise.joints[i]] = true;
    for (int i = 0; i < part->constant_count + part->vector_count; i++)
        joints[part->slots[i] % STN_PART_STRIDE] = true;
    for (int i = 0; i < part->loose_count; i++)
        joints[part->loose[i].joint % STN_PART_JOINTS] = true;
}

void stn_clip_mark_keyed_part(const stance_rig *rig, int clip, int part, bool *joints) {
    const stn_clip *held = &rig->clips[clip];
    if (held->parts)
        mark_keyed_part(&held->parts[part], joints);
    for (int joint = 0; held->resting && joint < stn_rig_part_size(rig, part); joint++)
        for (int kind = 0; kind < STN_CHANNELS; kind++)
            joints[joint] |= channel_is_resting(held, part * STN_PART_JOINTS + joint, kind);
}
