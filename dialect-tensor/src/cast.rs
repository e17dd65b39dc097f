//! Ops that give the same bits another type.

use ir_core::prelude::*;

/// Adds or forgets static facts about a rank or sizes. The new facts must hold.
#[op(
    dialect = crate::TensorDialect,
    format = "$source attr-dict `:` type($source) `to` type($dest)",
    traits(Pure),
)]
pub struct Cast {
    #[operand]
    source: Tensor,
    #[result(view_of = source, same_shape = source, same_element = source, print_as = "cast")]
    dest: Tensor,
}

impl Cast {
    /// `value` with the type `ty`: itself, or a new cast of it.
    pub fn create(rw: &mut Rewriter<'_>, value: Value, ty: impl Into<Type>) -> Value {
        let ty = ty.into();
        if value.ty(rw) == ty { value } else { rw.value(Self::build(value, ty)) }
    }
}

/// Takes the bits of each element for a number of another type of the same width.
#[op(
    dialect = crate::TensorDialect,
    format = "$source attr-dict `:` type($source) `to` type($dest)",
    traits(Pure),
    verify = Bitcast::verify_widths,
)]
pub struct Bitcast {
    #[operand(read)]
    source: Tensor<Or<AnyInteger, AnyFloat>>,
    #[result(same_shape = source)]
    dest: Tensor<Or<AnyInteger, AnyFloat>>,
}

impl Bitcast {
    fn verify_widths(self, ir: &Ir) -> Result {
        let (source, dest) = (self.source_type(ir).element(), self.dest_type(ir).element());
        ensure!(
            source.bit_width() == dest.bit_width(),
            "needs elements of one width, found {source} and {dest}"
        );
        Ok(())
    }
}
