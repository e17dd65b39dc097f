//! The syntax of ODS's assembly format language, shared by ops, types and attributes.
//!
//! This module decides only whether a format is well formed. What its variables and directives
//! mean, and where each may stand, is for the macro that uses it.

mod lexer;
mod parser;
pub(crate) mod tokens;

use std::fmt::Display;
use std::ops::Range;

use darling::{Error, Result};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use crate::args::{Text, error_at};
use crate::docs::doc;

/// A parsed format.
pub(crate) struct Format {
    pub source: Source,
    pub elements: Vec<Element>,
}

impl Format {
    /// Parses `text`. `directives` are the names that the calling macro knows, apart from `custom`.
    pub fn parse(text: &Text, directives: &[&str]) -> Result<Self> {
        let source = Source(text.clone());
        let elements = parser::parse(&source, directives)?;
        Ok(Self { source, elements })
    }
}

/// One piece of a format.
#[derive(Clone, Debug)]
pub(crate) struct Element {
    pub kind: Kind,
    /// Its bytes in the format's text.
    pub range: Range<usize>,
    /// Whether `^` follows it. Only an element directly in a group can be an anchor.
    pub is_anchor: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Whitespace {
    /// ` `` `: no space here.
    Nothing,
    /// `` ` ` ``
    Space,
    /// `` `\n` ``
    Newline,
}

/// Its variant in the tables of `ir-core`.
impl ToTokens for Whitespace {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Self::Nothing => quote!(NoSpace),
            Self::Space => quote!(Space),
            Self::Newline => quote!(Newline),
        });
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    /// `` `keyword` `` or `` `(` ``
    Literal(String),
    Whitespace(Whitespace),
    /// `$name`
    Variable(String),
    /// `"code"`: a Rust expression among the arguments of `custom`.
    Code(String),
    /// `attr-dict`, `type($a)`, `struct(params)`, .. with no arguments if it has no parentheses.
    Directive {
        name: String,
        args: Vec<Element>,
    },
    /// `custom<Path>(args)`
    Custom {
        path: String,
        args: Vec<Element>,
    },
    /// `(then)?` or `(then):(otherwise)?`. Exactly one element of either branch is the anchor.
    Group {
        then: Vec<Element>,
        otherwise: Vec<Element>,
    },
    /// `oilist(a | b)`. Each clause starts with a literal.
    Oilist(Vec<Vec<Element>>),
}

/// The text of a format, for errors that point into it.
#[derive(Clone)]
pub(crate) struct Source(Text);

impl Source {
    pub fn text(&self) -> &str {
        &self.0.value
    }

    /// Where the string literal stands.
    pub fn span(&self) -> proc_macro2::Span {
        self.0.span
    }

    /// An error about `range`. Stable Rust cannot point inside a string literal, so the message
    /// repeats the line with carets.
    pub fn error(&self, range: &Range<usize>, message: impl Display) -> Error {
        error_at(self.span(), format!("{message}\n{}", self.excerpt(range)))
    }

    /// The error for a string outside `custom`.
    pub fn stray_code(&self, element: &Element) -> Error {
        self.error(&element.range, "only `custom` takes a string; a literal goes in backticks")
    }

    /// The error for a group that starts with `first`.
    pub fn unrecognisable(&self, first: &Range<usize>) -> Error {
        let problem = "the parser cannot tell whether this group is there";
        self.error(first, format!("{problem}; start it with a literal or its anchor"))
    }

    /// The error for a `thief` that would take `what` from the start of `victim`.
    pub fn ambiguity(
        &self,
        thief: &Range<usize>,
        what: &str,
        victim: &Range<usize>,
        mend: &str,
    ) -> Error {
        let thief = &self.text()[thief.clone()];
        self.error(
            victim,
            format!("ambiguous format: {thief} would take the {what} that belongs here; {mend}"),
        )
    }

    /// The type that a `custom` directive names.
    pub fn ty(&self, path: &str) -> Result<Box<syn::Type>> {
        Ok(syn::LitStr::new(path, self.span()).parse()?)
    }

    /// The expression in `element`, a string among the arguments of `custom`.
    pub fn code(&self, code: &str, element: &Element) -> Result<Box<syn::Expr>> {
        let parsed = syn::LitStr::new(code, self.span()).parse();
        parsed.map_err(|_| self.error(&element.range, "this string must hold a Rust expression"))
    }

    /// The paragraph on syntax in the docs of what is called `name`.
    pub fn docs(&self, name: &str) -> TokenStream {
        let words: Vec<_> = std::iter::once(name).chain(self.text().split_whitespace()).collect();
        doc(&format!("\nSyntax: ``` {} ```", words.join(" ")))
    }

    /// The line of the format that holds `range`, and carets under it.
    pub fn excerpt(&self, range: &Range<usize>) -> String {
        const CONTEXT: usize = 40;
        let text = self.text();
        let before = text[..range.start].rsplit('\n').next().unwrap_or_default().trim_start();
        let rest = text[range.start..].lines().next().unwrap_or_default();
        let width = rest.char_indices().take_while(|(at, _)| *at < range.len()).count();
        let cut = before.chars().count().saturating_sub(CONTEXT);
        let mut line = String::from(if cut > 0 { "  .." } else { "  " });
        line.extend(before.chars().skip(cut));
        let indent = line.chars().count();
        line.extend(rest.chars().take(width + CONTEXT));
        if rest.chars().count() > width + CONTEXT {
            line.push_str("..");
        }
        format!("{line}\n{}{}", " ".repeat(indent), "^".repeat(width.max(1)))
    }
}

/// Whether a literal is a keyword rather than punctuation.
pub(crate) fn is_keyword(literal: &str) -> bool {
    literal.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && literal.chars().all(|c| c.is_ascii_alphanumeric() || "_$.".contains(c))
}
