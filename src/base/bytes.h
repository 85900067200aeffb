/* Byte streams that are the same on every platform. A failure sticks, so check once at the end. */
#ifndef STN_BYTES_H
#define STN_BYTES_H

#include <math.h>
#include <stance/base.h>
#include <string.h>

/* Set `allocator` and it gathers the bytes. Set `hash_only` instead and it keeps only a running
 * hash of the values, never allocating: one routine then serves for both saving and hashing. */
typedef struct {
    const stance_allocator *allocator;
    bool hash_only, failed;
    bool timeless, with_gaits; /* for stance_stage_hash_timeless */
    uint64_t hash;
    uint8_t *bytes;
    size_t size, capacity;
    /* Optional, with `hash_only`. The values are put on this tape, and mixed into `hash` only when
     * it is full, so that the caller can mix the ends of several tapes side by side. */
    uint64_t *tape, *tape_at, *tape_end;
} stn_writer;

void stn_write_bytes(stn_writer *writer, const void *bytes, size_t size);

enum { STN_WRITE_LEB128 = 0 };

/* `size` bytes, low first, or else STN_WRITE_LEB128. */
void stn_write_off_tape(stn_writer *writer, uint64_t value, size_t size);

static inline void stn_write_number(stn_writer *writer, uint64_t value, size_t size) {
    if (writer->tape_at != writer->tape_end)
        *writer->tape_at++ = value;
    else
        stn_write_off_tape(writer, value, size);
}

static inline void stn_write_u32(stn_writer *writer, uint32_t value) {
    stn_write_number(writer, value, 4);
}

static inline void stn_write_u64(stn_writer *writer, uint64_t value) {
    stn_write_number(writer, value, 8);
}

static inline void stn_write_uint(stn_writer *writer, uint64_t value) {
    stn_write_number(writer, value, STN_WRITE_LEB128);
}

/* Zigzag, then LEB128. */
static inline void stn_write_int(stn_writer *writer, int64_t value) {
    uint64_t doubled = (uint64_t)value << 1;
    stn_write_uint(writer, value < 0 ? ~doubled : doubled);
}

/* Every NaN is written as the same one. */
static inline void stn_write_float(stn_writer *writer, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    stn_write_u32(writer, isnan(value) ? 0x7fc00000U : bits);
}

static inline void stn_write_double(stn_writer *writer, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    stn_write_u64(writer, isnan(value) ? 0x7ff8000000000000U : bits);
}

/* A count that only ever rises, and that matters only for telling things apart. */
static inline void stn_write_serial(stn_writer *writer, uint64_t serial) {
    stn_write_uint(writer, writer->timeless ? 0 : serial);
}

/* Seconds that go round. A timeless hash passes over what rounding adds on each round. */
static inline void stn_write_phase(stn_writer *writer, double seconds) {
    stn_write_double(writer, writer->timeless ? floor(seconds * 1e5 + 0.5) : seconds);
}

/* The size, then the bytes. Text also has its zero byte, so that it is read in place. */
void stn_write_block(stn_writer *writer, const void *bytes, size_t size);
void stn_write_text(stn_writer *writer, const char *text);
void stn_writer_release(stn_writer *writer);
/* A sink that adds to the writer. */
stance_sink stn_writer_sink(stn_writer *writer);

/* After a failure every read gives zero, "" or NULL. */
typedef struct {
    const uint8_t *bytes;
    size_t size, at;
    bool failed;
} stn_reader;

const void *stn_read_bytes(stn_reader *reader, size_t size);
uint32_t stn_read_u32(stn_reader *reader);
uint64_t stn_read_u64(stn_reader *reader);
uint64_t stn_read_uint(stn_reader *reader);
int64_t stn_read_int(stn_reader *reader);
/* An unsigned number that fails the reader when it is above `most`. */
uint32_t stn_read_up_to(stn_reader *reader, uint32_t most);
/* A number of items to follow, which fails when it exceeds the bytes that are left. */
uint32_t stn_read_count(stn_reader *reader);
float stn_read_float(stn_reader *reader);
double stn_read_double(stn_reader *reader);
const void *stn_read_block(stn_reader *reader, size_t *size);
const char *stn_read_text(stn_reader *reader); /* checked to be UTF-8 */

/* Not cryptographic. Saves and random streams depend on these exact functions. */
static inline uint64_t stn_hash_mix(uint64_t hash, uint64_t value) {
    uint64_t mixed = (hash ^ value) + 0x9e3779b97f4a7c15U + (hash << 6);
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebU;
    return mixed ^ mixed >> 31;
}

uint64_t stn_hash_bytes(uint64_t hash, const void *bytes, size_t size);

#endif
