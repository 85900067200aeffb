/* The table of terms, and the joining of truths. */
#include "machine/crowd/terms.h"

#include "base/bytes.h"
#include "chart/states.h"

#include <string.h>

static uint64_t number_bits(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static uint32_t term_hash(const stn_term *term) {
    uint64_t hash = stn_hash_mix(number_bits(term->number[0]),
                                 (uint64_t)term->id << 32 | (uint32_t)term->slot << 16 |
                                     (uint32_t)term->relation << 8 | term->kind);
    for (uint32_t i = 0; i < term->operand_count; i++)
        hash = stn_hash_mix(hash, term->operands[i]);
    return (uint32_t)stn_hash_mix(hash, term->node ? term->node->id : term->limit);
}

static bool same_words(const stn_node *a, const stn_node *b) {
    if (!a || !b)
        return a == b;
    return a->op == b->op && a->id == b->id &&
           strcmp(a->text ? a->text : "", b->text ? b->text : "") == 0;
}

static bool same_terms(const stn_term *a, const stn_term *b) {
    return a->kind == b->kind && a->relation == b->relation && a->slot == b->slot &&
           a->id == b->id && a->limit == b->limit && a->operand_count == b->operand_count &&
           memcmp(a->operands, b->operands, sizeof a->operands) == 0 &&
           number_bits(a->number[0]) == number_bits(b->number[0]) && same_words(a->node, b->node);
}

static uint32_t *term_slot(const stn_term_builder *builder, const stn_term *term) {
    uint32_t at = stn_first_probe(term_hash(term), builder->slot_count);
    while (builder->slots[at] && !same_terms(&builder->terms[builder->slots[at] - 1], term))
        at = (at + 1) % builder->slot_count;
    return &builder->slots[at];
}

static bool make_room_for_term(stn_term_builder *builder) {
    if (!stn_reserve(builder->allocator, &builder->terms, &builder->capacity,
                     (size_t)builder->count + 1, sizeof *builder->terms))
        return false;
    if (builder->slot_count >= 2 * builder->capacity)
        return true;
    stn_release(builder->allocator, builder->slots);
    builder->slot_count = 2 * builder->capacity;
    builder->slots = stn_allocate(builder->allocator, builder->slot_count, sizeof *builder->slots);
    for (uint32_t i = 0; builder->slots && i < builder->count; i++)
        *term_slot(builder, &builder->terms[i]) = i + 1;
    return builder->slots != NULL;
}

/* Operand i is worked out from register i on, and the answer takes the first one's place. */
static uint16_t registers_for(const stn_term_builder *builder, const stn_term *term) {
    uint32_t most = term->kind >= STN_TERM_VARIABLE && term->kind <= STN_TERM_FLAG;
    for (uint32_t i = 0; i < term->operand_count; i++) {
        uint32_t needed = builder->terms[term->operands[i]].registers;
        if (needed > 0 && i + needed > most)
            most = i + needed;
    }
    return (uint16_t)most;
}

uint32_t stn_term_add(stn_term_builder *builder, stn_term term) {
    builder->failed = builder->failed || !make_room_for_term(builder);
    if (builder->failed)
        return STN_UNKNOWN_TERM;
    uint32_t *slot = term_slot(builder, &term);
    if (*slot) {
        stn_term *known = &builder->terms[*slot - 1];
        if (known->kind == STN_TERM_HOST && !known->cache &&
            builder->cache_count < STN_MOST_CACHED_TERMS)
            known->cache = (uint8_t)++builder->cache_count;
        return *slot - 1;
    }
    for (size_t i = 1; i < STN_COUNT(term.number); i++)
        term.number[i] = term.number[0];
    term.registers = registers_for(builder, &term);
    builder->terms[builder->count] = term;
    *slot = ++builder->count;
    return *slot - 1;
}

void stn_terms_start(stn_term_builder *builder) {
    stn_term_add(builder, (stn_term){.kind = STN_TERM_UNKNOWN});
    stn_term_add(builder, (stn_term){.kind = STN_TERM_CONSTANT, .number = {0}});
    stn_term_add(builder, (stn_term){.kind = STN_TERM_CONSTANT, .number = {1}});
    STN_ASSERT(builder->failed || builder->count == STN_TRUE_TERM + 1);
}

void stn_terms_release(stn_term_builder *builder) {
    stn_release(builder->allocator, builder->terms);
    stn_release(builder->allocator, builder->slots);
}

uint32_t stn_term_not(stn_term_builder *builder, uint32_t truth) {
    if (truth == STN_FALSE_TERM || truth == STN_TRUE_TERM)
        return truth == STN_TRUE_TERM ? STN_FALSE_TERM : STN_TRUE_TERM;
    return stn_term_add(builder,
                        (stn_term){.kind = STN_TERM_NOT, .operand_count = 1, .operands = {truth}});
}

/* A false `second` does not drop `first`, which may have a fault to report. */
uint32_t stn_term_and(stn_term_builder *builder, uint32_t first, uint32_t second) {
    if (first == STN_TRUE_TERM)
        return second;
    if (first == STN_FALSE_TERM || second == STN_TRUE_TERM)
        return first;
    return stn_term_add(
        builder, (stn_term){.kind = STN_TERM_AND, .operand_count = 2, .operands = {first, second}});
}

uint32_t stn_term_in(stn_term_builder *builder, const stn_state *state, const stn_state *other) {
    if (stn_state_is_within(state, other))
        return STN_TRUE_TERM;
    const stn_state *common = stn_common_state(state, other);
    if (other->history || (common != state && !common->parallel))
        return STN_FALSE_TERM;
    return stn_term_add(builder, (stn_term){.kind = STN_TERM_IN, .id = other->id});
}

uint32_t stn_term_aged(stn_term_builder *builder, const stn_state *state, uint32_t updates) {
    if (updates == 0)
        return STN_TRUE_TERM;
    return stn_term_add(builder,
                        (stn_term){.kind = STN_TERM_AGED, .slot = state->slot, .limit = updates});
}
