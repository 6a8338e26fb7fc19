sources += files('cascade.c', 'cycle.c', 'section.c')
