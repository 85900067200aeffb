#include "anim/rig/clip_add.h"

#include "anim/rig/clip_pack.h"
#include "anim/rig/markers.h"
#include "base/assert.h"
#include "base/bytes.h"
#include "base/text.h"

#include <string.h>

stance_result stn_rig_prepare_clip(stance_rig *rig, const char *name, stn_clip *clip) {
    size_t size = name ? strlen(name) : 0;
    if (size == 0 || !stn_utf8_valid(name, size))
        return stn_refuse(STANCE_BAD_NAME, "a clip needs a name, in UTF-8");
    if (stn_names_find(&rig->names, STN_CLIP_NAMES, name, size))
        return stn_refuse(STANCE_DUPLICATE_NAME, "there is already a clip named \"%s\"", name);
    if (rig->clip_count == STANCE_MAX_CLIPS)
        return stn_refuse(STANCE_TOO_LARGE, "a rig has at most %d clips", STANCE_MAX_CLIPS);
    *clip = (stn_clip){.name = stn_arena_copy(&rig->arena, &rig->allocator, name, size),
                       .name_hash = stn_hash_bytes(0, name, size)};
    if (!clip->name || !stn_names_reserve(&rig->names, &rig->allocator, 1) ||
        !stn_reserve(&rig->allocator, &rig->clips, &rig->clip_capacity, (size_t)rig->clip_count + 2,
                     sizeof *rig->clips))
        return stn_out_of_memory();
    return stn_ok();
}

void stn_rig_adopt_clip(stance_rig *rig, const stn_clip *clip) {
    STN_ASSERT((uint32_t)rig->clip_count + 1 < rig->clip_capacity);
    stn_writer writer = {.hash_only = true, .hash = rig->clips[rig->clip_count].fingerprint};
    stn_write_u64(&writer, clip->name_hash);
    stn_write_double(&writer, clip->length);
    stn_write_uint(&writer, clip->space != NULL);
    rig->clips[++rig->clip_count] = *clip;
    rig->clips[rig->clip_count].fingerprint = writer.hash;
    stn_names_add(&rig->names, &rig->allocator, STN_CLIP_NAMES, clip->name,
                  (uint32_t)rig->clip_count);
}

/* What is wrong with a track, or NULL. */
static const char *clip_track_flaw(const stance_rig *rig, const stance_track_desc *track,
                                   bool keys_before_zero) {
    if (track->joint < 0 || track->joint >= rig->joint_count)
        return "is for a joint that the rig does not have";
    if ((unsigned)track->kind > STANCE_TRACK_MORPH ||
        (unsigned)track->interpolation > STANCE_INTERPOLATE_CUBIC)
        return "has an unknown kind or interpolation";
    if (track->key_count < 1 || !track->times || !track->values)
        return "has no keys";
    size_t numbers = (size_t)stn_track_width(rig, track) * (size_t)stn_track_values_per_key(track);
    if (numbers == 0)
        return "sets morph weights of a joint that has none";
    if (!stn_floats_finite(track->times, (size_t)track->key_count) ||
        !stn_floats_finite(track->values, (size_t)track->key_count * numbers))
        return "has a number that is not finite";
    if (track->times[0] < 0 && !keys_before_zero)
        return "has a negative time";
    if (!isfinite(track->times[track->key_count - 1] - track->times[0]))
        return "spans more time than a float holds";
    for (int key = 1; key < track->key_count; key++)
        if (track->times[key] < track->times[key - 1])
            return "has keys that are not in order of time";
    return NULL;
}

/* A float cannot hold 41/24. Taking the whole frame that it stands for keeps a long clip, or many
 * laps of a short one, from ending a tick late. */
static double clip_length_of_key(float time) {
    const double frames_per_second = 1200; /* a multiple of 24, 25, 30, 50, 60 and 120 */
    double on_frame = round(time * frames_per_second) / frames_per_second;
    return (float)on_frame == time ? on_frame : time;
}

static stance_result check_clip_desc(const stance_rig *rig, const stance_clip_desc *desc,
                                     stn_clip *clip) {
    if (!(desc->length >= 0 && desc->length <= 1e30))
        return stn_fault(&rig->faults, STANCE_BAD_ARGUMENT,
                         "the length of clip \"%s\" must be finite and not negative", clip->name);
    if (desc->track_count < 0 || (desc->track_count > 0 && !desc->tracks) ||
        desc->marker_count < 0 || (desc->marker_count > 0 && !desc->markers))
        return stn_fault(&rig->faults, STANCE_BAD_ARGUMENT,
                         "clip \"%s\" counts tracks or markers that it does not have", clip->name);
    float last_key = 0;
    for (int i = 0; i < desc->track_count; i++) {
        const stance_track_desc *track = &desc->tracks[i];
        if (track->key_count > STANCE_MAX_TRACK_KEYS)
            return stn_refuse(STANCE_TOO_LARGE, "track %d of clip \"%s\" has more than %d keys", i,
                              clip->name, STANCE_MAX_TRACK_KEYS);
        const char *flaw = clip_track_flaw(rig, track, desc->keys_before_zero);
        if (flaw)
            return stn_fault(&rig->faults, STANCE_BAD_ARGUMENT, "track %d of clip \"%s\" %s", i,
                             clip->name, flaw);
        if (track->times[track->key_count - 1] > last_key)
            last_key = track->times[track->key_count - 1];
    }
    clip->length = desc->length > 0 ? desc->length : clip_length_of_key(last_key);
    clip->track_count = desc->track_count;
    return stn_ok();
}

stance_result stance_rig_add_clip(stance_rig *rig, const stance_clip_desc *clip) {
    stn_clear_error();
    if (!rig || !clip)
        return stn_fault(rig ? &rig->faults : NULL, STANCE_BAD_ARGUMENT,
                         "stance_rig_add_clip needs a rig and a clip");
    stn_clip made = {0};
    stance_result result = stn_rig_prepare_clip(rig, clip->name, &made);
    if (result.ok)
        result = check_clip_desc(rig, clip, &made);
    if (result.ok && !stn_clip_pack(rig, clip, &made))
        result = stn_out_of_memory();
    if (result.ok)
        result = stn_clip_add_markers(rig, &made, clip->markers, clip->marker_count);
    if (result.ok) {
        stn_rig_adopt_clip(rig, &made);
    } else {
        stn_release(&rig->allocator, made.block);
        stn_release(&rig->allocator, made.markers);
    }
    return result;
}
