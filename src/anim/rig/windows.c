#include "anim/rig/windows.h"

#include "base/number.h"
#include "base/text.h"

#include <float.h>
#include <string.h>

bool stn_window_is_named(const stn_window *window, const char *name) {
    const char *own = window->is.name;
    return strcmp(own, name) == 0 || stn_text_equal_folded(own, strlen(own), name, strlen(name));
}

static bool is_same_window(const stn_window *window, stance_window other) {
    return window->is.from == other.from && window->is.to == other.to &&
           stn_window_is_named(window, other.name);
}

bool stn_windows_agree(const stn_window *a, const stn_window *b) {
    for (; a && b && is_same_window(a, b->is); a = a->older)
        b = b->older;
    return !a && !b;
}

stance_result stn_clip_add_window(stance_rig *rig, stn_clip *clip, stance_window window) {
    uint32_t count = 0;
    for (const stn_window *older = clip->windows; older; older = older->older, count++)
        if (is_same_window(older, window))
            return stn_ok();
    if (count == STANCE_MAX_WINDOWS)
        return stn_refuse(STANCE_TOO_LARGE, "a clip has at most %d windows", STANCE_MAX_WINDOWS);
    size_t size = strlen(window.name);
    stn_window *added = stn_arena_allocate(&rig->arena, &rig->allocator, 1, sizeof *added);
    window.name = stn_arena_copy(&rig->arena, &rig->allocator, window.name, size);
    if (!added || !window.name)
        return stn_out_of_memory();
    *added = (stn_window){clip->windows, window, stn_text_hash_folded(window.name, size)};
    clip->windows = added;
    return stn_ok();
}

stance_result stn_clip_inherit_windows(stance_rig *rig, stn_clip *clip, const stn_window *source,
                                       double start) {
    if (!source)
        return stn_ok();
    STN_TRY(stn_clip_inherit_windows(rig, clip, source->older, start));
    stance_window moved = {source->is.name, fmax(source->is.from - start, 0),
                           fmin(source->is.to - start, clip->length)};
    return moved.from < moved.to ? stn_clip_add_window(rig, clip, moved) : stn_ok();
}

int stance_rig_find_window(const stance_rig *rig, const char *name) {
    name = name ? name : "";
    stn_speller speller = stn_speller_start(name, strlen(name));
    for (int clip = 1; rig && clip <= rig->clip_count; clip++) {
        for (const stn_window *window = rig->clips[clip].windows; window; window = window->older) {
            if (stn_window_is_named(window, name))
                return clip;
            stn_speller_offer(&speller, window->is.name);
        }
    }
    stn_set_error("no clip has a window named \"%s\"", name);
    stn_speller_suggest(&speller);
    return 0;
}

static stance_result check_window(const stance_rig *rig, const stn_clip *clip,
                                  const stance_window *window) {
    size_t size = window->name ? strlen(window->name) : 0;
    if (size == 0 || size > STANCE_MAX_BOX_NAME || !stn_utf8_valid(window->name, size))
        return stn_refuse(STANCE_BAD_NAME, "a window's name is from 1 to %d bytes of UTF-8",
                          STANCE_MAX_BOX_NAME);
    if (clip->space)
        return stn_refuse(STANCE_UNSUPPORTED,
                          "\"%s\" is a blend space; add the window to each of its clips",
                          clip->name);
    if (!(window->from >= 0 && window->from < window->to))
        return stn_fault(&rig->faults, STANCE_BAD_ARGUMENT,
                         "window \"%s\" must end after it begins, which is at 0 or later",
                         window->name);
    /* Either of the two may have been through a float. */
    if (window->to > clip->length * (1 + FLT_EPSILON) + STN_TIME_SLACK)
        return stn_refuse(STANCE_TOO_LARGE,
                          "window \"%s\" ends at %s s, past the end of clip \"%s\" at %s s",
                          window->name, stn_number_text(window->to).text, clip->name,
                          stn_number_text(clip->length).text);
    return stn_ok();
}

stance_result stance_rig_add_window(stance_rig *rig, const char *clip,
                                    const stance_window *window) {
    stn_clear_error();
    if (!rig || !window)
        return stn_fault(rig ? &rig->faults : NULL, STANCE_BAD_ARGUMENT,
                         "stance_rig_add_window needs a rig and a window");
    int number = stance_rig_find_clip(rig, clip);
    if (!number)
        return stn_failure(STANCE_UNKNOWN_CLIP);
    stn_clip *owner = &rig->clips[number];
    STN_TRY(check_window(rig, owner, window));
    return stn_clip_add_window(
        rig, owner, (stance_window){window->name, window->from, fmin(window->to, owner->length)});
}

size_t stance_rig_windows(const stance_rig *rig, int clip, stance_window *windows,
                          size_t capacity) {
    const stn_window *newest =
        rig && clip > 0 && clip <= rig->clip_count ? rig->clips[clip].windows : NULL;
    size_t count = 0;
    for (const stn_window *window = newest; window; window = window->older)
        count++;
    for (size_t at = count; at-- > 0; newest = newest->older)
        if (at < capacity)
            windows[at] = newest->is;
    return count;
}
