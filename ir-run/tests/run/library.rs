//! Calls from Rust, and calls back into it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock};

use ir_core::{Error, Result};
use ir_run::{Array, Compiler, Engine, View, ViewMut};

use crate::{assert_error, compile, parse, printed};

const BUFFERS: &str = "
func.func @product(%a: tensor<?x3xf32>, %b: tensor<3x2xf32>, %c: tensor<?x2xf32>) -> tensor<?x2xf32> {
  %d = linalg.matmul ins(%a, %b : tensor<?x3xf32>, tensor<3x2xf32>) outs(%c : tensor<?x2xf32>) -> tensor<?x2xf32>
  return %d : tensor<?x2xf32>
}
func.func @fill(%x: i16, %m: memref<?x?xi16>) {
  linalg.fill ins(%x : i16) outs(%m : memref<?x?xi16>)
  return
}
memref.global \"private\" constant @table : memref<2x2xi32> = dense<[[1, 2], [3, 4]]>
func.func @views(%m: memref<4xi32>) -> (memref<2xi32, strided<[2], offset: 1>>, memref<2x2xi32>, memref<*xi32>, memref<1xi32>) {
  %odd = memref.subview %m[1][2][2] : memref<4xi32> to memref<2xi32, strided<[2], offset: 1>>
  %table = memref.get_global @table : memref<2x2xi32>
  %new = memref.alloc() : memref<1xi32>
  %c = arith.constant 7 : i32
  linalg.fill ins(%c : i32) outs(%new : memref<1xi32>)
  %any = memref.cast %new : memref<1xi32> to memref<*xi32>
  return %odd, %table, %any, %new : memref<2xi32, strided<[2], offset: 1>>, memref<2x2xi32>, memref<*xi32>, memref<1xi32>
}
func.func @rank(%m: memref<*xf32>) -> index {
  %rank = memref.rank %m : memref<*xf32>
  return %rank : index
}
func.func @strided(%m: memref<2xi32, strided<[2]>>) { return }
func.func private @hidden() { return }";

fn array<T: Clone>(data: &[T], shape: &[usize]) -> Array<T> {
    Array { data: data.into(), shape: shape.into() }
}

#[test]
fn tensors_are_lent_and_results_are_owned() {
    let engine = compile(BUFFERS);
    let (a, b) = (array(&[1f32, 2., 3., 4., 5., 6.], &[2, 3]), [1f32, 0., 0., 1., 1., 1.]);
    let mut sum = array(&[0f32; 4], &[2, 2]);
    for round in [1., 2., 3.] {
        let before = sum.clone();
        let after: Array<f32> =
            engine.function("product").unwrap().call((&a, &b[..], &sum)).unwrap();
        assert_eq!(
            (&after, &sum),
            (&array(&[4., 5., 10., 11.].map(|it| it * round), &[2, 2]), &before)
        );
        sum = after;
    }
}

#[test]
fn memrefs_are_written_in_place() {
    let (engine, mut data) = (compile(BUFFERS), [0i16; 7]);
    engine
        .function("fill")
        .unwrap()
        .call::<()>((-3i16, ViewMut::new(&mut data[..6], &[2, 3])))
        .unwrap();
    assert_eq!(data, [-3, -3, -3, -3, -3, -3, 0]);
    assert_eq!(
        engine.function("rank").unwrap().call(View::new(&[0f32; 4], &[2, 1, 2])),
        Ok(3usize)
    );
}

#[test]
#[allow(unsafe_code, reason = "tests the unchecked call")]
fn results_may_be_views_globals_or_the_same_twice() {
    let expected =
        (array(&[6, 8], &[2]), array(&[1, 2, 3, 4], &[2, 2]), array(&[7], &[1]), array(&[7], &[1]));
    assert_eq!(
        compile(BUFFERS).function("views").unwrap().call(&[5, 6, 7, 8][..]).as_ref(),
        Ok(&expected)
    );

    let engine = Compiler::new().checked(false).compile(&mut parse(BUFFERS)).unwrap();
    let views = engine.function("views").unwrap();
    assert!(views.call::<()>(()).unwrap_err().message.contains("needs `call_unchecked`"));
    // SAFETY: it only reads its argument, and gives up its one allocation.
    assert_eq!(unsafe { views.call_unchecked(&[5, 6, 7, 8][..]) }, Ok(expected));
}

#[test]
fn signatures_and_shapes_are_checked() {
    let engine = compile(BUFFERS);
    let (fill, data) = (engine.function("fill").unwrap(), &mut [0i16; 6]);
    let refuses =
        |result: Result, message| assert_error(&result.unwrap_err(), message, BUFFERS, "@fill");
    refuses(fill.call(1i16), "@fill has 2 arguments, and Rust has 1");
    refuses(fill.call((1i32, &mut data[..])), "has `i16` as argument 0, and Rust has `i32`");
    refuses(fill.call((1i16, &mut [0f32][..])), "has `memref<?x?xi16>` as argument 1");
    refuses(fill.call((1i16, &mut data[..])), "has the shape [6], which does not fit");
    refuses(
        fill.call((1i16, ViewMut::new(data, &[2, 4]))),
        "has 6 elements, so its shape is not [2, 4]",
    );
    refuses(fill.call((1i16, ViewMut::new(&mut data[..0], &[1 << 32, 1 << 32]))), "has 0 elements");
    refuses(
        fill.call((1i16, ViewMut::new(data, &[2, 3]))).map(|_: f32| ()),
        "has 0 results, and Rust has 1",
    );
    let strided = engine.function("strided").unwrap().call::<()>(&[1, 2][..]);
    assert_error(&strided.unwrap_err(), "is in row-major order", BUFFERS, "@strided");
    assert!(engine.function("hidden").is_err());
}

