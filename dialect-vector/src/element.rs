//! Reads and replaces one element or row of a vector.

use std::collections::BTreeMap;

use dialect_ub::Poison;
use ir_core::prelude::*;

use crate::constraint::{dims_of, vector_or_scalar};
use crate::tile::{Tile, block, with_block};
use crate::view::repeated;
use crate::{Broadcast, FromElements, Rearrangement, VectorDialect};

/// An index that asks for poison.
const POISON: i64 = -1;

/// The indices of an element or a row of a vector.
#[family(format = "`[` $position `]`", canonicalize(Place::inline_constants, Place::give_poison))]
pub struct Place {
    #[operand]
    position: Vec<Mixed>,
}

impl Place {
    /// The vector, which is the operand before the indices.
    fn whole(self, ir: &Ir) -> VectorType {
        let index = self.key(ir, Self::POSITION).values.range(*self, ir).start - 1;
        self.operands(ir)[index].ty(ir).cast::<VectorType>().expect("it is declared as a vector")
    }

    /// Checks the position, and returns the type of what is there.
    fn part(self, ir: &Ir) -> Result<Type> {
        let (whole, position) = (self.whole(ir), self.static_position(ir));
        ensure!(
            position.len() <= whole.rank(),
            "has {} indices, too many for {whole}",
            position.len()
        );
        for (&index, &size) in position.iter().zip(whole.shape()) {
            let fits = index == DYNAMIC || (POISON..size).contains(&index);
            ensure!(fits, "index {index} is outside {whole}");
        }
        vector_or_scalar(dims_of(whole).split_off(position.len()), whole.element())
    }

    fn inline_constants(self, rw: &mut Rewriter) -> Option<()> {
        let old = self.position(rw);
        let constant = |(&index, &size): (&Mixed, &i64)| {
            index
                .constant_int(rw)
                .filter(|it| (POISON..size).contains(it))
                .map_or(index, Mixed::index)
        };
        let new: Vec<Mixed> = old.iter().zip(self.whole(rw).shape()).map(constant).collect();
        (new != old).then(|| self.set_position(rw, &new))
    }

    fn give_poison(self, rw: &mut Rewriter) -> Option<()> {
        rw.require(self.static_position(rw).contains(&POISON), "no index is -1")?;
        rw.replace_with(self, Poison::build(self.results(rw)[0].ty(rw)));
        Some(())
    }
}

/// The element or row at a position, or poison if that is outside the vector.
#[op(
    family = Rearrangement,
    dialect = VectorDialect,
    format = "$source $place attr-dict `:` type($result) `from` type($source)",
    traits(Pure),
    verify = Extract::verify_result,
    evaluate = extract(source, position),
)]
pub struct Extract {
    #[operand]
    source: Vector,
    #[family]
    place: Place,
    #[result(same_element = source)]
    result: AnyType,
}

impl Extract {
    fn verify_result(self, ir: &Ir) -> Result {
        let (expected, found) = (self.place().part(ir)?, self.result_type(ir));
        let is_one_element =
            !expected.is_vector() && found.shape() == Some(&[1]) && found.is_vector();
        ensure!(found == expected || is_one_element, "`result` must be {expected}, found {found}");
        Ok(())
    }
}

/// The sizes of what is at `position` in `whole`, unless that is outside.
fn sizes_at<'a>(whole: &'a Elements, position: &[i64]) -> Option<&'a [i64]> {
    let (outer, inner) = whole.sizes().split_at(position.len());
    position.iter().zip(outer).all(|(index, &size)| (0..size).contains(index)).then_some(inner)
}

fn extract(source: Elements, position: Vec<i64>) -> Result<Option<Tile>> {
    sizes_at(&source, &position).map(|sizes| block(&source, position, sizes).map(Tile)).transpose()
}

/// A copy of `dest` with another element or row at a position, or poison if that is outside it.
#[op(
    dialect = VectorDialect,
    format = "$value_to_store `,` $dest ` ` $place attr-dict `:` type($value_to_store) `into` type($dest)",
    traits(Pure),
    verify = Insert::verify_value,
    evaluate = insert(value_to_store, dest, position),
)]
pub struct Insert {
    #[operand(same_element = dest)]
    value_to_store: AnyType,
    #[operand]
    dest: Vector,
    #[family]
    place: Place,
    #[result(same_type = dest)]
    result: Vector,
}

