/* Takes the name of a joint, a layer or a window of the block being built. */
#ifndef STN_LANG_BASIC_EXPRESSIONS_BODY_NAMES_H
#define STN_LANG_BASIC_EXPRESSIONS_BODY_NAMES_H

#include "lang/basic/text/loader.h"

/* NULL when there is none, or no model to look in. */
const char *stn_load_joint(stn_loader *loader);
const char *stn_load_layer(stn_loader *loader);
/* Takes the name of a window. */
const char *stn_load_window(stn_loader *loader);

/* A joint of the block's model, or after an error the name as it was written. */
const char *stn_load_model_joint(stn_loader *loader);

#endif
