test_environment = environment({
  'G_DEBUG': 'fatal-warnings',
  'LC_ALL': 'C.UTF-8',
})

test_dep = model_dep
if fs.exists('support/meson.build')
  subdir('support')
endif

# Each folder adds {'name': files(...)} for its test programs.
model_tests = {}
foreach folder : [
  'base',
  'store',
  'build',
  'build/kernel',
  'formats/austin',
  'formats/ctf',
  'formats/folded',
  'formats/ftrace',
  'formats/instruments',
  'formats/json',
  'formats/ltt',
  'formats/perf',
  'formats/perfetto',
  'formats/pyperf',
  'formats/text',
  'load',
  'analysis',
  'sql',
  'cli',
  'paint',
  'window',
  'desktop',
  'bench',
]
  if fs.exists(folder / 'meson.build')
    subdir(folder)
  endif
endforeach

foreach name, sources : model_tests
  test(name, executable('test-' + name, sources, dependencies: test_dep),
    env: test_environment,
    protocol: 'tap',
    timeout: 120,
  )
endforeach

executable('bench-frames', 'paint/bench.c', dependencies: [paint_dep, test_dep])
executable('bench-analysis', 'analysis/bench.c', dependencies: test_dep)
