//===- Processors.h - The grid, and each rank's rectangle of it ---*- C -*-===//

GRID_HELPER int64_t gridAt(int64_t row, int64_t col) {
  return gridBelow(row, gridProgram.rows) && gridBelow(col, gridProgram.cols)
             ? row * gridProgram.cols + col
             : -1;
}

/// The side of the least square of a quadtree that covers the grid.
static int64_t gridFindRoot(void) {
  int64_t side = 1;
  while (side < gridMax(gridProgram.rows, gridProgram.cols))
    side *= 2;
  return side;
}

/// The processors in one quadrant of the square at a corner.
static int64_t gridCountQuadrant(int64_t row, int64_t col, int64_t half,
                                 int64_t quadrant) {
  int64_t rows = gridProgram.rows - row - quadrant / 2 * half;
  int64_t cols = gridProgram.cols - col - quadrant % 2 * half;
  return gridMin(gridMax(rows, 0), half) * gridMin(gridMax(cols, 0), half);
}

GRID_HELPER int64_t gridAlong(GridCurve curve, int64_t position) {
  int64_t cols = gridProgram.cols;
  if (!gridBelow(position, gridProgram.rows * cols))
    return -1;
  if (curve == GRID_SNAKE && position / cols % 2 == 1)
    return gridAt(position / cols, cols - 1 - position % cols);
  if (curve != GRID_ZORDER)
    return position;
  int64_t row = 0;
  int64_t col = 0;
  for (int64_t half = gridFindRoot() / 2; half > 0; half /= 2) {
    int64_t quadrant = 0;
    for (; position >= gridCountQuadrant(row, col, half, quadrant); ++quadrant)
      position -= gridCountQuadrant(row, col, half, quadrant);
    row += quadrant / 2 * half;
    col += quadrant % 2 * half;
  }
  return gridAt(row, col);
}

GRID_HELPER int64_t gridPosition(GridCurve curve, int64_t row, int64_t col) {
  if (curve != GRID_ZORDER || gridAt(row, col) < 0)
    return gridAlong(curve, gridAt(row, col));
  int64_t position = 0;
  for (int64_t half = gridFindRoot() / 2; half > 0; half /= 2)
    for (int64_t k = 0; k < row / half % 2 * 2 + col / half % 2; ++k)
      position += gridCountQuadrant(row & -2 * half, col & -2 * half, half, k);
  return position;
}

/// The ranks form a mesh, which cuts the rows and the columns into bands.
typedef struct {
  int mesh[2];
  /// This rank's rectangle. It is empty for a rank that the mesh leaves over.
  int64_t first[2];
  int64_t end[2];
} GridPartition;

static int64_t gridSide(int axis) {
  return axis == 0 ? gridProgram.rows : gridProgram.cols;
}

static bool gridHasRoomFor(MPI_Comm comm) {
  int size = 0;
  MPI_Comm_size(comm, &size);
  return size <= gridProgram.rows * gridProgram.cols;
}

/// Takes the mesh with the most ranks, then that with the smallest rectangles,
/// and then that with their shortest borders.
static GridPartition gridFindPartition(MPI_Comm comm) {
  int size = 0;
  int rank = 0;
  MPI_Comm_size(comm, &size);
  MPI_Comm_rank(comm, &rank);
  GridPartition partition = {.mesh = {1, 1}};
  int *mesh = partition.mesh;
  int64_t least = INT64_MAX;
  for (int down = 1; down <= gridMin(size, gridProgram.rows); ++down) {
    int across = (int)gridMin(size / down, gridProgram.cols);
    int64_t rows = gridCeilDiv(gridProgram.rows, down);
    int64_t cols = gridCeilDiv(gridProgram.cols, across);
    int64_t load = (rows * cols << 32) + rows + cols;
    int gain = down * across - mesh[0] * mesh[1];
    if (gain > 0 || (gain == 0 && load <= least)) {
      mesh[0] = down;
      mesh[1] = across;
      least = load;
    }
  }
  for (int axis = 0; axis < 2 && rank < mesh[0] * mesh[1]; ++axis) {
    int band = axis == 0 ? rank / mesh[1] : rank % mesh[1];
    partition.first[axis] = band * gridSide(axis) / mesh[axis];
    partition.end[axis] = (band + 1) * gridSide(axis) / mesh[axis];
  }
  return partition;
}

/// That of the running call.
static struct {
  GridPartition partition;
  /// The mesh, as a Cartesian topology. It is null on a rank that is left over.
  MPI_Comm comm;
  int rank;
  int size;
} gridRanks;

static void gridJoinRanks(MPI_Comm comm) {
  gridRanks.partition = gridFindPartition(comm);
  const int *mesh = gridRanks.partition.mesh;
  gridRanks.size = mesh[0] * mesh[1];
  MPI_Comm_rank(comm, &gridRanks.rank);
  MPI_Cart_create(comm, 2, mesh, (const int[]){0, 0}, /*reorder=*/0,
                  &gridRanks.comm);
}

/// Whether a processor lies within so many rows and columns of this rank's.
static bool gridIsNear(int64_t processor, int64_t rows, int64_t cols) {
  const GridPartition *own = &gridRanks.partition;
  int64_t row = processor / gridProgram.cols;
  int64_t col = processor % gridProgram.cols;
  return row >= own->first[0] - rows && row < own->end[0] + rows &&
         col >= own->first[1] - cols && col < own->end[1] + cols;
}

static bool gridIsOwn(int64_t processor) { return gridIsNear(processor, 0, 0); }

static int gridFindOwner(int64_t processor) {
  int owner = gridRanks.rank;
  if (gridIsOwn(processor))
    return owner;
  int64_t place[] = {processor / gridProgram.cols,
                     processor % gridProgram.cols};
  int bands[2];
  for (int axis = 0; axis < 2; ++axis)
    bands[axis] =
        (int)(((place[axis] + 1) * gridRanks.partition.mesh[axis] - 1) /
              gridSide(axis));
  MPI_Cart_rank(gridRanks.comm, bands, &owner);
  return owner;
}
