#include "machine/crowd/columns.h"

#include "machine/evaluate.h"
#include "machine/intervals.h"

#include <math.h>

#define EACH_LANE(lane, run, mask)                                                                 \
    STN_EACH_WORD(word_, (run)->words)                                                             \
        for (uint64_t bits_ = (mask)->words[word_], lane;                                          \
             bits_ && ((lane) = word_ * 64 + stn_lowest_bit(bits_), true); bits_ &= bits_ - 1)

static stn_operand column_number(stn_column_run *run, uint32_t index, const stn_mask *asked,
                                 uint32_t first_register);
static stn_mask column_truth(stn_column_run *run, uint32_t index, const stn_mask *asked,
                             uint32_t first_register);

static double *register_at(const stn_column_run *run, uint32_t index) {
    STN_ASSERT(index < run->program->register_count);
    return run->work->registers + (size_t)(run->program->cache_count + index) * run->work->lanes;
}

static uint32_t row_of_lane(const stn_column_run *run, size_t lane) {
    return run->first_row + run->offsets[lane];
}

static stn_value *staged_column(const stn_column_run *run, stance_variable_id variable) {
    return run->work->staged + (size_t)(run->program->staged[variable] - 1) * run->work->lanes;
}

static const stn_value *gather_lanes(const stn_column_run *run, const stn_value *values,
                                     size_t spare) {
    stn_value *gathered = run->work->spare + spare * run->work->lanes;
    const uint16_t *offsets = run->offsets;
    STN_UNROLL
    for (size_t lane = 0, count = run->packed; lane < count; lane++)
        gathered[lane] = values[offsets[lane]];
    return gathered;
}

/* A variable by lane. Packed lanes are gathered into the first or second `spare` column. */
STN_INLINE const stn_value *variable_lanes(const stn_column_run *run, stance_variable_id variable,
                                           size_t spare) {
    const stn_value *values = run->staged && run->program->staged[variable]
                                  ? staged_column(run, variable)
                                  : stn_store_column(run->store, variable) + run->first_row;
    return run->packed ? gather_lanes(run, values, spare) : values;
}

static bool is_integer_variable(const stn_column_run *run, stance_variable_id variable) {
    return run->store->chart->variables[variable - 1].integer;
}

static uint32_t lane_age(const stn_column_run *run, size_t lane, uint32_t slot) {
    return run->now - stn_store_row(run->store, row_of_lane(run, lane))->slots[slot].entered;
}

static void work_out_operands(stn_column_run *run, const stn_term *term, const stn_mask *asked,
                              uint32_t first_register, stn_operand *operands) {
    for (uint32_t i = 0; i < STN_MOST_LANE_OPERANDS; i++)
        operands[i] = i < term->operand_count
                          ? column_number(run, term->operands[i], asked, first_register + i)
                          : (stn_operand){term->number, 0};
}

static void run_kernel(stn_column_run *run, stn_word_kernel kernel, const stn_operand *operands,
                       const stn_mask *asked, double *out) {
    if (run->kernels->calculate(out, kernel, operands, run->words))
        return;
    EACH_LANE(lane, run, asked)
        if (!isfinite(out[lane]))
            stn_mask_set(&run->unsure, (size_t)lane);
}

static void run_word(stn_column_run *run, const stn_term *term, const stn_operand *operands,
                     const stn_mask *asked, double *out) {
    const stn_word *word = stn_word_of(term->node);
    EACH_LANE(lane, run, asked) {
        double values[STN_MOST_LANE_OPERANDS];
        for (size_t i = 0; i < STN_MOST_LANE_OPERANDS; i++)
            values[i] = stn_operand_at(operands[i], (size_t)lane);
        out[lane] = word->scalar
                        ? word->scalar(values, term->operand_count)
                        : stn_sleeper_word(run->store, row_of_lane(run, (size_t)lane), term->slot,
                                           run->now, term->node, values, term->operand_count);
        if (!isfinite(out[lane]))
            stn_mask_set(&run->unsure, (size_t)lane);
    }
}

static void ask_host_for(stn_column_run *run, const stn_term *term, const stn_mask *asked,
                         uint32_t first_register, double *answers) {
    uint16_t lanes[STN_LANE_LIST_ROOM];
    stn_lane_query query = {.lanes = lanes,
                            .first_row = run->first_row,
                            .offsets = run->offsets,
                            .operand_count = term->operand_count,
                            .answers = answers};
    work_out_operands(run, term, asked, first_register, query.operands);
    query.count = stn_mask_list(asked, lanes);
    if (run->store->host->query_lanes(run->store->host_data, term->node, &query))
        return;
    query.operands[0] = (stn_operand){answers, SIZE_MAX};
    run_kernel(run, STN_KERNEL_NONE, query.operands, asked, answers);
}

/* A quick word that several states ask costs less for all rows in order than for each state's. */
static bool is_asked_for_all(const stn_column_run *run, const stn_term *term,
                             const stn_mask *asked) {
    bool plain =
        stn_word_of(term->node)->quick && stn_mask_count(asked) * 16 >= stn_mask_count(run->rows);
    for (uint32_t i = 0; i < term->operand_count; i++)
        plain &= run->program->terms[term->operands[i]].kind <= STN_TERM_VARIABLE;
    return plain;
}

static double *ask_host(stn_column_run *run, stn_term *term, const stn_mask *asked,
                        uint32_t first_register) {
    if (!term->cache || !run->stamp) {
        if (!stn_mask_is_empty(asked))
            ask_host_for(run, term, asked, first_register, register_at(run, first_register));
        return register_at(run, first_register);
    }
    double *answers = run->work->registers + (size_t)(term->cache - 1) * run->work->lanes;
    if (term->stamp != run->stamp)
        term->known = (stn_mask){{0}};
    term->stamp = run->stamp;
    stn_mask missing = stn_mask_without(asked, &term->known);
    if (stn_mask_is_empty(&missing))
        return answers;
    unsigned words = run->words;
    if (is_asked_for_all(run, term, &missing)) {
        missing = stn_mask_without(run->rows, &term->known);
        run->words = stn_mask_words(&missing);
    }
    term->known = stn_mask_or(&missing, &term->known);
    ask_host_for(run, term, &missing, first_register, answers);
    run->words = words;
    return answers;
}

static stn_operand column_number(stn_column_run *run, uint32_t index, const stn_mask *asked,
                                 uint32_t first_register) {
    stn_term *term = &run->program->terms[index];
    if (term->kind == STN_TERM_CONSTANT)
        return (stn_operand){term->number, 0};
    if (term->kind == STN_TERM_HOST)
        return (stn_operand){ask_host(run, term, asked, first_register), SIZE_MAX};
    double *out = register_at(run, first_register);
    if (term->kind == STN_TERM_VARIABLE) {
        run->kernels->widen(out, variable_lanes(run, term->id, 0),
                            is_integer_variable(run, term->id), run->words);
    } else if (term->kind == STN_TERM_FLAG) {
        stn_mask holds = column_truth(run, term->operands[0], asked, first_register);
        STN_EACH_WORD(word, run->words)
            for (size_t i = 0; i < 64; i++)
                out[word * 64 + i] = (int)(holds.words[word] >> i & 1);
    } else {
        STN_ASSERT(term->kind == STN_TERM_KERNEL || term->kind == STN_TERM_WORD);
        stn_operand operands[STN_MOST_LANE_OPERANDS];
        work_out_operands(run, term, asked, first_register, operands);
        if (term->kind == STN_TERM_KERNEL)
            run_kernel(run, (stn_word_kernel)term->id, operands, asked, out);
        else
            run_word(run, term, operands, asked, out);
    }
    return (stn_operand){out, SIZE_MAX};
}

STN_INLINE void run_test(const stn_column_run *run, const stn_term *term, unsigned words,
                         stn_mask *holds) {
    const stn_value *values = variable_lanes(run, term->id, 0);
    if (term->kind == STN_TERM_TEST)
        run->kernels->test(holds, values, (float)term->number[0], term->relation, words);
    else if (term->kind == STN_TERM_TEST_PAIR)
        run->kernels->test_pairs(holds, values, variable_lanes(run, term->limit, 1), term->relation,
                                 words);
    else
        run->kernels->test_span(holds, values, (uint32_t)(int32_t)term->number[0], term->limit,
                                words);
}

/* Many states ask the same test, so its answers are kept for the rest of the scan. */
STN_INLINE const stn_mask *test_answers(const stn_column_run *run, stn_term *term) {
    unsigned known = run->stamp && term->stamp == run->stamp ? term->known_words : 0;
    if (run->words & ~known)
        run_test(run, term, run->words & ~known, &term->known);
    term->stamp = run->stamp;
    term->known_words = known | run->words;
    return &term->known;
}

static bool holds_in_lane(const stn_column_run *run, const stn_term *term, size_t lane) {
    const stance_chart *chart = run->store->chart;
    uint32_t row = row_of_lane(run, lane);
    if (term->kind == STN_TERM_IN)
        return stn_row_is_active(stn_store_row(run->store, row), chart->states[term->id]);
    STN_ASSERT(term->kind == STN_TERM_UNSPENT);
    return !stn_find_intervals(run->store, row, chart->rules[term->limit - 1],
                               chart->states[term->id]);
}

static STN_NOINLINE stn_mask costly_truth(stn_column_run *run, const stn_term *term,
                                          const stn_mask *asked, uint32_t first_register) {
    stn_mask holds = {{0}};
    if (stn_mask_is_empty(asked))
        return holds;
    if (term->kind == STN_TERM_COMPARE) {
        stn_operand operands[STN_MOST_LANE_OPERANDS];
        work_out_operands(run, term, asked, first_register, operands);
        run->kernels->compare(&holds, operands, term->relation, run->words);
    } else if (term->kind == STN_TERM_AGED) {
        STN_EACH_WORD(word, run->words) {
            uint64_t aged = 0;
            STN_EACH_BIT(bit, asked->words[word])
                aged |=
                    (uint64_t)(lane_age(run, word * 64 + (size_t)bit, term->slot) >= term->limit)
                    << bit;
            holds.words[word] = aged;
        }
    } else {
        EACH_LANE(lane, run, asked)
            if (holds_in_lane(run, term, (size_t)lane))
                stn_mask_set(&holds, (size_t)lane);
    }
    return stn_mask_and(&holds, asked);
}

static stn_mask column_truth(stn_column_run *run, uint32_t index, const stn_mask *asked,
                             uint32_t first_register) {
    stn_term *term = &run->program->terms[index];
    stn_mask first, rest;
    switch (term->kind) {
    case STN_TERM_TEST:
    case STN_TERM_TEST_PAIR:
    case STN_TERM_TEST_SPAN:
        return stn_mask_and(test_answers(run, term), asked);
    case STN_TERM_AND:
        first = column_truth(run, term->operands[0], asked, first_register);
        return column_truth(run, term->operands[1], &first, first_register);
    case STN_TERM_OR:
        first = column_truth(run, term->operands[0], asked, first_register);
        rest = stn_mask_without(asked, &first);
        rest = column_truth(run, term->operands[1], &rest, first_register);
        return stn_mask_or(&first, &rest);
    case STN_TERM_NOT:
        first = column_truth(run, term->operands[0], asked, first_register);
        return stn_mask_without(asked, &first);
    case STN_TERM_CONSTANT:
        return index == STN_TRUE_TERM ? *asked : (stn_mask){{0}};
    case STN_TERM_UNKNOWN:
        run->unsure = stn_mask_or(&run->unsure, asked);
        return (stn_mask){{0}};
    default:
        if (term->kind == STN_TERM_IN && !run->packed)
            return stn_mask_and(&run->members->states[term->id - 1], asked);
        return costly_truth(run, term, asked, first_register);
    }
}

void stn_column_check(stn_column_run *run, stn_step_run checks, const stn_mask *rows) {
    const stn_step *check = run->program->steps + checks.first;
    for (const stn_step *end = check + checks.count; check < end; check++) {
        stn_mask holds = column_truth(run, check->term, rows, 0);
        run->unsure = stn_mask_or(&run->unsure, &holds);
    }
}

stn_mask stn_column_check_plain(const stn_column_run *run, uint64_t present) {
    const stn_program *program = run->program;
    stn_mask *answers = run->work->answers;
    for (uint32_t i = 0; i < program->plain_test_count; i++)
        if (program->plain_tests[i].states & present)
            run_test(run, &program->terms[program->plain_tests[i].term], run->words, &answers[i]);
    return run->kernels->join(program->plain_checks, program->plain_check_count,
                              run->members->states, answers);
}

/* One lane at a time, for integers, for packed lanes, and for a few. */
static void store_each_lane(stn_column_run *run, const stn_step *step, stn_operand numbers,
                            const stn_mask *lanes) {
    stn_value *staged = staged_column(run, step->variable);
    const uint16_t *offsets = run->offsets;
    bool integer = is_integer_variable(run, step->variable);
    double sign = step->sign;
    EACH_LANE(lane, run, lanes) {
        stn_value *value = &staged[offsets[lane]];
        double number = stn_operand_at(numbers, (size_t)lane);
        number = step->sign ? value->real + number * sign : number;
        if (!isfinite(integer ? number : (float)number))
            stn_mask_set(&run->unsure, (size_t)lane);
        else if (integer)
            *value = stn_value_from_number(true, number);
        else
            value->real = (float)number;
    }
}

static void run_set_step(stn_column_run *run, const stn_step *step, const stn_mask *lanes) {
    stn_operand numbers = column_number(run, step->term, lanes, 0);
    stn_value *staged = staged_column(run, step->variable);
    if (run->packed || run->sparse || is_integer_variable(run, step->variable)) {
        store_each_lane(run, step, numbers, lanes);
    } else if (!run->kernels->store(staged, numbers, step->sign, lanes, run->words)) {
        EACH_LANE(lane, run, lanes)
            if (!isfinite(staged[lane].real))
                stn_mask_set(&run->unsure, (size_t)lane);
    }
}

static void run_steps(stn_column_run *run, const stn_step *step, uint32_t count,
                      const stn_mask *lanes) {
    if (stn_mask_is_empty(lanes))
        return;
    for (const stn_step *end = step + count; step < end;
         step += 1 + step->then_count + step->otherwise_count) {
        if (step->variable) {
            run_set_step(run, step, lanes);
            continue;
        }
        stn_mask holds = column_truth(run, step->term, lanes, 0);
        stn_mask fails = stn_mask_without(lanes, &holds);
        run_steps(run, step + 1, step->then_count, &holds);
        run_steps(run, step + 1 + step->then_count, step->otherwise_count, &fails);
    }
}

static bool only_sets_constants(const stn_column_run *run, stn_step_run steps) {
    const stn_step *step = run->program->steps + steps.first;
    for (const stn_step *end = step + steps.count; step < end; step++)
        if (run->program->terms[step->term].kind != STN_TERM_CONSTANT)
            return false;
    return true;
}

void stn_column_update(stn_column_run *run, stn_step_run steps, const stn_mask *rows) {
    STN_ASSERT(run->staged && !run->stamp && !run->packed);
    const stn_step *first = run->program->steps + steps.first;
    uint32_t count = stn_mask_count(rows);
    /* A row costs about as much as eight idle lanes to store, and five to pack. */
    uint32_t lane_count = 64 * stn_bit_count(run->words);
    run->sparse = count * 8 < lane_count;
    if (count == 0 || count * 5 >= lane_count || only_sets_constants(run, steps)) {
        run_steps(run, first, steps.count, rows);
        return;
    }
    uint16_t offsets[STN_LANE_LIST_ROOM];
    stn_column_run packed = *run;
    packed.packed = stn_mask_list_few(rows, offsets);
    packed.offsets = offsets;
    packed.words = (1U << (count + 63) / 64) - 1;
    packed.unsure = (stn_mask){{0}};
    stn_mask lanes = stn_mask_between(0, count);
    run_steps(&packed, first, steps.count, &lanes);
    EACH_LANE(lane, &packed, &packed.unsure)
        stn_mask_set(&run->unsure, offsets[lane]);
}
