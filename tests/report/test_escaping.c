#include "base/files.h"
#include "base/memory.h"
#include "base/process.h"
#include "plot/gnuplot.h"
#include "report/html/html.h"
#include "support/check.h"

/* What the real gnuplot takes the quoted texts to be, a line each. */
static char *read_back(char *const *texts, size_t count)
{
    Text script = {0}, said = {0};
    text_add(&script, "set encoding utf8\nname = \"a macro\"\n");
    for (size_t i = 0; i < count; i++) {
        size_t start = script.length;
        text_add(&script, "print ");
        gnuplot_string(&script, texts[i]);
        text_add(&script, "\n");
        CHECK(script.length - start < 700, "a line of %zu bytes", script.length - start);
    }
    Error err = {0};
    char *path = scratch_path("print.gp");
    CHECK_OK(file_write(path, script.data, script.length, &err), &err);
    int code = process_run((const char *[]){"gnuplot", "-d", path, NULL}, NULL, &said);
    CHECK(code == 0, "gnuplot gave %d: %s", code, text_get(&said));
    free(path);
    text_free(&script);
    return text_take(&said);
}

static void test_random_text_comes_back_from_gnuplot_unchanged(void **state)
{
    (void)state;
    static const char *const pieces[] = {"\"", "'", "`", "`echo x`", "\\", "\\n", "@name", "@",
                                         "#",  ";", "$", "%s",       "0",  "7",   "_",     "^",
                                         "{",  "}", " ", "θ",        "𝜃",  "<",   "|",     "~"};
    enum { COUNT = 500 };
    char **texts = allocate(COUNT, sizeof *texts);
    Text expected = {0};
    unsigned short seed[3] = {1, 2, 3};
    for (int i = 0; i < COUNT; i++) {
        Text text = {0};
        for (int piece = 0; piece <= i % 12; piece++)
            text_add(&text, pieces[(size_t)nrand48(seed) % COUNT_OF(pieces)]);
        texts[i] = text_take(&text);
        text_printf(&expected, "%s\n", texts[i]);
    }
    char *said = read_back(texts, COUNT);
    assert_string_equal(said, text_get(&expected));
    free(said);
    text_free(&expected);
    strings_free(texts, COUNT);
}

static void test_control_characters_and_bad_bytes_become_spaces(void **state)
{
    (void)state;
    char text[] = "a\nprint 1\r\x1b\xff\xc3z\xef\xbf\xbf";
    char *said = read_back((char *[]){text}, 1);
    assert_string_equal(said, "a print 1    z   \n");
    free(said);
}

static void test_long_text_is_cut_between_characters(void **state)
{
    (void)state;
    Text text = {0};
    for (int i = 0; i < 2000; i++)
        text_add(&text, "θ`");
    char *said = read_back(&text.data, 1);
    CHECK(ends_with(said, "…\n"), "%s", said);
    CHECK(strncmp(said, text.data, strlen(said) - strlen("…\n")) == 0, "%s", said);
    free(said);
    text_free(&text);
}

static void test_markup_stays_text_in_html(void **state)
{
    (void)state;
    Text page = {0};
    html_element(&page, "p class=\"x\"", "<b a=\"1\">&amp;\x01θ");
    html_path(&page, "javascript:a b#\"");
    html_svg_url(&page, "<a  b='#'>\n\t\"%&θ</a>\n");
    assert_string_equal(text_get(&page), "<p class=\"x\">&lt;b a=&quot;1&quot;&gt;&amp;amp; θ</p>"
                                         "javascript%3Aa%20b%23%22"
                                         "data:image/svg+xml,<a b='%23'> %22%25%26%CE%B8</a>");
    text_free(&page);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_random_text_comes_back_from_gnuplot_unchanged),
        cmocka_unit_test(test_control_characters_and_bad_bytes_become_spaces),
        cmocka_unit_test(test_long_text_is_cut_between_characters),
        cmocka_unit_test(test_markup_stays_text_in_html),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
