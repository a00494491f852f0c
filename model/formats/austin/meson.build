model_sources += files('austin.c', 'mojo-input.c', 'mojo.c', 'sample.c')
