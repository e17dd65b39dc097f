//! The ops that move elements without looking at them.

use dialect_llvm::{self as llvm, ICmpPredicate, intr};
use dialect_vector::{
    BitCast, Broadcast, Deinterleave, Extract, ExtractStridedSlice, FromElements, Insert,
    InsertStridedSlice, Interleave, ScalableExtract, ScalableInsert, ShapeCast, Shuffle, Step,
    ToElements, Transpose, VectorScale, View,
};
use ir_core::eval::indices;
use ir_core::prelude::*;

use super::check_types;
use super::rows::{self, Rows, assemble, from_lanes, position, split, width};
use crate::build::{by_rows, extract, insert, integer, poison};
use crate::types::llvm_type;
use crate::word::Word;

rules! {
    conversion = pub(super) rules;

    lower_broadcast: op @ Broadcast => view(*op, rw)?;
    lower_transpose: op @ Transpose => view(*op, rw)?;
    lower_shape_cast: op @ ShapeCast => view(*op, rw)?;
    lower_extract_slice: op @ ExtractStridedSlice => view(*op, rw)?;
    lower_insert_slice: op @ InsertStridedSlice => insert_slice(op, rw)?;
    lower_extract: op @ Extract => extract_part(op, rw)?;
    lower_insert: op @ Insert => insert_part(op, rw)?;
    lower_from_elements: op @ FromElements => join(op, rw)?;
    lower_to_elements: op @ ToElements => take_apart(op, rw)?;
    lower_shuffle: op @ Shuffle => shuffle(op, rw)?;
    lower_interleave: op @ Interleave => interleave(op, rw)?;
    lower_deinterleave: op @ Deinterleave => deinterleave(op, rw)?;
    lower_bitcast: op @ BitCast => bitcast(op, rw)?;
    lower_step: op @ Step { result_type } => check_types(op, rw).map(|()| rows::counting(rw, split(result_type).1))?;
    lower_vscale: VectorScale => intr::VScale(_);
    lower_scalable_extract: ScalableExtract(x) { pos } if pos >= 0 => intr::VectorExtract(x, pos, _);
    lower_scalable_insert: ScalableInsert(x, dest) { pos } if pos >= 0 => intr::VectorInsert(dest, x, pos);
}

fn view(op: Op, rw: &mut Converter<'_>) -> Option<Value> {
    check_types(op, rw)?;
    let (view, ty) = (View::of(op, rw)?, op.results(rw)[0].ty(rw));
    let (from, to) = (split(view.source.ty(rw)).1, split(ty).1);
    rw.require(!from.is_scalable() || from == to, "it regroups scalable rows")?;
    let mut source = Rows::of(rw, view.source);
    Some(assemble(rw, ty, |rw, outer| {
        let start = view.position(outer);
        source.line(rw, start, view.position(&[outer, &[1]].concat()) - start, to)
    }))
}

fn insert_slice(op: InsertStridedSlice, rw: &mut Converter<'_>) -> Option<Value> {
    check_types(op, rw)?;
    let (block, ty, offsets) =
        (op.value_to_store(rw), op.dest_type(rw), Vec::from_iter(op.offsets(rw).iter()));
    let (mut block, dest) = (Rows::of(rw, block), op.dest(rw));
    let (mut whole, (outer_offsets, first)) =
        (rw.converted(dest)[0], offsets.split_at(ty.rank() - 1));
    let (_, row) = split(ty);
    for outer in indices(&block.shape[..block.shape.len() - 1]) {
        let mut path = outer_offsets.to_vec();
        path.iter_mut().rev().zip(outer.iter().rev()).for_each(|(at, step)| *at += step);
        let mut new = block.at(rw, &outer);
        if block.row != row {
            let (old, inside) = (extract(rw, whole, &path), first[0]..first[0] + width(block.row));
            let lane =
                |at| Some(if inside.contains(&at) { (new, at - inside.start) } else { (old, at) });
            new = rows::pick(rw, &Vec::from_iter((0..width(row)).map(lane)), row.element());
        }
        whole = insert(rw, whole, new, &path);
    }
    Some(whole)
}

