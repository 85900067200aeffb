/* The library's only global state. It has a file to itself because each optional shared library
 * carries a hidden copy of the helpers that it uses, and must not get one of this. */
#include "base/error.h"

STN_THREAD_LOCAL char stn_error_buffer[STN_ERROR_SIZE];

const char *stance_last_error(void) {
    return stn_error_buffer;
}
