#include "backend/source/readable.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "expr/print.h"

typedef enum { INPUT_STEPPED, INPUT_STATES, INPUT_OTHER } Input;
typedef enum { OUTPUT_OTHER, OUTPUT_RATES, OUTPUT_SPEEDS, OUTPUT_FORCES, OUTPUT_JACOBIAN } Output;

typedef struct {
    const char *name; /* or the start of it */
    Input input;
    Output output;
    const char *comment;
} Purpose;

static const Purpose purposes[] = {
    {"model_rhs_terms", .comment = "The size of each rate's terms, which bounds its rounding."},
    {"model_rhs", .output = OUTPUT_RATES, "The equations of motion: the rate of each state."},
    {"model_stage_rhs", .output = OUTPUT_RATES, "The equations of motion, at one stage."},
    {"model_second_rates", .comment = "The second derivative of each state, at one stage."},
    {"model_forcing", .comment = "The parts of the equations that use only time."},
    {"model_speed", .output = OUTPUT_SPEEDS, "The rates of the states that drift."},
    {"model_force", .output = OUTPUT_FORCES, "The rates of the states that are kicked."},
    {"model_place", .comment = "The parts of the equations that use only time and position."},
    {"model_acceleration", INPUT_OTHER, .comment = "The accelerations, from the states' rates."},
    {"model_jacobian", .output = OUTPUT_JACOBIAN, "The Jacobian, by rows. Zeros are not written."},
    {"model_dfdt", .comment = "The partial derivative of each rate by time."},
    {"model_series_start",
     .comment = "The first term of the series of each part of the equations."},
    {"model_level", .comment = "The energy, the size of its terms, and its gradient."},
    {"model_watched", .comment = "The functions whose signs are watched, and then their rates."},
    {"model_event_times", .comment = "When each event may first fire, and its interval."},
    {"model_sets", INPUT_STATES, .comment = "The values that an event sets."},
    {"model_residuals", .comment = "How far each constraint is broken, and the scales for that."},
    {"model_residual_rates", .comment = "How fast each constraint is being broken."},
    {"model_correction", .comment = "The move that undoes the residuals after the states."},
    {"model_constraint_place",
     .comment = "The constraints' parts that use only time and position."},
    {"model_free", .comment = "The accelerations without the constraints."},
    {"model_inertia", .comment = "The diagonal of the mass matrix."},
    {"model_to_state", .comment = "The system's states, from those that are stepped."},
    {"model_from_state", INPUT_STATES,
     .comment = "The states that are stepped, from the system's."},
    {"model_quantities", INPUT_STATES, .comment = "The energy and the other quantities."},
    {"model_quantity_constants", .comment = "The parts of those that use only parameters."},
    {"model_constants", .comment = "The parts of the equations that use only parameters."},
    {"", .input = INPUT_OTHER},
};

static const Purpose *purpose_of(const Readable *readable)
{
    const Purpose *purpose = purposes;
    while (!starts_with(readable->function, purpose->name))
        purpose++;
    return purpose;
}

static const char *parameter_name(const CNames *names, size_t index)
{
    return index < names->system->parameter_count ? names->symbols[index] : "baumgarte_gain";
}

void readable_symbol(Text *out, Readable *readable, const ExprNode *leaf)
{
    const CNames *names = readable->emitter->names;
    Input input = purpose_of(readable)->input;
    bool parameter = leaf->op == OP_PARAMETER;
    if (!parameter && (input == INPUT_OTHER || leaf->index >= names->system->dim)) {
        text_printf(out, "state[%u]", leaf->index);
        return;
    }
    char *const *states =
        input == INPUT_STEPPED ? names->stepped : names->symbols + names->system->parameter_count;
    const char *name = parameter ? parameter_name(names, leaf->index) : states[leaf->index];
    text_printf(&readable->declarations, "    const real %s = %s[%u];\n", name,
                parameter ? "parameters" : "state", leaf->index);
    text_add(out, name);
}

static void explain_constant(Text *out, const Readable *readable, Expr constant)
{
    enum { LONGEST = 50, MOST = 100 }; /* printing each takes a pass over the graph */
    const CNames *names = readable->emitter->names;
    size_t count = names->system->parameter_count + 1;
    if (readable->constants.count > MOST)
        return;
    const char **parameters = allocate(count, sizeof *parameters);
    for (size_t i = 0; i < count; i++)
        parameters[i] = parameter_name(names, i);
    Printed printed = expr_print(readable->emitter->graph, &constant, 1,
                                 &(PrintStyle){.parameter_names = parameters, .part_prefix = ""});
    if (printed.part_count == 0 && strlen(printed.texts[0]) <= LONGEST)
        text_printf(out, " /* %s */", printed.texts[0]);
    printed_free(&printed);
    free((void *)parameters);
}

void readable_constant(Text *out, Readable *readable, Expr constant, size_t slot)
{
    const ExprNode node = *graph_node(readable->emitter->graph, constant);
    bool parameter = node.op == OP_PARAMETER;
    char *name = parameter ? string_copy(parameter_name(readable->emitter->names, node.index))
                           : string_printf("c_%zu", slot);
    if (expr_list_find(&readable->constants, constant) < 0) {
        expr_list_add(&readable->constants, constant);
        text_printf(&readable->declarations, "    const real %s = constants[%zu];", name, slot);
        if (!parameter)
            explain_constant(&readable->declarations, readable, constant);
        text_add(&readable->declarations, "\n");
    }
    text_add(out, name);
    free(name);
}

char *readable_part(Readable *readable)
{
    return string_printf("w_%zu", ++readable->part_count);
}

void readable_output(Text *out, const Readable *readable, size_t index)
{
    const CNames *names = readable->emitter->names;
    const System *system = names->system;
    Output output = purpose_of(readable)->output;
    if (output == OUTPUT_JACOBIAN)
        text_printf(out, " /* d %s' / d %s */", names->stepped[index / system->dim],
                    names->stepped[index % system->dim]);
    else if (output != OUTPUT_OTHER)
        text_printf(out, " /* %s' */",
                    names->stepped[output == OUTPUT_SPEEDS   ? system->partition.drifted[index]
                                   : output == OUTPUT_FORCES ? system->partition.kicked[index]
                                                             : index]);
}

void readable_begin(Text *out, Readable *readable)
{
    const Purpose *purpose = purpose_of(readable);
    if (purpose->comment)
        text_printf(out, "/* %s */\n", purpose->comment);
    text_printf(out,
                "static void %s(const real *constants, const real *sides, real t, const real *%s, "
                "const real *placed, real *out)\n{\n%s\n",
                readable->function, readable->emitter->constants ? "state" : "parameters",
                text_get(&readable->declarations));
    text_free(&readable->declarations);
    free(readable->constants.items);
}

NumberText c_literal(double value, bool single)
{
    NumberText number = number_text(value);
    for (int digits = 6; single && digits <= 9; digits++) {
        snprintf(number.text, sizeof number.text, "%.*g", digits, (double)(float)value);
        if (strtof(number.text, NULL) == (float)value)
            break;
    }
    size_t length = strlen(number.text);
    if (isinf(single ? (double)(float)value : value))
        snprintf(number.text, sizeof number.text, "%sINFINITY", value < 0 ? "-" : "");
    else
        snprintf(number.text + length, sizeof number.text - length, "%s%s",
                 strpbrk(number.text, ".e") ? "" : ".0", single ? "f" : "");
    return number;
}
