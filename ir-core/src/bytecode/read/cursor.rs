//! Takes numbers, bytes and sections from a part of the file.

use crate::bytecode::format::{PADDING, section};
use crate::data::diagnostic::{Error, Result};
use crate::data::location::Location;
use crate::ensure;

/// What is left of a part of the file. Its errors have no place until [`locate`](Self::locate)
/// gives them one.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    /// The file from its start to the end of the part.
    bytes: &'a [u8],
    position: usize,
    file: Location,
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8], file: Location) -> Self {
        Self { bytes, position: 0, file }
    }

    /// The offset in the file.
    pub fn position(&self) -> usize {
        self.position
    }

    /// The same part, from another offset on.
    #[inline]
    pub fn at(&self, position: usize) -> Self {
        Self { position, ..*self }
    }

    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.position..]
    }

    pub fn is_empty(&self) -> bool {
        self.rest().is_empty()
    }

    /// Puts an error that has no place yet at the present offset.
    #[cold]
    pub fn locate(&self, error: Error) -> Error {
        if error.location == self.file {
            return error;
        }
        error.prefixed(format_args!("at byte {} of the bytecode: ", self.position)).at(self.file)
    }

    /// Reads all of the part with `read`.
    #[inline]
    pub fn whole<T>(mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let result = read(&mut self).and_then(|value| {
            ensure!(self.is_empty(), "{} bytes are left over", self.rest().len());
            Ok(value)
        });
        result.map_err(|error| self.locate(error))
    }

    #[inline]
    pub fn byte(&mut self) -> Result<u8> {
        let byte = *self.bytes.get(self.position).ok_or_else(ends_early)?;
        self.position += 1;
        Ok(byte)
    }

    pub fn bool(&mut self) -> Result<bool> {
        Ok(self.byte()? != 0)
    }

    #[inline]
    pub fn take(&mut self, length: u64) -> Result<&'a [u8]> {
        let taken = usize::try_from(length).ok().and_then(|length| self.rest().get(..length));
        taken.inspect(|it| self.position += it.len()).ok_or_else(ends_early)
    }

    /// The next `length` bytes, as a part of their own.
    #[inline]
    pub fn part(&mut self, length: u64) -> Result<Self> {
        let start = self.position;
        self.take(length)?;
        Ok(Self { bytes: &self.bytes[..self.position], ..self.at(start) })
    }

    /// An unsigned number. The zeros at the low end of its first byte count the bytes that follow.
    #[inline(always)]
    pub fn number(&mut self) -> Result<u64> {
        let first = self.byte()?;
        if first & 1 == 1 { Ok(u64::from(first >> 1)) } else { self.long_number(first) }
    }

    fn long_number(&mut self, first: u8) -> Result<u64> {
        if first & 2 == 2 {
            return Ok(u64::from(u16::from_le_bytes([first, self.byte()?]) >> 2));
        }
        let more = first.trailing_zeros();
        let high =
            self.take(more.into())?.iter().rev().fold(0, |high, &it| high << 8 | u64::from(it));
        Ok(if first == 0 { high } else { (high << 8 | u64::from(first)) >> (more + 1) })
    }

    #[inline]
    pub fn number_if(&mut self, is_there: bool) -> Result<Option<u64>> {
        if is_there { self.number().map(Some) } else { Ok(None) }
    }

    pub fn signed(&mut self) -> Result<i64> {
        let (magnitude, is_negative) = self.flagged()?;
        Ok(if is_negative { !magnitude } else { magnitude }.cast_signed())
    }

    /// A number with a flag in its lowest bit.
    #[inline]
    pub fn flagged(&mut self) -> Result<(u64, bool)> {
        self.number().map(|number| (number >> 1, number & 1 == 1))
    }

    /// Like [`flagged`](Self::flagged), in a version that `has_flag`.
    pub fn flagged_if(&mut self, has_flag: bool, otherwise: bool) -> Result<(u64, bool)> {
        if has_flag { self.flagged() } else { Ok((self.number()?, otherwise)) }
    }

    /// A count, and that many items. Each takes a byte or more, so a wrong count soon fails.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.number()?).map(|_| item(self)).collect()
    }

    /// A length, and that many bytes.
    pub fn blob(&mut self) -> Result<&'a [u8]> {
        let length = self.number()?;
        self.take(length)
    }

    /// Skips the padding up to a multiple of `alignment`.
    pub fn align(&mut self, alignment: u64) -> Result {
        ensure!(alignment.is_power_of_two(), "an alignment of {alignment} is no power of two");
        let padding = self.take((self.position as u64).wrapping_neg() & (alignment - 1))?;
        ensure!(padding.iter().all(|&byte| byte == PADDING), "expected padding");
        Ok(())
    }

    /// The id and the contents of a section.
    pub fn any_section(&mut self) -> Result<(u8, Self)> {
        let (id, length) = (self.byte()?, self.number()?);
        if id & section::IS_ALIGNED != 0 {
            let alignment = self.number()?;
            self.align(alignment)?;
        }
        Ok((id & !section::IS_ALIGNED, self.part(length)?))
    }

    pub fn section(&mut self, expected: u8) -> Result<Self> {
        let (id, contents) = self.any_section()?;
        ensure!(id == expected, "expected section {expected}, but found section {id}");
        Ok(contents)
    }
}

#[cold]
fn ends_early() -> Error {
    Error::new("the data ends too early")
}

/// The item at `index` of a table of `noun`s.
#[inline]
pub(super) fn item<'t, T>(table: &'t [T], index: u64, noun: &str) -> Result<&'t T> {
    let found = usize::try_from(index).ok().and_then(|index| table.get(index));
    found.ok_or_else(|| no_such(noun, index))
}

#[cold]
pub(super) fn no_such(noun: &str, index: u64) -> Error {
    Error::new(format!("there is no {noun} number {index}"))
}
