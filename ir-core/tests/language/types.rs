use ir_core::*;

use super::ty;

fn memref(text: &str) -> MemRefType {
    ty(text).cast::<MemRefType>().unwrap()
}

#[test]
fn shapes_answer_questions() {
    let tensor = ty("tensor<?x4x?xf32>").cast::<RankedTensorType>().unwrap();
    assert_eq!((tensor.rank(), tensor.dynamic_dim_count(), tensor.dynamic_dim_index(2)), (3, 2, 1));
    assert_eq!([0, 1, 3].map(|dim| tensor.static_size(dim)), [None, Some(4), None]);
    let counts = ["vector<2x3xi1>", "tensor<f32>", "tensor<?xi1>", "tensor<*xi1>", "i1"];
    assert_eq!(counts.map(|it| ty(it).element_count()), [Some(6), Some(1), None, None, None]);
    assert_eq!(ty("tensor<4294967296x4294967296xi8>").element_count(), None);
    assert_eq!(ty("tensor<4294967296x4294967296x0xi8>").element_count(), Some(0));
}

#[test]
fn changing_one_part_keeps_the_others() {
    for text in
        ["tensor<2xT, 1>", "vector<[2]x3xT>", "memref<2xT, strided<[3]>, 1>", "memref<*xT, 1>", "T"]
    {
        assert_eq!(
            ty(&text.replace('T', "f32")).with_element(Type::i8()),
            ty(&text.replace('T', "i8"))
        );
    }
    let reshape = |text, shape| *ty(text).cast::<ShapedType>().unwrap().with_shape(shape);
    assert_eq!(reshape("memref<*xf32, 1>", &[2]), ty("memref<2xf32, 1>"));
    assert_eq!(reshape("memref<2xf32, strided<[3]>>", &[5]), ty("memref<5xf32, strided<[3]>>"));
    assert_eq!(reshape("memref<2xf32, strided<[3]>>", &[1, 2]), ty("memref<1x2xf32>"));
    assert_eq!(reshape("vector<[2]xf32>", &[4]), ty("vector<[4]xf32>"));
}

#[test]
fn default_layouts_and_spaces_are_not_stored() {
    assert_eq!(ty("memref<4xf32, affine_map<(i) -> (i)>, 0 : i32>"), ty("memref<4xf32>"));
    assert_ne!(ty("memref<4xf32, strided<[1]>>"), ty("memref<4xf32>"));
}

#[test]
fn strides_come_from_every_kind_of_layout() {
    let strides = |text| memref(text).strides_and_offset();
    assert_eq!(strides("memref<2x?x3x4xf32>"), Some((&[DYNAMIC, 12, 4, 1][..], 0)));
    assert_eq!(
        strides("memref<2x4294967296x4294967296xf32>"),
        Some((&[DYNAMIC, 1 << 32, 1][..], 0))
    );
    assert_eq!(strides("memref<2xf32, strided<[-2], offset: 7>>"), Some((&[-2][..], 7)));
    let sum = "memref<2x2xf32, affine_map<(i, j)[s] -> (i * s + j * 3 + 5)>>";
    assert_eq!(strides(sum), Some((&[DYNAMIC, 3][..], 5)));
    assert_eq!(strides("memref<4xf32, affine_map<(i) -> (i floordiv 2)>>"), None);
    let map = memref("memref<2x2xf32, strided<[?, 2], offset: ?>>").layout_map();
    assert_eq!(map.evaluate(&[1, 1, 100, 10]), Some(vec![112]));
}

#[test]
fn contiguity_ignores_the_offset_and_unit_dimensions() {
    let trailing = |text| memref(text).contiguous_trailing_dims();
    assert_eq!(trailing("memref<?x1x4xf32, strided<[4, 99, 1], offset: ?>>"), 3);
    assert_eq!(trailing("memref<2x4xf32, strided<[8, 1]>>"), 1);
    assert_eq!(trailing("memref<2x?xf32, strided<[?, 1]>>"), 1);
    assert_eq!(trailing("memref<4xf32, strided<[2]>>"), 0);
}

fn widen(element: SubElement) -> Option<SubElement> {
    (element == Type::f32().into()).then(|| Type::f64().into())
}

#[test]
fn replacing_reaches_every_depth() {
    let text = "(tuple<T, i1>) -> tensor<2xcomplex<T>, {a = [T], b = loc(fused<T>[\"x\"])}>";
    assert_eq!(
        ty(&text.replace('T', "f32")).replace(widen).unwrap(),
        ty(&text.replace('T', "f64"))
    );
}

#[test]
fn replacing_refuses_invalid_results() {
    let to_none = |it| (it == Type::f32().into()).then(|| Type::none().into());
    assert!(ty("vector<2xf32>").replace(to_none).unwrap_err().message.contains("cannot hold"));
    for text in [
        "1.5 : f32",
        "dense<[1.0, 2.0]> : tensor<2xf32>",
        "array<f32: 1.0>",
        "sparse<0, 1.0> : tensor<2xf32>",
    ] {
        assert!(super::attr(text).replace(widen).is_err(), "{text}");
    }
}

#[test]
fn walking_meets_shared_parts_once() {
    let doubled = (0..100).fold(Type::i1(), |half, _| *TupleType::new(&[half, half]));
    assert_eq!(doubled.walk().count(), 101);
    assert_eq!(doubled.replace(widen).unwrap(), doubled);
}
