#include "anim/rig/rig_copy.h"

#include "anim/rig/blend_space.h"
#include "anim/rig/holds.h"
#include "anim/rig/rig_info.h"
#include "anim/rig/sprite.h"
#include "anim/rig/windows.h"

#include <stance/clips.h>
#include <string.h>

static void *duplicate_for_rig(const stance_rig *rig, const void *items, size_t count,
                               size_t size) {
    void *copy = stn_allocate(&rig->allocator, count, size);
    return copy && count > 0 ? memcpy(copy, items, count * size) : copy;
}

static bool copy_rig_clips(stance_rig *rig, const stance_rig *original) {
    rig->clip_capacity = (uint32_t)original->clip_count + 1;
    rig->clips = duplicate_for_rig(rig, original->clips, rig->clip_capacity, sizeof *rig->clips);
    while (rig->clips && rig->clip_count < original->clip_count) {
        stn_clip *clip = &rig->clips[++rig->clip_count];
        const stn_marker *markers = clip->markers;
        clip->block = NULL;
        clip->markers = NULL;
        clip->marker_capacity = clip->marker_count;
        if (clip->marker_count == 0)
            continue;
        clip->markers = duplicate_for_rig(rig, markers, clip->marker_count, sizeof *markers);
        if (!clip->markers)
            return false;
    }
    return rig->clips != NULL;
}

stance_rig *stance_rig_copy(const stance_rig *original) {
    if (!original) {
        (void)stn_fault(NULL, STANCE_BAD_ARGUMENT, "stance_rig_copy needs a rig");
        return NULL;
    }
    stance_rig *rig = duplicate_for_rig(original, original, 1, sizeof *rig);
    if (!rig)
        return NULL;
    stn_rig_hold(original);
    rig->original = original;
    rig->other_owners = rig->holds = rig->uses = rig->abandoned = 0;
    rig->arena = (stn_arena){0};
    rig->clip_count = 0;
    size_t joints = (size_t)rig->joint_count;
    rig->moves = stn_arena_copy(&rig->arena, &rig->allocator, original->moves, joints);
    rig->shifts = stn_arena_copy(&rig->arena, &rig->allocator, original->shifts, joints);
    if (original->mapped_bones)
        rig->mapped_bones = stn_arena_copy(&rig->arena, &rig->allocator, original->mapped_bones,
                                           STANCE_HUMANOID_BONES * sizeof(int));
    rig->names.entries = duplicate_for_rig(rig, original->names.entries, original->names.capacity,
                                           sizeof *rig->names.entries);
    rig->marker_name_capacity = rig->marker_name_count;
    rig->marker_names =
        (const char **)duplicate_for_rig(rig, (const void *)original->marker_names,
                                         rig->marker_name_count, sizeof *rig->marker_names);
    if (copy_rig_clips(rig, original) && rig->moves && rig->shifts && rig->names.entries &&
        rig->marker_names && (rig->mapped_bones || !original->mapped_bones))
        return rig;
    stance_rig_destroy(rig);
    return NULL;
}

static bool copied_clips_agree(const stn_clip *a, const stn_clip *b) {
    if (a->marker_count != b->marker_count || a->derivation != b->derivation ||
        !stn_windows_agree(a->windows, b->windows) || !stn_sprites_agree(a->sprite, b->sprite))
        return false;
    for (uint32_t i = 0; i < a->marker_count; i++)
        if (a->markers[i].time != b->markers[i].time || a->markers[i].name != b->markers[i].name)
            return false;
    if (a->space && b->space)
        return memcmp((const char *)a->space, (const char *)b->space, sizeof *a->space) == 0;
    return a->derivation || (a->parts == b->parts && a->morphs == b->morphs);
}

static const stance_rig *first_original(const stance_rig *rig) {
    while (rig->original)
        rig = rig->original;
    return rig;
}

bool stn_rig_copies_agree(const stance_rig *a, const stance_rig *b) {
    if (first_original(a) != first_original(b) || a->clip_count != b->clip_count ||
        stn_rig_fingerprint(a) != stn_rig_fingerprint(b) ||
        a->marker_name_count != b->marker_name_count)
        return false;
    for (uint32_t i = 0; i < a->marker_name_count; i++)
        if (strcmp(a->marker_names[i], b->marker_names[i]) != 0)
            return false;
    for (int clip = 1; clip <= a->clip_count; clip++)
        if (!copied_clips_agree(&a->clips[clip], &b->clips[clip]))
            return false;
    return true;
}
