/* Whole files. Paths are UTF-8, and a refusal names the path and the cause. */
#ifndef STN_FILE_H
#define STN_FILE_H

#include <stance/base.h>

/* Release `*bytes` through the same allocator. A zero byte follows them. A file of more than
 * `limit` bytes is refused as STANCE_TOO_LARGE. */
stance_result stn_file_read(const stance_allocator *allocator, const char *path, size_t limit,
                            char **bytes, size_t *size);

/* Writes under a temporary name and then renames, so that a failure leaves the old file. */
stance_result stn_file_write(const stance_allocator *allocator, const char *path, const void *bytes,
                             size_t size);

#endif
