widget_sources += files(
  'events-panel.c',
  'lazy-panel.c',
  'selection-panel.c',
  'sql-panel.c',
  'state-split.c',
  'summary.c',
)
