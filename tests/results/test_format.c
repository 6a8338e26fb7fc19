#include "support/check.h"

#include <float.h>

#include "base/files.h"
#include "base/memory.h"
#include "results/format.h"
#include "support/sample_results.h"

static void *member(Record *record, const Field *field)
{
    return (char *)record + field->offset;
}

/* Writes and reads back. Frees `results`. */
static Results *round_trip(Results *results, const char *name)
{
    Error err = {0};
    char *folder = scratch_path(name);
    CHECK_OK(sample_write(folder, results, &err), &err);
    results_free(results);
    CHECK_OK(results_read(&results, folder, &err), &err);
    free(folder);
    return results;
}

static void every_field_of_a_record_reads_back_exactly(void **state)
{
    (void)state;
    const double numbers[] = {0.1, -0.0, INFINITY, -INFINITY, DBL_MAX, DBL_TRUE_MIN, 0x1p53, NAN};
    Results *results = sample_results("a", COUNT_OF(numbers));
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        for (const Field *field = record_fields; field->name; field++)
            if (field->type == FIELD_NUMBER && !(field->traits & FIELD_REQUIRED))
                *(double *)member(&results->records[i], field) = numbers[i];
            else if (field->type == FIELD_TEXT && !(field->traits & FIELD_REQUIRED))
                record_set(member(&results->records[i], field), field->name);
    results->records[0].status = RUN_TIMED_OUT;
    results->records[0].quantities[ENERGY].conserved = true;

    results = round_trip(results, "fields");
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        for (const Field *field = record_fields; field->name; field++)
            if (field->type == FIELD_NUMBER && !(field->traits & FIELD_REQUIRED))
                assert_memory_equal(member(&results->records[i], field), &numbers[i],
                                    sizeof(double));
            else if (field->type == FIELD_TEXT && !(field->traits & FIELD_REQUIRED))
                assert_string_equal(*(char **)member(&results->records[i], field), field->name);
    assert_int_equal(results->records[0].status, RUN_TIMED_OUT);
    assert_true(results->records[0].quantities[ENERGY].conserved &&
                !results->records[1].quantities[ENERGY].conserved);
    assert_true(results->records[1].values[0] == 1.5 && isnan(results->records[1].final[0]));
    results_free(results);
}

static void no_member_of_a_record_is_left_out_of_its_table(void **state)
{
    (void)state;
    size_t slots = 8; /* `values`, `final`, and quantities, firings and exponents with counts */
    for (const Field *field = record_fields; field->name; field++)
        slots++;
    /* Every member takes a slot of a double's size, if only through padding. */
    assert_in_range(sizeof(Record), 0, slots * sizeof(double));
    slots = 0;
    for (const Field *field = quantity_fields; field->name; field++)
        slots++;
    assert_in_range(sizeof(QuantityRecord), 0, slots * sizeof(double));
    slots = 0;
    for (const Field *field = event_fields; field->name; field++)
        slots++;
    assert_in_range(sizeof(EventRecord), 0, slots * sizeof(double));
}

static void text_that_is_not_utf8_is_kept_as_far_as_it_can_be(void **state)
{
    (void)state;
    Results *results = sample_results("a", 1);
    record_set(&results->records[0].note, "caf\xe9 closed");
    results = round_trip(results, "latin");
    assert_string_equal(results->records[0].note, "caf? closed");
    results_free(results);
}

