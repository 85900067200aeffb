/* The rigs of one load. Each set of files is read and baked once. */
#include "anim/rig/holds.h"
#include "anim/rig/rig_copy.h"
#include "base/bytes.h"
#include "base/text.h"
#include "base/warning.h"

#include <stance/binding.h>
#include <stance/figure.h>
#include <string.h>

typedef struct {
    stance_rig *rig;
    const char *key; /* of the files, for a rig that is kept as they gave it; otherwise NULL */
    bool shared;
} cached_rig;

struct stance_rig_cache {
    stance_rig_cache_desc desc;
    cached_rig *rigs;
    uint32_t count, capacity;
    stn_arena arena;
};

/* The script's own sources, and then the host's. */
typedef struct {
    stance_rig_cache *cache;
    stance_clip_sources sources[2];
    bool *mapped;     /* by mapping: it has found its joint */
    const char *path; /* of the file in hand */
    stance_rig_culprit culprit;
} rig_assembly;

stance_rig_cache *stance_rig_cache_create(const stance_rig_cache_desc *desc) {
    if (!desc || !desc->load_model) {
        (void)stn_fault(NULL, STANCE_BAD_ARGUMENT, "a rig cache needs a way to load models");
        return NULL;
    }
    stance_rig_cache *cache = stn_allocate(&desc->allocator, 1, sizeof *cache);
    if (cache)
        cache->desc = *desc;
    return cache;
}

void stance_rig_cache_destroy(stance_rig_cache *cache) {
    if (!cache)
        return;
    stance_allocator allocator = cache->desc.allocator;
    for (uint32_t i = 0; i < cache->count; i++)
        stance_rig_destroy(cache->rigs[i].rig);
    stn_release(&allocator, cache->rigs);
    stn_arena_release(&cache->arena, &allocator);
    stn_release(&allocator, cache);
}

static size_t count_bone_mappings(const rig_assembly *assembly) {
    return assembly->sources[0].bone_count + assembly->sources[1].bone_count;
}

static const stance_bone_mapping *bone_mapping_at(const rig_assembly *assembly, size_t index) {
    size_t own = assembly->sources[0].bone_count;
    return index < own ? &assembly->sources[0].bones[index]
                       : &assembly->sources[1].bones[index - own];
}

static bool apply_bone_mappings(rig_assembly *assembly, stance_rig *rig) {
    for (size_t i = 0; i < count_bone_mappings(assembly); i++) {
        const stance_bone_mapping *mapping = bone_mapping_at(assembly, i);
        bool applies = mapping->path
                           ? strcmp(mapping->path, assembly->path) == 0
                           : !*mapping->joint || stance_rig_find_joint(rig, mapping->joint) >= 0;
        assembly->mapped[i] |= applies;
        if (applies && !stance_rig_map_bone(rig, mapping->bone, mapping->joint).ok) {
            assembly->culprit = (stance_rig_culprit){.bone = mapping};
            return false;
        }
    }
    return true;
}

static bool check_mappings_applied(rig_assembly *assembly) {
    for (size_t i = 0; i < count_bone_mappings(assembly); i++) {
        const stance_bone_mapping *mapping = bone_mapping_at(assembly, i);
        if (assembly->mapped[i])
            continue;
        if (mapping->path)
            stn_set_error("\"%s\" is neither the model nor a file of its clips", mapping->path);
        else
            stn_set_error("neither the model nor a file of its clips has a joint named \"%s\"",
                          mapping->joint);
        assembly->culprit = (stance_rig_culprit){.bone = mapping};
        return false;
    }
    return true;
}

static stance_rig *load_assembly_file(rig_assembly *assembly, const char *path, const char *what) {
    const stance_rig_cache_desc *desc = &assembly->cache->desc;
    assembly->path = path;
    stn_clear_error();
    stance_rig *rig =
        strcmp(path, STANCE_FIGURE_FIGHT) == 0
            ? stance_figure_create_fight(&(stance_figure_desc){.allocator = desc->allocator})
            : desc->load_model(path, desc->model_data);
    if (rig && apply_bone_mappings(assembly, rig))
        return rig;
    if (rig)
        stance_rig_destroy(rig);
    else if (strstr(stn_error_text, path))
        stn_set_error("cannot load the %s: %s", what, stn_error_text);
    else
        stn_set_error("cannot load the %s \"%s\"%s%s", what, path, *stn_error_text ? ": " : "",
                      stn_error_text);
    return NULL;
}

static void warn_of_clip_file(const char *message, void *data) {
    const rig_assembly *assembly = data;
    const stance_rig_cache_desc *desc = &assembly->cache->desc;
    stn_warn(desc->on_warning, desc->warning_data, "%s: %s", assembly->path, message);
}

static bool add_assembly_clips(rig_assembly *assembly, stance_rig *rig,
                               const stance_clip_file *file) {
    assembly->culprit = (stance_rig_culprit){.file = file};
    stance_rig *source = load_assembly_file(assembly, file->path, "clips");
    if (!source)
        return false;
    stance_clips_desc desc = {file->name, warn_of_clip_file, assembly};
    bool added = stance_rig_add_clips(rig, source, &desc).ok;
    if (!added)
        stn_set_error("%s: %s", file->path, stance_last_error());
    stance_rig_destroy(source);
    return added;
}

