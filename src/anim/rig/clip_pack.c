/* Everything runs twice: once with no block to find the size, and once to fill it. */
#include "anim/rig/clip_pack.h"

#include "base/assert.h"

#include <string.h>

typedef struct {
    stance_rig *rig;
    const stn_clip_plan *plan;
    const stn_planned_track *begin, *end; /* the tracks of the part in hand */
    char *block;
    uint64_t size;
} clip_packer;

static void *carve_clip(clip_packer *packer, uint64_t count, size_t size) {
    size_t alignment = size < sizeof(double) ? size : sizeof(double);
    uint64_t at = (packer->size + alignment - 1) / alignment * alignment;
    packer->size = at + count * size;
    return packer->block ? packer->block + at : NULL;
}

/* Lists the part's tracks of the forms from `first` to `last`, in that order. */
static int list_part_tracks(const clip_packer *packer, stn_track_form first, stn_track_form last,
                            const stn_planned_track **list) {
    int count = 0;
    for (stn_track_form form = first; form <= last; form++)
        for (const stn_planned_track *planned = packer->begin; planned < packer->end; planned++)
            if (planned->form == form)
                list[count++] = planned;
    return count;
}

/* Normalising a rotation a second time could change its last bit. */
static stn_quad verbatim_key(const stance_track_desc *track, int key) {
    size_t width = track->kind == STANCE_TRACK_ROTATION ? 4 : 3;
    stn_quad value = {{0}};
    memcpy(value.v, track->values + width * (size_t)key, width * sizeof(float));
    return value;
}

static stn_quad timeline_key(const stn_clip_plan *plan, const stance_track_desc *track, int key) {
    return plan->verbatim ? verbatim_key(track, key) : stn_track_sample(track, plan->times[key]);
}

static void fill_packed_column(const stn_clip_plan *plan, const stn_planned_track *planned,
                               int16_t *column, size_t stride) {
    for (int key = 0; key < plan->key_count; key++) {
        int16_t packed[3];
        stn_rotation_pack(timeline_key(plan, planned->track, key), planned->dropped, packed);
        for (int i = 0; i < 3; i++, column += stride)
            *column = packed[i];
    }
}

static void fill_precise_column(const stn_clip_plan *plan, const stn_planned_track *planned,
                                float *column, size_t stride) {
    stn_quad before = {{0, 0, 0, 1}};
    for (int key = 0; key < plan->key_count; key++) {
        stn_quad rotation = timeline_key(plan, planned->track, key);
        before = stn_quad_dot(rotation, before) < 0 ? stn_quad_times(rotation, -1) : rotation;
        for (int i = 0; i < 4; i++, column += stride)
            *column = before.v[i];
    }
}

static stn_rotation_rows pack_rotation_rows(clip_packer *packer, bool precise) {
    const stn_planned_track *list[STN_PART_JOINTS];
    int count = precise ? list_part_tracks(packer, STN_FORM_PRECISE, STN_FORM_PRECISE, list)
                        : list_part_tracks(packer, STN_FORM_SWAPPED, STN_FORM_PACKED, list);
    stn_rotation_rows rows = {.count = count};
    if (count == 0)
        return rows;
    while (rows.swapped < count && list[rows.swapped]->form == STN_FORM_SWAPPED)
        rows.swapped++;

    uint64_t numbers = (uint64_t)packer->plan->key_count * (uint64_t)count * (precise ? 4 : 3);
    void *keys =
        carve_clip(packer, numbers + STN_WIDEST_VECTOR, precise ? sizeof(float) : sizeof(int16_t));
    uint8_t *joints = carve_clip(packer, (uint64_t)stn_whole_vectors(count), 1);
    uint8_t *dropped = carve_clip(packer, (uint64_t)stn_whole_vectors(rows.swapped), 1);
    if (!packer->block)
        return rows;
    memset(joints, STN_SPARE_JOINT, (size_t)stn_whole_vectors(count));
    memset(dropped, 3, (size_t)stn_whole_vectors(rows.swapped));
    for (int i = 0; i < count; i++) {
        joints[i] = (uint8_t)(list[i]->track->joint % STN_PART_JOINTS);
        if (i < rows.swapped)
            dropped[i] = (uint8_t)list[i]->dropped;
        if (precise)
            fill_precise_column(packer->plan, list[i], (float *)keys + i, (size_t)count);
        else
            fill_packed_column(packer->plan, list[i], (int16_t *)keys + i, (size_t)count);
    }
    return (stn_rotation_rows){keys, joints, dropped, count, rows.swapped};
}

