#include "base/system.h"

#include "base/error.h"
#include "base/file.h"
#include "base/memory.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FILE_PATH_ROOM = 4096, FILE_FIRST_READ = 4096, FILE_TEMPORARY_TRIES = 100 };

typedef enum { PATH_ABSENT, PATH_FILE, PATH_FOLDER, PATH_STREAM } path_kind;

typedef struct {
    path_kind kind;
    uint64_t size;
    unsigned permissions;
} path_facts;

#if defined(_WIN32)
#include <io.h>

static bool widen_path(const char *path, wchar_t *wide) {
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, FILE_PATH_ROOM))
        return true;
    errno = EINVAL;
    return false;
}

static path_facts examine_path(const char *path) {
    wchar_t wide[FILE_PATH_ROOM];
    WIN32_FILE_ATTRIBUTE_DATA data;
    if (!widen_path(path, wide) || !GetFileAttributesExW(wide, GetFileExInfoStandard, &data))
        return (path_facts){.kind = PATH_ABSENT};
    return (path_facts){.kind = data.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? PATH_FOLDER
                                                                                 : PATH_FILE,
                        .size = (uint64_t)data.nFileSizeHigh << 32 | data.nFileSizeLow};
}

static FILE *open_path(const char *path, const char *mode) {
    wchar_t wide[FILE_PATH_ROOM];
    /* The older C runtime has no mode "x". */
    if (strchr(mode, 'x') && examine_path(path).kind != PATH_ABSENT) {
        errno = EEXIST;
        return NULL;
    }
    return widen_path(path, wide) ? _wfopen(wide, mode[0] == 'r' ? L"rb" : L"wb") : NULL;
}

static bool settle_file(FILE *file, const path_facts *old) {
    (void)old;
    return _commit(_fileno(file)) == 0;
}

static bool replace_path(const char *from, const char *to) {
    wchar_t wide_from[FILE_PATH_ROOM];
    wchar_t wide_to[FILE_PATH_ROOM];
    errno = EACCES;
    return widen_path(from, wide_from) && widen_path(to, wide_to) &&
           MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
}

static void remove_path(const char *path) {
    wchar_t wide[FILE_PATH_ROOM];
    if (widen_path(path, wide))
        DeleteFileW(wide);
}

#define follow_links(path, room) ((void)(room), (path))
#define process_number() GetCurrentProcessId()

#else

static path_facts examine_path(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return (path_facts){.kind = PATH_ABSENT};
    if (!S_ISREG(status.st_mode))
        return (path_facts){.kind = S_ISDIR(status.st_mode) ? PATH_FOLDER : PATH_STREAM};
    return (path_facts){PATH_FILE, (uint64_t)status.st_size, status.st_mode & 0777U};
}

/* Some file systems keep no permissions and cannot be flushed; that is no reason to fail. */
static bool settle_file(FILE *file, const path_facts *old) {
    if (old->kind == PATH_FILE)
        (void)fchmod(fileno(file), (mode_t)old->permissions);
    return fsync(fileno(file)) == 0 || errno == EINVAL || errno == ENOTSUP;
}

static const char *follow_links(const char *path, char *room) {
    return realpath(path, room) ? room : path;
}

#define open_path(path, mode) fopen(path, mode)
#define replace_path(from, to) (rename(from, to) == 0)
#define remove_path(path) ((void)remove(path))
#define process_number() getpid()

#endif

static stance_result refuse_path(const char *verb, const char *path, int cause) {
    const char *why = cause == ENOENT   ? "no such file or folder"
                      : cause == EISDIR ? "it is a folder"
                                        : strerror(cause);
    return stn_refuse(STANCE_IO_ERROR, "%s: cannot %s: %s", path, verb, why);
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
        *size += fread(*bytes + *size, 1, room - *size, file);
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
    path_facts facts = examine_path(path);
    if (facts.kind == PATH_FOLDER)
        return refuse_path("read", path, EISDIR);
    if (facts.size > limit)
        return refuse_large_file(path, limit);
    FILE *file = open_path(path, "rb");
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
    path_kind kind = examine_path(path).kind;
    if (kind == PATH_STREAM)
        return stn_refuse(STANCE_IO_ERROR, "%s: cannot read: it is not an ordinary file", path);
#if !defined(_WIN32)
    char folder_room[FILE_PATH_ROOM];
    char path_room[FILE_PATH_ROOM];
    const char *real_folder = follow_links(folder[0] ? folder : ".", folder_room);
    const char *real_path = follow_links(path, path_room);
    size_t length = strcmp(real_folder, "/") == 0 ? 0 : strlen(real_folder);
    if (kind == PATH_FILE &&
        (strncmp(real_path, real_folder, length) != 0 || real_path[length] != '/'))
        return stn_refuse(STANCE_UNSUPPORTED, "%s: a link leads outside the folder", path);
#endif
    (void)folder;
    return stn_ok();
}

stance_result stn_file_create(const char *path, FILE **file) {
    *file = open_path(path, "wb");
    return *file ? stn_ok() : refuse_path("write", path, errno);
}

/* Returns 0, or the cause of the failure. */
static int write_and_close(FILE *file, const void *bytes, size_t size, const path_facts *old) {
    errno = EIO;
    bool written = (size == 0 || fwrite(bytes, 1, size, file) == size) && fflush(file) == 0 &&
                   (old->kind == PATH_STREAM || settle_file(file, old));
    int cause = written ? 0 : errno;
    return fclose(file) != 0 && written ? errno : cause;
}

static int write_beside_and_rename(const char *path, const void *bytes, size_t size,
                                   const path_facts *old) {
    char temporary[FILE_PATH_ROOM];
    FILE *file = NULL;
    for (int attempt = 0; !file; attempt++) {
        if (snprintf(temporary, sizeof temporary, "%s.%lu-%d.tmp", path,
                     (unsigned long)process_number(), attempt) >= FILE_PATH_ROOM)
            return ENAMETOOLONG;
        file = open_path(temporary, "wbx");
        if (!file && (errno != EEXIST || attempt == FILE_TEMPORARY_TRIES))
            return errno;
    }
    int cause = write_and_close(file, bytes, size, old);
    if (cause == 0 && !replace_path(temporary, path))
        cause = errno;
    if (cause != 0)
        remove_path(temporary);
    return cause;
}

stance_result stn_file_write(const stance_allocator *allocator, const char *path, const void *bytes,
                             size_t size) {
    path_facts old = examine_path(path);
    int cause = EISDIR;
    if (path[0] == '\0') {
        cause = ENOENT;
    } else if (old.kind == PATH_STREAM) {
        /* A rename would replace the pipe or device itself. */
        FILE *file = open_path(path, "wb");
        cause = file ? write_and_close(file, bytes, size, &old) : errno;
    } else if (old.kind != PATH_FOLDER) {
        char *target = stn_allocate(allocator, FILE_PATH_ROOM, 1);
        if (!target)
            return stn_refuse(STANCE_OUT_OF_MEMORY, "%s: out of memory", path);
        cause = write_beside_and_rename(follow_links(path, target), bytes, size, &old);
        stn_release(allocator, target);
    }
    return cause == 0 ? stn_ok() : refuse_path("write", path, cause);
}
