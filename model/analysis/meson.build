model_sources += files(
  'matcher.c',
  'scope.c',
  'search.c',
)
if fs.exists('inspect/meson.build')
  subdir('inspect')
endif
