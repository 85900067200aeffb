/* The kernels, written once. Each form defines the names below and then includes this file, which
 * undefines them again. A comparison gives lanes of all ones or all zeros, in its operands' type.
 *
 *   FORM(name), FORM_TARGET   what makes a name the form's own, and what its functions are marked
 *   W_TYPE, W_LANES           a vector of 32-bit values, with the other W_ names
 *   D_TYPE, D_LANES           a vector of doubles, with the other D_ names */

#define FORM_INLINE FORM_TARGET STN_INLINE

/* Gathers the 64 answers of `answer`, an expression in `i`, into `bits`. */
#define W_GATHER(bits, answer)                                                                     \
    STN_UNROLL                                                                                     \
    for (size_t group = 0; group < 64; group += (size_t)4 * W_LANES) {                             \
        W_TYPE four[4];                                                                            \
        STN_UNROLL                                                                                 \
        for (size_t part = 0, i = group; part < 4; part++, i += W_LANES)                           \
            four[part] = (answer);                                                                 \
        (bits) |= (uint64_t)W_BITS(four[0], four[1], four[2], four[3]) << group;                   \
    }

/* `a` goes second, where an instruction can take it straight from memory. */
FORM_INLINE W_TYPE FORM(floats_relate)(W_TYPE a, W_TYPE b, unsigned relation) {
    if (relation == STN_EQUAL)
        return W_FLOAT_EQUAL(b, a);
    if (relation & STN_GREATER)
        return relation & STN_EQUAL ? W_FLOAT_AT_MOST(b, a) : W_FLOAT_LESS(b, a);
    return relation & STN_EQUAL ? W_FLOAT_AT_LEAST(b, a) : W_FLOAT_GREATER(b, a);
}

/* Against `number` when there is no `right`. */
FORM_INLINE void FORM(test_as)(stn_mask *holds, const stn_value *left, const stn_value *right,
                               bool paired, float number, unsigned relation, unsigned words) {
    W_TYPE limit = W_SPLAT((stn_value){.real = number}.integer);
    STN_EACH_WORD(word, words) {
        uint64_t bits = 0;
        W_GATHER(bits,
                 FORM(floats_relate)(W_LOAD(left + word * 64 + i),
                                     paired ? W_LOAD(right + word * 64 + i) : limit, relation))
        holds->words[word] = bits;
    }
}

FORM_TARGET static void FORM(test)(stn_mask *holds, const stn_value *values, float number,
                                   unsigned relation, unsigned words) {
    if (relation == STN_LESS)
        FORM(test_as)(holds, values, values, false, number, STN_LESS, words);
    else if (relation == STN_GREATER)
        FORM(test_as)(holds, values, values, false, number, STN_GREATER, words);
    else if (relation == STN_EQUAL)
        FORM(test_as)(holds, values, values, false, number, STN_EQUAL, words);
    else if (relation & STN_LESS)
        FORM(test_as)(holds, values, values, false, number, STN_LESS | STN_EQUAL, words);
    else
        FORM(test_as)(holds, values, values, false, number, STN_GREATER | STN_EQUAL, words);
}

FORM_TARGET static void FORM(test_pairs)(stn_mask *holds, const stn_value *left,
                                         const stn_value *right, unsigned relation,
                                         unsigned words) {
    if (relation == STN_LESS)
        FORM(test_as)(holds, left, right, true, 0, STN_LESS, words);
    else if (relation == STN_EQUAL)
        FORM(test_as)(holds, left, right, true, 0, STN_EQUAL, words);
    else
        FORM(test_as)(holds, left, right, true, 0, STN_LESS | STN_EQUAL, words);
}

/* Shifted by half the range, an unsigned comparison becomes the signed one that every form has. */
FORM_TARGET static void FORM(test_span)(stn_mask *holds, const stn_value *values, uint32_t low,
                                        uint32_t span, unsigned words) {
    W_TYPE shift = W_SPLAT((int32_t)(low ^ 0x80000000U));
    W_TYPE limit = W_SPLAT((int32_t)(span ^ 0x80000000U));
    STN_EACH_WORD(word, words) {
        uint64_t outside = 0;
        W_GATHER(outside, W_LESS(limit, W_SUBTRACT(W_LOAD(values + word * 64 + i), shift)))
        holds->words[word] = ~outside;
    }
}

