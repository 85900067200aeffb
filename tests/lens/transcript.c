#include "transcript.h"

#include "trace/format.h"

static const char *const kind_names[STN_TRACE_KINDS] = {
    "",       "TICK",      "CALLS",   "STEP",      "JUMP",       "END",      "CHART",
    "TARGET", "SELECT",    "GONE",    "ACTIVE",    "CLOCK",      "PACE",     "ENTER",
    "EXIT",   "CHANGE",    "REFUSED", "QUEUED",    "DEQUEUED",   "LOCKED",   "UNLOCKED",
    "EVENT",  "PRINT",     "FAULT",   "INTEGER",   "REAL",       "VERDICTS", "INPUT",
    "WEIGHT", "ANIMATION", "CONTACT", "TIME",      "INTRODUCED", "WORDS",    "UNREAD",
    "GATE",   "FACT",      "FACT_IS", "FACT_ENDS", "MARK",       "CARRIES"};

static bool keep_bytes(const void *bytes, size_t size, void *data) {
    kept_trace *kept = data;
    if (kept->broken)
        return false;
    assert_true(size <= sizeof kept->bytes - kept->size);
    memcpy(kept->bytes + kept->size, bytes, size);
    kept->size += size;
    return true;
}

stance_trace_desc keep_in(kept_trace *kept) {
    kept->size = 0;
    kept->broken = false;
    return (stance_trace_desc){.sink = {keep_bytes, kept}};
}

static void write_verdicts(FILE *out, stn_reader list) {
    static const char *const names[8] = {"off",     "waiting", "active", "false",
                                         "blocked", "lost",    "fired",  "?"};
    while (list.at < list.size && !list.failed) {
        unsigned rule = (unsigned)stn_read_uint(&list);
        stn_read_uint(&list);
        unsigned outcome = (unsigned)stn_read_uint(&list);
        (void)fprintf(out, " %u:%s%s", rule, names[outcome % 8], outcome >= 8 ? "/" : "");
        for (unsigned bits = outcome / 8; bits; bits /= 4)
            (void)fputc("-F?T"[bits % 4], out);
    }
}

/* Clauses' bits and the sizes of texts are both small, but a size has a digit or a letter after it.
 */
static void write_gate(FILE *out, const char *bytes, size_t size) {
    for (size_t at = 0; at < size; at++) {
        if (at + 1 < size && bytes[at + 1] > ' ') {
            (void)fprintf(out, "=%s", bytes + at + 1);
            at += (size_t)bytes[at];
        } else {
            (void)fprintf(out, " %c", "-F?T"[bytes[at] % 4]);
        }
    }
}

const char *transcribe(const void *bytes, size_t size) {
    stn_reader reader = {.bytes = bytes, .size = size};
    assert_ok(stn_trace_read_header(&reader));
    char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    stn_trace_field fields[STN_TRACE_MOST_FIELDS];
    for (stn_trace_kind kind; (kind = stn_trace_read_record(&reader, fields)) != 0;) {
        (void)fputs(kind_names[kind], out);
        const stn_trace_field *field = fields;
        for (const char *letter = stn_trace_shape(kind); *letter; letter++, field++) {
            if (*letter == 'u' || *letter == 'i')
                (void)fprintf(out, " %lld", (long long)field->integer);
            else if (*letter == 'f' || *letter == 'd')
                (void)fprintf(out, " %g", field->real);
            else if (*letter == 't' && *field->text)
                (void)fprintf(out, " %s", field->text);
            else if (*letter == 'b' && kind == STN_TRACE_GATE)
                write_gate(out, field->block.bytes, field->block.size);
            else if (kind == STN_TRACE_VERDICTS)
                write_verdicts(
                    out, (stn_reader){.bytes = field->block.bytes, .size = field->block.size});
        }
        (void)fputc('\n', out);
    }
    assert_int_equal(fclose(out), 0);
    const char *lasting = test_format("%s", text);
    free(text);
    return lasting;
}

size_t count_of(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)) != NULL; text++)
        count++;
    return count;
}

bool holds_text(const kept_trace *kept, const char *text) {
    size_t size = strlen(text) + 1;
    for (size_t at = 0; at + size <= kept->size; at++)
        if (memcmp(kept->bytes + at, text, size) == 0)
            return true;
    return false;
}
