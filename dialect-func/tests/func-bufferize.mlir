// RUN: --func-bufferize --split-input-file --allow-unregistered-dialect

func.func private @declared(tensor<*xf32>, tensor<?x4xi8, "encoded">, vector<4xf32>) -> tensor<f32>

func.func @call(%a: tensor<*xf32> {test.kept}, %v: vector<4xf32>) -> (tensor<f32>, f32) {
  %made = "test.make"() : () -> tensor<?x4xi8, "encoded">
  %0 = call @declared(%a, %made, %v) : (tensor<*xf32>, tensor<?x4xi8, "encoded">, vector<4xf32>) -> tensor<f32>
  %1 = "test.read"(%0) : (tensor<f32>) -> f32
  return %0, %1 : tensor<f32>, f32
}

// The block that uses a value comes before the one that defines it.
func.func @branches(%c: i1, %flag: i32) -> tensor<4xf32> {
  cf.br ^make
^use:
  cf.switch %flag : i32, [default: ^exit(%0 : tensor<4xf32>), 1: ^exit(%0 : tensor<4xf32>)]
^make:
  %0 = call @branches(%c, %flag) : (i1, i32) -> tensor<4xf32>
  cf.cond_br %c, ^use, ^exit(%0 : tensor<4xf32>)
^exit(%result: tensor<4xf32>):
  return %result : tensor<4xf32>
}

func.func @others_stay(%t: tensor<4xf32>, %f: (tensor<4xf32>) -> tensor<4xf32>) -> tensor<4xf32> {
  %0 = scf.execute_region -> tensor<4xf32> {
    cf.br ^inner(%t : tensor<4xf32>)
  ^inner(%u: tensor<4xf32>):
    scf.yield %u : tensor<4xf32>
  }
  %1 = call_indirect %f(%0) : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----

func.func private @taken(tensor<f32>)
func.func @take() {
  %f = constant @taken : (tensor<f32>) -> ()
  return
}
