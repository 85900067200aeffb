/* Whole files. Paths are UTF-8, and a refusal names the path and the cause. */
#ifndef STN_FILE_H
#define STN_FILE_H

#include <stance/base.h>
#include <stdio.h>

#if defined(_WIN32)
#define STN_PATH_SEPARATORS "/\\"
#else
#define STN_PATH_SEPARATORS "/"
#endif

/* Release `*bytes` through the same allocator. A zero byte follows them. A file of more than
 * `limit` bytes is refused as STANCE_TOO_LARGE. */
stance_result stn_file_read(const stance_allocator *allocator, const char *path, size_t limit,
                            char **bytes, size_t *size);

/* For a path that came out of someone else's file: refuses a pipe or device, and a file that a
 * symbolic link puts outside `folder` ("" for the current one). Windows links are not followed. */
stance_result stn_file_check_inside(const char *folder, const char *path);

/* Whether writing to one would change the other, however they are spelt. Neither need be there yet.
 * A pipe or a device is never the same file. */
bool stn_same_file(const char *a, const char *b);

/* Both of these write through a link, and add to what a name such as /dev/stdout has open. */

/* Empties or makes a file that others read while it grows. The caller closes it. */
stance_result stn_file_create(const char *path, FILE **file);

/* Writes under a temporary name and then renames, so that a failure leaves the old file. */
stance_result stn_file_write(const stance_allocator *allocator, const char *path, const void *bytes,
                             size_t size);

#endif
