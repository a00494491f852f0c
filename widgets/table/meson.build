widget_sources += files(
  'columns.c',
  'commands.c',
  'draw.c',
  'input.c',
  'table-view.c',
)
