#include "report/gnuplot.h"

#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "base/process.h"
#include "report/characters.h"
#include "report/svg.h"

enum { LONGEST_STRING = 600 }; /* bytes, after escaping */
enum { LARGEST_PICTURE = 1 << 30 };

void gnuplot_string(Text *script, const char *text)
{
    static const char *const escapes[128] = {
        ['\\'] = "\\\\", ['"'] = "\\\"", ['`'] = "\\140", ['@'] = "\\100"};
    size_t limit = script->length + LONGEST_STRING;
    text_add_char(script, '"');
    while (*text && script->length < limit) {
        size_t length = printable_length(text);
        if (!length)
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
    static const char *const dashes[DASH_COUNT] = {"", " dt (7,4)", " dt (2,3)", " dt (8,3,2,3)"};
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

static Status store_picture(const char *output, const Text *picture, const char *format, Error *err)
{
    if (strcmp(format, "svg") != 0)
        return file_write(output, picture->data, picture->length, err);
    Text compact = {0};
    svg_compact(&compact, text_get(picture));
    Status status = file_write(output, compact.data, compact.length, err);
    text_free(&compact);
    return status;
}

Status gnuplot_draw(const char *folder, const char *script, const char *format, const char *output,
                    Error *err)
{
    char *target = string_printf("./%s.%s.%ld" PARTIAL_SUFFIX, script, format, (long)getpid());
    char *drawn = path_join(folder, target), *local_script = string_printf("./%s", script);
    Text variables = {0}, said = {0}, picture = {0};
    text_printf(&variables, "format = \"%s\"; target = ", format);
    gnuplot_string(&variables, target);

    /* -d keeps the user's ~/.gnuplot out of it. */
    const char *argv[] = {"gnuplot", "-d", "-e", text_get(&variables), local_script, NULL};
    int code = process_run(argv, folder, &said);
    Error unread = {0};
    bool drew = code == 0 && file_read(&picture, drawn, LARGEST_PICTURE, &unread) == OK &&
                is_whole(&picture, format);
    unlink(drawn);
    Status status = drew ? store_picture(output, &picture, format, err)
                         : explain_failure(code, &said, folder, script, err);
    text_free(&picture);
    text_free(&said);
    text_free(&variables);
    free(local_script);
    free(drawn);
    free(target);
    return status;
}
