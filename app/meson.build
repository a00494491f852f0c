subdir('cli')

cli = executable('tracelane-cli', cli_sources,
  dependencies: model_dep,
  install: true,
)
