/* One thing that happened, in both of the log's forms. */
#ifndef STANCE_CLI_RECORD_H
#define STANCE_CLI_RECORD_H

#include "play/log.h"

enum { RECORD_MOST_FIELDS = 4 };

typedef struct {
    const char *key;
    const char *text; /* NULL for a number */
    uint64_t number;
} record_field;

typedef struct {
    const char *target; /* NULL for the last record alone */
    const char *kind;   /* NULL leaves it out of the JSON */
    /* For the table, with {key} for a text field. NULL leaves it out of the table. */
    const char *sentence;
    record_field fields[RECORD_MOST_FIELDS];
} log_record;

void record_write(cli_log *log, const log_record *record);

#endif
