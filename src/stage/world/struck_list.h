/* Who has been struck by what is still live, so that a blow lands once. */
#ifndef STN_STAGE_WORLD_STRUCK_LIST_H
#define STN_STAGE_WORLD_STRUCK_LIST_H

#include "base/bytes.h"
#include "base/error.h"

#include <stance/stage.h>

/* What a victim is struck once in. Saves store these numbers. */
typedef enum {
    STN_ONCE_A_WINDOW, /* `which` is a hash of the window's name */
    STN_ONCE_A_VISIT,  /* the serial of the hitbox's instance */
    STN_ONCE_A_MEETING /* a hash of the hitbox's name */
} stn_blow_kind;

typedef struct {
    stance_target attacker;
    uint32_t kind; /* stn_blow_kind */
    uint32_t which;
    stance_target victim;
} stn_struck;

/* In the order of stn_struck_compare, with none twice. */
typedef struct {
    stn_struck *items;
    uint32_t count, capacity;
} stn_struck_list;

static inline uint64_t stn_struck_high_key(const stn_struck *struck) {
    return (uint64_t)struck->attacker << 32 | struck->kind;
}

static inline uint64_t stn_struck_low_key(const stn_struck *struck) {
    return (uint64_t)struck->which << 32 | (uint32_t)struck->victim;
}

/* By the fields in their order. */
static inline int stn_struck_compare(const stn_struck *a, const stn_struck *b) {
    uint64_t first = stn_struck_high_key(a), second = stn_struck_high_key(b);
    if (first == second) {
        first = stn_struck_low_key(a);
        second = stn_struck_low_key(b);
    }
    return (first > second) - (first < second);
}

static inline bool stn_is_same_blow(stn_struck a, stn_struck b) {
    return a.attacker == b.attacker && a.kind == b.kind && a.which == b.which;
}

/* Where it is, or would go. */
uint32_t stn_struck_place(const stn_struck_list *list, stn_struck struck);
bool stn_struck_find(const stn_struck_list *list, stn_struck struck);
void stn_struck_list_write(const stn_struck_list *list, stn_writer *writer);
/* Fills an empty list. Damage fails the reader. */
stance_result stn_struck_list_read(stn_struck_list *list, stn_reader *reader,
                                   const stance_allocator *allocator);

#endif
