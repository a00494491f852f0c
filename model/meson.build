model_libraries = [
  cc.find_library('bz2'),
  cc.find_library('m'),
  dependency('gio-unix-2.0', version: '>= 2.74', include_type: 'system'),
  dependency('json-glib-1.0', include_type: 'system'),
  dependency('libarchive', include_type: 'system'),
  dependency('libdw', include_type: 'system'),
  dependency('libelf', include_type: 'system'),
  dependency('liblzma', include_type: 'system'),
  dependency('libplist-2.0', include_type: 'system'),
  dependency('libxml-2.0', include_type: 'system'),
  dependency('libzstd', include_type: 'system'),
  dependency('sqlite3', version: '>= 3.38', include_type: 'system'),
  dependency('zlib', include_type: 'system'),
]

model_sources = []
subdir('base')
subdir('store')
subdir('build')
subdir('build/kernel')
subdir('formats')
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

model_include = [root_include, include_directories('.')]
model_dep = declare_dependency(
  link_with: static_library('model', model_sources,
    dependencies: model_libraries,
    include_directories: model_include,
  ),
  dependencies: model_libraries,
  include_directories: model_include,
)
