#include "stage/world/fields.h"

#include "stage/world/body.h"
#include "stage/world/place.h"

void stn_write_vec3(stn_writer *writer, stance_vec3 value) {
    stn_write_float(writer, value.x);
    stn_write_float(writer, value.y);
    stn_write_float(writer, value.z);
}

stance_vec3 stn_read_vec3(stn_reader *reader) {
    stance_vec3 value;
    value.x = stn_read_float(reader);
    value.y = stn_read_float(reader);
    value.z = stn_read_float(reader);
    reader->failed |= !stn_vec3_is_finite(value);
    return value;
}

void stn_write_shape(stn_writer *writer, const stance_shape *shape) {
    stn_write_float(writer, shape->radius);
    stn_write_vec3(writer, shape->size);
    stn_write_vec3(writer, shape->offset);
    stn_write_uint(writer, stn_shape_options(shape));
}

stance_shape stn_read_shape(stn_reader *reader) {
    stance_shape shape;
    shape.radius = stn_read_float(reader);
    shape.size = stn_read_vec3(reader);
    shape.offset = stn_read_vec3(reader);
    uint32_t options = stn_read_up_to(reader, STN_SHAPE_PASSIVE | STN_SHAPE_SWEPT);
    shape.passive = options & STN_SHAPE_PASSIVE;
    shape.swept = options & STN_SHAPE_SWEPT;
    reader->failed |= !stn_shape_is_valid(&shape);
    return shape;
}

int32_t stn_read_int32(stn_reader *reader) {
    int64_t value = stn_read_int(reader);
    reader->failed |= value < INT32_MIN || value > INT32_MAX;
    return reader->failed ? 0 : (int32_t)value;
}

double stn_read_modest(stn_reader *reader) {
    double value = stn_read_double(reader);
    reader->failed |= !(fabs(value) <= FLT_MAX);
    return reader->failed ? 0 : value;
}

const char *stn_read_short_text(stn_reader *reader, size_t most) {
    const char *text = stn_read_text(reader);
    reader->failed |= strlen(text) > most;
    return reader->failed ? "" : text;
}

void stn_patch_size(stn_writer *writer, size_t at) {
    uint64_t size = writer->size - at - 4;
    writer->failed |= size >> 32 != 0;
    for (size_t i = 0; !writer->failed && i < 4; i++)
        writer->bytes[at + i] = (uint8_t)(size >> (8 * i));
}

stn_reader stn_read_sized(stn_reader *reader) {
    size_t size = stn_read_u32(reader);
    const uint8_t *bytes = stn_read_bytes(reader, size);
    return (stn_reader){.bytes = bytes, .size = bytes ? size : 0, .failed = !bytes};
}
