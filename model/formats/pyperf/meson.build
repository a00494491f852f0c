model_sources += files('pyperf.c')
