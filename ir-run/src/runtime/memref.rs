//! Memref descriptors at run time: reading, copying and printing the buffers that they describe.

use std::io::Write;

use ir_core::eval::runner::general_float;
use ir_core::{Float, FloatFormat, Result, ensure};

use super::{Call, Word};

/// The highest rank that a descriptor may claim.
const MOST_DIMS: usize = 1 << 10;

/// The fields of a ranked descriptor.
#[derive(Clone)]
pub(crate) struct Strided {
    pub allocated: usize,
    aligned: usize,
    offset: i64,
    pub sizes: Vec<i64>,
    strides: Vec<i64>,
}

impl Strided {
    /// From its `3 + 2 * rank` fields.
    pub fn from_fields(fields: &[i64]) -> Self {
        let (sizes, strides) = fields[3..].split_at((fields.len() - 3) / 2);
        let (allocated, aligned) = (fields[0] as usize, fields[1] as usize);
        Self { allocated, aligned, offset: fields[2], sizes: sizes.into(), strides: strides.into() }
    }

    /// The descriptor at `address`.
    pub fn read(call: &Call<'_>, rank: usize, address: usize) -> Result<Self> {
        ensure!(rank <= MOST_DIMS, "a memref has rank {rank}, and the limit is {MOST_DIMS}");
        let fields = (0..3 + 2 * rank).map(|index| call.field(address, index));
        Ok(Self::from_fields(&fields.collect::<Result<Vec<_>>>()?))
    }

    /// The descriptor that the unranked one at `address` points to.
    pub fn read_unranked(call: &Call<'_>, address: usize) -> Result<Self> {
        Self::read(call, call.field(address, 0)? as usize, call.field(address, 1)? as usize)
    }

    fn address(&self, position: i64, element_size: usize) -> usize {
        self.aligned.wrapping_add((position as usize).wrapping_mul(element_size))
    }

    /// The elements in row-major order.
    pub fn to_bytes(&self, call: &Call<'_>, element_size: usize) -> Result<Vec<u8>> {
        let size = (self.sizes.iter())
            .try_fold(element_size, |size, &dim| size.checked_mul(dim.try_into().ok()?));
        let mut bytes = Vec::new();
        ensure!(
            size.is_some_and(|size| bytes.try_reserve_exact(size).is_ok()),
            "there is no memory for a buffer of shape {:?}",
            self.sizes
        );
        self.for_each_run(self, element_size, |from, _, size| {
            let start = bytes.len();
            bytes.resize(start + size, 0);
            call.read(from, &mut bytes[start..])
        })?;
        Ok(bytes)
    }

    pub(super) fn copy_to(&self, target: &Self, call: &Call<'_>, element_size: usize) -> Result {
        ensure!(
            self.sizes == target.sizes || !call.is_checked(),
            "this copies a buffer of shape {:?} to one of shape {:?}",
            self.sizes,
            target.sizes
        );
        self.for_each_run(target, element_size, |from, to, size| call.copy(to, from, size))
    }

    /// Visits the stretches that are contiguous in both buffers, as two addresses and a size in bytes.
    fn for_each_run(
        &self,
        other: &Self,
        element_size: usize,
        mut visit: impl FnMut(usize, usize, usize) -> Result,
    ) -> Result {
        if self.sizes.iter().any(|&size| size <= 0) {
            return Ok(());
        }
        let strides = self.strides.iter().zip(&other.strides);
        let mut dims: Vec<_> = self.sizes.iter().zip(strides).filter(|dim| *dim.0 > 1).collect();
        let mut run = 1i64;
        while let Some((size, _)) = dims.pop_if(|(_, strides)| *strides == (&run, &run)) {
            run = run.wrapping_mul(*size);
        }
        let size = (run as usize).wrapping_mul(element_size);
        let (mut index, mut from, mut to) = (vec![0; dims.len()], self.offset, other.offset);
        'runs: loop {
            visit(self.address(from, element_size), other.address(to, element_size), size)?;
            for (index, &(&size, (&own, &others))) in index.iter_mut().zip(&dims).rev() {
                let step = if *index + 1 < size { 1 } else { -*index };
                *index += step;
                from = from.wrapping_add(own.wrapping_mul(step));
                to = to.wrapping_add(others.wrapping_mul(step));
                if step == 1 {
                    continue 'runs;
                }
            }
            return Ok(());
        }
    }

    /// The line that MLIR prints about a memref, without its elements.
    pub(super) fn header(&self) -> String {
        let Self { aligned, offset, sizes, strides, .. } = self;
        let base = if *aligned == 0 { "0".into() } else { format!("{aligned:#x}") };
        let rank = sizes.len();
        format!(
            "Memref base@ = {base} rank = {rank} offset = {offset} sizes = {sizes:?} strides = {strides:?}"
        )
    }

    /// The elements, nested and spaced as MLIR prints them.
    pub fn elements(&self, call: &Call<'_>, element: Element) -> Result<Vec<u8>> {
        let bytes = self.to_bytes(call, element.size())?;
        let mut text = Vec::new();
        let sizes = if self.sizes.is_empty() { &[1][..] } else { &self.sizes };
        nest(&mut text, &bytes, sizes, 1, element);
        Ok(text)
    }
}

