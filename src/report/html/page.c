#include "report/html/page.h"

#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "report/html/attachment.h"
#include "report/html/html.h"
#include "report/html/parts.h"
#include "report/html/system.h"

/* In bytes. The figures get what the rest leaves of the page's, which is safely under 3 MB. */
enum {
    PAGE_BUDGET = 2900 * 1000,
    RUNS_BUDGET = 500 * 1000,
    ORDERS_BUDGET = 100 * 1000,
    ATTACHMENT_BUDGET = 250 * 1000,
    LISTING_BUDGET = 30 * 1000,
    LARGEST_SUMMARY = 4 << 20, /* a larger one would not pack into its budget */
};

/* Starts a section, and lists it in the contents. */
static void write_heading(Text *out, Text *contents, const char *id, const char *heading)
{
    text_printf(out, "<h2 id=\"%s\">%s</h2>\n", id, heading);
    text_printf(contents, "<li><a href=\"#%s\">%s</a></li>\n", id, heading);
}

/* `text` is NULL if it could not be read. One that is too large stays in the file beside the page.
 */
static void offer_file(Text *out, const char *name, const char *text, const char *beside)
{
    Text link = {0};
    if (text)
        attachment_link(&link, "", name, name, text);
    if (link.length && link.length <= ATTACHMENT_BUDGET)
        text_add(out, text_get(&link));
    else
        text_printf(out, "<a href=\"%s\">%s</a> (too large for this page)", beside, beside);
    text_free(&link);
}

static void offer_summary(Text *out, const Results *results)
{
    char *path = path_join(results->folder, "summary.csv");
    char *name = attachment_name(results->manifest.name, "-summary.csv");
    Text summary = {0};
    Error unread = {0};
    bool read = file_read(&summary, path, LARGEST_SUMMARY, &unread) == OK;
    text_add(out, "<p class=\"screen\">Every column, with all its digits, is in ");
    offer_file(out, name, read ? text_get(&summary) : NULL, "summary.csv");
    text_add(out, ".</p>\n");
    text_free(&summary);
    free(name);
    free(path);
}

static void write_experiment(Text *out, const Results *results)
{
    const Manifest *manifest = &results->manifest;
    bool checked = results->record_count && results->records->file[0];
    char *name = attachment_name(manifest->name, ".ini");
    const char *quote = strchr(name, ' ') ? "'" : "";
    char *command =
        string_printf("pendulab %s %s%s%s", checked ? "check" : "run", quote, name, quote);
    text_add(out, "<p>Save ");
    offer_file(out, name, manifest->experiment, "manifest.json");
    text_add(out, ", and run ");
    html_element(out, "code", command);
    text_add(out, checked
                      ? " with the same data files and options.</p>\n"
                      : ". A stepper written in C needs its <code>--stepper</code> again.</p>\n");
    size_t length = utf8_prefix(manifest->experiment, LISTING_BUDGET);
    char *shown = string_printf("%.*s", (int)length, manifest->experiment);
    html_element(out, "pre", shown);
    text_add(out, manifest->experiment[length] ? "<p>This is cut short; the file has it all.</p>\n"
                                               : "\n");
    free(shown);
    free(command);
    free(name);
}

static void write_versions(Text *out, const Manifest *manifest)
{
    const char *const facts[][2] = {
        {"pendulab", manifest->version}, {"Compiler", manifest->compiler},
        {"Flags", manifest->flags},      {"Sine and cosine", manifest->math},
        {"CPU", manifest->cpu},          {"Fused multiply-add", manifest->fma ? "yes" : "no"},
        {"GSL", manifest->gsl},          {"MPFR", manifest->mpfr},
    };
    text_add(out, "<dl>\n");
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        html_element(out, "dt", facts[i][0]);
        html_element(out, "dd", facts[i][1] ? facts[i][1] : "");
        text_add(out, "\n");
    }
    text_add(out, "</dl>\n");
}

/* The sections after the figures, which the figures' budget and the findings' links depend on. */
static void write_back(Text *out, Text *contents, Page *page)
{
    const Results *results = page->results;
    write_heading(out, contents, "runs", "Runs");
    offer_summary(out, results);
    write_runs_table(out, page, RUNS_BUDGET);
    if (results->order_count) {
        write_heading(out, contents, "orders", "Orders");
        write_orders_table(out, page, ORDERS_BUDGET);
    }
    write_heading(out, contents, "reproduce", "Reproduce it");
    write_experiment(out, results);
    write_versions(out, &results->manifest);
}

static void write_scope(Text *out, const Page *page, const Standings *standings)
{
    text_add(out, "<p class=\"scope\">");
    write_care_link(out, page->results, NULL);
    text_add(out, "This compares only the settings that were run");
    if (standings->cost == COST_EVALUATIONS && standings->leaders[CHEAPEST].run)
        terms_sentence(out, page->terms, ", and by evaluations, which leave out other work");
    text_add(out, ". <code>pendulab recommend</code> searches them all for an accuracy of your "
                  "choice.</p>\n");
}

static void write_front(Text *out, Text *contents, const Page *page, const Standings *standings)
{
    text_add(contents, "<li><a href=\"#answer\">The answer</a></li>\n");
    text_add(out, "<p class=\"soft\">");
    write_summary(out, page->results);
    text_add(out, "</p>\n");
    write_alerts(out, page);
    text_add(out, "<section class=\"answer\" aria-label=\"The answer\"><ul class=\"leaders\">\n");
    write_leaders(out, page, standings);
    text_add(out, "</ul>\n");
    write_lead_figure(out, page);
    write_scope(out, page, standings);
    text_add(out, "</section>\n");
    write_heading(out, contents, "findings", "Findings");
    write_findings(out, page);
}

/* Of all but the figures. */
static size_t size_without_figures(const Page *page, const Standings *standings)
{
    Text draft = {0};
    html_begin(&draft, page->results->manifest.title, NULL);
    write_front(&draft, &draft, page, standings);
    html_end(&draft);
    size_t size = draft.length;
    text_free(&draft);
    return size;
}

void page_write(Text *out, const Gallery *gallery, bool drawn, bool indexed)
{
    const Results *results = gallery->results;
    TermSet terms = {0};
    Page page = {results, drawn ? gallery : NULL, .terms = &terms};
    Text body = {0}, contents = {0}, system = {0}, back = {0}, back_contents = {0};
    page_system(&system, results, gallery->system);
    write_back(&back, &back_contents, &page);
    size_t used = size_without_figures(&page, &gallery->standings) + system.length + back.length;
    if (drawn)
        page_read_figures(&page, used < PAGE_BUDGET ? PAGE_BUDGET - used : 0);

    if (indexed)
        text_add(&contents, "<li><a href=\"../index.html\">← All studies</a></li>\n");
    write_front(&body, &contents, &page, &gallery->standings);
    write_heading(&body, &contents, "system", "The system");
    text_add(&body, text_get(&system));
    write_heading(&body, &contents, "figures", "Figures");
    write_figures(&body, &contents, &page);
    text_add(&body, text_get(&back));
    text_add(&contents, text_get(&back_contents));
    write_heading(&body, &contents, "terms", "Terms");
    terms_list(&body, &terms);
    html_begin(out, results->manifest.title, text_get(&contents));
    text_add(out, text_get(&body));
    html_end(out);

    Text *const texts[] = {&body, &contents, &system, &back, &back_contents};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        text_free(texts[i]);
    page_free_figures(&page);
}
