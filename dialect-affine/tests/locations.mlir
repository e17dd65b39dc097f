// RUN: --mlir-print-debuginfo --mlir-print-local-scope --split-input-file
// An induction variable keeps its location, and an implicit module is where its chunk starts.
affine.for %i loc("i") = 0 to 4 {
}
// -----
affine.for %i = 0 to 4 {
}
