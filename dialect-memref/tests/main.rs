//! Holds the inferred types of views against the addresses of their elements.

use dialect_memref::{CollapseShape, ExpandShape, SubView};
use ir_core::{DYNAMIC, MemRefType, Mixed, Reassociation, Slice, Type};

/// Every list of `length` entries out of `choices`.
fn lists(choices: &[i64], length: usize) -> Vec<Vec<i64>> {
    let extend =
        |list: &Vec<i64>| choices.iter().map(|&it| [list, &[it][..]].concat()).collect::<Vec<_>>();
    (0..length).fold(vec![Vec::new()], |lists, _| lists.iter().flat_map(extend).collect())
}

fn strided(shape: &[i64], strides: &[i64]) -> MemRefType {
    MemRefType::new(shape, Type::f32()).with_strides(strides, 5)
}

/// The address of each element of a static type, in row-major order.
fn addresses(ty: MemRefType) -> Vec<i64> {
    let (strides, offset) = ty.strides_and_offset().unwrap();
    ty.shape().iter().zip(strides).fold(vec![offset], |outer, (&size, &stride)| {
        outer.iter().flat_map(|start| (0..size).map(move |index| start + index * stride)).collect()
    })
}

#[test]
fn a_collapse_is_possible_just_where_the_elements_are_evenly_spaced() {
    let all = Reassociation::from_lengths([3]);
    for shape in lists(&[1, 2, 3], 3) {
        for strides in lists(&[1, 2, 3, 4, 6, 12], 3) {
            let source = strided(&shape, &strides);
            let wanted = addresses(source);
            let is_even = wanted.windows(3).all(|it| it[1] - it[0] == it[2] - it[1]);
            assert_eq!(CollapseShape::is_always_possible(source, all), is_even, "{source}");
            let collapsed = CollapseShape::infer_type(source, all);
            assert_eq!(collapsed.map(addresses).as_ref(), is_even.then_some(&wanted), "{source}");
            let expanded = collapsed.map(|it| ExpandShape::infer_type(it, all, &shape).unwrap());
            assert_eq!(expanded.map(addresses), is_even.then_some(wanted), "{source}");
        }
    }
}

#[test]
fn a_collapse_that_depends_on_dynamic_numbers_is_valid_but_not_certain() {
    let both = Reassociation::from_lengths([2]);
    for (shape, strides, is_certain) in [
        ([2, 4], [DYNAMIC, 1], false),
        ([2, DYNAMIC], [8, 1], false),
        ([DYNAMIC, 4], [4, 1], true),
        ([1, 4], [DYNAMIC, DYNAMIC], true),
    ] {
        let source = strided(&shape, &strides);
        assert!(CollapseShape::infer_type(source, both).is_some(), "{source}");
        assert_eq!(CollapseShape::is_always_possible(source, both), is_certain, "{source}");
    }
}

#[test]
fn a_subview_has_the_addresses_of_its_slice() {
    let source = strided(&[4, 3, 6], &[100, 20, 2]);
    let [offsets, sizes, strides] =
        [[1, 2, 0], [2, 1, 3], [2, 1, 2]].map(|list| Mixed::join(&list, &[]));
    let slice = Slice { offsets, sizes, strides };
    for shape in [&[2, 1, 3][..], &[2, 3]] {
        let view = SubView::infer_type(source, &slice, shape).unwrap();
        assert_eq!((view.shape(), addresses(view)), (shape, vec![145, 149, 153, 345, 349, 353]));
    }
    assert_eq!(SubView::infer_type(source, &slice, &[1, 3]), None);
}
