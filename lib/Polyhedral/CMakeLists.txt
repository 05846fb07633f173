gridloom_library(GridPolyhedral
  Accesses.cpp
  Components.cpp
  Conjunction.cpp
  Cycles.cpp
  Dataflow.cpp
  IntSet.cpp
  IslBridge.cpp
  Loops.cpp
  Scanner.cpp
  SetContext.cpp
  SetEngine.cpp
  Statements.cpp
  LINK Gridloom::isl GridDialect)
