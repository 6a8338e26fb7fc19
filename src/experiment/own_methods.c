#include "experiment/own_methods.h"

#include <string.h>

#include "base/memory.h"

static void add_own_method(Experiment *experiment, Method *method, Place place, Error *err)
{
    if (method_find_own(method->name, experiment->own_methods, experiment->own_method_count)) {
        error_add(err, place, "there is already a method called '%s'; rename one of them",
                  method->name);
        method_free(method);
        return;
    }
    *APPEND(experiment->own_methods, experiment->own_method_count) = method;
}

void read_own_methods(ExperimentReader *reader)
{
    Experiment *experiment = reader->experiment;
    Method *method;
    for (size_t i = 0; i < experiment->config->section_count; i++) {
        const ConfigSection *section = &experiment->config->sections[i];
        if (strcmp(section->kind, "method") == 0 &&
            method_from_section(&method, section, reader->err) == OK)
            add_own_method(experiment, method, section->place, reader->err);
    }
    for (size_t i = 0; i < reader->edits->stepper_file_count; i++) {
        const char *path = reader->edits->stepper_files[i];
        if (method_from_c_file(&method, path, reader->err) == OK)
            add_own_method(experiment, method, (Place){path, 0}, reader->err);
    }
}
