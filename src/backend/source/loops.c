/* Statements are sorted by their depth and then by their shape. A run of one shape is a call of a
 * part: a function that reads the run's length and subscripts from a table, and gives the place in
 * the table that it has reached. The table also says which part comes next, so the code grows with
 * the number of shapes alone. */
#include "backend/source/loops.h"

#include <stdint.h>
#include <string.h>

#include "base/memory.h"

enum {
    COMMON_SHAPE = 4,     /* with fewer statements than this, a shape gets no loop */
    PART_OPERATIONS = 96, /* in a part that is not a loop */
    /* A run gets a loop of its own, whose subscripts may have strides, if it is this long and has
     * at least one in so many of its shape's statements. */
    LONG_RUN = 12,
    LONG_RUN_SHARE = 4,
    SHORT_STATEMENT = 12, /* in subscripts: the loop around it is a fair part of the work */
};

static const char marks[] = "#$@";

typedef struct {
    char mark;
    int number;
} Subscript;

typedef struct StatementShape StatementShape;

typedef struct {
    char *text; /* with a bare # for each subscript */
    Subscript *subscripts;
    size_t subscript_count;
    size_t depth; /* more than that of any statement that it reads */
    StatementShape *shape;
    bool in_long_run;
} MarkedStatement;

/* By a number, which may be any; 0 where nothing was stored. */
typedef struct {
    size_t *items;
    size_t count;
} ByNumber;

struct Statements {
    MarkedStatement *items;
    size_t count, given;
    ByNumber result_depths, value_depths;
    ByNumber mentions; /* of each value */
};

/* How a loop finds one subscript of its i-th statement. */
typedef struct {
    int first, stride;
    int place;   /* in the statement's row of the table; -1 if it is first + stride*i */
    bool stored; /* false if the row has it already, as another subscript */
} SubscriptRule;

typedef struct {
    SubscriptRule *rules; /* NULL until it is written */
    size_t part;
} Loop;

struct StatementShape {
    MarkedStatement **statements;
    size_t count;
    Loop shared; /* by its runs that have no loop of their own */
};

typedef struct {
    Text *out;
    const CSignature *signature;
    Text table;
    size_t table_length, largest_entry, part_count, operations;
} LoopWriter;

static size_t *entry_of(ByNumber *table, int number)
{
    while (table->count <= (size_t)number)
        *APPEND(table->items, table->count) = 0;
    return &table->items[number];
}

Statements *statements_new(size_t given)
{
    Statements *list = allocate(1, sizeof *list);
    list->given = given;
    return list;
}

/* Where the depth of the statement that sets it is kept; NULL if it is given. */
static size_t *depth_of(Statements *list, Subscript subscript)
{
    if (subscript.mark == '@')
        return entry_of(&list->value_depths, subscript.number);
    return subscript.mark == '$' && (size_t)subscript.number >= list->given
               ? entry_of(&list->result_depths, subscript.number)
               : NULL;
}

void statements_add(Statements *list, const char *marked)
{
    MarkedStatement statement = {.depth = 1};
    Text text = {0};
    for (char *mark; (mark = strpbrk(marked, marks));) {
        text_add_bytes(&text, marked, (size_t)(mark - marked));
        text_add_char(&text, '#');
        Subscript subscript = {.mark = *mark};
        subscript.number = (int)strtol(mark + 1, &mark, 10);
        *APPEND(statement.subscripts, statement.subscript_count) = subscript;
        const size_t *depth = depth_of(list, subscript);
        if (depth && *depth >= statement.depth)
            statement.depth = *depth + 1;
        if (subscript.mark == '@')
            ++*entry_of(&list->mentions, subscript.number);
        marked = mark;
    }
    text_add(&text, marked);
    statement.text = text_take(&text);
    for (size_t k = 0; k < statement.subscript_count; k++) {
        size_t *depth = depth_of(list, statement.subscripts[k]);
        if (depth && !*depth)
            *depth = statement.depth;
    }
    *APPEND(list->items, list->count) = statement;
}

void statements_free(Statements *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].text);
        free(list->items[i].subscripts);
    }
    free(list->items);
    free(list->result_depths.items);
    free(list->value_depths.items);
    free(list->mentions.items);
    free(list);
}

void write_unmarked(Text *out, const char *marked)
{
    for (; *marked; marked++)
        if (!strchr(marks, *marked))
            text_add_char(out, *marked);
}

static bool is_common(const MarkedStatement *statement)
{
    return statement->shape->count >= COMMON_SHAPE;
}

static int by_text(const void *left, const void *right)
{
    const MarkedStatement *a = *(MarkedStatement *const *)left,
                          *b = *(MarkedStatement *const *)right;
    int order = strcmp(a->text, b->text);
    return order ? order : (a > b) - (a < b);
}

