/* The names that a script knows, by kind, as they stand when a block has been read. */
#ifndef STN_LANG_EDITOR_NAMES_H
#define STN_LANG_EDITOR_NAMES_H

#include "lang/basic/text/loader.h"

#include <stance/editor.h>

/* The first few come from the block, and the rest from what the script mentions. */
typedef enum {
    STN_NAME_LABEL,
    STN_NAME_VARIABLE,
    STN_NAME_VALUE, /* constants, functions and built-in words */
    STN_NAME_BLOCK,
    STN_NAME_SUB,
    STN_NAME_JOINT,
    STN_NAME_CLIP,
    STN_NAME_MARKER,
    STN_NAME_WINDOW,
    STN_NAME_LAYER,
    STN_NAME_EVENT,
    STN_NAME_ACTION,
    STN_NAME_TAG,
    STN_NAME_LOCK,
    STN_NAME_HITBOX,
    STN_NAME_HURTBOX,
    STN_NAME_KINDS
} stn_name_kind;

/* A bit for each kind that the loader means by words such as "a label". */
uint32_t stn_kinds_wanted(const char *wanted);
const char *stn_name_kind_word(stn_name_kind kind);

typedef struct {
    stn_loader *loader;
    /* Gives each name. Its place is still numbered through all the files. */
    void (*offer)(stn_name_kind kind, stance_script_name name, void *data);
    void *data;
} stn_name_listing;

/* Lists the names of those kinds that the loader's block has. */
void stn_list_block_names(const stn_name_listing *listing, uint32_t kinds);

/* Lists the values of the event and the labels that the current token is under. */
void stn_list_local_names(const stn_name_listing *listing);

/* Turns a place into one in the file that it returns. */
const char *stn_script_locate(const stance_script *script, stance_place *place);

#endif
