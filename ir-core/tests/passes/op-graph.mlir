// RUN: --view-op-graph=print-control-flow-edges --allow-unregistered-dialect

func.func @f(%a: i32) -> i32 {
  %0 = "test.\22]; evil [&lt;"(%a) {long = "more than twenty characters"} : (i32) -> i32
  cf.br ^next(%0 : i32)
^next(%b: i32):
  return %b : i32
}
