//===- Interface.h - What a program asks of the runtime -----------*- C -*-===//
//
// Each rank runs a rectangle of the grid's processors. In a round it runs the
// code of its own, which computes and sends. Then it follows the sends of the
// processors around, without their arithmetic, to learn what it will receive.
//
//===----------------------------------------------------------------------===//

#include <math.h>
#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __FAST_MATH__
#error "-ffast-math would change the results; leave it out"
#endif

// A fused multiply-add would round once where the source rounds twice.
#if defined(__GNUC__) && !defined(__clang__) && !defined(__STRICT_ANSI__)
#pragma GCC optimize("fp-contract=off")
#elif defined(__clang__) || !defined(__GNUC__)
#pragma STDC FP_CONTRACT OFF
#endif

// GCC cannot tell that a loop between two quotients makes only a few trips, and
// warns of the vector code that it writes for more.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#endif

// The source may compare two loads of one word, which C then shows side by
// side.
#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wtautological-compare"
#endif

// One function with all rounds inlined would take long to compile.
#ifdef __GNUC__
#define GRID_ROUND static __attribute__((noinline))
#define GRID_HELPER static inline __attribute__((unused))
#else
#define GRID_ROUND static
#define GRID_HELPER static inline
#endif

#define GRID_LIST(...) ((const int64_t[]){__VA_ARGS__})
#define GRID_BLOCKS(...) ((void *const[]){__VA_ARGS__})
#define GRID_ADDRESS(scalar) (&(scalar))

/// Stops all ranks with `message`, unless the condition holds.
GRID_HELPER void gridRequire(bool holds, const char *message);

// Processors. Each has its row-major number, and a place off the grid has -1.

typedef enum { GRID_PLANE, GRID_SNAKE, GRID_ZORDER, GRID_ROWMAJOR } GridCurve;

GRID_HELPER int64_t gridAt(int64_t row, int64_t col);
GRID_HELPER int64_t gridAlong(GridCurve curve, int64_t position);
GRID_HELPER int64_t gridPosition(GridCurve curve, int64_t row, int64_t col);

// Rounds.

/// Its processors are those from `lower` up to but excluding `upper`.
GRID_HELPER void gridStartRound(GridCurve curve, const int64_t *lower,
                                const int64_t *upper, const int64_t *step);
/// These list the round's processors on this rank, those on other ranks within
/// so many rows and columns of it, or all. They return how many there are.
GRID_HELPER int64_t gridListOwn(void);
GRID_HELPER int64_t gridListNear(int64_t rows, int64_t cols);
GRID_HELPER int64_t gridListAll(void);
/// Makes one of that list the current processor.
GRID_HELPER void gridEnter(int64_t number);
GRID_HELPER int64_t gridHere(void);
/// Its row and column, or its position along the round's curve.
GRID_HELPER int64_t gridCoordinate(int axis);
/// Delivers the round's messages.
GRID_HELPER void gridEndRound(void);

// Buffers.

typedef struct GridBuffer GridBuffer;

/// Each rectangle of `rows` by `cols` processors shares a copy, as in a store.
GRID_HELPER GridBuffer *gridAlloc(int64_t wordBytes, int rank,
                                  const int64_t *shape, int64_t rows,
                                  int64_t cols);
GRID_HELPER void gridFree(GridBuffer *buffer);
GRID_HELPER GridBuffer *gridHome(int array);
GRID_HELPER void *gridScalar(int argument);
/// The current processor's words.
GRID_HELPER void *gridLocal(const GridBuffer *buffer);
/// The one word of `flag`, which is the same on all processors.
GRID_HELPER bool gridIsSet(const GridBuffer *flag);

// Messages. The current processor posts a box of `sizes`, which lies at `from`
// in `source` and lands at `to` in the copy of `dest` that serves `target`.

GRID_HELPER void gridSend(GridBuffer *source, const int64_t *from,
                          const int64_t *sizes, GridBuffer *dest,
                          const int64_t *to, int64_t target);
/// The other end of a `gridSend` on another rank.
GRID_HELPER void gridReceive(GridBuffer *source, const int64_t *from,
                             const int64_t *sizes, GridBuffer *dest,
                             const int64_t *to, int64_t target);
/// Both ends of a message from a store.
GRID_HELPER void gridFetch(GridBuffer *source, const int64_t *from,
                           const int64_t *sizes, GridBuffer *dest,
                           const int64_t *to, int64_t target);
/// For a round whose messages depend on data. No rank can follow another's
/// sends then, so all ranks tell one another of theirs.
GRID_HELPER void gridAnnounceSends(void);

// The program.

/// An argument that was fixed when the program was compiled is `GRID_FIXED`.
typedef enum {
  GRID_ARRAY,
  GRID_RESULT,
  GRID_CONSTANT,
  GRID_SCALAR,
  GRID_FIXED
} GridRole;

typedef enum {
  GRID_BOOL,
  GRID_SIGNED,
  GRID_UNSIGNED,
  GRID_FLOAT,
  GRID_BFLOAT
} GridKind;

typedef struct {
  const char *name;
  const char *file;
  GridRole role;
  GridKind kind;
  int bits;
  int rank;
  const int64_t *shape;
  /// The buffer in which it lives, as for `gridAlloc`.
  int homeRank;
  const int64_t *homeShape;
  int64_t rows;
  int64_t cols;
  /// From the row-major number of a word to its processor and its slot there.
  int64_t (*locate)(int64_t word, int64_t *slot);
  /// Those of a constant, in little-endian order.
  const void *words;
} GridArray;

typedef struct {
  const char *name;
  int64_t rows;
  int64_t cols;
  /// The arguments in their order, and then the constants.
  int numArrays;
  const GridArray *arrays;
  void (*run)(void);
} GridProgram;

/// Runs the program on a block for each argument. Returns 0, or 1 if `comm` has
/// more ranks than the grid has processors.
GRID_HELPER int gridCall(MPI_Comm comm, void *const *blocks);
/// The number of slots in this rank's block of an array, or -1 if there is no
/// such array or there are too many ranks. Unless `words` is null, it gets the
/// row-major number of the word in each slot, or -1 for one that has none.
GRID_HELPER int64_t gridLayout(MPI_Comm comm, int argument, int64_t *words);
