/* Reading a trace's file, which a game may be writing or replacing meanwhile. */
#include "viewer.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int lens_open_file(const char *path, size_t *size) {
    /* Opening a pipe would otherwise wait for its writer. */
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    const char *why;
    if (file < 0 || fstat(file, &status) != 0 || fcntl(file, F_SETFL, 0) != 0) {
        why = errno == ENOENT ? "no such file or folder" : strerror(errno);
    } else if (!S_ISREG(status.st_mode)) {
        why = S_ISDIR(status.st_mode) ? "it is a folder" : "it is not an ordinary file";
    } else {
        *size = status.st_size < LENS_MOST_BYTES ? (size_t)status.st_size : LENS_MOST_BYTES;
        return file;
    }
    stn_set_error("%s: cannot read: %s", path, why);
    if (file >= 0)
        close(file);
    return -1;
}

static size_t read_at(int file, uint8_t *bytes, size_t size, size_t offset) {
    size_t done = 0;
    while (done < size) {
        ssize_t got = pread(file, bytes + done, size - done, (off_t)(offset + done));
        if (got > 0)
            done += (size_t)got;
        else if (got == 0 || errno != EINTR)
            break;
    }
    return done;
}

bool lens_check_header(int file, const char *path) {
    uint8_t header[STANCE_TRACE_HEADER_SIZE];
    stance_result read = stance_trace_check_header(header, read_at(file, header, sizeof header, 0));
    if (!read.ok)
        stn_set_error("%s: %s%s", path, stance_last_error(),
                      read.status == STANCE_BAD_FILE
                          ? "; \"stance run FILE --trace TRACE\" or stance_trace_stage writes one"
                          : "");
    return read.ok;
}

uint8_t *lens_read(int file, size_t offset, size_t *size) {
    uint8_t *bytes = malloc(*size + 1);
    if (bytes)
        *size = read_at(file, bytes, *size, offset);
    else
        stn_set_error("out of memory");
    return bytes;
}
