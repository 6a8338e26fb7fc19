/* The findings, each with links to its figure and its runs. */
#include <ctype.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/memory.h"
#include "report/html/html.h"
#include "report/html/parts.h"
#include "report/own/figures.h"
#include "verdict/judge.h"
#include "verdict/verdicts.h"

enum { MOST_FINDINGS = 40, MOST_ALERTS = 2, NO_PICTURE = -1 };

/* For a finding that names no figure, as none of the first release's does: the figures that bear on
 * it, the best first. They are found by the end of its code. */
static const struct {
    const char *code, *figures[3];
} bearing[] = {
    {"unstable", {"stability", "path-error", "overview"}},
    {"diverged", {"stability"}},
    {"stiff", {"step-size", "stability"}},
    {"strays", {"path-error", "overview"}},
    {"numerical-damping", {"path-error", "overview"}},
    {"trusted-until", {"error-growth", "path-error", "overview"}},
    {"energy-kept", {"overview"}},
    {"energy-bounded", {"energy-error"}},
    {"energy-drifting", {"energy-error"}},
    {"energy-error", {"energy-error"}},
    {"energy-misleads", {"energy-and-state-error"}},
    {"not-symplectic", {"energy-error"}},
    {"smoother-than-truth", {"energy-ripple"}},
    {"ripple-cancels", {"energy-ripple"}},
    {"events-ignored", {"events"}},
    {"round-off", {"round-off", "order"}},
    {"order", {"order"}},
    {"cheapest", {"error-vs-time", "error-vs-evaluations"}},
    {"outclassed", {"error-vs-time", "error-vs-evaluations"}},
    {"ensemble", {"quantiles"}},
};

static bool is_in_name(char c)
{
    return isalnum((unsigned char)c) || c == '-' || c == '_';
}

/* Where the sentence first has these words whole; NULL if it does not. */
static const char *mention(const char *sentence, const char *words)
{
    for (const char *at = sentence; *words && (at = strstr(at, words)); at++) {
        const char *end = at + strlen(words);
        if ((at == sentence || !is_in_name(at[-1])) && !is_in_name(*end) &&
            !(*end == '.' && isdigit((unsigned char)end[1])))
            return at;
    }
    return NULL;
}

/* The first release's findings name no runs, but their sentences name methods, and swept values as
 * "l = 0.5". Gives how far into the sentence those of this run come; -1 if it is not about it. */
