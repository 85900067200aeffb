#include "base/bytes.h"

#include "base/memory.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

static uint64_t load_low_first(const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; bytes && i < size; i++)
        value |= (uint64_t)bytes[i] << (8 * i);
    return value;
}

uint64_t stn_hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    const uint8_t *data = bytes;
    size_t at = 0;
    for (; size - at >= 8; at += 8)
        hash = stn_hash_mix(hash, load_low_first(data + at, 8));
    uint64_t tail = at < size ? load_low_first(data + at, size - at) : 0;
    return stn_hash_mix(hash, tail | (uint64_t)size << 56);
}

void stn_write_bytes(stn_writer *writer, const void *bytes, size_t size) {
    if (writer->hash_only) {
        writer->hash = stn_hash_bytes(writer->hash, bytes, size);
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

static void write_low_first(stn_writer *writer, uint64_t value, size_t size) {
    if (writer->hash_only) {
        writer->hash = stn_hash_mix(writer->hash, value);
        return;
    }
    uint8_t bytes[8];
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(value >> (8 * i));
    stn_write_bytes(writer, bytes, size);
}

void stn_write_u32(stn_writer *writer, uint32_t value) {
    write_low_first(writer, value, 4);
}

void stn_write_u64(stn_writer *writer, uint64_t value) {
    write_low_first(writer, value, 8);
}

void stn_write_uint(stn_writer *writer, uint64_t value) {
    if (writer->hash_only) {
        writer->hash = stn_hash_mix(writer->hash, value);
        return;
    }
    uint8_t bytes[10];
    size_t size = 0;
    for (; value >= 0x80; value >>= 7)
        bytes[size++] = (uint8_t)(value | 0x80);
    bytes[size++] = (uint8_t)value;
    stn_write_bytes(writer, bytes, size);
}

void stn_write_int(stn_writer *writer, int64_t value) {
    uint64_t doubled = (uint64_t)value << 1;
    stn_write_uint(writer, value < 0 ? ~doubled : doubled);
}

void stn_write_float(stn_writer *writer, float value) {
    uint32_t bits = 0x7fc00000U;
    if (!isnan(value))
        memcpy(&bits, &value, sizeof bits);
    stn_write_u32(writer, bits);
}

void stn_write_double(stn_writer *writer, double value) {
    uint64_t bits = 0x7ff8000000000000U;
    if (!isnan(value))
        memcpy(&bits, &value, sizeof bits);
    stn_write_u64(writer, bits);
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
    return (uint32_t)load_low_first(stn_read_bytes(reader, 4), 4);
}

uint64_t stn_read_u64(stn_reader *reader) {
    return load_low_first(stn_read_bytes(reader, 8), 8);
}

uint64_t stn_read_uint(stn_reader *reader) {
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
