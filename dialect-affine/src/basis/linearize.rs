//! `affine.linearize_index`.

use dialect_arith::Constant;
use ir_core::prelude::*;

use super::{DelinearizeIndex, Radix, Sizes, are_in_range, basis_of, number};
use crate::{Affine, Apply};

/// Joins digits in a basis, outermost first, into one index.
#[op(
    dialect = Affine,
    format = "`` custom<Disjoint>($disjoint) ` ` `[` $multi_index `]` `by` \
              $radix attr-dict `:` type($linear_index)",
    traits(Pure),
    verify = |op, ir| op.radix().verify_digits(ir, op.multi_index(ir).len()),
    evaluate = |multi_index: Vec<i64>, basis: Vec<i64>, disjoint| join(&multi_index, &basis, disjoint),
    fold = |op, ir| match op.multi_index(ir) {
        &[digit] => Some(digit.into()),
        _ => op.radix().fold_constants(ir),
    },
    canonicalize(drop_idle_digits, cancel_delinearized_runs),
)]
pub struct LinearizeIndex {
    #[operand]
    multi_index: Vec<Index>,
    #[family]
    radix: Radix,
    /// Whether each digit is known to be at least 0 and less than its size.
    #[attr(default = false, native)]
    disjoint: Disjoint,
    #[result]
    linear_index: Index,
}

/// The kind of the attribute `disjoint`, which is `unit` for yes and `false` for no.
pub struct Disjoint;

impl AttrKind for Disjoint {
    type Value<'a> = bool;

    fn wrap(value: bool) -> Attr {
        if value { Unit::wrap(true) } else { bool::wrap(false) }
    }

    fn unwrap(attr: Attr) -> Option<bool> {
        Unit::unwrap(attr).or(bool::unwrap(attr))
    }

    fn describe() -> String {
        "`unit`, `true` or `false`".into()
    }
}

impl Disjoint {
    fn parse(p: &mut OpParser, field: AttrField<Self>) -> Result {
        let is_set = p.eat("disjoint");
        p.set_attr(field, is_set);
        Ok(())
    }

    fn print(p: &mut OpPrinter, field: AttrField<Self>) {
        if field.value(p.op(), p.ir()) {
            p.text(" disjoint");
        }
    }
}

fn join(digits: &[i64], basis: &[i64], is_disjoint: bool) -> Option<i64> {
    let Some((&outermost, inner)) = digits.split_first() else { return Some(0) };
    if is_disjoint && !are_in_range(digits, basis) {
        return None;
    }
    let mut pairs = inner.iter().zip(&basis[basis.len() - inner.len()..]);
    pairs.try_fold(outermost, |index, (&digit, &size)| index.checked_mul(size)?.checked_add(digit))
}

impl LinearizeIndex {
    pub(super) fn sizes(self, ir: &Ir) -> Sizes {
        self.radix().sizes(ir, self.multi_index(ir).len())
    }

    /// The index that has these digits.
    pub(super) fn number(
        rw: &mut Rewriter,
        digits: &[Value],
        sizes: &[Option<Mixed>],
        disjoint: bool,
    ) -> Value {
        match digits {
            [] => rw.value(Constant::index(0)),
            [digit] => *digit,
            _ => rw.value(Self::build(digits, &basis_of(sizes)).disjoint(disjoint)),
        }
    }

    fn replace_digits(self, rw: &mut Rewriter, digits: Vec<(Value, Option<Mixed>)>) {
        let (digits, sizes): (Vec<_>, Sizes) = digits.into_iter().unzip();
        let index = Self::number(rw, &digits, &sizes, self.disjoint(rw));
        rw.replace(self, [index]);
    }
}

/// Drops a leading 0, and digits of size 1 that are known to be 0.
#[pattern]
fn drop_idle_digits(op: LinearizeIndex, rw: &mut Rewriter) -> Option<()> {
    let (digits, mut kept) = (op.multi_index(rw), Vec::new());
    for (&digit, size) in digits.iter().zip(op.sizes(rw)) {
        let (is_zero, is_unit) = (digit.constant_int(rw) == Some(0), number(size, rw) == Some(1));
        if !((is_zero && kept.is_empty()) || (is_unit && (is_zero || op.disjoint(rw)))) {
            kept.push((digit, size));
        }
    }
    (kept.len() < digits.len()).then(|| op.replace_digits(rw, kept))
}

