model_sources += files(
  'error.c',
  'interner.c',
  'map.c',
  'memory.c',
  'parallel.c',
  'sort.c',
  'units.c',
)
