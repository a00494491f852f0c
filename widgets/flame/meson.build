widget_sources += files(
  'commands.c',
  'input.c',
  'panel.c',
  'toolbar.c',
  'view.c',
)
