#include <stance/base.h>

const char *stance_version(void) {
    return STANCE_VERSION;
}
