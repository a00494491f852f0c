example = custom_target('example',
  input: 'example/make-example.py',
  output: 'example.json.gz',
  command: [find_program('python3'), '@INPUT@', '@OUTPUT@'],
  build_by_default: true,
)

programs = get_option('window') ? ['tracelane', 'tracelane-cli'] : ['tracelane-cli']
foreach program : programs
  install_man('man' / program + '.1')
  # bash and fish load a completion by the program's name.
  install_data('completion/tracelane.bash',
    rename: program,
    install_dir: get_option('datadir') / 'bash-completion' / 'completions',
  )
  install_data('completion/tracelane.fish',
    rename: program + '.fish',
    install_dir: get_option('datadir') / 'fish' / 'vendor_completions.d',
  )
endforeach
install_data('completion/tracelane.zsh',
  rename: '_tracelane',
  install_dir: get_option('datadir') / 'zsh' / 'site-functions',
)

if not get_option('window')
  subdir_done()
endif

gnome = import('gnome')
resources = gnome.compile_resources('resources', 'tracelane.gresource.xml', dependencies: example)

icon_dir = get_option('datadir') / 'icons' / 'hicolor'
install_data('icons' / app_id + '.svg', install_dir: icon_dir / 'scalable' / 'apps')
install_data('icons' / app_id + '-symbolic.svg', install_dir: icon_dir / 'symbolic' / 'apps')

subdir('desktop')
