model_sources += files(
  'args-reader.c',
  'args-writer.c',
  'describe.c',
  'lane.c',
  'links.c',
  'states.c',
  'table.c',
  'trace.c',
  'zoom.c',
)
