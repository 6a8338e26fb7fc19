#include "support/check.h"

#include "base/memory.h"
#include "config/config.h"

/* The config as config_write_section spells it. */
static char *rewritten(const char *bytes, size_t count)
{
    Error err = {0};
    Config *config;
    CHECK_OK(config_parse(&config, "a.ini", bytes, count, &err), &err);
    Text text = {0};
    for (size_t i = 0; i < config->section_count; i++)
        config_write_section(&text, &config->sections[i]);
    config_free(config);
    return text_take(&text);
}

static void check_reads_as(const char *bytes, size_t count, const char *clean)
{
    char *text = rewritten(bytes, count);
    assert_string_equal(text, clean);
    free(text);
}

static void typed_forms_read_as_the_clean_file(void **state)
{
    (void)state;
    const char *clean = "[sweep a b]\ndt = 1, 2\ntheta' = 90° + x\n";
    const char *typed[] = {
        "[sweep a b]\r\ndt = 1, 2\r\ntheta' = 90° + x\r\n",
        "[sweep a b]\rdt = 1, 2\rtheta' = 90° + x",
        "\xEF\xBB\xBF[sweep a b]\ndt = 1, 2\ntheta' = 90° + x\n",
        "; caf\xE9\n[sweep a b]\ndt =\xA0 1, 2\ntheta\x92 = 90\xB0 + x\n",
        "  [ SWEEP  a b ] # why\n\tdt=1, 2;steps\n\t\ttheta'\t: 90°\u00A0+ x # a = b\n",
        "[sweep \"a b\"]\ndt = \"1, 2\" ; c\ntheta′ = “90° + x”,\n",
        "[sweep a b]\ndt = 1, 2,\ntheta' = '90° + x'\n",
        "[sweep a b]\ndt = 1, ; first\n\n; between\n2,\ntheta' = 90°\n   + x\n",
        "[sweep a b]\ndt =\n  1\n  2\ntheta' = 90° \\\n+ x\n",
    };
    for (size_t i = 0; i < COUNT_OF(typed); i++)
        check_reads_as(typed[i], strlen(typed[i]), clean);
}

static void utf16_is_read_in_both_byte_orders(void **state)
{
    (void)state;
    static const char little[] = "\xFF\xFE[\0s\0]\0\r\0\n\0x\0=\0\xC0\x03";
    static const char big[] = "\xFE\xFF\0[\0s\0]\0\n\0x\0=\x03\xC0";
    check_reads_as(little, sizeof little - 1, "[s]\nx = π\n");
    check_reads_as(little + 2, sizeof little - 3, "[s]\nx = π\n");
    check_reads_as(big, sizeof big - 1, "[s]\nx = π\n");
}

static void titles_keep_their_punctuation_and_survive_rewriting(void **state)
{
    (void)state;
    static const char *const titles[][2] = {
        {"Run #3: C# first; then C ; comment", "Run #3: C# first; then C"},
        {"\"a ; b # c\" # \"comment\"", "a ; b # c"},
        {"\"Big\" and \"small\"", "\"Big\" and \"small\""},
        {"'Tis Newton's", "'Tis Newton's"},
        {"\"\"\"a\"\" ; 'b'\"", "\"a\" ; 'b'"},
        {"E = m c^2, \\", "E = m c^2, \\"},
        {"two\n  lines", "two lines"},
    };
    for (size_t i = 0; i < COUNT_OF(titles); i++) {
        char *typed = string_printf("[e]\nTitle = %s\nnext = 1", titles[i][0]);
        char *text = rewritten(typed, strlen(typed));
        Error err = {0};
        Config *config;
        CHECK_OK(config_parse(&config, "a.ini", text, strlen(text), &err), &err);
        assert_string_equal(config_entry(config_section(config, "e"), "title")->value,
                            titles[i][1]);
        assert_int_equal(config->sections[0].entries[1].place.line, 3);
        config_free(config);
        free(text);
        free(typed);
    }
}

