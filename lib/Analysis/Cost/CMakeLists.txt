gridloom_library(GridCost
  Cost.cpp
  Emitter.cpp
  Interpreter.cpp
  Ledger.cpp
  Planner.cpp
  Scalars.cpp
  Slice.cpp
  Tally.cpp
  Translate.cpp
  Variation.cpp
  LINK GridDialect)