static void pack_constants_and_vectors(clip_packer *packer, stn_clip_part *part) {
    const stn_clip_plan *plan = packer->plan;
    const stn_planned_track *list[STN_CHANNELS * STN_PART_JOINTS];
    int constant_count = list_part_tracks(packer, STN_FORM_CONSTANT, STN_FORM_CONSTANT, list);
    int count = list_part_tracks(packer, STN_FORM_CONSTANT, STN_FORM_VECTOR, list);
    size_t row = 3 * (size_t)(count - constant_count);
    stn_quad *constants = carve_clip(packer, (uint64_t)constant_count, sizeof *constants);
    /* One more, since vectors are read as quads. */
    float *vectors = carve_clip(packer, (uint64_t)plan->key_count * row + 1, sizeof *vectors);
    uint16_t *slots = carve_clip(packer, (uint64_t)count, sizeof *slots);
    for (int i = 0; packer->block && i < count; i++) {
        const stance_track_desc *track = list[i]->track;
        slots[i] = (uint16_t)((int)track->kind * STN_PART_STRIDE + track->joint % STN_PART_JOINTS);
        if (i < constant_count) {
            constants[i] = plan->verbatim ? verbatim_key(track, 0) : stn_track_key(track, 0);
            continue;
        }
        float *column = vectors + 3 * (size_t)(i - constant_count);
        for (int key = 0; key < plan->key_count; key++, column += row) {
            stn_quad value = timeline_key(plan, track, key);
            memcpy(column, value.v, 3 * sizeof(float));
        }
    }
    part->constants = constants;
    part->vectors = vectors;
    part->slots = slots;
    part->constant_count = (uint16_t)constant_count;
    part->vector_count = (uint16_t)(count - constant_count);
}

static const float *pack_clip_floats(clip_packer *packer, const float *floats, uint64_t count) {
    float *copy = carve_clip(packer, count, sizeof *copy);
    if (copy && count > 0)
        memcpy(copy, floats, (size_t)count * sizeof *copy);
    return copy;
}

static int pack_whole_tracks(clip_packer *packer, stn_track_form form,
                             const stance_track_desc **tracks) {
    int count = 0;
    for (const stn_planned_track *planned = packer->begin; planned < packer->end; planned++)
        count += planned->form == form;
    stance_track_desc *copies = carve_clip(packer, (uint64_t)count, sizeof *copies);
    *tracks = copies;
    for (const stn_planned_track *planned = packer->begin; planned < packer->end; planned++) {
        if (planned->form != form)
            continue;
        stance_track_desc track = *planned->track;
        int per_key = stn_track_width(packer->rig, &track) * stn_track_values_per_key(&track);
        track.times = pack_clip_floats(packer, track.times, (uint64_t)track.key_count);
        track.values =
            pack_clip_floats(packer, track.values, (uint64_t)track.key_count * (uint64_t)per_key);
        if (copies)
            *copies++ = track;
    }
    return count;
}

static void note_joint_moves(stance_rig *rig, const stance_track_desc *track) {
    rig->moves[track->joint] = true;
    if (track->kind != STANCE_TRACK_TRANSLATION)
        return;
    rig->shifts[track->joint] = true;
    int end = stn_whole_vectors(track->joint + 1);
    int first = end - STN_WIDEST_VECTOR;
    stn_joint_range *range = &rig->shifting;
    if (range->count > 0) {
        end = end > range->first + range->count ? end : range->first + range->count;
        first = first < range->first ? first : range->first;
    }
    *range = (stn_joint_range){first, end - first};
}

