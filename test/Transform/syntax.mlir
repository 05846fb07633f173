// RUN: grid-opt %s --verify-roundtrip | grid-opt | FileCheck %s
// RUN: grid-opt %s --emit-bytecode | grid-opt | FileCheck %s

module attributes {transform.with_named_sequence} {
  transform.named_sequence @all(%f: !transform.any_op {transform.consumed}) {
    // CHECK: transform.grid.set_machine %[[F:.*]] grid [2, 3] : !transform.any_op
    transform.grid.set_machine %f grid [2, 3] : !transform.any_op
    // CHECK: set_machine %[[F]] grid [4, 4] memory 2000 kind "systolic" : !transform.any_op
    transform.grid.set_machine %f grid [4, 4] kind "systolic" memory 2000 : !transform.any_op
    // CHECK: set_machine %[[F]] grid [4, 4] memory 2000 bytes : !transform.any_op
    transform.grid.set_machine %f grid [4, 4] memory 2000 bytes : !transform.any_op
    // CHECK: set_layout "arg0" = #{{.*}} on %[[F]] : !transform.any_op
    transform.grid.set_layout "arg0" = #grid.layout<(i, j) -> snake(j)> on %f : !transform.any_op
    // CHECK: set_residence "arg0" = "buffer" on %[[F]] : !transform.any_op
    transform.grid.set_residence "arg0" = "buffer" on %f : !transform.any_op
    // CHECK: set_group "both" on %[[F]] : !transform.any_op
    transform.grid.set_group "both" on %f : !transform.any_op
    // CHECK: set_group on %[[F]] : !transform.any_op
    transform.grid.set_group on %f : !transform.any_op
    // CHECK: set_mapping "d0:4@row d1:4@col" on %[[F]] : !transform.any_op
    transform.grid.set_mapping "d0:4@row d1:4@col" on %f : !transform.any_op
    // CHECK: set_mapping #grid.mapping<({{.*}}) -> place ({{.*}}) time ({{.*}})> on %[[F]] : !transform.any_op
    transform.grid.set_mapping #grid.mapping<(i, j, k) -> place (i, j) time (k)> on %f : !transform.any_op
    // CHECK: %[[A:.*]] = transform.grid.search %[[F]] : !transform.any_op
    %a = transform.grid.search %f : !transform.any_op
    // CHECK: %[[B:.*]] = transform.grid.search %[[A]] objective "depth" effort 5.0{{.*}}e-01 reassociate : !transform.any_op
    %b = transform.grid.search %a reassociate effort 0.5 objective "depth" : !transform.any_op
    // CHECK: %[[C:.*]] = transform.grid.search %[[B]] effort 2.0{{.*}} : !transform.any_op
    %c = transform.grid.search %b effort 2 : !transform.any_op
    // CHECK: %[[D:.*]] = transform.grid.lower %[[C]] to distributed : !transform.any_op
    %d = transform.grid.lower %c to distributed : !transform.any_op
    // CHECK: transform.grid.get_cost %[[D]] ["energy", "depth"] : (!transform.any_op) -> (!transform.param<i64>, !transform.param<i64>)
    %energy, %depth = transform.grid.get_cost %d ["energy", "depth"]
        : (!transform.any_op) -> (!transform.param<i64>, !transform.param<i64>)
    transform.yield
  }
}
