model_tests += {'python-reading': files('test-reading.c')}

impostors = []
foreach kind : ['PLAIN', 'DEBUG', 'PYPY', 'OLD']
  impostors += executable('impostor-' + kind.to_lower(), 'impostor.c',
    c_args: '-DIMPOSTOR_' + kind,
    export_dynamic: true,
  )
endforeach

test('python-recording',
  executable('test-python-recording', 'test-recording.c', dependencies: record_test_dep),
  env: {
    'G_DEBUG': 'fatal-warnings',
    'G_TEST_BUILDDIR': meson.current_build_dir(),
    'G_TEST_SRCDIR': meson.current_source_dir(),
    'LC_ALL': 'C.UTF-8',
    'TRACELANE_CLI': cli.full_path(),
  },
  depends: [cli, impostors],
  protocol: 'tap',
  timeout: 120,
)

test('python-offsets', files('check_offsets.py'), args: '/usr/bin/python3')
