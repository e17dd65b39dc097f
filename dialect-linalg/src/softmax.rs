//! `linalg.softmax`, which takes several loop nests and so is not structured.

use ir_core::Rounding;
use ir_core::eval::{Indices, indices};
use ir_core::prelude::*;

use crate::Linalg;
use crate::canonicalize::{behind_cast, retype};
use crate::syntax::ArrowResults;

/// The exponentials of `input`, scaled so that they add up to one along `dimension`.
#[op(
    dialect = Linalg,
    format = "attr-dict `dimension` `(` $dimension `)` `ins` `(` $input `:` type($input) `)` \
              `outs` `(` $output `:` type($output) `)` `` custom<ArrowResults>(type($result))",
    verify = Softmax::verify_dimension,
    evaluate = softmax(input, output, dimension),
    canonicalize(Softmax::skip_casts),
)]
pub struct Softmax {
    #[operand(read, same_shape = output, same_element = output)]
    input: Shaped,
    #[operand(overwrite)]
    output: Or<Tensor, AnyMemRef>,
    #[attr]
    dimension: i64,
    #[result(in_place_of = output)]
    result: Vec<RankedTensor>,
}

impl Softmax {
    fn verify_dimension(self, ir: &Ir) -> Result {
        let rank = self.input_type(ir).rank().unwrap_or(0);
        crate::shape::verify_distinct_dims("dimension", &[self.dimension(ir)], rank)
    }

    fn skip_casts(self, rw: &mut Rewriter) -> Option<()> {
        let operands = [self.input(rw), self.output(rw)].map(|it| behind_cast(it, rw));
        let types = operands.map(|it| it.ty(rw));
        types[0].has_compatible_shape(types[1]).then(|| retype(*self, rw, &operands, &types))?
    }
}

fn softmax(input: Elements, output: Elements, dimension: i64) -> Result {
    let (dim, sizes) = (dimension as usize, input.sizes());
    ensure!(
        sizes == output.sizes(),
        "has operands of the sizes {sizes:?} and {:?}",
        output.sizes()
    );
    let mut rows = Indices::from_slice(sizes);
    rows[dim] = rows[dim].min(1);
    for mut index in indices(&rows) {
        let (mut row, mut poison) = (Vec::new(), None);
        for position in 0..sizes[dim] {
            index[dim] = position;
            match input.get(&index)? {
                Datum::Float(number) => row.push(number),
                datum @ Datum::Poison(_) => poison = Some(datum),
                _ => bail!("needs floats, found {}", input.element()),
            }
        }
        normalize(&mut row);
        for position in 0..sizes[dim] {
            index[dim] = position;
            let number = || Datum::Float(row[position as usize]);
            output.set(&index, poison.clone().unwrap_or_else(number))?;
        }
    }
    Ok(())
}

/// The greatest is taken off first, so that no exponential overflows.
fn normalize(row: &mut [Float]) -> Option<()> {
    let greatest = row.iter().copied().reduce(Float::max_number)?;
    for number in row.iter_mut() {
        let (power, format) = (*number - greatest, number.format());
        *number = match format.width() {
            ..=32 => Float::from(power.to_f32().exp()),
            _ => Float::from(power.to_f64().exp()),
        }
        .convert(format, Rounding::NearestEven);
    }
    let sum = row.iter().copied().reduce(|sum, number| number + sum)?;
    row.iter_mut().for_each(|number| *number = *number / sum);
    Some(())
}
