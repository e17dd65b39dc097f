//! The instructions that neither branch nor call. Most have the name of their op.

use std::fmt::{self, Display};

use ir_core::prelude::*;

use super::body::typed;
use super::text::{Quoted, around, commas, explicit, when};
use super::types::Ty;
use super::{Exporter, constant, refusal};
use crate::syntax::keyword;
use crate::{
    Access, Alloca, AtomicOrdering, AtomicRmw, Binary, Cast, CmpXchg, ExtractElement, ExtractValue,
    FCmp, FNeg, FastMath, FastMathFlags, Fence, Freeze, FromUnsigned, GepFlags, GepIndex,
    GetElementPtr, ICmp, InsertElement, InsertValue, LandingPad, Load, Overflow, OverflowFlags,
    Resume, Return, Select, ShuffleVector, Store, Truncating, Unreachable, VaArg,
};

/// The words after the name of an instruction that say what it may assume, each after a space.
pub(super) fn flags(op: Op, ir: &Ir) -> impl Display {
    let overflow = op.cast::<Overflow>(ir).map_or(OverflowFlags::NONE, |it| it.overflow_flags(ir));
    let is_float =
        op.is::<FCmp>(ir) || op.result_types(ir).any(|ty| ty.element_or_self().is_float());
    let fastmath = op.cast::<FastMath>(ir).map(|it| it.fastmath(ir));
    let fastmath = fastmath.filter(|&it| is_float && it != FastMathFlags::NONE);
    let words = [
        when(overflow.contains(OverflowFlags::NUW), " nuw"),
        when(overflow.contains(OverflowFlags::NSW), " nsw"),
        when(op.cast::<Truncating>(ir).is_some_and(|it| it.is_exact(ir)), " exact"),
        when(op.cast::<crate::Or>(ir).is_some_and(|it| it.is_disjoint(ir)), " disjoint"),
        when(op.cast::<FromUnsigned>(ir).is_some_and(|it| it.non_neg(ir)), " nneg"),
    ];
    fmt::from_fn(move |f| {
        words.iter().try_for_each(|word| f.write_str(word))?;
        around(" ", fastmath.map(|it| keyword(it).replace(',', "")), "").fmt(f)
    })
}

pub(super) fn gep_flags(flags: GepFlags) -> impl Display {
    let signed = if flags.contains(GepFlags::INBOUNDS) {
        " inbounds"
    } else {
        when(flags.contains(GepFlags::NUSW), " nusw")
    };
    fmt::from_fn(move |f| write!(f, "{signed}{}", when(flags.contains(GepFlags::NUW), " nuw")))
}

/// ` syncscope("agent") acquire`, or nothing for an access that is not atomic.
fn ordered(scope: Option<StringAttr>, ordering: AtomicOrdering) -> impl Display {
    let ordering = (ordering != AtomicOrdering::NotAtomic).then(|| keyword(ordering));
    fmt::from_fn(move |f| {
        write!(
            f,
            "{}{}",
            around(" syncscope(", scope.map(Quoted), ")"),
            around(" ", ordering.as_ref(), "")
        )
    })
}

