widget_sources += files(
  'analysis-panel.c',
  'events-panel.c',
  'lazy-panel.c',
  'selection-panel.c',
  'source-chooser.c',
  'sql-panel.c',
  'state-split.c',
  'summary.c',
)
