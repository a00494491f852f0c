if not get_option('window')
  subdir_done()
endif

# Whether each needs a screen.
desktop_tests = {
  'accessibility': true,
  'completion': false,
  'files': false,
  'languages': true,
  'manners': true,
}
foreach name, needs_screen : desktop_tests
  script = files('test_' + name + '.py')
  test('desktop-' + name, find_program(needs_screen ? 'session' : 'env'),
    args: script,
    env: {
      # GTK 4.8 leaks a date when it saves the recent files. The window's own tests check for leaks.
      'ASAN_OPTIONS': 'detect_leaks=0',
      'LC_ALL': 'C.UTF-8',
      'PYTHONDONTWRITEBYTECODE': '1',
      'TRACELANE_BUILD': meson.project_build_root(),
    },
    protocol: 'tap',
    suite: 'desktop',
    timeout: 300,
  )
endforeach
