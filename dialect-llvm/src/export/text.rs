//! The output, and how names and strings are spelled in it.

use std::fmt::{self, Display, Write as _};
use std::io;

use ir_core::prelude::*;

/// Bytes that stand in the text as the contents of a string, `repeats` times over.
pub(super) struct Raw {
    pub bytes: Box<dyn AsRef<[u8]> + Send + Sync>,
    pub repeats: u64,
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
        const CHUNK: usize = 1 << 16;
        let (mut written, mut buffer) = (0, Vec::new());
        for (offset, raw) in &self.raw {
            out.write_all(&self.text.as_bytes()[written..*offset])?;
            written = *offset;
            for chunk in (0..raw.repeats).flat_map(|_| (*raw.bytes).as_ref().chunks(CHUNK)) {
                chunk.iter().for_each(|&byte| buffer.extend_from_slice(&escape(byte)));
                if buffer.len() >= CHUNK {
                    out.write_all(&buffer)?;
                    buffer.clear();
                }
            }
            out.write_all(&std::mem::take(&mut buffer))?;
        }
        out.write_all(&self.text.as_bytes()[written..])
    }
}

fn escape(byte: u8) -> [u8; 3] {
    const DIGITS: &[u8; 16] = b"0123456789ABCDEF";
    [b'\\', DIGITS[usize::from(byte >> 4)], DIGITS[usize::from(byte & 15)]]
}

/// A string in quotes.
pub(super) struct Quoted<B>(pub B);

impl<B: AsRef<[u8]>> Display for Quoted<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for &byte in self.0.as_ref() {
            if matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\') {
                f.write_char(byte.into())?;
            } else {
                escape(byte).into_iter().try_for_each(|it| f.write_char(it.into()))?;
            }
        }
        f.write_char('"')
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
