#include "lang/basic/text/include.h"

#include "lang/basic/text/cursor.h"
#include "lang/basic/text/problems.h"

#include <string.h>

static bool is_path_separator(char letter) {
    return letter == '/' || letter == '\\';
}

static const stn_include *include_of_line(const stn_loader *loader, int number) {
    return stn_include_at(loader->script->includes, loader->script->include_count, number);
}

const char *stn_load_path(stn_loader *loader, const char *path) {
    const stn_include *include = include_of_line(loader, loader->line.number);
    const char *file = include ? include->source.file : loader->source.file;
    bool absolute = is_path_separator(path[0]) || (path[0] != '\0' && path[1] == ':');
    size_t folder = absolute ? 0 : strlen(file);
    while (folder > 0 && !is_path_separator(file[folder - 1]))
        folder--;
    char *joined = stn_load_allocate(loader, folder + strlen(path) + 1, 1);
    if (!joined)
        return "";
    for (size_t i = 0; i < folder; i++)
        joined[i] = file[i];
    /* Windows takes either slash, and other systems only this one. */
    for (size_t i = 0; path[i]; i++)
        joined[folder + i] = (char)(path[i] == '\\' ? '/' : path[i]);
    return joined;
}

const char *stn_load_line_name(stn_loader *loader, int number) {
    const stn_include *include = include_of_line(loader, number);
    if (include)
        return stn_load_format(loader, "line %d of %s", number - include->lines_before,
                               include->source.file);
    if (loader->script->include_count > 0)
        return stn_load_format(loader, "line %d of %s", number, loader->source.file);
    return stn_load_format(loader, "line %d", number);
}

/* Without its "." and "folder/.." steps, so that one file has one name. */
static const char *plain_path(stn_loader *loader, const char *path) {
    char *plain = stn_load_allocate(loader, strlen(path) + 2, 1);
    size_t size = 0, fixed = 0; /* the first `fixed` bytes are steps that ".." cannot undo */
    for (size_t step; plain && *path; path += step + (path[step] != '\0')) {
        step = strcspn(path, "/\\");
        bool goes_up = step == 2 && path[0] == '.' && path[1] == '.';
        if (goes_up && size > fixed) {
            for (size--; size > fixed && plain[size - 1] != '/';)
                size--;
        } else if (step != 1 || path[0] != '.') {
            memcpy(plain + size, path, step);
            size += step;
            plain[size++] = '/';
            fixed = goes_up || step == 0 ? size : fixed;
        }
    }
    if (size > 0)
        plain[size - 1] = '\0';
    return size > 0 ? plain : "";
}

static bool gather_included_bytes(const void *bytes, size_t size, void *data) {
    stn_writer *writer = data;
    if (size > STANCE_MAX_SCRIPT_SIZE - writer->size) {
        stn_set_error("it is larger than the limit of %d bytes", STANCE_MAX_SCRIPT_SIZE);
        return false;
    }
    stn_write_bytes(writer, bytes, size);
    return !writer->failed;
}

static int count_source_lines(const stn_source *source) {
    int count = 1;
    for (size_t at = 0; at < source->size; at++)
        count += source->text[at] == '\n';
    return count;
}

static stance_result check_room_to_include(const stn_loader *loader) {
    if (!loader->desc->read_file)
        return stn_refuse(STANCE_UNSUPPORTED, "this program gives scripts no way to read a file");
    if (loader->script->include_count == STANCE_MAX_SCRIPT_INCLUDES)
        return stn_refuse(STANCE_TOO_LARGE, "a script includes at most %d files",
                          STANCE_MAX_SCRIPT_INCLUDES);
    return stn_ok();
}

static stance_result read_included_text(stn_loader *loader, const char *path, stn_source *source) {
    const stance_script_desc *desc = loader->desc;
    STN_TRY(check_room_to_include(loader));
    stn_writer bytes = {.allocator = loader->allocator};
    stn_clear_error();
    bool read =
        desc->read_file(path, (stance_sink){gather_included_bytes, &bytes}, desc->read_data);
    loader->included_bytes += bytes.size;
    stance_result result = bytes.failed ? stn_out_of_memory() : stn_failure(STANCE_IO_ERROR);
    if (read && loader->source.size + loader->included_bytes > STANCE_MAX_SCRIPT_SIZE)
        result = stn_refuse(STANCE_TOO_LARGE, "with it the script is past the limit of %d bytes",
                            STANCE_MAX_SCRIPT_SIZE);
    else if (read && !bytes.failed)
        result = stn_source_decode(loader->allocator, path, bytes.bytes, bytes.size, source);
    stn_writer_release(&bytes);
    return result;
}

