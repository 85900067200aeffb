#include "anim/rig/clip_add.h"

#include "anim/rig/clip_pack.h"
#include "anim/rig/markers.h"
#include "anim/rig/rig_info.h"
#include "base/assert.h"
#include "base/bytes.h"
#include "base/text.h"

#include <stance/clips.h>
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

bool stn_rig_reserve_clips(stance_rig *rig, int count) {
    return stn_names_reserve(&rig->names, &rig->allocator, 2 * (uint32_t)count) &&
           stn_reserve(&rig->allocator, &rig->clips, &rig->clip_capacity,
                       (size_t)rig->clip_count + (size_t)count + 1, sizeof *rig->clips);
}

void stn_rig_alias_clip(stance_rig *rig, int clip, const char *alias) {
    if (rig->clips[clip].alias || stn_rig_clip_number(rig, alias))
        return;
    rig->clips[clip].alias = alias;
    stn_names_add(&rig->names, &rig->allocator, STN_CLIP_ALIASES, alias, (uint32_t)clip);
}

void stn_clip_release(const stance_rig *rig, stn_clip *clip) {
    stn_release(&rig->allocator, clip->block);
    stn_release(&rig->allocator, clip->markers);
}

stance_result stance_rig_set_file(stance_rig *rig, const char *path) {
    stn_clear_error();
    if (!rig || !path)
        return stn_fault(rig ? &rig->faults : NULL, STANCE_BAD_ARGUMENT,
                         "stance_rig_set_file needs a rig and a path");
    const char *name = path;
    for (const char *at = path; *at; at++)
        if (*at == '/' || *at == '\\')
            name = at + 1;
    const char *dot = strrchr(name, '.');
    size_t size = dot ? (size_t)(dot - name) : strlen(name);
    if (size == 0 || !stn_utf8_valid(name, size))
        return stn_ok();
    const char *stem = stn_arena_copy(&rig->arena, &rig->allocator, name, size);
    if (!stem || !stn_names_reserve(&rig->names, &rig->allocator, 1))
        return stn_out_of_memory();
    rig->stem = stem;
    if (rig->clip_count == 1)
        stn_rig_alias_clip(rig, 1, stem);
    return stn_ok();
}

/* What is wrong with a track, or NULL. */
static const char *clip_track_flaw(const stance_rig *rig, const stance_track_desc *track,
                                   bool overhangs) {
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
    if (track->times[0] < 0 && !overhangs)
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
        const char *flaw = clip_track_flaw(rig, track, clip->overhangs);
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

stance_result stn_clip_build(stance_rig *rig, const stance_clip_desc *desc, stn_clip *clip) {
    STN_TRY(check_clip_desc(rig, desc, clip));
    return stn_clip_pack(rig, desc, clip) ? stn_ok() : stn_out_of_memory();
}

static stance_result add_described_clip(stance_rig *rig, const stance_clip_desc *clip,
                                        bool overhangs) {
    stn_clear_error();
    if (!rig || !clip)
        return stn_fault(rig ? &rig->faults : NULL, STANCE_BAD_ARGUMENT,
                         "stance_rig_add_clip needs a rig and a clip");
    stn_clip made = {0};
    stance_result result = stn_rig_prepare_clip(rig, clip->name, &made);
    made.overhangs = overhangs;
    if (result.ok)
        result = stn_clip_build(rig, clip, &made);
    if (result.ok)
        result = stn_clip_add_markers(rig, &made, clip->markers, clip->marker_count);
    if (result.ok)
        stn_rig_adopt_clip(rig, &made);
    else
        stn_clip_release(rig, &made);
    return result;
}

stance_result stance_rig_add_clip(stance_rig *rig, const stance_clip_desc *clip) {
    return add_described_clip(rig, clip, false);
}

stance_result stance_rig_add_overhanging_clip(stance_rig *rig, const stance_clip_desc *clip) {
    return add_described_clip(rig, clip, true);
}
