if not get_option('window')
  subdir_done()
endif

x11_deps = [dependency('gtk4-x11', include_type: 'system'), dependency('x11')]
driver_deps = [app_dep.partial_dependency(compile_args: true, includes: true), test_dep, x11_deps]
window_test_dep = declare_dependency(
  link_with: static_library('window-driver', 'answers.c', 'driver.c', 'inputs.c', 'screen.c',
    dependencies: driver_deps,
  ),
  dependencies: [app_dep, record_test_dep, x11_deps],
)
drag_source = executable('drag-source', 'drag-source.c', dependencies: x11_deps)

foreach name : ['comparing', 'exporting', 'moving', 'noting', 'opening', 'record', 'selecting', 'tabs', 'tasks', 'tracks', 'waits']
  test('window-' + name, find_program('on-private-desktop'),
    args: executable('test-' + name, 'test-' + name + '.c', dependencies: window_test_dep),
    depends: [app, cli, drag_source, record_workload],
    # GTK's own drops and file chooser leak, in ways that no suppression can name.
    env: name in ['exporting', 'noting', 'opening'] ? {'ASAN_OPTIONS': 'detect_leaks=0'} : {},
    suite: 'window',
    protocol: 'tap',
    timeout: 300,
  )
endforeach

replaced = []
foreach name : ['gdk_clipboard_set_text', 'gtk_tooltip_set_text', 'pango_layout_set_text',
                'tl_choose_files', 'tl_record_run_start']
  replaced += '-Wl,--wrap=' + name
endforeach
stand_ins_dep = declare_dependency(
  link_whole: static_library('stand-ins', 'inspection.c', 'stand-ins.c', '../text/hostile.c',
    include_directories: '../text',
    dependencies: driver_deps,
  ),
  link_args: replaced,
  include_directories: include_directories('../text'),
  dependencies: window_test_dep,
)

foreach name, sources : {'abuse': ['hands.c', 'moves.c'], 'memory': [], 'names': []}
  test('window-' + name, find_program('on-private-desktop'),
    args: executable('test-' + name, 'test-' + name + '.c', sources, dependencies: stand_ins_dep),
    # GDK loses a few of its own events under random input. The test checks the widgets itself.
    env: name == 'abuse' ? {'ASAN_OPTIONS': 'detect_leaks=0'} : {},
    suite: 'window',
    protocol: 'tap',
    timeout: 900,
  )
endforeach