static stance_result add_include(stn_loader *loader, const char *path) {
    stance_script *script = loader->script;
    uint32_t count = script->include_count;
    stn_include include = {0};
    /* All the room at once, since the outline holds on to those that are open. */
    if (!script->includes)
        script->includes =
            stn_allocate(loader->allocator, STANCE_MAX_SCRIPT_INCLUDES, sizeof *script->includes);
    const char *kept = stn_arena_copy(&script->arena, loader->allocator, path, strlen(path));
    if (!script->includes || !kept)
        return stn_out_of_memory();
    STN_TRY(read_included_text(loader, kept, &include.source));
    const stn_include *last = count ? &script->includes[count - 1] : NULL;
    include.lines_before = last ? last->lines_before + count_source_lines(&last->source)
                                : count_source_lines(&loader->source);
    script->includes[script->include_count++] = include;
    return stn_ok();
}

static const stn_include *find_include(const stance_script *script, const char *path) {
    for (uint32_t i = 0; i < script->include_count; i++)
        if (strcmp(script->includes[i].source.file, path) == 0)
            return &script->includes[i];
    return NULL;
}

static const char *open_file_at(stn_loader *loader, uint32_t depth) {
    return depth ? loader->open_includes[depth - 1]->source.file
                 : plain_path(loader, loader->source.file);
}

static bool check_include_chain(stn_loader *loader, const stn_token *token, const char *path) {
    uint32_t first = 0;
    while (first <= loader->include_depth && strcmp(open_file_at(loader, first), path) != 0)
        first++;
    if (first <= loader->include_depth) {
        stn_set_error("INCLUDE goes in a circle: ");
        for (uint32_t depth = first; depth <= loader->include_depth; depth++)
            stn_append_error("%s includes ", open_file_at(loader, depth));
        stn_append_error("%s", path);
    } else if (loader->include_depth == STANCE_MAX_SCRIPT_REUSE) {
        stn_set_error("INCLUDE is nested past the limit of %d files", STANCE_MAX_SCRIPT_REUSE);
    } else {
        return true;
    }
    stn_load_report(loader, token);
    return false;
}

static const stn_include *read_new_include(stn_loader *loader, const stn_token *token,
                                           const char *path) {
    stance_result result = add_include(loader, path);
    if (!result.ok && strstr(stn_error_text, path))
        stn_set_error("cannot include the file: %s", stn_error_text);
    else if (!result.ok)
        stn_set_error("cannot include \"%s\"%s%s", path, *stn_error_text ? ": " : "",
                      stn_error_text);
    if (stn_load_check(loader, loader->line, token->column, result))
        return &loader->script->includes[loader->script->include_count - 1];
    /* Every name that the file would have given would be an error too. */
    loader->stopped |= !stn_load_is_lenient(loader);
    return NULL;
}

const stn_include *stn_load_enter_include(stn_loader *loader, bool in_block) {
    stn_load_advance(loader, 1);
    const stn_token *token = loader->token;
    if (token->kind != STN_TOKEN_TEXT)
        stn_load_expected(loader, "the file's name, in quotes");
    const char *path = plain_path(loader, stn_load_path(loader, stn_load_name(loader, "a file")));
    stn_load_need_end(loader);
    if (loader->lost || !check_include_chain(loader, token, path))
        return NULL;
    const stn_include *include = find_include(loader->script, path);
    if (!include)
        include = read_new_include(loader, token, path);
    else if (!in_block ||
             !stn_load_repeat(loader, loader->line, token->column, include->source.size))
        return NULL;
    if (include)
        loader->open_includes[loader->include_depth++] = include;
    return include;
}

void stn_load_leave_include(stn_loader *loader) {
    loader->include_depth--;
}
