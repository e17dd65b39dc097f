// RUN: --one-shot-bufferize="bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map buffer-alignment=0"

!t = tensor<8xf32>
!h = tensor<4xf32>

func.func @own_slice_is_written_in_place(%t: !t, %x: f32) -> !t {
  %r = scf.forall (%i) = (0) to (8) step (4) shared_outs(%o = %t) -> !t {
    %s = tensor.extract_slice %o[%i] [4] [1] : !t to !h
    %f = linalg.fill ins(%x : f32) outs(%s : !h) -> !h
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %f into %o[%i] [4] [1] : !h into !t
    }
  }
  return %r : !t
}

// No tensor that is still to be read is in the buffer, yet all iterations would write to it.
func.func @outer_scratch_is_allocated_per_iteration(%t: !t) -> !t {
  %scratch = tensor.empty() : !h
  %r = scf.forall (%i) = (0) to (8) step (4) shared_outs(%o = %t) -> !t {
    %s = tensor.extract_slice %o[%i] [4] [1] : !t to !h
    %e = linalg.exp ins(%s : !h) outs(%scratch : !h) -> !h
    %sum = linalg.add ins(%e, %s : !h, !h) outs(%s : !h) -> !h
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %sum into %o[%i] [4] [1] : !h into !t
    }
  }
  return %r : !t
}

func.func @outer_scratch_in_scf_parallel(%out: memref<8xf32>, %n: index) {
  %scratch = tensor.empty() : !h
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    %x = memref.load %out[%i] : memref<8xf32>
    %f = linalg.fill ins(%x : f32) outs(%scratch : !h) -> !h
    %y = tensor.extract %f[%n] : !h
    memref.store %y, %out[%i] : memref<8xf32>
  }
  return
}

func.func @neighbour_is_read_from_the_old_tensor(%t: !t) -> !t {
  %c4 = arith.constant 4 : index
  %r = scf.forall (%i) = (0) to (8) step (4) shared_outs(%o = %t) -> !t {
    %j = arith.subi %c4, %i : index
    %other = tensor.extract_slice %o[%j] [4] [1] : !t to !h
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %other into %o[%i] [4] [1] : !h into !t
    }
  }
  return %r : !t
}

func.func @shared_output_is_no_scratch(%t: !t, %x: f32) -> !t {
  %r = scf.forall (%i) in (2) shared_outs(%o = %t) -> !t {
    %far = tensor.extract_slice %o[4] [4] [1] : !t to !h
    %f = linalg.fill ins(%x : f32) outs(%far : !h) -> !h
    %one = tensor.extract_slice %f[0] [1] [1] : !h to tensor<1xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %one into %o[%i] [1] [1] : tensor<1xf32> into !t
    }
  }
  return %r : !t
}

func.func @equal_offsets_computed_twice_are_one_slice(%t: !t, %x: f32) -> !t {
  %r = scf.forall (%i) in (2) shared_outs(%o = %t) -> !t {
    %from = affine.apply affine_map<(i) -> (i * 4)>(%i)
    %s = tensor.extract_slice %o[%from] [4] [1] : !t to !h
    %u = tensor.insert %x into %s[%i] : !h
    %to = affine.apply affine_map<(i) -> (i * 4)>(%i)
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %u into %o[%to] [4] [1] : !h into !t
    }
  }
  return %r : !t
}
