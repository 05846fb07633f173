gridloom_library(GridDependences
  Dependences.cpp
  Print.cpp
  Relation.cpp
  Shape.cpp
  LINK GridPolyhedral)
