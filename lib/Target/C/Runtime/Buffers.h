//===- Buffers.h - The memory of a rank's processors and stores ---*- C -*-===//
//
// A copy of a store is held by the first processor that it serves.
//
//===----------------------------------------------------------------------===//

/// Which copies of a buffer a rank holds. They lie in row-major order.
typedef struct {
  /// The processors that share a copy.
  int64_t served[2];
  int64_t first[2];
  int64_t count[2];
} GridCopies;

static GridCopies gridFindCopies(const GridPartition *partition, int64_t rows,
                                 int64_t cols) {
  GridCopies copies = {.served = {rows, cols}};
  for (int axis = 0; axis < 2; ++axis) {
    copies.first[axis] =
        gridCeilDiv(partition->first[axis], copies.served[axis]);
    copies.count[axis] =
        gridCeilDiv(partition->end[axis], copies.served[axis]) -
        copies.first[axis];
  }
  return copies;
}

/// The place among them of the copy that serves a processor, or -1.
static int64_t gridFindCopy(const GridCopies *copies, int64_t processor) {
  int64_t row = processor / gridProgram.cols;
  int64_t col = processor % gridProgram.cols;
  if (copies->served[0] > 1 || copies->served[1] > 1) {
    row /= copies->served[0];
    col /= copies->served[1];
  }
  row -= copies->first[0];
  col -= copies->first[1];
  return gridBelow(row, copies->count[0]) && gridBelow(col, copies->count[1])
             ? row * copies->count[1] + col
             : -1;
}

static int64_t gridFindHolder(const GridCopies *copies, int64_t processor) {
  int64_t row = processor / gridProgram.cols;
  int64_t col = processor % gridProgram.cols;
  return gridAt(row - row % copies->served[0], col - col % copies->served[1]);
}

struct GridBuffer {
  /// The same on every rank.
  int64_t number;
  /// The live buffer that was made before it.
  GridBuffer *older;
  GridCopies copies;
  char *words;
  bool ownsWords;
  int64_t wordBytes;
  int64_t copyBytes;
  int rank;
  int64_t shape[];
};

static struct {
  GridBuffer *newest;
  int64_t count;
} gridBuffers;

/// It lies in `block`, or in memory of its own if that is null.
static GridBuffer *gridMakeBuffer(int64_t wordBytes, int rank,
                                  const int64_t *shape, GridCopies copies,
                                  void *block) {
  int64_t shapeBytes = rank * (int64_t)sizeof *shape;
  GridBuffer *buffer =
      gridAllocateZeros(1, (int64_t)sizeof(GridBuffer) + shapeBytes);
  *buffer = (GridBuffer){.number = gridBuffers.count++,
                         .older = gridBuffers.newest,
                         .copies = copies,
                         .words = block,
                         .ownsWords = !block,
                         .wordBytes = wordBytes,
                         .copyBytes = gridProduct(rank, shape) * wordBytes,
                         .rank = rank};
  memcpy(buffer->shape, shape, (size_t)shapeBytes);
  if (!block)
    buffer->words =
        gridAllocateZeros(gridProduct(2, copies.count), buffer->copyBytes);
  return gridBuffers.newest = buffer;
}

GRID_HELPER GridBuffer *gridAlloc(int64_t wordBytes, int rank,
                                  const int64_t *shape, int64_t rows,
                                  int64_t cols) {
  return gridMakeBuffer(wordBytes, rank, shape,
                        gridFindCopies(&gridRanks.partition, rows, cols), NULL);
}

/// The pointer by which the list of live buffers reaches one of them.
static GridBuffer **gridFindBuffer(int64_t number) {
  GridBuffer **link = &gridBuffers.newest;
  while ((*link)->number != number)
    link = &(*link)->older;
  return link;
}

GRID_HELPER void gridFree(GridBuffer *buffer) {
  *gridFindBuffer(buffer->number) = buffer->older;
  if (buffer->ownsWords)
    free(buffer->words);
  free(buffer);
}

static char *gridFindWords(const GridBuffer *buffer, int64_t processor) {
  return buffer->words +
         gridFindCopy(&buffer->copies, processor) * buffer->copyBytes;
}

GRID_HELPER void *gridLocal(const GridBuffer *buffer) {
  return gridFindWords(buffer, gridHere());
}

GRID_HELPER bool gridIsSet(const GridBuffer *flag) {
  for (int64_t k = 1; k < gridProduct(2, flag->copies.count); ++k)
    gridRequire(flag->words[k] == flag->words[0],
                "the processors disagree on whether to repeat");
  return flag->words[0] != 0;
}

/// The first word of a box.
static char *gridFindBox(const GridBuffer *buffer, int64_t processor,
                         const int64_t *offsets, const int64_t *sizes) {
  int64_t word = 0;
  for (int axis = 0; axis < buffer->rank; ++axis) {
    gridRequire(offsets[axis] >= 0 &&
                    offsets[axis] <= buffer->shape[axis] - sizes[axis],
                "a message reaches outside its buffer");
    word = word * buffer->shape[axis] + offsets[axis];
  }
  return gridFindWords(buffer, processor) + word * buffer->wordBytes;
}

static void gridCopyRows(char *to, int64_t toStride, const char *from,
                         int64_t fromStride, int64_t count, int64_t bytes) {
  // A call for each word of a column would cost more than the copy.
  for (int64_t k = 0; k < count; ++k, to += toStride, from += fromStride) {
    if (bytes == 8)
      memcpy(to, from, 8);
    else if (bytes == 4)
      memcpy(to, from, 4);
    else
      memcpy(to, from, (size_t)bytes);
  }
}

/// Copies the axes of a box from `axis` on to or from `packed`, where its words
/// are consecutive. Returns the end of those.
static char *gridCopyBox(const GridBuffer *buffer, char *box,
                         const int64_t *sizes, int axis, char *packed,
                         bool packs) {
  int inner = buffer->rank - axis - 1;
  int64_t stride =
      gridProduct(inner, buffer->shape + axis + 1) * buffer->wordBytes;
  if (inner > 1) {
    for (int64_t k = 0; k < sizes[axis]; ++k)
      packed =
          gridCopyBox(buffer, box + k * stride, sizes, axis + 1, packed, packs);
    return packed;
  }
  int64_t count = inner == 1 ? sizes[axis] : 1;
  int64_t bytes = sizes[buffer->rank - 1] * buffer->wordBytes;
  if (packs)
    gridCopyRows(packed, bytes, box, stride, count, bytes);
  else
    gridCopyRows(box, stride, packed, bytes, count, bytes);
  return packed + count * bytes;
}
