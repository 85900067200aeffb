/* What every test includes: cmocka, a counting allocator, a fault log and seeded numbers. */
#ifndef TEST_SUPPORT_H
#define TEST_SUPPORT_H

#include <setjmp.h>
#include <stance/base.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **unused __attribute__((unused)))

#define assert_status(call, expected) check_status((call), (expected), __FILE__, __LINE__)
#define assert_ok(call) assert_status(call, STANCE_OK)
#define assert_contains(text, part) check_contains((text), (part), __FILE__, __LINE__)
#define assert_near(value, expected, tolerance)                                                    \
    check_near((value), (expected), (tolerance), __FILE__, __LINE__)

void check_status(stance_result result, stance_status expected, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);
void check_near(double value, double expected, double tolerance, const char *file, int line);

typedef struct {
    size_t allocations; /* asked for so far */
    size_t live_blocks, live_bytes;
    size_t fail_at; /* the allocation that fails, counting from 1; 0 for none */
} test_memory;

stance_allocator test_allocator(test_memory *memory);

typedef struct {
    int count;
    stance_status status;
    char message[4096];
} test_faults;

/* A fault handler whose data is a test_faults. */
void test_on_fault(stance_status status, const char *message, void *data);

uint32_t test_random_below(uint64_t *seed, uint32_t bound);
double test_random_between(uint64_t *seed, double low, double high);

/* The path of a public data file such as "gltf/Fox.glb", good until the next call. Skips the
 * running test when the data folder is absent. */
const char *test_data_path(const char *name);

#endif
