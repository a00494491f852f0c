app_sources += files(
  'baseline.c',
  'changes.c',
  'comparison-window.c',
  'other-trace.c',
  'sides.c',
  'view.c',
)
