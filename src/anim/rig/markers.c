#include "anim/rig/markers.h"

#include "anim/rig/sprite.h"
#include "base/number.h"
#include "base/text.h"

#include <float.h>
#include <string.h>

uint32_t stn_rig_marker_name_count(const stance_rig *rig) {
    return rig->marker_name_count;
}

const char *stn_rig_marker_name(const stance_rig *rig, uint32_t marker) {
    return marker > 0 && marker <= rig->marker_name_count ? rig->marker_names[marker - 1] : "";
}

uint32_t stn_rig_find_marker_name(const stance_rig *rig, const char *name) {
    return stn_names_find_folded(&rig->names, STN_MARKER_NAMES, name, strlen(name));
}

static double marker_desc_time(const stn_clip *clip, const stance_marker_desc *marker) {
    double usual_rate = clip->sprite ? clip->sprite->rate : 60;
    return marker->time +
           marker->frame / (marker->frames_per_second > 0 ? marker->frames_per_second : usual_rate);
}

static stance_result check_marker_desc(const stance_rig *rig, const stn_clip *clip,
                                       const stance_marker_desc *marker) {
    const char *name = marker->name ? marker->name : "";
    size_t size = strlen(name);
    if (size == 0 || !stn_utf8_valid(name, size))
        return stn_refuse(STANCE_BAD_NAME, "a marker in clip \"%s\" needs a name, in UTF-8",
                          clip->name);
    if (size > STANCE_MAX_MARKER_NAME)
        return stn_refuse(STANCE_BAD_NAME, "a marker's name has at most %d bytes; \"%s\" has more",
                          STANCE_MAX_MARKER_NAME, name);
    const double numbers[] = {marker->time, marker->frame, marker->frames_per_second};
    for (size_t i = 0; i < STN_COUNT(numbers); i++)
        if (!isfinite(numbers[i]) || numbers[i] < 0)
            return stn_fault(&rig->faults, STANCE_BAD_ARGUMENT,
                             "the time of marker \"%s\" must be finite and not negative", name);
    if (marker->time > 0 && marker->frame > 0)
        return stn_fault(&rig->faults, STANCE_BAD_ARGUMENT,
                         "marker \"%s\" has both a time and a frame; give one", name);
    /* Either of the two may have been through a float. */
    double time = marker_desc_time(clip, marker);
    if (time > clip->length * (1 + FLT_EPSILON) + STN_TIME_SLACK)
        return stn_refuse(
            STANCE_TOO_LARGE, "marker \"%s\" is at %s s, past the end of clip \"%s\" at %s s", name,
            stn_number_text(time).text, clip->name, stn_number_text(clip->length).text);
    return stn_ok();
}

/* `copy` is where the name is kept if it is new. */
static uint32_t number_marker_name(stance_rig *rig, const char *name, char **copy) {
    size_t size = strlen(name);
    uint32_t number = stn_names_find(&rig->names, STN_MARKER_NAMES, name, size);
    if (number)
        return number;
    const char *kept = memcpy(*copy, name, size + 1);
    *copy += size + 1;
    rig->marker_names[rig->marker_name_count++] = kept;
    stn_names_add(&rig->names, &rig->allocator, STN_MARKER_NAMES, kept, rig->marker_name_count);
    return rig->marker_name_count;
}

static void insert_clip_marker(stn_clip *clip, stn_marker marker) {
    uint32_t at = clip->marker_count;
    while (at > 0 && clip->markers[at - 1].time > marker.time)
        at--;
    for (uint32_t same = at; same > 0 && clip->markers[same - 1].time == marker.time; same--)
        if (clip->markers[same - 1].name == marker.name)
            return;
    memmove(&clip->markers[at + 1], &clip->markers[at], (clip->marker_count - at) * sizeof marker);
    clip->markers[at] = marker;
    clip->marker_count++;
}

stance_result stn_clip_add_markers(stance_rig *rig, stn_clip *clip,
                                   const stance_marker_desc *markers, int count) {
    if (count == 0)
        return stn_ok();
    size_t name_bytes = 1;
    for (int i = 0; i < count; i++) {
        stance_result result = check_marker_desc(rig, clip, &markers[i]);
        if (!result.ok)
            return result;
        size_t size = strlen(markers[i].name);
        if (!stn_names_find(&rig->names, STN_MARKER_NAMES, markers[i].name, size))
            name_bytes += size + 1;
    }

    const stance_allocator *allocator = &rig->allocator;
    char none[1];
    char *names = name_bytes > 1 ? stn_arena_allocate(&rig->arena, allocator, name_bytes, 1) : none;
    /* One more name, for a clip that is itself being added. */
    if (!names || !stn_names_reserve(&rig->names, allocator, (uint32_t)count + 1) ||
        !stn_reserve(allocator, (void *)&rig->marker_names, &rig->marker_name_capacity,
                     rig->marker_name_count + (size_t)count, sizeof *rig->marker_names) ||
        !stn_reserve(allocator, &clip->markers, &clip->marker_capacity,
                     clip->marker_count + (size_t)count, sizeof *clip->markers))
        return stn_out_of_memory();
    for (int i = 0; i < count; i++) {
        double time = marker_desc_time(clip, &markers[i]);
        insert_clip_marker(clip, (stn_marker){time < clip->length ? time : clip->length,
                                              number_marker_name(rig, markers[i].name, &names)});
    }
    return stn_ok();
}

stance_result stance_rig_add_marker(stance_rig *rig, const char *clip,
                                    const stance_marker_desc *marker) {
    stn_clear_error();
    if (!rig || !marker)
        return stn_fault(rig ? &rig->faults : NULL, STANCE_BAD_ARGUMENT,
                         "stance_rig_add_marker needs a rig and a marker");
    int number = stance_rig_find_clip(rig, clip);
    if (!number)
        return stn_failure(STANCE_UNKNOWN_CLIP);
    if (rig->clips[number].space)
        return stn_refuse(STANCE_UNSUPPORTED,
                          "\"%s\" is a blend space; add the marker to each of its clips", clip);
    return stn_clip_add_markers(rig, &rig->clips[number], marker, 1);
}
