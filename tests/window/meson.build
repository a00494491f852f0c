if not get_option('window')
  subdir_done()
endif

x11_deps = [dependency('gtk4-x11', include_type: 'system'), dependency('x11')]
window_test_dep = declare_dependency(
  link_with: static_library('window-driver', 'answers.c', 'driver.c', 'inputs.c', 'screen.c',
    dependencies: [app_dep.partial_dependency(compile_args: true, includes: true), test_dep, x11_deps],
  ),
  dependencies: [app_dep, record_test_dep, x11_deps],
)
drag_source = executable('drag-source', 'drag-source.c', dependencies: x11_deps)

foreach name : ['comparing', 'exporting', 'moving', 'noting', 'opening', 'record', 'selecting', 'tabs', 'tasks', 'tracks', 'waits']
  test('window-' + name, find_program('on-private-desktop'),
    args: executable('test-' + name, 'test-' + name + '.c', dependencies: window_test_dep),
    depends: [app, cli, drag_source, record_workload],
    # GTK's own drops and file chooser leak, in ways that no suppression can name.
    env: name in ['exporting', 'opening'] ? {'ASAN_OPTIONS': 'detect_leaks=0'} : {},
    suite: 'window',
    protocol: 'tap',
    timeout: 300,
  )
endforeach
