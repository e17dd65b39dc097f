//! What a transfer reads and writes at run time.

use ir_core::eval::{Indices, indices};
use ir_core::prelude::*;

use super::{Transfer, TransferRead, TransferWrite};
use crate::tile::{Tile, block, is_set};

pub(super) fn read(
    op: TransferRead,
    ir: &Ir,
    base: Elements,
    start: Vec<i64>,
    padding: Datum,
    mask: Option<Elements>,
) -> Result<Elements> {
    Window::new(op.transfer(), ir, base, start, mask)?.read(padding, None)
}

pub(super) fn write(
    op: TransferWrite,
    ir: &Ir,
    vector: Elements,
    base: Elements,
    start: Vec<i64>,
    mask: Option<Elements>,
) -> Result {
    Window::new(op.transfer(), ir, base, start, mask)?.write(vector)
}

pub(super) fn execute_masked(
    op: Transfer,
    machine: &mut Machine<'_>,
    mask: &Elements,
    passthru: Option<Elements>,
) -> Result {
    let ir = machine.ir();
    let (base, indices, _) = op.block(ir);
    let own_mask = op.mask(ir).map(|own| machine.get(own)).transpose()?;
    let mut window = Window::new(op, ir, machine.get(base)?, machine.get_all(indices)?, own_mask)?;
    window.outer_mask = Some(mask.clone());
    if let Some(read) = op.cast::<TransferRead>(ir) {
        let vector = window.read(machine.get(read.padding(ir))?, passthru)?;
        return machine.set(read.vector(ir), vector);
    }
    let write = TransferWrite::from_op(*op);
    if write.result(ir).is_some() {
        window.base = window.base.copy()?;
    }
    window.write(machine.get(write.value_to_store(ir))?)?;
    write.result(ir).map_or(Ok(()), |result| machine.set(result, window.base))
}

/// The part of a tensor or buffer that a transfer sees.
///
/// A *cell* is an index into the leading dimensions of the vector, which the permutation map gives.
/// It goes with one element of `base`, which is a scalar or has the vector's other dimensions.
struct Window {
    base: Elements,
    start: Vec<i64>,
    ty: VectorType,
    /// For each dimension of a cell: that of `base`, unless it is repeated, and if it is in bounds.
    dims: Vec<(Option<usize>, bool)>,
    own_mask: Option<Elements>,
    /// That of the `vector.mask` around the op.
    outer_mask: Option<Elements>,
}

impl Window {
    fn new(
        op: Transfer,
        ir: &Ir,
        base: Elements,
        start: Vec<i64>,
        own_mask: Option<Elements>,
    ) -> Result<Self> {
        let (_, _, ty) = op.block(ir);
        let (element, results) = (base.element(), op.permutation_map(ir).results());
        let is_alike = element.element_or_self() == ty.element()
            && element.shape().unwrap_or_default() == &ty.shape()[results.len()..];
        ensure!(is_alike, "has no meaning between {ty} and elements of type {element}");
        let dims = results.iter().map(|it| it.as_dim()).zip(op.in_bounds(ir).iter()).collect();
        Ok(Self { base, start, ty, dims, own_mask, outer_mask: None })
    }

    fn cells(&self) -> impl Iterator<Item = Indices> {
        indices(&self.ty.shape()[..self.dims.len()])
    }

    /// Whether a cell counts. A mask has the dimensions that are not repeated, in the base's order.
    fn is_selected(&self, mask: &Option<Elements>, cell: &[i64]) -> Result<bool> {
        let Some(mask) = mask else { return Ok(true) };
        let along = |dim| self.dims.iter().position(|it| it.0 == Some(dim));
        let mut index: Indices =
            (0..self.start.len()).filter_map(along).map(|it| cell[it]).collect();
        index.resize(mask.sizes().len(), 0);
        is_set(Some(mask), &index)
    }

    /// The index in `base` of a cell, unless it is masked off or past an end that may be passed.
    fn locate(&self, cell: &[i64]) -> Result<Option<Indices>> {
        let mut index = Indices::from_slice(&self.start);
        for (&(dim, is_in_bounds), &step) in self.dims.iter().zip(cell) {
            let Some(dim) = dim else { continue };
            index[dim] = index[dim].saturating_add(step);
            if !is_in_bounds && index[dim] >= self.base.sizes()[dim] {
                return Ok(None);
            }
        }
        let counts =
            self.is_selected(&self.outer_mask, cell)? && self.is_selected(&self.own_mask, cell)?;
        Ok(counts.then_some(index))
    }

    /// The lanes of `vector` in a cell.
    fn lanes(&self, vector: &Elements, cell: &[i64]) -> Result<Elements> {
        block(vector, cell.iter().copied(), &self.ty.shape()[cell.len()..])
    }

    fn read(&self, padding: Datum, passthru: Option<Elements>) -> Result<Elements> {
        let vector = Elements::new(self.ty.element(), self.ty.shape())?;
        for cell in self.cells() {
            let element = match (self.locate(&cell)?, &passthru) {
                (Some(index), _) => self.base.get(&index)?,
                (_, Some(passthru)) if !self.is_selected(&self.outer_mask, &cell)? => {
                    passthru.get(&cell)?
                }
                _ => padding.clone(),
            };
            match element {
                Datum::Shaped(lanes) => self.lanes(&vector, &cell)?.copy_from(&lanes)?,
                scalar => vector.set(&cell, scalar)?,
            }
        }
        Ok(vector)
    }

    fn write(&self, vector: Elements) -> Result {
        // A splat may have more cells than can be walked, and a copy counts against the limits.
        let vector = vector.copy()?;
        for cell in self.cells() {
            if let Some(index) = self.locate(&cell)? {
                self.base.typed().set(&index, Tile(self.lanes(&vector, &cell)?))?;
            }
        }
        Ok(())
    }
}
