widget_sources += files(
  'graph.c',
  'link.c',
  'rows.c',
  'timelines.c',
)
