widget_sources += files(
  'analysis-panel.c',
  'commands.c',
  'input.c',
  'panel.c',
  'source-chooser.c',
  'toolbar.c',
  'view.c',
)
