model_sources += files('proc.c')
