"""With a rank for each processor, MPI carries the report's messages.

messages.py BYTES-IN-A-WORD FILE FLAG...
"""

import csv
import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

import in_c

# MPI's profiling interface. Each rank notes its sends, and when it waits for all the others.
PROFILER = r"""
#include <mpi.h>
#include <stdio.h>
static void note(const char *what, int to, int bytes) {
  int rank;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  FILE *log = fopen("log", "a");
  fprintf(log, "%s %d %d %d\n", what, rank, to, bytes);
  fclose(log);
}
int MPI_Isend(const void *words, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request *request) {
  note("send", to, count);
  return PMPI_Isend(words, count, type, to, tag, comm, request);
}
int MPI_Barrier(MPI_Comm comm) {
  note("barrier", 0, 0);
  return PMPI_Barrier(comm);
}
int MPI_Alltoall(const void *out, int sent, MPI_Datatype from, void *in, int received,
                 MPI_Datatype to, MPI_Comm comm) {
  note("announcement", 0, 0);
  return PMPI_Alltoall(out, sent, from, in, received, to, comm);
}
"""

word_bytes = int(sys.argv[1])
with tempfile.TemporaryDirectory() as folder:
    report = json.loads(in_c.prepare(folder, *sys.argv[2:]))
    rows, cols = report["grid"]
    Path(folder, "profiler.c").write_text(PROFILER)
    in_c.build(folder, "profiler.c")
    in_c.run(folder, rows * cols)
    log = [line.split() for line in Path(folder, "log").read_text().splitlines()]
    trace = list(csv.reader(Path(folder, "trace.csv").read_text().splitlines()))[1:]

found = Counter(tuple(map(int, numbers)) for what, *numbers in log if what == "send")
expected = Counter(
    (row * cols + col, to_row * cols + to_col, words * word_bytes)
    for _, row, col, to_row, to_col, words, _ in (map(int, line) for line in trace)
    if words > 0
)
assert found and found == expected, (found - expected, expected - found)
assert sum(key[2] for key in found.elements()) == report["simulation"]["words"] * word_bytes
first = Counter(what for what, rank, *_ in log if rank == "0")
print(f"barriers: {first['barrier']}, announcements: {first['announcement']}")
