#include "source/model.h"

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"

#include <stance/assimp.h>
#include <stance/binding.h>
#include <stance/figure.h>
#include <stance/gltf.h>
#include <stdio.h>
#include <string.h>

enum { MOST_MODEL_BYTES = 1 << 30 };

void cli_print_warning(const char *message, void *data) {
    (void)data;
    (void)fprintf(stderr, "warning: %s\n", message);
}

#ifdef STANCE_HAS_GLTF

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

static stance_rig *read_gltf(cli_files *files, const cli_file *file,
                             stance_warning_fn *on_warning) {
    const char *slash = strrchr(file->path, '/');
    size_t folder = slash ? (size_t)(slash - file->path) + 1 : 0;
    buffer_reader reader = {files, stn_arena_copy(&files->arena, &cli_heap, file->path, folder),
                            ""};
    stance_gltf_desc desc = {.bytes = file->bytes,
                             .size = file->size,
                             .read = read_buffer,
                             .read_data = &reader,
                             .on_warning = on_warning};
    stance_rig *rig = reader.folder ? stance_gltf_load(file->path, &desc) : NULL;
    if (!rig && reader.refusal[0])
        stn_set_error("%s: %s", file->path, reader.refusal);
    return rig;
}

#else

static stance_rig *read_gltf(cli_files *files, const cli_file *file,
                             stance_warning_fn *on_warning) {
    (void)files, (void)on_warning;
    stn_set_error("%s: this program was built without Jansson, so it cannot read glTF", file->path);
    return NULL;
}

#endif

static stance_rig *read_with_assimp(const cli_file *file, stance_warning_fn *on_warning) {
#ifdef STANCE_HAS_ASSIMP
    return stance_assimp_load(
        file->path,
        &(stance_assimp_desc){.bytes = file->bytes, .size = file->size, .on_warning = on_warning});
#else
    (void)on_warning;
    stn_set_error("%s: this program was built without Assimp, so it cannot read FBX or BVH",
                  file->path);
    return NULL;
#endif
}

static bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && stn_text_equal_folded(dot, strlen(dot), extension, strlen(extension));
}

stance_rig *cli_read_model(cli_files *files, const char *path, stance_warning_fn *on_warning) {
    if (strcmp(path, "figure") == 0 && !cli_files_have(files, path))
        return stance_figure_create(NULL);
    if (strcmp(path, STANCE_FIGURE_FIGHT) == 0)
        return stance_figure_create_fight(NULL);
    cli_file file;
    if (!cli_files_read(files, path, MOST_MODEL_BYTES, &file))
        return NULL;
    if (has_extension(path, ".fbx") || has_extension(path, ".bvh"))
        return read_with_assimp(&file, on_warning);
    return read_gltf(files, &file, on_warning);
}

bool cli_clip_sources(const cli_clip_options *options, stn_arena *arena,
                      stance_clip_sources *sources) {
    stance_clip_file *files =
        stn_arena_allocate(arena, &cli_heap, options->files.count + 1, sizeof *files);
    stance_bone_mapping *bones =
        stn_arena_allocate(arena, &cli_heap, options->bones.count + 1, sizeof *bones);
    if (!files || !bones)
        return false;
    *sources = (stance_clip_sources){files, options->files.count, bones, options->bones.count};
    for (size_t i = 0; i < sources->file_count; i++)
        files[i].path = options->files.items[i];
    for (size_t i = 0; i < sources->bone_count; i++) {
        const char *text = options->bones.items[i];
        size_t size = strcspn(text, "=");
        bones[i].bone = stn_arena_copy(arena, &cli_heap, text, size);
        bones[i].joint = text + size + (text[size] != '\0');
        if (!bones[i].bone)
            return false;
    }
    return true;
}

stance_rig *cli_assemble_model(stance_model_fn *load, void *data, const char *path,
                               const cli_clip_options *options) {
    if (options->files.count == 0 && options->bones.count == 0)
        return load(path, data);
    stn_arena arena = {0};
    stance_rig_cache_desc desc = {load, data, .on_warning = cli_print_warning};
    stance_rig_cache *cache =
        cli_clip_sources(options, &arena, &desc.clips) ? stance_rig_cache_create(&desc) : NULL;
    stance_rig *rig = cache ? stance_rig_cache_open(cache, path, NULL, NULL) : NULL;
    stance_rig_cache_destroy(cache);
    stn_arena_release(&arena, &cli_heap);
    return rig;
}

static stance_rig *read_from_disk(const char *path, void *data) {
    (void)data;
    cli_files files = {0};
    stance_rig *rig = cli_read_model(&files, path, cli_print_warning);
    cli_files_release(&files);
    return rig;
}

stance_rig *cli_load_model(const char *path, const cli_clip_options *options) {
    return cli_assemble_model(read_from_disk, NULL, path, options);
}
