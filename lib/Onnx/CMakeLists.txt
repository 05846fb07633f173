gridloom_library(GridOnnx
  Constants.cpp
  Fold.cpp
  Graph.cpp
  ModelFile.cpp
  Nests.cpp
  Node.cpp
  OnnxModel.cpp
  Operators/Activations.cpp
  Operators/Arithmetic.cpp
  Operators/Attention.cpp
  Operators/Convolutions.cpp
  Operators/Indexing.cpp
  Operators/Lookups.cpp
  Operators/Normalizations.cpp
  Operators/Operators.cpp
  Operators/Poolings.cpp
  Operators/Products.cpp
  Operators/Quantized.cpp
  Operators/Reductions.cpp
  Operators/Resizings.cpp
  Operators/Shapes.cpp
  Operators/Window.cpp
  SymbolicShapes.cpp
  Views.cpp
  Word.cpp
  LINK GridData GridDialect)
target_link_libraries(GridOnnx PRIVATE Gridloom::onnx)
