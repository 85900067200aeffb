/* Reads the files that a script includes. Their lines are numbered on from those before them. */
#ifndef STN_LANG_BASIC_TEXT_INCLUDE_H
#define STN_LANG_BASIC_TEXT_INCLUDE_H

#include "lang/basic/text/loader.h"

/* Reads the INCLUDE line at the current token, and gives the file to outline in its place. NULL
 * after an error, and for a file that need not be read again. */
const stn_include *stn_load_enter_include(stn_loader *loader, bool in_block);
void stn_load_leave_include(stn_loader *loader);
/* The path of a file that the current line names, in the scratch arena. */
const char *stn_load_path(stn_loader *loader, const char *path);
/* Such as "line 3", or "line 3 of base.bas". */
const char *stn_load_line_name(stn_loader *loader, int number);

#endif
