// RUN: --buffer-deallocation-pipeline
!b = memref<4xf32>
func.func private @use(!b)
func.func private @again() -> i1

func.func @freed_on_the_edge_where_it_dies(%c: i1) {
  %a = memref.alloc() : !b
  cf.cond_br %c, ^uses, ^end
^uses:
  call @use(%a) : (!b) -> ()
  cf.br ^end
^end:
  return
}

func.func @loop(%a: !b) {
  cf.br ^body(%a : !b)
^body(%it: !b):
  %b = memref.alloc() : !b
  memref.copy %it, %b : !b to !b
  %c = call @again() : () -> i1
  cf.cond_br %c, ^body(%b : !b), ^end
^never:
  cf.br ^body(%a : !b)
^end:
  return
}
