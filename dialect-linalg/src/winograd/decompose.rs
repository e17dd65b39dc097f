//! The transforms take no buffers, so for bufferization each becomes a nest that gathers its elements.

use dialect_arith::{AddF, AddI, Constant, DivUI, MulF, MulI, RemUI};
use dialect_tensor::Extract;
use ir_core::bufferize::Options;
use ir_core::prelude::*;

use super::matrices::{Matrix, Transform};
use super::{WinogradFilterTransform, WinogradInputTransform, WinogradOutputTransform};
use crate::bufferize::pack::gather;

/// A transform, with its matrix and a zero as constants.
struct Constants {
    transform: Transform,
    table: Value,
    zero: Value,
}

impl Constants {
    /// The dimensions of `tensor` from `first` on are those of a tile.
    fn create(rw: &mut Rewriter<'_>, matrix: Matrix, tensor: Value, first: usize) -> Result<Self> {
        let (ty, element) = (tensor.ty(rw), tensor.ty(rw).element_or_self());
        let sides = &ty.shape().unwrap_or_default()[first..first + 2];
        ensure!(!sides.contains(&DYNAMIC), "it needs tiles of static sizes, found {ty}");
        let transform = Transform::new(matrix, sides, element)?;
        let rows: Vec<Vec<Float>> =
            (0..).map_while(|row| Some(transform.row(row)?.collect())).collect();
        let table = RankedTensorType::new(&[rows.len() as i64, rows[0].len() as i64], element);
        let table = Constant::build(DenseElementsAttr::from_scalars(table, rows.concat())?.into())
            .value(rw);
        let zero = Constant::zero(element).expect("the transform takes only floats").value(rw);
        Ok(Self { transform, table, zero })
    }

    /// The element `at` a row and a column, of the transform of a tile of `source`. `index` gives the
    /// index in `source` of a row and a column of that tile.
    fn element(
        &self,
        rw: &mut Rewriter<'_>,
        at: [Value; 2],
        start: Option<Value>,
        source: Value,
        index: impl Fn(&mut Rewriter<'_>, [Value; 2]) -> Vec<Value>,
    ) -> Value {
        let read = |position: [i64; 2]| {
            let position = position.map(|it| Constant::index(it).value(rw));
            Extract::build(source, &index(rw, position)).value(rw)
        };
        let tile: Vec<Value> = self.transform.positions().map(read).collect();
        self.transform.apply(
            &tile,
            [self.zero, start.unwrap_or(self.zero)],
            |side, start, numbers| {
                (0..).zip(numbers).fold(start, |sum, (column, &number)| {
                    let entry =
                        Extract::build(self.table, &[at[side], Constant::index(column).value(rw)])
                            .value(rw);
                    AddF::build(sum, MulF::build(entry, number).value(rw)).value(rw)
                })
            },
        )
    }
}

#[model]
impl Bufferizable for WinogradFilterTransform {
    fn decompose(&self, rw: &mut Rewriter<'_>, _: &Options) -> Result {
        let filter = self.filter(rw);
        let constants = Constants::create(rw, self.fmr(rw).filter_matrix(), filter, 1)?;
        gather(**self, rw, self.output(rw), |rw, at, _| {
            constants
                .element(rw, [at[0], at[1]], None, filter, |_, [h, w]| vec![at[3], h, w, at[2]])
        })
    }
}

#[model]
impl Bufferizable for WinogradInputTransform {
    fn decompose(&self, rw: &mut Rewriter<'_>, _: &Options) -> Result {
        let (input, output, fmr) = (self.input(rw), self.output(rw), self.fmr(rw));
        let constants = Constants::create(rw, fmr.input_matrix(), output, 0)?;
        let steps = constants.transform.steps(fmr).map(|it| Constant::index(it).value(rw));
        gather(**self, rw, output, |rw, at, _| {
            let corner = [0, 1].map(|side| MulI::build(at[2 + side], steps[side]).value(rw));
            constants.element(rw, [at[0], at[1]], None, input, |rw, within| {
                let [h, w] = [0, 1].map(|side| AddI::build(corner[side], within[side]).value(rw));
                vec![at[4], h, w, at[5]]
            })
        })
    }
}

#[model]
impl Bufferizable for WinogradOutputTransform {
    fn decompose(&self, rw: &mut Rewriter<'_>, _: &Options) -> Result {
        let (tiles, fmr) = (self.value(rw), self.fmr(rw));
        let (matrix, factor) = fmr.output_matrix();
        let constants = Constants::create(rw, matrix, tiles, 0)?;
        let steps = constants.transform.steps(fmr).map(|it| Constant::index(it).value(rw));
        gather(**self, rw, self.output(rw), |rw, at, old| {
            let [row, column] =
                [0, 1].map(|side| DivUI::build(at[1 + side], steps[side]).value(rw));
            let within = [0, 1].map(|side| RemUI::build(at[1 + side], steps[side]).value(rw));
            let index =
                |_: &mut Rewriter<'_>, [h, w]: [Value; 2]| vec![h, w, row, column, at[0], at[3]];
            let Some(scale) = constants.transform.scale(factor) else {
                return constants.element(rw, within, Some(old), tiles, index);
            };
            let element = constants.element(rw, within, None, tiles, index);
            let scale = Constant::build(FloatAttr::new(scale).into()).value(rw);
            AddF::build(MulF::build(scale, element).value(rw), old).value(rw)
        })
    }
}
