model_sources += files(
  'call-matches.c',
  'call-nodes.c',
  'call-sources.c',
  'call-tree.c',
  'calls-samples.c',
  'calls-slices.c',
  'calls.c',
  'function-statistics.c',
  'histogram.c',
  'matcher.c',
  'rank.c',
  'scope.c',
  'search.c',
  'slice-statistics.c',
  'slice-walk.c',
  'thread-statistics.c',
)
if fs.exists('inspect/meson.build')
  subdir('inspect')
endif
