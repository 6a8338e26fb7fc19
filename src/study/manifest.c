#include "study/manifest.h"

#include <string.h>

#include <gsl/gsl_version.h>

#include "backend/toolchain.h"
#include "base/memory.h"
#include "experiment/describe.h"

static void add_method(Manifest *manifest, const Method *method)
{
    for (size_t i = 0; i < manifest->method_count; i++)
        if (strcmp(manifest->methods[i].name, method->name) == 0)
            return;
    *APPEND(manifest->methods, manifest->method_count) = (ManifestMethod){
        .name = string_copy(method->name),
        .family = string_copy(method->family),
        .order = method->order,
    };
}

static Status add_machine(Manifest *manifest, Error *err)
{
    const Toolchain *toolchain = NULL;
    Status status = toolchain_get(&toolchain, err);
    if (status != OK)
        return status;
    manifest->version = string_copy(PENDULAB_VERSION);
    manifest->compiler = string_copy(toolchain->version);
    manifest->flags = string_copy(toolchain->flags);
    manifest->cpu = string_copy(toolchain->cpu);
    manifest->fma = toolchain->fma;
    manifest->gsl = string_copy(gsl_version);
    manifest->mpfr = string_copy(mpfr_get_version());
    return OK;
}

Status manifest_of(Manifest *manifest, const Experiment *experiment, Shard shard, Error *err)
{
    const System *system = experiment->system;
    *manifest = (Manifest){
        .name = string_copy(experiment->name),
        .title = string_copy(experiment->title),
        .experiment = string_copy(experiment->text),
        .fingerprint = string_copy(experiment->fingerprint),
        .system_name = string_copy(system->name),
        .system_text = string_copy(system->text),
        .math = string_copy(experiment->libm ? "libm" : "inline"),
        .duration = (system->backward ? -1 : 1) * experiment->cases[0].duration.hi,
        .run_count = experiment->run_count,
        .shard = shard.number,
        .shard_count = shard.count,
        .expectations = expectations_copy(experiment->expectations, experiment->expectation_count),
        .expectation_count = experiment->expectation_count,
    };
    describe_names(manifest, experiment);
    for (size_t i = 0; i < experiment->run_count; i++)
        add_method(manifest, experiment->runs[i].scheme.method);
    return add_machine(manifest, err);
}
