//===- Support.h - Errors and memory ------------------------------*- C -*-===//

#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Noreturn void gridAbort(const char *fault, const char *remedy) {
  (void)fprintf(stderr, "%s: error: %s; %s\n", gridProgram.name, fault, remedy);
  MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  abort();
}

GRID_HELPER void gridRequire(bool holds, const char *message) {
  if (!holds)
    gridAbort(message, "grid-run on the same inputs says where");
}

static void *gridAllocateZeros(int64_t count, int64_t size) {
  void *memory = calloc((size_t)gridMax(count, 1), (size_t)gridMax(size, 1));
  if (!memory)
    gridAbort("a rank is out of memory", "start more ranks, or on more hosts");
  return memory;
}

static int64_t gridProduct(int count, const int64_t *factors) {
  int64_t product = 1;
  for (int k = 0; k < count; ++k)
    product *= factors[k];
  return product;
}

typedef struct {
  char *bytes;
  int64_t size;
  int64_t capacity;
} GridVector;

/// Room for `size` more bytes, until the next call.
static void *gridExtend(GridVector *vector, int64_t size) {
  if (!vector->bytes || vector->size + size > vector->capacity) {
    vector->capacity = gridMax(2 * vector->capacity, vector->size + size);
    char *larger = gridAllocateZeros(vector->capacity, 1);
    if (vector->bytes)
      memcpy(larger, vector->bytes, (size_t)vector->size);
    free(vector->bytes);
    vector->bytes = larger;
  }
  vector->size += size;
  return vector->bytes + vector->size - size;
}

static void gridAppend(GridVector *vector, const void *bytes, int64_t size) {
  memcpy(gridExtend(vector, size), bytes, (size_t)size);
}
