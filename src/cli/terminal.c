#include "cli/terminal.h"

#include <math.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <unistr.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/text.h"

enum { PAGE_WIDTH = 100, BAR_WIDTH = 24 };
static const double redraw_interval = 0.1;    /* seconds */
static const double time_before_estimate = 1; /* seconds; an earlier guess would be wild */

static bool is_terminal(FILE *stream)
{
    const char *kind = getenv("TERM");
    return isatty(fileno(stream)) && !(kind && strcmp(kind, "dumb") == 0);
}

static size_t line_width(FILE *stream)
{
    struct winsize size;
    bool known = ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    return known && size.ws_col < PAGE_WIDTH ? size.ws_col : PAGE_WIDTH;
}

void print_styled(FILE *stream, Style style, const char *text)
{
    static const char *const codes[] = {
        [STYLE_HEADING] = "1", [STYLE_WARNING] = "33", [STYLE_ERROR] = "31"};
    const char *no_color = getenv("NO_COLOR");
    bool styled = style != STYLE_PLAIN && !(no_color && *no_color) && is_terminal(stream);
    char *safe = string_copy(text);
    for (char *c = safe; *c; c++)
        if ((unsigned char)*c < ' ' && *c != '\n' && *c != '\t')
            *c = '?';
    if (styled)
        fprintf(stream, "\033[%sm%s\033[0m", codes[style], safe);
    else
        fputs(safe, stream);
    free(safe);
}

size_t display_width(const char *text)
{
    return u8_mbsnlen((const uint8_t *)text, strlen(text));
}

void print_wrapped(const char *first, Style style, const char *text)
{
    size_t indent = display_width(first), column = indent, width = line_width(stdout);
    print_styled(stdout, style, first);
    char *words = string_copy(text), *rest = NULL;
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        if (column > indent && column + 1 + display_width(word) > width) {
            printf("\n%*s", (int)indent, "");
            column = indent;
        } else if (column > indent) {
            putchar(' ');
            column++;
        }
        print_styled(stdout, STYLE_PLAIN, word);
        column += display_width(word);
    }
    putchar('\n');
    free(words);
}

void print_message(Style style, const char *text)
{
    if (!text[0])
        return;
    flockfile(stderr);
    progress_bar_clear();
    fflush(stdout);
    print_styled(stderr, style, text);
    if (!ends_with(text, "\n"))
        fputc('\n', stderr);
    funlockfile(stderr);
}

DurationText duration_text(double seconds)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"h", 3600}, {"min", 60}, {"s", 1}, {"ms", 1e-3}, {"µs", 1e-6}, {"ns", 1e-9}};
    size_t i = 0;
    while (i + 1 < COUNT_OF(units) && seconds < 0.9995 * units[i].seconds)
        i++;
    DurationText duration = {""};
    if (!isnan(seconds))
        snprintf(duration.text, sizeof duration.text, "%.3g %s", seconds / units[i].seconds,
                 units[i].name);
    return duration;
}

/* Guarded by stderr's lock, since a long wait is announced from another thread. */
static struct {
    char phase[64];
    double began, began_at; /* the clock, and the fraction done, when the phase was first told */
    double drawn;
    bool showing;
} bar;

static void draw_bar(double fraction, double elapsed)
{
    Text line = {0};
    text_printf(&line, "%s [", bar.phase);
    for (int i = 0; i < BAR_WIDTH; i++)
        text_add_char(&line, i + 0.5 < fraction * BAR_WIDTH ? '#' : '-');
    text_printf(&line, "] %3.0f%%", floor(100 * fraction));
    if (elapsed >= time_before_estimate && fraction > bar.began_at) {
        double left = elapsed * (1 - fraction) / (fraction - bar.began_at);
        text_printf(&line, "  %s left", duration_text(fmax(1, ceil(left))).text);
    }
    fprintf(stderr, "\r%.*s\033[K", (int)utf8_prefix(line.data, line_width(stderr) - 1), line.data);
    text_free(&line);
    bar.showing = true;
}

static void tell_bar(void *context, const char *phase, double done, double total)
{
    (void)context;
    double now = clock_seconds(), fraction = total > 0 ? fmin(done / total, 1) : 0;
    flockfile(stderr);
    bool begins = !bar.showing || strncmp(bar.phase, phase, sizeof bar.phase - 1) != 0;
    if (begins) {
        snprintf(bar.phase, sizeof bar.phase, "%s", phase);
        bar.began = now;
        bar.began_at = fraction;
    }
    if (begins || now - bar.drawn >= redraw_interval) {
        bar.drawn = now;
        draw_bar(fraction, now - bar.began);
    }
    funlockfile(stderr);
}

Progress progress_bar(bool quiet)
{
    return (Progress){!quiet && is_terminal(stderr) ? tell_bar : NULL, NULL};
}

void progress_bar_clear(void)
{
    flockfile(stderr);
    if (bar.showing)
        fputs("\r\033[K", stderr);
    bar.showing = false;
    funlockfile(stderr);
}
