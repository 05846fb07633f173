// RUN: grid-opt %s --split-input-file --verify-diagnostics

transform.sequence failures(propagate) {
^bb0(%f: !transform.any_op):
  // expected-error @below {{needs at least one row and one column}}
  transform.grid.set_machine %f grid [0, 4] : !transform.any_op
}

// -----

transform.sequence failures(propagate) {
^bb0(%f: !transform.any_op):
  // expected-error @below {{unknown machine 'torus'; the presets are ai-engine,}}
  transform.grid.set_machine %f grid [4, 4] kind "torus" : !transform.any_op
}

// -----

transform.sequence failures(propagate) {
^bb0(%f: !transform.any_op):
  // expected-error @below {{expects a positive memory, but has 0 words}}
  transform.grid.set_machine %f grid [4, 4] memory 0 : !transform.any_op
}

// -----

transform.sequence failures(propagate) {
^bb0(%f: !transform.any_op):
  // expected-error @below {{with exactly 2 elements}}
  transform.grid.set_machine %f grid [4] : !transform.any_op
}

// -----

transform.sequence failures(propagate) {
^bb0(%f: !transform.any_op):
  // expected-error @below {{expects a #grid.mapping or a string, but has [1]}}
  transform.grid.set_mapping [1] on %f : !transform.any_op
}

// -----

transform.sequence failures(propagate) {
^bb0(%f: !transform.any_op):
  // expected-error @below {{but found 'beauty'}}
  %g = transform.grid.search %f objective "beauty" : !transform.any_op
}

// -----

transform.sequence failures(propagate) {
^bb0(%f: !transform.any_op):
  // expected-error @below {{expected an effort from 0 to 1000}}
  %g = transform.grid.search %f effort -1 : !transform.any_op
}

// -----

transform.sequence failures(propagate) {
^bb0(%f: !transform.any_op):
  // expected-error @below {{expected string or keyword containing one of the following enum values}}
  %g = transform.grid.lower %f to source : !transform.any_op
}

// -----

transform.sequence failures(propagate) {
^bb0(%f: !transform.any_op):
  // expected-error @below {{knows no figure 'watts'; name one of energy, depth}}
  %n = transform.grid.get_cost %f ["watts"] : (!transform.any_op) -> !transform.param<i64>
}

// -----

transform.sequence failures(propagate) {
^bb0(%f: !transform.any_op):
  // expected-error @below {{expects a result for each of its 2 names, but has 1}}
  %n = transform.grid.get_cost %f ["energy", "depth"] : (!transform.any_op) -> !transform.param<i64>
}
