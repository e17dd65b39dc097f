// Calls the functions of `kernels.mlir` as a program that was written for MLIR does.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    float *allocated, *aligned;
    int64_t offset, size, stride;
} Descriptor;

void _mlir_ciface_scale(Descriptor *values, float factor);
void _mlir_ciface_squares(Descriptor *result, int64_t count);
float sum(float *allocated, float *aligned, int64_t offset, int64_t size, int64_t stride);
void report_table(void);

void _mlir_ciface_report(Descriptor *values) {
    printf("reported: %d elements from %g, stride %d\n", (int)values->size,
           values->aligned[values->offset], (int)values->stride);
}

static void print(const float *values, int64_t count) {
    for (int64_t i = 0; i < count; i++) printf(" %g", values[i]);
    printf("\n");
}

int main(void) {
    float data[] = {1, 2, 3, 4, 5, 6};
    Descriptor every_other = {data, data, 0, 3, 2};
    _mlir_ciface_scale(&every_other, 2);
    printf("scaled:");
    print(data, 6);

    printf("sum: %g\n", sum(data, data, 0, 3, 2));

    Descriptor squares;
    _mlir_ciface_squares(&squares, 4);
    printf("squares: %d elements, stride %d:", (int)squares.size, (int)squares.stride);
    print(squares.aligned + squares.offset, squares.size);
    free(squares.allocated);

    report_table();
    return 0;
}
