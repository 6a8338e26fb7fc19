#include "cli/answer.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <unistr.h>

#include "base/memory.h"
#include "cli/terminal.h"
#include "verdict/verdicts.h"

static int real_output = -1;

json_t *answer_begin(void)
{
    real_output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    return json_pack("{s:i, s:n}", "exit_status", OK, "message");
}

bool answer_finish(json_t *answer, Status status, const char *message)
{
    json_object_set_new(answer, "exit_status", json_integer(status));
    json_object_set_new(answer, "message", answer_text(status == OK ? NULL : message));
    FILE *stream = fdopen(real_output, "w");
    bool written = stream && json_dumpf(answer, stream, JSON_INDENT(2)) == 0;
    if (stream) {
        fputc('\n', stream);
        written = (fclose(stream) == 0 && written) || errno == EPIPE;
    }
    json_decref(answer);
    return written;
}

json_t *answer_text(const char *text)
{
    if (!text)
        return json_null();
    uint8_t *copy = (uint8_t *)string_copy(text);
    size_t length = strlen(text);
    for (const uint8_t *bad = copy; (bad = u8_check(bad, length - (size_t)(bad - copy)));)
        copy[bad - copy] = '?';
    json_t *json = json_string((char *)copy);
    free(copy);
    return json;
}

static size_t count_unmet(const Results *results)
{
    size_t count = 0;
    for (size_t i = 0; i < results->finding_count; i++)
        count += finding_is_unmet(&results->findings[i]);
    return count;
}

const char *expectations_outcome(const Results *results)
{
    if (results->manifest.expectation_count == 0)
        return "none";
    return results->manifest.shard_count > 1 ? "not-judged"
           : count_unmet(results)            ? "failed"
                                             : "met";
}

json_t *answer_of_results(const Results *results)
{
    const Manifest *manifest = &results->manifest;
    json_t *json =
        json_pack("{s:o, s:o, s:s}", "name", answer_text(manifest->name), "folder",
                  answer_text(results->folder), "expectations", expectations_outcome(results));
    json_object_update_new(json, results_to_json(results));
    return json;
}

Status report_expectations(const Results *results, Error *err)
{
    const Manifest *manifest = &results->manifest;
    if (manifest->expectation_count > 0 && manifest->shard_count > 1)
        print_message(STYLE_WARNING, "One shard cannot judge the [expect] sections; `pendulab "
                                     "merge` does, once it has them all.");
    for (size_t i = 0; i < results->finding_count; i++)
        if (finding_is_unmet(&results->findings[i]))
            print_message(STYLE_ERROR, results->findings[i].sentence);
    size_t unmet = count_unmet(results);
    if (unmet == 0)
        return OK;
    return fail(err, UNMET, "%s: %zu of %zu expectation%s failed", results->folder, unmet,
                manifest->expectation_count, manifest->expectation_count == 1 ? "" : "s");
}

Status graver(Status a, Status b)
{
    if (a == UNMET || b == UNMET)
        return a == OK || b == OK || a == b ? UNMET : a == UNMET ? b : a;
    return a > b ? a : b;
}
