gridloom_library(GridPolyhedral
  Components.cpp
  Cycles.cpp
  Dataflow.cpp
  IntSet.cpp
  IslBridge.cpp
  Loops.cpp
  Scanner.cpp
  Statements.cpp
  WorkBudget.cpp
  LINK Gridloom::isl GridDialect)
