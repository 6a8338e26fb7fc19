#include "model/table_functions.h"

#include <string.h>

#include "base/memory.h"
#include "expr/table.h"
#include "model/builder.h"

static Expr build_call(ExprGraph *graph, const void *data, const Expr *arguments)
{
    const Table *table = data;
    return expr_table(graph, table->name, table->x, table->y, table->count, arguments[0]);
}

/* One that could not be read has no rows. It is bound too, so that its calls are not blamed. */
void tables_bind(Scope *scope, const System *system)
{
    for (size_t i = 0; i < system->table_count; i++) {
        const Table *table = &system->tables[i];
        NamedFunction function = {1, .build = table->count ? build_call : NULL, .data = table};
        scope_bind(scope, (Binding){table->name, .expr = EXPR_NONE, .kind = BOUND_FUNCTION,
                                    .function = function});
    }
}

static bool is_well_named(const Builder *builder, const ConfigSection *section)
{
    if (*section->name && !strchr(section->name, '['))
        return name_is_free(builder, section->name, section->place);
    error_add(builder->err, section->place, "a table needs a name, as in [table load]");
    return false;
}

void read_tables(Builder *builder)
{
    System *system = builder->system;
    size_t room = SYSTEM_ROW_LIMIT;
    for (size_t i = 0; i < builder->sections->section_count; i++) {
        const ConfigSection *section = &builder->sections->sections[i];
        if (strcmp(section->kind, "table") != 0 || !is_well_named(builder, section))
            continue;
        Table *table = APPEND(system->tables, system->table_count);
        if (table_read(table, section->name, builder->definition, builder->overlay, room,
                       builder->err) != OK)
            table->count = 0;
        room -= table->count;
    }
    tables_bind(&builder->scope, system);
}