static stn_clip_part pack_clip_part(clip_packer *packer) {
    stn_clip_part part = {.scaled = packer->rig->scaled};
    part.packed = pack_rotation_rows(packer, false);
    part.precise = pack_rotation_rows(packer, true);
    pack_constants_and_vectors(packer, &part);
    part.loose_count = (uint16_t)pack_whole_tracks(packer, STN_FORM_LOOSE, &part.loose);
    for (const stn_planned_track *planned = packer->begin; planned < packer->end; planned++) {
        if (planned->form == STN_FORM_AT_REST || planned->form == STN_FORM_MORPH)
            continue;
        part.scaled |= planned->track->kind == STANCE_TRACK_SCALE;
        note_joint_moves(packer->rig, planned->track);
    }
    return part;
}

static const uint8_t *pack_resting_channels(clip_packer *packer) {
    const stn_clip_plan *plan = packer->plan;
    uint8_t *bits = NULL;
    bool carved = false;
    for (int i = 0; i < plan->track_count; i++) {
        if (plan->tracks[i].form != STN_FORM_AT_REST)
            continue;
        if (!carved)
            bits =
                carve_clip(packer, ((uint64_t)packer->rig->joint_count * STN_CHANNELS + 7) / 8, 1);
        carved = true;
        int bit = plan->tracks[i].track->joint * STN_CHANNELS + (int)plan->tracks[i].track->kind;
        if (bits)
            bits[bit / 8] |= (uint8_t)(1 << bit % 8);
    }
    return bits;
}

static void lay_out_clip(clip_packer *packer, stn_clip *clip) {
    const stn_clip_plan *plan = packer->plan;
    const stn_planned_track *end = plan->tracks + plan->track_count;
    int part_count = stn_rig_part_count(packer->rig);
    stn_clip_part *parts = carve_clip(packer, (uint64_t)part_count, sizeof *parts);
    clip->parts = parts;
    clip->times = pack_clip_floats(packer, plan->times, (uint64_t)plan->key_count);
    clip->key_count = plan->key_count;

    packer->end = plan->tracks;
    for (int i = 0; i < part_count; i++) {
        packer->begin = packer->end;
        while (packer->end < end && packer->end->track->joint / STN_PART_JOINTS == i)
            packer->end++;
        stn_clip_part part = pack_clip_part(packer);
        if (parts)
            parts[i] = part;
    }
    packer->begin = plan->tracks;
    clip->morph_count = pack_whole_tracks(packer, STN_FORM_MORPH, &clip->morphs);
    clip->resting = pack_resting_channels(packer);
}

bool stn_clip_pack_plan(stance_rig *rig, const stn_clip_plan *plan, stn_clip *clip) {
    clip_packer packer = {.rig = rig, .plan = plan};
    lay_out_clip(&packer, clip);
    clip->block_size = (size_t)packer.size;
    if (clip->block_size == packer.size)
        clip->block = stn_allocate(&rig->allocator, clip->block_size, 1);
    if (!clip->block)
        return false;
    packer = (clip_packer){.rig = rig, .plan = plan, .block = clip->block};
    lay_out_clip(&packer, clip);
    STN_ASSERT(packer.size == clip->block_size);
    return true;
}

bool stn_clip_pack(stance_rig *rig, const stance_clip_desc *desc, stn_clip *clip) {
    if (desc->track_count == 0)
        return true;
    stn_clip_plan plan;
    bool packed = stn_clip_plan_make(rig, desc, &plan) && stn_clip_pack_plan(rig, &plan, clip);
    stn_clip_plan_release(rig, &plan);
    return packed;
}
