//! How long large dense elements live. Each test has bytes of its own, since equal ones are shared.

use ir_core::prelude::*;

use super::{lenient, parse, print};

fn bytes(seed: u8) -> Vec<u8> {
    (0..4096).map(|at| if at == 0 { seed } else { 0 }).collect()
}

fn text(seed: u8) -> String {
    format!(r#"dense<"0x{seed:02X}{}"> : tensor<4096xi8>"#, "00".repeat(4095))
}

fn module(seed: u8) -> Ir {
    parse(&format!("module attributes {{t.w = {}}} {{}}", text(seed))).unwrap()
}

fn weights(ir: &Ir) -> DenseElementsAttr {
    ir.root().attr(ir, "t.w").unwrap().cast::<DenseElementsAttr>().unwrap()
}

fn make(seed: u8) -> DenseElementsAttr {
    DenseElementsAttr::from_bytes(RankedTensorType::new(&[4096], Type::i8()), bytes(seed)).unwrap()
}

/// Equal elements are one attribute for as long as they live.
fn is_alive(attr: DenseElementsAttr, seed: u8) -> bool {
    lenient().owning(|| make(seed)) == attr
}

#[test]
fn they_go_with_the_last_context_that_parsed_them() {
    let (first, second) = (module(1), module(1));
    let (attr, context) = (weights(&first), second.context().clone());
    assert_eq!(attr, weights(&second));
    drop((first, second));
    assert_eq!(*attr.bytes().unwrap(), bytes(1));
    drop(context);
    assert!(!is_alive(attr, 1));
    assert_eq!(*weights(&module(1)).bytes().unwrap(), bytes(1));
}

#[test]
fn an_op_of_another_context_keeps_them() {
    let (mut by_setter, mut by_builder) = (Ir::new(&lenient()), Ir::new(&lenient()));
    let sources = [module(2), module(3)];
    by_setter.root().set_attr(&mut by_setter, "t.w", ArrayAttr::new(&[*weights(&sources[0])]));
    let body = by_builder.root().cast::<Module>(&by_builder).unwrap().body(&by_builder);
    let state = OpState::new(ir_core::OpDef::unregistered("t.op")).attr("w", weights(&sources[1]));
    Rewriter::at_end(&mut by_builder, body).create(state);
    drop(sources);
    assert!(print(&by_setter, |_| {}).contains(&text(2)));
    assert!(print(&by_builder, |_| {}).contains(&text(3)));
}

#[test]
fn borrowed_bytes_outlive_the_context() {
    let borrowed = weights(&module(4)).bytes().unwrap();
    assert_eq!(*borrowed, bytes(4));
}

#[test]
fn they_stay_where_nothing_tracks_their_use() {
    let by_hand = make(5);
    drop(module(5));
    let alone = Attr::parse(&lenient(), &text(6)).unwrap().cast::<DenseElementsAttr>().unwrap();
    let [persisted, in_type, in_location] = [7, 8, 9].map(|seed| {
        let ir = module(seed);
        match seed {
            7 => _ = weights(&ir).persist(),
            8 => _ = parse(&format!(r#""t.op"() : () -> tensor<1xi8, {}>"#, text(8))).unwrap(),
            _ => _ = Location::fused([], Some(*weights(&ir))),
        }
        weights(&ir)
    });
    for (attr, seed) in [by_hand, alone, persisted, in_type, in_location].into_iter().zip(5..) {
        assert_eq!(*attr.bytes().unwrap(), bytes(seed));
    }
}

#[test]
fn a_context_owns_what_its_threads_make() {
    let context = lenient();
    let made = context.owning(|| context.parallel_map((10..60).collect(), make));
    assert!(made.iter().zip(10..).all(|(&attr, seed)| is_alive(attr, seed)));
    drop(context);
    assert!(made.iter().zip(10..).all(|(&attr, seed)| !is_alive(attr, seed)));
}

#[test]
#[should_panic = "freed with the last context"]
fn reading_them_too_late_says_why() {
    let attr = weights(&module(60));
    attr.bytes();
}
