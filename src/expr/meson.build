sources += files('multiprecision.c')
