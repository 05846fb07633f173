//===- Rounds.h - The processors that take part in a round --------*- C -*-===//

typedef struct {
  int64_t processor;
  int64_t coordinates[2];
} GridMember;

static struct {
  GridCurve curve;
  int64_t lower[2];
  int64_t upper[2];
  int64_t step[2];
  GridVector members;
  GridMember current;
} gridBox;

GRID_HELPER void gridStartRound(GridCurve curve, const int64_t *lower,
                                const int64_t *upper, const int64_t *step) {
  gridBox.curve = curve;
  for (int axis = 0; axis < (curve == GRID_PLANE ? 2 : 1); ++axis) {
    gridRequire(step[axis] > 0, "a round has a step below 1");
    gridBox.lower[axis] = lower[axis];
    gridBox.upper[axis] = upper[axis];
    gridBox.step[axis] = step[axis];
  }
}

/// The first coordinate of the box that is not below `least`.
static int64_t gridFindFirst(int axis, int64_t least) {
  int64_t lower = gridBox.lower[axis];
  int64_t step = gridBox.step[axis];
  return lower >= least ? lower
                        : least + gridMod(gridMod(lower, step) - least, step);
}

/// Every rank lists processors in the same order, so the two ends of a message
/// agree on the order of its boxes.
static int64_t gridList(int64_t rows, int64_t cols, bool withOwn) {
  const GridPartition *own = &gridRanks.partition;
  int64_t first[] = {0, 0};
  int64_t count[] = {1, 1};
  bool isPlane = gridBox.curve == GRID_PLANE;
  for (int axis = 0; axis < (isPlane ? 2 : 1); ++axis) {
    int64_t reach = axis == 0 ? rows : cols;
    int64_t least = isPlane ? gridMax(own->first[axis] - reach, 0) : 0;
    int64_t end = isPlane ? gridMin(own->end[axis] + reach, gridSide(axis))
                          : gridProgram.rows * gridProgram.cols;
    first[axis] = gridFindFirst(axis, least);
    end = gridMin(end, gridBox.upper[axis]);
    count[axis] = first[axis] < end
                      ? (end - first[axis] - 1) / gridBox.step[axis] + 1
                      : 0;
  }
  gridBox.members.size = 0;
  for (int64_t i = 0; i < count[0]; ++i) {
    for (int64_t j = 0; j < count[1]; ++j) {
      int64_t a = first[0] + i * gridBox.step[0];
      int64_t b = first[1] + j * gridBox.step[1];
      GridMember member = {isPlane ? gridAt(a, b) : gridAlong(gridBox.curve, a),
                           {a, b}};
      if (gridIsOwn(member.processor)
              ? withOwn
              : gridIsNear(member.processor, rows, cols))
        gridAppend(&gridBox.members, &member, sizeof member);
    }
  }
  return gridBox.members.size / (int64_t)sizeof(GridMember);
}

GRID_HELPER int64_t gridListOwn(void) { return gridList(0, 0, true); }

GRID_HELPER int64_t gridListNear(int64_t rows, int64_t cols) {
  return gridList(rows, cols, false);
}

GRID_HELPER int64_t gridListAll(void) {
  return gridList(gridProgram.rows, gridProgram.cols, true);
}

GRID_HELPER void gridEnter(int64_t number) {
  gridBox.current = ((const GridMember *)gridBox.members.bytes)[number];
}

GRID_HELPER int64_t gridHere(void) { return gridBox.current.processor; }

GRID_HELPER int64_t gridCoordinate(int axis) {
  return gridBox.current.coordinates[axis];
}
