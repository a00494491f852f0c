model_sources += files('lines.c', 'span.c')
