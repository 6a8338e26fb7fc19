/* Format 1 of a results folder: its file names, and its structs as JSON. Private to this folder. */
#ifndef RESULTS_FORMAT_H
#define RESULTS_FORMAT_H

#include "results/fields.h"
#include "results/results.h"

#define FINAL_PREFIX "final_" /* of the final state's columns */

#define MANIFEST_FILE "manifest.json"
#define RECORDS_FILE "records.jsonl"
#define FINDINGS_FILE "findings.json"
#define SUMMARY_FILE "summary.csv"
#define ORDERS_FILE "orders.csv"
#define INVENTORY_FILE "checksums.csv"
#define FIGURE_LIST_FILE "plots/.written"

extern const Field record_fields[], quantity_fields[], event_fields[], order_columns[];

json_t *record_to_json(const Record *record, const Manifest *manifest);
/* Fills an uninitialised record, which needs no freeing on failure. */
Status record_from_json(Record *record, const json_t *json, const Manifest *manifest, Place place,
                        Error *err);

Status manifest_write(const Manifest *manifest, const char *folder, Error *err);
/* Fills an uninitialised manifest, which the caller frees, on failure too. */
Status manifest_read(Manifest *manifest, const char *folder, Error *err);
/* The format that a folder's manifest claims; 0 if it has no readable one. */
double manifest_format(const char *folder);

Status summary_write(const Results *results, const char *path, Error *err);
Status orders_write(const Results *results, const char *path, Error *err);

/* Writes every file but the manifest, the inventory and the runs' own data. */
Status results_write(const Results *results, const char *folder, Error *err);

#endif
