//! The builtin dialect and its two ops.

use ir_macros::{dialect, op};

use crate::data::attrs::{NamedAttr, StringAttr, SymbolName};
use crate::data::constraint::AnyType;
use crate::data::diagnostic::Result;
use crate::ensure;
use crate::ir::storage::{Block, Ir, Region, Value};
use crate::ir::traits::{AffineScope, IsolatedFromAbove, Pure, Symbol, SymbolTable};

/// The types, attributes and ops that every context has.
#[dialect(name = "builtin")]
pub struct Builtin;

/// A container of symbols, such as functions, and the usual root of a file.
#[op(
    dialect = Builtin,
    format = "($sym_name^)? attr-dict-with-keyword $body_region",
    traits(IsolatedFromAbove, SymbolTable, Symbol, AffineScope),
    default_dialect = Builtin,
    verify = Module::verify_attr_names,
)]
pub struct Module {
    #[attr]
    sym_name: Option<SymbolName>,
    #[attr]
    sym_visibility: Option<StringAttr>,
    #[region(single_block, no_terminator, no_arguments, graph)]
    body_region: Region,
}

impl Module {
    /// The block that holds its ops.
    pub fn body(self, ir: &Ir) -> Block {
        self.body_region(ir).entry(ir).expect("a module has a block")
    }

    fn verify_attr_names(self, ir: &Ir) -> Result {
        for NamedAttr { name, .. } in self.discardable_attrs(ir) {
            let has_prefix = name.as_bytes().contains(&b'.');
            ensure!(has_prefix, "takes only attributes with a dialect's prefix, found {name}");
        }
        Ok(())
    }
}

/// Stands between two type systems while a conversion is under way, and does nothing.
#[op(
    dialect = Builtin,
    format = "($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict",
    traits(Pure),
    verify = |op, ir| {
        ensure!(!op.outputs(ir).is_empty(), "needs at least one result");
        Ok(())
    },
    fold = UnrealizedConversionCast::fold_round_trip,
)]
pub struct UnrealizedConversionCast {
    #[operand]
    inputs: Vec<AnyType>,
    #[result]
    outputs: Vec<AnyType>,
}

impl UnrealizedConversionCast {
    /// A cast to the types that its inputs have, or had before another cast, is not needed.
    fn fold_round_trip(self, ir: &mut Ir) -> Option<Vec<Value>> {
        let fits = |op: Self| op.operand_types(ir).eq(self.result_types(ir));
        let earlier = self.inputs(ir).first()?.defined_by::<Self>(ir);
        let earlier = earlier.filter(|earlier| earlier.outputs(ir) == self.inputs(ir));
        [Some(self), earlier]
            .into_iter()
            .flatten()
            .find(|&op| fits(op))
            .map(|op| op.inputs(ir).to_vec())
    }
}
