// RUN: --allow-unregistered-dialect
// RUN: --allow-unregistered-dialect --mlir-elide-resource-strings-if-larger=20
// RUN: --allow-unregistered-dialect --mlir-print-local-scope
// Blobs are printed in the order of their first use, and unused ones are dropped.
"t.weights"() {a = dense_resource<second> : tensor<4xi16>, b = dense_resource<"first one"> : tensor<1xi8>} : () -> ()
"t.no_data"() {a = dense_resource<missing> : tensor<2xf32>} : () -> ()
{-#
  dialect_resources: {
    builtin: {"first one": "0x0100000007", unused: "0x0100000000", second: "0x020000000100020003000400"}
  },
  external_resources: {
    tool: {flag: true, text: "a\22b", bytes: "0x04000000AABBCCDD"}
  }
#-}
