/* A table as a kernel sees it. The rows stay with the program, so they cost the compiler nothing.
 */
#ifndef KERNEL_TABLE_ROWS_H
#define KERNEL_TABLE_ROWS_H

typedef struct PendulabRows {
    const double *x, *y;
    int count;
    double density; /* rows for each unit of x, on average */
} PendulabRows;

#endif
