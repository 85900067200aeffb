/* The lines that say what a block has, rather than what it does. */
#ifndef STN_LANG_BASIC_DECLARATIONS_DECLARE_H
#define STN_LANG_BASIC_DECLARATIONS_DECLARE_H

#include "lang/basic/text/loader.h"

typedef struct stn_declaration {
    const char *keyword;
    int pass; /* lower ones are read first */
    bool once;
    void (*read)(stn_loader *loader);
} stn_declaration;

/* Ends with a null keyword. */
const stn_declaration *stn_script_declarations(void);
const stn_declaration *stn_find_declaration(const stn_token *first);
void stn_load_declarations(stn_loader *loader, const stn_section *block);

#endif
