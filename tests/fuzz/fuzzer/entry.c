/* libFuzzer's way in. --target=NAME picks the target, and --seeds=FOLDER first writes its seeds. */
#include "fuzz/fuzz.h"

#include <time.h>

/* Of the processor, since libFuzzer's own limit is by the clock and trips on a busy machine. */
enum { MOST_SECONDS = 10 };

static const fuzz_target *target;
static const char *seed_folder;

static void write_seed(const void *bytes, size_t size) {
    static int count;
    FILE *file = fopen(test_format("%s/seed-%d", seed_folder, ++count), "wb");
    REQUIRE(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static const char *find_option(char *const *arguments, const char *prefix) {
    for (; *arguments; arguments++)
        if (strncmp(*arguments, prefix, strlen(prefix)) == 0)
            return *arguments + strlen(prefix);
    return NULL;
}

int LLVMFuzzerInitialize(const int *count, char *const *const *arguments) {
    (void)count;
    const char *name = find_option(*arguments, "--target=");
    for (const fuzz_target *const *each = fuzz_targets; name && *each; each++)
        if (strcmp((*each)->name, name) == 0)
            target = *each;
    if (!target) {
        (void)fputs("Give --target=NAME, with one of:", stderr);
        for (const fuzz_target *const *each = fuzz_targets; *each; each++)
            (void)fprintf(stderr, " %s", (*each)->name);
        (void)fputs("\n", stderr);
        exit(2);
    }
    seed_folder = find_option(*arguments, "--seeds=");
    if (seed_folder)
        target->seeds(write_seed);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    clock_t start = clock();
    fuzz_run(target, bytes, size);
    REQUIRE(clock() - start < MOST_SECONDS * CLOCKS_PER_SEC);
    return 0;
}
