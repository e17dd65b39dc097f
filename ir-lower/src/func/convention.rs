//! MLIR's calling convention.
//!
//! A function takes each field of a memref as an argument of its own, and returns a memref as a struct.
//! Several results are one struct. With bare pointers, a memref is the address of its elements alone.

use dialect_llvm::{self as llvm, FuncType, ICmpPredicate, StructType, intr};
use ir_core::prelude::*;

use crate::build::{aggregate, extract, integer, stack_slot};
use crate::descriptor::{Descriptor, UnrankedDescriptor, pack, unpack};
use crate::external::call_external;
use crate::types::{checked_llvm_type, llvm_type, pointer, pointer_to, stated_words};
use crate::word::Word;

/// The attribute of a function that takes bare pointers, whatever the pass says.
const BARE_POINTERS: &str = "llvm.bareptr";

/// How many words of an unranked result fit into the slot that a call keeps for it.
const SLOT_WORDS: i64 = 3 + 2 * 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Convention {
    Descriptors,
    BarePointers,
}

impl Convention {
    /// That of `function`, where this is the default.
    pub(super) fn of(self, function: Option<Op>, ir: &Ir) -> Self {
        let is_bare = function.is_some_and(|it| it.attr(ir, BARE_POINTERS).is_some());
        if is_bare { Self::BarePointers } else { self }
    }

    /// The type of a function with this signature. It declines if there is none.
    pub(super) fn function_type(
        self,
        rw: &mut Rewriter<'_>,
        signature: FunctionType,
    ) -> Option<FuncType> {
        for &ty in signature.inputs().iter().chain(signature.results()) {
            rw.require(checked_llvm_type(ty).is_some(), format_args!("llvm has no type for {ty}"))?;
            let is_stated = |it: MemRefType| stated_words(it).all(|word| word != DYNAMIC);
            let fits = !self.is_bare(ty) || ty.cast::<MemRefType>().is_some_and(is_stated);
            rw.require(fits, format_args!("a bare pointer cannot stand for {ty}"))?;
        }
        let inputs: Vec<Type> =
            signature.inputs().iter().flat_map(|&ty| self.argument_types(ty)).collect();
        Some(FuncType::of(&inputs, self.result_type(signature.results())))
    }

    fn is_bare(self, ty: Type) -> bool {
        self == Self::BarePointers && ty.is_memref()
    }

    /// The arguments that one of type `ty` becomes.
    pub(super) fn argument_types(self, ty: Type) -> Vec<Type> {
        match (pointer_to(ty), ty.rank()) {
            (Some(bare), _) if self.is_bare(ty) => vec![bare],
            (Some(it), Some(rank)) => [vec![it; 2], vec![Type::i64(); 1 + 2 * rank]].concat(),
            (Some(_), None) => vec![Type::i64(), pointer()],
            (None, _) => vec![llvm_type(ty)],
        }
    }

    fn result_type(self, results: &[Type]) -> Option<Type> {
        let one =
            |&ty: &Type| if self.is_bare(ty) { self.argument_types(ty)[0] } else { llvm_type(ty) };
        match results {
            [] => None,
            [result] => Some(one(result)),
            _ => Some(*StructType::literal(&Vec::from_iter(results.iter().map(one)))),
        }
    }

    /// The arguments for a value of type `ty` that was converted to `values`.
    pub(super) fn pass(self, rw: &mut Rewriter<'_>, ty: Type, values: Vec<Value>) -> Vec<Value> {
        match ty.cast::<MemRefType>() {
            Some(_) if self.is_bare(ty) => vec![values[1]],
            Some(ranked) => Descriptor::from_values(ranked, &values).fields(rw),
            None => values,
        }
    }

    /// The inverse of [`pass`](Self::pass).
    pub(super) fn receive(
        self,
        rw: &mut Rewriter<'_>,
        ty: Type,
        arguments: &[Value],
    ) -> Vec<Value> {
        match ty.cast::<MemRefType>() {
            Some(_) if self.is_bare(ty) => vec![arguments[0]; 2],
            Some(ranked) => Descriptor::from_fields(ranked, arguments).values(rw, ranked),
            None => arguments.to_vec(),
        }
    }

