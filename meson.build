project('tracelane', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

app_id = 'io.github.tracelane.Tracelane'
schema_dir = get_option('datadir') / 'glib-2.0' / 'schemas'
cc = meson.get_compiler('c')
i18n = import('i18n')

config = configuration_data()
config.set_quoted('TL_APP_ID', app_id)
config.set_quoted('TL_VERSION', meson.project_version())
config.set_quoted('TL_LOCALE_DIR', get_option('prefix') / get_option('localedir'))
config.set_quoted('TL_SCHEMA_DIR', get_option('prefix') / schema_dir)
configure_file(output: 'config.h', configuration: config)

# The oldest versions that are supported are also the newest API that may be used.
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DGETTEXT_PACKAGE="tracelane"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  cc.get_supported_arguments(
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wpointer-arith',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
    # Callbacks have fixed signatures, and rows are written with designated initialisers.
    '-Wno-unused-parameter',
    '-Wno-missing-field-initializers',
  ),
  language: 'c',
)

root_include = include_directories('.')

subdir('model')
subdir('resources')
subdir('widgets')
subdir('app')
subdir('po')
subdir('tests')
