cli_sources = files(
  'adding-up.c',
  'command.c',
  'diff.c',
  'export.c',
  'export-output.c',
  'info.c',
  'loading.c',
  'main.c',
  'query.c',
  'range.c',
  'render.c',
  'top.c',
)
