#include "lang/basic/declarations/rig_files.h"

#include "lang/basic/text/cursor.h"
#include "lang/basic/text/include.h"
#include "lang/basic/text/problems.h"

#include <string.h>

/* A name with no dot or slash is one that the game knows, and no file. */
static const char *path_beside_script(stn_loader *loader, const char *path) {
    return strpbrk(path, "./\\") ? stn_load_path(loader, path) : path;
}

static stn_rig_line rig_line_here(const stn_loader *loader) {
    return (stn_rig_line){loader->line, loader->token->column};
}

void stn_load_model_line(stn_loader *loader) {
    stn_rig_files *files = &loader->body.files;
    stn_rig_line place = rig_line_here(loader);
    const char *path = stn_load_name(loader, "the model's file, in quotes");
    if (loader->desc->model)
        return;
    files->model = path_beside_script(loader, path);
    files->model_line = place;
    loader->body.model_failed |= loader->lost;
}

void stn_load_clips_line(stn_loader *loader) {
    stn_rig_files *files = &loader->body.files;
    stn_rig_line place = rig_line_here(loader);
    stance_clip_file file = {
        .path = path_beside_script(loader, stn_load_name(loader, "a file of clips, in quotes"))};
    if (stn_load_take(loader, "AS"))
        file.name = stn_load_name(loader, "a name for its clips");
    loader->body.model_failed |= loader->lost;
    size_t count = files->file_count;
    stn_rig_line *line = stn_load_append(loader, &files->file_lines, &count, sizeof place);
    stance_clip_file *added =
        line ? stn_load_append(loader, &files->files, &files->file_count, sizeof file) : NULL;
    if (added) {
        *line = place;
        *added = file;
    }
}

void stn_load_bone_line(stn_loader *loader) {
    stn_rig_files *files = &loader->body.files;
    stn_rig_line place = rig_line_here(loader);
    stance_bone_mapping mapping = {.bone = stn_load_name(loader, "a bone, such as LeftHand")};
    stn_load_need(loader, "=");
    if (stn_load_take(loader, "NONE"))
        mapping.joint = "";
    else
        mapping.joint = stn_load_name(loader, "a joint");
    if (stn_load_take(loader, "IN"))
        mapping.path = path_beside_script(loader, stn_load_name(loader, "a file, in quotes"));
    loader->body.model_failed |= loader->lost;
    size_t count = files->bone_count;
    stn_rig_line *line = stn_load_append(loader, &files->bone_lines, &count, sizeof place);
    stance_bone_mapping *added =
        line ? stn_load_append(loader, &files->bones, &files->bone_count, sizeof mapping) : NULL;
    if (added) {
        *line = place;
        *added = mapping;
    }
}

static void report_rig_culprit(stn_loader *loader, stance_rig_culprit culprit) {
    const stn_rig_files *files = &loader->body.files;
    const stn_rig_line *place = &files->model_line;
    for (size_t i = 0; i < files->file_count; i++)
        place = culprit.file == &files->files[i] ? &files->file_lines[i] : place;
    for (size_t i = 0; i < files->bone_count; i++)
        place = culprit.bone == &files->bones[i] ? &files->bone_lines[i] : place;
    stn_load_report_at(loader, place->line, place->column);
    /* Every block would say the same of the host's files. */
    bool is_hosts =
        place == &files->model_line && (loader->desc->model || culprit.file || culprit.bone);
    loader->stopped |= is_hosts && loader->block_count > 1;
}

static stance_rig *open_block_rig(stn_loader *loader) {
    const stance_script_desc *desc = loader->desc;
    const stn_rig_files *files = &loader->body.files;
    if (!loader->rigs && desc->load_model)
        loader->rigs = stance_rig_cache_create(
            &(stance_rig_cache_desc){desc->load_model, desc->model_data, desc->clips,
                                     desc->on_warning, desc->warning_data, desc->allocator});
    stance_clip_sources sources = {files->files, files->file_count, files->bones,
                                   files->bone_count};
    stance_rig_culprit culprit = {0};
    stance_rig *rig =
        loader->rigs ? stance_rig_cache_open(loader->rigs, files->model, &sources, &culprit) : NULL;
    if (!desc->load_model)
        stn_set_error("cannot load the model \"%s\": this program gives scripts no way to load one",
                      files->model);
    if (!rig)
        report_rig_culprit(loader, culprit);
    return rig;
}

void stn_load_open_rig(stn_loader *loader, stn_line line, int column) {
    stn_block_body *body = &loader->body;
    stn_rig_files *files = &body->files;
    if (loader->desc->model) {
        files->model = loader->desc->model;
        files->model_line = (stn_rig_line){line, column};
    }
    body->has_model = files->model || files->file_count || files->bone_count;
    if (!body->has_model || body->model_failed || loader->stopped)
        return;
    if (files->model) {
        body->rig = open_block_rig(loader);
    } else {
        const stn_rig_line *first = files->file_count ? files->file_lines : files->bone_lines;
        stn_set_error("%s is for a model; give the block a MODEL line",
                      files->file_count ? "CLIPS" : "BONE");
        stn_load_report_at(loader, first->line, first->column);
    }
    body->model_failed = !body->rig;
}

static void destroy_script_rig(void *rig) {
    stance_rig_destroy(rig);
}

void stn_load_settle_rig(stn_loader *loader) {
    stn_block_body *body = &loader->body;
    body->rig = stance_rig_cache_share(loader->rigs, body->rig);
    if (!body->rig || stance_chart_add_cleanup(loader->chart, destroy_script_rig, body->rig).ok)
        return;
    stance_rig_destroy(body->rig);
    body->rig = NULL;
    body->model_failed = true;
    stn_load_run_out(loader);
}
