//===- Homes.h - The arguments and constants of one call ----------*- C -*-===//
//
// A rank's block of an array is the home buffers of its processors, one after
// another.
//
//===----------------------------------------------------------------------===//

static int64_t gridWordBytes(const GridArray *array) {
  int64_t bytes = 1;
  while (8 * bytes < array->bits)
    bytes *= 2;
  return bytes;
}

static bool gridHasHome(const GridArray *array) {
  return array->role != GRID_SCALAR && array->role != GRID_FIXED;
}

/// Where the words of an array lie in a rank's block. A scalar has one slot.
typedef struct {
  const GridArray *array;
  GridCopies copies;
  int64_t copySlots;
  int64_t numSlots;
  int64_t numWords;
} GridBlock;

static GridBlock gridDescribeBlock(const GridPartition *partition, int number) {
  const GridArray *array = &gridProgram.arrays[number];
  GridBlock block = {.array = array, .numSlots = 1, .numWords = 1};
  if (!gridHasHome(array))
    return block;
  block.copies = gridFindCopies(partition, array->rows, array->cols);
  block.copySlots = gridProduct(array->homeRank, array->homeShape);
  block.numSlots = gridProduct(2, block.copies.count) * block.copySlots;
  block.numWords = gridProduct(array->rank, array->shape);
  return block;
}

/// It is -1 for a word that another rank holds.
static int64_t gridFindSlot(const GridBlock *block, int64_t word) {
  if (!gridHasHome(block->array))
    return 0;
  int64_t slot = 0;
  int64_t processor = block->array->locate(word, &slot);
  gridRequire(processor >= 0 && gridBelow(slot, block->copySlots),
              "a word has its home off the grid, or outside its buffer");
  int64_t copy = gridFindCopy(&block->copies, processor);
  return copy < 0 ? -1 : copy * block->copySlots + slot;
}

GRID_HELPER int64_t gridLayout(MPI_Comm comm, int argument, int64_t *words) {
  if (argument < 0 || argument >= gridProgram.numArrays ||
      !gridHasRoomFor(comm))
    return -1;
  GridPartition partition = gridFindPartition(comm);
  GridBlock block = gridDescribeBlock(&partition, argument);
  for (int64_t slot = 0; words && slot < block.numSlots; ++slot)
    words[slot] = -1;
  for (int64_t word = 0; words && word < block.numWords; ++word) {
    int64_t slot = gridFindSlot(&block, word);
    if (slot >= 0)
      words[slot] = word;
  }
  return block.numSlots;
}

/// For each array its buffer, and for each scalar its word.
static void **gridHomes;

GRID_HELPER GridBuffer *gridHome(int array) { return gridHomes[array]; }

GRID_HELPER void *gridScalar(int argument) { return gridHomes[argument]; }

static GridBuffer *gridMakeHome(int number, void *words) {
  GridBlock block = gridDescribeBlock(&gridRanks.partition, number);
  const GridArray *array = block.array;
  int64_t bytes = gridWordBytes(array);
  GridBuffer *home = gridMakeBuffer(bytes, array->homeRank, array->homeShape,
                                    block.copies, words);
  for (int64_t word = 0; array->words && word < block.numWords; ++word) {
    int64_t slot = gridFindSlot(&block, word);
    if (slot >= 0)
      memcpy(home->words + slot * bytes,
             (const char *)array->words + word * bytes, (size_t)bytes);
  }
  return home;
}

static void gridOpen(MPI_Comm comm, void *const *blocks) {
  gridJoinRanks(comm);
  gridOpenMail();
  gridHomes = (void **)gridAllocateZeros(gridProgram.numArrays, sizeof(void *));
  for (int k = 0; k < gridProgram.numArrays; ++k) {
    const GridArray *array = &gridProgram.arrays[k];
    void *words = array->role == GRID_CONSTANT ? NULL : blocks[k];
    gridHomes[k] = gridHasHome(array) ? gridMakeHome(k, words) : words;
  }
}

static void gridRun(void) {
  if (gridRanks.comm != MPI_COMM_NULL)
    gridProgram.run();
}

static void gridClose(void) {
  while (gridBuffers.newest)
    gridFree(gridBuffers.newest);
  gridBuffers.count = 0;
  free((void *)gridHomes);
  free(gridBox.members.bytes);
  gridBox.members = (GridVector){0};
  gridCloseMail();
  if (gridRanks.comm != MPI_COMM_NULL)
    MPI_Comm_free(&gridRanks.comm);
}

GRID_HELPER int gridCall(MPI_Comm comm, void *const *blocks) {
  if (!gridHasRoomFor(comm))
    return 1;
  gridOpen(comm, blocks);
  gridRun();
  gridClose();
  return 0;
}
