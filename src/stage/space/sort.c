#include "stage/space/sort.h"

#include <string.h>

enum { SORT_FEW = 32 };

static void sort_few_keys(uint64_t *keys, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        uint32_t at = i;
        for (; at > 0 && keys[at - 1] > key; at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

/* By bytes, lowest first, passing over those that all the keys share. */
void stn_sort_keys(uint64_t *keys, uint64_t *spare, uint32_t count) {
    if (count <= SORT_FEW) {
        sort_few_keys(keys, count);
        return;
    }
    uint64_t differing = 0, *from = keys, *to = spare;
    for (uint32_t i = 1; i < count; i++)
        differing |= keys[i] ^ keys[0];
    for (unsigned shift = 0; shift < 64; shift += 8) {
        if (!(differing >> shift & 0xff))
            continue;
        uint32_t starts[257] = {0};
        for (uint32_t i = 0; i < count; i++)
            starts[(from[i] >> shift & 0xff) + 1]++;
        for (size_t byte = 1; byte < 256; byte++)
            starts[byte] += starts[byte - 1];
        for (uint32_t i = 0; i < count; i++)
            to[starts[from[i] >> shift & 0xff]++] = from[i];
        uint64_t *filled = to;
        to = from;
        from = filled;
    }
    if (from != keys)
        memcpy(keys, from, count * sizeof *from);
}
