//! The matrices of Winograd's algorithms, and how one transforms a tile.

use ir_core::FloatFormat;
use ir_core::prelude::*;

use super::WinogradFmr;

/// Rows of integers, and what all of them are divided by.
pub(super) struct Matrix(&'static [&'static [i8]], f64);

#[rustfmt::skip]
impl WinogradFmr {
    pub(super) fn filter_matrix(self) -> Matrix {
        match self {
            Self::F2x3 => Matrix(&[&[-2, 0, 0], &[1, -1, 1], &[1, 1, 1], &[0, 0, 2]], 2.0),
            Self::F4x3 => Matrix(&[&[12, 0, 0], &[-4, 4, -4], &[-4, -4, -4],
                                   &[1, -2, 4], &[1, 2, 4], &[0, 0, 12]], 12.0),
            Self::F2x5 => Matrix(&[&[60, 0, 0, 0, 0], &[10, -10, 10, -10, 10], &[-10, -10, -10, -10, -10],
                                   &[-16, 8, -4, 2, -1], &[1, 2, 4, 8, 16], &[0, 0, 0, 0, 60]], 60.0),
        }
    }

    pub(super) fn input_matrix(self) -> Matrix {
        match self {
            Self::F2x3 => Matrix(&[&[-1, 0, 1, 0], &[0, -1, 1, 0], &[0, 1, 1, 0], &[0, -1, 0, 1]], 1.0),
            Self::F4x3 => Matrix(&[&[4, 0, -5, 0, 1, 0], &[0, 4, -4, -1, 1, 0], &[0, -4, -4, 1, 1, 0],
                                   &[0, 4, -2, -4, 2, 0], &[0, -4, -2, 4, 2, 0], &[0, 4, 0, -5, 0, 1]], 16.0),
            Self::F2x5 => Matrix(&[&[2, 3, -4, -3, 2, 0], &[0, 2, 1, -5, 2, 0], &[0, -2, -5, -1, 2, 0],
                                   &[0, 4, -2, -4, 2, 0], &[0, -2, -4, 2, 4, 0], &[0, 2, 3, -4, -3, 2]], 16.0),
        }
    }

    /// It comes with the factor that makes up for the scale of the other two.
    pub(super) fn output_matrix(self) -> (Matrix, f64) {
        match self {
            Self::F2x3 => (Matrix(&[&[1, 1, 1, 0], &[0, -1, 1, 1]], 1.0), 1.0),
            Self::F4x3 => (Matrix(&[&[1, 2, 2, 1, 1, 0], &[0, -2, 2, -2, 2, 0],
                                    &[0, 2, 2, 4, 4, 0], &[0, -2, 2, -8, 8, 4]], 8.0), 32.0),
            Self::F2x5 => (Matrix(&[&[1, 2, 2, 4, 2, 0], &[0, -2, 2, -2, 4, 1]], 2.0), 16.0),
        }
    }
}

/// Multiplies a tile by a matrix from the left, and by its transpose from the right. A side of the
/// tile that has size 1 is left as it is.
pub(super) struct Transform {
    matrix: Matrix,
    is_applied: [bool; 2],
    format: FloatFormat,
}

impl Transform {
    /// `sizes` starts with those of a tile.
    pub fn new(matrix: Matrix, sizes: &[i64], element: Type) -> Result<Self> {
        let Some(float) = element.cast::<FloatType>() else {
            bail!("needs floats, found {element}")
        };
        Ok(Self { matrix, is_applied: [sizes[0] != 1, sizes[1] != 1], format: float.format() })
    }

    /// How far apart the tiles are in an image.
    pub fn steps(&self, fmr: WinogradFmr) -> [i64; 2] {
        self.is_applied.map(|is_applied| if is_applied { fmr.sizes().0 } else { 1 })
    }

    /// What a transformed tile is multiplied by before it is added to something: `factor` for each
    /// side that is transformed. `None` if the last sum can start from that something instead.
    pub fn scale(&self, factor: f64) -> Option<Float> {
        let scale: f64 = self.is_applied.iter().map(|&it| if it { factor } else { 1.0 }).product();
        (scale != 1.0 || self.is_applied == [false; 2]).then(|| Float::from_f64(self.format, scale))
    }

    /// The entries of one row of the matrix.
    pub fn row(&self, row: usize) -> Option<impl Iterator<Item = Float>> {
        let Matrix(rows, divisor) = self.matrix;
        Some(
            rows.get(row)?
                .iter()
                .map(move |&it| Float::from_f64(self.format, f64::from(it) / divisor)),
        )
    }

    /// The positions in a tile, column by column.
    pub fn positions(&self) -> impl Iterator<Item = [i64; 2]> + use<> {
        let [height, width] =
            self.is_applied.map(|it| if it { self.matrix.0[0].len() as i64 } else { 1 });
        (0..width).flat_map(move |w| (0..height).map(move |h| [h, w]))
    }

    /// One element of the transform of `tile`, which has the elements at the [positions](Self::positions).
    /// `dot` adds up the products of some numbers with the element's row of the matrix, for a side.
    /// The last sum starts from `start`, and the others from `zero`.
    pub fn apply<T: Copy>(
        &self,
        tile: &[T],
        [zero, start]: [T; 2],
        mut dot: impl FnMut(usize, T, &[T]) -> T,
    ) -> T {
        match self.is_applied {
            [true, true] => {
                let columns =
                    tile.chunks(self.matrix.0[0].len()).map(|column| dot(0, zero, column));
                let row = Vec::from_iter(columns);
                dot(1, start, &row)
            }
            [true, false] => dot(0, start, tile),
            [false, true] => dot(1, start, tile),
            [false, false] => tile[0],
        }
    }

    /// The same on numbers, for the element `at` a row and a column.
    pub fn element(
        &self,
        at: [i64; 2],
        start: Option<Float>,
        tile: impl Fn(i64, i64) -> Result<Float>,
    ) -> Result<Float> {
        let (zero, most) = (Float::zero(self.format), self.matrix.0.len());
        ensure!(
            at.iter().all(|&it| it < most as i64),
            "has tiles of more than {most} elements to a side"
        );
        let tile: Vec<Float> = self.positions().map(|[h, w]| tile(h, w)).collect::<Result<_>>()?;
        Ok(self.apply(&tile, [zero, start.unwrap_or(zero)], |side, start, numbers| {
            let entries = self.row(at[side] as usize).into_iter().flatten();
            entries.zip(numbers).fold(start, |sum, (entry, &number)| sum + entry * number)
        }))
    }
}
