model_sources += files(
  'budget.c',
  'error.c',
  'interner.c',
  'map.c',
  'memory.c',
  'parallel.c',
  'small-blocks.c',
  'small-json.c',
  'sort.c',
  'time-text.c',
  'units.c',
)
