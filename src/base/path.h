/* What each operating system does with a path. A cause is 0, an errno value, or on Windows the
 * negative of a system error. */
#ifndef STN_BASE_PATH_H
#define STN_BASE_PATH_H

#include <stance/base.h>
#include <stdio.h>

enum { STN_PATH_ROOM = 4096 };

typedef enum { STN_PATH_ABSENT, STN_PATH_FILE, STN_PATH_FOLDER, STN_PATH_STREAM } stn_path_kind;

typedef struct {
    stn_path_kind kind;
    uint64_t size;
    unsigned permissions;
    uint64_t device, node; /* together they tell one file from another */
} stn_path_facts;

/* Where writing to a path would really go. */
typedef struct {
    char path[STN_PATH_ROOM]; /* not a link, and perhaps not there yet */
    int descriptor;           /* for a name such as /dev/stdout, which is open already; or -1 */
} stn_destination;

stn_path_facts stn_path_examine(const char *path);
int stn_path_find_destination(const char *path, stn_destination *destination);
/* Whether the file is within the folder once every link is followed. */
bool stn_path_is_inside(const char *folder, const char *path);

/* These give NULL with the cause in errno. */
FILE *stn_path_open_to_read(const char *path);
FILE *stn_path_open_to_write(const stn_destination *destination);
/* Fails with EEXIST if the path is taken. It gets the permissions of `old`, if that is a file. */
FILE *stn_path_create(const char *path, const stn_path_facts *old);

/* Both return once the change is on the disk. `folder` is that of both paths. */
int stn_path_sync(FILE *file);
int stn_path_replace(const char *from, const char *to, const char *folder);
void stn_path_remove(const char *path);

unsigned long stn_process_number(void);
/* The cause in words, which may be put in `room`. */
const char *stn_path_cause_text(int cause, char *room, size_t size);

#endif
