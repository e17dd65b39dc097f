//! Conversions between one index and its digits in a mixed radix, the *basis*.
//!
//! The basis has a size for each digit, outermost first. That of the outermost digit only says how
//! large it can be, and may be left out. Where such a promise is broken, the result is poison.

mod delinearize;
mod linearize;

use ir_core::eval::is_folding;
use ir_core::prelude::*;

pub use self::delinearize::*;
pub use self::linearize::*;

/// The size of each digit; `None` for an outermost one that has none.
type Sizes = Vec<Option<Mixed>>;

/// `(4, %n)`: the basis of an op.
#[family(format = "` ` `(` $basis `)`")]
pub struct Radix {
    #[operand(name = "dynamic_basis", statics = "static_basis")]
    basis: Vec<Mixed>,
}

impl Radix {
    fn sizes(self, ir: &Ir, digits: usize) -> Sizes {
        let basis = self.basis(ir);
        (basis.len()..digits).map(|_| None).chain(basis.into_iter().map(Some)).collect()
    }

    fn verify_digits(self, ir: &Ir, digits: usize) -> Result {
        let count = self.static_basis(ir).len();
        ensure!(
            digits == count || digits == count + 1,
            "needs {count} or {} indices for a basis of {count}, found {digits}",
            count + 1
        );
        Ok(())
    }

    /// Makes sizes that are positive constants static.
    fn fold_constants(self, ir: &mut Ir) -> Option<Folded> {
        let mut basis = self.basis(ir);
        Mixed::inline_constants(ir, &mut basis, 1).then(|| self.set_basis(ir, &basis))?;
        Some(Folded::InPlace)
    }
}

/// Whether each digit that has a size is at least 0 and less than that. Folding does not ask, since
/// poison may become any value.
fn are_in_range(digits: &[i64], basis: &[i64]) -> bool {
    let mut pairs = digits.iter().rev().zip(basis.iter().rev());
    pairs.all(|(digit, &size)| (0..size).contains(digit)) || is_folding()
}

/// The basis that has these sizes. Only the outermost can be missing.
fn basis_of(sizes: &[Option<Mixed>]) -> Vec<Mixed> {
    sizes.iter().flatten().copied().collect()
}

fn number(size: Option<Mixed>, ir: &Ir) -> Option<i64> {
    size?.constant_int(ir)
}
