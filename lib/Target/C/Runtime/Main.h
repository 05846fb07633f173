//===- Main.h - The program as a command --------------------------*- C -*-===//
//
// Only the first rank opens files. Their words pass through a small window, so
// no rank holds more of an array than its block.
//
//===----------------------------------------------------------------------===//

#ifndef GRID_NO_MAIN

#include <sys/stat.h>

enum { GRID_WINDOW_WORDS = 1 << 16 };

/// An argument, as the command has it.
typedef struct {
  GridBlock block;
  GridFormat format;
  char *words;
  char *input;
  char *output;
  /// The output is renamed once all have been written.
  char *draft;
} GridArgument;

static unsigned char gridWindow[GRID_WINDOW_WORDS * sizeof(int64_t)];

static bool gridLeads(void) {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank == 0;
}

/// Gives every rank the verdict of the first.
static bool gridAgree(bool isFine) {
  MPI_Bcast(&isFine, 1, MPI_C_BOOL, 0, MPI_COMM_WORLD);
  return isFine;
}

static char *gridJoinPath(const char *folder, const char *file,
                          const char *suffix) {
  size_t size = strlen(folder) + strlen(file) + strlen(suffix) + 2;
  char *path = gridAllocateZeros((int64_t)size, 1);
  (void)snprintf(path, size, "%s/%s%s", folder, file, suffix);
  return path;
}

static bool gridReadWindow(FILE *file, const GridArgument *argument,
                           int64_t count) {
  GridFormat format = argument->format;
  const GridArray *array = argument->block.array;
  if (fread(gridWindow, (size_t)format.bytes, (size_t)count, file) !=
      (size_t)count)
    return gridRefuse("%s: the file is cut short; save the array again",
                      argument->input);
  int64_t word = 0;
  for (int64_t k = 0; array->bits < 8 * format.bytes && k < count; ++k)
    if (!gridDecode(array, format, gridWindow + k * format.bytes, &word))
      return gridRefuse("%s: expected integers of %d bits for %s, but found a "
                        "larger one",
                        argument->input, array->bits, array->name);
  return true;
}

static bool gridRead(GridArgument *argument) {
  const GridBlock *block = &argument->block;
  const GridArray *array = block->array;
  FILE *file = gridLeads() ? fopen(argument->input, "rb") : NULL;
  if (gridLeads() && !file)
    gridRefuse("cannot read %s from %s: %s; write it with numpy.save",
               array->name, argument->input, strerror(errno));
  bool isFine = gridAgree(
      file && gridReadHeader(file, argument->input, array, &argument->format));
  MPI_Bcast(&argument->format, sizeof(GridFormat), MPI_BYTE, 0, MPI_COMM_WORLD);
  GridFormat format = argument->format;
  int64_t bytes = gridWordBytes(array);
  for (int64_t first = 0; isFine && first < block->numWords;
       first += GRID_WINDOW_WORDS) {
    int64_t count = gridMin(block->numWords - first, GRID_WINDOW_WORDS);
    isFine = gridAgree(file && gridReadWindow(file, argument, count));
    MPI_Bcast(gridWindow, (int)count * format.bytes, MPI_BYTE, 0,
              MPI_COMM_WORLD);
    for (int64_t k = 0; k < count; ++k) {
      int64_t slot =
          gridFindSlot(block, gridFindWord(array, format, first + k));
      int64_t word = 0;
      if (slot >= 0 &&
          gridDecode(array, format, gridWindow + k * format.bytes, &word))
        memcpy(argument->words + slot * bytes, &word, (size_t)bytes);
    }
  }
  if (file)
    (void)fclose(file);
  return isFine;
}

static bool gridWrite(const GridArgument *argument) {
  const GridBlock *block = &argument->block;
  GridFormat format = argument->format;
  FILE *file = gridLeads() ? fopen(argument->draft, "wb") : NULL;
  bool isFine = file && gridWriteHeader(file, block->array, format);
  int problem = errno;
  int64_t bytes = gridWordBytes(block->array);
  for (int64_t first = 0; first < block->numWords; first += GRID_WINDOW_WORDS) {
    int64_t count = gridMin(block->numWords - first, GRID_WINDOW_WORDS);
    for (int64_t k = 0; k < count; ++k) {
      int64_t slot = gridFindSlot(block, first + k);
      int64_t word = 0;
      if (slot >= 0)
        memcpy(&word, argument->words + slot * bytes, (size_t)bytes);
      uint64_t bits = gridEncode(block->array, format, word);
      memcpy(gridWindow + k * format.bytes, &bits, (size_t)format.bytes);
    }
    // Each word is zero on all ranks but one.
    MPI_Reduce(gridLeads() ? MPI_IN_PLACE : gridWindow, gridWindow,
               (int)count * format.bytes, MPI_BYTE, MPI_BOR, 0, MPI_COMM_WORLD);
    if (isFine) {
      isFine = fwrite(gridWindow, (size_t)format.bytes, (size_t)count, file) ==
               (size_t)count;
      problem = errno;
    }
  }
  if (file && fclose(file) != 0 && isFine) {
    isFine = false;
    problem = errno;
  }
  if (gridLeads() && !isFine)
    gridRefuse("cannot write %s: %s", argument->output, strerror(problem));
  return gridAgree(isFine);
}

