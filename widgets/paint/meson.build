paint_sources = files(
  'canvas.c',
  'font.c',
  'palette.c',
  'style.c',
  'viewport.c',
)
if fs.exists('flame/meson.build')
  subdir('flame')
endif

paint_libraries = [model_dep, dependency('pangocairo', include_type: 'system')]
paint_dep = declare_dependency(
  link_with: static_library('paint', paint_sources,
    dependencies: paint_libraries,
    include_directories: widgets_include,
  ),
  dependencies: paint_libraries,
  include_directories: widgets_include,
)
