/* Where a trace's bytes go: to a sink or a file as they come, or into a ring. */
#include "trace/output.h"

#include "base/file.h"
#include "base/text.h"
#include "machine/frame.h"
#include "stage/world/stage.h"

#include <errno.h>
#include <string.h>

/* A machine that is sent events but never updated must not fill a ring's part without end. */
enum { TRACE_FRAMES_PER_TICK = 64 };

void stn_trace_fail(stance_trace *trace, stance_status status) {
    if (trace->failure)
        return;
    trace->failure = status;
    stn_text_copy(trace->failure_text, sizeof trace->failure_text,
                  status == STANCE_OUT_OF_MEMORY ? "the trace ran out of memory" : stn_error_text);
}

static void fail_to_write_trace(stance_trace *trace) {
    if (trace->output.path)
        stn_set_error("%s: cannot write: %s", trace->output.path, strerror(errno));
    else
        stn_set_error("the trace's sink could not write");
    stn_trace_fail(trace, STANCE_IO_ERROR);
}

/* The sink is called as a callback is, so it cannot pull the stage or the machine away. */
static bool write_to_trace_sink(stance_trace *trace, const stn_writer *bytes) {
    stn_trace_output *output = &trace->output;
    stn_store *lone = !trace->stage && trace->group_count ? trace->groups[0]->store : NULL;
    stn_frame spare, *frame = lone ? stn_frame_join(stn_store_machine(lone, 0), &spare) : NULL;
    bool was_in_sink = trace->stage && stn_stage_enter_sink(trace->stage);
    output->in_sink = true;
    bool written = output->sink.write(bytes->bytes, bytes->size, output->sink.data);
    output->in_sink = false;
    if (trace->stage)
        stn_stage_leave_sink(trace->stage, was_in_sink);
    if (frame)
        stn_frame_leave(frame, &spare);
    return written;
}

static void deliver_trace(stance_trace *trace, const stn_writer *bytes) {
    stn_trace_output *output = &trace->output;
    if (bytes->failed)
        stn_trace_fail(trace, STANCE_OUT_OF_MEMORY);
    if (trace->failure || bytes->size == 0)
        return;
    if (output->file) {
        if (fwrite(bytes->bytes, 1, bytes->size, output->file) < bytes->size ||
            fflush(output->file) != 0)
            fail_to_write_trace(trace);
    } else if (output->path) {
        stance_result written =
            stn_file_write(&trace->allocator, output->path, bytes->bytes, bytes->size);
        if (!written.ok)
            stn_trace_fail(trace, written.status);
    } else if (!write_to_trace_sink(trace, bytes)) {
        fail_to_write_trace(trace);
    }
}

stance_result stn_trace_open_output(stance_trace *trace, const stance_trace_desc *desc) {
    stn_trace_output *output = &trace->output;
    for (size_t i = 0; i < STN_COUNT(output->parts); i++)
        output->parts[i].allocator = &trace->allocator;
    output->sink = desc->sink;
    if (desc->path) {
        size_t size = strlen(desc->path) + 1;
        output->path = stn_allocate(&trace->allocator, size, 1);
        if (!output->path)
            return stn_out_of_memory();
        memcpy(output->path, desc->path, size);
    }
    if (desc->ring_ticks == 0) {
        stn_trace_write_header(&output->parts[0]);
        return desc->path ? stn_file_create(desc->path, &output->file) : stn_ok();
    }
    output->part_ticks = (desc->ring_ticks - 1) / STN_TRACE_RING_PARTS + 1;
    output->part_count = (desc->ring_ticks - 1) / output->part_ticks + 2;
    /* A path that cannot be written is better found now than when the ring is wanted. */
    if (desc->path)
        stn_trace_write_ring(trace);
    return stn_ok();
}

void stn_trace_send(stance_trace *trace) {
    stn_writer *writer = stn_trace_writer(trace);
    if (writer->failed)
        stn_trace_fail(trace, STANCE_OUT_OF_MEMORY);
    if (trace->output.part_ticks || trace->output.in_sink)
        return;
    /* What the sink's own calls add to the trace must not move the bytes that it is reading. */
    stn_writer sent = *writer;
    *writer = (stn_writer){.allocator = sent.allocator};
    deliver_trace(trace, &sent);
    sent.size = 0;
    stn_write_bytes(&sent, writer->bytes, writer->size);
    sent.failed |= writer->failed;
    stn_writer_release(writer);
    *writer = sent;
}

bool stn_trace_turn_ring(stance_trace *trace, bool ticked) {
    stn_trace_output *output = &trace->output;
    output->ticks += ticked;
    output->frames++;
    if (!output->part_ticks || stn_trace_writer(trace)->failed ||
        (output->ticks < output->part_ticks &&
         output->frames < (uint64_t)output->part_ticks * TRACE_FRAMES_PER_TICK))
        return false;
    output->current = (output->current + 1) % output->part_count;
    output->parts[output->current].size = 0;
    output->ticks = output->frames = 0;
    return true;
}

void stn_trace_write_ring(stance_trace *trace) {
    const stn_trace_output *output = &trace->output;
    if (!output->part_ticks || trace->failure || output->in_sink)
        return;
    stn_writer whole = {.allocator = &trace->allocator};
    stn_trace_write_header(&whole);
    for (uint32_t i = 1; i <= output->part_count; i++) {
        const stn_writer *part = &output->parts[(output->current + i) % output->part_count];
        /* A part that has only just begun says again how the last one ended. */
        bool repeats = i == output->part_count && whole.size > STN_TRACE_HEADER_SIZE &&
                       output->frames == 0 && !trace->frame_has_news;
        if (!repeats)
            stn_write_bytes(&whole, part->bytes, part->size);
        whole.failed |= part->failed;
    }
    stn_trace_write_record(&whole, STN_TRACE_END, NULL);
    deliver_trace(trace, &whole);
    stn_writer_release(&whole);
}

void stn_trace_close_output(stance_trace *trace) {
    stn_trace_output *output = &trace->output;
    if (!output->part_ticks && !trace->failure)
        stn_trace_write_record(stn_trace_writer(trace), STN_TRACE_END, NULL);
    stn_trace_send(trace);
    stn_trace_write_ring(trace);
    if (output->file && fclose(output->file) != 0)
        fail_to_write_trace(trace);
    for (size_t i = 0; i < STN_COUNT(output->parts); i++)
        stn_writer_release(&output->parts[i]);
    stn_release(&trace->allocator, output->path);
}
