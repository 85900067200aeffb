#include "base/file.h"

#include "base/bytes.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/path.h"

#include <errno.h>
#include <string.h>

enum { FILE_FIRST_READ = 4096, FILE_TEMPORARY_TRIES = 100 };

static stance_result refuse_path(const char *verb, const char *path, int cause) {
    char room[512];
    return stn_refuse(STANCE_IO_ERROR, "%s: cannot %s: %s", path, verb,
                      stn_path_cause_text(cause, room, sizeof room));
}

/* Whether a signal cut the last read or write short. It can then be tried again. */
static bool was_interrupted(FILE *file) {
    if (!ferror(file) || errno != EINTR)
        return false;
    clearerr(file);
    return true;
}

static stance_result refuse_large_file(const char *path, size_t limit) {
    bool megabytes = limit > 0 && limit % (1U << 20) == 0;
    return stn_refuse(STANCE_TOO_LARGE, "%s: the file is larger than the limit of %llu %s", path,
                      (unsigned long long)(megabytes ? limit >> 20 : limit),
                      megabytes ? "MiB" : "bytes");
}

/* `room` is a guess: a pipe has no size, and a file may grow. */
static stance_result read_to_end(const stance_allocator *allocator, FILE *file, const char *path,
                                 size_t limit, size_t room, char **bytes, size_t *size) {
    for (;;) {
        if (!stn_resize(allocator, bytes, *size, room, 1))
            return stn_refuse(STANCE_OUT_OF_MEMORY, "%s: out of memory", path);
        do
            *size += fread(*bytes + *size, 1, room - *size, file);
        while (was_interrupted(file));
        if (ferror(file))
            return refuse_path("read", path, errno);
        if (*size > limit)
            return refuse_large_file(path, limit);
        if (*size < room)
            return stn_ok();
        room = room > limit / 2 && limit < SIZE_MAX ? limit + 1 : room * 2;
    }
}

stance_result stn_file_read(const stance_allocator *allocator, const char *path, size_t limit,
                            char **bytes, size_t *size) {
    *bytes = NULL;
    *size = 0;
    stn_path_facts facts = stn_path_examine(path);
    if (facts.kind == STN_PATH_FOLDER)
        return refuse_path("read", path, EISDIR);
    if (facts.size > limit)
        return refuse_large_file(path, limit);
    FILE *file = stn_path_open_to_read(path);
    if (!file)
        return refuse_path("read", path, errno);
    size_t room = facts.size > 0 ? (size_t)facts.size + 1 : FILE_FIRST_READ;
    stance_result result = read_to_end(allocator, file, path, limit, room, bytes, size);
    (void)fclose(file);
    if (!result.ok) {
        stn_release(allocator, *bytes);
        *bytes = NULL;
        *size = 0;
    }
    return result;
}

stance_result stn_file_check_inside(const char *folder, const char *path) {
    stn_path_kind kind = stn_path_examine(path).kind;
    if (kind == STN_PATH_STREAM)
        return stn_refuse(STANCE_IO_ERROR, "%s: cannot read: it is not an ordinary file", path);
    if (kind == STN_PATH_FILE && !stn_path_is_inside(folder[0] ? folder : ".", path))
        return stn_refuse(STANCE_UNSUPPORTED, "%s: a link leads outside the folder", path);
    return stn_ok();
}

/* Writes the folder that holds `path`, with a separator at its end, and gives the rest. */
static const char *split_path(const char *path, char folder[STN_PATH_ROOM]) {
    const char *name = path + strlen(path);
    while (name > path && !strchr(STN_PATH_SEPARATORS, name[-1]))
        name--;
    if (name == path)
        memcpy(folder, "./", sizeof "./");
    else
        (void)snprintf(folder, STN_PATH_ROOM, "%.*s", (int)(name - path), path);
    return name;
}

static bool are_one_node(stn_path_facts a, stn_path_facts b) {
    return a.kind != STN_PATH_ABSENT && a.kind == b.kind && a.device == b.device &&
           a.node == b.node;
}

