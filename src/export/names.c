#include "export/names.h"

#include <ctype.h>
#include <unictype.h>
#include <uniname.h>
#include <unistr.h>

#include "base/memory.h"
#include "export/tailor/code.h"
#include "expr/operation.h"

/* With those of C23 and C++, and the macros of the standard headers that a caller may include. */
static const char c_words[] =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl "
    "concept const consteval constexpr constinit continue decltype default delete do double else "
    "enum explicit export extern false float for friend goto if inline int long mutable namespace "
    "new noexcept not not_eq nullptr operator or or_eq private protected public register requires "
    "restrict return short signed sizeof static static_assert struct switch template this "
    "thread_local throw true try typedef typeid typename typeof union unsigned using virtual void "
    "volatile while xor xor_eq char8_t char16_t char32_t wchar_t uint64_t errno stdin stdout "
    "stderr "
    "linux unix i386 complex imaginary noreturn math_errhandling I NULL NAN INFINITY EOF BUFSIZ "
    "EDOM ERANGE EIO EPERM EXIT_SUCCESS EXIT_FAILURE RAND_MAX SIZE_MAX HUGE_VAL MAXFLOAT M_E M_PI "
    "M_PI_2 M_PI_4 M_1_PI M_2_PI M_LN2 M_LN10 M_SQRT2 L_tmpnam P_tmpdir";
/* Those that a generated function uses, or that a macro would replace. */
static const char c_variables[] =
    "t constants sides state parameters placed out real scalar measure mask tally stage muladd "
    "fabs fabsf baumgarte_gain tables pendulab_tables PendulabRows";
static const char python_words[] =
    "False None True and as assert async await break class continue def del elif else except "
    "finally for from global if import in is lambda nonlocal not or pass raise return try while "
    "with yield t np state parameters erf float branch if_above if_not_below remainder stretch "
    "stretch_start table table_slope TABLES matrix count index";

static bool is_numbered(const char *name, const char *start)
{
    return starts_with(name, start) && isdigit((unsigned char)name[strlen(start)]) &&
           !ends_with(name, "_");
}

static bool calls_libm(const char *name)
{
    for (const Operation *row = op_table; row < op_table + operation_count; row++) {
        const char *rest =
            row->c_name && starts_with(name, row->c_name) ? name + strlen(row->c_name) : NULL;
        if (rest && (!*rest || strcmp(rest, "f") == 0))
            return true;
    }
    return false;
}

static bool is_taken(const char *name, NameUse use)
{
    if (use == AS_PYTHON)
        return word_is_in(name, python_words) || is_numbered(name, "w_");
    if (word_is_in(name, c_words) || use == AS_C_MEMBER || ends_with(name, "_"))
        return word_is_in(name, c_words);
    bool like_macro = strlen(name) > 2 && !strpbrk(name, "abcdefghijklmnopqrstuvwxyz");
    return like_macro || word_is_in(name, c_variables) || is_numbered(name, "c_") ||
           is_numbered(name, "w_") || starts_with(name, "real_") || calls_libm(name);
}

/* From its name in Unicode: "GREEK CAPITAL LETTER OMEGA" gives Omega. */
static void spell_out(Text *out, ucs4_t character)
{
    char name[UNINAME_MAX];
    const char *word = unicode_character_name(character, name) ? strstr(name, "LETTER ") : NULL;
    if (uc_digit_value(character) >= 0) {
        text_printf(out, "%d", uc_digit_value(character));
        return;
    }
    if (word)
        word += strlen("LETTER ") + (starts_with(word, "LETTER FINAL ") ? strlen("FINAL ") : 0);
    else if (character == 0xB5) /* the micro sign */
        word = "MU";
    else if (character >= 0x3D0 && character <= 0x3F5 && ends_with(name, " SYMBOL"))
        word = strstr(name, "LUNATE ") ? "EPSILON" : name + strlen("GREEK ");
    if (!word) {
        text_printf(out, "u%04x", (unsigned)character);
        return;
    }
    word = starts_with(word, "LAMDA") ? "LAMBDA" : word;
    for (size_t i = 0; isalpha((unsigned char)word[i]); i++)
        text_add_char(out, (char)(i == 0 && uc_is_upper(character) ? word[i] : tolower(word[i])));
}

/* Letters, digits and underscores, starting with a letter. */
static char *plain_name(const char *name, const char *lead)
{
    Text out = {0};
    for (size_t left = strlen(name), length; left; name += length, left -= length) {
        ucs4_t character;
        length = (size_t)u8_mbtouc(&character, (const uint8_t *)name, left);
        if (character >= 0x80)
            spell_out(&out, character);
        else if (isalnum((int)character))
            text_add_char(&out, (char)character);
        else if (character == '\'' || (character == '-' && out.length && name[-1] == '['))
            text_add(&out, character == '-' ? "minus" : "_dot");
        else if (character != ']' && (character == '_' || !ends_with(text_get(&out), "_")))
            text_add_char(&out, '_');
    }
    char *plain =
        string_printf("%s%s", isalpha((unsigned char)*text_get(&out)) ? "" : lead, text_get(&out));
    text_free(&out);
    return plain;
}

static bool is_among(char *const *names, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (names[i] && strcmp(names[i], name) == 0)
            return true;
    return false;
}

char **identifiers_for(const char *const *names, size_t count, NameUse use)
{
    char **identifiers = allocate(count, sizeof *identifiers);
    for (int pass = 0; pass < 2; pass++) /* those that can stay as they are come first */
        for (size_t i = 0; i < count; i++) {
            if (identifiers[i])
                continue;
            Text name = {0};
            char *plain = plain_name(names[i], "v");
            /* The tailor reads scalar_NAME as a function, whatever follows. */
            text_printf(&name, "%s%s",
                        use == AS_C_VARIABLE &&
                                (starts_with(plain, "scalar_") || starts_with(plain, "X_"))
                            ? "my_"
                            : "",
                        plain);
            while (is_taken(name.data, use) || is_among(identifiers, count, name.data))
                text_add_char(&name, '_');
            if (pass == 1 || strcmp(name.data, names[i]) == 0)
                identifiers[i] = text_take(&name);
            text_free(&name);
            free(plain);
        }
    return identifiers;
}

char *prefix_for(const char *stem)
{
    char *prefix = plain_name(stem, "system_");
    for (char *c = prefix; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return prefix;
}

char *file_stem_for(const char *stem)
{
    static const char hidden[] =
        "example float math stdbool stddef stdint stdio stdlib string time complex signal limits "
        "errno assert features numpy scipy random numbers decimal fractions operator types typing "
        "copy select queue token code platform collections enum re";
    char *prefix = prefix_for(stem);
    bool writable = !strpbrk(stem, "\"'\\?*") && *stem != '-';
    for (const char *c = stem; *c; c++)
        writable &= !isspace((unsigned char)*c) && !iscntrl((unsigned char)*c);
    char *file = word_is_in(prefix, hidden) ? string_printf("%s_system", prefix)
                                            : string_copy(writable ? stem : prefix);
    free(prefix);
    return file;
}
