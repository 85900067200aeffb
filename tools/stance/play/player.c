#include "play/player.h"

#include "base/file.h"
#include <stdlib.h>
#include <string.h>

enum { TRACED_POSES = 16 };

static const char packed_mark[] = "stance run 1";

static bool fail_with_last_error(const char *path) {
    cli_fail("%s: %s", path, stance_last_error());
    return false;
}

static bool make_stage(cli_player *player) {
    stance_stage_desc desc = {.rate = player->rate,
                              .seed = player->desc.seed,
                              .on_fault = log_fault,
                              .fault_data = &player->log};
    if (player->threads > 1) {
        player->pool =
            stance_thread_pool_create(&(stance_thread_pool_desc){.threads = (int)player->threads});
        if (!player->pool)
            return false;
        desc.tasks = stance_thread_pool_hook(player->pool);
    }
    player->stage = stance_stage_create(&desc);
    return player->stage && stance_stage_add_observer(player->stage, log_report, &player->log).ok;
}

bool player_open(cli_player *player) {
    cli_source_desc *desc = &player->desc;
    const char *slash = strrchr(desc->path, '/');
    player->log = (cli_log){
        .format = LOG_NOTHING, .strict = player->strict, .owner = slash ? slash + 1 : desc->path};
    if (!log_format_is_built(player->format) || !make_stage(player))
        return fail_with_last_error("stance");
    player->log.format = player->format;
    player->log.stage = player->population.stage = desc->stage = player->stage;
    desc->files = &player->files;
    desc->on_fault = log_fault;
    desc->on_call = log_call;
    desc->print = log_print;
    desc->data = &player->log;
    cli_source *source = cli_source_load(desc);
    return source &&
           (population_take(&player->population, source) || fail_with_last_error(desc->path));
}

bool player_start_trace(cli_player *player) {
    if (!player->trace_path)
        return true;
    player->trace = stance_trace_stage(
        player->stage, &(stance_trace_desc){.path = player->trace_path, .poses = TRACED_POSES});
    if (!player->trace)
        cli_fail("%s", stance_last_error());
    return player->trace != NULL;
}

bool player_close(cli_player *player) {
    bool ok = stance_trace_close(player->trace).ok;
    if (!ok)
        cli_fail("%s", stance_last_error());
    if (player->log.failed)
        cli_fail("stance: out of memory; the log is not whole");
    player->log.quiet = true;
    /* The observer stays, since without one the last exits would print to stdout. */
    player->log.format = LOG_NOTHING;
    (void)stance_stage_destroy(player->stage);
    labels_release(&player->log.labels);
    population_release(&player->population);
    stance_thread_pool_destroy(player->pool);
    cli_files_release(&player->files);
    return ok && !player->log.failed;
}

static void pack_text(stn_writer *writer, const char *text) {
    stn_write_block(writer, text ? text : "", text ? strlen(text) + 1 : 0);
}

static const char *unpack_text(stn_reader *reader) {
    size_t size = 0;
    const char *text = stn_read_block(reader, &size);
    reader->failed |= size > 0 && text[size - 1] != '\0';
    return size > 0 && !reader->failed ? text : NULL;
}

static void pack_list(stn_writer *writer, const cli_list *list) {
    stn_write_uint(writer, list->count);
    for (size_t i = 0; i < list->count; i++)
        pack_text(writer, list->items[i]);
}

static void unpack_list(stn_reader *reader, cli_list *list) {
    list->count = stn_read_up_to(reader, CLI_MOST_REPEATS);
    for (size_t i = 0; i < list->count; i++) {
        list->items[i] = unpack_text(reader);
        reader->failed |= !list->items[i];
    }
}

/* They come last, and only when there are any. */
static void pack_clip_options(stn_writer *writer, const cli_clip_options *clips) {
    if (clips->files.count == 0 && clips->bones.count == 0)
        return;
    pack_list(writer, &clips->files);
    pack_list(writer, &clips->bones);
}

static bool unpack_clip_options(stn_reader *reader, cli_clip_options *clips) {
    if (reader->at < reader->size) {
        unpack_list(reader, &clips->files);
        unpack_list(reader, &clips->bones);
    }
    return !reader->failed;
}

void player_pack(const cli_player *player, stn_writer *writer) {
    pack_text(writer, packed_mark);
    pack_text(writer, player->desc.path);
    pack_text(writer, player->desc.model);
    pack_text(writer, player->desc.functions);
    stn_write_u64(writer, player->desc.seed);
    stn_write_double(writer, player->rate);
    cli_files_pack(&player->files, writer);
    pack_clip_options(writer, &player->desc.clips);
}

bool player_unpack(cli_player *player, stance_attachment attachment) {
    stn_reader reader = {.bytes = attachment.bytes, .size = attachment.size};
    const char *mark = unpack_text(&reader);
    if (!mark || strcmp(mark, packed_mark) != 0)
        return false;
    player->desc.path = unpack_text(&reader);
    player->desc.model = unpack_text(&reader);
    player->desc.functions = unpack_text(&reader);
    player->desc.seed = stn_read_u64(&reader);
    player->rate = stn_read_double(&reader);
    return cli_files_unpack(&player->files, &reader) &&
           unpack_clip_options(&reader, &player->desc.clips) && player->desc.path;
}

void player_spare_files(const cli_call *call, const char *option, const char *output,
                        const char *const *others, size_t count) {
    for (size_t i = 0; output && i < count; i++)
        if (others[i] && stn_same_file(output, others[i]))
            exit(cli_wrong_call(call, "--%s would write over %s, which this call also uses", option,
                                others[i]));
}
