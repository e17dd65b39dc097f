//! Reads and replaces one element or row of a vector.

use ir_core::prelude::*;

use crate::constraint::{dims_of, vector_or_scalar};
use crate::tile::{Tile, block, with_block};
use crate::{Broadcast, FromElements, VectorDialect};

/// An index that asks for poison.
const POISON: i64 = -1;

/// The indices of an element or a row of a vector.
#[family(format = "`[` $position `]`", canonicalize(Place::inline_constants))]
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
}

/// The element or row at a position, or poison if that is outside the vector.
#[op(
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
        let fits = found.is_vector() == expected.is_vector() && found.rank() == expected.rank();
        ensure!(fits, "`value_to_store` must be {expected}, found {found}");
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

/// The row-major offset of a static position.
fn offset_of(position: &[i64], shape: &[i64]) -> Option<usize> {
    let step = |offset, (&index, &size)| (index >= 0).then(|| offset * size + index);
    position.iter().zip(shape).try_fold(0, step).map(|offset: i64| offset as usize)
}

rules! {
    canonicalize = VectorDialect;

    extract_whole: Extract(x, []) { result_type } if x.ty(ir) == result_type => x;
    insert_whole: Insert(x, dest, []) if x.ty(ir) == dest.ty(ir) => x;
    extract_repeated: Extract(Broadcast(x), _) { result_type } if x.ty(ir) == result_type => x;
    extract_inserted: Extract(Insert(x, _, at), at) { result_type } if x.ty(ir) == result_type => x;
    extract_beside_insert: Extract(Insert(_, x, _) { static_position: other }, at) { static_position }
        if are_apart(static_position, other) => Extract(x, &at, _);
    extract_joined: Extract(FromElements(elements) { dest_type }, _) { static_position, result_type }
        if !result_type.is_vector() => elements[offset_of(static_position, dest_type.shape())?];
}
