#include "base/copier.h"

#include "base/assert.h"
#include "base/error.h"
#include "base/memory.h"

#include <string.h>

bool stn_copier_check(stn_copier *copier, stance_result result) {
    STN_ASSERT(result.ok || copier->pass == STN_COPY_PREPARE);
    if (!copier->failure && !result.ok)
        copier->failure = result.status;
    return !copier->failure;
}

bool stn_copier_check_room(stn_copier *copier, bool made) {
    return made ? !copier->failure : stn_copier_check(copier, stn_out_of_memory());
}

stance_result stn_copier_result(const stn_copier *copier) {
    return copier->failure ? stn_failure(copier->failure) : stn_ok();
}

static bool snapshot_has_left(stn_copier *copier, uint64_t size) {
    if (!copier->failure && size > copier->size - copier->at)
        stn_copier_check(copier, stn_refuse(STANCE_BAD_FILE, "the snapshot is cut short"));
    return !copier->failure;
}

void stn_copy_bytes(stn_copier *copier, void *state, size_t size) {
    if (size == 0 || (stn_copier_is_reading(copier) && !snapshot_has_left(copier, size)))
        return;
    STN_ASSERT(state || copier->pass != STN_COPY_OUT);
    if (copier->pass == STN_COPY_OUT)
        memcpy(copier->to + copier->at, state, size);
    else if (copier->pass == STN_COPY_IN && state)
        memcpy(state, copier->from + copier->at, size);
    copier->at += size;
}

bool stn_copy_local(stn_copier *copier, void *local, size_t size) {
    if (copier->pass == STN_COPY_PREPARE && snapshot_has_left(copier, size))
        memcpy(local, copier->from + copier->at, size);
    stn_copy_bytes(copier, local, size);
    return !copier->failure;
}

static void *array_pointed_to(const void *pointer) {
    void *items;
    memcpy((void *)&items, pointer, sizeof items);
    return items;
}

void stn_copy_array(stn_copier *copier, void *pointer, uint32_t *count, uint32_t *capacity,
                    size_t size) {
    uint32_t kept = *count;
    if (!STN_COPY_LOCAL(copier, kept))
        return;
    if (copier->pass == STN_COPY_PREPARE && snapshot_has_left(copier, (uint64_t)kept * size))
        stn_copier_check_room(copier,
                              stn_reserve(copier->allocator, pointer, capacity, kept, size));
    stn_copy_bytes(copier, array_pointed_to(pointer), kept * size);
    if (copier->pass == STN_COPY_IN)
        *count = kept;
    else if (copier->pass == STN_COPY_RELEASE)
        stn_release(copier->allocator, array_pointed_to(pointer));
}

static bool reserve_list(stn_writer *list, size_t size) {
    if (size <= list->capacity)
        return true;
    if (!stn_resize(list->allocator, &list->bytes, list->size, 2 * size, 1))
        return false;
    list->capacity = 2 * size;
    return true;
}

void stn_copy_list(stn_copier *copier, stn_writer *list) {
    size_t kept = list->size;
    if (!STN_COPY_LOCAL(copier, kept))
        return;
    if (copier->pass == STN_COPY_PREPARE && snapshot_has_left(copier, kept))
        stn_copier_check_room(copier, reserve_list(list, kept));
    stn_copy_bytes(copier, list->bytes, kept);
    if (copier->pass == STN_COPY_IN)
        list->size = kept;
    else if (copier->pass == STN_COPY_RELEASE)
        stn_release(copier->allocator, list->bytes);
}

static bool copier_moves_bytes(const stn_copier *copier) {
    return copier->pass == STN_COPY_OUT || copier->pass == STN_COPY_IN;
}

static stn_row_run kept_run(const stn_kept_rows *rows, uint32_t index) {
    stn_row_run run;
    memcpy(&run, rows->runs + (size_t)index * sizeof run, sizeof run);
    return run;
}

void stn_copy_rows(stn_copier *copier, void *column, size_t item_size) {
    const stn_kept_rows *rows = &copier->rows;
    if (!rows->sparse || !column || !copier_moves_bytes(copier)) {
        stn_copy_bytes(copier, column, rows->count * item_size);
        return;
    }
    for (uint32_t i = 0; i < rows->run_count; i++) {
        stn_row_run run = kept_run(rows, i);
        stn_copy_bytes(copier, (uint8_t *)column + run.first * item_size, run.count * item_size);
    }
}

static void copy_row_bit(stn_copier *copier, uint64_t *bits, uint32_t row) {
    uint64_t mask = (uint64_t)1 << (row % 64);
    bool is_set = bits[row / 64] & mask;
    STN_COPY_FIELD(copier, is_set);
    if (copier->pass == STN_COPY_IN)
        bits[row / 64] = is_set ? bits[row / 64] | mask : bits[row / 64] & ~mask;
}

void stn_copy_row_bits(stn_copier *copier, uint64_t *bits) {
    const stn_kept_rows *rows = &copier->rows;
    if (!rows->sparse) {
        stn_copy_bytes(copier, bits, ((size_t)rows->count + 63) / 64 * sizeof *bits);
    } else if (!copier_moves_bytes(copier)) {
        stn_copy_bytes(copier, bits, rows->count * sizeof(bool));
    } else {
        for (uint32_t i = 0; i < rows->run_count; i++) {
            stn_row_run run = kept_run(rows, i);
            for (uint32_t row = run.first; row < run.first + run.count; row++)
                copy_row_bit(copier, bits, row);
        }
    }
}
