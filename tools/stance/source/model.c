#include "source/model.h"

#include "base/error.h"

#include <stance/figure.h>
#include <stance/gltf.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#ifdef STANCE_HAS_GLTF
static void print_warning(const char *message, void *data) {
    (void)data;
    (void)fprintf(stderr, "warning: %s\n", message);
}
#endif

stance_rig *cli_load_model(const char *path) {
    struct stat status;
    if (strcmp(path, "figure") == 0 && (stat(path, &status) != 0 || S_ISDIR(status.st_mode)))
        return stance_figure_create(NULL);
#ifdef STANCE_HAS_GLTF
    return stance_gltf_load(path, &(stance_gltf_desc){.on_warning = print_warning});
#else
    stn_set_error("%s: this program was built without Jansson, so it cannot read glTF", path);
    return NULL;
#endif
}
