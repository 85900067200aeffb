#include "machine/crowd/mask.h"

uint32_t stn_mask_list(const stn_mask *mask, uint16_t lanes[STN_LANE_LIST_ROOM]) {
    uint16_t *end = lanes;
    for (unsigned word = 0; word < STN_BLOCK_WORDS; word++) {
        uint64_t bits = mask->words[word];
        uint16_t *next = end;
        if (bits == UINT64_MAX) {
            for (uint16_t i = 0; i < 64; i++)
                next[i] = (uint16_t)(word * 64 + i);
            end += 64;
            continue;
        }
        /* Writing a few too many spares a branch that would often be mispredicted. */
        for (end += stn_bit_count(bits); next < end; next += 8) {
            STN_UNROLL
            for (int i = 0; i < 8; i++, bits &= bits - 1)
                next[i] = (uint16_t)(word * 64 + stn_lowest_bit(bits | (uint64_t)1 << 63));
        }
    }
    return (uint32_t)(end - lanes);
}
