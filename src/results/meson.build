sources += files(
  'csv_read.c', 'csv_write.c', 'fields.c', 'folder.c', 'inventory.c', 'journal.c', 'manifest.c',
  'record.c', 'results.c', 'store.c', 'tables.c',
)
