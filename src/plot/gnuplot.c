#include "plot/gnuplot.h"

#include <string.h>

#include "base/files.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "base/process.h"
#include "base/progress.h"
#include "plot/characters.h"

enum { LONGEST_STRING = 600 }; /* bytes, after escaping */
enum { LARGEST_PICTURE = 1 << 30 };

/* Invisible. It parts "]]>", which XML forbids in text and gnuplot's SVG does not escape. */
#define WORD_JOINER "\u2060"

void gnuplot_string(Text *script, const char *text)
{
    static const char *const escapes[128] = {
        ['\\'] = "\\\\", ['"'] = "\\\"", ['`'] = "\\140", ['@'] = "\\100"};
    size_t limit = script->length + LONGEST_STRING;
    text_add_char(script, '"');
    while (*text && script->length < limit) {
        size_t length = printable_length(text);
        if (starts_with(text, "]]>"))
            text_add(script, "]" WORD_JOINER);
        else if (!length)
            text_add_char(script, ' ');
        else if (length == 1 && escapes[(unsigned char)*text])
            text_add(script, escapes[(unsigned char)*text]);
        else
            text_add_bytes(script, text, length);
        text += length ? length : 1;
    }
    text_add(script, *text ? "…\"" : "\"");
}

void gnuplot_set_text(Text *script, const char *setting, const char *text)
{
    text_printf(script, "set %s ", setting);
    gnuplot_string(script, text);
    text_add(script, " noenhanced\n");
}

void gnuplot_pen(Text *script, Pen pen)
{
    static const char *const dashes[DASH_COUNT] = {"", " dt (7,4)", " dt (2,3)", " dt (8,3,2,3)",
                                                   " dt (18,5)"};
    text_printf(script, " lc rgb \"#%06x\" lw %g%s", pen.colour, pen.width, dashes[pen.dash]);
}

static Status explain_failure(int code, Text *said, const char *folder, const char *script,
                              Error *err)
{
    if (interrupted())
        return fail(err, INTERRUPTED, "interrupted");
    if (code == PROCESS_NOT_STARTED)
        return fail(
            err, FAILED,
            "cannot run gnuplot, so nothing was drawn\n"
            "Install it: sudo apt-get install gnuplot-nox (elsewhere, the package gnuplot)");
    while (said->length && said->data[said->length - 1] == '\n')
        said->data[--said->length] = '\0';
    return fail(err, FAILED, "%s/%s: gnuplot %s (exit status %d)%s%s", folder, script,
                code ? "failed" : "left no whole figure", code, said->length ? "\n" : "",
                text_get(said));
}

/* gnuplot does not notice a full disk, so look for the format's last bytes. */
static bool is_whole(const Text *picture, const char *format)
{
    static const struct {
        const char *format, *ending;
    } endings[] = {{"svg", "</svg>"}, {"png", "IEND"}, {"pdf", "%%EOF"}, {"gif", ";"}};
    enum { TAIL = 12 };
    for (size_t i = 0; picture->length > TAIL && i < COUNT_OF(endings); i++)
        if (strcmp(endings[i].format, format) == 0)
            return memmem(picture->data + picture->length - TAIL, TAIL, endings[i].ending,
                          strlen(endings[i].ending)) != NULL;
    return false;
}

/* `target` is a file's name in `folder`. */
static int run_gnuplot(const char *folder, const char *script, const char *format,
                       const char *target, Text *said)
{
    char *local_script = string_printf("./%s", script);
    char *variables = string_printf("format = \"%s\"; target = \"./%s\"", format, target);
    /* -d keeps the user's ~/.gnuplot out of it, but not a GNUTERM that this gnuplot may lack. */
    const char *argv[] = {"gnuplot", "-d", "-e", variables, local_script, NULL};
    Wait *wait = wait_start("drawing");
    int code = process_run_with("GNUTERM=unknown", argv, folder, said);
    wait_end(wait);
    free(variables);
    free(local_script);
    return code;
}

Status gnuplot_draw(const char *folder, const char *script, const char *format, const char *output,
                    Error *err)
{
    /* gnuplot draws into a .partial file of ours, which a kill does not leave for good. */
    char *beside = path_join(folder, script);
    AtomicFile scratch;
    Status status = atomic_open(&scratch, beside, err);
    free(beside);
    if (status != OK)
        return status;
    Text said = {0}, picture = {0};
    int code = run_gnuplot(folder, script, format, strrchr(scratch.temporary, '/') + 1, &said);
    Error unread = {0};
    bool drew = code == 0 &&
                file_read(&picture, scratch.temporary, LARGEST_PICTURE, &unread) == OK &&
                is_whole(&picture, format);
    atomic_abandon(&scratch);
    status = drew ? file_write(output, picture.data, picture.length, err)
                  : explain_failure(code, &said, folder, script, err);
    text_free(&picture);
    text_free(&said);
    return status;
}
