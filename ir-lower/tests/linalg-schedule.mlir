// Each way to lower a nest gives the bits that the nest itself gives.
// RUN: ir-opt %s --interpret > %t
// RUN: ir-opt %s --convert-linalg-to-loops=optimize --interpret | diff - %t
// RUN: ir-opt %s --convert-linalg-to-affine-loops --interpret | diff - %t
// RUN: ir-opt %s --convert-linalg-to-parallel-loops --interpret | diff - %t
// RUN: ir-opt %s --convert-linalg-to-loops=optimize | FileCheck %s --implicit-check-not=linalg.

// The rows of the second matrix are streamed, four at a time.
//   CHECK-LABEL: func @matmul(
//         CHECK:   memref.store
//         CHECK:   scf.for %[[I:.*]] = %{{.*}} to %c2
//    CHECK-NEXT:     scf.for %{{.*}} = %{{.*}} to %c128 step %c4
// CHECK-COUNT-4:       memref.load %arg0[%[[I]],
//    CHECK-NEXT:       scf.for %[[J:.*]] = %{{.*}} to %c64
// CHECK-COUNT-4:         arith.addf
//    CHECK-NEXT:         memref.store %{{.*}}[%[[I]], %[[J]]]
func.func @matmul(%a: memref<2x128xf32>, %b: memref<128x64xf32>) -> memref<2x64xf32> {
  %c = memref.alloc() : memref<2x64xf32>
  %start = arith.constant 0.1 : f32
  linalg.fill ins(%start : f32) outs(%c : memref<2x64xf32>)
  linalg.matmul ins(%a, %b : memref<2x128xf32>, memref<128x64xf32>) outs(%c : memref<2x64xf32>)
  return %c : memref<2x64xf32>
}

// The rows are short, so eight sums are carried through the reductions.
//   CHECK-LABEL: func @convolution(
//         CHECK:   %{{.*}}:8 = scf.for %{{.*}} to %c32
//    CHECK-NEXT:     %{{.*}}:8 = scf.for %{{.*}} to %c3
//    CHECK-NEXT:       %{{.*}}:8 = scf.for %{{.*}} to %c3
// CHECK-COUNT-6:         memref.load
//     CHECK-NOT:         memref.
//         CHECK:         scf.yield
func.func @convolution(%x: memref<1x32x6x6xf32>, %w: memref<4x32x3x3xf32>) -> memref<1x4x4x4xf32> {
  %y = memref.alloc() : memref<1x4x4x4xf32>
  %start = arith.constant 0.1 : f32
  linalg.fill ins(%start : f32) outs(%y : memref<1x4x4x4xf32>)
  linalg.conv_2d_nchw_fchw ins(%x, %w : memref<1x32x6x6xf32>, memref<4x32x3x3xf32>) outs(%y : memref<1x4x4x4xf32>)
  return %y : memref<1x4x4x4xf32>
}

// Each copy of the body has counters of its own.
// CHECK-LABEL: func @counters(
//       CHECK:   %{{.*}}:8 = scf.for %{{.*}} to %c1024
func.func @counters(%x: memref<16x1024xf32>) -> memref<16xf32> {
  %y = memref.alloc() : memref<16xf32>
  %start = arith.constant 0.1 : f32
  linalg.fill ins(%start : f32) outs(%y : memref<16xf32>)
  linalg.reduce ins(%x : memref<16x1024xf32>) outs(%y : memref<16xf32>) dimensions = [1] (%in: f32, %old: f32) {
    %i = linalg.index 0 : index
    %row = arith.index_cast %i : index to i32
    %weight = arith.sitofp %row : i32 to f32
    %sum = math.fma %in, %weight, %old : f32
    linalg.yield %sum : f32
  }
  return %y : memref<16xf32>
}

// Arguments may overlap, so the loops only change places.
//   CHECK-LABEL: func @arguments(
//         CHECK:   scf.for %[[I:.*]] = %c0
//    CHECK-NEXT:     scf.for %[[K:.*]] = %c0
//    CHECK-NEXT:       scf.for %[[J:.*]] = %c0
//    CHECK-NEXT:         memref.load %arg0[%[[I]], %[[K]]]
func.func @arguments(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) {
  linalg.matmul ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>)
  return
}

// An output that is also an input keeps the loops as they are written.
//   CHECK-LABEL: func @overlap(
//         CHECK:   scf.for %[[I:.*]] = %c0
//    CHECK-NEXT:     scf.for %[[J:.*]] = %c0
//    CHECK-NEXT:       scf.for %[[K:.*]] = %c0
//    CHECK-NEXT:         memref.load %arg0[%[[I]], %[[K]]]
func.func @overlap(%a: memref<32x32xf32>) {
  %view = memref.cast %a : memref<32x32xf32> to memref<?x?xf32>
  linalg.matmul ins(%a, %a : memref<32x32xf32>, memref<32x32xf32>) outs(%view : memref<?x?xf32>)
  return
}

