//! Traps, and what the optimizer is told.

use ir_core::prelude::*;

use super::Intrinsic;
use crate::Bundles;
use crate::call::BundleList;

/// Stops the program.
#[op(family = Intrinsic, name = "intr.trap", format = "attr-dict")]
pub struct Trap;

/// Stops in the debugger.
#[op(family = Intrinsic, name = "intr.debugtrap", format = "attr-dict")]
pub struct DebugTrap;

/// Makes the program undefined unless `condition` and what its bundles say hold.
#[op(family = Intrinsic, name = "intr.assume", custom_syntax)]
pub struct Assume {
    #[operand]
    condition: I1,
    #[family]
    bundles: Bundles,
}

impl OpSyntax for Assume {
    fn parse(p: &mut OpParser) -> Result {
        p.operands(Self::CONDITION)?;
        BundleList::parse(p, Self::OP_BUNDLE_OPERANDS)?;
        let ty = p.colon_type()?;
        p.set_type(Self::CONDITION, ty);
        p.attr_dict()
    }

    fn print(self, p: &mut OpPrinter) {
        p.text(" ");
        p.value(self.condition(p.ir()));
        BundleList::print(p, self.bundles());
        p.text(" : i1");
        p.attr_dict(&["op_bundle_sizes", "op_bundle_tags"]);
    }
}

/// Gives `value`, and says that it is most often `expected`.
#[op(
    family = Intrinsic,
    name = "intr.expect",
    format = "$value `,` $expected attr-dict `:` type($value)",
    traits(Pure),
)]
pub struct Expect {
    #[operand]
    value: SignlessInteger,
    #[operand(same_type = value)]
    expected: SignlessInteger,
    #[result(same_type = value)]
    result: SignlessInteger,
}
