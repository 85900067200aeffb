#include "support/support.h"

#include "base/bytes.h"

#include <math.h>
#include <unistd.h>

enum { BLOCK_HEADER = 16 };

void check_status(stance_result result, stance_status expected, const char *file, int line) {
    if (result.status == expected && result.ok == (expected <= STANCE_SAME_STATE) && result.detail)
        return;
    print_error("expected %s, got %s (%s)\n", stance_status_name(expected),
                stance_status_name(result.status), stance_last_error());
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (text && strstr(text, part))
        return;
    print_error("\"%s\" is not in \"%s\"\n", part, text ? text : "(null)");
    _fail(file, line);
}

void check_near(double value, double expected, double tolerance, const char *file, int line) {
    if (fabs(value - expected) <= tolerance)
        return;
    print_error("%.17g is not within %g of %.17g\n", value, tolerance, expected);
    _fail(file, line);
}

static void *counted_allocate(size_t size, void *data) {
    test_memory *memory = data;
    char *block = ++memory->allocations == memory->fail_at ? NULL : malloc(size + BLOCK_HEADER);
    if (!block)
        return NULL;
    memcpy(block, &size, sizeof size);
    memory->live_blocks++;
    memory->live_bytes += size;
    return block + BLOCK_HEADER;
}

static void counted_release(void *block, void *data) {
    test_memory *memory = data;
    char *start = (char *)block - BLOCK_HEADER;
    size_t size;
    memcpy(&size, start, sizeof size);
    memory->live_blocks--;
    memory->live_bytes -= size;
    free(start);
}

stance_allocator test_allocator(test_memory *memory) {
    return (stance_allocator){counted_allocate, counted_release, memory};
}

void test_on_fault(stance_status status, const char *message, void *data) {
    test_faults *faults = data;
    faults->count++;
    faults->status = status;
    snprintf(faults->message, sizeof faults->message, "%s", message);
}

uint32_t test_random_below(uint64_t *seed, uint32_t bound) {
    *seed = stn_hash_mix(*seed, 1);
    return (uint32_t)((*seed >> 32) * bound >> 32);
}

double test_random_between(uint64_t *seed, double low, double high) {
    return low + (high - low) * test_random_below(seed, 1U << 30) / (double)(1U << 30);
}

const char *test_data_path(const char *name) {
    static char path[1024];
    if (access(TEST_DATA_DIR, R_OK) != 0)
        skip();
    snprintf(path, sizeof path, "%s/%s", TEST_DATA_DIR, name);
    return path;
}
