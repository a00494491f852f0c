cli_sources = files(
  'command.c',
  'info.c',
  'loading.c',
  'main.c',
  'query.c',
  'range.c',
  'render.c',
  'top.c',
)
