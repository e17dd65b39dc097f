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

    /// `factor` for each side that is transformed, unless that makes 1.
    pub fn scale(&self, factor: f64) -> Option<Float> {
        let scale: f64 = self.is_applied.iter().map(|&it| if it { factor } else { 1.0 }).product();
        (scale != 1.0).then(|| Float::from_f64(self.format, scale))
    }

    /// One element of the transformed `tile`. The last sum starts from `start`.
    pub fn element(
        &self,
        [row, column]: [i64; 2],
        start: Option<Float>,
        tile: impl Fn(i64, i64) -> Result<Float>,
    ) -> Result<Float> {
        match self.is_applied {
            [true, true] => self.dot(column, start, |w| self.dot(row, None, |h| tile(h, w))),
            [true, false] => self.dot(row, start, |h| tile(h, 0)),
            [false, true] => self.dot(column, start, |w| tile(0, w)),
            [false, false] => tile(0, 0).map(|only| start.map_or(only, |start| start + only)),
        }
    }

    fn dot(
        &self,
        row: i64,
        start: Option<Float>,
        element: impl Fn(i64) -> Result<Float>,
    ) -> Result<Float> {
        let Matrix(rows, divisor) = self.matrix;
        let Some(entries) = rows.get(row as usize) else {
            bail!("has tiles of more than {} elements to a side", rows.len());
        };
        (0..).zip(*entries).try_fold(
            start.unwrap_or(Float::zero(self.format)),
            |sum, (at, &entry)| {
                Ok(sum + Float::from_f64(self.format, f64::from(entry) / divisor) * element(at)?)
            },
        )
    }
}