bool stn_same_file(const char *a, const char *b) {
    stn_path_facts facts[2] = {stn_path_examine(a), stn_path_examine(b)};
    if (facts[0].kind != STN_PATH_ABSENT || facts[1].kind != STN_PATH_ABSENT)
        return facts[0].kind == STN_PATH_FILE && are_one_node(facts[0], facts[1]);
    stn_destination destinations[2];
    const char *names[2];
    for (int i = 0; i < 2; i++) {
        char folder[STN_PATH_ROOM];
        if (stn_path_find_destination(i == 0 ? a : b, &destinations[i]) != 0)
            return false;
        names[i] = split_path(destinations[i].path, folder);
        facts[i] = stn_path_examine(folder);
    }
    return strcmp(names[0], names[1]) == 0 && are_one_node(facts[0], facts[1]);
}

stance_result stn_file_create(const char *path, FILE **file) {
    stn_destination destination;
    int cause = stn_path_find_destination(path, &destination);
    *file = cause == 0 ? stn_path_open_to_write(&destination) : NULL;
    if (*file)
        return stn_ok();
    return refuse_path("write", path, cause != 0 ? cause : errno);
}

/* These three return 0, or the cause of the failure. */
static int write_and_close(FILE *file, const char *bytes, size_t size, bool sync) {
    /* With a buffer, an interrupted write could not say how far it had got. */
    (void)setvbuf(file, NULL, _IONBF, 0);
    int cause = 0;
    for (size_t written = 0; written < size && cause == 0;) {
        errno = EIO;
        written += fwrite(bytes + written, 1, size - written, file);
        if (written < size && !was_interrupted(file))
            cause = errno;
    }
    if (cause == 0 && sync)
        cause = stn_path_sync(file);
    return fclose(file) != 0 && cause == 0 ? errno : cause;
}

static int write_beside_and_rename(const char *path, const void *bytes, size_t size,
                                   const stn_path_facts *old) {
    char folder[STN_PATH_ROOM];
    char temporary[STN_PATH_ROOM];
    /* A hash stands for the name, which may already be as long as a name can be. */
    const char *name = split_path(path, folder);
    unsigned long hash = (uint32_t)stn_hash_bytes(0, name, strlen(name));
    FILE *file = NULL;
    for (int attempt = 0; !file; attempt++) {
        if (snprintf(temporary, sizeof temporary, "%sstance-%08lx-%lu-%d.tmp", folder, hash,
                     stn_process_number(), attempt) >= STN_PATH_ROOM)
            return ENAMETOOLONG;
        file = stn_path_create(temporary, old);
        if (!file && (errno != EEXIST || attempt == FILE_TEMPORARY_TRIES))
            return errno;
    }
    int cause = write_and_close(file, bytes, size, true);
    if (cause == 0)
        cause = stn_path_replace(temporary, path, folder);
    if (cause != 0)
        stn_path_remove(temporary);
    return cause;
}

static int write_to_destination(const stn_destination *destination, const void *bytes,
                                size_t size) {
    stn_path_facts old = stn_path_examine(destination->path);
    if (old.kind == STN_PATH_FOLDER)
        return EISDIR;
    if (old.kind != STN_PATH_STREAM && destination->descriptor < 0)
        return write_beside_and_rename(destination->path, bytes, size, &old);
    /* A rename would replace the pipe, the device or the log itself. */
    FILE *file = stn_path_open_to_write(destination);
    return file ? write_and_close(file, bytes, size, false) : errno;
}

stance_result stn_file_write(const stance_allocator *allocator, const char *path, const void *bytes,
                             size_t size) {
    stn_destination *destination = stn_allocate(allocator, 1, sizeof *destination);
    if (!destination)
        return stn_refuse(STANCE_OUT_OF_MEMORY, "%s: out of memory", path);
    int cause = path[0] ? stn_path_find_destination(path, destination) : ENOENT;
    if (cause == 0)
        cause = write_to_destination(destination, bytes, size);
    stn_release(allocator, destination);
    return cause == 0 ? stn_ok() : refuse_path("write", path, cause);
}
