// RUN: --bufferize
!t = tensor<8x8xf32>
!wide = tensor<8x64xf32>

func.func @a_dead_buffer_is_reused(%x: !t, %i: index) -> f32 {
  %e = tensor.empty() : !t
  %a = linalg.transpose ins(%x : !t) outs(%e : !t) permutation = [1, 0]
  %b = linalg.transpose ins(%a : !t) outs(%e : !t) permutation = [1, 0]
  %c = linalg.transpose ins(%b : !t) outs(%e : !t) permutation = [1, 0]
  %r = tensor.extract %c[%i, %i] : !t
  return %r : f32
}

func.func @but_not_across_the_peak(%x: !t, %i: index) -> f32 {
  %e = tensor.empty() : !t
  %a = linalg.transpose ins(%x : !t) outs(%e : !t) permutation = [1, 0]
  %s = tensor.extract %a[%i, %i] : !t
  %w = tensor.empty() : !wide
  %u = tensor.insert %s into %w[%i, %i] : !wide
  %v = tensor.extract %u[%i, %i] : !wide
  %b = tensor.insert %v into %e[%i, %i] : !t
  %r = tensor.extract %b[%i, %i] : !t
  return %r : f32
}

func.func @an_allocation_leaves_its_loop(%x: !t, %n: index, %zero: f32) -> f32 {
  %r = scf.for %i = %n to %n step %n iter_args(%sum = %zero) -> f32 {
    %e = tensor.empty() : !t
    %a = linalg.transpose ins(%x : !t) outs(%e : !t) permutation = [1, 0]
    %s = tensor.extract %a[%i, %i] : !t
    scf.yield %s : f32
  }
  return %r : f32
}
