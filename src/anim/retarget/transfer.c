/* stance_rig_add_clips: every clip is made first, and then all are adopted or none. */
#include "anim/retarget/bake.h"
#include "anim/retarget/match.h"
#include "anim/rig/blend_space.h"
#include "anim/rig/clip_add.h"
#include "anim/rig/markers.h"
#include "anim/rig/rig_info.h"
#include "anim/rig/sprite.h"
#include "anim/rig/windows.h"
#include "base/warning.h"

#include <stdio.h>

typedef struct {
    stance_rig *rig;
    const stance_rig *source;
    stance_clips_desc desc;
    stn_clip_scratch scratch;
    const int *matches;
    stn_physique bodies[2]; /* the source's and the rig's */
    stn_drive drive;        /* with no joints unless the clips are retargeted */
    stn_clip *made;
    const char **aliases;
    stn_names names; /* of those made */
} clip_transfer;

static stance_result measure_transfer_body(clip_transfer *transfer, int which) {
    stance_result result = stn_physique_measure(which ? transfer->rig : transfer->source,
                                                &transfer->scratch, &transfer->bodies[which]);
    if (result.status == STANCE_UNSUPPORTED)
        stn_set_error("%s is no humanoid to retarget: %s", which ? "the model" : "their skeleton",
                      stance_last_error());
    return result;
}

/* Follows the refusal that says why they cannot be retargeted. */
static stance_result check_some_joints_match(const clip_transfer *transfer) {
    const stance_rig *source = transfer->source;
    int moving = 0;
    int lost = 0;
    const char *example = "";
    for (int joint = source->joint_count - 1; joint >= 0; joint--) {
        moving += source->moves[joint];
        if (source->moves[joint] && transfer->matches[joint] < 0) {
            lost++;
            example = source->joints[joint].name;
        }
    }
    if (lost > 0 && lost == moving)
        return stn_refuse(STANCE_MISMATCH,
                          "the clips move no joint that the model has, and %s; if it is one, map "
                          "its bones",
                          stance_last_error());
    if (lost > 0)
        stn_warn(transfer->desc.on_warning, transfer->desc.warning_data,
                 "the model lacks %d of the %d joints that the clips move, such as \"%s\"%s%s",
                 lost, moving, example, *stance_last_error() ? ", and " : "", stance_last_error());
    stn_clear_error();
    return stn_ok();
}

static stance_result plan_transfer(clip_transfer *transfer) {
    transfer->matches = stn_match_joints(transfer->source, transfer->rig, &transfer->scratch);
    if (!transfer->matches)
        return stn_out_of_memory();
    stance_result result = measure_transfer_body(transfer, 0);
    if (result.ok)
        result = measure_transfer_body(transfer, 1);
    if (result.status == STANCE_OUT_OF_MEMORY)
        return result;
    const stn_physique *bodies = transfer->bodies;
    if (!result.ok || stn_skeletons_agree(&bodies[0], &bodies[1], transfer->matches))
        return check_some_joints_match(transfer);
    return stn_drive_plan(&bodies[0], &bodies[1], &transfer->scratch, &transfer->drive)
               ? stn_ok()
               : stn_out_of_memory();
}

/* ---- Names ---- */

static const char *join_clip_name(clip_transfer *transfer, const char *group, const char *name) {
    size_t size = strlen(group) + strlen(name) + 2;
    char *joined = stn_clip_scratch_take(&transfer->scratch, size, 1);
    if (joined)
        (void)snprintf(joined, size, "%s/%s", group, name);
    return joined;
}

static bool clip_name_is_taken(const clip_transfer *transfer, const char *name) {
    const stn_names *names = &transfer->rig->names;
    size_t size = strlen(name);
    return stn_names_find(names, STN_CLIP_NAMES, name, size) ||
           stn_names_find(names, STN_CLIP_ALIASES, name, size) ||
           stn_names_find(&transfer->names, 0, name, size);
}

