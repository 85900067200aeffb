/* Prints the scene's hash, and fails unless it is the committed one.
 *
 *     stage_scene [--simd scalar|sse2|avx2|neon] [--threads N] */
#include "../scene.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool read_option(const char *name, const char *value, stance_stage_desc *desc,
                        int *threads) {
    if (strcmp(name, "--threads") == 0) {
        *threads = (int)strtol(value, NULL, 10);
        return *threads > 0;
    }
    for (desc->simd = STANCE_SIMD_SCALAR; desc->simd <= STANCE_SIMD_NEON; desc->simd++)
        if (strcmp(name, "--simd") == 0 && strcmp(value, stance_simd_name(desc->simd)) == 0)
            return stance_simd_available(desc->simd);
    return false;
}

int main(int count, char **arguments) {
    stance_stage_desc desc = {.on_fault = stance_fault_abort};
    int threads = 1;
    for (int i = 1; i < count; i += 2) {
        if (i + 1 == count || !read_option(arguments[i], arguments[i + 1], &desc, &threads)) {
            (void)fprintf(stderr, "usage: stage_scene [--simd FORM] [--threads N], with a form "
                                  "that this processor has\n");
            return 2;
        }
    }
    stance_thread_pool *pool =
        threads > 1 ? stance_thread_pool_create(&(stance_thread_pool_desc){.threads = threads})
                    : NULL;
    if (pool)
        desc.tasks = stance_thread_pool_hook(pool);
    test_scene scene;
    uint64_t hash = 0;
    if (scene_open(&scene, desc) && scene_populate(&scene, SCENE_FIGHTERS, SCENE_DRONES)) {
        scene_run(&scene, SCENE_TICKS);
        hash = stance_stage_hash(scene.stage);
        printf("%016" PRIx64 "\n", hash);
    } else {
        (void)fprintf(stderr, "%s\n", stance_last_error());
    }
    scene_close(&scene);
    stance_thread_pool_destroy(pool);
    return hash == SCENE_HASH ? 0 : 1;
}
