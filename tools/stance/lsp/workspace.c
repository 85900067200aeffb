#include "lsp/workspace.h"

#include "base/error.h"
#include "base/file.h"
#include "base/source.h"
#include "source/model.h"

#include <ctype.h>
#include <stance/clips.h>
#include <stdlib.h>
#include <sys/stat.h>

#define FILE_SCHEME "file://"

bool lsp_workspace_open(lsp_workspace *workspace) {
    workspace->documents = json_object();
    workspace->included = json_object();
    workspace->published = json_object();
    return workspace->documents && workspace->included && workspace->published;
}

static void release_model(lsp_model *model) {
    free(model->path);
    stance_rig_destroy(model->rig);
    *model = (lsp_model){0};
}

void lsp_workspace_release(lsp_workspace *workspace) {
    json_decref(workspace->documents);
    json_decref(workspace->included);
    json_decref(workspace->published);
    for (size_t i = 0; i < LSP_MOST_MODELS_KEPT; i++)
        release_model(&workspace->models[i]);
}

char *lsp_path_of(const char *uri) {
    bool is_file = strncmp(uri, FILE_SCHEME "/", strlen(FILE_SCHEME "/")) == 0;
    char *path = stn_allocate(&cli_heap, strlen(uri) + 1, 1);
    uri += is_file ? strlen(FILE_SCHEME) : 0;
    for (char *to = path; path && *uri; to++) {
        if (is_file && uri[0] == '%' && isxdigit((unsigned char)uri[1]) &&
            isxdigit((unsigned char)uri[2])) {
            *to = (char)strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16);
            uri += 3;
        } else {
            *to = *uri++;
        }
    }
    return path;
}

json_t *lsp_uri_of(const lsp_workspace *workspace, const char *path) {
    json_t *known = json_object_get(json_object_get(workspace->documents, path), "uri");
    if (known)
        return json_incref(known);
    stn_writer uri = {.allocator = &cli_heap};
    stn_write_bytes(&uri, FILE_SCHEME, strlen(FILE_SCHEME));
    for (; *path; path++) {
        char escape[sizeof "%00"];
        bool is_plain = isalnum((unsigned char)*path) || strchr("/-._~", *path);
        (void)snprintf(escape, sizeof escape, "%%%02X", (unsigned char)*path);
        stn_write_bytes(&uri, is_plain ? path : escape, is_plain ? 1 : strlen(escape));
    }
    json_t *text = json_stringn((const char *)uri.bytes, uri.size);
    stn_writer_release(&uri);
    return text;
}

static json_t *open_text(const lsp_workspace *workspace, const char *path) {
    return json_object_get(json_object_get(workspace->documents, path), "text");
}

const char *lsp_text_of(const lsp_workspace *workspace, const char *path) {
    json_t *text = open_text(workspace, path);
    text = text ? text : json_object_get(workspace->included, path);
    return text ? json_string_value(text) : "";
}

/* A half-typed path may name a pipe or a device, which would never finish being read. */
static bool can_be_read(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || S_ISREG(status.st_mode))
        return true;
    stn_set_error("%s: it is not a plain file", path);
    return false;
}

static json_t *read_text(const char *path) {
    char *bytes = NULL;
    size_t size = 0;
    stn_source source;
    json_t *text = NULL;
    if (can_be_read(path) &&
        stn_file_read(&cli_heap, path, STANCE_MAX_SCRIPT_SIZE, &bytes, &size).ok &&
        stn_source_decode(&cli_heap, path, bytes, size, &source).ok) {
        text = json_stringn(source.text, source.size);
        stn_source_release(&source, &cli_heap);
    }
    stn_release(&cli_heap, bytes);
    return text;
}

static bool read_included(const char *path, stance_sink sink, void *data) {
    lsp_workspace *workspace = data;
    json_t *text = json_incref(open_text(workspace, path));
    text = text ? text : read_text(path);
    return text && json_object_set_new_nocheck(workspace->included, path, text) == 0 &&
           sink.write(json_string_value(text), json_string_length(text), sink.data);
}

/* Every key press loads the script again, so a model is read only when its file has changed. */
static stance_rig *load_kept_model(const char *path, void *data) {
    lsp_workspace *workspace = data;
    uint64_t stamp = cli_file_stamp(path);
    for (const lsp_model *kept = workspace->models; kept < workspace->models + LSP_MOST_MODELS_KEPT;
         kept++)
        if (kept->path && kept->stamp == stamp && strcmp(kept->path, path) == 0)
            return stance_rig_copy(kept->rig);
    cli_files files = {0};
    stance_rig *rig = strcmp(path, "figure") == 0 || can_be_read(path)
                          ? cli_read_model(&files, path, NULL)
                          : NULL;
    cli_files_release(&files);
    if (!rig)
        return NULL;
    lsp_model *slot = &workspace->models[workspace->models_read++ % LSP_MOST_MODELS_KEPT];
    release_model(slot);
    *slot = (lsp_model){strdup(path), stamp, rig};
    return stance_rig_copy(rig);
}

/* Only the game knows its functions. */
static bool allow_any_function(stance_script_function *function, void *data) {
    (void)function, (void)data;
    return true;
}

stance_script_desc lsp_describe(lsp_workspace *workspace, const char *path) {
    (void)json_object_clear(workspace->included);
    return (stance_script_desc){.file = path,
                                .find_function = allow_any_function,
                                .load_model = load_kept_model,
                                .model_data = workspace,
                                .model = workspace->model,
                                .clips = workspace->clips,
                                .read_file = read_included,
                                .read_data = workspace};
}
