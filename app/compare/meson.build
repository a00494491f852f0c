app_sources += files(
  'baseline.c',
  'changes.c',
  'choosing.c',
  'comparison-window.c',
  'sides.c',
  'view.c',
)
