/* The manual holds together: its links lead somewhere, and everything can be found in it. */
#include "support/command.h"

#include <ctype.h>
#include <glob.h>
#include <regex.h>
#include <unistd.h>

#define DOCS TEST_SOURCE_DIR "/docs"
#define README TEST_SOURCE_DIR "/README.md"

static glob_t find_files(const char *pattern) {
    glob_t found;
    assert_false(glob(pattern, 0, NULL, &found));
    return found;
}

static glob_t find_pages(void) {
    glob_t found = find_files(DOCS "/*.md");
    assert_false(glob(README, GLOB_APPEND, NULL, &found));
    return found;
}

static const char *whole_manual(void) {
    glob_t pages = find_pages();
    const char *text = "";
    for (size_t i = 0; i < pages.gl_pathc; i++)
        text = test_format("%s%s", text, test_read_file(pages.gl_pathv[i], NULL));
    globfree(&pages);
    return text;
}

/* The first group of the pattern's next match, or NULL. Moves `rest` past that group. */
static const char *next_match(const char **rest, const char *pattern) {
    regex_t regex;
    regmatch_t groups[2];
    assert_false(regcomp(&regex, pattern, REG_EXTENDED));
    bool found = regexec(&regex, *rest, 2, groups, 0) == 0;
    regfree(&regex);
    if (!found)
        return NULL;
    const char *start = *rest + groups[1].rm_so;
    *rest += groups[1].rm_eo;
    return test_format("%.*s", (int)(*rest - start), start);
}

static bool matches(const char *text, const char *pattern) {
    return next_match(&text, test_format("(%s)", pattern)) != NULL;
}

/* As GitHub makes it, for a heading whose letters are ASCII. */
static const char *anchor_of(const char *heading) {
    const char *anchor = "";
    for (const unsigned char *at = (const unsigned char *)heading; *at; at++) {
        if (isalnum(*at) || *at == '_')
            anchor = test_format("%s%c", anchor, tolower(*at));
        else if (*at == ' ' || *at == '-')
            anchor = test_format("%s-", anchor);
    }
    return anchor;
}

static bool has_anchor(const char *page, const char *anchor) {
    const char *rest = test_read_file(page, NULL);
    for (const char *heading; (heading = next_match(&rest, "\n#+ ([^\n]+)"));)
        if (strcmp(anchor_of(heading), anchor) == 0)
            return true;
    return false;
}

static bool resolves(const char *page, const char *link) {
    int length = (int)strcspn(link, "#");
    const char *file = page;
    if (length > 0)
        file = test_format("%.*s/%.*s", (int)(strrchr(page, '/') - page), page, length, link);
    return access(file, F_OK) == 0 && (!link[length] || has_anchor(file, link + length + 1));
}

TEST(a_link_to_a_missing_page_or_heading_does_not_resolve) {
    assert_true(resolves(README, "docs/rules.md#which-rule-fires"));
    assert_false(resolves(README, "docs/rules.md#which-rule"));
    assert_false(resolves(README, "rules.md"));
}

TEST(every_relative_link_resolves) {
    glob_t pages = find_pages();
    const char *broken = "";
    for (size_t i = 0; i < pages.gl_pathc; i++) {
        const char *page = pages.gl_pathv[i], *rest = test_read_file(page, NULL);
        for (const char *link; (link = next_match(&rest, "]\\(([^): ]+)\\)"));)
            if (!resolves(page, link))
                broken = test_format("%s%s: %s\n", broken, page, link);
    }
    globfree(&pages);
    assert_string_equal(broken, "");
}

static const char *files_not_linked(const char *pattern, const char *text) {
    glob_t files = find_files(pattern);
    const char *missing = "";
    for (size_t i = 0; i < files.gl_pathc; i++) {
        const char *name = strrchr(files.gl_pathv[i], '/');
        if (!strstr(text, test_format("%s)", name)))
            missing = test_format("%s%s\n", missing, name);
    }
    globfree(&files);
    return missing;
}

TEST(the_readme_leads_to_every_page) {
    assert_string_equal(files_not_linked(DOCS "/*.md", test_read_file(README, NULL)), "");
}

TEST(every_picture_is_shown) {
    assert_string_equal(files_not_linked(DOCS "/images/*", whole_manual()), "");
}

/* The editors' tests hold that grammar to the parser. */
TEST(the_index_has_every_word_of_antbasic) {
    const char *index = test_read_file(DOCS "/antbasic-words.md", NULL), *missing = "";
    const char *rest =
        test_read_file(TEST_SOURCE_DIR "/editors/vscode/syntaxes/antbasic.tmLanguage.json", NULL);
    size_t count = 0;
    for (const char *word; (word = next_match(&rest, "[:|]([A-Z][A-Z0-9]*)[|)]")); count++)
        if (!matches(index, test_format("[` ]%s[` ]", word)))
            missing = test_format("%s%s\n", missing, word);
    assert_string_equal(missing, "");
    assert_true(count > 200);
}

TEST(every_command_and_option_of_the_program_is_in_the_manual) {
    const char *manual = whole_manual(), *commands = test_stance("--help").out, *missing = "";
    size_t count = 0;
    for (const char *command; (command = next_match(&commands, "\n  ([a-z]+) "));) {
        assert_contains(test_read_file(DOCS "/command-line.md", NULL),
                        test_format("`stance %s", command));
        const char *options = test_stance(command, "--help").out;
        for (const char *option; (option = next_match(&options, "\n  (--[a-z-]+)")); count++)
            if (!matches(manual, test_format("%s[` ]", option)))
                missing = test_format("%s%s %s\n", missing, command, option);
    }
    assert_string_equal(missing, "");
    assert_true(count > 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_link_to_a_missing_page_or_heading_does_not_resolve),
        cmocka_unit_test(every_relative_link_resolves),
        cmocka_unit_test(the_readme_leads_to_every_page),
        cmocka_unit_test(every_picture_is_shown),
        cmocka_unit_test(the_index_has_every_word_of_antbasic),
        cmocka_unit_test(every_command_and_option_of_the_program_is_in_the_manual),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
