example = custom_target('example',
  input: 'example/make-example.py',
  output: 'example.json.gz',
  command: [find_program('python3'), '@INPUT@', '@OUTPUT@'],
  build_by_default: true,
)

if get_option('window')
  resources = import('gnome').compile_resources('resources', 'tracelane.gresource.xml',
    dependencies: example,
  )
endif
