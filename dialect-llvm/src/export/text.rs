//! The output, and how names and strings are spelled in it.

use std::fmt::{self, Display, Write as _};
use std::io;

use ir_core::prelude::*;

/// Bytes that stand in the text as the contents of a string, `repeats` times over.
pub(super) struct Raw {
    pub bytes: Box<dyn AsRef<[u8]> + Send + Sync>,
    pub repeats: u64,
}

impl Raw {
    fn write_to(&self, out: &mut dyn io::Write) -> io::Result<()> {
        const CHUNK: usize = 1 << 15;
        let bytes = (*self.bytes).as_ref();
        if self.repeats == 1 {
            return bytes.chunks(CHUNK).try_for_each(|chunk| out.write_all(&escaped(chunk)));
        }
        let (element, batch) = (escaped(bytes), self.repeats.min(CHUNK as u64));
        let text = element.repeat(batch as usize);
        (0..self.repeats / batch).try_for_each(|_| out.write_all(&text))?;
        out.write_all(&text[..(self.repeats % batch) as usize * element.len()])
    }
}

#[derive(Default)]
pub(super) struct Text {
    text: String,
    /// Each with its offset in `text`.
    raw: Vec<(usize, Raw)>,
}

impl Text {
    pub fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    /// Serves `write!`, which then cannot fail.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments<'_>) {
        self.text.write_fmt(arguments).expect("a string takes any text");
    }

    pub fn push_raw(&mut self, raw: Raw) {
        self.raw.push((self.text.len(), raw));
    }

    pub fn write_to(&self, out: &mut dyn io::Write) -> io::Result<()> {
        let mut written = 0;
        for (offset, raw) in &self.raw {
            out.write_all(&self.text.as_bytes()[written..*offset])?;
            raw.write_to(out)?;
            written = *offset;
        }
        out.write_all(&self.text.as_bytes()[written..])
    }
}

/// For each byte, its text in a string, and in the last place the length of that.
static SPELLINGS: [[u8; 4]; 256] = {
    const DIGITS: &[u8; 16] = b"0123456789ABCDEF";
    let (mut table, mut byte) = ([[0; 4]; 256], 0);
    while byte < 256 {
        table[byte] = match byte as u8 {
            plain @ (b' ' | b'!' | b'#'..=b'[' | b']'..=b'~') => [plain, 0, 0, 1],
            _ => [b'\\', DIGITS[byte >> 4], DIGITS[byte & 15], 3],
        };
        byte += 1;
    }
    table
};

/// The ASCII text of `bytes` in a string. The loop has no branch on the data, which for weights is random.
fn escaped(bytes: &[u8]) -> Vec<u8> {
    let (mut text, mut end) = (vec![0; 3 * bytes.len() + 1], 0);
    for &byte in bytes {
        let spelling = &SPELLINGS[usize::from(byte)];
        text[end..end + 4].copy_from_slice(spelling);
        end += usize::from(spelling[3]);
    }
    text.truncate(end);
    text
}

/// A string in quotes.
pub(super) struct Quoted<B>(pub B);

impl<B: AsRef<[u8]>> Display for Quoted<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", String::from_utf8_lossy(&escaped(self.0.as_ref())))
    }
}

/// A name, to stand after `@` or `%`.
pub(super) struct Identifier(pub StringAttr);

impl Identifier {
    /// `name`, if LLVM allows it.
    pub fn new(name: StringAttr) -> Result<Self> {
        let is_valid = !name.as_bytes().is_empty() && !name.as_bytes().contains(&0);
        ensure!(is_valid, "a name in LLVM IR is not empty and has no zero byte, found {name}");
        Ok(Self(name))
    }
}

impl Display for Identifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes = self.0.as_bytes();
        let is_plain = bytes.iter().all(|it| it.is_ascii_alphanumeric() || b"_.$".contains(it))
            && bytes.first().is_some_and(|it| !it.is_ascii_digit());
        if is_plain { f.write_str(self.0.as_str()) } else { Quoted(bytes).fmt(f) }
    }
}

/// The items, with commas between them.
pub(super) fn commas<T: Display>(items: impl IntoIterator<Item = T> + Clone) -> impl Display {
    fmt::from_fn(move |f| {
        items.clone().into_iter().enumerate().try_for_each(|(index, item)| {
            f.write_str(if index == 0 { "" } else { ", " })?;
            item.fmt(f)
        })
    })
}

/// `text` if `condition` holds, and else nothing.
pub(super) fn when(condition: bool, text: &str) -> &str {
    if condition { text } else { "" }
}

/// `before`, the value and `after` if there is a value, and else nothing.
pub(super) fn around(before: &str, value: Option<impl Display>, after: &str) -> impl Display {
    fmt::from_fn(move |f| value.iter().try_for_each(|it| write!(f, "{before}{it}{after}")))
}

/// The alignment, unless it is that of the type.
pub(super) fn explicit(alignment: Option<i64>) -> Option<i64> {
    alignment.filter(|&bytes| bytes != 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn raw_bytes_are_written_whole_across_chunks() {
        let written = |bytes: Vec<u8>, repeats| {
            let mut out = Vec::new();
            Raw { bytes: Box::new(bytes), repeats }.write_to(&mut out).unwrap();
            String::from_utf8(out).unwrap()
        };
        let (bytes, text) = (b"a\"\\\xFF\0", r"a\22\5C\FF\00");
        for count in [1, 2, 1 << 15, 70_001] {
            assert_eq!(written(bytes.to_vec(), count as u64), text.repeat(count));
            assert_eq!(written(bytes.repeat(count), 1), text.repeat(count));
        }
    }
}
