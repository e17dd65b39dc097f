//! The text of dense elements: one element, nested lists, or a string of hexadecimal bytes.
//!
//! The type comes after the elements. So they are scanned once for their shape and read again when the type is known,
//! which keeps no tokens in memory.

use super::dense::{Layout, Storage, element_count};
use super::{DenseElementsAttr, hex};
use crate::data::diagnostic::Result;
use crate::data::text::{Parser, Printer};
use crate::data::types::Type;
use crate::{bail, ensure, stack};

/// Numbers are printed in hexadecimal when there are more than this, unless they are a splat.
const MOST_LISTED: u64 = 100;

/// The most bytes that `count` computed numbers may take, which only very wide integers exceed.
pub(super) fn size_limit(count: usize) -> usize {
    count.saturating_mul(64).saturating_add(16 << 20)
}

/// Scanned elements that wait for their type.
pub(super) struct Literal<'s> {
    start: usize,
    /// The sizes of the nested lists.
    pub shape: Vec<i64>,
    /// How many numbers and strings there are.
    count: usize,
    /// The undecoded text, if the literal is a single string.
    string: Option<&'s str>,
}

impl<'s> Literal<'s> {
    /// Scans elements, or nothing in front of a `>`.
    pub fn scan(p: &mut Parser<'s>) -> Result<Self> {
        let mut literal = Self {
            start: p.position(),
            shape: Vec::new(),
            count: 0,
            string: p.optional_raw_string()?,
        };
        if literal.string.is_some() {
            literal.count = 1;
        } else if !p.peek(">") {
            literal.shape = scan_nested(p, 0, &mut |p| {
                literal.count += 1;
                let found = p.optional_number().is_some() || p.eat("true") || p.eat("false");
                if found || p.optional_raw_string()?.is_some() {
                    Ok(())
                } else {
                    Err(p.expected("an element"))
                }
            })?;
            literal.shape.reverse();
        }
        Ok(literal)
    }

    /// Reads the elements as those of `ty`, and leaves the parser where it was.
    pub fn read(&self, p: &mut Parser<'s>, ty: Type) -> Result<DenseElementsAttr> {
        let end = p.position();
        p.reset(self.start);
        let elements = self.read_here(p, ty);
        p.reset(end);
        p.locate(self.start, elements)
    }

    fn read_here(&self, p: &mut Parser<'s>, ty: Type) -> Result<DenseElementsAttr> {
        let (expected, shape) = (element_count(ty)?, &self.shape);
        ensure!(
            shape.is_empty() || ty.shape() == Some(shape),
            "the elements have shape {shape:?}, unlike `{ty}`"
        );
        ensure!(
            self.count > 0 || expected == 0,
            "`{ty}` takes {expected} elements, but there are none"
        );
        let each =
            |p: &mut Parser<'s>, element: &mut dyn FnMut(&mut Parser<'s>) -> Result| match self
                .count
            {
                0 => Ok(()),
                _ => scan_nested(p, 0, element).map(drop),
            };
        let Some(layout) = Layout::of(ty) else {
            let mut strings = Vec::new();
            each(p, &mut |p| p.string().map(|string| strings.push(string)))?;
            return DenseElementsAttr::from_strings(ty, strings);
        };
        if let Some(text) = self.string {
            let Some(bytes) = text.strip_prefix("0x").and_then(hex::decode) else {
                bail!(
                    "expected numbers, or a string of `0x` and two hexadecimal digits for each byte"
                );
            };
            return DenseElementsAttr::from_packed(ty, bytes);
        }
        let size = self.count.saturating_mul(layout.encoding.size());
        p.charge(size)?;
        ensure!(
            shape.is_empty() || self.count >= expected << u8::from(layout.is_complex),
            "expected complex elements"
        );
        let mut bytes = Vec::with_capacity(size);
        each(p, &mut |p| layout.encoding.parse(p, &mut bytes))?;
        DenseElementsAttr::from_bytes(ty, bytes)
    }
}

