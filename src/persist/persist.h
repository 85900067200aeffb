/* Saves, recordings, and the steps that replace a stage's targets all at once. */
#ifndef STN_PERSIST_PERSIST_H
#define STN_PERSIST_PERSIST_H

#include "stage/tick/command.h"

enum { STN_MAGIC_SIZE = 8, STN_SAVE_VERSION = 1, STN_RECORDING_VERSION = 1 };

/* The first byte is not text, and the last shows a change of line endings. */
#define STN_SAVE_MAGIC "\x89STNSAV\n"
#define STN_RECORDING_MAGIC "\x89STNREC\n"

#endif