static void long_lines_are_read_whole(void **state)
{
    (void)state;
    char *clean = string_printf("[s]\nforce.theta = %0200000d\nb = 1\n", 7);
    char *typed = string_printf("; %0200000d dt=5\n%s", 7, clean);
    check_reads_as(typed, strlen(typed), clean);
    free(typed);
    free(clean);
}

static void every_fault_is_reported_with_its_line(void **state)
{
    (void)state;
    const char *text = "stray\n[s]\na = 1\na = 2\nb 3\n= 4\nc = \a\ndt = 0.1; 0.2\n[t\n[S]\n";
    static const char *const faults[] = {
        "a.ini:1: text before the first section",
        "a.ini:4: duplicate key 'a', first set on line 3",
        "a.ini:5: expected 'key = value'",
        "a.ini:6: a key must have",
        "a.ini:7: the line holds the control character 0x07",
        "a.ini:8: ';' starts a comment",
        "a.ini:9: a section's header",
        "a.ini:10: duplicate section [s]",
    };
    Error err = {0};
    Config *config;
    assert_int_equal(config_parse(&config, "a.ini", text, strlen(text), &err), BAD_INPUT);
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        CHECK_CONTAINS(err.message, faults[i]);
    assert_int_equal(err.count, COUNT_OF(faults));
    assert_string_equal(config_entry(config_section(config, "s"), "a")->value, "1");
    config_free(config);
}

static void lists_split_outside_brackets_and_refuse_what_is_unclear(void **state)
{
    (void)state;
    const char *text = "[s]\na = f(1, 2), \"b\", 'c',\nb = 1,, 2\nc = 1\n  -2\nd =\n";
    Error err = {0};
    Config *config;
    CHECK_OK(config_parse(&config, "a.ini", text, strlen(text), &err), &err);
    const ConfigEntry *entries = config->sections[0].entries;
    char **items;
    size_t count;
    CHECK_OK(config_list(&items, &count, &entries[0], &err), &err);
    assert_int_equal(count, 3);
    assert_string_equal(items[0], "f(1, 2)");
    assert_string_equal(items[1], "b");
    assert_string_equal(items[2], "c");
    strings_free(items, count);
    for (size_t i = 1; i <= 3; i++)
        assert_int_equal(config_list(&items, &count, &entries[i], &err), BAD_INPUT);
    CHECK_CONTAINS(err.message, "a.ini:3: 'b' has an empty item");
    CHECK_CONTAINS(err.message, "a.ini:5: this line could be a new item");
    CHECK_CONTAINS(err.message, "a.ini:6: 'd' has no value");
    config_free(config);
}

static void what_is_not_a_small_text_file_is_refused(void **state)
{
    (void)state;
    Error err = {0};
    Config *config;
    assert_int_equal(config_read(&config, "/", &err), BAD_INPUT);
    assert_int_equal(config_read(&config, "/dev/zero", &err), BAD_INPUT);
    CHECK_CONTAINS(err.message, "larger than the limit");
    assert_int_equal(config_parse(&config, "a.ini", "PK\3\4\0\0", 6, &err), BAD_INPUT);
    CHECK_CONTAINS(err.message, "not a text file");

    Text many = {0};
    text_add(&many, "[s]\n");
    for (int i = 0; i < CONFIG_ITEM_LIMIT; i++)
        text_printf(&many, "k%d = 1\n", i);
    assert_int_equal(config_parse(&config, "a.ini", many.data, many.length, &err), BAD_INPUT);
    CHECK_CONTAINS(err.message, "a.ini:10001: more than the limit");
    config_free(config);
    text_free(&many);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(typed_forms_read_as_the_clean_file),
        cmocka_unit_test(utf16_is_read_in_both_byte_orders),
        cmocka_unit_test(titles_keep_their_punctuation_and_survive_rewriting),
        cmocka_unit_test(long_lines_are_read_whole),
        cmocka_unit_test(every_fault_is_reported_with_its_line),
        cmocka_unit_test(lists_split_outside_brackets_and_refuse_what_is_unclear),
        cmocka_unit_test(what_is_not_a_small_text_file_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