static stance_rig *assemble_rig(rig_assembly *assembly, const char *model) {
    stance_rig_cache *cache = assembly->cache;
    assembly->mapped = stn_arena_allocate(&cache->arena, &cache->desc.allocator,
                                          count_bone_mappings(assembly) + 1, sizeof(bool));
    stance_rig *rig = assembly->mapped ? load_assembly_file(assembly, model, "model") : NULL;
    bool sound = rig != NULL;
    for (const stance_clip_sources *list = assembly->sources; list < assembly->sources + 2; list++)
        for (size_t i = 0; sound && i < list->file_count; i++)
            sound = add_assembly_clips(assembly, rig, &list->files[i]);
    if (sound && check_mappings_applied(assembly))
        return rig;
    stance_rig_destroy(rig);
    return NULL;
}

static void write_key_text(stn_writer *writer, char mark, const char *text) {
    const char marks[] = {'\1', mark};
    stn_write_bytes(writer, marks, sizeof marks);
    if (text)
        stn_write_bytes(writer, text, strlen(text));
}

static const char *make_files_key(stance_rig_cache *cache, const char *model,
                                  const stance_clip_sources *own) {
    stn_writer writer = {.allocator = &cache->desc.allocator};
    write_key_text(&writer, 'm', model);
    for (size_t i = 0; i < own->file_count; i++) {
        write_key_text(&writer, 'f', own->files[i].path);
        write_key_text(&writer, 'n', own->files[i].name);
    }
    for (size_t i = 0; i < own->bone_count; i++) {
        write_key_text(&writer, 'b', own->bones[i].bone);
        write_key_text(&writer, 'j', own->bones[i].joint);
        write_key_text(&writer, 'p', own->bones[i].path);
    }
    const char *key = writer.failed ? NULL
                                    : stn_arena_copy(&cache->arena, &cache->desc.allocator,
                                                     writer.bytes, writer.size);
    stn_writer_release(&writer);
    return key;
}

static bool clip_sources_are_sound(const stance_clip_sources *sources) {
    for (size_t i = 0; i < sources->file_count; i++)
        if (!sources->files || !sources->files[i].path)
            return false;
    for (size_t i = 0; i < sources->bone_count; i++)
        if (!sources->bones || !sources->bones[i].bone || !sources->bones[i].joint)
            return false;
    return true;
}

/* The first to ask gets the very rig that the host made, and the cache keeps a copy of it. */
static stance_rig *open_cached_rig(rig_assembly *assembly, const char *model) {
    stance_rig_cache *cache = assembly->cache;
    const char *key = make_files_key(cache, model, &assembly->sources[0]);
    if (!key || !stn_reserve(&cache->desc.allocator, &cache->rigs, &cache->capacity,
                             (size_t)cache->count + 2, sizeof *cache->rigs))
        return NULL;
    for (uint32_t i = 0; i < cache->count; i++)
        if (cache->rigs[i].key && strcmp(cache->rigs[i].key, key) == 0)
            return stance_rig_copy(cache->rigs[i].rig);
    stance_rig *rig = assemble_rig(assembly, model);
    stance_rig *kept = rig ? stance_rig_copy(rig) : NULL;
    if (kept)
        cache->rigs[cache->count++] = (cached_rig){kept, key, false};
    else
        stance_rig_destroy(rig);
    return kept ? rig : NULL;
}

stance_rig *stance_rig_cache_open(stance_rig_cache *cache, const char *model,
                                  const stance_clip_sources *sources, stance_rig_culprit *culprit) {
    rig_assembly assembly = {.cache = cache};
    if (sources)
        assembly.sources[0] = *sources;
    if (cache)
        assembly.sources[1] = cache->desc.clips;
    stance_rig *rig = NULL;
    if (cache && model && clip_sources_are_sound(&assembly.sources[0]) &&
        clip_sources_are_sound(&assembly.sources[1]))
        rig = open_cached_rig(&assembly, model);
    else
        (void)stn_fault(NULL, STANCE_BAD_ARGUMENT,
                        "opening a rig needs a cache, a model, a path for each file of clips, and "
                        "a bone and a joint for each mapping");
    if (rig)
        cache->rigs[cache->count++] = (cached_rig){.rig = stn_rig_add_owner(rig)};
    if (culprit)
        *culprit = rig ? (stance_rig_culprit){0} : assembly.culprit;
    return rig;
}

const char *stance_rig_stem(const stance_rig *rig) {
    return rig && rig->stem ? rig->stem : "";
}

stance_rig *stance_rig_cache_share(stance_rig_cache *cache, stance_rig *rig) {
    for (uint32_t i = 0; cache && rig && i < cache->count; i++) {
        cached_rig *cached = &cache->rigs[i];
        if (cached->rig == rig) {
            cached->shared = true;
        } else if (cached->shared && stn_rig_copies_agree(cached->rig, rig)) {
            stance_rig_destroy(rig);
            return stn_rig_add_owner(cached->rig);
        }
    }
    return rig;
}
