//===- Npy.h - NumPy's files, on one rank -------------------------*- C -*-===//

#ifndef GRID_NO_MAIN

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "the words of constants and files are little-endian"
#endif

enum { GRID_MAX_RANK = 64, GRID_MAX_HEADER = 1 << 16, GRID_TEXT = 2048 };

/// Prints an error, and returns false.
static bool gridRefuse(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  (void)fprintf(stderr, "%s: error: ", gridProgram.name);
  (void)vfprintf(stderr, format, arguments);
  (void)fputc('\n', stderr);
  va_end(arguments);
  return false;
}

/// How the words lie in a file.
typedef struct {
  char kind;
  int bytes;
  bool isBigEndian;
  bool isFortran;
} GridFormat;

/// NumPy has no `bf16`, so files hold it as `float32`.
static GridFormat gridFindFormat(const GridArray *array) {
  return (GridFormat){
      .kind = "biuff"[array->kind],
      .bytes = array->kind == GRID_BFLOAT ? 4 : (int)gridWordBytes(array)};
}

/// As Python writes a tuple.
static void gridFormatShape(char *text, int rank, const int64_t *shape) {
  *text++ = '(';
  for (int axis = 0; axis < gridMin(rank, GRID_MAX_RANK); ++axis)
    text += sprintf(text, "%s%" PRId64, axis > 0 ? ", " : "", shape[axis]);
  (void)sprintf(text, rank == 1 ? ",)" : ")");
}

/// What follows `key` and its colon in a header, or nothing.
static const char *gridFindField(const char *header, const char *key) {
  const char *field = strstr(header, key);
  return field ? field + strlen(key) + strspn(field + strlen(key), "'\": ")
               : "";
}

static bool gridCheckHeader(const char *path, const char *header,
                            const GridArray *array, GridFormat *format) {
  const char *type = gridFindField(header, "descr");
  const char *extents = gridFindField(header, "shape");
  if (strlen(type) < 3 || *extents++ != '(')
    return gridRefuse("%s: the header is damaged; save the array again", path);
  int64_t shape[GRID_MAX_RANK];
  int rank = 0;
  for (char *end = NULL; rank < GRID_MAX_RANK;
       extents = end + strspn(end, "L, ")) {
    shape[rank] = strtoll(extents, &end, 10);
    if (end == extents)
      break;
    ++rank;
  }
  char expected[GRID_TEXT];
  char found[GRID_TEXT];
  gridFormatShape(expected, array->rank, array->shape);
  gridFormatShape(found, rank, shape);
  if (strcmp(expected, found) != 0)
    return gridRefuse("%s: expected the shape %s for %s, but found %s; for "
                      "other extents, compile the program again",
                      path, expected, array->name, found);

  *format = gridFindFormat(array);
  bool isInteger = strchr("iu", format->kind) && strchr("iu", type[1]);
  if ((type[1] != format->kind && !isInteger) ||
      strtol(type + 2, NULL, 10) != format->bytes)
    return gridRefuse("%s: expected the type '%c%d' for %s, but found '%.*s'; "
                      "convert it with astype('%c%d')",
                      path, format->kind, format->bytes, array->name,
                      (int)gridMin((int64_t)strcspn(type + 1, "'\""), 16),
                      type + 1, format->kind, format->bytes);
  format->kind = type[1];
  format->isBigEndian = type[0] == '>';
  format->isFortran = *gridFindField(header, "fortran_order") == 'T';
  return true;
}

/// Leaves `file` at its first word.
static bool gridReadHeader(FILE *file, const char *path, const GridArray *array,
                           GridFormat *format) {
  unsigned char start[8];
  uint32_t size = 0;
  static char header[GRID_MAX_HEADER + 1];
  if (fread(start, sizeof start, 1, file) != 1 ||
      memcmp(start, "\223NUMPY", 6) != 0 ||
      fread(&size, start[6] == 1 ? 2 : 4, 1, file) != 1 ||
      size > GRID_MAX_HEADER || fread(header, size, 1, file) != 1)
    return gridRefuse("%s: expected a .npy file; write it with numpy.save",
                      path);
  header[size] = '\0';
  return gridCheckHeader(path, header, array, format);
}

static bool gridWriteHeader(FILE *file, const GridArray *array,
                            GridFormat format) {
  char shape[GRID_TEXT];
  char header[2 * GRID_TEXT];
  gridFormatShape(shape, array->rank, array->shape);
  int length = sprintf(
      header, "{'descr': '%c%c%d', 'fortran_order': False, 'shape': %s, }",
      format.bytes == 1 ? '|' : '<', format.kind, format.bytes, shape);
  // The words start at a multiple of 64 bytes.
  int size = (int)gridCeilDiv(length + 11, 64) * 64 - 10;
  return fprintf(file, "\223NUMPY\1%c%c%c%-*s\n", 0, size % 256, size / 256,
                 size - 1, header) > 0;
}

/// The row-major number of the word at some place in a file.
static int64_t gridFindWord(const GridArray *array, GridFormat format,
                            int64_t place) {
  if (!format.isFortran)
    return place;
  int64_t word = 0;
  for (int axis = 0; axis < array->rank; ++axis) {
    word = word * array->shape[axis] + place % array->shape[axis];
    place /= array->shape[axis];
  }
  return word;
}

/// A word of a file as it is held in memory. False if it does not fit.
static bool gridDecode(const GridArray *array, GridFormat format,
                       const unsigned char *bytes, int64_t *word) {
  uint64_t bits = 0;
  for (int k = 0; k < format.bytes; ++k)
    bits = bits << 8 | bytes[format.isBigEndian ? k : format.bytes - 1 - k];
  *word = (int64_t)bits;
  if (array->kind == GRID_BFLOAT)
    *word = gridToBfloat(gridFromBitsf((int32_t)bits));
  if (format.kind == 'b')
    *word = bits != 0;
  if (format.kind == 'b' || format.kind == 'f')
    return true;
  *word = gridSignExtend(*word, array->bits);
  return bits == gridUnsigned(*word, format.kind == 'u' ? array->bits
                                                        : 8 * format.bytes);
}

static uint64_t gridEncode(const GridArray *array, GridFormat format,
                           int64_t word) {
  if (array->kind == GRID_BFLOAT)
    return (uint64_t)word << 16;
  return format.kind == 'u' ? gridUnsigned(word, array->bits) : (uint64_t)word;
}

#endif
