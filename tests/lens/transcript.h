/* A sink that keeps a trace, and the trace as lines such as `LOCKED 2 commit`. */
#ifndef TEST_TRANSCRIPT_H
#define TEST_TRANSCRIPT_H

#include "support/command.h"

#include <stance/trace.h>

typedef struct {
    uint8_t bytes[1 << 20];
    size_t size;
    bool broken; /* refuses every write */
} kept_trace;

/* Empties it first. */
stance_trace_desc keep_in(kept_trace *kept);

/* A chart is given by its number alone, and verdicts as `rule:verdict/clauses`. */
const char *transcribe(const void *bytes, size_t size);
#define transcript_of(kept) transcribe((kept)->bytes, (kept)->size)

size_t count_of(const char *text, const char *part);
bool holds_text(const kept_trace *kept, const char *text);

#endif