const HOSTED: &str = "
func.func private @host(tensor<2xf32>, i1) -> (f32, i64, i8)
func.func @f(%x: f32, %flag: i1) -> (f32, i64, i8) {
  %t = tensor.from_elements %x, %x : tensor<2xf32>
  %r:3 = call @host(%t, %flag) : (tensor<2xf32>, i1) -> (f32, i64, i8)
  return %r#0, %r#1, %r#2 : f32, i64, i8
}";

fn hosted(
    host: impl Fn((Array<f32>, bool)) -> Result<(f32, i64, i8)> + Send + Sync + 'static,
) -> Engine {
    Compiler::new().define("host", host).compile(&mut parse(HOSTED)).unwrap()
}

fn call_hosted(engine: &Engine, flag: bool) -> Result<(f32, i64, i8)> {
    engine.function("f")?.call((1.5f32, flag))
}

#[test]
fn host_functions_return_fail_and_panic() {
    let engine =
        hosted(
            |(it, flag)| {
                if flag { Ok((it.data.iter().sum(), -1, -2)) } else { Err(Error::new("no")) }
            },
        );
    assert_error(&call_hosted(&engine, false).unwrap_err(), "no", HOSTED, "call @host");
    assert_eq!(call_hosted(&engine, true), Ok((3.0, -1, -2)));

    let engine =
        hosted(
            |(_, flag)| if flag { Ok((0.0, 0, 0)) } else { std::panic::resume_unwind(Box::new(7)) },
        );
    let payload = catch_unwind(AssertUnwindSafe(|| call_hosted(&engine, false))).unwrap_err();
    assert_eq!(payload.downcast_ref(), Some(&7));
    assert!(call_hosted(&engine, true).is_ok());
}

#[test]
fn host_functions_must_exist_and_fit() {
    let error =
        Compiler::new().define("host", |x: f32| Ok(x)).compile(&mut parse(HOSTED)).unwrap_err();
    assert_error(&error, "@host has 2 arguments, and Rust has 1", HOSTED, "private @host");
    assert_error(
        &Engine::compile(&mut parse(HOSTED)).unwrap_err(),
        "@host has no definition",
        HOSTED,
        "private @host",
    );
}

#[test]
fn a_host_function_cannot_wait_for_its_own_engine() {
    static ENGINE: OnceLock<Engine> = OnceLock::new();
    let engine = ENGINE.get_or_init(|| hosted(|_| call_hosted(ENGINE.get().unwrap(), true)));
    assert!(call_hosted(engine, true).unwrap_err().message.contains("its own engine"));
}

#[test]
fn globals_last_and_threads_take_turns() {
    let engine = compile(
        "memref.global @count : memref<i64> = dense<0>
         func.func @next() -> i64 {
           %cell = memref.get_global @count : memref<i64>
           %one = arith.constant 1 : i64
           %old = memref.load %cell[] : memref<i64>
           %new = arith.addi %old, %one : i64
           memref.store %new, %cell[] : memref<i64>
           return %old : i64
         }",
    );
    let (next, seen) = (engine.function("next").unwrap(), Arc::new(Mutex::new(Vec::<i64>::new())));
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                let own: Vec<i64> = (0..50).map(|_| next.call(()).unwrap()).collect();
                seen.lock().unwrap().extend(own);
            });
        }
    });
    seen.lock().unwrap().sort_unstable();
    assert_eq!(*seen.lock().unwrap(), Vec::from_iter(0..200));
}

#[test]
fn memrefs_are_copied_and_printed_as_in_mlir() {
    let text = "
        func.func private @printMemrefF32(memref<*xf32>)
        memref.global constant @g : memref<2x3x2xf32> = dense<[[[1., 2.], [3., 4.], [5., 6.]], [[7., 8.], [9., 1.e10], [0.5, 0.]]]>
        func.func @main() {
          %g = memref.get_global @g : memref<2x3x2xf32>
          %rows = memref.subview %g[0, 1, 0][2, 2, 2][1, 1, 1] : memref<2x3x2xf32> to memref<2x2x2xf32, strided<[6, 2, 1], offset: 2>>
          %copy = memref.alloca() : memref<2x2x2xf32>
          memref.copy %rows, %copy : memref<2x2x2xf32, strided<[6, 2, 1], offset: 2>> to memref<2x2x2xf32>
          %any = memref.cast %copy : memref<2x2x2xf32> to memref<*xf32>
          call @printMemrefF32(%any) : (memref<*xf32>) -> ()
          return
        }";
    let output = printed(text, &mut Compiler::new()).unwrap();
    let (start, rest) = output.split_once(" rank").unwrap();
    assert!(start.starts_with("Unranked Memref base@ = 0x"));
    assert_eq!(
        rest,
        " = 3 offset = 0 sizes = [2, 2, 2] strides = [4, 2, 1] data = \n\
         [[[3,    4], \n  [5,    6]], \n [[9,    1e+10], \n  [0.5,    0]]]\n"
    );
}
