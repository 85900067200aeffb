#include "import/gltf/uri.h"

#include "base/bytes.h"
#include "base/file.h"
#include "base/text.h"

#include <string.h>

typedef struct {
    const char *path;   /* decoded, and joined to the folder unless it is absolute or a URL */
    const char *folder; /* "" or ending in a separator */
    bool outside;
} gltf_location;

static int digit_in(const char *digits, char character) {
    const char *found = character ? strchr(digits, character) : NULL;
    return found ? (int)(found - digits) : -1;
}

static int hex_digit(char character) {
    int digit = digit_in("0123456789abcdefABCDEF", character);
    return digit > 15 ? digit - 6 : digit;
}

/* A percent sign that starts no escape stands for itself, as careless exporters mean it to. */
static size_t decode_percents(const char *text, size_t size, char *decoded) {
    size_t count = 0;
    for (size_t at = 0; at < size; at++) {
        int high = text[at] == '%' ? hex_digit(text[at + 1]) : -1;
        int low = high >= 0 ? hex_digit(text[at + 2]) : -1;
        decoded[count++] = (char)(low >= 0 ? high * 16 + low : text[at]);
        at += low >= 0 ? 2 : 0;
    }
    return count;
}

static int base64_digit(char character) {
    if (character >= 'A' && character <= 'Z')
        return character - 'A';
    if (character >= 'a' && character <= 'z')
        return character - 'a' + 26;
    if (character >= '0' && character <= '9')
        return character - '0' + 52;
    int symbol = digit_in("+/-_", character);
    return symbol < 0 ? -1 : 62 + symbol % 2;
}

static bool decode_base64_in_place(char *text, size_t *size) {
    size_t count = 0;
    uint32_t bits = 0;
    int bit_count = 0;
    for (size_t at = 0; at < *size; at++) {
        int digit = base64_digit(text[at]);
        if (digit < 0 && digit_in("= \t\r\n", text[at]) < 0)
            return false;
        if (digit < 0)
            continue;
        bits = bits << 6 | (uint32_t)digit;
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            text[count++] = (char)(bits >> bit_count);
        }
    }
    *size = count;
    return true;
}

bool stn_gltf_is_data_uri(gltf_value uri) {
    return json_string_length(uri.json) >= 5 &&
           stn_text_equal_folded(json_string_value(uri.json), 5, "data:", 5);
}

static gltf_buffer decode_data_uri(gltf_model *model, gltf_value uri) {
    const char *text = json_string_value(uri.json);
    const char *comma = strchr(text, ',');
    if (!comma) {
        stn_gltf_refuse(model, STANCE_BAD_FILE, &uri, "the data URI has no comma");
        return (gltf_buffer){0};
    }
    size_t size = json_string_length(uri.json) - (size_t)(comma + 1 - text);
    char *bytes = stn_gltf_allocated(model, stn_allocate(&model->desc.allocator, size, 1));
    if (!bytes)
        return (gltf_buffer){0};
    size = decode_percents(comma + 1, size, bytes);
    bool base64 = comma - text >= 7 && stn_text_equal_folded(comma - 7, 7, ";base64", 7);
    if (base64 && !decode_base64_in_place(bytes, &size))
        stn_gltf_refuse(model, STANCE_BAD_FILE, &uri, "the data URI is not valid base64");
    return (gltf_buffer){{(const uint8_t *)bytes, size}, bytes};
}

/* Windows ignores dots and spaces at the end of a name, so ".. " climbs too. */
static bool climbs_out(const char *path) {
    long depth = 0;
    while (*path && depth >= 0) {
        size_t length = strcspn(path, "/");
        if (strspn(path, ". ") < length)
            depth++;
        else if (strncmp(path, "..", 2) == 0)
            depth--;
        path += length + (path[length] == '/');
    }
    return depth < 0;
}

