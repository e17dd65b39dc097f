//! Reads and replaces one element or row of a vector.

use ir_core::prelude::*;

use crate::constraint::{dims_of, vector_or_scalar};
use crate::{Broadcast, FromElements, VectorDialect};

/// An index that asks for poison.
const POISON: i64 = -1;

/// The element or row at a position.
#[op(
    dialect = VectorDialect,
    format = "$source `` custom<DynamicIndexList>($dynamic_position, $static_position) attr-dict
              `:` type($result) `from` type($source)",
    traits(Pure),
    verify = Extract::verify_position,
    fold = Extract::simplify,
)]
pub struct Extract {
    #[operand]
    source: Vector,
    #[operand]
    dynamic_position: Vec<Index>,
    #[attr]
    static_position: Vec<i64>,
    #[result(same_element = source)]
    result: AnyType,
}

/// A copy of `dest` with another element or row at a position.
#[op(
    dialect = VectorDialect,
    format = "$value_to_store `,` $dest custom<DynamicIndexList>($dynamic_position, $static_position)
              attr-dict `:` type($value_to_store) `into` type($dest)",
    traits(Pure),
    verify = Insert::verify_position,
    fold = Insert::simplify,
)]
pub struct Insert {
    #[operand(same_element = dest)]
    value_to_store: AnyType,
    #[operand]
    dest: Vector,
    #[operand]
    dynamic_position: Vec<Index>,
    #[attr]
    static_position: Vec<i64>,
    #[result(same_type = dest)]
    result: Vector,
}

/// Checks a position in `whole`, and returns the type of what is there.
fn type_at(whole: VectorType, position: &[i64], dynamic: &[Value]) -> Result<Type> {
    let (count, found) = (position.iter().filter(|&&it| it == DYNAMIC).count(), dynamic.len());
    ensure!(count == found, "has {count} dynamic indices, but {found} values for them");
    ensure!(position.len() <= whole.rank(), "has {} indices, too many for {whole}", position.len());
    for (&index, &size) in position.iter().zip(whole.shape()) {
        ensure!(
            index == DYNAMIC || (POISON..size).contains(&index),
            "index {index} is outside {whole}"
        );
    }
    vector_or_scalar(dims_of(whole).split_off(position.len()), whole.element())
}

/// The position with its constant indices made static, if it has any that are in bounds.
fn with_constants(
    ir: &Ir,
    shape: &[i64],
    position: &[i64],
    values: &[Value],
) -> Option<(Vec<i64>, Vec<Value>)> {
    let constant = |(index, &size): (Mixed, &i64)| {
        index.constant_int(ir).filter(|it| (POISON..size).contains(it)).map_or(index, Mixed::index)
    };
    let indices: Vec<Mixed> =
        Mixed::join(position, values).into_iter().zip(shape).map(constant).collect();
    Some(Mixed::split(&indices)).filter(|(_, left)| left.len() < values.len())
}

impl Extract {
    fn verify_position(self, ir: &Ir) -> Result {
        let expected =
            type_at(self.source_type(ir), self.static_position(ir), self.dynamic_position(ir))?;
        let found = self.result_type(ir);
        let is_one_element =
            !expected.is_vector() && found.shape() == Some(&[1]) && found.is_vector();
        ensure!(found == expected || is_one_element, "`result` must be {expected}, found {found}");
        Ok(())
    }

    fn simplify(self, ir: &mut Ir) -> Option<Folded> {
        let (source, position, ty) =
            (self.source(ir), self.static_position(ir), self.result_type(ir));
        let shape = self.source_type(ir).shape();
        if let Some((position, values)) =
            with_constants(ir, shape, position, self.dynamic_position(ir))
        {
            self.set_static_position(ir, &position);
            self.set_dynamic_position(ir, &values);
            return Some(Folded::InPlace);
        }
        if position.is_empty() && source.ty(ir) == ty {
            return Some(source.into());
        }
        if let Some(broadcast) = source.defined_by::<Broadcast>(ir) {
            return Some(broadcast.source(ir)).filter(|it| it.ty(ir) == ty).map(Folded::from);
        }
        if let Some(splat) =
            source.constant_of::<DenseElementsAttr>(ir).and_then(|it| it.splat_value())
        {
            return Some(if ty.is_vector() {
                DenseElementsAttr::splat(ty, splat).into()
            } else {
                splat.into()
            });
        }
        position.iter().all(|&index| index >= 0).then(|| self.simplify_static(ir))?
    }

    fn simplify_static(self, ir: &mut Ir) -> Option<Folded> {
        let (source, position, ty) =
            (self.source(ir), self.static_position(ir), self.result_type(ir));
        if let Some(insert) = source.defined_by::<Insert>(ir) {
            let (stored, other) = (insert.value_to_store(ir), insert.static_position(ir));
            if other == position && stored.ty(ir) == ty {
                return Some(stored.into());
            }
            other.iter().zip(position).find(|&(a, b)| *a >= 0 && a != b)?;
            self.set_source(ir, insert.dest(ir));
            return Some(Folded::InPlace);
        }
        let is_element = !ty.is_vector();
        if let Some(joined) = source.defined_by::<FromElements>(ir).filter(|_| is_element) {
            let sizes = position.iter().zip(joined.dest_type(ir).shape());
            let offset = sizes.fold(0, |offset, (index, size)| offset * size + index);
            return joined.elements(ir).get(offset as usize).map(|&value| value.into());
        }
        source
            .constant_of::<DenseElementsAttr>(ir)
            .filter(|_| is_element)?
            .at(position)
            .map(Folded::from)
    }
}

impl Insert {
    fn verify_position(self, ir: &Ir) -> Result {
        let expected =
            type_at(self.dest_type(ir), self.static_position(ir), self.dynamic_position(ir))?;
        let found = self.value_to_store_type(ir);
        let fits = found.is_vector() == expected.is_vector() && found.rank() == expected.rank();
        ensure!(fits, "`value_to_store` must be {expected}, found {found}");
        Ok(())
    }

    fn simplify(self, ir: &mut Ir) -> Option<Folded> {
        let (stored, position, ty) =
            (self.value_to_store(ir), self.static_position(ir), self.dest_type(ir));
        if position.is_empty() && stored.ty(ir) == *ty {
            return Some(stored.into());
        }
        let (position, values) =
            with_constants(ir, ty.shape(), position, self.dynamic_position(ir))?;
        self.set_static_position(ir, &position);
        self.set_dynamic_position(ir, &values);
        Some(Folded::InPlace)
    }
}
