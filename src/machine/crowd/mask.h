/* A crowd is worked on in blocks of rows. A mask has a bit for each lane of a block. */
#ifndef STN_MACHINE_CROWD_MASK_H
#define STN_MACHINE_CROWD_MASK_H

#include "base/compiler.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { STN_BLOCK_WORDS = 8, STN_BLOCK_ROWS = 64 * STN_BLOCK_WORDS };

/* A list of lanes is written eight at a time, so it needs this much room. */
enum { STN_LANE_LIST_ROOM = STN_BLOCK_ROWS + 8 };

typedef struct {
    uint64_t words[STN_BLOCK_WORDS];
} stn_mask;

/* `words` has a bit for each word of a mask. */
#define STN_EACH_WORD(word, words)                                                                 \
    for (size_t left_ = (words), word; left_ && ((word) = stn_lowest_bit(left_), true);            \
         left_ &= left_ - 1)

#define STN_EACH_BIT(bit, bits)                                                                    \
    for (uint64_t rest_ = (bits), bit; rest_ && ((bit) = stn_lowest_bit(rest_), true);             \
         rest_ &= rest_ - 1)

STN_INLINE stn_mask stn_mask_and(const stn_mask *a, const stn_mask *b) {
    stn_mask both;
    for (size_t i = 0; i < STN_BLOCK_WORDS; i++)
        both.words[i] = a->words[i] & b->words[i];
    return both;
}

STN_INLINE stn_mask stn_mask_without(const stn_mask *a, const stn_mask *b) {
    stn_mask rest;
    for (size_t i = 0; i < STN_BLOCK_WORDS; i++)
        rest.words[i] = a->words[i] & ~b->words[i];
    return rest;
}

STN_INLINE stn_mask stn_mask_or(const stn_mask *a, const stn_mask *b) {
    stn_mask either;
    for (size_t i = 0; i < STN_BLOCK_WORDS; i++)
        either.words[i] = a->words[i] | b->words[i];
    return either;
}

STN_INLINE void stn_mask_set(stn_mask *mask, size_t lane) {
    mask->words[lane / 64] |= (uint64_t)1 << lane % 64;
}

STN_INLINE bool stn_mask_is_empty(const stn_mask *mask) {
    uint64_t any = 0;
    for (size_t i = 0; i < STN_BLOCK_WORDS; i++)
        any |= mask->words[i];
    return any == 0;
}

/* A bit for each word that is not empty. */
STN_INLINE unsigned stn_mask_words(const stn_mask *mask) {
    unsigned words = 0;
    STN_UNROLL
    for (unsigned i = STN_BLOCK_WORDS; i-- > 0;)
        words = 2 * words + (mask->words[i] != 0);
    return words;
}

/* Those of a word's lanes that come before `end`. */
STN_INLINE uint64_t stn_word_before(size_t word, size_t end) {
    if (end >= word * 64 + 64)
        return UINT64_MAX;
    return end > word * 64 ? ((uint64_t)1 << end % 64) - 1 : 0;
}

STN_INLINE stn_mask stn_mask_between(size_t from, size_t end) {
    stn_mask mask;
    bool whole = from == 0 && end >= STN_BLOCK_ROWS;
    for (size_t i = 0; i < STN_BLOCK_WORDS; i++)
        mask.words[i] = whole ? UINT64_MAX : stn_word_before(i, end) & ~stn_word_before(i, from);
    return mask;
}

STN_INLINE uint32_t stn_bit_count(uint64_t bits) {
    bits -= bits >> 1 & 0x5555555555555555U;
    bits = (bits & 0x3333333333333333U) + (bits >> 2 & 0x3333333333333333U);
    return (uint32_t)(((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0fU) * 0x0101010101010101U >> 56);
}

static inline uint32_t stn_mask_count(const stn_mask *mask) {
    uint32_t count = 0;
    for (size_t word = 0; word < STN_BLOCK_WORDS; word++)
        count += stn_bit_count(mask->words[word]);
    return count;
}

/* Each writes the lanes in rising order, and gives their count. The first is quicker for a few. */
uint32_t stn_mask_list_few(const stn_mask *mask, uint16_t lanes[STN_LANE_LIST_ROOM]);
uint32_t stn_mask_list(const stn_mask *mask, uint16_t lanes[STN_LANE_LIST_ROOM]);

#endif