FORM_INLINE D_TYPE FORM(operand)(stn_operand operand, size_t lane) {
    return D_LOAD(operand.at + (lane & operand.varies));
}

FORM_INLINE void FORM(compare_as)(stn_mask *holds, stn_operand left, stn_operand right,
                                  unsigned relation, unsigned words) {
    STN_EACH_WORD(word, words) {
        uint64_t bits = 0;
        STN_UNROLL_WHOLE
        for (size_t i = 0; i < 64; i += D_LANES) {
            D_TYPE a = FORM(operand)(left, word * 64 + i);
            D_TYPE b = FORM(operand)(right, word * 64 + i);
            D_TYPE ordered = relation == STN_LESS ? D_LESS(a, b) : D_AT_MOST(a, b);
            bits |= (uint64_t)D_BITS(relation == STN_EQUAL ? D_EQUAL(a, b) : ordered) << i;
        }
        holds->words[word] = bits;
    }
}

FORM_TARGET static void FORM(compare)(stn_mask *holds, const stn_operand *operands,
                                      unsigned relation, unsigned words) {
    if (relation == STN_LESS)
        FORM(compare_as)(holds, operands[0], operands[1], STN_LESS, words);
    else if (relation == STN_EQUAL)
        FORM(compare_as)(holds, operands[0], operands[1], STN_EQUAL, words);
    else
        FORM(compare_as)(holds, operands[0], operands[1], STN_LESS | STN_EQUAL, words);
}

FORM_TARGET static void FORM(widen)(double *out, const stn_value *values, bool integer,
                                    unsigned words) {
    STN_EACH_WORD(word, words) {
        const stn_value *from = values + word * 64;
        double *to = out + word * 64;
        if (integer) {
            STN_UNROLL
            for (size_t i = 0; i < 64; i += D_LANES)
                D_STORE(to + i, D_FROM_INTEGERS(from + i));
        } else {
            STN_UNROLL
            for (size_t i = 0; i < 64; i += D_LANES)
                D_STORE(to + i, D_FROM_FLOATS(from + i));
        }
    }
}

/* Each is its word's scalar form, step for step. */
FORM_INLINE D_TYPE FORM(formula)(stn_word_kernel kernel, D_TYPE a, D_TYPE b, D_TYPE c) {
    D_TYPE zero = D_SPLAT(0);
    switch (kernel) {
    case STN_KERNEL_NEGATE:
        return D_SUBTRACT(zero, a);
    case STN_KERNEL_ADD:
        return D_ADD(a, b);
    case STN_KERNEL_SUBTRACT:
        return D_SUBTRACT(a, b);
    case STN_KERNEL_MULTIPLY:
        return D_MULTIPLY(a, b);
    case STN_KERNEL_DIVIDE:
        return D_DIVIDE(a, b);
    case STN_KERNEL_ABS:
        return D_ABS(a);
    case STN_KERNEL_SIGN:
        return D_SELECT(D_LESS(zero, a), D_SPLAT(1), D_SELECT(D_LESS(a, zero), D_SPLAT(-1), zero));
    case STN_KERNEL_SQRT:
        return D_SQRT(a);
    case STN_KERNEL_MIN:
        return D_SELECT(D_LESS(b, a), b, a);
    case STN_KERNEL_MAX:
        return D_SELECT(D_LESS(a, b), b, a);
    case STN_KERNEL_CLAMP:
        return D_SELECT(D_LESS(a, b), b, D_SELECT(D_LESS(c, a), c, a));
    case STN_KERNEL_LERP:
        return D_ADD(a, D_MULTIPLY(D_SUBTRACT(b, a), c));
    case STN_KERNEL_SINGLE:
        return D_AS_FLOAT(a);
    default:
        return a;
    }
}

/* A number less itself is zero if it is finite, and otherwise NaN, whose bits outlast any `or`. */
FORM_INLINE D_TYPE FORM(note_flaws)(D_TYPE flaws, D_TYPE value) {
    return D_OR(flaws, D_SUBTRACT(value, value));
}

