//! Conversions between one index and its digits in a mixed radix, the *basis*.
//!
//! The basis has a size for each digit, outermost first. That of the outermost digit only says how
//! large it can be, and may be left out.

mod delinearize;
mod linearize;

use ir_core::MixedField;
use ir_core::prelude::*;

pub use self::delinearize::*;
pub use self::linearize::*;

/// The size of each digit; `None` for an outermost one that has none.
type Sizes = Vec<Option<Mixed>>;

/// The two fields of an op that hold a basis.
#[derive(Clone, Copy)]
struct Basis(MixedField);

impl Basis {
    fn sizes(self, op: Op, ir: &Ir, digits: usize) -> Sizes {
        let basis = self.0.get(op, ir);
        (basis.len()..digits).map(|_| None).chain(basis.into_iter().map(Some)).collect()
    }

    fn verify(self, op: Op, ir: &Ir, digits: usize) -> Result {
        let count = self.0.statics(op, ir).len();
        ensure!(
            digits == count || digits == count + 1,
            "needs {count} or {} indices for a basis of {count}, found {digits}",
            count + 1
        );
        self.0.verify(op, ir, count)
    }

    /// Makes sizes that are positive constants static.
    fn fold_constants(self, op: Op, ir: &mut Ir) -> Option<Folded> {
        let mut basis = self.0.get(op, ir);
        Mixed::inline_constants(ir, &mut basis, 1).then(|| self.0.set(op, ir, &basis))?;
        Some(Folded::InPlace)
    }
}

/// The basis that has these sizes. Only the outermost can be missing.
fn basis_of(sizes: &[Option<Mixed>]) -> Vec<Mixed> {
    sizes.iter().flatten().copied().collect()
}

fn number(size: Option<Mixed>, ir: &Ir) -> Option<i64> {
    size?.constant_int(ir)
}
