gridloom_library(GridFusion
  BoxNest.cpp
  Copies.cpp
  Fills.cpp
  Fuse.cpp
  Group.cpp
  InlineProducers.cpp
  Softmax.cpp
  SplitLookups.cpp
  SplitNest.cpp
  TiledNest.cpp
  TimeTiles.cpp
  Versions.cpp
  Window.cpp
  LINK GridAccelerator GridLowering GridRewrites)