static bool locate(gltf_model *model, gltf_value uri, gltf_location *location) {
    const char *text = json_string_value(uri.json);
    size_t size = json_string_length(uri.json);
    size_t folder_size = model->path ? strlen(model->path) : 0;
    while (folder_size > 0 && !strchr(STN_PATH_SEPARATORS, model->path[folder_size - 1]))
        folder_size--;
    char *folder = stn_gltf_scratch(model, 2 * folder_size + size + 2, 1);
    if (!folder)
        return false;
    char *joined = folder + folder_size + 1;
    char *name = joined + folder_size;
    if (folder_size > 0) {
        memcpy(folder, model->path, folder_size);
        memcpy(joined, model->path, folder_size);
    }
    size = decode_percents(text, size, name);
    if (size == 0 || strlen(name) != size)
        return gltf_damaged(model, &uri, "is not a file name");
    for (char *slash = strchr(name, '\\'); slash; slash = strchr(slash, '\\'))
        *slash = '/';
    if (text[strcspn(text, ":/")] == ':')
        *location = (gltf_location){text, folder, true};
    else if (name[0] == '/' || name[1] == ':')
        *location = (gltf_location){name, folder, true};
    else
        *location = (gltf_location){joined, folder, climbs_out(name)};
    if (model->desc.read)
        return true;
    if (!location->outside && model->path)
        return true;
    return stn_gltf_refuse(
        model, STANCE_UNSUPPORTED, &uri, "\"%s\" %s", text,
        location->outside ? "is outside the model's folder; move it there, or give a read callback"
                          : "is another file; give the model's path, or a read callback");
}

bool stn_gltf_check_uri(gltf_model *model, gltf_value uri) {
    gltf_location location;
    return stn_gltf_is_data_uri(uri) || locate(model, uri, &location);
}

typedef struct {
    stn_writer writer;
    size_t limit;
    bool too_large;
} gltf_download;

static bool gather_download(const void *bytes, size_t size, void *data) {
    gltf_download *download = data;
    download->too_large |= size > download->limit - download->writer.size;
    if (!download->too_large)
        stn_write_bytes(&download->writer, bytes, size);
    return !download->too_large && !download->writer.failed;
}

static gltf_buffer ask_the_game(gltf_model *model, gltf_value uri, gltf_location location,
                                size_t limit) {
    gltf_download download = {.writer.allocator = &model->desc.allocator, .limit = limit};
    bool given = model->desc.read(location.path, location.outside,
                                  (stance_sink){gather_download, &download}, model->desc.read_data);
    if (download.writer.failed)
        stn_gltf_allocated(model, NULL);
    else if (download.too_large)
        stn_gltf_refuse(model, STANCE_TOO_LARGE, &uri,
                        "the model's files are larger than the limit of %d MiB",
                        GLTF_MOST_BYTES >> 20);
    else if (!given)
        stn_gltf_refuse(model, STANCE_IO_ERROR, &uri, "the read callback did not give \"%s\"",
                        location.path);
    return (gltf_buffer){{download.writer.bytes, download.writer.size}, download.writer.bytes};
}

static gltf_buffer read_from_disk(gltf_model *model, gltf_value uri, gltf_location location,
                                  size_t limit) {
    char *bytes = NULL;
    size_t size = 0;
    stance_result result = stn_file_check_inside(location.folder, location.path);
    if (result.ok)
        result = stn_file_read(&model->desc.allocator, location.path, limit, &bytes, &size);
    if (!result.ok)
        stn_gltf_refuse(model, result.status, &uri, "%s", stance_last_error());
    return (gltf_buffer){{(const uint8_t *)bytes, size}, bytes};
}

gltf_buffer stn_gltf_fetch(gltf_model *model, gltf_value uri) {
    gltf_location location;
    if (stn_gltf_is_data_uri(uri))
        return decode_data_uri(model, uri);
    if (!locate(model, uri, &location))
        return (gltf_buffer){0};
    size_t limit = (size_t)(GLTF_MOST_BYTES - model->bytes_read);
    gltf_buffer buffer =
        (model->desc.read ? ask_the_game : read_from_disk)(model, uri, location, limit);
    model->bytes_read += buffer.content.size;
    return buffer;
}
