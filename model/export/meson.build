model_sources += files(
  'output.c',
  'perfetto-kernel.c',
  'perfetto-samples.c',
  'perfetto-tracks.c',
  'perfetto-writer.c',
)
