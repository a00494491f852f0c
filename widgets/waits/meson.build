widget_sources += files('panel.c', 'parts.c', 'share-bar.c', 'step-panes.c')
