//! Bytes as pairs of hexadecimal digits, through a vectorized codec.

use std::io::{self, Write};

/// As much as stays in the cache.
const PIECE: usize = 64 << 10;

/// The bytes that `digits`, which have no `0x`, stand for.
pub(crate) fn decode(digits: impl AsRef<[u8]>) -> Option<Vec<u8>> {
    // The codec would skip a prefix.
    const_hex::decode(&digits).ok().filter(|bytes| bytes.len() * 2 == digits.as_ref().len())
}

/// Whether [`decode`] would take `digits`.
pub(crate) fn is_valid(digits: &str) -> bool {
    digits.len().is_multiple_of(2) && const_hex::check_raw(digits)
}

/// Writes upper-case digits.
pub(crate) fn write(out: &mut (impl Write + ?Sized), bytes: &[u8]) -> io::Result<()> {
    let mut buffer = vec![0; 2 * bytes.len().min(PIECE)];
    bytes.chunks(PIECE).try_for_each(|piece| {
        let digits = &mut buffer[..2 * piece.len()];
        const_hex::encode_to_slice_upper(piece, digits).map_err(io::Error::other)?;
        out.write_all(digits)
    })
}

/// Writes `digits` in upper case.
pub(crate) fn copy(out: &mut impl Write, digits: &[u8]) -> io::Result<()> {
    digits.chunks(2 * PIECE).try_for_each(|piece| out.write_all(&piece.to_ascii_uppercase()))
}
