// RUN: --symbol-dce --allow-unregistered-dialect

module attributes {test.start = @named_by_module} {
  func.func private @named_by_module()
  func.func private @named_in_an_array()
  func.func private @dead_declaration()
  func.func private @dead_ping() {
    call @dead_pong() : () -> ()
    return
  }
  func.func private @dead_pong() {
    call @dead_ping() : () -> ()
    return
  }
  func.func @main() {
    "test.box"() ({
      "test.use"() {list = [{at = @named_in_an_array}, @library::@used]} : () -> ()
    }) : () -> ()
    return
  }
  module @library attributes {sym_visibility = "private"} {
    func.func nested @used() {
      call @main() : () -> ()
      return
    }
    func.func private @main()
    func.func nested @dead()
  }
  module @dead_library attributes {sym_visibility = "private"} {
    func.func private @dead()
  }
}
