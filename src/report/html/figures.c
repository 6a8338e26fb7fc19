/* The figures on the page, each with its script and data. */
#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "plot/script.h"
#include "report/figures/overview.h"
#include "report/html/attachment.h"
#include "report/html/html.h"
#include "report/html/parts.h"

enum { LARGEST_FILE = 32 << 20, MARKUP_BYTES = 600 /* around a figure, and in links to it */ };

static bool read_plot_file(Text *text, const Gallery *gallery, const Picture *picture,
                           const char *ending, size_t limit)
{
    char *path = string_printf("%s/%s.%s", gallery->plots, picture->name, ending);
    Error unread = {0};
    bool read = file_read(text, path, limit, &unread) == OK;
    free(path);
    return read;
}

/* The script is changed to read the data under the name that they are saved by. */
static void attach_files(Text *out, const Gallery *gallery, const Picture *picture,
                         const Text *script, const Text *data)
{
    char *ending = string_printf("-%s", picture->name);
    char *stem = attachment_name(gallery->results->manifest.name, ending);
    char *script_name = string_printf("%s.gp", stem), *data_name = string_printf("%s.csv", stem);
    Text renamed = {0};
    script_rename(&renamed, text_get(script), stem);
    attachment_link(out, "script", "gnuplot script", script_name, text_get(&renamed));
    text_add(out, " ");
    attachment_link(out, "data", "data (CSV)", data_name, text_get(data));
    text_free(&renamed);
    free(data_name);
    free(script_name);
    free(stem);
    free(ending);
}

static void page_figure_free(PageFigure *figure)
{
    text_free(&figure->image);
    text_free(&figure->files);
    text_free(&figure->geometry);
}

/* Gives the bytes that it takes; 0, and leaves it empty, if that is more than `room`. */
static size_t read_figure(PageFigure *figure, const Gallery *gallery, const Picture *picture,
                          size_t room)
{
    Text svg = {0}, script = {0}, data = {0}, words = {0};
    size_t size = 0;
    if (read_plot_file(&svg, gallery, picture, "svg", 2 * room) &&
        read_plot_file(&script, gallery, picture, "gp", LARGEST_FILE) &&
        read_plot_file(&data, gallery, picture, "csv", LARGEST_FILE)) {
        html_svg_url(&figure->image, text_get(&svg));
        attach_files(&figure->files, gallery, picture, &script, &data);
        attachment_url(&figure->geometry, picture->geometry, strlen(picture->geometry));
        html_text(&words, picture->title);
        html_text(&words, picture->caption);
        size = figure->image.length + figure->files.length + figure->geometry.length +
               3 * words.length + MARKUP_BYTES;
    }
    if (size > room)
        page_figure_free(figure);
    text_free(&words);
    text_free(&data);
    text_free(&script);
    text_free(&svg);
    return size > room ? 0 : size;
}

/* The one that stands beside the answer: the overview, which is drawn last, or else the first. */
static size_t lead_picture(const Gallery *gallery)
{
    size_t count = gallery->picture_count;
    return count && strcmp(gallery->pictures[count - 1].section, OVERVIEW_SECTION) == 0 ? count - 1
                                                                                        : 0;
}

static bool starts_section(const Gallery *gallery, size_t index)
{
    return !index ||
           strcmp(gallery->pictures[index].section, gallery->pictures[index - 1].section) != 0;
}

/* The sections take turns, so that a long one does not crowd out those after it. The lead goes
 * before them all, and those that are folded away after. */
static size_t *turns_of(const Gallery *gallery)
{
    size_t count = gallery->picture_count, *turns = allocate(count, sizeof *turns);
    for (size_t i = 0; i < count; i++) {
        const Picture *picture = &gallery->pictures[i];
        turns[i] = !starts_section(gallery, i)  ? turns[i - 1] + 1
                   : i == lead_picture(gallery) ? 0
                   : picture->minor             ? count
                                                : 1;
    }
    return turns;
}

