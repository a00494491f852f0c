i18n.gettext('tracelane',
  preset: 'glib',
  args: ['--add-comments=Translators', '--add-location=file'],
  data_dirs: '.',
)