impl Exporter<'_> {
    pub(super) fn instruction(&mut self, op: Op) -> Result {
        if let Some(access) = op.cast::<Access>(self.ir) {
            self.access(access);
            return Ok(());
        }
        if let Some(written) = self.any_call(op) {
            return written;
        }
        let Self { ir, out, names, types, .. } = self;
        let (ir, names) = (*ir, &*names);
        let name = &op.def(ir).name()["llvm.".len()..];
        let typed = |&value: &Value| typed(names, ir, value);
        let (operands, flags) = (op.operands(ir), flags(op, ir));
        let all = commas(operands.iter().map(typed));
        let result = || Ty(op.results(ir)[0].ty(ir));

        if op.is::<Binary>(ir) {
            write!(out, "{name}{flags} {}, {}", typed(&operands[0]), names[operands[1]]);
        } else if let Some(extract) = op.cast::<ExtractValue>(ir) {
            match extract.position(ir) {
                [] => write!(out, "select i1 true, {all}, {all}"),
                position => write!(out, "{name} {all}, {}", commas(position)),
            }
        } else if let Some(insert) = op.cast::<InsertValue>(ir) {
            match insert.position(ir) {
                [] => write!(out, "select i1 false, {all}"),
                position => write!(out, "{name} {all}, {}", commas(position)),
            }
        } else if let Some(gep) = op.cast::<GetElementPtr>(ir) {
            let element = types.declare(gep.elem_type(ir))?;
            write!(out, "{name}{} {element}, {}", gep_flags(gep.flags(ir)), typed(&gep.base(ir)));
            gep.indices(ir).for_each(|index| match index {
                GepIndex::Constant(index) => write!(out, ", i32 {index}"),
                GepIndex::Value(value) => write!(out, ", {}", typed(&value)),
            });
        } else if op.is::<Cast>(ir) {
            let is_idle = op.is::<crate::AddrSpaceCast>(ir) && operands[0].ty(ir) == result().0;
            write!(out, "{}{flags} {all} to {}", if is_idle { "bitcast" } else { name }, result());
        } else if let Some(predicate) = predicate(op, ir) {
            let predicate = predicate.trim_start_matches('_');
            write!(
                out,
                "{name}{flags} {predicate} {}, {}",
                typed(&operands[0]),
                names[operands[1]]
            );
        } else if [
            Select::DEF,
            FNeg::DEF,
            Freeze::DEF,
            ExtractElement::DEF,
            InsertElement::DEF,
            Resume::DEF,
        ]
        .contains(&op.def(ir))
        {
            write!(out, "{name}{flags} {all}");
        } else if let Some(shuffle) = op.cast::<ShuffleVector>(ir) {
            let (mask, ty) = (shuffle.mask(ir), Ty(result().0.with_element(Type::i32())));
            let lane =
                |lane: Option<u32>| lane.map_or("i32 poison".into(), |it| format!("i32 {it}"));
            if mask.iter().all(|&lane| lane == 0) {
                write!(out, "{name} {all}, {ty} {}", constant::ZERO);
            } else {
                write!(out, "{name} {all}, {ty} <{}>", commas(shuffle.lanes(ir).map(lane)));
            }
        } else if let Some(alloca) = op.cast::<Alloca>(ir) {
            let space = Some(alloca.result_type(ir).address_space()).filter(|&it| it != 0);
            write!(
                out,
                "{name}{} {}, {all}{}{}",
                when(alloca.inalloca(ir), " inalloca"),
                types.declare(alloca.elem_type(ir))?,
                around(", align ", explicit(alloca.alignment(ir)), ""),
                around(", addrspace(", space, ")"),
            );
        } else if op.is::<Return>(ir) {
            write!(out, "ret {}{all}", when(operands.is_empty(), "void"));
        } else if op.is::<Unreachable>(ir) {
            out.push(name);
        } else if let Some(fence) = op.cast::<Fence>(ir) {
            write!(out, "{name}{}", ordered(fence.syncscope(ir), fence.ordering(ir)));
        } else if op.is::<VaArg>(ir) {
            write!(out, "{name} {all}, {}", result());
        } else if let Some(pad) = op.cast::<LandingPad>(ir) {
            write!(out, "{name} {}{}", result(), when(pad.cleanup(ir), " cleanup"));
            for clause in operands {
                ensure!(
                    matches!(names[*clause], super::Name::Constant(_)),
                    "can catch only constants"
                );
                write!(out, " {} {}", LandingPad::clause_kind(clause.ty(ir)), typed(clause));
            }
        } else if let Some(text) = constant::of_op(op, ir)? {
            write!(out, "freeze {} {text}", result());
        } else {
            return Err(refusal(op, ir));
        }
        Ok(())
    }

    fn access(&mut self, op: Access) {
        let (ir, out, scope) = (self.ir, &mut self.out, op.syncscope(self.ir));
        let all = commas(op.operands(ir).iter().map(|&value| typed(&self.names, ir, value)));
        let volatile = when(op.is_volatile(ir), " volatile");
        let atomic = |ordering| when(ordering != AtomicOrdering::NotAtomic, " atomic");
        if let Some(load) = op.cast::<Load>(ir) {
            let (ordering, ty) = (load.ordering(ir), Ty(load.result_type(ir)));
            write!(
                out,
                "load{}{volatile} {ty}, {all}{}",
                atomic(ordering),
                ordered(scope, ordering)
            );
        } else if let Some(store) = op.cast::<Store>(ir) {
            let ordering = store.ordering(ir);
            write!(out, "store{}{volatile} {all}{}", atomic(ordering), ordered(scope, ordering));
        } else if let Some(update) = op.cast::<AtomicRmw>(ir) {
            let (kind, ordering) =
                (keyword(update.bin_op(ir)), ordered(scope, update.ordering(ir)));
            write!(out, "atomicrmw{volatile} {} {all}{ordering}", kind.trim_start_matches('_'));
        } else if let Some(swap) = op.cast::<CmpXchg>(ir) {
            let (success, failure) =
                (ordered(scope, swap.success_ordering(ir)), keyword(swap.failure_ordering(ir)));
            write!(
                out,
                "cmpxchg{}{volatile} {all}{success} {failure}",
                when(swap.weak(ir), " weak")
            );
        }
        write!(out, "{}", around(", align ", explicit(op.alignment(ir)), ""));
        if op.cast::<crate::Transfer>(ir).is_some_and(|it| it.nontemporal(ir)) {
            out.push(", !nontemporal !{i32 1}");
        }
    }
}

fn predicate(op: Op, ir: &Ir) -> Option<String> {
    let of_integers = op.cast::<ICmp>(ir).map(|it| keyword(it.predicate(ir)));
    of_integers.or_else(|| op.cast::<FCmp>(ir).map(|it| keyword(it.predicate(ir))))
}