    /// The one value that a function returns for `results`, which are as before the conversion.
    pub(super) fn give(self, rw: &mut Converter<'_>, results: &[Value]) -> Option<Value> {
        let types: Vec<Type> = results.iter().map(|result| result.ty(rw)).collect();
        let members = results.iter().zip(&types).map(|(&result, &ty)| {
            let mut values = rw.converted(result);
            if ty.is::<UnrankedMemRefType>() {
                values[1] =
                    move_to_heap(rw, UnrankedDescriptor { rank: values[0], ranked: values[1] });
            }
            if self.is_bare(ty) { values[1] } else { pack(rw, ty, &values) }
        });
        match Vec::from_iter(members)[..] {
            [member] => Some(member),
            ref members => Some(aggregate(rw, self.result_type(&types)?, members)),
        }
    }

    /// What the results of `call` are converted to, if the new call has given `returned`.
    pub(super) fn take(self, rw: &mut Rewriter<'_>, call: Op, returned: Value) -> Vec<Vec<Value>> {
        let results = call.results(rw).to_vec();
        let take_one = |(index, result): (i64, &Value)| {
            let member =
                if results.len() == 1 { returned } else { extract(rw, returned, &[index]) };
            let ty = result.ty(rw);
            let mut values =
                if self.is_bare(ty) { vec![member; 2] } else { unpack(rw, ty, member) };
            if ty.is::<UnrankedMemRefType>() {
                let memref = UnrankedDescriptor { rank: values[0], ranked: values[1] };
                values[1] = move_to_stack(rw, memref, is_only_read(*result, rw));
            }
            values
        };
        (0..).zip(&results).map(take_one).collect()
    }
}

/// The descriptor of an unranked result must outlive the frame that has it.
fn move_to_heap(rw: &mut Rewriter<'_>, memref: UnrankedDescriptor) -> Value {
    let size = memref.ranked_size(rw).value(rw);
    let copy = call_external(rw, "malloc", &[size], Some(pointer())).expect("it has a result");
    rw.create(intr::Memcpy::build(copy, memref.ranked, size, false));
    copy
}

/// The caller frees that copy. Where each run of the call may use the same slot, a loop takes no stack.
fn move_to_stack(rw: &mut Rewriter<'_>, memref: UnrankedDescriptor, may_share: bool) -> Value {
    let size = memref.ranked_size(rw).value(rw);
    let words = Word::Value(memref.rank).times(rw, 2).plus(rw, 3).value(rw);
    let allocate =
        |rw: &mut Rewriter<'_>, count| rw.value(llvm::Alloca::build(count, Type::i64(), pointer()));
    let copy = if may_share {
        let slot = stack_slot(rw, *llvm::ArrayType::new(Type::i64(), SLOT_WORDS.cast_unsigned()));
        let [zero, room] = [0, SLOT_WORDS].map(|number| integer(rw, number, Type::i64()));
        let fits = rw.value(llvm::ICmp::build(ICmpPredicate::Ule, words, room));
        let more = rw.value(llvm::Select::build(fits, zero, words));
        llvm::Select::build(fits, slot, allocate(rw, more)).value(rw)
    } else {
        allocate(rw, words)
    };
    rw.create(intr::Memcpy::build(copy, memref.ranked, size, false));
    call_external(rw, "free", &[memref.ranked], None);
    copy
}

/// Whether no op can keep the descriptor of the unranked `memref` until that is defined again.
fn is_only_read(memref: Value, ir: &Ir) -> bool {
    memref.users(ir).all(|user| {
        user.is::<dialect_func::Return>(ir)
            || user.implements::<dyn CallLike>(ir)
            || user.def(ir).dialect() == Some(dialect_memref::MemRefDialect::DEF)
                && !user.is::<dialect_memref::Store>(ir)
                && !user.def(ir).may_be_terminator()
                && !user.result_types(ir).any(|ty| ty.is::<UnrankedMemRefType>())
    })
}
