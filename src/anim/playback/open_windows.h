/* Which windows an animator has open, and for what part of its last update each was. All of it
 * follows from the clips' times, so there is nothing to keep or to close. */
#ifndef STN_ANIM_PLAYBACK_OPEN_WINDOWS_H
#define STN_ANIM_PLAYBACK_OPEN_WINDOWS_H

#include "anim/playback/animator.h"
#include "anim/rig/windows.h"

typedef struct {
    const stn_window *window; /* NULL for what is live without one */
    double from, to;          /* fractions of the update */
    bool was_open;            /* this same opening, before the update */
    bool is_open;             /* still, after it */
} stn_window_span;

enum { STN_MOST_WINDOW_SPANS = 2 * STANCE_MAX_WINDOWS };

/* A quick test, which is true for every animator that has a span, and for few others. */
static inline bool stn_animator_may_have_spans(const stance_animator *animator) {
    const stn_layer_state *base = &animator->state->layers[0];
    const stn_clip *clip = &animator->setup->rig->clips[base->lead.clip];
    if (animator->setup->layer_count > 1 || base->switched || clip->space ||
        (clip->windows && (base->lead.flags & STN_PLAYBACK_LAPPED)))
        return true;
    double time = base->lead.time,
           reach = fabsf(base->lead.rate) * (double)animator->state->step + STN_TIME_SLACK;
    for (const stn_window *window = clip->windows; window; window = window->older)
        if (time + reach >= window->is.from && time - reach <= window->is.to)
            return true;
    return false;
}

/* Gives how many it wrote. */
uint32_t stn_animator_window_spans(const stance_animator *animator,
                                   stn_window_span spans[STN_MOST_WINDOW_SPANS]);

#endif
