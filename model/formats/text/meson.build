model_sources += files('lines.c', 'profile.c', 'span.c')