static int by_turn(const void *left, const void *right)
{
    const MarkedStatement *a = *(MarkedStatement *const *)left,
                          *b = *(MarkedStatement *const *)right;
    if (a->depth != b->depth)
        return a->depth < b->depth ? -1 : 1;
    if (is_common(a) != is_common(b))
        return is_common(a) ? -1 : 1;
    if (is_common(a) && a->shape != b->shape)
        return a->shape < b->shape ? -1 : 1;
    return (a > b) - (a < b);
}

/* Sorts the statements, and fills `shapes`, which point into them. Gives the number of shapes. */
static size_t find_shapes(MarkedStatement **statements, size_t count, StatementShape *shapes)
{
    qsort(statements, count, sizeof(MarkedStatement *), by_text);
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || strcmp(statements[i]->text, statements[i - 1]->text) != 0)
            shapes[found++].statements = statements + i;
        statements[i]->shape = &shapes[found - 1];
        shapes[found - 1].count++;
    }
    return found;
}

/* How many statements have the shape of the first. */
static size_t run_length(MarkedStatement *const *turns, size_t left)
{
    size_t length = 1;
    while (length < left && turns[length]->shape == turns[0]->shape)
        length++;
    return length;
}

static void find_long_runs(MarkedStatement *const *turns, size_t count)
{
    for (size_t i = 0, length; i < count; i += length) {
        length = run_length(turns + i, count - i);
        bool own = length >= LONG_RUN && length * LONG_RUN_SHARE >= turns[i]->shape->count;
        for (size_t k = 0; k < length; k++)
            turns[i + k]->in_long_run = own;
    }
}

/* Gives each value a place in w[], and gives the number of places. A long run fills a stretch of
 * new ones, for its strides. Other statements take those last given up, which are still cached. */
static size_t place_values(MarkedStatement *const *turns, size_t count, ByNumber *mentions)
{
    size_t *places = allocate(mentions->count, sizeof *places); /* from 1 */
    size_t *vacant = allocate(mentions->count, sizeof *vacant), vacancies = 0, place_count = 0;
    for (size_t i = 0; i < count; i++) {
        Subscript *first = turns[i]->subscripts, *end = first + turns[i]->subscript_count;
        for (const Subscript *value = first; value < end; value++)
            if (value->mark == '@' && !places[value->number])
                places[value->number] =
                    vacancies && !turns[i]->in_long_run ? vacant[--vacancies] : ++place_count;
        for (Subscript *value = first; value < end; value++) {
            if (value->mark != '@')
                continue;
            if (--mentions->items[value->number] == 0)
                vacant[vacancies++] = places[value->number];
            value->number = (int)places[value->number] - 1;
        }
    }
    free(places);
    free(vacant);
    return place_count;
}

static void add_entry(LoopWriter *writer, size_t entry)
{
    enum { ENTRIES_A_LINE = 24 };
    text_printf(&writer->table, "%zu,%s", entry,
                ++writer->table_length % ENTRIES_A_LINE ? "" : "\n");
    if (entry > writer->largest_entry)
        writer->largest_entry = entry;
}

/* Gives the part's number. The caller writes the rest of it. */
static size_t begin_part(LoopWriter *writer)
{
    const CSignature *signature = writer->signature;
    text_printf(writer->out,
                "static const %s_entry *%s_part%zu(const %s_entry *at, %s *w, %s)\n{\n"
                "    (void)w",
                signature->name, signature->name, writer->part_count, signature->name,
                signature->type, signature->parameters);
    for (const char *name = signature->arguments; *name; name += strspn(name, ", ")) {
        int length = (int)strcspn(name, ",");
        text_printf(writer->out, ", (void)%.*s", length, name);
        name += length;
    }
    text_add(writer->out, ";\n");
    return writer->part_count++;
}

/* With its own subscripts if `rules` is NULL. */
static void write_statement(LoopWriter *writer, const MarkedStatement *statement,
                            const SubscriptRule *rules)
{
    const char *text = statement->text;
    text_add(writer->out, rules ? "        " : "    ");
    for (size_t k = 0; k < statement->subscript_count; k++) {
        size_t length = strcspn(text, "#");
        text_add_bytes(writer->out, text, length);
        text += length + 1;
        if (rules && rules[k].place >= 0)
            text_printf(writer->out, "at[%d]", rules[k].place);
        else if (rules && rules[k].stride)
            text_printf(writer->out, "%d + %d * i", rules[k].first, rules[k].stride);
        else
            text_printf(writer->out, "%d", statement->subscripts[k].number);
    }
    text_printf(writer->out, "%s\n", text);
    writer->operations += statement->subscript_count; /* about one for each */
}

static bool follows_stride(MarkedStatement *const *run, size_t count, size_t k, SubscriptRule rule)
{
    for (size_t i = 0; i < count; i++)
        if (run[i]->subscripts[k].number != rule.first + rule.stride * (int64_t)i)
            return false;
    return true;
}

