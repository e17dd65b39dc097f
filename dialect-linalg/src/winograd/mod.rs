//! The three steps around the matrix products of a Winograd convolution.

mod decompose;
mod matrices;

use ir_core::prelude::*;

use self::matrices::Transform;
use crate::Linalg;
use crate::shape::verify_compatible_shape;
use crate::structured::looped_shape;

/// The algorithm F(m, r), which gives `m` outputs at a time for a filter of size `r`.
#[attribute(integer = I32)]
pub enum WinogradFmr {
    /// F(2, 3).
    #[case(name = "F_2_3")]
    F2x3,
    /// F(4, 3).
    #[case(name = "F_4_3")]
    F4x3,
    /// F(2, 5).
    #[case(name = "F_2_5")]
    F2x5,
}

impl WinogradFmr {
    /// `m`, `r`, and the size of a transformed tile.
    fn sizes(self) -> (i64, i64, i64) {
        let (m, r) = match self {
            Self::F2x3 => (2, 3),
            Self::F4x3 => (4, 3),
            Self::F2x5 => (2, 5),
        };
        (m, r, m + r - 1)
    }
}

/// Transforms a filter of shape `[f, h, w, c]` into one of shape `[tile, tile, c, f]`.
#[op(
    dialect = Linalg,
    format = "attr-dict `fmr` `(` $fmr `)` `ins` `(` $filter `:` type($filter) `)` \
              `outs` `(` $output `:` type($output) `)` `->` type($result)",
    verify = WinogradFilterTransform::verify_shapes,
    evaluate = transform_filter(filter, output, fmr),
)]
pub struct WinogradFilterTransform {
    #[operand(read, same_element = output)]
    filter: Rank<Tensor, 4>,
    #[operand(write)]
    output: Rank<Tensor, 4>,
    #[attr]
    fmr: WinogradFmr,
    #[result(in_place_of = output)]
    result: Rank<Tensor, 4>,
}

impl WinogradFilterTransform {
    fn verify_shapes(self, ir: &Ir) -> Result {
        let (ty, (_, r, tile)) = (*self.filter_type(ir), self.fmr(ir).sizes());
        let filter = looped_shape(ty);
        let sides = [filter[1], filter[2]];
        ensure!(
            [[r, r], [r, 1], [1, r]].contains(&sides),
            "`filter` must be {r} by {r}, {r} by 1 or 1 by {r}, found {ty}"
        );
        let [h, w] = sides.map(|side| if side == r { tile } else { 1 });
        verify_compatible_shape("output", *self.output_type(ir), &[h, w, filter[3], filter[0]])
    }
}

fn transform_filter(filter: Elements<Float>, output: Elements<Float>, fmr: WinogradFmr) -> Result {
    let transform = Transform::new(fmr.filter_matrix(), &filter.sizes()[1..], output.element())?;
    output.indices().try_for_each(|at| {
        let tile = |h, w| filter.get(&[at[3], h, w, at[2]]);
        output.set(&at, transform.element([at[0], at[1]], None, tile)?)
    })
}

/// Cuts images of shape `[n, h, w, c]` into transformed tiles: `[tile, tile, rows, columns, n, c]`.
#[op(
    dialect = Linalg,
    format = "attr-dict `fmr` `(` $fmr `)` `ins` `(` $input `:` type($input) `)` \
              `outs` `(` $output `:` type($output) `)` `->` type($result)",
    verify = WinogradInputTransform::verify_shapes,
    evaluate = transform_input(input, output, fmr),
)]
pub struct WinogradInputTransform {
    #[operand(read, same_element = output)]
    input: Rank<Tensor, 4>,
    #[operand(write)]
    output: Rank<Tensor, 6>,
    #[attr]
    fmr: WinogradFmr,
    #[result(in_place_of = output)]
    result: Rank<Tensor, 6>,
}

impl WinogradInputTransform {
    fn verify_shapes(self, ir: &Ir) -> Result {
        let (input, output) = (looped_shape(*self.input_type(ir)), *self.output_type(ir));
        let (m, r, tile) = self.fmr(ir).sizes();
        let [(h, rows), (w, columns)] = [0, 1].map(|axis| match input[axis + 1] {
            DYNAMIC => (tile, DYNAMIC),
            size if looped_shape(output)[axis] == 1 => (1, size),
            size => (tile, (size - (r - 1)) / m),
        });
        verify_compatible_shape("output", output, &[h, w, rows, columns, input[0], input[3]])
    }
}

fn transform_input(input: Elements<Float>, output: Elements<Float>, fmr: WinogradFmr) -> Result {
    let transform = Transform::new(fmr.input_matrix(), output.sizes(), output.element())?;
    let [down, right] = transform.steps(fmr);
    output.indices().try_for_each(|at| {
        let tile = |h, w| input.get(&[at[4], at[2] * down + h, at[3] * right + w, at[5]]);
        output.set(&at, transform.element([at[0], at[1]], None, tile)?)
    })
}

/// Turns tiles of shape `[tile, tile, rows, columns, n, f]` back into images, `[n, h, w, f]`, and adds
/// those to `output`.
#[op(
    dialect = Linalg,
    format = "attr-dict `fmr` `(` $fmr `)` `ins` `(` $value `:` type($value) `)` \
              `outs` `(` $output `:` type($output) `)` `->` type($result)",
    verify = WinogradOutputTransform::verify_shapes,
    evaluate = transform_output(value, output, fmr),
)]
pub struct WinogradOutputTransform {
    #[operand(read, same_element = output)]
    value: Rank<Tensor, 6>,
    #[operand(read, write)]
    output: Rank<Tensor, 4>,
    #[attr]
    fmr: WinogradFmr,
    #[result(in_place_of = output)]
    result: Rank<Tensor, 4>,
}

impl WinogradOutputTransform {
    fn verify_shapes(self, ir: &Ir) -> Result {
        let (tiles, (m, _, tile)) = (looped_shape(*self.value_type(ir)), self.fmr(ir).sizes());
        let side = |axis: usize| match (tiles[axis], tiles[axis + 2]) {
            (DYNAMIC, _) | (_, DYNAMIC) => Ok(DYNAMIC),
            (1, count) => Ok(count),
            (size, count) if size == tile => Ok(count.saturating_mul(m)),
            (size, _) => {
                bail!("dimension {axis} of `value` must have size {tile} or 1, found {size}")
            }
        };
        let expected = [tiles[4], side(0)?, side(1)?, tiles[5]];
        verify_compatible_shape("output", *self.output_type(ir), &expected)
    }
}

fn transform_output(value: Elements<Float>, output: Elements<Float>, fmr: WinogradFmr) -> Result {
    let (matrix, factor) = fmr.output_matrix();
    let transform = Transform::new(matrix, value.sizes(), output.element())?;
    let ([down, right], scale) = (transform.steps(fmr), transform.scale(factor));
    output.indices().try_for_each(|at| {
        let tile = |h, w| value.get(&[h, w, at[1] / down, at[2] / right, at[0], at[3]]);
        let (within, old) = ([at[1] % down, at[2] % right], output.get(&at)?);
        let new = match scale {
            Some(scale) => scale * transform.element(within, None, tile)? + old,
            None => transform.element(within, Some(old), tile)?,
        };
        output.set(&at, new)
    })
}
