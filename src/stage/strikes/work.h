/* What the steps of a tick's search for strikes hand each other. None of it is simulation. */
#ifndef STN_STAGE_STRIKES_WORK_H
#define STN_STAGE_STRIKES_WORK_H

#include "anim/playback/open_windows.h"
#include "stage/strikes/placing.h"

enum { STN_MOST_STRIKE_SHARES = 8 };

/* One hitbox, for a stretch of the tick in which it was live. */
typedef struct {
    stn_target_ref attacker;
    const stn_cue *box;
    stn_struck blow; /* with no victim */
    stn_window_span span;
    uint32_t first, pieces;              /* it is at `pieces` + 1 places of the `path` */
    stn_bounds bounds;                   /* of that path */
    uint32_t first_struck, struck_count; /* those of the stage's list that have its blow */
} stn_sweep;

/* Where a sweep first met a victim. */
typedef struct {
    stn_struck struck;
    const stn_sweep *sweep; /* NULL for a miss */
    const stn_cue *hurtbox; /* NULL for the victim's shape */
    double fraction;
    stn_vector point;
} stn_meeting;

typedef struct {
    uint32_t sweep, next;
} stn_sweep_link;

/* See sweep_cells.h. */
typedef struct {
    uint32_t *firsts;
    stn_sweep_link *links; /* the first is not used */
    uint32_t mask, bucket_capacity, link_count, link_capacity;
    double reach, scale;
} stn_sweep_cells;

/* A target, and a sphere that holds all that can be struck of it during the tick. */
typedef struct {
    stn_target_ref ref;
    stn_vector centre;
    double radius;
} stn_victim;

typedef struct stn_strike_work {
    stance_stage *stage;
    stn_sweep *sweeps;
    stn_segment *path;
    stn_victim *victims;
    stn_meeting *meetings;
    uint32_t sweep_count, sweep_capacity, path_count, path_capacity;
    uint32_t victim_count, victim_capacity, meeting_count, meeting_capacity;
    stn_sweep_cells cells;
    stn_overlaps search;
    stn_pairs pairs; /* a victim's index above a sweep's; those of one victim are together */
    stn_memo memos[STN_MOST_STRIKE_SHARES]; /* one for each share of a step */
    uint32_t share_count;
    stn_struck_list struck; /* the next of the stage's */
    uint8_t *renewed;       /* for each of the stage's: what struck it is still live */
    uint32_t renewed_capacity;
} stn_strike_work;

/* Share number `share` has the items from here up to where the next one starts. */
static inline uint32_t stn_share_start(const stn_strike_work *work, uint32_t items, size_t share) {
    return (uint32_t)((uint64_t)items * share / work->share_count);
}

/* A paused or frozen target strikes nobody, and forgets nobody that it has struck. */
static inline bool stn_attacker_waits(stn_target_ref ref) {
    return stn_store_row(ref.group->store, ref.row)->flags & STN_ROW_PAUSED;
}

#endif
