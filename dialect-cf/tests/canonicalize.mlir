// RUN: --canonicalize

func.func private @effect(i32)

func.func @constant_condition(%a: i32, %b: i32) -> i32 {
  %true = arith.constant true
  cf.assert %true, "holds"
  cf.cond_br %true, ^next(%a : i32), ^next(%b : i32)
^next(%x: i32):
  cf.br ^end(%x : i32)
^end(%y: i32):
  return %y : i32
}

func.func @diamond(%c: i1, %a: i32, %b: i32) -> (i32, i32) {
  cf.cond_br %c, ^left(%a : i32), ^right
^left(%x: i32):
  cf.br ^end(%x, %a : i32, i32)
^right:
  cf.br ^end(%b, %a : i32, i32)
^end(%y: i32, %z: i32):
  return %y, %z : i32, i32
}

func.func @repeated_condition(%c: i1, %a: i32) -> i1 {
  cf.cond_br %c, ^again, ^no
^again:
  func.call @effect(%a) : (i32) -> ()
  cf.cond_br %c, ^yes, ^no
^yes:
  return %c : i1
^no:
  return %c : i1
}

func.func @dead_end(%c: i1) {
  cf.cond_br %c, ^never, ^end
^never:
  ub.unreachable
^end:
  return
}

func.func @endless(%c: i1) {
  cf.cond_br %c, ^one, ^two
^one:
  cf.br ^two
^two:
  cf.br ^one
}

// The loop uses the argument of ^forward, so that block stays on the way.
func.func @argument_used_later(%c: i1, %a: i32, %b: i32) {
  cf.cond_br %c, ^forward(%a : i32), ^other
^other:
  func.call @effect(%b) : (i32) -> ()
  cf.br ^forward(%b : i32)
^forward(%x: i32):
  cf.br ^loop
^loop:
  func.call @effect(%x) : (i32) -> ()
  cf.br ^loop
}

func.func @constant_flag(%a: i32, %b: i32) -> i32 {
  %flag = arith.constant -1 : i8
  cf.switch %flag : i8, [default: ^end(%a : i32), 255: ^end(%b : i32)]
^end(%x: i32):
  return %x : i32
}

// The second case 1 is never taken, also once the first is dropped.
func.func @needless_cases(%flag: i8, %a: i32, %b: i32) -> i32 {
  cf.switch %flag : i8, [default: ^end(%a : i32), 1: ^end(%a : i32), 1: ^end(%b : i32), 2: ^forward]
^forward:
  cf.br ^end(%b : i32)
^end(%x: i32):
  return %x : i32
}

func.func @repeated_flag(%flag: i8, %a: i32, %b: i32) -> i32 {
  cf.switch %flag : i8, [default: ^other, 1: ^one]
^one:
  func.call @effect(%a) : (i32) -> ()
  cf.switch %flag : i8, [default: ^end(%a : i32), 1: ^end(%b : i32)]
^other:
  cf.switch %flag : i8, [default: ^end(%a : i32), 1: ^end(%b : i32), 2: ^end(%b : i32)]
^end(%x: i32):
  return %x : i32
}

// Each block of the chain swaps its arguments.
func.func @forwarding_chain(%c: i1, %d: i1, %a: i32, %b: i32) -> (i32, i32) {
  cf.cond_br %c, ^first(%a, %b : i32, i32), ^other
^other:
  func.call @effect(%a) : (i32) -> ()
  cf.cond_br %d, ^second(%a, %b : i32, i32), ^third(%b, %b : i32, i32)
^first(%p: i32, %q: i32):
  cf.br ^second(%q, %p : i32, i32)
^second(%r: i32, %s: i32):
  cf.br ^third(%s, %r : i32, i32)
^third(%t: i32, %u: i32):
  cf.br ^end(%u, %t : i32, i32)
^end(%x: i32, %y: i32):
  return %x, %y : i32, i32
}