/// Makes it with its parents.
static bool gridMakeFolder(const char *folder) {
  char *path = gridJoinPath(folder, "", "");
  int problem = 0;
  for (char *end = strchr(path + 1, '/'); end; end = strchr(end + 1, '/')) {
    *end = '\0';
    problem = mkdir(path, 0777) == 0 ? 0 : errno;
    *end = '/';
  }
  struct stat status;
  bool isThere = stat(path, &status) == 0;
  free(path);
  return isThere ||
         gridRefuse("cannot make the folder %s: %s", folder, strerror(problem));
}

static bool gridSparesInputs(int count, const GridArgument *arguments) {
  struct stat input;
  struct stat output;
  for (int i = 0; i < count; ++i) {
    if (!arguments[i].output || stat(arguments[i].output, &output) != 0)
      continue;
    for (int j = 0; j < count; ++j)
      if (arguments[j].input && stat(arguments[j].input, &input) == 0 &&
          input.st_dev == output.st_dev && input.st_ino == output.st_ino)
        return gridRefuse("%s is an input; name another folder for the outputs",
                          arguments[i].output);
  }
  return true;
}

/// Returns the seconds that it took.
static double gridRunOn(int count, const GridArgument *arguments) {
  void **blocks = (void **)gridAllocateZeros(count, sizeof(void *));
  for (int k = 0; k < count; ++k)
    blocks[k] = arguments[k].words;
  gridOpen(MPI_COMM_WORLD, blocks);
  MPI_Barrier(MPI_COMM_WORLD);
  double start = MPI_Wtime();
  gridRun();
  MPI_Barrier(MPI_COMM_WORLD);
  double seconds = MPI_Wtime() - start;
  gridClose();
  free((void *)blocks);
  return seconds;
}

static bool gridWriteAll(int count, const GridArgument *arguments) {
  bool isFine = true;
  for (int k = 0; k < count && isFine; ++k)
    isFine = !arguments[k].output || gridWrite(&arguments[k]);
  for (int k = 0; k < count && gridLeads(); ++k) {
    const GridArgument *argument = &arguments[k];
    if (argument->output && isFine &&
        rename(argument->draft, argument->output) != 0)
      isFine =
          gridRefuse("cannot write %s: %s", argument->output, strerror(errno));
    if (argument->output && !isFine)
      (void)remove(argument->draft);
  }
  return gridAgree(isFine);
}

static bool gridRunFiles(const char *in, const char *out) {
  GridPartition partition = gridFindPartition(MPI_COMM_WORLD);
  GridArgument *arguments =
      gridAllocateZeros(gridProgram.numArrays, sizeof(GridArgument));
  int count = 0;
  bool isFine = true;
  for (; isFine && count < gridProgram.numArrays &&
         gridProgram.arrays[count].role != GRID_CONSTANT;
       ++count) {
    const GridArray *array = &gridProgram.arrays[count];
    GridArgument *argument = &arguments[count];
    argument->block = gridDescribeBlock(&partition, count);
    argument->format = gridFindFormat(array);
    argument->words =
        gridAllocateZeros(argument->block.numSlots, gridWordBytes(array));
    if (gridHasHome(array)) {
      argument->output = gridJoinPath(out, array->file, ".npy");
      argument->draft = gridJoinPath(out, array->file, ".npy.part");
    }
    if (array->role == GRID_ARRAY || array->role == GRID_SCALAR) {
      argument->input = gridJoinPath(in, array->file, ".npy");
      isFine = gridRead(argument);
    }
  }
  isFine =
      isFine && gridAgree(gridLeads() && gridSparesInputs(count, arguments) &&
                          gridMakeFolder(out));
  double seconds = isFine ? gridRunOn(count, arguments) : 0;
  isFine = isFine && gridWriteAll(count, arguments);
  if (isFine && gridLeads())
    printf("{\"seconds\": %.9f, \"grid\": [%" PRId64 ", %" PRId64
           "], \"ranks\": [%d, %d]}\n",
           seconds, gridProgram.rows, gridProgram.cols, partition.mesh[0],
           partition.mesh[1]);
  for (int k = 0; k < count; ++k) {
    free(arguments[k].words);
    free(arguments[k].input);
    free(arguments[k].output);
    free(arguments[k].draft);
  }
  free(arguments);
  return isFine;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  bool isFine = false;
  if (argc != 3 || !*argv[1] || !*argv[2]) {
    if (gridLeads())
      gridRefuse("expected two folders, as in '%s IN OUT'. It reads "
                 "IN/arg0.npy and so on, and writes its arrays to OUT",
                 argv[0]);
  } else if (gridHasRoomFor(MPI_COMM_WORLD)) {
    isFine = gridRunFiles(argv[1], argv[2]);
  } else if (gridLeads()) {
    gridRefuse("there are more ranks than the grid has processors; start at "
               "most %" PRId64,
               gridProgram.rows * gridProgram.cols);
  }
  MPI_Finalize();
  return isFine ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif
