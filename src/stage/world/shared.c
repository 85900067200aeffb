#include "stage/world/shared.h"

#include "base/text.h"
#include "chart/symbols.h"
#include "stage/world/stage.h"

#include <math.h>

/* Where it is, or where it would go. */
static uint32_t shared_place(const stn_shared_values *shared, uint64_t key) {
    uint32_t low = 0, high = shared->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (shared->items[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

double stn_shared_get(const stn_shared_values *shared, const stn_variable *variable) {
    uint32_t place = shared_place(shared, variable->shared);
    if (place == shared->count || shared->items[place].key != variable->shared)
        return stn_value_number(variable->integer, variable->initial);
    /* A reload may have changed its type since it was set. */
    double value = shared->items[place].value;
    return stn_value_number(
        variable->integer,
        stn_value_from_number(variable->integer, variable->integer && isnan(value) ? 0 : value));
}

stance_result stn_stage_store_shared(stance_stage *stage, const stn_variable *variable,
                                     double value) {
    stn_shared_values *shared = &stage->world.shared;
    const stance_allocator *allocator = stn_stage_allocator(stage);
    double before = stn_shared_get(shared, variable);
    stage->changes += value != before || signbit(value) != signbit(before);
    uint32_t place = shared_place(shared, variable->shared);
    if (place == shared->count || shared->items[place].key != variable->shared) {
        if (!stn_reserve(allocator, &shared->items, &shared->capacity, (size_t)shared->count + 1,
                         sizeof *shared->items))
            return stn_out_of_memory();
        memmove(shared->items + place + 1, shared->items + place,
                (shared->count++ - place) * sizeof *shared->items);
    }
    shared->items[place] = (stn_shared_value){variable->shared, value};
    return stn_ok();
}

void stn_shared_write(const stn_shared_values *shared, stn_writer *writer) {
    stn_write_uint(writer, shared->count);
    for (uint32_t i = 0; i < shared->count; i++) {
        stn_write_uint(writer, shared->items[i].key);
        stn_write_double(writer, shared->items[i].value);
    }
}

stance_result stn_shared_read(stn_shared_values *shared, stn_reader *reader,
                              const stance_allocator *allocator) {
    uint32_t count = stn_read_count(reader);
    if (!stn_reserve(allocator, &shared->items, &shared->capacity, count, sizeof *shared->items))
        return stn_out_of_memory();
    for (uint64_t last = 0; shared->count < count && !reader->failed; shared->count++) {
        stn_shared_value *item = &shared->items[shared->count];
        item->key = stn_read_uint(reader);
        item->value = stn_read_double(reader);
        reader->failed |= item->key <= last;
        last = item->key;
    }
    return stn_ok();
}

static const stn_variable *shared_in(const stance_chart *chart, const char *name) {
    const stn_symbol *symbol =
        chart->features & STN_HAS_SHARED ? stn_chart_find_symbol(chart, name, strlen(name)) : NULL;
    const stn_variable *variable =
        symbol && symbol->op == STN_OP_VARIABLE ? &chart->variables[symbol->id - 1] : NULL;
    return variable && variable->shared ? variable : NULL;
}

stance_result stn_stage_find_shared(const stance_stage *stage, const char *name,
                                    const stn_variable **variable) {
    for (uint32_t i = 0; i < stage->group_count; i++)
        if ((*variable = shared_in(stage->groups[i]->chart, name)) != NULL)
            return stn_ok();
    stn_speller speller = stn_speller_start(name, strlen(name));
    for (uint32_t i = 0; i < stage->group_count; i++) {
        const stance_chart *chart = stage->groups[i]->chart;
        for (uint32_t id = 0; id < chart->variable_count; id++)
            if (chart->variables[id].shared)
                stn_speller_offer(&speller, chart->variables[id].name);
    }
    stn_set_error("none of the stage's charts has a shared variable named \"%s\"", name);
    stn_speller_suggest(&speller);
    return stn_failure(STANCE_UNKNOWN_NAME);
}

stance_result stn_stage_check_shared(const stance_stage *stage, const stance_chart *chart) {
    for (uint32_t id = 0; (chart->features & STN_HAS_SHARED) && id < chart->variable_count; id++) {
        const stn_variable *own = &chart->variables[id], *other = NULL;
        uint32_t i = 0;
        while (own->shared && i < stage->group_count && (!other || other->shared != own->shared))
            other = shared_in(stage->groups[i++]->chart, own->name);
        if (other && other->shared == own->shared &&
            (other->integer != own->integer || other->textual != own->textual ||
             other->initial.integer != own->initial.integer))
            return stn_refuse(
                STANCE_MISMATCH,
                "\"%s\" and \"%s\" give the shared variable \"%s\" different types or "
                "first values",
                stance_chart_name(stage->groups[i - 1]->chart), stance_chart_name(chart),
                own->name);
    }
    return stn_ok();
}
