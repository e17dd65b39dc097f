//! Bytes that are being written. Large data is not copied, but goes straight to the output.

use std::io::{self, Read, Write};

use crate::bytecode::format::{PADDING, section};

/// Appends the primitives of the format.
pub(super) trait Put {
    /// An unsigned number. The zeros at the low end of its first byte count the bytes that follow.
    fn number(&mut self, value: u64);

    #[inline]
    fn count(&mut self, value: usize) {
        self.number(value as u64);
    }

    /// A number with a flag in its lowest bit.
    #[inline]
    fn flagged(&mut self, value: u64, flag: bool) {
        self.number(value << 1 | u64::from(flag));
    }

    /// Like [`flagged`](Self::flagged), in a version that `has_flag`.
    #[inline]
    fn flagged_if(&mut self, has_flag: bool, value: u64, flag: bool) {
        if has_flag { self.flagged(value, flag) } else { self.number(value) }
    }

    fn signed(&mut self, value: i64) {
        self.number((value << 1 ^ value >> 63).cast_unsigned());
    }
}

impl Put for Vec<u8> {
    #[inline(always)]
    fn number(&mut self, value: u64) {
        match value {
            ..0x80 => self.push((value as u8) << 1 | 1),
            0x80..0x4000 => self.extend_from_slice(&((value as u16) << 2 | 2).to_le_bytes()),
            _ => long_number(self, value),
        }
    }
}

fn long_number(out: &mut Vec<u8>, value: u64) {
    let more = value.ilog2() as usize / 7;
    if more > 7 {
        out.push(0);
        return out.extend_from_slice(&value.to_le_bytes());
    }
    let end = out.len() + 1 + more;
    out.extend_from_slice(&((value << 1 | 1) << more).to_le_bytes());
    out.truncate(end);
}

/// How many open bytes [`Buffer::make_room`] allows.
const PIECE: usize = 64 << 10;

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

    /// Closes the open bytes if they are many, so that they need not be moved to grow.
    #[inline]
    pub fn make_room(&mut self) {
        if self.bytes.len() >= PIECE - PIECE / 16 {
            self.add(0, []);
            self.bytes.reserve(PIECE);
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
        if !other.pieces.is_empty() {
            self.add(other.closed, other.pieces);
        }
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
