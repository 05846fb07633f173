gridloom_library(GridCanonical
  Canonicalize.cpp
  Delinearize.cpp
  JoinLoops.cpp
  Match.cpp
  Reindex.cpp
  Reroll.cpp
  Unroll.cpp
  LINK GridPolyhedral)
