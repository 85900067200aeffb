/* What each state plays, and how long it can last. A time in ticks is taken at the default rate. */
#ifndef STN_CHECK_WARN_TIMING_H
#define STN_CHECK_WARN_TIMING_H

#include "check/warn/warnings.h"
#include "stage/cues/play.h"

#define STN_AWAITED_MARKER "marker."

enum { STN_MOST_PLAYED_PARTS = 4 };

/* The stretch of a clip that a cue can pass through. */
typedef struct {
    const stn_cue *cue;
    int clip; /* 0 where that is not known */
    double start, end;
} stn_played_part;

typedef struct {
    /* All that it plays, or none where that is not known. */
    stn_played_part parts[STN_MOST_PLAYED_PARTS];
    uint32_t part_count;
    double rate;    /* of its one clip, if that starts on enter at a known pace; otherwise 0 */
    double done_at; /* this and the next two are in seconds, and may be infinite */
    double locked_until, longest_stay;
    const stn_rule *leaver;
} stn_state_timing;

typedef struct {
    stn_warner *warner;
    const stance_rig *rig;
    stn_state_timing *states;
    bool knows_all_clips; /* that the chart plays */
} stn_timing_survey;

#endif