// Parts of an arena are apart if their bytes are.
// CHECK-LABEL: func @arena(
//       CHECK:   iter_args
//   CHECK-NOT:   iter_args
func.func @arena(%bytes: memref<64xi8>) {
  %c0 = arith.constant 0 : index
  %c12 = arith.constant 12 : index
  %c16 = arith.constant 16 : index
  %x = memref.view %bytes[%c0][] : memref<64xi8> to memref<4xf32>
  %after = memref.view %bytes[%c16][] : memref<64xi8> to memref<f32>
  %within = memref.view %bytes[%c12][] : memref<64xi8> to memref<f32>
  linalg.reduce { arith.addf } ins(%x : memref<4xf32>) outs(%after : memref<f32>) dimensions = [0]
  linalg.reduce { arith.addf } ins(%x : memref<4xf32>) outs(%within : memref<f32>) dimensions = [0]
  return
}

// CHECK-LABEL: func @numbers(
func.func @numbers() -> memref<65536xi8> {
  %bytes = memref.alloc() : memref<65536xi8>
  %c0 = arith.constant 0 : index
  %all = memref.view %bytes[%c0][] : memref<65536xi8> to memref<16384xf32>
  linalg.map outs(%all : memref<16384xf32>) (%old: f32) {
    %i = linalg.index 0 : index
    %integer = arith.index_cast %i : index to i32
    %angle = arith.sitofp %integer : i32 to f32
    %sine = math.sin %angle : f32
    linalg.yield %sine : f32
  }
  return %bytes : memref<65536xi8>
}

func.func @print_bits(%x: memref<?xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["reduction"]} ins(%x : memref<?xf32>) {
  ^bb0(%in: f32):
    %bits = arith.bitcast %in : f32 to i32
    vector.print %bits : i32
    linalg.yield
  }
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c400 = arith.constant 400 : index
  %c800 = arith.constant 800 : index
  %bytes = call @numbers() : () -> memref<65536xi8>

  %a = memref.view %bytes[%c400][] : memref<65536xi8> to memref<2x128xf32>
  %b = memref.view %bytes[%c0][] : memref<65536xi8> to memref<128x64xf32>
  %0 = call @matmul(%a, %b) : (memref<2x128xf32>, memref<128x64xf32>) -> memref<2x64xf32>
  %product = memref.collapse_shape %0 [[0, 1]] : memref<2x64xf32> into memref<128xf32>
  %all = memref.cast %product : memref<128xf32> to memref<?xf32>
  call @print_bits(%all) : (memref<?xf32>) -> ()
  linalg.softmax dimension(1) ins(%0 : memref<2x64xf32>) outs(%0 : memref<2x64xf32>)
  call @print_bits(%all) : (memref<?xf32>) -> ()

  %x = memref.view %bytes[%c400][] : memref<65536xi8> to memref<1x32x6x6xf32>
  %w = memref.view %bytes[%c0][] : memref<65536xi8> to memref<4x32x3x3xf32>
  %1 = call @convolution(%x, %w) : (memref<1x32x6x6xf32>, memref<4x32x3x3xf32>) -> memref<1x4x4x4xf32>
  %flat = memref.collapse_shape %1 [[0, 1, 2, 3]] : memref<1x4x4x4xf32> into memref<64xf32>
  %image = memref.cast %flat : memref<64xf32> to memref<?xf32>
  call @print_bits(%image) : (memref<?xf32>) -> ()

  %rows = memref.view %bytes[%c0][] : memref<65536xi8> to memref<16x1024xf32>
  %2 = call @counters(%rows) : (memref<16x1024xf32>) -> memref<16xf32>
  %sums = memref.cast %2 : memref<16xf32> to memref<?xf32>
  call @print_bits(%sums) : (memref<?xf32>) -> ()

  %left = memref.view %bytes[%c0][%c2, %c2] : memref<65536xi8> to memref<?x?xf32>
  %right = memref.view %bytes[%c400][%c2, %c2] : memref<65536xi8> to memref<?x?xf32>
  %out = memref.view %bytes[%c800][%c2, %c2] : memref<65536xi8> to memref<?x?xf32>
  call @arguments(%left, %right, %out) : (memref<?x?xf32>, memref<?x?xf32>, memref<?x?xf32>) -> ()
  %small = memref.collapse_shape %out [[0, 1]] : memref<?x?xf32> into memref<?xf32>
  call @print_bits(%small) : (memref<?xf32>) -> ()

  memref.dealloc %0 : memref<2x64xf32>
  memref.dealloc %1 : memref<1x4x4x4xf32>
  memref.dealloc %2 : memref<16xf32>
  memref.dealloc %bytes : memref<65536xi8>
  return
}