/* The clip's name, and the other that finds it, which may be NULL. */
static stance_result choose_clip_names(clip_transfer *transfer, const char *own,
                                       const char *names[2]) {
    const stance_clips_desc *desc = &transfer->desc;
    bool only = transfer->source->clip_count == 1;
    const char *stem = transfer->source->stem;
    const char *group = desc->name ? desc->name : stem;
    const char *grouped = group ? join_clip_name(transfer, group, own) : NULL;
    if (group && !grouped)
        return stn_out_of_memory();
    if (desc->name) {
        names[0] = only ? desc->name : grouped;
        return stn_ok();
    }
    bool by_stem = only && stem && !clip_name_is_taken(transfer, stem);
    const char *other = by_stem ? stem : grouped;
    bool renamed = other && clip_name_is_taken(transfer, own);
    names[0] = renamed ? other : own;
    names[1] = renamed ? NULL : other;
    if (clip_name_is_taken(transfer, names[0]))
        return stn_refuse(STANCE_DUPLICATE_NAME,
                          "there is already a clip named \"%s\"; give these clips a name",
                          names[0]);
    if (!by_stem && (renamed || (only && stem)))
        stn_warn(desc->on_warning, desc->warning_data,
                 "there is already a clip named \"%s\", so the new one is \"%s\"",
                 renamed ? own : stem, other);
    return stn_ok();
}

static stance_result name_transferred_clip(clip_transfer *transfer, int index) {
    stance_rig *rig = transfer->rig;
    const char *names[2] = {NULL, NULL};
    STN_TRY(choose_clip_names(transfer, transfer->source->clips[index + 1].name, names));
    STN_TRY(stn_rig_prepare_clip(rig, names[0], &transfer->made[index]));
    if (names[1])
        transfer->aliases[index] =
            stn_arena_copy(&rig->arena, &rig->allocator, names[1], strlen(names[1]));
    if ((names[1] && !transfer->aliases[index]) ||
        !stn_names_add(&transfer->names, &rig->allocator, 0, names[0], 1))
        return stn_out_of_memory();
    return stn_ok();
}

/* ---- Keys ---- */

static int matching_track_joint(const clip_transfer *transfer, const stance_track_desc *track) {
    int match = transfer->matches[track->joint];
    bool fits = match < 0 || track->kind != STANCE_TRACK_MORPH ||
                transfer->rig->joints[match].morph_count ==
                    transfer->source->joints[track->joint].morph_count;
    return fits ? match : -1;
}

static stance_result retarget_clip_keys(const clip_transfer *transfer, int number,
                                        const stn_unpacked_clip *unpacked,
                                        stn_clip_scratch *scratch, stn_clip *made) {
    stance_clip_desc desc = {.length = transfer->source->clips[number].length};
    stance_track_desc *tracks =
        stn_retarget_bake(&transfer->drive, number, unpacked, scratch, &desc.track_count);
    if (!tracks)
        return stn_out_of_memory();
    for (int i = 0; i < desc.track_count; i++)
        if (!stn_floats_finite(tracks[i].values,
                               (size_t)tracks[i].key_count *
                                   (size_t)stn_track_width(transfer->rig, &tracks[i])))
            return stn_refuse(STANCE_TOO_LARGE, "clip \"%s\" moves too far to be retargeted",
                              made->name);
    for (int i = 0; i < unpacked->track_count; i++) {
        stance_track_desc track = unpacked->tracks[i];
        track.joint = matching_track_joint(transfer, &track);
        if (track.kind == STANCE_TRACK_MORPH && track.joint >= 0)
            tracks[desc.track_count++] = track;
    }
    desc.tracks = tracks;
    return stn_clip_build(transfer->rig, &desc, made);
}

static stance_result transfer_clip_keys(const clip_transfer *transfer, int number,
                                        stn_clip_scratch *scratch, stn_clip *made) {
    const stn_clip *clip = &transfer->source->clips[number];
    stn_unpacked_clip unpacked;
    if (!stn_clip_unpack(transfer->source, clip, scratch, &unpacked))
        return stn_out_of_memory();
    if (transfer->drive.count > 0)
        return retarget_clip_keys(transfer, number, &unpacked, scratch, made);
    for (int i = 0; i < unpacked.track_count; i++)
        unpacked.tracks[i].joint = matching_track_joint(transfer, &unpacked.tracks[i]);
    return stn_clip_repack(transfer->rig, &unpacked, made) ? stn_ok() : stn_out_of_memory();
}

