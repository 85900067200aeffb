/* The files that one load has read: a script, its models and their buffers. They are kept so that a
 * recording can carry them and --watch can tell when one changes. Starts as all zero. */
#ifndef STANCE_CLI_FILES_H
#define STANCE_CLI_FILES_H

#include "base/bytes.h"
#include "base/memory.h"

/* The program's own memory comes from malloc. */
extern const stance_allocator cli_heap;

typedef struct {
    const char *path;
    const char *bytes; /* with a zero byte after them; NULL if the file could not be read */
    size_t size;
    uint64_t stamp; /* as it was just before the reading */
} cli_file;

typedef struct {
    cli_file *items;
    uint32_t count, capacity;
    stn_arena arena;
    bool unpacked; /* they came from a recording, and the disk is not looked at */
} cli_files;

/* Reads a file, unless it has been read before. The bytes last until the release. False, with the
 * last error naming the file and the cause, when it is missing or has more than `limit` bytes. */
bool cli_files_read(cli_files *files, const char *path, size_t limit, cli_file *file);
/* Whether there is such a file, as opposed to nothing or a folder. */
bool cli_files_have(const cli_files *files, const char *path);
void cli_files_release(cli_files *files);

void cli_files_pack(const cli_files *files, stn_writer *writer);
/* False when the bytes are damaged or memory runs out. */
bool cli_files_unpack(cli_files *files, stn_reader *reader);

/* A number that changes when the file is written, replaced, removed or made. */
uint64_t cli_file_stamp(const char *path);

#endif
