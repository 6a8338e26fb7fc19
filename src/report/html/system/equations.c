#include "report/html/system/equations.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "expr/mathml.h"
#include "report/html/html.h"

enum { EQUATIONS_BUDGET = 76 * 1000 }; /* in bytes */
enum { MOST_PER_TOPIC = 24, MOST_EVENTS = 6 };
/* How much a line holds in ems, and how many of a topic are not folded away. */
enum { LINE_WIDTH = 32, OPEN_LINES = 8, FEWEST_FOLDED_LINES = 3 };

/* The equations under one heading. */
typedef struct {
    Text open, folded;
    size_t open_count, folded_count;
    double open_lines, folded_lines;
} EquationGroup;

static void add_equation(EquationGroup *group, const char *left, const char *right)
{
    char *row = string_printf("%s" MO("=") "%s", left, right);
    double lines = ceil(mathml_width(row) / LINE_WIDTH);
    bool open = !group->folded_count && group->open_lines + lines <= OPEN_LINES;
    Text *out = open ? &group->open : &group->folded;
    *(open ? &group->open_count : &group->folded_count) += 1;
    *(open ? &group->open_lines : &group->folded_lines) += lines;
    text_add(out, "<div class=\"equation\">");
    mathml_add_breakable(out, row);
    text_add(out, "</div>\n");
    free(row);
}

/* Empties `group`. `total` counts the equations that are left out too. */
static void write_group(Text *page, const char *heading, EquationGroup *group, size_t total)
{
    size_t folded = group->folded_count, shown = group->open_count + folded;
    bool folds = group->folded_lines >= FEWEST_FOLDED_LINES;
    html_element(page, "h3", heading);
    text_printf(page, "\n%s", text_get(&group->open));
    if (folds)
        text_printf(page, "<details><summary>%zu %s equation%s</summary>\n", folded,
                    group->open_count ? "more" : "long", folded == 1 ? "" : "s");
    text_printf(page, "%s%s", text_get(&group->folded), folds ? "</details>\n" : "");
    if (shown == 0)
        text_printf(page, "<p class=\"soft\">Too long for this page: %zu equation%s.</p>\n", total,
                    total == 1 ? "" : "s");
    else if (shown < total)
        text_printf(page, "<p class=\"soft\">This page has the first %zu of %zu.</p>\n", shown,
                    total);
    text_free(&group->open);
    text_free(&group->folded);
    *group = (EquationGroup){0};
}

/* The lines of a topic, as far as they may be shown. */
typedef struct {
    size_t topic, total;
    size_t lines[MOST_PER_TOPIC], chosen;
} TopicLines;

static void write_topics(Text *page, const Description *description, const TopicLines *topics,
                         size_t count)
{
    bool *chosen = allocate(description->count, sizeof *chosen);
    for (const TopicLines *topic = topics; topic < topics + count; topic++)
        for (size_t k = 0; k < topic->chosen; k++)
            chosen[topic->lines[k]] = true;
    Printed printed = description_print(description, chosen);
    EquationGroup group = {0};
    for (const TopicLines *topic = topics; topic < topics + count; topic++) {
        for (const size_t *line = topic->lines; line < topic->lines + topic->chosen; line++)
            add_equation(&group, description->lines[*line].left, printed.texts[*line]);
        char *heading = description_heading(description, topic->topic);
        write_group(page, heading, &group, topic->total);
        free(heading);
    }
    for (size_t i = 0; i < printed.part_count; i++)
        add_equation(&group, printed.part_names[i], printed.part_texts[i]);
    if (printed.part_count)
        write_group(page, "Named parts of these formulas", &group, printed.part_count);
    printed_free(&printed);
    free(chosen);
}

/* The topics take turns to add a line, with all the parts that it needs, while the page has room.
 */
static void choose_lines(const Description *description, TopicLines *topics, size_t count)
{
    for (size_t turn = 0; turn < MOST_PER_TOPIC; turn++)
        for (TopicLines *topic = topics; topic < topics + count; topic++) {
            if (topic->chosen < turn || topic->total <= turn)
                continue;
            topic->chosen++;
            Text trial = {0};
            write_topics(&trial, description, topics, count);
            topic->chosen -= trial.length > EQUATIONS_BUDGET;
            text_free(&trial);
        }
}

void page_equations(Text *page, const Description *description)
{
    TopicLines *all = allocate(description->topic_count, sizeof *all);
    for (size_t i = 0; i < description->count; i++) {
        TopicLines *topic = &all[description->lines[i].topic];
        topic->topic = description->lines[i].topic;
        if (topic->total++ < MOST_PER_TOPIC)
            topic->lines[topic->total - 1] = i;
    }
    size_t count = 0, events = 0, shown = 0;
    for (size_t i = 0; i < description->topic_count; i++)
        if (all[i].total && (i < TOPIC_FIRST_EVENT || ++events <= MOST_EVENTS))
            all[count++] = all[i];
    choose_lines(description, all, count);
    write_topics(page, description, all, count);

    for (size_t i = 0; i < count; i++)
        shown += all[i].chosen;
    if (shown < description->count) {
        text_add(page, "<p>");
        if (events > MOST_EVENTS)
            text_printf(page, "This page has the first %d of %zu events. ", MOST_EVENTS, events);
        text_add(page, "For all the equations, run <code>pendulab show</code> on the experiment's "
                       "file.</p>\n");
    }
    free(all);
}