fn nest(text: &mut Vec<u8>, bytes: &[u8], sizes: &[i64], depth: usize, element: Element) {
    let [count, inner @ ..] = sizes else { return element.print(bytes, text) };
    text.push(b'[');
    for index in 0..*count as usize {
        if index > 0 {
            text.extend(if inner.is_empty() { ", " } else { ", \n" }.bytes());
            text.extend(std::iter::repeat_n(b' ', depth));
        }
        let size = bytes.len() / *count as usize;
        ir_core::stack::grow(|| {
            nest(text, &bytes[index * size..][..size], inner, depth + 1, element)
        });
    }
    text.push(b']');
}

/// How a number is stored and printed.
#[derive(Clone, Copy)]
pub(crate) enum Element {
    /// A byte, which MLIR's library prints as the character that it is.
    Character,
    Signed(u32),
    Unsigned(u32),
    Float(FloatFormat),
    Complex(FloatFormat),
}

impl Element {
    /// The element that a print function's name ends in.
    pub(super) fn from_suffix(suffix: &str) -> Option<Self> {
        Some(match suffix {
            "I8" => Self::Character,
            "I16" => Self::Signed(16),
            "I32" => Self::Signed(32),
            "I64" => Self::Signed(64),
            "Ind" => Self::Unsigned(64),
            "F16" => Self::Float(FloatFormat::F16),
            "BF16" => Self::Float(FloatFormat::BF16),
            "F32" => Self::Float(FloatFormat::F32),
            "F64" => Self::Float(FloatFormat::F64),
            "C32" => Self::Complex(FloatFormat::F32),
            "C64" => Self::Complex(FloatFormat::F64),
            _ => return None,
        })
    }

    fn size(self) -> usize {
        let width = match self {
            Self::Character => 8,
            Self::Signed(width) | Self::Unsigned(width) => width,
            Self::Float(format) => format.width(),
            Self::Complex(format) => 2 * format.width(),
        };
        width.div_ceil(8).next_power_of_two() as usize
    }

    fn print(self, bytes: &[u8], text: &mut Vec<u8>) {
        self.print_word(word(bytes), text);
    }

    pub fn print_word(self, bits: Word, text: &mut Vec<u8>) {
        let low = |bits: Word, width: u32| bits & Word::MAX >> (128 - width);
        let float = |format: FloatFormat, bits| {
            general_float(Float::from_bits(format, low(bits, format.width())).to_f64())
        };
        // Writing to a `Vec` cannot fail.
        let _ = match self {
            Self::Character => text.write_all(&[bits as u8]),
            Self::Signed(width) => {
                write!(text, "{}", (bits << (128 - width)) as i128 >> (128 - width))
            }
            Self::Unsigned(width) => write!(text, "{}", low(bits, width)),
            Self::Float(format) => write!(text, "{}", float(format, bits)),
            Self::Complex(format) => {
                write!(text, "({},{})", float(format, bits), float(format, bits >> format.width()))
            }
        };
    }
}

/// The number that is stored in up to 16 bytes.
#[inline]
pub(crate) fn word(bytes: &[u8]) -> Word {
    let mut all = [0; 16];
    all[..bytes.len()].copy_from_slice(bytes);
    Word::from_le_bytes(all)
}