static stance_result transfer_blend_space(const clip_transfer *transfer, const stn_clip *clip,
                                          stn_clip *made) {
    stn_blend_space *space = stn_allocate(&transfer->rig->allocator, 1, sizeof *space);
    if (!space)
        return stn_out_of_memory();
    memcpy(space, clip->space, sizeof *space);
    for (int i = 0; i < space->point_count; i++)
        space->clips[i] = (uint16_t)(space->clips[i] + transfer->rig->clip_count);
    made->space = made->block = space;
    made->block_size = sizeof *space;
    return stn_ok();
}

static stance_result transfer_one_clip(const clip_transfer *transfer, int index) {
    const stn_clip *clip = &transfer->source->clips[index + 1];
    stn_clip *made = &transfer->made[index];
    made->length = clip->length;
    made->overhangs = clip->overhangs;
    if (clip->space)
        return transfer_blend_space(transfer, clip, made);
    stn_clip_scratch scratch = {.allocator = &transfer->rig->allocator};
    stance_result result = transfer_clip_keys(transfer, index + 1, &scratch, made);
    stn_arena_release(&scratch.arena, scratch.allocator);
    for (uint32_t i = 0; result.ok && i < clip->marker_count; i++) {
        stance_marker_desc marker = {stn_rig_marker_name(transfer->source, clip->markers[i].name),
                                     .time = clip->markers[i].time};
        result = stn_clip_add_markers(transfer->rig, made, &marker, 1);
    }
    if (result.ok)
        result = stn_clip_inherit_sprite(transfer->rig, made, clip->sprite, 0);
    return result.ok ? stn_clip_inherit_windows(transfer->rig, made, clip->windows, 0) : result;
}

static stance_result make_transferred_clips(clip_transfer *transfer) {
    int count = transfer->source->clip_count;
    if (count == 0)
        return stn_refuse(STANCE_EMPTY, "there are no clips to add");
    if (count > STANCE_MAX_CLIPS - transfer->rig->clip_count)
        return stn_refuse(STANCE_TOO_LARGE, "a rig has at most %d clips", STANCE_MAX_CLIPS);
    stn_clip_scratch *scratch = &transfer->scratch;
    transfer->made = stn_clip_scratch_take(scratch, (size_t)count, sizeof *transfer->made);
    transfer->aliases = stn_clip_scratch_take(scratch, (size_t)count, sizeof *transfer->aliases);
    if (!transfer->made || !transfer->aliases)
        return stn_out_of_memory();
    STN_TRY(plan_transfer(transfer));
    for (int i = 0; i < count; i++)
        STN_TRY(name_transferred_clip(transfer, i));
    for (int i = 0; i < count; i++)
        STN_TRY(transfer_one_clip(transfer, i));
    return stn_rig_reserve_clips(transfer->rig, count) ? stn_ok() : stn_out_of_memory();
}

stance_result stance_rig_add_clips(stance_rig *rig, const stance_rig *source,
                                   const stance_clips_desc *desc) {
    stn_clear_error();
    if (!rig || !source || rig == source)
        return stn_fault(rig ? &rig->faults : NULL, STANCE_BAD_ARGUMENT,
                         "stance_rig_add_clips needs a rig, and another to take them from");
    clip_transfer transfer = {.rig = rig,
                              .source = source,
                              .desc = desc ? *desc : (stance_clips_desc){0},
                              .scratch.allocator = &rig->allocator};
    stance_result result = make_transferred_clips(&transfer);
    int first = rig->clip_count + 1;
    for (int i = 0; transfer.made && i < source->clip_count; i++) {
        if (result.ok)
            stn_rig_adopt_clip(rig, &transfer.made[i]);
        else
            stn_clip_release(rig, &transfer.made[i]);
    }
    for (int i = 0; result.ok && i < source->clip_count; i++)
        if (transfer.aliases[i])
            stn_rig_alias_clip(rig, first + i, transfer.aliases[i]);
    stn_names_release(&transfer.names, &rig->allocator);
    stn_arena_release(&transfer.scratch.arena, &rig->allocator);
    return result;
}
