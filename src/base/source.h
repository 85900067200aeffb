/* Text files as people save them, and messages that point into them. */
#ifndef STN_BASE_SOURCE_H
#define STN_BASE_SOURCE_H

#include <stance/base.h>

typedef struct {
    const char *file; /* borrowed */
    char *text; /* UTF-8 with '\n' for every line end, no byte-order mark, and a zero after it */
    size_t size;
} stn_source;

/* Takes UTF-8 or UTF-16, with LF, CRLF or CR. Anything else is STANCE_BAD_FILE, and the last error
 * is then a whole message with its place and the encoding. A refusal leaves nothing to release. */
stance_result stn_source_decode(const stance_allocator *allocator, const char *file,
                                const void *bytes, size_t size, stn_source *source);
/* The same for a language whose strings are bytes, such as Lua: bytes that are not UTF-8 are kept,
 * and damaged UTF-16 is left out. */
stance_result stn_source_decode_leniently(const stance_allocator *allocator, const char *file,
                                          const void *bytes, size_t size, stn_source *source);
/* As stn_source_decode, for a file of at most `limit` bytes. */
stance_result stn_source_read(const stance_allocator *allocator, const char *path, size_t limit,
                              stn_source *source);
void stn_source_release(stn_source *source, const stance_allocator *allocator);

/* A file that a script includes. Its lines are numbered on from those of the files before it, so
 * that one number names any line of the script. */
typedef struct {
    stn_source source;
    int lines_before;
} stn_include;

/* NULL for a line of the script's own file. */
static inline const stn_include *stn_include_at(const stn_include *includes, uint32_t count,
                                                int line) {
    while (count > 0 && includes[count - 1].lines_before >= line)
        count--;
    return count > 0 ? &includes[count - 1] : NULL;
}

typedef struct {
    const char *text; /* without its line end, and not terminated */
    size_t size;
    int number;
} stn_line;

/* Steps to the next line. Start with all zero. */
bool stn_source_next_line(const stn_source *source, stn_line *line);

/* Spaces and tabs, and those that word processors and web pages put in their place. */
bool stn_is_blank(uint32_t character);

#endif
