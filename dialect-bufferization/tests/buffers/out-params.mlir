// RUN: --buffer-results-to-out-params
// RUN: --buffer-results-to-out-params="hoist-static-allocs hoist-dynamic-allocs add-result-attr modify-public-functions"

func.func private @new(%n: index) -> (memref<4xf32> {t.first}, index, memref<?xf32>) {
  %a = memref.alloc() {alignment = 128} : memref<4xf32>
  %b = memref.alloc(%n) : memref<?xf32>
  return %a, %n, %b : memref<4xf32>, index, memref<?xf32>
}

func.func private @strided() -> memref<4xf32, strided<[?], offset: ?>> {
  %a = memref.alloc() : memref<4xf32>
  %r = memref.cast %a : memref<4xf32> to memref<4xf32, strided<[?], offset: ?>>
  return %r : memref<4xf32, strided<[?], offset: ?>>
}

// A write to one of these results is seen through another buffer.
func.func private @shared(%x: memref<4xf32>) -> (memref<4xf32>, memref<4xf32>, memref<4xf32>) {
  %a = memref.alloc() : memref<4xf32>
  return %x, %a, %a : memref<4xf32>, memref<4xf32>, memref<4xf32>
}

func.func @main(%n: index, %x: memref<4xf32>) -> (memref<4xf32>, memref<4xf32>) {
  %r:3 = call @new(%n) {res_attrs = [{}, {t.index}, {}]} : (index) -> (memref<4xf32>, index, memref<?xf32>)
  %s = call @strided() : () -> memref<4xf32, strided<[?], offset: ?>>
  %t:3 = call @shared(%x) : (memref<4xf32>) -> (memref<4xf32>, memref<4xf32>, memref<4xf32>)
  return %r#0, %x : memref<4xf32>, memref<4xf32>
}
