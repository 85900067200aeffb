/* Loads a script, for a game or for an editor. */
#ifndef STN_LANG_BASIC_SCRIPT_H
#define STN_LANG_BASIC_SCRIPT_H

#include "lang/basic/text/loader.h"

/* stance_script_load, with a listener. */
stance_script *stn_script_load(const void *text, size_t size, const stance_script_desc *desc,
                               const stn_load_listener *listener);

#endif
