#include "lang/lua/tally.h"

#include "base/atomic.h"
#include "base/memory.h"

#include <stdlib.h>

enum { LEAST_REPORTED_KILOBYTES = 16, MOST_KILOBYTES = 1 << 20 };

/* The game may use a script's charts on several threads, so the counts are atomic. */
struct stn_lua_tally {
    stance_allocator inner;
    long blocks; /* and one more until it is closed */
    long kilobytes;
};

static void *allocate_counted(size_t size, void *data) {
    stn_lua_tally *tally = data;
    const stance_allocator *inner = &tally->inner;
    void *block = inner->allocate ? inner->allocate(size, inner->data) : malloc(size);
    if (!block)
        return NULL;
    size_t kilobytes = (size + 512) / 1024;
    stn_atomic_add(&tally->blocks, 1);
    if (stn_atomic_load(&tally->kilobytes) < MOST_KILOBYTES)
        stn_atomic_add(&tally->kilobytes,
                       kilobytes < MOST_KILOBYTES ? (long)kilobytes : MOST_KILOBYTES);
    return block;
}

static void release_counted(void *block, void *data) {
    stn_lua_tally *tally = data;
    if (!block)
        return;
    stn_release(&tally->inner, block);
    stn_lua_close_tally(tally);
}

stn_lua_tally *stn_lua_open_tally(const stance_allocator *inner, stance_allocator *counting) {
    stn_lua_tally *tally = stn_allocate(inner, 1, sizeof *tally);
    if (!tally)
        return NULL;
    *tally = (stn_lua_tally){.inner = *inner, .blocks = 1};
    *counting =
        (stance_allocator){.allocate = allocate_counted, .release = release_counted, .data = tally};
    return tally;
}

void stn_lua_close_tally(stn_lua_tally *tally) {
    stance_allocator inner = tally->inner;
    if (stn_atomic_add(&tally->blocks, -1) == 1)
        stn_release(&inner, tally);
}

void stn_lua_report_tally(lua_State *lua, stn_lua_tally *tally) {
    if (stn_atomic_load(&tally->kilobytes) >= LEAST_REPORTED_KILOBYTES)
        stn_lua_report_memory(lua, (int)stn_atomic_exchange(&tally->kilobytes, 0));
}
