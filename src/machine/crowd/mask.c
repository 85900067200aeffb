/* Both write a few lanes too many, which spares a branch that would often be mispredicted. */
#include "machine/crowd/mask.h"

#include <string.h>

uint32_t stn_mask_list_few(const stn_mask *mask, uint16_t lanes[STN_LANE_LIST_ROOM]) {
    uint16_t *next = lanes;
    STN_EACH_WORD(word, stn_mask_words(mask)) {
        uint64_t bits = mask->words[word];
        do {
            STN_UNROLL
            for (int i = 0; i < 3; i++, bits &= bits - 1) {
                *next = (uint16_t)(word * 64 + stn_lowest_bit(bits | (uint64_t)1 << 63));
                next += bits != 0;
            }
        } while (bits);
    }
    return (uint32_t)(next - lanes);
}

uint32_t stn_mask_list(const stn_mask *mask, uint16_t lanes[STN_LANE_LIST_ROOM]) {
    static const uint16_t set_bits[16][4] = {
        {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t counts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    const uint64_t in_each_lane = 0x0001000100010001U;
    uint16_t *next = lanes;
    STN_EACH_WORD(word, stn_mask_words(mask)) {
        uint64_t bits = mask->words[word], first = word * 64 * in_each_lane;
        if (bits == UINT64_MAX) {
            for (uint16_t i = 0; i < 64; i++)
                next[i] = (uint16_t)(word * 64 + i);
            next += 64;
            continue;
        }
        STN_UNROLL_WHOLE
        for (int i = 0; i < 16; i++, bits >>= 4, first += 4 * in_each_lane) {
            uint64_t four;
            memcpy(&four, set_bits[bits & 15], sizeof four);
            four += first;
            memcpy(next, &four, sizeof four);
            next += counts[bits & 15];
        }
    }
    return (uint32_t)(next - lanes);
}
