#include "base/system.h"

#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

static int copy_path(char *to, const char *from) {
    return snprintf(to, STN_PATH_ROOM, "%s", from) < STN_PATH_ROOM ? 0 : ENAMETOOLONG;
}

static const char *errno_text(int cause) {
    if (cause == ENOENT)
        return "no such file or folder";
    return cause == EISDIR ? "it is a folder" : strerror(cause);
}

#if defined(_WIN32)
#include <io.h>
#include <sys/stat.h>

static bool widen_path(const char *path, wchar_t *wide) {
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, STN_PATH_ROOM))
        return true;
    errno = EINVAL;
    return false;
}

static void identify_file(const wchar_t *path, stn_path_facts *facts) {
    HANDLE file = CreateFileW(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return;
    BY_HANDLE_FILE_INFORMATION info;
    if (GetFileInformationByHandle(file, &info)) {
        facts->device = info.dwVolumeSerialNumber;
        facts->node = (uint64_t)info.nFileIndexHigh << 32 | info.nFileIndexLow;
    }
    CloseHandle(file);
}

stn_path_facts stn_path_examine(const char *path) {
    wchar_t wide[STN_PATH_ROOM];
    WIN32_FILE_ATTRIBUTE_DATA data;
    if (!widen_path(path, wide) || !GetFileAttributesExW(wide, GetFileExInfoStandard, &data))
        return (stn_path_facts){.kind = STN_PATH_ABSENT};
    bool is_folder = data.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    stn_path_facts facts = {.kind = is_folder ? STN_PATH_FOLDER : STN_PATH_FILE,
                            .size = (uint64_t)data.nFileSizeHigh << 32 | data.nFileSizeLow};
    identify_file(wide, &facts);
    return facts;
}

int stn_path_find_destination(const char *path, stn_destination *destination) {
    destination->descriptor = -1;
    return copy_path(destination->path, path);
}

bool stn_path_is_inside(const char *folder, const char *path) {
    (void)folder, (void)path;
    return true;
}

static FILE *open_wide(const char *path, const wchar_t *mode) {
    wchar_t wide[STN_PATH_ROOM];
    return widen_path(path, wide) ? _wfopen(wide, mode) : NULL;
}

FILE *stn_path_open_to_read(const char *path) {
    return open_wide(path, L"rb");
}

FILE *stn_path_open_to_write(const stn_destination *destination) {
    return open_wide(destination->path, L"wb");
}

FILE *stn_path_create(const char *path, const stn_path_facts *old) {
    (void)old;
    wchar_t wide[STN_PATH_ROOM];
    if (!widen_path(path, wide))
        return NULL;
    /* The older C runtime has no mode "x". */
    int descriptor = _wopen(wide, _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
    FILE *file = descriptor < 0 ? NULL : _fdopen(descriptor, "wb");
    if (!file && descriptor >= 0)
        _close(descriptor);
    return file;
}

int stn_path_sync(FILE *file) {
    return _commit(_fileno(file)) == 0 ? 0 : errno;
}

int stn_path_replace(const char *from, const char *to, const char *folder) {
    (void)folder;
    wchar_t wide_from[STN_PATH_ROOM];
    wchar_t wide_to[STN_PATH_ROOM];
    if (!widen_path(from, wide_from) || !widen_path(to, wide_to))
        return errno;
    if (MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
        return 0;
    return -(int)GetLastError();
}

void stn_path_remove(const char *path) {
    wchar_t wide[STN_PATH_ROOM];
    if (widen_path(path, wide))
        DeleteFileW(wide);
}

unsigned long stn_process_number(void) {
    return GetCurrentProcessId();
}

const char *stn_path_cause_text(int cause, char *room, size_t size) {
    if (cause >= 0)
        return errno_text(cause);
    wchar_t wide[256];
    DWORD flags =
        FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
    if (!FormatMessageW(flags, NULL, (DWORD)-cause, 0, wide, 256, NULL) ||
        !WideCharToMultiByte(CP_UTF8, 0, wide, -1, room, (int)size, NULL, NULL))
        (void)snprintf(room, size, "Windows error %d", -cause);
    return room;
}

#else

enum { MOST_LINKS_IN_A_ROW = 40 };

stn_path_facts stn_path_examine(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return (stn_path_facts){.kind = STN_PATH_ABSENT};
    stn_path_facts facts = {.kind = STN_PATH_STREAM,
                            .permissions = status.st_mode & 0777U,
                            .device = (uint64_t)status.st_dev,
                            .node = status.st_ino};
    if (S_ISDIR(status.st_mode))
        facts.kind = STN_PATH_FOLDER;
    if (S_ISREG(status.st_mode)) {
        facts.kind = STN_PATH_FILE;
        facts.size = (uint64_t)status.st_size;
    }
    return facts;
}

/* The number in /dev/fd/N or /proc/self/fd/N, to which /dev/stdout and its like lead; or -1. */
static int descriptor_named(const char *path) {
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < sizeof folders / sizeof folders[0]; i++) {
        if (strncmp(path, folders[i], strlen(folders[i])) != 0)
            continue;
        const char *digits = path + strlen(folders[i]);
        size_t count = strspn(digits, "0123456789");
        if (count > 0 && count < 10 && digits[count] == '\0')
            return (int)strtol(digits, NULL, 10);
    }
    return -1;
}

/* realpath would not do: it fails for a link to a file that is yet to be made. */
int stn_path_find_destination(const char *path, stn_destination *destination) {
    char *at = destination->path;
    int cause = copy_path(at, path);
    for (int links = 0; cause == 0 && links <= MOST_LINKS_IN_A_ROW; links++) {
        char link[STN_PATH_ROOM];
        destination->descriptor = descriptor_named(at);
        ssize_t length = destination->descriptor < 0 ? readlink(at, link, sizeof link) : -1;
        if (length <= 0)
            return 0;
        const char *slash = strrchr(at, '/');
        size_t kept = slash && link[0] != '/' ? (size_t)(slash + 1 - at) : 0;
        if (kept + (size_t)length >= STN_PATH_ROOM)
            return ENAMETOOLONG;
        memcpy(at + kept, link, (size_t)length);
        at[kept + (size_t)length] = '\0';
    }
    return cause != 0 ? cause : ELOOP;
}

static const char *follow_links(const char *path, char *room) {
    return realpath(path, room) ? room : path;
}

bool stn_path_is_inside(const char *folder, const char *path) {
    char folder_room[STN_PATH_ROOM];
    char path_room[STN_PATH_ROOM];
    const char *real_folder = follow_links(folder, folder_room);
    const char *real_path = follow_links(path, path_room);
    size_t length = strcmp(real_folder, "/") == 0 ? 0 : strlen(real_folder);
    return strncmp(real_path, real_folder, length) == 0 && real_path[length] == '/';
}

/* Opening a pipe waits for its other end, and a signal can come meanwhile. */
static int open_patiently(const char *path, int flags, unsigned permissions) {
    int descriptor = -1;
    do
        descriptor = open(path, flags | O_CLOEXEC, (mode_t)permissions);
    while (descriptor < 0 && errno == EINTR);
    return descriptor;
}

static FILE *file_of_descriptor(int descriptor, const char *mode) {
    if (descriptor < 0)
        return NULL;
    FILE *file = fdopen(descriptor, mode);
    if (!file) {
        int cause = errno;
        (void)close(descriptor);
        errno = cause;
    }
    return file;
}

FILE *stn_path_open_to_read(const char *path) {
    return file_of_descriptor(open_patiently(path, O_RDONLY, 0), "rb");
}

FILE *stn_path_open_to_write(const stn_destination *destination) {
    if (destination->descriptor < 0)
        return file_of_descriptor(
            open_patiently(destination->path, O_WRONLY | O_CREAT | O_TRUNC, 0666), "wb");
    /* Opening it again would empty a log that is being added to. What was printed comes first. */
    if (destination->descriptor == STDOUT_FILENO)
        (void)fflush(stdout);
    return file_of_descriptor(dup(destination->descriptor), "wb");
}

FILE *stn_path_create(const char *path, const stn_path_facts *old) {
    bool inherits = old->kind == STN_PATH_FILE;
    int descriptor =
        open_patiently(path, O_WRONLY | O_CREAT | O_EXCL, inherits ? old->permissions : 0666);
    /* This adds back what the umask took. Some file systems keep no permissions. */
    if (descriptor >= 0 && inherits)
        (void)fchmod(descriptor, (mode_t)old->permissions);
    return file_of_descriptor(descriptor, "wb");
}

/* Some file systems cannot be flushed; that is no reason to fail. */
static int sync_descriptor(int descriptor) {
    while (fsync(descriptor) != 0)
        if (errno != EINTR)
            return errno == EINVAL || errno == ENOTSUP ? 0 : errno;
    return 0;
}

int stn_path_sync(FILE *file) {
    return sync_descriptor(fileno(file));
}

int stn_path_replace(const char *from, const char *to, const char *folder) {
    if (rename(from, to) != 0)
        return errno;
    /* The new name is in the folder, which a crash could otherwise lose. One that may be written
     * but not read cannot be synced. */
    int descriptor = open_patiently(folder, O_RDONLY, 0);
    if (descriptor < 0)
        return 0;
    int cause = sync_descriptor(descriptor);
    (void)close(descriptor);
    return cause;
}

void stn_path_remove(const char *path) {
    (void)remove(path);
}

unsigned long stn_process_number(void) {
    return (unsigned long)getpid();
}

const char *stn_path_cause_text(int cause, char *room, size_t size) {
    (void)room, (void)size;
    return errno_text(cause);
}

#endif