/// The position of an `extract` or `insert`, as it is in the arrays of rows.
struct Place {
    path: Path,
    /// The index into the row, if the position is that of an element.
    lane: Option<Value>,
}

enum Path {
    Known(Vec<i64>),
    Outside,
    /// The row-major number of one of `count` parts.
    Chosen {
        number: Value,
        count: i64,
    },
}

impl Place {
    fn new(rw: &mut Converter<'_>, position: Vec<Mixed>, ty: VectorType) -> Self {
        let (mut words, (outer, _)) = (Word::all(rw, position), split(ty));
        let lane =
            (words.len() == ty.rank()).then(|| words.pop().unwrap_or(Word::Known(0)).value(rw));
        let sizes = &outer[..words.len()];
        let known = |word: &Word| if let Word::Known(at) = *word { Some(at) } else { None };
        let path = match words.iter().map(known).collect::<Option<Vec<i64>>>() {
            Some(path) if path.iter().zip(sizes).all(|(at, &size)| (0..size).contains(at)) => {
                Path::Known(path)
            }
            Some(_) => Path::Outside,
            None => {
                let add = |number: Word, (&at, &size)| number.times(rw, size).plus(rw, at);
                let number = words.iter().zip(sizes).fold(Word::Known(0), add).value(rw);
                Path::Chosen { number, count: sizes.iter().product() }
            }
        };
        Self { path, lane }
    }
}

/// `hit` if `number` is `wanted`, and else `miss`. LLVM has no dynamic index into an array value.
fn choose(rw: &mut Rewriter<'_>, number: Value, wanted: i64, hit: Value, miss: Value) -> Value {
    let is_hit =
        llvm::ICmp::build(ICmpPredicate::Eq, number, integer(rw, wanted, Type::i64())).value(rw);
    rw.value(llvm::Select::build(is_hit, hit, miss))
}

fn extract_part(op: Extract, rw: &mut Converter<'_>) -> Option<Value> {
    check_types(op, rw)?;
    let (whole, ty, source, at) =
        (op.source_type(rw), op.result_type(rw), op.source(rw), op.position(rw));
    let (source, Place { path, lane }) = (rw.converted(source)[0], Place::new(rw, at, whole));
    let part = match path {
        Path::Known(path) => extract(rw, source, &path),
        Path::Outside => return Some(poison(rw, llvm_type(ty))),
        Path::Chosen { number, count } => {
            let (mut source, part) =
                (Rows::new(source, *whole), if lane.is_some() { *split(whole).1 } else { ty });
            let (outer, _) = split(part);
            assemble(rw, part, |rw, index| {
                let (row, rows) = (position(outer, index), outer.iter().product::<i64>());
                (1..count).fold(source.nth(rw, row), |chosen, candidate| {
                    let other = source.nth(rw, candidate * rows + row);
                    choose(rw, number, candidate, other, chosen)
                })
            })
        }
    };
    let Some(lane) = lane else { return Some(part) };
    let element = rw.value(llvm::ExtractElement::build(part, lane));
    Some(if ty.is_vector() { rows::splat(rw, element, split(ty).1) } else { element })
}

fn insert_part(op: Insert, rw: &mut Converter<'_>) -> Option<Value> {
    check_types(op, rw)?;
    let (ty, part_type, at) = (op.dest_type(rw), op.value_to_store_type(rw), op.position(rw));
    let fits =
        part_type.cast::<VectorType>().is_none_or(|part| part.dims().eq(ty.dims().skip(at.len())));
    rw.require(fits, "what it inserts has another shape than its place")?;
    let [part, dest] = [op.value_to_store(rw), op.dest(rw)].map(|it| rw.converted(it)[0]);
    let Place { path, lane } = Place::new(rw, at, ty);
    Some(match (path, lane) {
        (Path::Known(path), None) => insert(rw, dest, part, &path),
        (Path::Known(path), Some(lane)) => {
            let row = llvm::InsertElement::build(extract(rw, dest, &path), part, lane).value(rw);
            insert(rw, dest, row, &path)
        }
        (Path::Outside, _) => poison(rw, llvm_type(*ty)),
        (Path::Chosen { number, count }, _) => {
            let (mut dest, mut new, (outer, _)) =
                (Rows::new(dest, *ty), Rows::new(part, part_type), split(ty));
            let rows = outer.iter().product::<i64>() / count;
            assemble(rw, ty, |rw, index| {
                let row = position(outer, index);
                let old = dest.nth(rw, row);
                let new = match lane {
                    Some(lane) => rw.value(llvm::InsertElement::build(old, part, lane)),
                    None => new.nth(rw, row % rows),
                };
                choose(rw, number, row / rows, new, old)
            })
        }
    })
}

