model_sources += files(
  'block.c',
  'eventdefs.c',
  'facilities.c',
  'losses.c',
  'ltt.c',
  'marker-format.c',
  'markers.c',
  'payload.c',
  'reader.c',
  'schema.c',
  'streams.c',
  'tags.c',
)
