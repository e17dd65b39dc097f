// RUN: --canonicalize

func.func private @make() -> i32
func.func private @use(i32)
func.func private @flag(i1)

func.func @constant_condition() -> i32 {
  %false = arith.constant false
  scf.if %false {
    %0 = func.call @make() : () -> i32
  }
  %1 = scf.if %false -> i32 {
    %0 = arith.constant 1 : i32
    scf.yield %0 : i32
  } else {
    %0 = func.call @make() : () -> i32
    scf.yield %0 : i32
  }
  return %1 : i32
}

func.func @negated(%c: i1, %a: i32, %b: i32) {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  scf.if %not {
    func.call @use(%a) : (i32) -> ()
  } else {
    func.call @use(%b) : (i32) -> ()
  }
  return
}

func.func @unused_and_outside(%c: i1, %a: i32, %b: i32) -> (i32, i32, i1) {
  %0:4 = scf.if %c -> (i32, i32, i32, i1) {
    %1 = func.call @make() : () -> i32
    %true = arith.constant true
    scf.yield %1, %a, %a, %true : i32, i32, i32, i1
  } else {
    %false = arith.constant false
    scf.yield %b, %b, %a, %false : i32, i32, i32, i1
  }
  return %0#1, %0#2, %0#3 : i32, i32, i1
}

func.func @known_condition(%c: i1) {
  scf.if %c {
    func.call @flag(%c) : (i1) -> ()
  } else {
    func.call @flag(%c) : (i1) -> ()
  }
  return
}

func.func @consecutive(%c: i1, %a: i32) -> (i32, i32) {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  %0 = scf.if %c -> i32 {
    %1 = func.call @make() : () -> i32
    scf.yield %1 : i32
  } else {
    scf.yield %a : i32
  }
  scf.if %not {
    func.call @use(%0) : (i32) -> ()
  }
  %2 = scf.if %c -> i32 {
    %1 = arith.muli %0, %0 : i32
    scf.yield %1 : i32
  } else {
    scf.yield %0 : i32
  }
  return %0, %2 : i32, i32
}

func.func @nested(%c: i1, %d: i1, %a: i32) -> i32 {
  %0 = scf.if %c -> i32 {
    %1 = scf.if %d -> i32 {
      %2 = func.call @make() : () -> i32
      scf.yield %2 : i32
    } else {
      scf.yield %a : i32
    }
    scf.yield %1 : i32
  } else {
    scf.yield %a : i32
  }
  return %0 : i32
}

func.func @nested_with_other_fallbacks_stay(%c: i1, %d: i1, %a: i32, %b: i32) -> i32 {
  %0 = scf.if %c -> i32 {
    %1 = scf.if %d -> i32 {
      %2 = func.call @make() : () -> i32
      scf.yield %2 : i32
    } else {
      scf.yield %a : i32
    }
    scf.yield %1 : i32
  } else {
    scf.yield %b : i32
  }
  return %0 : i32
}

func.func @switch(%n: index, %a: i32, %b: i32) -> i32 {
  %c2 = arith.constant 2 : index
  %0 = scf.index_switch %c2 -> i32
  case 2 { scf.yield %a : i32 }
  default { scf.yield %b : i32 }
  %1:2 = scf.index_switch %n -> i32, i32
  case 2 { scf.yield %a, %0 : i32, i32 }
  default { scf.yield %a, %b : i32, i32 }
  return %1#1 : i32
}

func.func @regions(%c: i1, %a: i32) -> (i32, i32) {
  %0 = scf.execute_region -> i32 {
    %1 = func.call @make() : () -> i32
    scf.yield %1 : i32
  }
  %1 = scf.execute_region -> i32 {
    cf.cond_br %c, ^left, ^right
  ^left:
    func.call @use(%a) : (i32) -> ()
    scf.yield %0 : i32
  ^right:
    %2 = func.call @make() : () -> i32
    scf.yield %2 : i32
  }
  %2 = scf.execute_region -> i32 no_inline {
    func.call @use(%1) : (i32) -> ()
    scf.yield %a : i32
  }
  return %1, %2 : i32, i32
}
