model_sources += files(
  'rows-export.c',
  'rows-sort.c',
  'rows.c',
)
