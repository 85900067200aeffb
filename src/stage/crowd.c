#include "stage/crowd.h"

#include "base/tasks.h"
#include "machine/frame.h"
#include "stage/crowd_batches.h"
#include "stage/scan.h"

/* A block is scanned and then run while its columns are still in the cache. */
enum { WORDS_IN_A_BLOCK = 64, WORDS_IN_A_TASK = 512 };

typedef enum { PASS_EARLY = 1, PASS_LATE = 2, PASS_WHOLE = 3 } crowd_pass;

typedef struct {
    stn_store *store;
    stn_scan_fn *kernel;
    size_t words;
    bool watching; /* false when there was no memory for the watches, and then all rows run */
    stn_scan scan;
} crowd_tick;

static void scan_words(const crowd_tick *tick, size_t first, size_t most) {
    size_t end = tick->words - first < most ? tick->words : first + most;
    uint64_t *awake = tick->scan.awake;
    if (tick->watching)
        tick->kernel(&tick->scan, first, end);
    for (size_t word = first; !tick->watching && word < end; word++)
        awake[word] = UINT64_MAX;
    if (end == tick->words && tick->store->count % 64 != 0)
        awake[end - 1] &= ((uint64_t)1 << tick->store->count % 64) - 1;
}

static void scan_task(size_t index, void *context) {
    scan_words(context, index * WORDS_IN_A_TASK, WORDS_IN_A_TASK);
}

STN_INLINE void run_row(const crowd_tick *tick, uint32_t row, crowd_pass pass) {
    stn_store *store = tick->store;
    if (!(stn_store_row(store, row)->flags & STN_ROW_FREE)) {
        stn_frame frame;
        stn_frame_open(&frame, store, row, stn_store_machine(store, row));
        if (pass & PASS_EARLY) {
            store->risen = row;
            stn_update_early(&frame);
            store->risen = row + 1;
        }
        if (pass & PASS_LATE)
            stn_update_late(&frame);
        store->frames = frame.outer;
    }
    /* A callback may have changed the chart under the table. */
    if ((pass & PASS_LATE) && store->watches.revision == store->chart->revision && tick->watching)
        stn_watch_row(store, row);
    else
        stn_store_wake(store, row);
}

/* The bits are read afresh after each row, since its callbacks may wake a later one. */
STN_INLINE void run_block(const crowd_tick *tick, size_t first, crowd_pass pass) {
    const stn_store *store = tick->store;
    const uint64_t *awake = tick->scan.awake;
    size_t end = tick->words - first < WORDS_IN_A_BLOCK ? tick->words : first + WORDS_IN_A_BLOCK;
    for (size_t word = first; word < end; word++)
        for (uint64_t bits = awake[word]; bits; bits &= bits - 1)
            STN_PREFETCH(stn_store_row(store, (uint32_t)(word * 64 + stn_lowest_bit(bits))));
    for (size_t word = first; word < end; word++) {
        for (uint64_t bits = awake[word]; bits;) {
            unsigned bit = stn_lowest_bit(bits);
            run_row(tick, (uint32_t)(word * 64 + bit), pass);
            bits = awake[word] & ~(uint64_t)1 << bit;
        }
    }
}

static void run_pass(crowd_tick *tick, const stance_task_hook *tasks, crowd_pass pass, bool scan) {
    bool scan_ahead = scan && tasks && tasks->run && tick->words > WORDS_IN_A_TASK;
    if (scan_ahead)
        stn_run_tasks(tasks, scan_task, (tick->words + WORDS_IN_A_TASK - 1) / WORDS_IN_A_TASK,
                      tick);
    for (size_t first = 0; first < tick->words; first += WORDS_IN_A_BLOCK) {
        if (scan && !scan_ahead)
            scan_words(tick, first, WORDS_IN_A_BLOCK);
        run_block(tick, first, pass);
    }
    tick->store->risen = tick->store->count;
}

static void describe_scan(const stn_store *store, stn_scan *scan) {
    scan->wake = store->watches.wake;
    scan->next_tick = (uint32_t)store->ticks + 1;
    scan->column_count = store->watches.count;
    scan->awake = store->watches.awake;
    for (uint32_t i = 0; i < scan->column_count; i++) {
        stance_variable_id variable = store->watches.table->variables[i];
        scan->columns[i] =
            (stn_scan_column){stn_store_column(store, variable), stn_watch_bounds(store, i),
                              store->chart->variables[variable - 1].integer};
    }
}

void stn_crowd_tick(stn_store *store, const stn_crowd_options *options) {
    if (store->count > 0) {
        crowd_tick tick;
        tick.store = store;
        tick.kernel = stn_scan_kernel(options->simd);
        tick.words = ((size_t)store->count + 63) / 64;
        tick.watching = stn_watches_refresh(store);
        describe_scan(store, &tick.scan);
        store->ticking = true;
        if (store->chart->features & STN_HAS_BATCHES) {
            run_pass(&tick, options->tasks, PASS_EARLY, true);
            stn_crowd_run_batches(store, options);
            run_pass(&tick, options->tasks, PASS_LATE, store->chart->features & STN_HAS_LATE_RULES);
        } else {
            run_pass(&tick, options->tasks, PASS_WHOLE, true);
        }
    }
    store->ticking = false;
    store->risen = 0;
    store->ticks++;
}
