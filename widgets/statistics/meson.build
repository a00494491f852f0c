widget_sources += files(
  'histogram-view.c',
  'panel.c',
  'tables.c',
)
