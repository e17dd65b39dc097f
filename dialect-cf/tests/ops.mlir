// RUN: --verify-roundtrip
// RUN: --mlir-print-op-generic

func.func @branches(%c: i1, %a: i32, %f: f32) {
  cf.assert %c, "must \22hold\22" {tag}
  cf.br ^one(%a, %f : i32, f32)
^one(%x: i32, %y: f32):
  cf.cond_br %c, ^one(%x, %y : i32, f32), ^two
^two:
  cf.cond_br %c weights([1, 20]), ^two, ^three {tag}
^three:
  cf.br ^three
}

func.func @switches(%a: i32, %f: f32, %bit: i1) {
  cf.switch %a : i32, [
    default: ^one(%a, %f : i32, f32),
    -1: ^two,
    4: ^one(%a, %f : i32, f32)
  ] {tag}
^one(%x: i32, %y: f32):
  cf.switch %a : i32, [default: ^two]
^two:
  cf.switch %bit : i1, [default: ^two, true: ^two]
}