static bool always_equal(MarkedStatement *const *run, size_t count, size_t k, size_t other)
{
    for (size_t i = 0; i < count; i++)
        if (run[i]->subscripts[k].number != run[i]->subscripts[other].number)
            return false;
    return true;
}

/* With `strides` it serves these statements in this order alone; without, any of them. */
static Loop write_loop(LoopWriter *writer, MarkedStatement *const *run, size_t count, bool strides)
{
    SubscriptRule *rules = allocate(run[0]->subscript_count, sizeof *rules);
    int width = 0;
    for (size_t k = 0; k < run[0]->subscript_count; k++) {
        int first = run[0]->subscripts[k].number;
        rules[k] =
            (SubscriptRule){first, strides ? run[1]->subscripts[k].number - first : 0, .place = -1};
        if (follows_stride(run, count, k, rules[k]))
            continue;
        size_t same = 0;
        while (!always_equal(run, count, k, same))
            same++;
        rules[k].stored = same == k;
        rules[k].place = same == k ? width++ : rules[same].place;
    }
    Loop loop = {rules, begin_part(writer)};
    text_add(writer->out, "    const long count = *at++;\n");
    if (strides && run[0]->subscript_count <= SHORT_STATEMENT)
        text_add(writer->out, "#pragma GCC unroll 4\n");
    text_printf(writer->out, "    for (long i = 0; i < count; i++, at += %d)\n", width);
    write_statement(writer, run[0], rules);
    text_add(writer->out, "    return at;\n}\n\n");
    return loop;
}

/* These two write the statements at the start of `turns`, and give how many they took. */

static size_t write_run(LoopWriter *writer, MarkedStatement *const *turns, size_t left)
{
    StatementShape *shape = turns[0]->shape;
    size_t count = run_length(turns, left);
    bool own = turns[0]->in_long_run;
    if (!own && !shape->shared.rules)
        shape->shared = write_loop(writer, shape->statements, shape->count, false);
    Loop loop = own ? write_loop(writer, turns, count, true) : shape->shared;
    add_entry(writer, loop.part);
    add_entry(writer, count);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < turns[i]->subscript_count; k++)
            if (loop.rules[k].stored)
                add_entry(writer, (size_t)turns[i]->subscripts[k].number);
    if (own)
        free(loop.rules);
    return count;
}

static size_t write_one_by_one(LoopWriter *writer, MarkedStatement *const *turns, size_t left)
{
    size_t count = 0, most = writer->operations + PART_OPERATIONS;
    add_entry(writer, begin_part(writer));
    while (count < left && !is_common(turns[count]) && writer->operations < most)
        write_statement(writer, turns[count++], NULL);
    text_add(writer->out, "    return at;\n}\n\n");
    return count;
}

static void write_calls(Text *body, const LoopWriter *writer, size_t values)
{
    const CSignature *signature = writer->signature;
    const char *name = signature->name;
    text_printf(body, "    static const %s_entry table[] = {\n%s};\n", name,
                text_get(&writer->table));
    text_printf(body, "    static __typeof__(%s_part0) *const parts[] = {\n", name);
    for (size_t part = 0; part < writer->part_count; part++)
        text_printf(body, "        %s_part%zu,\n", name, part);
    text_printf(body,
                "    };\n    %s w[%zu];\n"
                "    for (const %s_entry *at = table; at < table + %zu;)\n"
                "        at = parts[*at](at + 1, w, %s);\n",
                signature->type, values ? values : 1, name, writer->table_length,
                signature->arguments);
}

CodeSize write_loops(Text *before, Text *body, Statements *list, const CSignature *signature)
{
    size_t count = list->count;
    MarkedStatement **sorted = allocate(count, sizeof(MarkedStatement *));
    for (size_t i = 0; i < count; i++)
        sorted[i] = &list->items[i];
    StatementShape *shapes = allocate(count, sizeof *shapes);
    size_t shape_count = find_shapes(sorted, count, shapes);
    MarkedStatement **turns = duplicate(sorted, count, sizeof(MarkedStatement *));
    qsort(turns, count, sizeof(MarkedStatement *), by_turn);
    find_long_runs(turns, count);
    size_t values = place_values(turns, count, &list->mentions);

    Text parts = {0};
    LoopWriter writer = {.out = &parts, .signature = signature};
    for (size_t i = 0; i < count;)
        i += (is_common(turns[i]) ? write_run : write_one_by_one)(&writer, turns + i, count - i);
    text_printf(before, "typedef %s %s_entry;\n\n%s",
                writer.largest_entry <= UINT16_MAX ? "uint16_t" : "uint32_t", signature->name,
                text_get(&parts));
    write_calls(body, &writer, values);

    for (size_t i = 0; i < shape_count; i++)
        free(shapes[i].shared.rules);
    text_free(&parts);
    text_free(&writer.table);
    free(shapes);
    free(sorted);
    free(turns);
    return (CodeSize){writer.operations, values};
}
