//! Bytes as pairs of hexadecimal digits, through a vectorized codec.

use std::io::{self, Write};

/// The bytes that `digits`, which have no `0x`, stand for.
pub(crate) fn decode(digits: &str) -> Option<Vec<u8>> {
    // The codec would skip a prefix.
    const_hex::decode(digits).ok().filter(|bytes| bytes.len() * 2 == digits.len())
}

/// Writes upper-case digits, in pieces that stay in the cache.
pub(crate) fn write(out: &mut (impl Write + ?Sized), bytes: &[u8]) -> io::Result<()> {
    const PIECE: usize = 64 << 10;
    let mut buffer = vec![0; 2 * bytes.len().min(PIECE)];
    bytes.chunks(PIECE).try_for_each(|piece| {
        let digits = &mut buffer[..2 * piece.len()];
        const_hex::encode_to_slice_upper(piece, digits).map_err(io::Error::other)?;
        out.write_all(digits)
    })
}
