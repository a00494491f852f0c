paint_sources += files('chain.c')
