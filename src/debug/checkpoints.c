#include "debug/checkpoints.h"

#include "debug/journal.h"
#include "debug/machines.h"

#include <string.h>

/* In a checkpoint of lone machines, this stands before each one's snapshot. */
typedef struct {
    uint64_t size, fingerprint;
    int64_t handle;
} lone_heading;

static size_t checkpoint_size(const stance_debugger *debugger) {
    if (debugger->stage)
        return stance_stage_snapshot_size(debugger->stage);
    size_t size = 0;
    for (uint32_t i = 0; i < debugger->machine_count; i++)
        size += sizeof(lone_heading) + stance_machine_snapshot_size(debugger->machines[i]->machine);
    return size;
}

static stance_result fill_checkpoint(const stance_debugger *debugger, uint8_t *bytes, size_t size) {
    if (debugger->stage)
        return stance_stage_snapshot(debugger->stage, bytes, size);
    for (uint32_t i = 0; i < debugger->machine_count; i++) {
        const stn_lone_machine *lone = debugger->machines[i];
        lone_heading heading = {stance_machine_snapshot_size(lone->machine),
                                stance_machine_chart(lone->machine)->fingerprint, lone->handle};
        memcpy(bytes, &heading, sizeof heading);
        STN_TRY(
            stance_machine_snapshot(lone->machine, bytes + sizeof heading, (size_t)heading.size));
        bytes += sizeof heading + heading.size;
    }
    return stn_ok();
}

static void drop_checkpoint(stance_debugger *debugger, uint32_t index) {
    stn_checkpoints *kept = &debugger->checkpoints;
    kept->bytes -= kept->items[index].size;
    stn_release(&debugger->allocator, kept->items[index].bytes);
    memmove(kept->items + index, kept->items + index + 1,
            (--kept->count - index) * sizeof *kept->items);
}

void stn_debugger_take_checkpoint(stance_debugger *debugger) {
    stn_checkpoints *kept = &debugger->checkpoints;
    const stance_debug_options *options = &debugger->desc.options;
    size_t size = checkpoint_size(debugger);
    double interval = options->rewind_seconds * (double)size / (double)options->rewind_bytes;
    if (size > options->rewind_bytes ||
        (kept->count > 0 && debugger->seconds - kept->items[kept->count - 1].seconds < interval))
        return;
    while (
        kept->bytes > options->rewind_bytes - size ||
        (kept->count > 1 && debugger->seconds - kept->items[1].seconds > options->rewind_seconds))
        drop_checkpoint(debugger, 0);
    stn_checkpoint point = {stance_debugger_ticks(debugger), debugger->seconds,
                            stn_allocate(&debugger->allocator, size, 1), size};
    if (!point.bytes || !fill_checkpoint(debugger, point.bytes, size).ok ||
        !stn_reserve(&debugger->allocator, &kept->items, &kept->capacity, (size_t)kept->count + 1,
                     sizeof point)) {
        stn_release(&debugger->allocator, point.bytes);
        return;
    }
    kept->items[kept->count++] = point;
    kept->bytes += size;
}

void stn_debugger_clear_checkpoints(stance_debugger *debugger) {
    while (debugger->checkpoints.count > 0)
        drop_checkpoint(debugger, debugger->checkpoints.count - 1);
}

void stn_debugger_forget_future(stance_debugger *debugger, uint64_t tick) {
    const stn_checkpoints *kept = &debugger->checkpoints;
    while (kept->count > 0 && kept->items[kept->count - 1].tick > tick)
        drop_checkpoint(debugger, kept->count - 1);
    if (kept->count > 0)
        debugger->seconds = kept->items[kept->count - 1].seconds;
    stn_journal_cut(&debugger->journal, tick);
}

/* A machine that has come since the checkpoint stays as it is. Without `restores`, this only finds
 * out whether all can go back. */
static stance_result restore_lone_machines(const stance_debugger *debugger, stn_checkpoint point,
                                           bool restores) {
    lone_heading heading;
    for (size_t at = 0; at < point.size; at += sizeof heading + (size_t)heading.size) {
        memcpy(&heading, point.bytes + at, sizeof heading);
        const stn_lone_machine *lone = stn_debugger_find_machine(debugger, (int32_t)heading.handle);
        if (lone && stance_machine_chart(lone->machine)->fingerprint != heading.fingerprint)
            return stn_refuse(STANCE_MISMATCH, "the chart of %s has changed since", lone->name);
        if (lone && restores)
            STN_TRY(stance_machine_restore(lone->machine, point.bytes + at + sizeof heading,
                                           (size_t)heading.size));
    }
    return stn_ok();
}

static stance_result rewind_lone_machines(stance_debugger *debugger, stn_checkpoint point) {
    STN_TRY(restore_lone_machines(debugger, point, false));
    stn_trace_jump(debugger->trace, "restore", point.tick);
    stance_result result = restore_lone_machines(debugger, point, true);
    debugger->ticks = point.tick;
    debugger->trace->seconds = point.seconds;
    stn_debugger_introduce_machines(debugger);
    stn_debugger_forget_future(debugger, point.tick);
    return result;
}

stance_result stn_debugger_rewind(stance_debugger *debugger, uint64_t tick) {
    const stn_checkpoints *kept = &debugger->checkpoints;
    uint32_t count = kept->count;
    while (count > 0 && kept->items[count - 1].tick > tick)
        count--;
    if (tick > stance_debugger_ticks(debugger))
        return stn_refuse(STANCE_EMPTY, "tick %llu has yet to come", (unsigned long long)tick);
    if (count == 0)
        return stn_refuse(STANCE_EMPTY, "no snapshot is kept of tick %llu or before",
                          (unsigned long long)tick);
    stn_checkpoint point = kept->items[count - 1];
    debugger->rewinding = true;
    stance_result result = debugger->stage
                               ? stance_stage_restore(debugger->stage, point.bytes, point.size)
                               : rewind_lone_machines(debugger, point);
    debugger->rewinding = false;
    const stance_debug_options *options = &debugger->desc.options;
    if (result.ok && options->on_rewind)
        options->on_rewind(point.tick, options->data);
    return result;
}