void page_read_figures(Page *page, size_t room)
{
    const Gallery *gallery = page->gallery;
    size_t count = gallery->picture_count, *turns = turns_of(gallery), number = 0;
    page->figures = allocate(count, sizeof *page->figures);
    for (size_t turn = 0; turn < 2 * count; turn++)
        for (size_t i = 0; i < count; i++)
            if (turns[i] == turn)
                room -= read_figure(&page->figures[i], gallery, &gallery->pictures[i], room);
    for (int rest = 0; rest < 2; rest++)
        for (size_t i = 0; i < count; i++)
            if (page->figures[i].image.length && (i == lead_picture(gallery)) != rest)
                page->figures[i].number = ++number;
    free(turns);
}

void page_free_figures(Page *page)
{
    for (size_t i = 0; page->figures && i < page->gallery->picture_count; i++)
        page_figure_free(&page->figures[i]);
    free(page->figures);
}

static void write_figure(Text *out, const Page *page, size_t index)
{
    const Picture *picture = &page->gallery->pictures[index];
    const PageFigure *figure = &page->figures[index];
    text_add(out, "<figure id=\"figure-");
    html_text(out, picture->name);
    text_printf(out, "\"><div class=\"picture\"><img width=\"%d\" height=\"%g\" alt=\"",
                FIGURE_WIDTH, picture->height);
    html_text(out, picture->title);
    text_add(out, ". ");
    html_text(out, picture->caption);
    text_printf(out, "\" data-geometry=\"%s\" src=\"%s\"></div>\n<figcaption><b>Figure %zu. ",
                text_get(&figure->geometry), text_get(&figure->image), figure->number);
    html_text(out, picture->title);
    text_add(out, ".</b> ");
    terms_sentence(out, page->terms, picture->caption);
    text_printf(out, " <span class=\"tools screen\">%s</span></figcaption></figure>\n",
                text_get(&figure->files));
}

void write_lead_figure(Text *out, const Page *page)
{
    if (page->figures && page->gallery->picture_count &&
        page->figures[lead_picture(page->gallery)].number)
        write_figure(out, page, lead_picture(page->gallery));
}

/* Those of its pictures from `first` up to `end` that are on the page. */
static void write_section(Text *out, Text *contents, const Page *page, size_t first, size_t end)
{
    const Picture *picture = &page->gallery->pictures[first];
    size_t shown = 0;
    first += first == lead_picture(page->gallery);
    for (size_t i = first; i < end; i++)
        shown += page->figures[i].number > 0;
    if (!shown)
        return;
    text_printf(contents, "<li class=\"group\"><a href=\"#figures-%zu\">", first);
    html_text(contents, picture->section);
    text_add(contents, "</a></li>\n");
    text_printf(out,
                picture->minor ? "<details id=\"figures-%zu\"><summary><h3>"
                               : "<h3 id=\"figures-%zu\">",
                first);
    html_text(out, picture->section);
    text_add(out, "</h3>\n");
    if (picture->minor)
        text_printf(out, " %zu %s</summary>\n", shown, shown == 1 ? "figure" : "figures");
    for (size_t i = first; i < end; i++)
        if (page->figures[i].number)
            write_figure(out, page, i);
    text_add(out, picture->minor ? "</details>\n" : "");
}

void write_figures(Text *out, Text *contents, const Page *page)
{
    const Gallery *gallery = page->gallery;
    if (!gallery) {
        text_add(out, "<p>The figures could not be drawn. Run <code>pendulab plot</code> on this "
                      "folder to see why, or to try again.</p>\n");
        return;
    }
    if (gallery->omissions.length)
        html_element(out, "p", text_get(&gallery->omissions));
    size_t left_out = 0;
    for (size_t first = 0, end = 1; end <= gallery->picture_count; end++) {
        left_out += !page->figures[end - 1].number;
        if (end == gallery->picture_count || starts_section(gallery, end)) {
            write_section(out, contents, page, first, end);
            first = end;
        }
    }
    if (left_out)
        text_printf(out,
                    "<p>To keep this page small, %zu more figures are only in "
                    "<a href=\"plots/\">plots/</a>.</p>\n",
                    left_out);
    if (!gallery->picture_count)
        text_add(out, "<p>These runs left nothing to draw.</p>\n");
}
