gridloom_library(GridCanonical
  Canonicalize.cpp
  Delinearize.cpp
  IndexByOutput.cpp
  JoinLoops.cpp
  Match.cpp
  Reindex.cpp
  Reroll.cpp
  Unroll.cpp
  LINK GridPolyhedral)
