//! Reading expressions, maps and sets.

use std::ops::DerefMut;

use rustc_hash::FxHashMap;

use super::AffineOperator::{CeilDiv, FloorDiv, Mod, Mul};
use super::{AffineConstraint, AffineExpr, AffineMap, IntegerSet};
use crate::data::diagnostic::Result;
use crate::data::text::{CommaList, Parser};
use crate::number::Int;
use crate::stack;

/// Reads an expression from a `P`, leaving its dimensions and symbols to `identifier`.
struct Reader<'a, P> {
    p: &'a mut P,
    identifier: &'a mut dyn FnMut(&mut P) -> Result<AffineExpr>,
    depth: usize,
}

impl<'s, P: DerefMut<Target = Parser<'s>>> Reader<'_, P> {
    fn sum(&mut self) -> Result<AffineExpr> {
        let mut sum = self.product()?;
        loop {
            sum = match () {
                () if self.p.eat("+") => sum + self.product()?,
                () if self.p.eat("-") => sum - self.product()?,
                () => return Ok(sum),
            };
        }
    }

    fn product(&mut self) -> Result<AffineExpr> {
        let mut lhs = self.operand()?;
        // Only sums may be of any length: a chain of other operators is printed with nested parentheses.
        for depth in self.depth.. {
            let start = self.p.position();
            let Some(operator) =
                [Mul, FloorDiv, CeilDiv, Mod].into_iter().find(|it| self.p.eat(it.spelling()))
            else {
                break;
            };
            self.check_depth(depth)?;
            let rhs = self.operand()?;
            if !rhs.is_symbolic() && (operator != Mul || !lhs.is_symbolic()) {
                let side = if operator == Mul { "one side" } else { "the right side" };
                let message = format!(
                    "not affine: {side} of `{}` must be free of dimensions",
                    operator.spelling()
                );
                return Err(self.p.error_at(start, message));
            }
            lhs = AffineExpr::binary(operator, lhs, rhs);
        }
        Ok(lhs)
    }

    fn operand(&mut self) -> Result<AffineExpr> {
        let start = self.p.position();
        if let Some(number) = self.p.optional_number() {
            let negative =
                number.negative && !number.text.trim_start_matches(['0', 'x']).is_empty();
            let value = Int::from_literal(number.text, negative, 64, true)
                .ok()
                .and_then(|int| int.to_i64());
            return value
                .map(AffineExpr::constant)
                .ok_or_else(|| self.p.error_at(start, "expected a 64-bit integer"));
        }
        if self.p.eat("-") {
            Ok(-self.nested(Self::operand)?)
        } else if self.p.eat("(") {
            let inner = self.nested(Self::sum)?;
            self.p.expect(")").map(|()| inner)
        } else {
            (self.identifier)(self.p)
        }
    }

    fn nested(&mut self, read: fn(&mut Self) -> Result<AffineExpr>) -> Result<AffineExpr> {
        self.check_depth(self.depth)?;
        self.depth += 1;
        let expr = stack::grow(|| read(self));
        self.depth -= 1;
        expr
    }

    fn check_depth(&mut self, depth: usize) -> Result {
        match depth {
            ..stack::MAX_DEPTH => Ok(()),
            _ => Err(self
                .p
                .error(format!("affine expressions may nest at most {} deep", stack::MAX_DEPTH))),
        }
    }
}

impl AffineExpr {
    /// Reads an expression with the caller's spelling of dimensions and symbols, as in `%i + symbol(%n)`.
    ///
    /// `identifier` is called wherever an operand starts with neither a number, `-` nor `(`.
    pub fn parse_with<'s, P: DerefMut<Target = Parser<'s>>>(
        p: &mut P,
        mut identifier: impl FnMut(&mut P) -> Result<Self>,
    ) -> Result<Self> {
        Reader { p, identifier: &mut identifier, depth: 0 }.sum()
    }
}

/// The names that a map or set declares.
#[derive(Default)]
struct Inputs<'s> {
    names: FxHashMap<&'s str, AffineExpr>,
    dim_count: usize,
    symbol_count: usize,
}

impl<'s> Inputs<'s> {
    fn parse(p: &mut Parser<'s>) -> Result<Self> {
        let mut inputs = Self::default();
        inputs.dim_count = inputs.declare(p, "(", ")", AffineExpr::dim)?;
        if p.peek("[") {
            inputs.symbol_count = inputs.declare(p, "[", "]", AffineExpr::symbol)?;
        }
        Ok(inputs)
    }

    fn declare(
        &mut self,
        p: &mut Parser<'s>,
        open: &str,
        close: &str,
        make: fn(usize) -> AffineExpr,
    ) -> Result<usize> {
        let earlier = self.names.len();
        let declared = p.list(open, close, |p| {
            let (start, name) = (p.position(), p.keyword()?);
            match self.names.insert(name, make(self.names.len() - earlier)) {
                Some(_) => Err(p.error_at(start, format!("`{name}` is declared twice"))),
                None => Ok(()),
            }
        })?;
        Ok(declared.len())
    }

    fn expr(&self, mut p: &mut Parser<'s>) -> Result<AffineExpr> {
        AffineExpr::parse_with(&mut p, |p| {
            let start = p.position();
            let name = p.optional_keyword().ok_or_else(|| p.expected("an affine expression"))?;
            let undeclared =
                || p.error_at(start, format!("`{name}` is no dimension or symbol here"));
            self.names.get(name).copied().ok_or_else(undeclared)
        })
    }

    fn constraint(&self, p: &mut Parser<'s>) -> Result<AffineConstraint> {
        let lhs = self.expr(p)?;
        match [">", "<", "="].into_iter().find(|relation| p.eat(relation)).filter(|_| p.eat("=")) {
            Some(">") => Ok(AffineConstraint::non_negative(lhs - self.expr(p)?)),
            Some("<") => Ok(AffineConstraint::non_negative(self.expr(p)? - lhs)),
            Some(_) => Ok(AffineConstraint::zero(lhs - self.expr(p)?)),
            None => Err(p.expected("`>=`, `<=` or `==`")),
        }
    }
}

impl AffineMap {
    /// Reads the text inside `affine_map<..>`.
    pub fn parse(p: &mut Parser<'_>) -> Result<Self> {
        let inputs = Inputs::parse(p)?;
        p.expect("->")?;
        Self::try_new(inputs.dim_count, inputs.symbol_count, &p.list("(", ")", |p| inputs.expr(p))?)
    }
}

impl IntegerSet {
    /// Reads the text inside `affine_set<..>`.
    pub fn parse(p: &mut Parser<'_>) -> Result<Self> {
        let inputs = Inputs::parse(p)?;
        p.expect(":")?;
        Ok(Self::new(
            inputs.dim_count,
            inputs.symbol_count,
            &p.list("(", ")", |p| inputs.constraint(p))?,
        ))
    }
}
