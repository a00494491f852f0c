model_sources += files('lines.c', 'lone-returns.c', 'profile.c', 'span.c')
