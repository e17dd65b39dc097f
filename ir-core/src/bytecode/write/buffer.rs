//! Bytes that are being written. Large data is not copied, but goes straight to the output.

use std::io::{self, Read, Write};

use crate::bytecode::format::{PADDING, section};

/// Appends the primitives of the format.
pub(super) trait Put {
    /// An unsigned number. The zeros at the low end of its first byte count the bytes that follow.
    fn number(&mut self, value: u64);

    fn count(&mut self, value: usize) {
        self.number(value as u64);
    }

    /// A number with a flag in its lowest bit.
    fn flagged(&mut self, value: u64, flag: bool) {
        self.number(value << 1 | u64::from(flag));
    }

    /// Like [`flagged`](Self::flagged), in a version that `has_flag`.
    fn flagged_if(&mut self, has_flag: bool, value: u64, flag: bool) {
        if has_flag { self.flagged(value, flag) } else { self.number(value) }
    }

    fn signed(&mut self, value: i64) {
        self.number((value << 1 ^ value >> 63).cast_unsigned());
    }
}

impl Put for Vec<u8> {
    #[inline]
    fn number(&mut self, value: u64) {
        if value < 0x80 {
            return self.push((value as u8) << 1 | 1);
        }
        let length = (u64::BITS - value.leading_zeros()).div_ceil(7) as usize;
        if length > 8 {
            self.push(0);
            return self.extend(value.to_le_bytes());
        }
        let end = self.len() + length;
        self.extend(((value << 1 | 1) << (length - 1)).to_le_bytes());
        self.truncate(end);
    }
}

enum Piece {
    Data(Box<dyn AsRef<[u8]> + Send + Sync>),
    /// One byte, this many times.
    Run(u8, usize),
}

/// A list of pieces, and after them the bytes that are still open.
#[derive(Default)]
pub(super) struct Buffer {
    pieces: Vec<Piece>,
    /// The sum of the lengths of the pieces.
    closed: usize,
    pub bytes: Vec<u8>,
}

impl From<Vec<u8>> for Buffer {
    fn from(bytes: Vec<u8>) -> Self {
        Self { bytes, ..Self::default() }
    }
}

impl Buffer {
    #[inline]
    pub fn len(&self) -> usize {
        self.closed + self.bytes.len()
    }

    /// Adds `data`, and copies it only if it is short.
    pub fn share(&mut self, data: impl AsRef<[u8]> + Send + Sync + 'static) {
        match data.as_ref() {
            short if short.len() < 4 << 10 => self.bytes.extend(short),
            long => self.add(long.len(), [Piece::Data(Box::new(data))]),
        }
    }

    pub fn repeat(&mut self, byte: u8, count: usize) {
        if count > 0 {
            self.add(count, [Piece::Run(byte, count)]);
        }
    }

    /// Pads up to a multiple of `alignment`, from the start of the buffer.
    pub fn align(&mut self, alignment: usize) {
        self.repeat(PADDING, self.len().next_multiple_of(alignment) - self.len());
    }

    pub fn append(&mut self, other: Self) {
        self.add(other.closed, other.pieces);
        self.share(other.bytes);
    }

    /// Adds a section that starts at a multiple of `alignment`.
    pub fn section(&mut self, id: u8, contents: impl Into<Self>, alignment: usize) {
        let contents = contents.into();
        self.bytes.push(if alignment > 1 { id | section::IS_ALIGNED } else { id });
        self.bytes.count(contents.len());
        if alignment > 1 {
            self.bytes.count(alignment);
            self.align(alignment);
        }
        self.append(contents);
    }

    fn add(&mut self, length: usize, pieces: impl IntoIterator<Item = Piece>) {
        self.closed += self.bytes.len() + length;
        self.pieces.push(Piece::Data(Box::new(std::mem::take(&mut self.bytes))));
        self.pieces.extend(pieces);
    }

    pub fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
        for piece in &self.pieces {
            match *piece {
                Piece::Data(ref data) => out.write_all((**data).as_ref())?,
                Piece::Run(byte, count) => {
                    _ = io::copy(&mut io::repeat(byte).take(count as u64), out)?
                }
            }
        }
        out.write_all(&self.bytes)
    }
}
