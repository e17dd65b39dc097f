//! Each integer folder, on edge values in many widths.

use std::fmt::Write;

use ir_core::prelude::*;
use num_bigint::BigInt;

use crate::fold_each;
use crate::reference::{self, BINARY, Bits, PREDICATES};

const WIDTHS: [u32; 9] = [1, 2, 8, 13, 32, 63, 64, 65, 200];

fn edges(width: u32) -> Vec<Bits> {
    let least = BigInt::from(1) << (width - 1);
    let small = [0, 1, -1, 2, -7, i64::from(width) - 1, width.into()].map(BigInt::from);
    let large = [&least - 1, &least + 1, &least / 3, least];
    small.into_iter().chain(large).map(|value| Bits::wrap(width, value)).collect()
}

fn bits(attr: Attr) -> Bits {
    Bits::of(&attr.uniform().unwrap())
}

/// The text of the op or comparison `name`, whose operands have type `shape(width)`.
fn op_text(name: &str, operands: &str, shape: impl Fn(u32) -> String, width: u32) -> String {
    match name {
        "addui_extended" => format!("arith.{name} {operands} : {}, {}\n", shape(width), shape(1)),
        _ if PREDICATES.contains(&name) => {
            format!("arith.cmpi {name}, {operands} : {}\n", shape(width))
        }
        _ => format!("arith.{name} {operands} : {}\n", shape(width)),
    }
}

fn cases() -> impl Iterator<Item = (&'static str, u32)> {
    let extended = ["addui_extended", "mulsi_extended", "mului_extended"];
    let names = BINARY.into_iter().chain(PREDICATES).chain(extended);
    names.flat_map(|name| WIDTHS.map(|width| (name, width)))
}

#[test]
fn scalars_fold_exactly_where_they_are_defined() {
    for (name, width) in cases() {
        let (values, mut text, mut pairs) = (edges(width), String::new(), Vec::new());
        for (i, a) in values.iter().enumerate() {
            writeln!(text, "%v{i} = arith.constant {} : i{width}", a.unsigned).unwrap();
            for (j, b) in values.iter().enumerate() {
                text +=
                    &op_text(name, &format!("%v{i}, %v{j}"), |width| format!("i{width}"), width);
                pairs.push((a, b));
            }
        }
        for ((a, b), folded) in pairs.into_iter().zip(fold_each(&text)) {
            let folded = folded.map(|results| results.into_iter().map(bits).collect());
            assert_eq!(folded, reference::binary(name, a, b), "{name} {a:?}, {b:?}");
        }
    }
}

#[test]
fn dense_elements_fold_one_by_one() {
    for (name, width) in cases() {
        let values = edges(width);
        let pairs = values.iter().zip(values.iter().cycle().skip(3));
        let defined = |(a, b)| Some(([a, b], reference::binary(name, a, b)?));
        let rows: Vec<([&Bits; 2], Vec<Bits>)> = pairs.filter_map(defined).collect();
        let shape = |width| format!("tensor<{}xi{width}>", rows.len());
        let mut text = String::new();
        for side in 0..2 {
            let list: Vec<_> = rows.iter().map(|row| row.0[side].unsigned.to_string()).collect();
            writeln!(
                text,
                "%v{side} = arith.constant dense<[{}]> : {}",
                list.join(", "),
                shape(width)
            )
            .unwrap();
        }
        text += &op_text(name, "%v0, %v1", shape, width);
        for (index, result) in fold_each(&text).remove(0).expect(&text).into_iter().enumerate() {
            let elements: Vec<_> =
                result.cast::<DenseElementsAttr>().unwrap().iter().map(bits).collect();
            assert!(elements.iter().eq(rows.iter().map(|row| &row.1[index])), "{text}");
        }
    }
}

#[test]
fn casts_fold_between_all_widths() {
    let types: Vec<_> =
        WIDTHS.map(|it| (format!("i{it}"), it)).into_iter().chain([("index".into(), 64)]).collect();
    for ((from, narrow), (to, wide)) in types.iter().flat_map(|a| types.iter().map(move |b| (a, b)))
    {
        let names: &[&str] = match from == "index" || to == "index" {
            _ if from == to => &[],
            true => &["index_cast", "index_castui"],
            false if narrow < wide => &["extsi", "extui"],
            false => &["trunci"],
        };
        let (mut text, mut expected) = (String::new(), Vec::new());
        for (index, value) in edges(*narrow).iter().enumerate() {
            writeln!(text, "%v{index} = arith.constant {} : {from}", value.signed()).unwrap();
            for name in names {
                writeln!(text, "arith.{name} %v{index} : {from} to {to}").unwrap();
                expected.push(reference::cast(name, value, *wide));
            }
        }
        let folded: Vec<_> = fold_each(&text).into_iter().map(|it| bits(it.unwrap()[0])).collect();
        assert_eq!(folded, expected, "{text}");
    }
}
