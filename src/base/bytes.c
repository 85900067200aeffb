#include "base/bytes.h"

#include "base/memory.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

/* These two are spelt out, so that compilers make one load of each. */
static uint64_t load_half(const uint8_t *b) {
    return (uint32_t)b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
}

static uint64_t load_word(const uint8_t *b) {
    return (uint64_t)b[0] | (uint64_t)b[1] << 8 | (uint64_t)b[2] << 16 | (uint64_t)b[3] << 24 |
           (uint64_t)b[4] << 32 | (uint64_t)b[5] << 40 | (uint64_t)b[6] << 48 |
           (uint64_t)b[7] << 56;
}

/* The bytes after the last whole word, and the size. */
static uint64_t load_tail(const uint8_t *bytes, size_t size) {
    const uint8_t *rest = size % 8 ? bytes + size / 8 * 8 : NULL;
    uint64_t tail = 0;
    /* Loads that overlap spare a loop whose length would be mispredicted. */
    if (size % 8 >= 4)
        tail = load_half(rest) | load_half(rest + size % 4) << 8 * (size % 4);
    else if (size % 8 > 0)
        tail = rest[0] | (uint64_t)rest[size % 4 / 2] << 8 * (size % 4 / 2) |
               (uint64_t)rest[size % 4 - 1] << 8 * (size % 4 - 1);
    return tail | (uint64_t)size << 56;
}

static void write_bytes_to_hash(stn_writer *writer, const uint8_t *bytes, size_t size) {
    for (size_t at = 0; size - at >= 8; at += 8)
        stn_write_u64(writer, load_word(bytes + at));
    stn_write_u64(writer, load_tail(bytes, size));
}

uint64_t stn_hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t at = 0; size - at >= 8; at += 8)
        hash = stn_hash_mix(hash, load_word((const uint8_t *)bytes + at));
    return stn_hash_mix(hash, load_tail(bytes, size));
}

void stn_write_bytes(stn_writer *writer, const void *bytes, size_t size) {
    if (writer->hash_only) {
        write_bytes_to_hash(writer, bytes, size);
        return;
    }
    if (writer->failed || size == 0)
        return;
    if (size > writer->capacity - writer->size) {
        size_t capacity = writer->capacity * 2 + size + 64;
        if (!stn_resize(writer->allocator, &writer->bytes, writer->size, capacity, 1)) {
            writer->failed = true;
            return;
        }
        writer->capacity = capacity;
    }
    memcpy(writer->bytes + writer->size, bytes, size);
    writer->size += size;
}

static void hash_off_tape(stn_writer *writer, uint64_t value) {
    for (const uint64_t *taped = writer->tape; taped != writer->tape_at; taped++)
        writer->hash = stn_hash_mix(writer->hash, *taped);
    writer->tape_at = writer->tape;
    writer->hash = stn_hash_mix(writer->hash, value);
}

void stn_write_off_tape(stn_writer *writer, uint64_t value, size_t size) {
    if (writer->hash_only) {
        hash_off_tape(writer, value);
        return;
    }
    /* Nearly always there is room to write in place. */
    uint8_t spare[10];
    bool in_place = !writer->failed && writer->capacity - writer->size >= sizeof spare;
    uint8_t *bytes = in_place ? writer->bytes + writer->size : spare;
    if (size == STN_WRITE_LEB128) {
        for (; value >= 0x80; value >>= 7)
            bytes[size++] = (uint8_t)(value | 0x80);
        bytes[size++] = (uint8_t)value;
    } else {
        for (size_t i = 0; i < size; i++)
            bytes[i] = (uint8_t)(value >> (8 * i));
    }
    if (in_place)
        writer->size += size;
    else
        stn_write_bytes(writer, spare, size);
}

void stn_write_block(stn_writer *writer, const void *bytes, size_t size) {
    stn_write_uint(writer, size);
    stn_write_bytes(writer, bytes, size);
}

void stn_write_text(stn_writer *writer, const char *text) {
    stn_write_block(writer, text, strlen(text) + 1);
}

static bool write_for_sink(const void *bytes, size_t size, void *data) {
    stn_writer *writer = data;
    stn_write_bytes(writer, bytes, size);
    return !writer->failed;
}

stance_sink stn_writer_sink(stn_writer *writer) {
    return (stance_sink){write_for_sink, writer};
}

void stn_writer_release(stn_writer *writer) {
    stn_release(writer->allocator, writer->bytes);
    *writer = (stn_writer){.allocator = writer->allocator};
}

const void *stn_read_bytes(stn_reader *reader, size_t size) {
    if (reader->failed || !reader->bytes || size > reader->size - reader->at) {
        reader->failed = true;
        return NULL;
    }
    reader->at += size;
    return reader->bytes + reader->at - size;
}

uint32_t stn_read_u32(stn_reader *reader) {
    const uint8_t *bytes = stn_read_bytes(reader, 4);
    return bytes ? (uint32_t)load_half(bytes) : 0;
}

uint64_t stn_read_u64(stn_reader *reader) {
    const uint8_t *bytes = stn_read_bytes(reader, 8);
    return bytes ? load_word(bytes) : 0;
}

uint64_t stn_read_uint(stn_reader *reader) {
    if (!reader->failed && reader->at < reader->size && reader->bytes[reader->at] < 0x80)
        return reader->bytes[reader->at++];
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        const uint8_t *byte = stn_read_bytes(reader, 1);
        if (!byte)
            break;
        value |= (uint64_t)(*byte & 0x7f) << shift;
        if (*byte < 0x80)
            return value;
    }
    reader->failed = true;
    return 0;
}

int64_t stn_read_int(stn_reader *reader) {
    uint64_t value = stn_read_uint(reader);
    int64_t half = (int64_t)(value >> 1);
    return value & 1 ? -half - 1 : half;
}

uint32_t stn_read_up_to(stn_reader *reader, uint32_t most) {
    uint64_t value = stn_read_uint(reader);
    if (value <= most)
        return (uint32_t)value;
    reader->failed = true;
    return 0;
}

uint32_t stn_read_count(stn_reader *reader) {
    uint32_t count = stn_read_up_to(reader, UINT32_MAX);
    if (count <= reader->size - reader->at)
        return count;
    reader->failed = true;
    return 0;
}

float stn_read_float(stn_reader *reader) {
    uint32_t bits = stn_read_u32(reader);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

double stn_read_double(stn_reader *reader) {
    uint64_t bits = stn_read_u64(reader);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

const void *stn_read_block(stn_reader *reader, size_t *size) {
    *size = stn_read_count(reader);
    return stn_read_bytes(reader, *size);
}

const char *stn_read_text(stn_reader *reader) {
    size_t size;
    const char *text = stn_read_block(reader, &size);
    if (text && size > 0 && memchr(text, '\0', size) == text + size - 1 &&
        stn_utf8_valid(text, size))
        return text;
    reader->failed = true;
    return "";
}
