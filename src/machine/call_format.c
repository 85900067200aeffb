/* A call as a recording keeps it. */
#include "machine/call.h"

#include <math.h>
#include <string.h>

void stn_call_write(const stn_call *call, const stance_chart *chart, stn_writer *writer) {
    stn_write_uint(writer, call->kind);
    stn_write_uint(writer, (unsigned)call->force | (unsigned)call->reenter << 1 |
                               (unsigned)call->flag << 2);
    stn_write_text(writer, chart->states[call->state]->path);
    stn_write_text(writer, call->variable ? chart->variables[call->variable - 1].name : "");
    stn_write_text(writer, call->name ? call->name : "");
    stn_write_int(writer, call->other);
    stn_write_double(writer, call->number);
    stn_write_double(writer, call->duration.seconds);
    stn_write_uint(writer, call->duration.updates);
    stn_write_block(writer, call->payload, call->payload_size);
}

static bool call_is_complete(const stn_call *call, const stance_chart *chart) {
    bool named = call->name[0] != '\0' && strlen(call->name) <= STANCE_MAX_NAME;
    switch (call->kind) {
    case STN_CALL_CHANGE:
    case STN_CALL_PUSH:
    case STN_CALL_QUEUE:
        return call->state != 0;
    case STN_CALL_SEND:
    case STN_CALL_POST:
        return named;
    case STN_CALL_LOCK:
    case STN_CALL_UNLOCK:
    case STN_CALL_ENABLE_GUARD:
        return call->state != 0 && named;
    case STN_CALL_SET:
        return call->variable &&
               !(isnan(call->number) && chart->variables[call->variable - 1].integer);
    case STN_CALL_SET_PHASE:
        return call->number == 0 || call->number == 1 || call->number == 2;
    case STN_CALL_SET_SCALE:
        return isfinite(call->number) && call->number >= 0;
    case STN_CALL_STOP:
    case STN_CALL_START:
        return call->state == 0 && call->payload_size == 0;
    default:
        return true;
    }
}

stance_result stn_call_read(stn_call *call, const stance_chart *chart, stn_reader *reader) {
    *call = (stn_call){.kind = (stn_call_kind)stn_read_up_to(reader, STN_CALL_KINDS - 1)};
    uint32_t flags = stn_read_up_to(reader, 7);
    call->force = flags & 1;
    call->reenter = flags & 2;
    call->flag = flags & 4;
    const char *path = stn_read_text(reader);
    const char *variable = stn_read_text(reader);
    call->name = stn_read_text(reader);
    call->other = (int32_t)stn_read_int(reader);
    call->number = stn_read_double(reader);
    call->duration.seconds = stn_read_double(reader);
    call->duration.updates = stn_read_up_to(reader, UINT32_MAX);
    call->payload = stn_read_block(reader, &call->payload_size);
    if (reader->failed)
        return stn_refuse(STANCE_BAD_FILE, "a recorded call is cut short or damaged");

    const stn_state *state = *path ? stn_chart_at_path(chart, path) : stn_chart_root(chart);
    if (!state)
        return stn_refuse(STANCE_MISMATCH, "a recorded call names the state \"%s\", which is gone",
                          path);
    call->state = state->id;
    if (*variable && !stn_chart_resolve_variable(chart, variable, &call->variable).ok)
        return stn_refuse(STANCE_MISMATCH,
                          "a recorded call sets the variable \"%s\", which is gone", variable);
    if (call->payload_size > chart->payload_size)
        return stn_refuse(STANCE_MISMATCH, "a recorded payload is larger than the chart allows");
    if (!call_is_complete(call, chart) || !isfinite(call->duration.seconds) ||
        call->duration.seconds < 0)
        return stn_refuse(STANCE_BAD_FILE, "a recorded call has arguments that no call can have");
    return stn_ok();
}
