#include "model/table.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/files.h"
#include "base/memory.h"
#include "config/cells.h"
#include "config/data/number.h"
#include "config/data/reader.h"
#include "config/decode.h"

typedef enum { KEY_FILE, KEY_X, KEY_Y, KEY_ROWS, KEY_SOURCE, KEY_COUNT } TableKey;
static const char *const key_names[KEY_COUNT] = {"file", "x", "y", "rows", "source"};

typedef struct {
    const ConfigEntry *entries[KEY_COUNT];
    const char *beside; /* the file that names the data file */
    Place place;
} TableKeys;

typedef struct {
    Table *table;
    size_t room;
    Error *err;
} TableReader;

static void take_keys(TableKeys *keys, const Config *config, const char *name, Error *err)
{
    const ConfigSection *section = config ? config_named_section(config, "table", name) : NULL;
    if (!section)
        return;
    /* Another file may keep the choice of columns, but typed rows share nothing with a file. */
    if (config_entry(section, "rows") || (config_entry(section, "file") && keys->entries[KEY_ROWS]))
        *keys = (TableKeys){0};
    keys->place = section->place;
    if (config_entry(section, "file"))
        keys->beside = config->file;
    for (size_t i = 0; i < section->entry_count; i++) {
        const ConfigEntry *entry = &section->entries[i];
        size_t key = 0;
        while (key < KEY_COUNT && strcasecmp(entry->key, key_names[key]) != 0)
            key++;
        if (key == KEY_COUNT)
            error_add(err, entry->place,
                      "unknown key '%s'; a table has 'file', with 'x' and 'y' to choose its "
                      "columns, or else 'rows'",
                      entry->key);
        else if (config_entry(section, entry->key) != entry)
            error_add(err, entry->place, "duplicate key '%s'; keep one of them", entry->key);
        else if (!*entry->value)
            error_add(err, entry->place, "'%s' has no value", entry->key);
        else
            keys->entries[key] = entry;
    }
}

static TableKeys keys_of(const char *name, const Config *definition, const Config *overlay,
                         Error *err)
{
    TableKeys keys = {0};
    take_keys(&keys, definition, name, err);
    take_keys(&keys, overlay, name, err);
    return keys;
}

static char *data_path(const TableKeys *keys)
{
    char *folder = path_folder(keys->beside);
    char *path = path_join(strcmp(folder, ".") == 0 ? "" : folder, keys->entries[KEY_FILE]->value);
    free(folder);
    return path;
}

/* How a source starts. It leaves out the folder, which may differ from one shard to the next. */
static void add_choice(Text *out, const TableKeys *keys)
{
    const char *file = keys->entries[KEY_FILE]->value, *slash = strrchr(file, '/');
    text_add(out, slash ? slash + 1 : file);
    for (TableKey key = KEY_X; key <= KEY_Y; key++)
        if (keys->entries[key])
            text_printf(out, ", %s = %s", key_names[key], keys->entries[key]->value);
    text_add(out, ": ");
}

static void add_column(Text *out, const DataReader *data, size_t column)
{
    enum { LONGEST_NAME = 80 };
    const char *name = data_column_name(data, column);
    if (*name) /* as it will be when the source is read back */
        decode_line(out, name, utf8_prefix(name, LONGEST_NAME), (Place){0}, &(Error){0});
    else
        text_printf(out, "column %zu", column + 1);
}

