#include "import/assimp/scene.h"

#include "base/file.h"
#include "base/number.h"
#include "base/source.h"
#include "import/assimp/space.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <math.h>
#include <string.h>

enum { MOST_ASSIMP_BYTES = 1 << 30, DEEPEST_BVH = 1000 };

/* ---- The one file that Assimp may open ---- */

typedef struct {
    const char *name; /* its ending chooses the reader */
    const char *bytes;
    size_t size;
    const stance_allocator *allocator;
} only_file;

typedef struct {
    struct aiFile calls;
    const only_file *file;
    size_t at;
} open_file;

static size_t read_only_file(struct aiFile *calls, char *to, size_t size, size_t count) {
    open_file *open = (open_file *)calls;
    size_t left = size ? (open->file->size - open->at) / size : 0;
    count = count < left ? count : left;
    memcpy(to, open->file->bytes + open->at, count * size);
    open->at += count * size;
    return count;
}

static size_t tell_only_file(struct aiFile *calls) {
    return ((open_file *)calls)->at;
}

static size_t measure_only_file(struct aiFile *calls) {
    return ((open_file *)calls)->file->size;
}

static aiReturn seek_only_file(struct aiFile *calls, size_t offset, enum aiOrigin origin) {
    open_file *open = (open_file *)calls;
    size_t at = origin == aiOrigin_END ? open->file->size - offset : offset;
    at += origin == aiOrigin_CUR ? open->at : 0;
    if (at > open->file->size)
        return aiReturn_FAILURE;
    open->at = at;
    return aiReturn_SUCCESS;
}

static struct aiFile *open_only_file(struct aiFileIO *system, const char *path, const char *mode) {
    const only_file *file = (const only_file *)(void *)system->UserData;
    bool allowed = strcmp(path, file->name) == 0 && *mode == 'r';
    open_file *open = allowed ? stn_allocate(file->allocator, 1, sizeof *open) : NULL;
    if (!open)
        return NULL;
    *open = (open_file){{.ReadProc = read_only_file,
                         .TellProc = tell_only_file,
                         .FileSizeProc = measure_only_file,
                         .SeekProc = seek_only_file},
                        file,
                        0};
    return &open->calls;
}

static void close_only_file(struct aiFileIO *system, struct aiFile *calls) {
    stn_release(((const only_file *)(void *)system->UserData)->allocator, calls);
}

static stance_result import_scene(assimp_file *file, const char *bytes, size_t size,
                                  unsigned steps) {
    only_file only = {file->is_bvh ? "file.bvh" : "file.fbx", bytes, size, &file->desc.allocator};
    struct aiFileIO system = {open_only_file, close_only_file, (char *)&only};
    struct aiPropertyStore *options = aiCreatePropertyStore();
    /* Assimp's helper nodes for pivots give wrong poses. */
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 0);
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    file->scene = aiImportFileExWithProperties(only.name, steps, &system, options);
    aiReleasePropertyStore(options);
    if (file->scene && file->scene->mRootNode)
        return stn_ok();
    const char *cause = file->scene ? "it has no nodes" : aiGetErrorString();
    if (strncmp(cause, only.name, strlen(only.name)) == 0)
        cause += strlen(only.name) + strspn(cause + strlen(only.name), ": ");
    return stn_refuse(STANCE_BAD_FILE, "cannot be read as %s: %s", file->is_bvh ? "BVH" : "FBX",
                      cause);
}

/* ---- The format ---- */

static bool begins_with(const char *bytes, size_t size, const char *start) {
    return size >= strlen(start) && memcmp(bytes, start, strlen(start)) == 0;
}

/* Assimp goes down a tree by recursion, and takes the count of frames on trust. */
static stance_result check_text_file(const assimp_file *file, const stn_source *text) {
    int depth = 0;
    for (const char *at = text->text; *at && depth <= DEEPEST_BVH; at++)
        depth += (*at == '{') - (*at == '}');
    if (depth > DEEPEST_BVH)
        return stn_refuse(STANCE_TOO_LARGE, "its braces are more than %d deep", DEEPEST_BVH);
    const char *frames = file->is_bvh ? strstr(text->text, "Frames:") : NULL;
    double count = 0;
    if (frames)
        frames += strlen("Frames:") + strspn(frames + strlen("Frames:"), " \t");
    if (frames && stn_number_parse(frames, strlen(frames), &count) &&
        !(count >= 1 && count <= (double)strlen(frames) / 2))
        return stn_refuse(STANCE_BAD_FILE, "it says that it has %s frames, which it has not",
                          stn_number_text(count).text);
    return stn_ok();
}

