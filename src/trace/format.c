#include "trace/format.h"

#include "base/error.h"

#include <string.h>

static const char trace_shapes[STN_TRACE_KINDS][STN_TRACE_MOST_FIELDS + 1] = {
    [STN_TRACE_TICK] = "u",        [STN_TRACE_CALLS] = "u",       [STN_TRACE_STEP] = "d",
    [STN_TRACE_JUMP] = "t",        [STN_TRACE_CHART] = "ub",      [STN_TRACE_TARGET] = "uiut",
    [STN_TRACE_SELECT] = "u",      [STN_TRACE_GONE] = "u",        [STN_TRACE_ACTIVE] = "uuf",
    [STN_TRACE_CLOCK] = "uuf",     [STN_TRACE_PACE] = "fu",       [STN_TRACE_ENTER] = "uu",
    [STN_TRACE_EXIT] = "uu",       [STN_TRACE_CHANGE] = "uuuuuu", [STN_TRACE_REFUSED] = "uutt",
    [STN_TRACE_QUEUED] = "uu",     [STN_TRACE_DEQUEUED] = "ut",   [STN_TRACE_LOCKED] = "ut",
    [STN_TRACE_UNLOCKED] = "ut",   [STN_TRACE_EVENT] = "ut",      [STN_TRACE_PRINT] = "t",
    [STN_TRACE_FAULT] = "tt",      [STN_TRACE_INTEGER] = "uui",   [STN_TRACE_REAL] = "uuf",
    [STN_TRACE_VERDICTS] = "b",    [STN_TRACE_INPUT] = "ut",      [STN_TRACE_WEIGHT] = "uuit",
    [STN_TRACE_ANIMATION] = "utt", [STN_TRACE_CONTACT] = "uti",   [STN_TRACE_TIME] = "d",
    [STN_TRACE_WORDS] = "uut",     [STN_TRACE_UNREAD] = "u",      [STN_TRACE_GATE] = "uuttuub",
    [STN_TRACE_FACT] = "uutt",     [STN_TRACE_FACT_IS] = "ub",    [STN_TRACE_FACT_ENDS] = "u",
    [STN_TRACE_MARK] = "tti",      [STN_TRACE_CARRIES] = "ib",
};

const char *stn_trace_shape(stn_trace_kind kind) {
    return trace_shapes[kind];
}

void stn_trace_write_header(stn_writer *writer) {
    stn_write_bytes(writer, STN_TRACE_MAGIC, sizeof STN_TRACE_MAGIC - 1);
    stn_write_uint(writer, STN_TRACE_VERSION);
}

void stn_trace_write_record(stn_writer *writer, stn_trace_kind kind,
                            const stn_trace_field *fields) {
    stn_write_uint(writer, kind);
    for (const char *letter = trace_shapes[kind]; *letter; letter++, fields++) {
        if (*letter == 'u')
            stn_write_uint(writer, fields->count);
        else if (*letter == 'i')
            stn_write_int(writer, fields->integer);
        else if (*letter == 'f')
            stn_write_float(writer, (float)fields->real);
        else if (*letter == 'd')
            stn_write_double(writer, fields->real);
        else if (*letter == 't')
            stn_write_text(writer, fields->text);
        else
            stn_write_block(writer, fields->block.bytes, fields->block.size);
    }
}

stance_result stn_trace_read_header(stn_reader *reader) {
    if (reader->size == 0)
        return stn_refuse(STANCE_BAD_FILE, "the file is empty");
    size_t compared =
        reader->size < STN_TRACE_HEADER_SIZE ? reader->size : STN_TRACE_HEADER_SIZE - 1;
    if (memcmp(reader->bytes, STN_TRACE_MAGIC, compared) != 0)
        return stn_refuse(STANCE_BAD_FILE, "this is not a trace");
    const uint8_t *header = stn_read_bytes(reader, STN_TRACE_HEADER_SIZE);
    if (!header)
        return stn_refuse(STANCE_BAD_FILE, "the trace ends before its first record");
    int version = header[STN_TRACE_HEADER_SIZE - 1];
    if (version < 1 || version > STN_TRACE_VERSION)
        return stn_refuse(STANCE_UNSUPPORTED,
                          "the trace is of version %d, and this Stance reads up to version %d",
                          version, STN_TRACE_VERSION);
    return stn_ok();
}

/* A game's own text need not be UTF-8, and one bad byte must not end the trace. */
static const char *read_trace_text(stn_reader *reader) {
    size_t size = 0;
    const char *text = stn_read_block(reader, &size);
    reader->failed |= !text || size == 0 || text[size - 1] != '\0';
    return reader->failed ? "" : text;
}

stn_trace_kind stn_trace_read_record(stn_reader *reader,
                                     stn_trace_field fields[STN_TRACE_MOST_FIELDS]) {
    stn_trace_kind kind = (stn_trace_kind)stn_read_up_to(reader, STN_TRACE_KINDS - 1);
    for (const char *letter = trace_shapes[kind]; *letter; letter++, fields++) {
        if (*letter == 'u')
            fields->count = stn_read_uint(reader);
        else if (*letter == 'i')
            fields->integer = stn_read_int(reader);
        else if (*letter == 'f')
            fields->real = stn_read_float(reader);
        else if (*letter == 'd')
            fields->real = stn_read_double(reader);
        else if (*letter == 't')
            fields->text = read_trace_text(reader);
        else
            fields->block.bytes = stn_read_block(reader, &fields->block.size);
    }
    return reader->failed ? STN_TRACE_NOTHING : kind;
}
