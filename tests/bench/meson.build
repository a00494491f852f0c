executable('bench-analysis', '../analysis/bench.c', dependencies: test_dep)
executable('bench-frames', '../paint/bench.c', dependencies: [paint_dep, test_dep])
executable('bench-shape', 'shape.c', dependencies: model_dep)
executable('bench-sql', 'sql.c', dependencies: test_dep)
if get_option('window')
  executable('bench-window', 'logged-window.c', dependencies: app_dep)
endif
