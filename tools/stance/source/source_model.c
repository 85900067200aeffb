#include "source/source.h"

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"

#include <stance/figure.h>
#include <stance/gltf.h>
#include <string.h>

static size_t folder_size(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

/* A file named "figure" wins over the built-in one. */
static bool means_the_figure(const cli_source *source, const char *path) {
    size_t folder = folder_size(source->desc.path);
    const char *name = strncmp(path, source->desc.path, folder) == 0 ? path + folder : path;
    return strcmp(name, "figure") == 0 && !cli_files_have(source->desc.files, path);
}

#ifdef STANCE_HAS_GLTF

enum { MOST_MODEL_BYTES = 1 << 30 };

typedef struct {
    cli_files *files;
    const char *folder;
    char refusal[STN_ERROR_SIZE];
} buffer_reader;

static bool read_buffer(const char *path, bool outside, stance_sink sink, void *data) {
    buffer_reader *reader = data;
    cli_file file;
    if (outside)
        stn_set_error("\"%s\" is outside the model's folder; move it there", path);
    else if ((reader->files->unpacked || stn_file_check_inside(reader->folder, path).ok) &&
             cli_files_read(reader->files, path, MOST_MODEL_BYTES, &file))
        return sink.write(file.bytes, file.size, sink.data);
    stn_text_copy(reader->refusal, sizeof reader->refusal, stance_last_error());
    return false;
}

static stance_rig *load_gltf(cli_source *source, const char *path) {
    buffer_reader reader = {.files = source->desc.files,
                            .folder =
                                stn_arena_copy(&source->arena, &cli_heap, path, folder_size(path))};
    cli_file file;
    if (!reader.folder || !cli_files_read(reader.files, path, MOST_MODEL_BYTES, &file))
        return NULL;
    stance_gltf_desc desc = {
        .bytes = file.bytes, .size = file.size, .read = read_buffer, .read_data = &reader};
    stance_rig *rig = stance_gltf_load(path, &desc);
    if (!rig && reader.refusal[0])
        stn_set_error("%s: %s", path, reader.refusal);
    return rig;
}

#else

static stance_rig *load_gltf(cli_source *source, const char *path) {
    (void)source;
    stn_set_error("%s: this program was built without Jansson, so it cannot read glTF", path);
    return NULL;
}

#endif

stance_rig *cli_source_load_model(const char *path, void *source) {
    return means_the_figure(source, path) ? stance_figure_create(NULL) : load_gltf(source, path);
}
