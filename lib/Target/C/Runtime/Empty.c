//===- Empty.c - The runtime around a program that does nothing -----------===//
//
// A translated program has these files pasted in, in this order. Here they are
// compiled and linted.
//
//===----------------------------------------------------------------------===//

#include "Interface.h"

#include "Arithmetic.h"

static void run(void) {}

static const GridProgram gridProgram = {
    .name = "empty", .rows = 1, .cols = 1, .run = run};

#include "Support.h"

#include "Processors.h"

#include "Rounds.h"

#include "Buffers.h"

#include "Messages.h"

#include "Homes.h"

#include "Npy.h"

#include "Main.h"