static Status add_row(const TableReader *reader, const double row[2], Place place)
{
    Table *table = reader->table;
    size_t n = table->count;
    double x = row[0] + 0.0, y = row[1] + 0.0; /* no negative zero */
    bool repeats = n > 0 && x == table->x[n - 1];
    if (repeats && y == table->y[n - 1])
        return OK;
    if (repeats && n > 1 && x == table->x[n - 2])
        return fail_at(reader->err, place,
                       "a third value at %s; two rows with one x are a jump, but more have no "
                       "meaning. Was x written with too few digits?",
                       number_text(x).text);
    if (n > 0 && !repeats && (x > table->x[n - 1]) != (table->x[n - 1] > table->x[0]) &&
        table->x[n - 1] != table->x[0])
        return fail_at(reader->err, place, "the row at %s is out of order; sort the rows",
                       number_text(x).text);
    if (n > 0 && !repeats &&
        !(isfinite(x - table->x[n - 1]) && isfinite((y - table->y[n - 1]) / (x - table->x[n - 1]))))
        return fail_at(reader->err, place, "the slope up to the row at %s overflows",
                       number_text(x).text);
    if (n == reader->room)
        return fail_at(reader->err, place, "more than the limit of %d rows in a system's tables",
                       SYSTEM_ROW_LIMIT);
    table->jump_count += repeats;
    table->y = grow_array(table->y, n, sizeof *table->y);
    table->y[n] = y;
    *APPEND(table->x, table->count) = x;
    return OK;
}

/* A column that is not chosen is the first that the other leaves free. */
static Status choose_columns(size_t columns[2], const DataReader *data, const TableKeys *keys,
                             Error *err)
{
    const ConfigEntry *const *choices = &keys->entries[KEY_X];
    Status status = OK;
    columns[0] = columns[1] = data_column_count(data);
    for (size_t i = 0; i < 2; i++)
        if (choices[i] &&
            data_choose_column(&columns[i], data, choices[i]->value, choices[i]->place, err) != OK)
            status = BAD_INPUT;
    for (size_t i = 0; i < 2 && status == OK; i++) {
        if (choices[i])
            continue;
        columns[i] = data_default_column(data, 0);
        if (columns[i] == columns[1 - i] && columns[i] < data_column_count(data))
            columns[i] = data_default_column(data, columns[i] + 1);
        if (columns[i] == data_column_count(data))
            status = fail_at(err, keys->entries[KEY_FILE]->place,
                             "the file has no two columns with names; choose them by number, as "
                             "in 'x = 1' and 'y = 2'");
    }
    return status;
}

static Status read_file(const TableReader *reader, const TableKeys *keys)
{
    char *path = data_path(keys);
    DataReader *data = NULL;
    size_t columns[2];
    Status status = path_exists(path) && !is_folder(path)
                        ? data_open(&data, path, reader->err)
                        : fail_at(reader->err, keys->entries[KEY_FILE]->place,
                                  "there is no such file as '%.*s'; a data file's path starts "
                                  "from the folder of the file that names it",
                                  (int)utf8_prefix(path, 300), path);
    if (status == OK)
        status = choose_columns(columns, data, keys, reader->err);
    for (bool more = true; more && status == OK;) {
        double row[2];
        status = data_next_row(data, columns, 2, row, &more, reader->err);
        if (more)
            status = add_row(reader, row, data_place(data));
    }
    if (status == OK) {
        Text source = {0};
        add_choice(&source, keys);
        add_column(&source, data, columns[1]);
        text_add(&source, " against ");
        add_column(&source, data, columns[0]);
        while (source.data[source.length - 1] == ' ')
            source.data[--source.length] = '\0';
        reader->table->source = text_take(&source);
    }
    data_close(data);
    free(path);
    return status;
}

/* An item holds several rows where lines that start with a sign were joined. */
static Status read_item(const TableReader *reader, Cells *cells, const char *item, Place place)
{
    cells_split(cells, item, " ");
    Status status = OK;
    for (size_t i = 0; i < cells->count && status == OK; i += 2) {
        double row[2];
        for (size_t j = 0; j < 2; j++) {
            DataNumber number;
            bool parsed = !cells->open && data_number_parse(&number, cells_get(cells, i + j));
            row[j] = parsed ? strtod(number.text, NULL) : NAN;
        }
        status = isfinite(row[0]) && isfinite(row[1])
                     ? add_row(reader, row, place)
                     : fail_at(reader->err, place,
                               "'%.*s' is not a pair of numbers; write rows as in 'rows = 0 0, "
                               "1.5 20, 3 0'",
                               (int)utf8_prefix(item, 60), item);
    }
    return status;
}

