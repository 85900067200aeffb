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

/* Gives how many it wrote. */
uint32_t stn_animator_window_spans(const stance_animator *animator,
                                   stn_window_span spans[STN_MOST_WINDOW_SPANS]);

#endif
