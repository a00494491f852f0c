model_sources += files(
  'comparison.c',
  'describe.c',
  'measure.c',
  'names.c',
  'tree-changes.c',
  'twin.c',
)
