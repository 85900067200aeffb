/* `stance lens` shows a trace's file in a browser. The page reads the trace itself; this side hands
 * it over, and has its charts laid out. Calls that give false or NULL set the last error. */
#ifndef STANCE_LENS_VIEWER_H
#define STANCE_LENS_VIEWER_H

#include <stance/trace.h>

enum { LENS_MOST_BYTES = 1 << 30 /* of a trace that are shown */ };

/* Serves on loopback until a signal ends it. Port 0 is any free one. */
bool lens_serve(const char *trace_path, uint16_t port);
/* Writes one page that holds the trace too. */
bool lens_export(const char *trace_path, const char *page_path);

/* Opens an ordinary file and gives its size, up to LENS_MOST_BYTES. -1 when it cannot. */
int lens_open_file(const char *path, size_t *size);
bool lens_check_header(int file, const char *path);
/* Free the result. `size` becomes how much there was. */
uint8_t *lens_read(int file, size_t offset, size_t *size);

#endif
