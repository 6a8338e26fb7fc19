#include "model/facts.h"

#include "base/memory.h"

static char *order_of(const System *system)
{
    if (system->second_order)
        return string_printf("second order: %zu position%s, each with its velocity", system->dof,
                             system->dof == 1 ? "" : "s");
    if (system->hamiltons_equations)
        return string_printf("first order: %zu coordinate%s, each with its momentum",
                             system->dim / 2, system->dim == 2 ? "" : "s");
    return string_printf("first order: %zu state%s, not all in position and velocity pairs",
                         system->dim, system->dim == 1 ? "" : "s");
}

static const char *mechanics_of(const System *system)
{
    if (!system->mass && !system->hamiltons_equations)
        return NULL;
    if (system->constraints)
        return "Lagrangian with constraints, whose multipliers are eliminated";
    if (system->hamiltonian || system->hamiltons_equations)
        return "Hamiltonian, in canonical variables (q, p)";
    return system->lagrangian ? "Lagrangian, with dissipation or forces that use the state"
                              : "Lagrangian, but not quadratic in the velocities, so it has no "
                                "canonical form here";
}

static void add_group(Text *text, const System *system, const size_t *states, size_t count)
{
    enum { MOST_NAMED = 4 };
    for (size_t i = 0; i < count && i < MOST_NAMED; i++)
        text_printf(text, "%s%s", i ? ", " : "", system->states[states[i]].name);
    if (count > MOST_NAMED)
        text_printf(text, " and %zu more", count - MOST_NAMED);
}

static char *coupling_of(const System *system)
{
    const Partition *partition = &system->partition;
    if (system->second_order)
        return string_copy(system->velocity_dependent ? "forces depend on velocity"
                                                      : "forces are independent of velocity");
    if (!partition->kicked_count || (system->hamiltons_equations && !partition->separable))
        return string_copy("not separable");
    Text text = {0};
    text_printf(&text, "%sseparable: a drift moves ", partition->separable ? "" : "not ");
    add_group(&text, system, partition->drifted, partition->drifted_count);
    text_add(&text, ", and a kick changes ");
    add_group(&text, system, partition->kicked, partition->kicked_count);
    return text_take(&text);
}

static const char *speeds_of(const System *system)
{
    const Partition *partition = &system->partition;
    if (system->second_order || !partition->separable)
        return NULL;
    if (!partition->linear_speeds)
        return "speeds are not linear in the momenta";
    return partition->speeds_use_time ? "speeds are linear in the momenta, and depend on time"
                                      : "speeds are linear in the momenta";
}

/* Only a run's reference can tell whether one start happens to keep what others do not. */
static const char *conservation_of(const System *system, size_t index, const double *values)
{
    if (!system_conserves(system, index, values) &&
        system_conserves_between_events(system, index, values))
        return "is conserved between events, which may change it";
    if (!system_conserves(system, index, values))
        return "is not conserved in general (a run judges it on the true motion)";
    return system->quantities[index].rate_term_count && system->parameter_count
               ? "is conserved, at these parameters"
               : "is conserved";
}

char *event_heading(const Event *event)
{
    static const char *const crossings[] = {"falls through", "crosses", "rises through"};
    Text text = {0};
    text_printf(&text, "Event %s, ", event->name);
    if (event->when == EXPR_NONE)
        text_add(&text, "at regular times");
    else
        text_printf(&text, "as its trigger %s 0", crossings[event->direction - DIRECTION_DOWN]);
    if (!event->set_count || event->stop)
        text_add(&text, event->stop ? ", stops the run" : ", only records");
    return text_take(&text);
}

char **structure_facts(const System *system, const double *values, size_t *count)
{
    char *order = order_of(system), *coupling = coupling_of(system), **facts = NULL;
    const char *general[] = {
        order,
        mechanics_of(system),
        coupling,
        speeds_of(system),
        system->time_dependent ? "depends on time" : "independent of time",
        system->switch_count ? "has kinks or jumps at the switches"
        : system->events_act ? "smooth between events"
                             : "smooth",
    };
    *count = 0;
    for (size_t i = 0; i < COUNT_OF(general); i++)
        if (general[i])
            *APPEND(facts, *count) = string_copy(general[i]);
    for (size_t i = 0; i < system->quantity_count; i++) {
        const Quantity *quantity = &system->quantities[i];
        *APPEND(facts, *count) =
            quantity->defined
                ? string_printf("%s %s", quantity->name, conservation_of(system, i, values))
                : string_copy("no energy is given");
    }
    free(order);
    free(coupling);
    return facts;
}
