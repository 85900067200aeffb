#include <stance/base.h>

/* Graphviz and the font libraries lose some memory. A leak sanitizer calls these two, if there is
 * one, and then reports only the program's own leaks. */
/* NOLINTBEGIN(bugprone-reserved-identifier): the sanitizer chose the names. */
STANCE_API const char *__lsan_default_suppressions(void) {
    return "leak:libgvc\nleak:libgvplugin\nleak:libcgraph\nleak:libcdt\nleak:libpathplan\n"
           "leak:libfontconfig\nleak:libpango\nleak:libglib\n";
}

STANCE_API const char *__lsan_default_options(void) {
    return "print_suppressions=0";
}
/* NOLINTEND(bugprone-reserved-identifier) */
