#include "report/html/page.h"

#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "report/html/html.h"
#include "verdict/verdicts.h"

/* In bytes; together they keep a report under 3 MB. */
enum {
    FIGURE_BUDGET = 1900 * 1000,
    RUNS_BUDGET = 500 * 1000,
    ORDERS_BUDGET = 100 * 1000,
    LISTING_BUDGET = 60 * 1000,
};
enum { MOST_FINDINGS = 40 };

void page_summary(Text *page, const Results *results)
{
    const Manifest *manifest = &results->manifest;
    size_t runs = results->record_count, unfinished = 0;
    for (size_t i = 0; i < runs; i++)
        unfinished += !run_is_ok(&results->records[i]);
    text_printf(page, "%zu %s of %zu %s on the system ", runs, runs == 1 ? "run" : "runs",
                manifest->method_count, manifest->method_count == 1 ? "method" : "methods");
    html_element(page, "i", manifest->system_name);
    char *span = results_span(results);
    text_printf(page, ", %s.", span);
    free(span);
    if (unfinished)
        text_printf(page, " Of these, %zu did not apply or did not finish.", unfinished);
    if (manifest->shard_count > 1)
        text_printf(page, " This is only shard %d of %d.", manifest->shard, manifest->shard_count);
}

void page_finding(Text *page, const Finding *finding)
{
    if (finding->warning)
        text_printf(page, "<li class=\"warning\"><strong>%s</strong> ",
                    finding_is_unmet(finding) ? "Failed." : "Take care.");
    else
        text_add(page, "<li>");
    html_sentence(page, finding->sentence);
    text_add(page, "</li>\n");
}

static void write_heading(Text *page, const char *id, const char *heading)
{
    text_printf(page, "<h2 id=\"%s\">%s</h2>\n", id, heading);
}

static void write_findings(Text *page, const Results *results)
{
    write_heading(page, "findings", "Findings");
    if (!results->finding_count)
        text_add(page, "<p>These runs support no conclusion.</p>\n");
    text_add(page, "<ul class=\"findings\">\n");
    for (size_t i = 0; i < results->finding_count && i < MOST_FINDINGS; i++)
        page_finding(page, &results->findings[i]);
    if (results->finding_count > MOST_FINDINGS)
        text_printf(page, "<li>%zu more are in the result files.</li>\n",
                    results->finding_count - MOST_FINDINGS);
    text_add(page, "</ul>\n");
}

static void write_listing(Text *page, const char *text, const char *whole_in)
{
    size_t length = utf8_prefix(text, LISTING_BUDGET);
    char *shown = string_printf("%.*s", (int)length, text);
    html_element(page, "pre", shown);
    if (text[length])
        text_printf(page, "<p>This is cut short; %s has it all.</p>", whole_in);
    text_add(page, "\n");
    free(shown);
}

static void write_system(Text *page, const Gallery *gallery)
{
    write_heading(page, "system", "The system");
    Text description = {0};
    system_describe(&description, gallery->system, false);
    write_listing(page, text_get(&description), "<code>pendulab show</code>");
    text_free(&description);
}

static void write_figure(Text *page, const Picture *picture, size_t number, const char *url)
{
    char *title = string_printf("%s.", picture->title);
    text_printf(page, "<figure id=\"figure-%s\"><img width=\"%d\" height=\"%g\" alt=\"",
                picture->name, FIGURE_WIDTH, picture->height);
    html_text(page, title);
    text_add(page, " ");
    html_text(page, picture->caption);
    text_printf(page, "\" src=\"%s\">\n<figcaption><b>Figure %zu. ", url, number);
    html_text(page, title);
    text_add(page, "</b> ");
    html_text(page, picture->caption);
    text_printf(page, " <code class=\"screen\">plots/%s.gp</code></figcaption></figure>\n",
                picture->name);
    free(title);
}

/* Leaves `url` empty if it would take more than `room` bytes. */
static void read_picture(Text *url, const Gallery *gallery, const Picture *picture, size_t room)
{
    char *path = string_printf("%s/%s.svg", gallery->plots, picture->name);
    Text svg = {0};
    Error too_large = {0};
    if (room && file_read(&svg, path, room, &too_large) == OK)
        html_svg_url(url, text_get(&svg));
    if (url->length > room)
        text_free(url);
    text_free(&svg);
    free(path);
}

