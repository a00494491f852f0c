if fs.exists('cli/meson.build')
  subdir('cli')
endif