/// Consecutive digits of one `affine.delinearize_index`, which go in with the sizes they came out with.
struct Run {
    source: DelinearizeIndex,
    /// Where it starts among the results of `source`.
    start: usize,
    length: usize,
}

impl Run {
    /// The run at the start of `digits`. The size of an outermost digit does not change the index.
    fn find(
        ir: &Ir,
        digits: &[Value],
        sizes: &[Option<Mixed>],
        op: LinearizeIndex,
    ) -> Option<Self> {
        let Definition::Result(source, start) = digits[0].definition(ir) else { return None };
        let source = source.cast::<DelinearizeIndex>(ir)?;
        let results = &source.multi_index(ir)[start..];
        (digits.get(1)? == results.get(1)?).then_some(())?;
        let theirs = source.sizes(ir);
        let is_outermost = digits.len() == op.multi_index(ir).len();
        let is_free = start == 0 && (is_outermost || (op.disjoint(ir) && theirs[0].is_none()));
        let fits = |&at: &usize| {
            digits[at] == results[at] && (sizes[at] == theirs[start + at] || (at == 0 && is_free))
        };
        let length = (0..digits.len().min(results.len())).take_while(fits).count();
        (length >= 2).then_some(Self { source, start, length })
    }

    /// The one digit that stands for the run. Other uses of the run's digits take
    /// them from that one, so that no division is done twice.
    fn merge(&self, rw: &mut Rewriter) -> Value {
        let (source, end) = (self.source, self.start + self.length);
        let mut sizes = source.sizes(rw);
        if self.length == sizes.len() {
            return source.linear_index(rw);
        }
        let rw = &mut rw.at(InsertPoint::Before(source.op()));
        let inner: Sizes = sizes.drain(self.start..end).collect();
        sizes.insert(self.start, product(rw, &inner));
        let mut digits = DelinearizeIndex::digits(rw, source.linear_index(rw), &sizes);
        let merged = digits[self.start];
        digits.splice(self.start..=self.start, DelinearizeIndex::digits(rw, merged, &inner));
        rw.replace(source, digits);
        merged
    }
}

fn product(rw: &mut Rewriter, sizes: &[Option<Mixed>]) -> Option<Mixed> {
    let factors: Vec<_> = sizes.iter().copied().collect::<Option<_>>()?;
    let expr =
        (0..factors.len()).map(AffineExpr::symbol).reduce(|product, factor| product * factor)?;
    Some(Apply::composed(rw, expr, &factors))
}

/// Digits that were split from an index need not be joined again.
#[pattern]
fn cancel_delinearized_runs(op: LinearizeIndex, rw: &mut Rewriter) -> Option<()> {
    let (digits, sizes) = (op.multi_index(rw), op.sizes(rw));
    // A product of dynamic sizes is an `affine.apply`, of which loop variables cannot be symbols.
    let is_symbol = |it: Value| crate::is_valid_symbol(it, rw) || !crate::is_valid_dim(it, rw);
    let can_multiply = |size: &Option<Mixed>| size.and_then(Mixed::as_value).is_none_or(is_symbol);
    let (at, run) = (0..digits.len()).find_map(|at| {
        let run = Run::find(rw, &digits[at..], &sizes[at..], op)?;
        sizes[at..at + run.length].iter().all(can_multiply).then_some((at, run))
    })?;
    let span = at..at + run.length;
    let (merged, sizes) = (run.merge(rw), op.sizes(rw));
    let merged = (merged, product(rw, &sizes[span.clone()]));
    let mut digits: Vec<_> = op.multi_index(rw).iter().copied().zip(sizes).collect();
    digits.splice(span, [merged]);
    op.replace_digits(rw, digits);
    Some(())
}
