model_sources += files('perf-script.c', 'scheduling.c', 'syntax.c')
