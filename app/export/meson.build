app_sources += files(
  'asking.c',
  'picture.c',
  'saving.c',
  'trace.c',
)