static ptrdiff_t mention_of_run(const Manifest *manifest, const Finding *finding, const Record *run)
{
    const char *sentence = finding->sentence, *method = mention(sentence, run->method);
    if (!method || (run->members > 0) != (strcmp(finding->code, "ensemble") == 0))
        return -1;
    ptrdiff_t depth = method - sentence;
    for (size_t i = 0; depth >= 0 && i < manifest->parameter_count + manifest->dim; i++) {
        if (!manifest->symbols[i].swept || isnan(run->values[i]))
            continue;
        char *name = string_printf("%s =", manifest->symbols[i].name);
        char *words = string_printf("%s %g", name, run->values[i]);
        const char *value = mention(sentence, words);
        if (mention(sentence, name))
            depth = value ? depth + (value - sentence) : -1;
        free(words);
        free(name);
    }
    return depth;
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

/* Marks the finding's runs, and gives the index of its subject, or the count of records. */
static size_t choose_runs(bool *chosen, const Results *results, const Finding *finding)
{
    char **names = duplicate(finding->runs, finding->run_count, sizeof *names);
    qsort(names, finding->run_count, sizeof *names, by_text);
    size_t subject = results->record_count;
    ptrdiff_t earliest = PTRDIFF_MAX;
    for (size_t i = 0; i < results->record_count; i++) {
        const Record *run = &results->records[i];
        ptrdiff_t depth = -1;
        if (!finding->run_count)
            depth = mention_of_run(&results->manifest, finding, run);
        else if (bsearch(&run->run, names, finding->run_count, sizeof *names, by_text))
            depth = strcmp(run->run, finding->runs[0]) != 0;
        chosen[i] = depth >= 0;
        if (chosen[i] && depth < earliest) {
            earliest = depth;
            subject = i;
        }
    }
    free(names);
    return subject;
}

void write_runs_link(Text *out, const Page *page, const bool *chosen, size_t first,
                     const char *text)
{
    if (first >= page->rows_shown) {
        html_text(out, text);
        return;
    }
    text_printf(out, "<a href=\"#run-%zu\" data-runs=\"", first);
    for (size_t i = 0, end = 0; i < page->rows_shown; i = end + 1) {
        for (end = i; end < page->rows_shown && chosen[end];)
            end++;
        if (end > i)
            text_printf(out, "%zu-%zu ", i, end - 1);
    }
    text_add(out, "\">");
    html_text(out, text);
    text_add(out, "</a>");
}

/* The user's may have the name of one that this study does not draw. */
static bool is_built_in(const Picture *picture)
{
    return strcmp(picture->section, OWN_SECTION) != 0;
}

/* Of that kind, and of the run's case or ensemble. */
static bool picture_shows(const Picture *picture, const char *stem, const Record *run)
{
    const char *ending = picture->case_name ? picture->case_name
                         : run->members > 0 ? run->sweep
                                            : "";
    char *name = string_printf("%s%s%s", stem, *ending ? "-" : "", ending);
    bool shows = (!picture->case_name || strcmp(picture->case_name, run->case_name) == 0) &&
                 (strcmp(picture->name, name) == 0 ||
                  (picture->case_name && strcmp(picture->name, stem) == 0));
    free(name);
    return shows;
}

static ptrdiff_t picture_of(const Gallery *gallery, const Finding *finding, const Record *subject)
{
    for (size_t i = 0; i < gallery->picture_count; i++)
        if (is_built_in(&gallery->pictures[i]) &&
            strcmp(gallery->pictures[i].name, finding->figure) == 0)
            return (ptrdiff_t)i;
    for (size_t row = 0; subject && row < COUNT_OF(bearing); row++)
        for (size_t k = 0;
             ends_with(finding->code, bearing[row].code) && k < 3 && bearing[row].figures[k]; k++)
            for (size_t i = 0; i < gallery->picture_count; i++)
                if (is_built_in(&gallery->pictures[i]) &&
                    picture_shows(&gallery->pictures[i], bearing[row].figures[k], subject))
                    return (ptrdiff_t)i;
    return NO_PICTURE;
}

static void write_figure_link(Text *out, const Page *page, ptrdiff_t index)
{
    size_t number = page->figures ? page->figures[index].number : 0;
    text_add(out, number ? "<a href=\"#figure-" : "<a href=\"plots/");
    html_path(out, page->gallery->pictures[index].name);
    if (number)
        text_printf(out, "\">Figure %zu</a> ", number);
    else
        text_add(out, ".svg\">Figure in plots/</a> ");
}

static void write_links(Text *out, const Page *page, const Finding *finding)
{
    const Results *results = page->results;
    bool *chosen = allocate(results->record_count, sizeof *chosen);
    size_t subject = choose_runs(chosen, results, finding), count = 0, shown = 0;
    size_t first = subject < page->rows_shown ? subject : page->rows_shown;
    for (size_t i = 0; i < results->record_count; i++) {
        count += chosen[i];
        shown += chosen[i] && i < page->rows_shown;
        first = first == page->rows_shown && chosen[i] && i < first ? i : first;
    }
    const Record *run = subject < results->record_count ? &results->records[subject] : NULL;
    ptrdiff_t picture = page->gallery ? picture_of(page->gallery, finding, run) : NO_PICTURE;
    text_add(out, " <span class=\"links\">");
    if (picture != NO_PICTURE)
        write_figure_link(out, page, picture);
    if (shown) {
        char *text = !finding->run_count ? string_copy("Runs of these methods")
                     : shown < count     ? string_printf("%zu of its %zu runs", shown, count)
                     : count > 1         ? string_printf("Its %zu runs", count)
                                         : string_copy("Its run");
        write_runs_link(out, page, chosen, first, text);
        free(text);
    }
    text_add(out, "</span>");
    free(chosen);
}

static void write_finding(Text *out, const Page *page, const Finding *finding)
{
    Text code = {0};
    if (!finding->warning)
        text_add(out, "<li>");
    else if (terms_link(&code, page->terms, "warnings", finding->code, finding->code))
        text_printf(out, "<li class=\"warning\"><strong>Take care: %s.</strong> ", text_get(&code));
    else
        text_printf(out, "<li class=\"warning\"><strong>%s.</strong> ",
                    finding_is_unmet(finding) ? "Failed" : "Take care");
    text_free(&code);
    terms_sentence(out, page->terms, finding->sentence);
    if (page->rows_shown)
        write_links(out, page, finding);
    text_add(out, "</li>\n");
}

void write_findings(Text *out, const Page *page)
{
    const Results *results = page->results;
    if (!results->finding_count)
        text_add(out, "<p>These runs support no conclusion.</p>\n");
    text_add(out, "<ul class=\"findings\">\n");
    for (size_t i = 0; i < results->finding_count && i < MOST_FINDINGS; i++)
        write_finding(out, page, &results->findings[i]);
    if (results->finding_count > MOST_FINDINGS)
        text_printf(out, "<li>%zu more are in the result files.</li>\n",
                    results->finding_count - MOST_FINDINGS);
    text_add(out, "</ul>\n");
}

void write_alerts(Text *out, const Page *page)
{
    const Results *results = page->results;
    /* A ranking is no answer for other programs' files, or where no run finished. */
    bool ranked = false;
    for (size_t i = 0; i < results->record_count; i++)
        ranked |= run_is_ok(&results->records[i]) && !results->records[i].file[0];
    size_t count = 0;
    for (size_t i = 0; i < results->finding_count && count < MOST_ALERTS; i++) {
        const Finding *finding = &results->findings[i];
        if ((ranked || i > 0) && !finding_is_unmet(finding) &&
            strcmp(finding->code, CODE_NOT_CONSERVED) != 0)
            continue;
        text_add(out, count++ ? "" : "<ul class=\"findings\">\n");
        write_finding(out, page, finding);
    }
    text_add(out, count ? "</ul>\n" : "");
}

void write_care_link(Text *out, const Results *results, const char *folder)
{
    size_t warnings = 0;
    for (size_t i = 0; i < results->finding_count; i++)
        warnings += results->findings[i].warning;
    if (!warnings)
        return;
    text_add(out, "<a class=\"care\" href=\"");
    html_path(out, folder ? folder : "");
    text_printf(out, "%s#findings\">%zu %s for care.</a> ", folder ? "/report.html" : "", warnings,
                warnings == 1 ? "finding calls" : "findings call");
}
