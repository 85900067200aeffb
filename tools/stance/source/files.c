#include "source/files.h"

#include "base/error.h"
#include "base/file.h"

#include <string.h>
#include <sys/stat.h>

const stance_allocator cli_heap = {0};

static const cli_file *find_file(const cli_files *files, const char *path) {
    for (uint32_t i = 0; i < files->count; i++)
        if (files->items[i].bytes && strcmp(files->items[i].path, path) == 0)
            return &files->items[i];
    return NULL;
}

static const cli_file *keep_copy(cli_files *files, cli_file file) {
    cli_file copy = file;
    copy.path = stn_arena_copy(&files->arena, &cli_heap, file.path, strlen(file.path));
    if (file.bytes)
        copy.bytes = stn_arena_copy(&files->arena, &cli_heap, file.bytes, file.size);
    if (!copy.path || (file.bytes && !copy.bytes) ||
        !stn_reserve(&cli_heap, &files->items, &files->capacity, files->count + 1, sizeof copy))
        return NULL;
    files->items[files->count] = copy;
    return &files->items[files->count++];
}

bool cli_files_read(cli_files *files, const char *path, size_t limit, cli_file *file) {
    const cli_file *kept = find_file(files, path);
    if (!kept && files->unpacked) {
        stn_set_error("%s: the recording does not hold this file", path);
    } else if (!kept) {
        cli_file fresh = {.path = path, .stamp = cli_file_stamp(path)};
        char *bytes = NULL;
        (void)stn_file_read(&cli_heap, path, limit, &bytes, &fresh.size);
        fresh.bytes = bytes;
        /* One that is missing is noted too, since making it may mend the script. */
        kept = keep_copy(files, fresh);
        stn_release(&cli_heap, bytes);
    }
    if (kept)
        *file = *kept;
    return kept && kept->bytes;
}

bool cli_files_have(const cli_files *files, const char *path) {
    struct stat status;
    return find_file(files, path) ||
           (!files->unpacked && stat(path, &status) == 0 && !S_ISDIR(status.st_mode));
}

void cli_files_release(cli_files *files) {
    stn_release(&cli_heap, files->items);
    stn_arena_release(&files->arena, &cli_heap);
    *files = (cli_files){0};
}

/* A path is a block and not a text, since it need not be UTF-8. */
void cli_files_pack(const cli_files *files, stn_writer *writer) {
    for (uint32_t i = 0; i < files->count; i++) {
        const cli_file *file = &files->items[i];
        if (file->bytes) {
            stn_write_block(writer, file->path, strlen(file->path) + 1);
            stn_write_block(writer, file->bytes, file->size);
        }
    }
    stn_write_block(writer, "", 0);
}

bool cli_files_unpack(cli_files *files, stn_reader *reader) {
    files->unpacked = true;
    for (;;) {
        size_t path_size = 0;
        cli_file file = {.path = stn_read_block(reader, &path_size)};
        if (path_size == 0)
            return !reader->failed;
        file.bytes = stn_read_block(reader, &file.size);
        if (reader->failed || file.path[path_size - 1] != '\0' || !keep_copy(files, file))
            return false;
    }
}

uint64_t cli_file_stamp(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
    const uint64_t facts[] = {(uint64_t)status.st_ino,         (uint64_t)status.st_size,
                              (uint64_t)status.st_mtim.tv_sec, (uint64_t)status.st_mtim.tv_nsec,
                              (uint64_t)status.st_ctim.tv_sec, (uint64_t)status.st_ctim.tv_nsec};
    return stn_hash_bytes(0, facts, sizeof facts);
}
