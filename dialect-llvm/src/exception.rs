//! Calls that may unwind, and where they land.

use ir_core::prelude::*;

use crate::syntax::{parse_keyword, parse_only_target, print_keyword, print_target};
use crate::{ArrayType, Bundles, CallSite, Function, Llvm, LlvmType};

/// Calls a function, and goes on in one block if that returns and in another if it unwinds.
#[op(
    family = CallSite,
    custom_syntax,
    verify = |op, ir| {
        let is_pad = op.unwind_dest(ir).first_op(ir).is_some_and(|first| first.is::<LandingPad>(ir));
        ensure!(is_pad, "must unwind to a block that starts with `llvm.landingpad`");
        Ok(())
    },
)]
pub struct Invoke {
    #[operand]
    normal_dest_operands: Vec<LlvmType>,
    #[operand]
    unwind_dest_operands: Vec<LlvmType>,
    #[family]
    bundles: Bundles,
    #[attr]
    branch_weights: Option<Vec<i32>>,
    #[successor(operands = normal_dest_operands)]
    normal_dest: Block,
    #[successor(operands = unwind_dest_operands)]
    unwind_dest: Block,
}

impl OpSyntax for Invoke {
    fn parse(p: &mut OpParser) -> Result {
        parse_keyword(p, Self::CCONV);
        let has_address = CallSite::parse_callee(p)?;
        p.expect("to")?;
        parse_only_target(p, Self::NORMAL_DEST, Self::NORMAL_DEST_OPERANDS)?;
        p.expect("unwind")?;
        parse_only_target(p, Self::UNWIND_DEST, Self::UNWIND_DEST_OPERANDS)?;
        CallSite::parse_rest(p, has_address, Self::OP_BUNDLE_OPERANDS)
    }

    fn print(self, p: &mut OpPrinter) {
        let ir = p.ir();
        let Some(site) = self.op().cast::<CallSite>(ir) else { return };
        print_keyword(p, self.cconv(ir));
        site.print_callee(p);
        p.text(" to ");
        print_target(p, self.normal_dest(ir), self.normal_dest_operands(ir));
        p.text(" unwind ");
        print_target(p, self.unwind_dest(ir), self.unwind_dest_operands(ir));
        site.print_rest(p, self.bundles());
    }
}

/// Starts the block in which an exception arrives, and gives that.
#[op(dialect = Llvm, name = "landingpad", custom_syntax, verify = LandingPad::check)]
pub struct LandingPad {
    /// The types that it catches. An array is a filter: it catches all types but those.
    #[operand]
    clauses: Vec<LlvmType>,
    /// Whether it is entered for any exception.
    #[attr]
    cleanup: Unit,
    #[result]
    result: LlvmType,
}

impl LandingPad {
    /// The keyword before a clause of type `ty`.
    pub(crate) fn clause_kind(ty: Type) -> &'static str {
        if ty.is::<ArrayType>() { "filter" } else { "catch" }
    }

    fn check(self, ir: &Ir) -> Result {
        ensure!(self.cleanup(ir) || !self.clauses(ir).is_empty(), "needs a clause, or `cleanup`");
        let function = self.parent_op(ir).and_then(|op| op.cast::<Function>(ir));
        ensure!(
            function.is_none_or(|it| it.personality(ir).is_some()),
            "needs a function with a `personality`"
        );
        Ok(())
    }
}

impl OpSyntax for LandingPad {
    fn parse(p: &mut OpParser) -> Result {
        let is_cleanup = p.eat("cleanup");
        p.set_attr(Self::CLEANUP, is_cleanup);
        let (mut clauses, mut types) = (Vec::new(), Vec::new());
        while p.eat("(") {
            if !p.eat("filter") {
                p.expect("catch")?;
            }
            clauses.push(p.operand()?);
            types.push(p.colon_type()?);
            p.expect(")")?;
        }
        p.set_operands(Self::CLAUSES, &clauses);
        p.set_types(Self::CLAUSES, &types);
        p.attr_dict()?;
        let ty = p.colon_type()?;
        p.set_type(Self::RESULT, ty);
        Ok(())
    }

    fn print(self, p: &mut OpPrinter) {
        let ir = p.ir();
        p.text(if self.cleanup(ir) { " cleanup" } else { "" });
        for &clause in self.clauses(ir) {
            write!(p, " ({} ", Self::clause_kind(clause.ty(ir)));
            p.value(clause);
            p.text(" : ");
            p.ty(clause.ty(ir));
            p.text(")");
        }
        p.attr_dict(&["cleanup"]);
        p.text(" : ");
        p.ty(self.result_type(ir));
    }
}

/// Goes on unwinding with what a [`LandingPad`] gave.
#[op(dialect = Llvm, format = "$exception attr-dict `:` type($exception)", traits(Terminator))]
pub struct Resume {
    #[operand]
    exception: LlvmType,
}