/// Calls `leaf` at each number or string. Returns the sizes of the lists, innermost first.
fn scan_nested<'s>(
    p: &mut Parser<'s>,
    depth: usize,
    leaf: &mut dyn FnMut(&mut Parser<'s>) -> Result,
) -> Result<Vec<i64>> {
    if p.eat("(") {
        leaf(p)?;
        p.expect(",")?;
        leaf(p)?;
        return p.expect(")").map(|()| Vec::new());
    }
    if !p.eat("[") {
        return leaf(p).map(|()| Vec::new());
    }
    if depth == stack::MAX_DEPTH {
        return Err(p.error(format!("lists of elements may nest at most {depth} deep")));
    }
    let (mut shape, mut length) = (Vec::new(), 0);
    stack::grow(|| {
        while if length == 0 { !p.peek("]") } else { p.eat(",") } {
            let start = p.position();
            let inner = scan_nested(p, depth + 1, leaf)?;
            if length > 0 && inner != shape {
                return Err(p.error_at(start, "this item differs in shape from the one before it"));
            }
            (shape, length) = (inner, length + 1);
        }
        p.expect("]")
    })?;
    shape.push(length);
    Ok(shape)
}

/// Reads `: type`, unless the type is already known.
pub(super) fn parse_type(p: &mut Parser<'_>, known: Option<Type>) -> Result<Type> {
    known.map_or_else(|| p.expect(":").and_then(|()| p.ty()), Ok)
}

/// What stands for elements that the printer was asked to leave out.
pub(super) const ELIDED: &str = "dense_resource<__elided__>";

impl DenseElementsAttr {
    /// Reads `dense<..>`, and `: type` unless that is given.
    pub(crate) fn parse(p: &mut Parser<'_>, ty: Option<Type>) -> Result<Self> {
        p.expect("dense")?;
        p.expect("<")?;
        let literal = Literal::scan(p)?;
        p.expect(">")?;
        let ty = parse_type(p, ty)?;
        literal.read(p, ty)
    }

    pub(super) fn print(self, p: &mut Printer) {
        if self.is_elided(p) {
            return p.text(ELIDED);
        }
        p.text("dense<");
        self.print_literal(p, true);
        p.text(">");
    }

    pub(super) fn is_elided(self, p: &Printer) -> bool {
        p.options()
            .elide_elements_above
            .is_some_and(|limit| self.len() as u64 > limit && !self.is_splat())
    }

    pub(super) fn print_literal(self, p: &mut Printer, allow_hex: bool) {
        let bytes = match self.storage() {
            Storage::Strings(strings) => {
                return self.print_nested(p, |p, position| p.string(strings[position]));
            }
            Storage::Numbers(bytes) => bytes,
        };
        let layout = self.layout();
        let most_listed = p.options().hex_elements_above.unwrap_or(MOST_LISTED);
        if allow_hex && !self.is_splat() && self.len() as u64 > most_listed {
            p.text("\"0x");
            p.hex(self.packed().unwrap_or(bytes));
            return p.text("\"");
        }
        self.print_nested(p, |p, position| {
            let element = &bytes[position * layout.size()..][..layout.size()];
            if !layout.is_complex {
                return layout.encoding.print(p, element);
            }
            for (opening, part) in
                ["(", ","].into_iter().zip(element.chunks(layout.encoding.size()))
            {
                p.text(opening);
                layout.encoding.print(p, part);
            }
            p.text(")");
        });
    }

    fn print_nested(self, p: &mut Printer, element: impl Fn(&mut Printer, usize)) {
        let count = self.stored_len();
        if count == 1 {
            return element(p, 0);
        }
        // How many lists begin at a position, and so end just before it.
        let boundaries = |position: usize| {
            let mut span = 1;
            self.shape().iter().rev().take_while(move |&&size| {
                span *= size as usize;
                position.is_multiple_of(span)
            })
        };
        for position in 0..count {
            p.text(if position == 0 { "" } else { ", " });
            boundaries(position).for_each(|_| p.text("["));
            element(p, position);
            boundaries(position + 1).for_each(|_| p.text("]"));
        }
    }
}
