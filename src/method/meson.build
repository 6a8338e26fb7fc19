sources += files('coefficients.c', 'gauss.c', 'own_method.c', 'own_source.c', 'table.c')
