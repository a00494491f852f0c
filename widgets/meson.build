widgets_include = include_directories('.')
subdir('paint')

if not get_option('window')
  subdir_done()
endif

widget_sources = files(
  'choosing.c',
  'controls.c',
  'job.c',
  'painted.c',
  'telling.c',
  'timeline/actions.c',
  'timeline/drag.c',
  'timeline/keys.c',
  'timeline/motion.c',
  'timeline/note-editor.c',
  'timeline/overview.c',
  'timeline/pointer.c',
  'timeline/reveal.c',
  'timeline/steps.c',
  'timeline/timeline.c',
  'view-state.c',
)
subdir('flame')
subdir('panels')
subdir('statistics')
subdir('table')
subdir('compare')
subdir('waits')

widget_libraries = [
  paint_dep,
  dependency('gtk4', version: '>= 4.8', include_type: 'system'),
  dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
]
widgets_dep = declare_dependency(
  link_with: static_library('widgets', widget_sources, dependencies: widget_libraries),
  dependencies: widget_libraries,
)
