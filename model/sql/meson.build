model_sources += files(
  'args-table.c',
  'database.c',
  'filter.c',
  'grouping.c',
  'index.c',
  'module.c',
  'plan.c',
  'result.c',
  'row-writer.c',
  'search.c',
  'tables.c',
  'value.c',
)