impl Insert {
    fn verify_value(self, ir: &Ir) -> Result {
        let (expected, found) = (self.place().part(ir)?, self.value_to_store_type(ir));
        ensure!(found == expected, "`value_to_store` must be {expected}, found {found}");
        Ok(())
    }
}

fn insert(Tile(part): Tile, dest: Elements, position: Vec<i64>) -> Result<Option<Elements>> {
    let insert = |sizes| with_block(&dest, position.iter().copied(), &part.reshape(sizes)?);
    sizes_at(&dest, &position).map(insert).transpose()
}

/// Whether two positions are known to differ.
fn are_apart(left: &[i64], right: &[i64]) -> bool {
    left.iter().zip(right).any(|(&a, &b)| a >= 0 && b >= 0 && a != b)
}

/// The position in `small` of what is at `position` in `large`, which repeats it.
fn unrepeated(position: &[Mixed], small: Type, large: VectorType) -> Option<Vec<Mixed>> {
    let (sizes, own) = (small.shape()?, position.get(large.rank() - small.rank()?..)?);
    let index = |(&at, &size): (&Mixed, &i64)| if size == 1 { Mixed::index(0) } else { at };
    let is_whole = sizes[own.len()..] == large.shape()[position.len()..];
    is_whole.then(|| own.iter().zip(sizes).map(index).collect())
}

rules! {
    canonicalize = VectorDialect;

    extract_whole: Extract(x, []) { result_type } if x.ty(ir) == result_type => x;
    extract_repeated: Extract(Broadcast(x) { vector_type }, at) if !vector_type.is_scalable()
        && let Some(at) = unrepeated(&at, x.ty(ir), vector_type) => Extract(x, &at, _);
    extract_inserted: Extract(Insert(x, _, at), at) { result_type } if x.ty(ir) == result_type => x;
    extract_beside_insert: Extract(Insert(_, x, _) { static_position: other }, at) { static_position }
        if are_apart(static_position, other) => Extract(x, &at, _);

    insert_whole: Insert(x, dest, []) if x.ty(ir) == dest.ty(ir) => x;
    insert_only_row: Insert(x, ..) { dest_type, static_position }
        if dest_type.dims().take(static_position.len()).all(|dim| dim == (1, false))
            && dims_of(x.ty(ir)) == dims_of(dest_type)[static_position.len()..]
        => Broadcast(x, _);
    insert_same: Insert(x, dest, _) if repeated(x, ir)? == repeated(dest, ir)? => dest;
    insert_twice: Insert(x, Insert(_, dest, at), at) => Insert(x, dest, &at);
}

/// A chain of insertions that sets each element is one `FromElements`.
#[pattern(canonicalize = VectorDialect)]
fn insert_all(op: Insert, rw: &mut Rewriter) -> Option<()> {
    let ty = op.dest_type(rw);
    // Only the last of a chain walks it.
    let goes_on = op
        .result(rw)
        .users(rw)
        .any(|user| user.is::<Insert>(rw) && user.operands(rw)[1] == op.result(rw));
    rw.require(!goes_on && !ty.is_scalable(), "it does not end a chain of fixed size")?;
    let (count, mut elements, mut next) = (ty.element_count()?, BTreeMap::new(), op);
    loop {
        let (element, at) = (next.value_to_store(rw), next.static_position(rw));
        if element.ty(rw).is_vector() || at.iter().any(|&index| index < 0) {
            return None;
        }
        elements.entry(at).or_insert(element);
        if elements.len() as i64 == count {
            break;
        }
        next = next
            .dest(rw)
            .defined_by::<Insert>(rw)
            .filter(|it| it.result(rw).single_use(rw).is_some())?;
    }
    rw.replace_with(op, FromElements::build(&Vec::from_iter(elements.into_values()), ty));
    Some(())
}
