if not get_option('tests')
  subdir_done()
endif

test_environment = environment({
  'G_DEBUG': 'fatal-warnings',
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'LC_ALL': 'C.UTF-8',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'support/leaks.supp',
})

cli_test_environment = test_environment
cli_test_environment.set('TRACELANE_CLI', cli.full_path())

subdir('support')

# Each folder adds {'name': files(...)} for its test programs.
model_tests = {}
subdir('base')
subdir('store')
subdir('build')
subdir('build/kernel')
subdir('formats/austin')
subdir('formats/ctf')
subdir('formats/folded')
subdir('formats/ftrace')
subdir('formats/instruments')
subdir('formats/json')
subdir('formats/ltt')
subdir('formats/perf')
subdir('formats/perfetto')
subdir('formats/pyperf')
subdir('formats/text')
subdir('load')
subdir('analysis')
subdir('sql')
subdir('analysis/compare')
subdir('analysis/waits')
subdir('export')
subdir('symbols')
subdir('record')
subdir('record/jit')
subdir('record/python')
subdir('notes')
subdir('fuzz')
subdir('cli')
subdir('limits')
subdir('text')
subdir('paint')
subdir('window')
subdir('desktop')
subdir('bench')

foreach name, sources : model_tests
  test(name, executable('test-' + name, sources, dependencies: test_dep),
    env: test_environment,
    protocol: 'tap',
    timeout: 120,
  )
endforeach
