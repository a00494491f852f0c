model_sources += files('perf-script.c', 'syntax.c')
