#include "machine/call_format.h"

#include "chart/lookup.h"
#include "chart/symbols.h"
#include "machine/store/entries.h"

enum {
    RECORDED_FORCE = 1,
    RECORDED_REENTER = 2,
    RECORDED_FLAG = 4,
    RECORDED_VALUES = 8,
    RECORDED_OPTIONS = 15
};

void stn_call_write(const stn_call *call, const stance_chart *chart, stn_writer *writer) {
    bool valued = stn_has_values(call->values);
    stn_write_uint(writer, call->kind);
    stn_write_uint(writer, (call->force ? RECORDED_FORCE : 0U) |
                               (call->reenter ? RECORDED_REENTER : 0U) |
                               (call->flag ? RECORDED_FLAG : 0U) | (valued ? RECORDED_VALUES : 0U));
    stn_write_text(writer, chart->states[call->state]->path);
    stn_write_text(writer, call->variable ? chart->variables[call->variable - 1].name : "");
    stn_write_text(writer, call->name ? call->name : "");
    stn_write_int(writer, call->other);
    stn_write_double(writer, call->number);
    stn_write_double(writer, call->duration.seconds);
    stn_write_uint(writer, call->duration.updates);
    stn_write_block(writer, call->payload, call->payload_size);
    for (int i = 0; valued && i < STANCE_MAX_VALUES; i++)
        stn_write_double(writer, call->values[i]);
}

stance_result stn_call_read(stn_call *call, const stance_chart *chart, stn_reader *reader) {
    *call = (stn_call){.kind = (stn_call_kind)stn_read_up_to(reader, STN_CALL_KINDS - 1)};
    uint32_t flags = stn_read_up_to(reader, RECORDED_OPTIONS);
    call->force = flags & RECORDED_FORCE;
    call->reenter = flags & RECORDED_REENTER;
    call->flag = flags & RECORDED_FLAG;
    const char *path = stn_read_text(reader);
    const char *variable = stn_read_text(reader);
    call->name = stn_read_text(reader);
    call->other = (int32_t)stn_read_int(reader);
    call->number = stn_read_double(reader);
    call->duration.seconds = stn_read_double(reader);
    call->duration.updates = stn_read_up_to(reader, UINT32_MAX);
    call->payload = stn_read_block(reader, &call->payload_size);
    for (int i = 0; (flags & RECORDED_VALUES) && i < STANCE_MAX_VALUES; i++)
        call->values[i] = stn_read_double(reader);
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
    if (!stn_call_is_valid(call, chart))
        return stn_refuse(STANCE_BAD_FILE, "a recorded call has arguments that no call can have");
    return stn_ok();
}
