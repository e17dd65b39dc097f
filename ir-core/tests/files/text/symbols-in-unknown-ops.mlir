// RUN: --allow-unregistered-dialect --split-input-file
// An unregistered op may or may not be a symbol table.
func.func private @outer()
"t.launch"() ({
  func.func private @inner()
  func.call @outer() : () -> ()
  func.call @inner() : () -> ()
}) : () -> ()
// -----
"t.launch"() ({
  func.call @nowhere() : () -> ()
}) : () -> ()
