/* Copies state to and from a snapshot. Each kind of state has one function that names its storage
 * to a copier, and that function is run for every pass, so the passes cannot disagree. */
#ifndef STN_BASE_COPIER_H
#define STN_BASE_COPIER_H

#include "base/bytes.h"

typedef enum {
    STN_COPY_MEASURE,
    STN_COPY_OUT,
    STN_COPY_PREPARE, /* checks the snapshot and makes room; changes nothing that can be seen */
    STN_COPY_IN,      /* cannot fail, once prepared */
    STN_COPY_RELEASE  /* frees the arrays and lists */
} stn_copy_pass;

typedef struct {
    uint32_t first, count;
} stn_row_run;

/* The rows of a table that a snapshot keeps. */
typedef struct {
    uint32_t count;
    bool sparse; /* they are `runs`, and not simply the first `count` */
    uint32_t run_count;
    const uint8_t *runs; /* stn_row_run, in the snapshot itself and so not aligned */
} stn_kept_rows;

typedef struct {
    stn_copy_pass pass;
    const stance_allocator *allocator;
    uint8_t *to;         /* for copying out */
    const uint8_t *from; /* for preparing and copying in, with its `size` */
    size_t size, at;
    stn_kept_rows rows;    /* of the table being copied */
    stance_status failure; /* it sticks, and the last error says why */
} stn_copier;

static inline bool stn_copier_is_reading(const stn_copier *copier) {
    return copier->pass == STN_COPY_PREPARE || copier->pass == STN_COPY_IN;
}

/* Keeps the first failure. True while there is none. */
bool stn_copier_check(stn_copier *copier, stance_result result);
/* The same for making room, which failed unless `made`. */
bool stn_copier_check_room(stn_copier *copier, bool made);
stance_result stn_copier_result(const stn_copier *copier);

/* State itself, which only copying in changes. That passes over the bytes if `state` is NULL. */
void stn_copy_bytes(stn_copier *copier, void *state, size_t size);
#define STN_COPY_FIELD(copier, field) stn_copy_bytes(copier, &(field), sizeof(field))

/* A local that says what follows, which preparing reads too. False after a failure. */
bool stn_copy_local(stn_copier *copier, void *local, size_t size);
#define STN_COPY_LOCAL(copier, local) stn_copy_local(copier, &(local), sizeof(local))

/* An array that stn_reserve grows, with its count. `pointer` is a `T **`. */
void stn_copy_array(stn_copier *copier, void *pointer, uint32_t *count, uint32_t *capacity,
                    size_t size);
void stn_copy_list(stn_copier *copier, stn_writer *list);

/* The kept rows of a column, or of a set of bits. Room for them is the table's to make. */
void stn_copy_rows(stn_copier *copier, void *column, size_t item_size);
void stn_copy_row_bits(stn_copier *copier, uint64_t *bits);

#endif