static Status read_rows(const TableReader *reader, const TableKeys *keys)
{
    const ConfigEntry *rows = keys->entries[KEY_ROWS], *source = keys->entries[KEY_SOURCE];
    reader->table->source = string_copy(source ? source->value : "");
    Cells cells = {0};
    char *text = string_copy(rows->value), *rest = text;
    Status status = OK;
    while (rest && status == OK) {
        const char *item = strsep(&rest, ",");
        status = read_item(reader, &cells, item + strspn(item, " "), rows->place);
    }
    free(text);
    cells_free(&cells);
    return status;
}

static void reverse(double *values, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        double first = values[i];
        values[i] = values[count - 1 - i];
        values[count - 1 - i] = first;
    }
}

Status table_read(Table *table, const char *name, const Config *definition, const Config *overlay,
                  size_t room, Error *err)
{
    *table = (Table){.name = string_copy(name)};
    size_t earlier_faults = err->count;
    TableKeys keys = keys_of(name, definition, overlay, err);
    if (err->count > earlier_faults)
        return BAD_INPUT;
    const ConfigEntry *const *entries = keys.entries;
    bool typed = entries[KEY_ROWS];
    if (typed ? entries[KEY_FILE] || entries[KEY_X] || entries[KEY_Y]
              : !entries[KEY_FILE] || entries[KEY_SOURCE])
        return fail_at(err, keys.place,
                       "a table takes either 'file', with 'x' and 'y' to choose its columns, or "
                       "'rows', with a 'source' to say where they came from");
    Status status = (typed ? read_rows : read_file)(&(TableReader){table, room, err}, &keys);
    if (status != OK)
        return status;
    if (table->count < 2)
        return fail_at(err, keys.place, "the table has only one row; it needs two or more");
    if (table->x[0] > table->x[table->count - 1]) {
        reverse(table->x, table->count);
        reverse(table->y, table->count);
    }
    return OK;
}

void table_free(Table *table)
{
    free(table->name);
    free(table->source);
    free(table->x);
    free(table->y);
}

void table_write(Text *out, const Table *table)
{
    Text rows = {0};
    for (size_t i = 0; i < table->count; i++)
        text_printf(&rows, "%s%s %s", i ? ", " : "", number_text(table->x[i]).text,
                    number_text(table->y[i]).text);
    ConfigEntry entries[] = {{(char[]){"source"}, .value = table->source},
                             {(char[]){"rows"}, .value = rows.data}};
    size_t skipped = !*table->source;
    config_write_section(out, &(ConfigSection){(char[]){"table"}, table->name,
                                               .entries = entries + skipped,
                                               .entry_count = COUNT_OF(entries) - skipped});
    text_free(&rows);
}

char *table_lost_file(const ConfigSection *written, const Config *definition, const Config *overlay)
{
    Error faults = {0};
    TableKeys keys = keys_of(written->name, definition, overlay, &faults);
    const ConfigEntry *source = config_entry(written, "source");
    if (faults.count || !keys.entries[KEY_FILE] || !source)
        return NULL;
    Text choice = {0};
    add_choice(&choice, &keys);
    char *path = data_path(&keys);
    if (path_exists(path) || !starts_with(source->value, text_get(&choice))) {
        free(path);
        path = NULL;
    }
    text_free(&choice);
    return path;
}

void table_describe(Text *out, const Table *table, const char *joint)
{
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < table->count; i++) {
        least = fmin(least, table->y[i]);
        most = fmax(most, table->y[i]);
    }
    size_t last = table->count - 1, jumps = table->jump_count;
    if (*table->source)
        text_printf(out, "%sfrom %s", joint, table->source);
    text_printf(out, "%s%zu rows, with values from %g to %g; linear between rows", joint,
                table->count, least, most);
    if (jumps)
        text_printf(out, ", but for %zu jump%s", jumps, jumps == 1 ? "" : "s");
    text_printf(out, "%sstays at %g below %.10g, and at %g above %.10g", joint, table->y[0],
                table->x[0], table->y[last], table->x[last]);
}