FORM_INLINE bool FORM(is_flawless)(D_TYPE flaws) {
    return D_BITS(D_EQUAL(flaws, D_SPLAT(0))) == (1U << D_LANES) - 1;
}

FORM_INLINE bool FORM(calculate_as)(double *out, stn_word_kernel kernel,
                                    const stn_operand *operands, unsigned words) {
    stn_operand a = operands[0], b = operands[1], c = operands[2];
    D_TYPE flaws = D_SPLAT(0);
    STN_EACH_WORD(word, words) {
        STN_UNROLL
        for (size_t i = 0; i < 64; i += D_LANES) {
            size_t lane = word * 64 + i;
            D_TYPE value = FORM(formula)(kernel, FORM(operand)(a, lane), FORM(operand)(b, lane),
                                         FORM(operand)(c, lane));
            D_STORE(out + lane, value);
            flaws = FORM(note_flaws)(flaws, value);
        }
    }
    return FORM(is_flawless)(flaws);
}

#define FORM_CASE(name)                                                                            \
    case STN_KERNEL_##name:                                                                        \
        return FORM(calculate_as)(out, STN_KERNEL_##name, operands, words);

FORM_TARGET static bool FORM(calculate)(double *out, stn_word_kernel kernel,
                                        const stn_operand *operands, unsigned words) {
    switch (kernel) {
        FORM_CASE(NEGATE)
        FORM_CASE(ADD)
        FORM_CASE(SUBTRACT)
        FORM_CASE(MULTIPLY)
        FORM_CASE(DIVIDE)
        FORM_CASE(ABS)
        FORM_CASE(SIGN)
        FORM_CASE(SQRT)
        FORM_CASE(MIN)
        FORM_CASE(MAX)
        FORM_CASE(CLAMP)
        FORM_CASE(LERP)
        FORM_CASE(SINGLE)
    default:
        return FORM(calculate_as)(out, STN_KERNEL_NONE, operands, words);
    }
}

FORM_INLINE D_TYPE FORM(stored)(const stn_value *out, stn_operand numbers, size_t lane, bool adds,
                                D_TYPE sign) {
    D_TYPE number = FORM(operand)(numbers, lane);
    return adds ? D_ADD(D_FROM_FLOATS(out + lane), D_MULTIPLY(number, sign)) : number;
}

FORM_INLINE bool FORM(store_as)(stn_value *out, stn_operand numbers, bool adds, double factor,
                                const stn_mask *lanes, unsigned words) {
    static const stn_value lane_bits[8] = {{.integer = 1},  {.integer = 2},  {.integer = 4},
                                           {.integer = 8},  {.integer = 16}, {.integer = 32},
                                           {.integer = 64}, {.integer = 128}};
    D_TYPE sign = D_SPLAT(factor);
    W_TYPE own = W_LOAD(lane_bits), exponent = W_SPLAT(0x7f800000), finite = W_EQUAL(own, own);
    STN_EACH_WORD(word, words) {
        uint64_t bits = lanes->words[word];
        STN_UNROLL
        for (size_t i = 0, lane = word * 64; i < 64; i += W_LANES, lane += W_LANES) {
            W_TYPE value = W_FROM_DOUBLES(FORM(stored)(out, numbers, lane, adds, sign),
                                          FORM(stored)(out, numbers, lane + D_LANES, adds, sign));
            W_TYPE chosen = W_EQUAL(W_AND(W_SPLAT((int32_t)(bits >> i & 0xff)), own), own);
            value = W_SELECT(chosen, value, W_LOAD(out + lane));
            W_STORE(out + lane, value);
            finite = W_AND(finite, W_LESS(W_AND(value, exponent), exponent));
        }
    }
    return W_BITS(finite, finite, finite, finite) == (uint32_t)(((uint64_t)1 << 4 * W_LANES) - 1);
}

FORM_TARGET static bool FORM(store)(stn_value *out, stn_operand numbers, double sign,
                                    const stn_mask *lanes, unsigned words) {
    if (sign == 0)
        return FORM(store_as)(out, numbers, false, 0, lanes, words);
    if (numbers.varies)
        return FORM(store_as)(out, numbers, true, sign, lanes, words);
    double change[4];
    for (size_t i = 0; i < 4; i++)
        change[i] = numbers.at[0] * sign;
    return FORM(store_as)(out, (stn_operand){change, 0}, true, 1, lanes, words);
}

/* A compiler makes vector code of this by itself. */
FORM_TARGET static stn_mask FORM(join)(const stn_plain_check *checks, size_t count,
                                       const stn_mask *states, const stn_mask *answers) {
    stn_mask any = {{0}};
    for (const stn_plain_check *check = checks; check < checks + count; check++) {
        stn_mask both = stn_mask_and(&answers[check->first], &answers[check->second]);
        both = stn_mask_and(&both, &states[check->state]);
        any = stn_mask_or(&any, &both);
    }
    return any;
}

FORM_INLINE bool FORM(differ_as)(const stn_lent_columns *guard, size_t count, size_t from,
                                 size_t end) {
    enum { GROUP = 4 * W_LANES };
    const uint32_t all = (uint32_t)(((uint64_t)1 << GROUP) - 1);
    const size_t last = guard->end - GROUP;
    /* A load that straddles two cache lines counts twice. */
    size_t skew = (uintptr_t)(guard->copies + from) / sizeof(stn_value) % W_LANES;
    size_t start = from < W_LANES ? 0 : from - skew;
    uint32_t differing = 0;
    for (; from < end; from = start += GROUP) {
        start = start < last ? start : last;
        W_TYPE same[4] = {W_SPLAT(-1), W_SPLAT(-1), W_SPLAT(-1), W_SPLAT(-1)};
        for (size_t column = 0; column < count; column++) {
            const stn_value *now = guard->columns[column] + start;
            const stn_value *then = guard->copies + column * guard->stride + start;
            STN_UNROLL
            for (size_t part = 0, i = 0; part < 4; part++, i += W_LANES)
                same[part] = W_AND(same[part], W_EQUAL(W_LOAD(now + i), W_LOAD(then + i)));
        }
        differing |= (W_BITS(same[0], same[1], same[2], same[3]) ^ all) >> (from - start);
    }
    return differing != 0;
}

FORM_TARGET static STN_NOINLINE bool FORM(differ_in_many)(const stn_lent_columns *guard,
                                                          size_t from, size_t end) {
    return FORM(differ_as)(guard, guard->count, from, end);
}

FORM_TARGET static bool FORM(differ)(const stn_lent_columns *guard, size_t from, size_t end) {
    if (guard->count == 1)
        return FORM(differ_as)(guard, 1, from, end);
    if (guard->count == 2)
        return FORM(differ_as)(guard, 2, from, end);
    return FORM(differ_in_many)(guard, from, end);
}

const stn_column_kernels FORM(stn_columns) = {
    FORM(test),      FORM(test_pairs), FORM(compare), FORM(test_span), FORM(widen),
    FORM(calculate), FORM(store),      FORM(join),    FORM(differ),
};

#undef FORM
#undef FORM_TARGET
#undef FORM_INLINE
#undef FORM_CASE
#undef W_GATHER
#undef W_TYPE
#undef W_LANES
#undef W_LOAD
#undef W_STORE
#undef W_SPLAT
#undef W_AND
#undef W_SUBTRACT
#undef W_LESS
#undef W_EQUAL
#undef W_SELECT
#undef W_FLOAT_LESS
#undef W_FLOAT_AT_MOST
#undef W_FLOAT_EQUAL
#undef W_BITS
#undef D_TYPE
#undef D_LANES
#undef D_LOAD
#undef D_STORE
#undef D_SPLAT
#undef D_FROM_FLOATS
#undef D_FROM_INTEGERS
#undef W_FROM_DOUBLES
#undef W_FLOAT_GREATER
#undef W_FLOAT_AT_LEAST
#undef D_AS_FLOAT
#undef D_ADD
#undef D_SUBTRACT
#undef D_MULTIPLY
#undef D_DIVIDE
#undef D_SQRT
#undef D_ABS
#undef D_OR
#undef D_LESS
#undef D_AT_MOST
#undef D_EQUAL
#undef D_SELECT
#undef D_BITS
