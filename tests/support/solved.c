#include "support/solved.h"

#include <stdlib.h>

#include "base/memory.h"
#include "expr/constant.h"
#include "support/check.h"

static void use_private_cache(void)
{
    char *folder = scratch_path("cache");
    setenv("XDG_CACHE_HOME", folder, 1);
    free(folder);
}

Solved solved_new(const char *system, const char *overlay, ReferenceRequest request)
{
    use_private_cache();
    Solved solved = {0};
    Config *config = NULL;
    Error err = {0};
    if (overlay)
        CHECK_OK(config_parse(&config, "overlay", overlay, strlen(overlay), &err), &err);
    if (strchr(system, '['))
        CHECK_OK(system_from_text(&solved.system, "typed", system, &err), &err);
    else
        CHECK_OK(system_built_in(&solved.system, system, config, &err), &err);
    config_free(config);
    CHECK_OK(reference_new(&solved.reference, solved.system, &request, &err), &err);

    Wide duration,
        *values = allocate(solved.system->parameter_count + solved.system->dim, sizeof *values);
    CHECK_OK(values_wide(values, solved.system, request.overrides, &err), &err);
    CHECK_OK(constant_wide(&duration, request.duration, UNIT_TIME, (Place){0}, &err), &err);
    solved.truth = truth_new(solved.system, values, duration.hi, solved.reference);
    free(values);
    return solved;
}

double solved_energy(const Solved *solved, double t)
{
    size_t dim = solved->system->dim;
    double *state = allocate(dim + solved->system->quantity_count, sizeof *state);
    truth_at(solved->truth, t, state, state + dim);
    double energy = state[dim + ENERGY];
    free(state);
    return energy;
}

double solved_energy_uncertainty(const Solved *solved)
{
    return solved->truth->quantities[ENERGY].uncertainty;
}

void solved_free(Solved *solved)
{
    truth_free(solved->truth);
    reference_free(solved->reference);
    system_free(solved->system);
}

double solved_distance(const Solved *solved, size_t state, const char *exact)
{
    Wide value;
    Error err = {0};
    CHECK(reference_known(solved->reference), "%s", reference_note(solved->reference));
    CHECK_OK(constant_wide(&value, exact, UNIT_PLAIN, (Place){0}, &err), &err);
    return fabs(wide_difference(reference_final(solved->reference)[state], value));
}

void check_taylor_ends_at(const char *system, const char *duration, const char *exact)
{
    Solved solved = solved_new(system, NULL, (ReferenceRequest){.duration = duration});
    const Reference *reference = solved.reference;
    CHECK(strcmp(reference_kind(reference), "taylor") == 0, "%s\n%s", system,
          reference_note(reference));
    double distance = solved_distance(&solved, 0, exact), claimed = reference_error(reference);
    CHECK(distance <= claimed, "%s\nis %g from %s, and claims %g", system, distance, exact,
          claimed);
    double size = fmax(1, fabs(reference_final(reference)[0].hi));
    CHECK(claimed <= 1e-17 * size, "%s\nis only good to %g", system, claimed);
    solved_free(&solved);
}
