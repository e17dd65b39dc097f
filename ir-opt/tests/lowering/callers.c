// Calls `callers.mlir` as code that was written for MLIR does.

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>

typedef struct { float *allocated, *aligned; int64_t offset, sizes[2], strides[2]; } Matrix;
typedef struct { int32_t *allocated, *aligned; int64_t offset, size, stride; } List;
typedef struct { int64_t rank; void *descriptor; } Unranked;
typedef struct { List list; int32_t square; } Filled;

float element(float *, float *, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t i, int64_t j);
int32_t bare_second(int32_t *);
float _mlir_ciface_element(Matrix *, int64_t i, int64_t j);
void _mlir_ciface_filled(Filled *result, int64_t n, int32_t x);
void _mlir_ciface_forget_rank(Unranked *result, Matrix *);
float _mlir_ciface_through_c(Matrix *, int64_t i, int64_t j);

void _mlir_ciface_transposed_in_c(Matrix *result, Unranked *unranked) {
  assert(unranked->rank == 2);
  Matrix *m = unranked->descriptor;
  *result = (Matrix){m->allocated, m->aligned, m->offset,
                     {m->sizes[1], m->sizes[0]}, {m->strides[1], m->strides[0]}};
}

int main(void) {
  float data[] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
  Matrix m = {NULL, data, 1, {2, 3}, {4, 1}};
  assert(element(NULL, data, 1, 2, 3, 4, 1, 1, 2) == 7);
  assert(_mlir_ciface_element(&m, 1, 2) == 7);
  assert(_mlir_ciface_through_c(&m, 2, 1) == 7);
  assert(bare_second((int32_t[]){5, 6, 7, 8}) == 6);

  Filled filled;
  _mlir_ciface_filled(&filled, 3, 7);
  assert(filled.square == 49 && filled.list.aligned[2] == 7);
  assert(filled.list.offset == 0 && filled.list.size == 3 && filled.list.stride == 1);
  free(filled.list.allocated);

  Unranked unranked;
  _mlir_ciface_forget_rank(&unranked, &m);
  assert(unranked.rank == 2 && ((Matrix *)unranked.descriptor)->strides[0] == 4);
  free(unranked.descriptor);
}