static void findings_and_orders_are_stored(void **state)
{
    (void)state;
    Results *results = sample_results("a", 2);
    Finding finding = finding_new("drifting", true);
    record_set(&finding.sentence, "It \"drifts\".");
    record_set(&finding.figure, "energy-error");
    *APPEND(finding.runs, finding.run_count) = string_copy("rk4");
    *APPEND(finding.numbers, finding.number_count) = (FindingNumber){string_copy("drift"), -0.5};
    *APPEND(results->findings, results->finding_count) = finding;
    *APPEND(results->orders, results->order_count) =
        (OrderFit){.record = 1, .observed_order = 3.98, .verdict = string_copy("ok")};
    results = round_trip(results, "findings");
    assert_int_equal(results->finding_count, 1);
    assert_string_equal(results->findings[0].sentence, "It \"drifts\".");
    assert_true(results->findings[0].warning);
    assert_string_equal(results->findings[0].kind, "drifting");
    assert_string_equal(results->findings[0].figure, "energy-error");
    assert_string_equal(results->findings[0].runs[0], "rk4");
    assert_string_equal(results->findings[0].numbers[0].name, "drift");
    assert_true(results->findings[0].numbers[0].value == -0.5);
    assert_int_equal(results->order_count, 1);
    assert_true(results->orders[0].record == 1 && results->orders[0].observed_order == 3.98);
    results_free(results);
}

static Status parse_record(const char *text, Error *err)
{
    Manifest manifest = {.dim = 1, .quantity_count = 1};
    json_t *json;
    CHECK_OK(json_parse_object(&json, text, strlen(text), (Place){0}, err), err);
    Record record;
    Status status = record_from_json(&record, json, &manifest, (Place){0}, err);
    if (status == OK)
        record_free(&record);
    json_decref(json);
    return status;
}

static void added_keys_are_ignored_and_wrong_ones_named(void **state)
{
    (void)state;
    static const struct {
        const char *members, *message;
    } cases[] = {
        {"\"run\":\"a\",\"final\":[1],\"from_the_future\":{\"x\":[]}", NULL},
        {"\"final\":[1]", "\"run\" is missing"},
        {"\"run\":\"a\",\"final\":[1],\"dt\":\"small\"", "\"dt\" is not a number"},
        {"\"run\":\"a\",\"final\":[1,2]", "\"final\" is not 1 numbers"},
        {"\"run\":\"../a\",\"final\":[1]", "no proper name"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error err = {0};
        char *text =
            string_printf("{\"index\":0,\"status\":\"ok\",\"values\":[0],%s}", cases[i].members);
        assert_int_equal(parse_record(text, &err), cases[i].message ? BAD_INPUT : OK);
        if (cases[i].message)
            CHECK_CONTAINS(err.message, cases[i].message);
        free(text);
    }
}

static void a_lost_symplecticity_is_read_from_the_note_only_if_there_is_no_flag(void **state)
{
    (void)state;
    Manifest manifest = {.quantity_count = 1};
    json_t *json =
        json_pack("{s:i, s:s, s:s, s:[], s:[], s:s}", "index", 0, "run", "a", "status", "ok",
                  "values", "final", "note", "not symplectic here: the accelerations");
    for (int has_flag = 0; has_flag < 2; has_flag++) {
        Error err = {0};
        Record record;
        CHECK_OK(record_from_json(&record, json, &manifest, (Place){0}, &err), &err);
        assert_int_equal(record.lost_symplecticity, !has_flag);
        record_free(&record);
        json_object_set_new(json, "lost_symplecticity", json_false());
    }
    json_decref(json);
}

static void an_error_near_the_references_own_is_not_known(void **state)
{
    (void)state;
    Record record = {.error = 1e-9, .reference_error = 1e-12};
    assert_true(record_error_known(&record));
    record.reference_error = 5e-10;
    assert_false(record_error_known(&record));
    record.reference_error = NAN;
    assert_false(record_error_known(&record));
    record = (Record){.error = 1e-9, .status = RUN_DIVERGED};
    assert_false(record_error_known(&record));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_of_a_record_reads_back_exactly),
        cmocka_unit_test(no_member_of_a_record_is_left_out_of_its_table),
        cmocka_unit_test(text_that_is_not_utf8_is_kept_as_far_as_it_can_be),
        cmocka_unit_test(findings_and_orders_are_stored),
        cmocka_unit_test(added_keys_are_ignored_and_wrong_ones_named),
        cmocka_unit_test(a_lost_symplecticity_is_read_from_the_note_only_if_there_is_no_flag),
        cmocka_unit_test(an_error_near_the_references_own_is_not_known),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
