//! What `printMemrefF32`, `verifyMemRefF32` and their kin write, wherever the elements are stored.

use std::fmt::{self, Display};
use std::io::Write;

use super::general_float;
use crate::data::diagnostic::Result;
use crate::eval::indices;

/// The kind of element that a function of the runner library is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum ElementKind {
    I8,
    I16,
    I32,
    I64,
    Index,
    F16,
    BF16,
    F32,
    F64,
    /// `complex<f32>`
    C32,
    /// `complex<f64>`
    C64,
    /// `vector<4x4xf32>`. Its print function takes a memref of rank 2.
    Vector4x4,
}

impl ElementKind {
    /// All of them.
    pub const ALL: [Self; 12] = {
        use ElementKind::*;
        [I8, I16, I32, I64, Index, F16, BF16, F32, F64, C32, C64, Vector4x4]
    };

    /// What the names of its functions end in.
    pub fn suffix(self) -> String {
        match self {
            Self::Index => "Ind".into(),
            Self::Vector4x4 => "Vector4x4xf32".into(),
            _ => format!("{self:?}"),
        }
    }
}

/// An element, as the runner library sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Element {
    /// An `i8`, which is written as that byte.
    Char(u8),
    /// A wider integer.
    Signed(i64),
    /// An `index`.
    Unsigned(u64),
    /// An `f16` or `bf16`.
    Half(f32),
    /// An `f32`.
    F32(f32),
    /// An `f64`.
    F64(f64),
    /// The real and the imaginary part.
    Complex(f64, f64),
    /// A `vector<4x4xf32>`, row by row.
    Vector4x4([f32; 16]),
}

impl Element {
    fn write(self, out: &mut dyn Write) -> std::io::Result<()> {
        match self {
            Self::Char(byte) => out.write_all(&[byte]),
            Self::Signed(value) => write!(out, "{value}"),
            Self::Unsigned(value) => write!(out, "{value}"),
            Self::Half(value) | Self::F32(value) => write!(out, "{}", general_float(value.into())),
            Self::F64(value) => write!(out, "{}", general_float(value)),
            Self::Complex(re, im) => write!(out, "({},{})", general_float(re), general_float(im)),
            Self::Vector4x4(lanes) => {
                for (before, row) in
                    ["(", ",   ", ",   ", ",  "].iter().zip(lanes.as_chunks::<4>().0)
                {
                    let [a, b, c, d] = row.map(|lane| general_float(lane.into()));
                    write!(out, "{before}({a}, {b}, {c}, {d})")?;
                }
                write!(out, ")")
            }
        }
    }

    /// An `f32` or `f64` must be finite, and may be off by a small part of what is expected.
    fn matches(self, expected: Self) -> bool {
        match (self, expected) {
            (Self::F32(a), Self::F32(b)) => b.is_finite() && (a - b).abs() <= 1e-6 * b.abs(),
            (Self::F64(a), Self::F64(b)) => b.is_finite() && (a - b).abs() <= 1e-12 * b.abs(),
            _ => self == expected,
        }
    }
}

/// Where the elements of a memref are.
#[derive(Clone, Copy, Debug)]
pub struct Descriptor<'a> {
    /// The address from which the offset counts.
    pub address: u64,
    /// How many elements lie before the first.
    pub offset: i64,
    /// The size of each dimension.
    pub sizes: &'a [i64],
    /// How many elements apart the neighbours in each dimension are.
    pub strides: &'a [i64],
}

impl Descriptor<'_> {
    /// How many elements after the address the one at `index` is.
    pub fn position(self, index: &[i64]) -> i64 {
        let steps =
            index.iter().zip(self.strides).map(|(index, &stride)| index.wrapping_mul(stride));
        steps.fold(self.offset, i64::wrapping_add)
    }
}

impl Display for Descriptor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { address, offset, sizes, strides } = self;
        write!(f, "base@ = {address:#x} rank = {} offset = {offset} ", sizes.len())?;
        write!(f, "sizes = {sizes:?} strides = {strides:?}")
    }
}

/// Writes what `printMemrefShapeF32` and its kin do.
pub fn write_shape(out: &mut dyn Write, memref: Descriptor<'_>) -> Result {
    Ok(writeln!(out, "Unranked Memref {memref}")?)
}

/// Writes what `printMemrefF32` and its kin do, or with `is_ranked` what `printMemref2dF32` and its kin
/// do. `read` gives the element at an index.
///
/// An empty memref has only brackets, where MLIR prints what lies outside of it.
pub fn write_memref(
    out: &mut dyn Write,
    memref: Descriptor<'_>,
    is_ranked: bool,
    mut read: impl FnMut(&[i64]) -> Result<Element>,
) -> Result {
    let (rank, title) = (memref.sizes.len(), if is_ranked { "Memref" } else { "Unranked Memref" });
    write!(out, "{title} {memref} data = \n{}", "[".repeat(rank.max(1)))?;
    for index in indices(memref.sizes) {
        match index.iter().rev().position(|&it| it != 0) {
            None => {}
            Some(0) => write!(out, ", {}", " ".repeat(rank))?,
            Some(ended) => {
                let (close, indent) = ("]".repeat(ended), " ".repeat(rank - ended));
                write!(out, "{close}, \n{indent}{}", "[".repeat(ended))?;
            }
        }
        read(&index)?.write(out)?;
    }
    Ok(writeln!(out, "{}", "]".repeat(rank.max(1)))?)
}

/// What `verifyMemRefF32` and its kin return for an actual and an expected memref: how many elements
/// differ, or -1 if the layouts do. `read` gives the two elements at an index. The first differences go
/// to `report`, which for those functions is standard error.
pub fn count_mismatches(
    report: &mut dyn Write,
    [actual, expected]: [Descriptor<'_>; 2],
    mut read: impl FnMut(&[i64]) -> Result<[Element; 2]>,
) -> Result<i64> {
    const MOST_REPORTS: i64 = 10;
    let [ours, theirs] = [actual, expected].map(|it| (it.offset, it.sizes, it.strides));
    if ours != theirs {
        write!(report, "{actual}{expected}")?;
        return Ok(-1);
    }
    let mut count = 0;
    for index in indices(actual.sizes) {
        let [found, wanted] = read(&index)?;
        if found.matches(wanted) {
            continue;
        }
        count += 1;
        if count <= MOST_REPORTS {
            found.write(report)?;
            write!(report, " != ")?;
            wanted.write(report)?;
            writeln!(report, " offset = {}", actual.position(&index))?;
        }
    }
    Ok(count)
}
