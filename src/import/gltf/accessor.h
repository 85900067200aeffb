/* Accessors: strided, sparse and integer data, checked and turned into plain arrays. */
#ifndef STN_IMPORT_GLTF_ACCESSOR_H
#define STN_IMPORT_GLTF_ACCESSOR_H

#include "import/gltf/values.h"

typedef enum {
    GLTF_ANY_NUMBERS, /* gives finite floats */
    GLTF_FLOATS,      /* the same, but the file must hold floats */
    GLTF_INDICES      /* gives uint32_t, from unsigned integers */
} gltf_number_kind;

typedef struct {
    gltf_number_kind kind;
    size_t width;     /* numbers in an element: 1 to 4, or 16 */
    size_t count;     /* elements; if set, the accessor must have that many */
    bool or_more;     /* ...or more, which are ignored */
    stn_arena *arena; /* where the numbers go; the scratch arena by default */
} gltf_request;

/* Decodes the accessor that `reference` indexes, and sets `request->count`. */
void *stn_gltf_read_accessor(gltf_model *model, gltf_value reference, gltf_request *request);

#endif
