//! Where a declarative format puts spaces.

/// What the elements of a format so far ask of the next one.
pub(crate) struct Spacing {
    pub wants_space: bool,
    pub after_punctuation: bool,
}

impl Spacing {
    /// After the name of an op, a type or an attribute.
    pub const START: Self = Self { wants_space: true, after_punctuation: false };
    /// Where the format says itself what white space there is.
    pub const SETTLED: Self = Self { wants_space: false, after_punctuation: true };

    /// Notes a keyword or punctuation, and tells whether a space goes before it.
    pub fn literal(&mut self, text: &str) -> bool {
        let clings = if self.after_punctuation { ">)}]," } else { "<>(){}[]," };
        let space_before = self.wants_space && !(text.len() == 1 && clings.contains(text));
        self.wants_space = !matches!(text, "<" | "(" | "{" | "[");
        self.after_punctuation = !text.starts_with(|c: char| c == '_' || c.is_ascii_alphabetic());
        space_before
    }

    /// Notes any other element, and tells whether a space goes before it.
    pub fn value(&mut self) -> bool {
        let before = std::mem::replace(self, Self::START);
        before.wants_space || !before.after_punctuation
    }
}
