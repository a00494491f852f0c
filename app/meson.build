subdir('cli')

cli = executable('tracelane-cli', cli_sources, 'out-of-memory.c', 'places.c',
  dependencies: paint_dep,
  install: true,
)

if not get_option('window')
  subdir_done()
endif

app_sources = files(
  'aligning.c',
  'application.c',
  'drop.c',
  'kept-view.c',
  'notes.c',
  'opening.c',
  'out-of-memory.c',
  'panels.c',
  'places.c',
  'problems.c',
  'progress.c',
  'recent.c',
  'search.c',
  'settings.c',
  'tab.c',
  'trace-view.c',
  'window.c',
)
subdir('compare')
subdir('export')
subdir('record')

# A library, so that the window's tests run the real application.
app_dep = declare_dependency(
  link_whole: static_library('app',
    app_sources,
    resources,
    dependencies: widgets_dep,
  ),
  dependencies: widgets_dep,
  include_directories: include_directories('.'),
)

app = executable('tracelane', 'main.c', dependencies: app_dep, install: true)