/* A URL for each picture, empty for those that do not fit the budget. The sections take turns, so
 * that a long one does not crowd out those after it. */
static Text *read_pictures(const Gallery *gallery)
{
    const Picture *pictures = gallery->pictures;
    Text *urls = allocate(gallery->picture_count, sizeof *urls);
    size_t used = 0;
    for (size_t turn = 0, seen = 0; seen < gallery->picture_count; turn++)
        for (size_t i = 0, rank = 0; i < gallery->picture_count; i++) {
            rank = i && strcmp(pictures[i].section, pictures[i - 1].section) == 0 ? rank + 1 : 0;
            if (rank != turn)
                continue;
            seen++;
            size_t words = 2 * (strlen(pictures[i].title) + strlen(pictures[i].caption));
            read_picture(&urls[i], gallery, &pictures[i],
                         used + words < FIGURE_BUDGET ? FIGURE_BUDGET - used - words : 0);
            used += urls[i].length ? urls[i].length + words : 0;
        }
    return urls;
}

static void write_figures(Text *page, const Gallery *gallery)
{
    if (gallery->omissions.length)
        html_element(page, "p", text_get(&gallery->omissions));
    Text *urls = read_pictures(gallery);
    size_t shown = 0;
    const char *section = "";
    for (size_t i = 0; i < gallery->picture_count; i++) {
        const Picture *picture = &gallery->pictures[i];
        if (urls[i].length && strcmp(section, picture->section) != 0)
            html_element(page, "h3", section = picture->section);
        if (urls[i].length)
            write_figure(page, picture, ++shown, text_get(&urls[i]));
        text_free(&urls[i]);
    }
    free(urls);
    if (shown < gallery->picture_count)
        text_printf(page,
                    "<p>To keep this page small, %zu more figures are only in "
                    "<a href=\"plots/\">plots/</a>.</p>\n",
                    gallery->picture_count - shown);
    if (!gallery->picture_count)
        text_add(page, "<p>These runs left nothing to draw.</p>\n");
}

static void write_reproduction(Text *page, const Results *results)
{
    const Manifest *manifest = &results->manifest;
    write_heading(page, "reproduce", "How to reproduce it");
    text_add(page, "<p>Save this as <code>study.ini</code>, and run <code>pendulab ");
    text_add(page, results->record_count && results->records->file[0]
                       ? "check study.ini</code> with the same data files and options.</p>\n"
                       : "run study.ini</code>. A stepper written in C needs its "
                         "<code>--stepper</code> again.</p>\n");
    write_listing(page, manifest->experiment, "<code>manifest.json</code>");
    const char *const facts[][2] = {
        {"pendulab", manifest->version}, {"Compiler", manifest->compiler},
        {"Flags", manifest->flags},      {"Sine and cosine", manifest->math},
        {"CPU", manifest->cpu},          {"Fused multiply-add", manifest->fma ? "yes" : "no"},
        {"GSL", manifest->gsl},          {"MPFR", manifest->mpfr},
    };
    text_add(page, "<dl>\n");
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        html_element(page, "dt", facts[i][0]);
        html_element(page, "dd", facts[i][1] ? facts[i][1] : "");
        text_add(page, "\n");
    }
    text_add(page, "</dl>\n");
}

void page_write(Text *page, const Gallery *gallery, bool drawn)
{
    const Results *results = gallery->results;
    html_begin(page, results->manifest.title);
    text_add(page, "<p class=\"soft\">");
    page_summary(page, results);
    text_add(page, "</p>\n<nav><a href=\"#findings\">Findings</a><a href=\"#system\">System</a>"
                   "<a href=\"#figures\">Figures</a><a href=\"#runs\">Runs</a>"
                   "<a href=\"#reproduce\">Reproduce</a></nav>\n");
    write_findings(page, results);
    write_system(page, gallery);
    write_heading(page, "figures", "Figures");
    if (drawn)
        write_figures(page, gallery);
    else
        text_add(page, "<p>The figures could not be drawn. Run <code>pendulab plot</code> on this "
                       "folder to see why, or to try again.</p>\n");
    write_heading(page, "runs", "Runs");
    page_runs_table(page, results, RUNS_BUDGET);
    page_orders_table(page, results, ORDERS_BUDGET);
    write_reproduction(page, results);
    html_end(page);
}