static stance_result import_bytes(assimp_file *file, const char *bytes, size_t size,
                                  unsigned steps) {
    if (begins_with(bytes, size, "Kaydara FBX Binary"))
        return import_scene(file, bytes, size, steps);
    stn_source text;
    STN_TRY(stn_source_decode_leniently(&file->desc.allocator, file->path, bytes, size, &text));
    const char *start = text.text + strspn(text.text, " \t\n");
    file->is_bvh = begins_with(start, strlen(start), "HIERARCHY");
    stance_result result = file->is_bvh || strstr(start, "FBXHeaderExtension")
                               ? check_text_file(file, &text)
                               : stn_refuse(STANCE_BAD_FILE, "it is neither FBX nor BVH");
    if (result.ok)
        result = import_scene(file, text.text, text.size, steps);
    stn_source_release(&text, &file->desc.allocator);
    return result;
}

/* ---- Nodes ---- */

static stance_result list_node(assimp_file *file, const struct aiNode *node, int parent) {
    const stance_allocator *allocator = &file->desc.allocator;
    if (file->joint_count == STANCE_MAX_JOINTS)
        return stn_refuse(STANCE_TOO_LARGE, "a rig has at most %d joints", STANCE_MAX_JOINTS);
    if (!stn_reserve(allocator, &file->joints, &file->joint_capacity, file->joint_count + 1,
                     sizeof *file->joints) ||
        (stn_assimp_find_joint(file, &node->mName) < 0 &&
         !stn_names_add(&file->names, allocator, 0, node->mName.data, file->joint_count + 1)))
        return stn_out_of_memory();
    int joint = (int)file->joint_count++;
    file->joints[joint] = (assimp_joint){node, parent};
    for (unsigned i = 0; i < node->mNumChildren; i++)
        STN_TRY(list_node(file, node->mChildren[i], joint));
    return stn_ok();
}

int stn_assimp_find_joint(const assimp_file *file, const struct aiString *name) {
    return (int)stn_names_find(&file->names, 0, name->data, strlen(name->data)) - 1;
}

stance_result stn_assimp_open(assimp_file *file, const char *path, const stance_assimp_desc *desc,
                              unsigned steps) {
    *file = (assimp_file){.path = path ? path : "model"};
    if (desc)
        file->desc = *desc;
    desc = &file->desc;
    stn_clear_error();
    if ((!path && !desc->bytes) || !(desc->unit >= 0 && isfinite(desc->unit)))
        return stn_fault((&(stn_faults){desc->on_fault, desc->fault_data}), STANCE_BAD_ARGUMENT,
                         "it needs a path or bytes, and a unit that is finite and not negative");
    char *read = NULL;
    size_t size = desc->size;
    if (!desc->bytes)
        STN_TRY(stn_file_read(&desc->allocator, path, MOST_ASSIMP_BYTES, &read, &size));
    stance_result result = import_bytes(file, read ? read : desc->bytes, size, steps);
    stn_release(&desc->allocator, read);
    STN_TRY(result);
    STN_TRY(list_node(file, file->scene->mRootNode, -1));
    return stn_assimp_find_unit(file);
}

void stn_assimp_close(assimp_file *file, stance_result result) {
    if (!result.ok && !begins_with(stance_last_error(), strlen(stance_last_error()), file->path))
        stn_set_error("%s: %s", file->path, stance_last_error());
    if (file->desc.status)
        *file->desc.status = result.status;
    aiReleaseImport(file->scene);
    stn_release(&file->desc.allocator, file->joints);
    stn_names_release(&file->names, &file->desc.allocator);
    stn_arena_release(&file->arena, &file->desc.allocator);
}
