model_sources += files('waits.c')
