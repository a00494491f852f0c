paint_sources += files('flame.c')
