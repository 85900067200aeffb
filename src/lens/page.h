/* Puts the page's files together as one document. */
#ifndef STN_LENS_PAGE_H
#define STN_LENS_PAGE_H

#include <stdio.h>

typedef struct {
    const char *name, *text;
} lens_file;

/* Ends with a null name. */
extern const lens_file stn_lens_page_files[];

/* Elements for the page to find may be written between these two. Of a `title` that is a path,
 * only the file's name is shown. */
void stn_lens_begin_page(FILE *out, const char *title);
void stn_lens_end_page(FILE *out);
void stn_lens_write_base64(FILE *out, const void *bytes, size_t size);

#endif
