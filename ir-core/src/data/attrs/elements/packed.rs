//! Dense numbers as MLIR stores them, which hexadecimal text and bytecode show. Only integers of one
//! bit, which are eight to a byte, and those of no bits differ from [`DenseElementsAttr::bytes`].

use super::dense::{Layout, element_count};
use super::scalar::Encoding;
use super::{DenseBytes, DenseElementsAttr};
use crate::data::diagnostic::Result;
use crate::data::types::Type;
use crate::ensure;

fn has_bits(layout: Layout) -> bool {
    matches!(layout.encoding, Encoding::Int { width: 1, .. }) && !layout.is_complex
}

impl DenseElementsAttr {
    pub(crate) fn from_packed(ty: Type, mut bytes: Vec<u8>) -> Result<Self> {
        let (count, found) = (element_count(ty)?, bytes.len());
        match Layout::of(ty) {
            Some(layout) if has_bits(layout) && !matches!(*bytes, [0 | u8::MAX]) => {
                let expected = count.div_ceil(8);
                ensure!(
                    expected == found,
                    "{count} elements of one bit take {expected} bytes, but there are {found}"
                );
                bytes = (0..count).map(|bit| bytes[bit / 8] >> (bit % 8)).collect();
            }
            Some(layout) if layout.encoding.width() == 0 && found == 0 && count > 0 => {
                bytes = vec![0; layout.size()];
            }
            _ => {}
        }
        Self::from_bytes(ty, bytes)
    }

    /// The inverse of [`from_packed`](Self::from_packed), unless the elements are strings.
    pub(crate) fn packed(self) -> Option<DenseBytes> {
        let (bytes, layout) = (self.bytes()?, self.layout());
        let pack = |bits: &[u8]| bits.iter().rev().fold(0, |byte, bit| byte << 1 | bit);
        Some(match *bytes {
            _ if layout.encoding.width() == 0 => DenseBytes::owned(Vec::new()),
            [splat] if has_bits(layout) => DenseBytes::owned(vec![splat * u8::MAX]),
            _ if has_bits(layout) => DenseBytes::owned(bytes.chunks(8).map(pack).collect()),
            _ => bytes,
        })
    }
}
