//! The text of expressions, maps and sets.

use std::fmt;
use std::ops::DerefMut;

use super::AffineOperator::{Add, CeilDiv, FloorDiv, Mod, Mul};
use super::{AffineExpr, AffineKind, AffineMap, AffineOperator, IntegerSet};
use crate::data::text::Printer;
use crate::stack;

impl AffineOperator {
    pub(super) fn spelling(self) -> &'static str {
        match self {
            Add => "+",
            Mul => "*",
            Mod => "mod",
            FloorDiv => "floordiv",
            CeilDiv => "ceildiv",
        }
    }
}

enum Piece<'a> {
    Text(&'a str),
    Dim(usize),
    Symbol(usize),
}

/// Spells an expression piece by piece.
struct Speller<'a>(&'a mut dyn FnMut(Piece<'_>));

impl Speller<'_> {
    fn text(&mut self, text: &str) -> &mut Self {
        self.0(Piece::Text(text));
        self
    }

    fn number(&mut self, value: i64) -> &mut Self {
        self.text(itoa::Buffer::new().format(value))
    }

    fn operand(&mut self, expr: AffineExpr) -> &mut Self {
        if matches!(expr.kind(), AffineKind::Binary(..)) {
            self.text("(").expr(expr).text(")")
        } else {
            self.expr(expr)
        }
    }

    fn expr(&mut self, expr: AffineExpr) -> &mut Self {
        match expr.kind() {
            AffineKind::Constant(value) => _ = self.number(value),
            AffineKind::Dim(position) => self.0(Piece::Dim(position)),
            AffineKind::Symbol(position) => self.0(Piece::Symbol(position)),
            AffineKind::Binary(operator, lhs, rhs) => {
                stack::grow(|| _ = self.binary(operator, lhs, rhs))
            }
        }
        self
    }

    fn binary(&mut self, operator: AffineOperator, lhs: AffineExpr, rhs: AffineExpr) -> &mut Self {
        match operator {
            Add => self.expr(lhs).addend(rhs),
            Mul if rhs.as_constant() == Some(-1) => self.text("-").operand(lhs),
            _ => self.operand(lhs).text(" ").text(operator.spelling()).text(" ").operand(rhs),
        }
    }

    /// A negative term is written as a subtraction, unless its magnitude overflows.
    fn addend(&mut self, term: AffineExpr) -> &mut Self {
        let is_negative = |value: i64| value < 0 && value != i64::MIN;
        match (term.with_constant(Mul), term.as_constant()) {
            (Some((inner, -1)), _) if inner.operands_of(Add).is_some() => {
                self.text(" - ").operand(inner)
            }
            (Some((inner, -1)), _) => self.text(" - ").expr(inner),
            (Some((inner, scale)), _) if is_negative(scale) => {
                self.text(" - ").operand(inner).text(" * ").number(-scale)
            }
            (_, Some(value)) if is_negative(value) => self.text(" - ").number(-value),
            _ => self.text(" + ").expr(term),
        }
    }
}

impl AffineExpr {
    /// Prints with the caller's spelling of each dimension and symbol, as in `%i + symbol(%n)`.
    pub fn print_with<P: DerefMut<Target = Printer>>(
        self,
        p: &mut P,
        mut dim: impl FnMut(&mut P, usize),
        mut symbol: impl FnMut(&mut P, usize),
    ) {
        let mut print = |piece: Piece<'_>| match piece {
            Piece::Text(text) => p.text(text),
            Piece::Dim(position) => dim(p, position),
            Piece::Symbol(position) => symbol(p, position),
        };
        Speller(&mut print).expr(self);
    }
}

impl fmt::Display for AffineExpr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut result = Ok(());
        let mut write = |piece: Piece<'_>| {
            result = result.and_then(|()| match piece {
                Piece::Text(text) => f.write_str(text),
                Piece::Dim(position) => write!(f, "d{position}"),
                Piece::Symbol(position) => write!(f, "s{position}"),
            });
        };
        Speller(&mut write).expr(*self);
        result
    }
}

fn commas<T: fmt::Display>(
    f: &mut fmt::Formatter<'_>,
    items: impl Iterator<Item = T>,
) -> fmt::Result {
    items
        .enumerate()
        .try_for_each(|(index, item)| write!(f, "{}{item}", if index == 0 { "" } else { ", " }))
}

fn write_inputs(f: &mut fmt::Formatter<'_>, map: AffineMap) -> fmt::Result {
    f.write_str("(")?;
    commas(f, (0..map.dim_count()).map(AffineExpr::dim))?;
    if map.symbol_count() == 0 {
        return f.write_str(")");
    }
    f.write_str(")[")?;
    commas(f, (0..map.symbol_count()).map(AffineExpr::symbol))?;
    f.write_str("]")
}

/// The text inside `affine_map<..>`.
impl fmt::Display for AffineMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_inputs(f, *self)?;
        f.write_str(" -> (")?;
        commas(f, self.results().iter())?;
        f.write_str(")")
    }
}

impl fmt::Display for super::AffineConstraint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} 0", self.expr, if self.is_equality { "==" } else { ">=" })
    }
}

/// The text inside `affine_set<..>`.
impl fmt::Display for IntegerSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_inputs(f, self.to_map())?;
        f.write_str(" : (")?;
        commas(f, self.constraints())?;
        f.write_str(")")
    }
}

macro_rules! debug_as_display {
    ($($name:ident),*) => {$(
        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    )*};
}

debug_as_display!(AffineExpr, AffineMap, IntegerSet);
