/* An index from names to numbers. It borrows the names, and a name may stand more than once in a
 * scope. Starts as all zero. */
#ifndef STN_NAMES_H
#define STN_NAMES_H

#include <stance/base.h>

typedef struct {
    const char *name;
    uint32_t hash, scope, value;
} stn_name_entry;

typedef struct {
    stn_name_entry *entries;
    uint32_t count, capacity;
} stn_names;

/* After this, `more` additions cannot fail. */
bool stn_names_reserve(stn_names *names, const stance_allocator *allocator, uint32_t more);
/* `value` is not zero. */
bool stn_names_add(stn_names *names, const stance_allocator *allocator, uint32_t scope,
                   const char *name, uint32_t value);
/* The value of exactly this name, or 0. */
uint32_t stn_names_find(const stn_names *names, uint32_t scope, const char *name, size_t size);
/* The exact match, or else the only one that differs in case alone, or 0. */
uint32_t stn_names_find_folded(const stn_names *names, uint32_t scope, const char *name,
                               size_t size);
void stn_names_release(stn_names *names, const stance_allocator *allocator);

#endif
