module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%module: !transform.any_op) {
    %source = transform.structured.match ops{["func.func"]} in %module : (!transform.any_op) -> !transform.any_op
    transform.grid.set_machine %source grid [1, 2] kind "chip.yaml" : !transform.any_op
    transform.yield
  }
}
