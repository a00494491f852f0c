paint_sources = files(
  'activity.c',
  'band.c',
  'boxes.c',
  'canvas.c',
  'choices.c',
  'counter.c',
  'flags.c',
  'font.c',
  'grouping.c',
  'layout.c',
  'names.c',
  'overlays.c',
  'overview.c',
  'painting.c',
  'palette.c',
  'picture.c',
  'ruler.c',
  'scene.c',
  'states.c',
  'strips.c',
  'style.c',
  'svg.c',
  'timeline.c',
  'tooltip.c',
  'viewport.c',
)
subdir('flame')
subdir('waits')

paint_libraries = [model_dep, dependency('pangocairo', include_type: 'system')]
paint_dep = declare_dependency(
  link_with: static_library('paint', paint_sources,
    dependencies: paint_libraries,
    include_directories: widgets_include,
  ),
  dependencies: paint_libraries,
  include_directories: widgets_include,
)
