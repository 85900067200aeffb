/* What a crowd keeps beside its machines, all of which can be made again from them: which rows are
 * in each state, and room to run its program on one block. */
#ifndef STN_MACHINE_CROWD_WORKSPACE_H
#define STN_MACHINE_CROWD_WORKSPACE_H

#include "machine/crowd/program.h"
#include "machine/store/entries.h"

/* A row that is paused or free is in none of these. One with a clock of its own is in no state. */
typedef struct {
    stn_mask own_clock;
    stn_mask counting; /* it has an event that waits for its time */
    stn_mask states[]; /* by id - 1, and then a bit for each state that may have members */
} stn_members;

/* The spare values of `seen`, which make a cache line. */
enum { STN_SEEN_SLACK = 16 };

typedef struct stn_workspace {
    uint32_t capacity; /* the store's */
    uint32_t lanes;    /* in each of the columns below */
    uint32_t state_count;
    size_t members_size;
    char *members;             /* a stn_members for each block */
    stn_mask *answers;         /* of the plain tests */
    double *registers;         /* the program's caches, and then its registers */
    stn_value *staged;         /* for each written variable, its values after the update */
    stn_value *seen;           /* for each variable in use, its values when they were scanned */
    const stn_value **guarded; /* the columns that those are copies of */
    stn_value *spare;          /* two columns */
    uint16_t *in_order;        /* 0, 1, 2... */
    uint32_t *batch;           /* room for every row, in a chart with batch updates */
} stn_workspace;

/* Brings the program and the workspace up to date with the chart and the capacity. Every row wakes
 * if the program changes. False when out of memory. */
bool stn_crowd_prepare(stn_store *store);

static inline bool stn_crowd_is_ready(const stn_store *store) {
    return store->wake.workspace && store->wake.revision == store->chart->revision;
}

static inline stn_members *stn_block_members(const stn_workspace *work, size_t block) {
    return (stn_members *)(void *)(work->members + block * work->members_size);
}

static inline uint64_t *stn_present_states(const stn_workspace *work, stn_members *members) {
    return (uint64_t *)(void *)(members->states + work->state_count);
}

/* `index` is a state's id - 1. */
#define STN_EACH_PRESENT_STATE(index, work, members)                                               \
    for (uint64_t first_ = 0; first_ < (work)->state_count; first_ += 64)                          \
        for (uint64_t states_ = stn_present_states(work, members)[first_ / 64], index;             \
             states_ && ((index) = first_ + stn_lowest_bit(states_), true);                        \
             states_ &= states_ - 1)

void stn_members_clear(const stn_workspace *work, size_t block);
/* Has the members follow what these rows of a block have done, and forgets empty states. */
void stn_members_relist(const stn_store *store, size_t block, const uint16_t *lanes, size_t count);

/* For a row that is in none of the masks. */
STN_INLINE void stn_members_add(const stn_store *store, stn_members *members, const stn_row *record,
                                size_t lane) {
    const stn_workspace *work = store->wake.workspace;
    if (record->flags & (STN_ROW_FREE | STN_ROW_PAUSED))
        return;
    if (record->flags & STN_ROW_OWN_CLOCK) {
        stn_mask_set(&members->own_clock, lane);
        return;
    }
    if (stn_row_has(record, STN_ENTRY_EVENT))
        stn_mask_set(&members->counting, lane);
    for (uint32_t slot = 0, width = store->width; slot < width; slot++) {
        /* This passes over an empty slot, and a state that a callback has only just added. */
        uint32_t index = record->slots[slot].state - 1;
        if (index >= work->state_count)
            continue;
        stn_mask_set(&members->states[index], lane);
        stn_present_states(work, members)[index / 64] |= (uint64_t)1 << index % 64;
    }
}

/* Takes a row out of the states that it is in. False if it was not listed in just those, and so has
 * to be relisted. No set of active states is part of another, but for the empty one. */
STN_INLINE bool stn_members_remove(const stn_store *store, stn_members *members,
                                   const stn_row *record, size_t lane) {
    uint64_t bit = (uint64_t)1 << lane % 64, listed = bit;
    uint32_t width = store->width;
    if (width == 0 || !record->slots[0].state || (record->flags & STN_ROW_FREE))
        return false;
    members->counting.words[lane / 64] &= ~bit;
    for (uint32_t slot = 0; slot < width; slot++) {
        stance_state_id id = record->slots[slot].state;
        if (!id)
            continue;
        STN_ASSERT(id <= store->wake.workspace->state_count);
        listed &= members->states[id - 1].words[lane / 64];
        members->states[id - 1].words[lane / 64] &= ~bit;
    }
    return listed;
}

static inline size_t stn_block_count(const stn_store *store) {
    return ((size_t)store->count + STN_BLOCK_ROWS - 1) / STN_BLOCK_ROWS;
}

/* How many rows a block has so far. */
static inline size_t stn_block_size(const stn_store *store, size_t block) {
    size_t left = store->count - block * STN_BLOCK_ROWS;
    return left < STN_BLOCK_ROWS ? left : STN_BLOCK_ROWS;
}

#endif
