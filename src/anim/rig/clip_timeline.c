#include "anim/rig/clip_timeline.h"

#include <stdlib.h>
#include <string.h>

static bool is_on_timeline(const stn_planned_track *planned) {
    return planned->form == STN_FORM_PRECISE || planned->form == STN_FORM_VECTOR;
}

static bool share_key_times(const stance_track_desc *a, const stance_track_desc *b) {
    if (a->key_count != b->key_count)
        return false;
    for (int key = 0; key < a->key_count; key++)
        if (a->times[key] != b->times[key])
            return false;
    return true;
}

static int compare_key_times(const void *left, const void *right) {
    float a = *(const float *)left;
    float b = *(const float *)right;
    return (a > b) - (a < b);
}

size_t stn_sort_unique_times(float *times, size_t count) {
    qsort(times, count, sizeof *times, compare_key_times);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || times[i] != times[kept - 1])
            times[kept++] = times[i] + 0.0F; /* never -0 */
    return kept;
}

/* The kernels' slerp is a short series that holds up to a quarter turn, so wider spans are split.
 */
static size_t add_splitting_times(const stance_track_desc *track, float *times, size_t count) {
    const float quarter_turn = 0.7071F; /* the cosine of half of it */
    for (int key = 1; track->kind == STANCE_TRACK_ROTATION && key < track->key_count; key++) {
        float cosine = stn_quad_dot(stn_track_key(track, key - 1), stn_track_key(track, key));
        if (fabsf(cosine) < quarter_turn)
            times[count++] = track->times[key - 1] / 2 + track->times[key] / 2;
    }
    return count;
}

static size_t gather_key_times(stn_clip_plan *plan, const stance_track_desc *longest) {
    size_t count = (size_t)longest->key_count;
    memcpy(plan->times, longest->times, count * sizeof(float));
    for (int i = 0; i < plan->track_count; i++) {
        const stance_track_desc *track = plan->tracks[i].track;
        if (!is_on_timeline(&plan->tracks[i]))
            continue;
        if (!share_key_times(track, longest)) {
            memcpy(plan->times + count, track->times, (size_t)track->key_count * sizeof(float));
            count += (size_t)track->key_count;
        }
        count = add_splitting_times(track, plan->times, count);
    }
    return stn_sort_unique_times(plan->times, count);
}

bool stn_clip_plan_timeline(const stance_allocator *allocator, stn_clip_plan *plan) {
    const stance_track_desc *longest = NULL;
    uint64_t tracks = 0;
    uint64_t keys = 0;
    for (int i = 0; i < plan->track_count; i++) {
        const stance_track_desc *track = plan->tracks[i].track;
        if (!is_on_timeline(&plan->tracks[i]))
            continue;
        longest = !longest || track->key_count > longest->key_count ? track : longest;
        tracks++;
        keys += (uint64_t)track->key_count;
    }
    if (!longest)
        return true;
    plan->times =
        keys <= SIZE_MAX ? stn_allocate(allocator, (size_t)keys, 2 * sizeof(float)) : NULL;
    if (!plan->times)
        return false;

    /* Tracks whose times have little in common would grow with the square of their number. */
    size_t count = gather_key_times(plan, longest);
    if (count * tracks > 12 * keys + 4096 || count > 2 * (size_t)STANCE_MAX_TRACK_KEYS) {
        for (int i = 0; i < plan->track_count; i++)
            if (is_on_timeline(&plan->tracks[i]) &&
                !share_key_times(plan->tracks[i].track, longest))
                plan->tracks[i].form = STN_FORM_LOOSE;
        count = gather_key_times(plan, longest);
    }
    plan->key_count = (int)count;
    return true;
}