fn join(op: FromElements, rw: &mut Converter<'_>) -> Option<Value> {
    check_types(op, rw)?;
    let (ty, elements) = (op.dest_type(rw), op.elements(rw).to_vec());
    let elements = rw.converted_all(&elements);
    Some(assemble(rw, ty, |rw, outer| {
        let start = position(ty.shape(), outer);
        rows::from_elements(rw, split(ty).1, |_, lane| elements[(start + lane) as usize])
    }))
}

fn take_apart(op: ToElements, rw: &mut Converter<'_>) -> Option<Vec<Value>> {
    check_types(op, rw)?;
    let (source, count) = (op.source(rw), op.elements(rw).len() as i64);
    let mut source = Rows::of(rw, source);
    Some((0..count).map(|at| source.element(rw, at)).collect())
}

fn shuffle(op: Shuffle, rw: &mut Converter<'_>) -> Option<Value> {
    check_types(op, rw)?;
    let (ty, mask) = (op.vector_type(rw), op.mask(rw));
    let mut sources = [op.v1(rw), op.v2(rw)].map(|it| Rows::of(rw, it));
    let (first_count, size) =
        (sources[0].shape.first().copied().unwrap_or(1), ty.shape()[1..].iter().product::<i64>());
    Some(from_lanes(rw, ty, |rw, at| match mask[(at / size) as usize] {
        -1 => None,
        part if part < first_count => sources[0].lane(rw, part * size + at % size),
        part => sources[1].lane(rw, (part - first_count) * size + at % size),
    }))
}

fn interleave(op: Interleave, rw: &mut Converter<'_>) -> Option<Value> {
    check_types(op, rw)?;
    let (ty, mut sources) =
        (op.result_type(rw), [op.lhs(rw), op.rhs(rw)].map(|it| Rows::of(rw, it)));
    Some(match ty.is_scalable() {
        true => assemble(rw, ty, |rw, outer| {
            intr::Interleave2::build(sources[0].at(rw, outer), sources[1].at(rw, outer)).value(rw)
        }),
        false => from_lanes(rw, ty, |rw, at| sources[at as usize % 2].lane(rw, at / 2)),
    })
}

fn deinterleave(op: Deinterleave, rw: &mut Converter<'_>) -> Option<[Value; 2]> {
    check_types(op, rw)?;
    let (ty, source) = (op.res1_type(rw), op.source(rw));
    let mut source = Rows::of(rw, source);
    Some([0, 1].map(|half| match ty.is_scalable() {
        true => assemble(rw, ty, |rw, outer| {
            let halves = intr::Deinterleave2::build(source.at(rw, outer)).value(rw);
            extract(rw, halves, &[half])
        }),
        false => from_lanes(rw, ty, |rw, at| source.lane(rw, 2 * at + half)),
    }))
}

fn bitcast(op: BitCast, rw: &mut Converter<'_>) -> Option<Value> {
    check_types(op, rw)?;
    let (from, to, source) = (op.source_type(rw), op.result_type(rw), op.source(rw));
    rw.require(from.is_scalable() == to.is_scalable(), "only one of its types is scalable")?;
    let source = rw.converted(source);
    Some(by_rows(rw, *to, &source, &mut |rw, ty, row| rw.value(llvm::Bitcast::build(row[0], ty))))
}
