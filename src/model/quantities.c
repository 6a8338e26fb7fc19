/* [invariants] and [observables], and the energy that comes before them. */
#include "model/builder.h"

#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "model/conservation.h"
#include "model/constraints/constraints.h"
#include "model/formulas.h"

static const char energy_name[] = "energy";

static const struct {
    const char *kind;
    bool invariant;
} sections[] = {{"invariants", true}, {"observables", false}};

static Quantity *add_quantity(System *system, const char *name)
{
    Quantity *quantity = APPEND(system->quantities, system->quantity_count);
    *quantity = (Quantity){string_copy(name), string_copy(""), .value = EXPR_NONE};
    return quantity;
}

int quantity_for_key(const Builder *builder, const char *key)
{
    const System *system = builder->system;
    for (size_t i = ENERGY + 1; i < system->quantity_count; i++)
        if (strcmp(system->quantities[i].name, key) == 0)
            return (int)i;
    int symbol = system_find_symbol(system, key);
    bool is_symbol = symbol >= 0 && strcmp(system->symbols[symbol].name, key) == 0;
    bool is_hamiltonian = strcmp(key, "H") == 0 && config_entry(builder->dynamics, "H");
    return !is_symbol && (is_hamiltonian || strcasecmp(key, energy_name) == 0) ? ENERGY : -1;
}

static bool dynamics_give_energy(const Builder *builder)
{
    return config_entry(builder->dynamics, energy_name) ||
           config_entry(builder->dynamics, "kinetic") || config_entry(builder->dynamics, "H");
}

/* One that is called `energy` is the energy, unless the system has that already. */
static void declare_quantity(Builder *builder, const ConfigEntry *entry, bool invariant)
{
    System *system = builder->system;
    if (!name_is_free(builder, entry->key, entry->place))
        return;
    int known = quantity_for_key(builder, entry->key);
    if (known == ENERGY && dynamics_give_energy(builder)) {
        error_add(builder->err, entry->place,
                  "'%s' is already the energy of [%s], which is always measured; remove this "
                  "line, or choose another name",
                  entry->key, builder->dynamics->kind);
    } else if (known >= 0 && system->quantities[known].defined) {
        error_add(builder->err, entry->place, "'%s' is already an invariant; choose another name",
                  entry->key);
    } else {
        Quantity *quantity = known >= 0 ? system->quantities : add_quantity(system, entry->key);
        quantity->place = keep_place(system, entry->place);
        quantity->invariant = invariant;
        quantity->defined = true;
        *APPEND(builder->quantity_entries, builder->quantity_entry_count) = entry;
    }
}

static void declare_residuals(System *system)
{
    for (size_t k = 0; system->constraints && k < system->constraints->count; k++) {
        Constraint *constraint = &system->constraints->items[k];
        constraint->quantity = system->quantity_count;
        Quantity *quantity = add_quantity(system, constraint->name);
        quantity->place = constraint->place;
        quantity->invariant = quantity->constraint = quantity->defined = true;
    }
}

void declare_quantities(Builder *builder)
{
    add_quantity(builder->system, energy_name);
    declare_residuals(builder->system);
    size_t room = 1 + QUANTITY_LIMIT - builder->system->quantity_count;
    for (size_t s = 0; s < COUNT_OF(sections); s++) {
        const ConfigSection *section = config_section(builder->sections, sections[s].kind);
        for (size_t i = 0; section && i < section->entry_count; i++) {
            if (builder->quantity_entry_count == room) {
                error_add(builder->err, section->entries[i].place,
                          "too many invariants and observables: the limit is %d%s", QUANTITY_LIMIT,
                          builder->system->constraints ? ", with the constraints" : "");
                return;
            }
            declare_quantity(builder, &section->entries[i], sections[s].invariant);
        }
    }
}

void define_quantity(System *system, size_t index, Expr value, Expr rate)
{
    Quantity *quantity = &system->quantities[index];
    quantity->defined = true;
    quantity->value = value;
    if (rate == EXPR_NONE)
        rate = expr_time_derivative(system->graph, value, system->rhs);
    find_rate_terms(quantity, system, rate);
}

void read_quantities(Builder *builder)
{
    System *system = builder->system;
    Quantity *energy = &system->quantities[ENERGY];
    if (dynamics_give_energy(builder) && !scope_find_text(&builder->scope, energy_name))
        scope_bind(&builder->scope, (Binding){energy_name, .expr = energy->value});

    size_t count = builder->quantity_entry_count;
    Formula *formulas = allocate(count, sizeof *formulas);
    for (size_t i = 0; i < count; i++) {
        const ConfigEntry *entry = builder->quantity_entries[i];
        formulas[i] = (Formula){
            {entry->key, entry->value, entry->place}, builder->scope.unit_kind, .expr = EXPR_NONE};
    }
    formulas_bind(&builder->scope, formulas, count, count, builder->err);
    for (size_t i = 0; i < count && !builder_failed(builder); i++)
        define_quantity(system, (size_t)quantity_for_key(builder, formulas[i].source.key),
                        formulas[i].expr, EXPR_NONE);
    free(formulas);
    if (!energy->defined)
        energy->value = expr_integer(builder->graph, 0);
}
