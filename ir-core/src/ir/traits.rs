//! Traits of ops: facts that hold for every op of a kind, listed in `#[op(traits(..))]`.

use std::marker::PhantomData;

use crate::data::attrs::StringAttr;
use crate::data::diagnostic::Result;
use crate::data::types::{ShapedType, Type};
use crate::ir::op::def::TraitDef;
use crate::ir::op::layout::Layout;
use crate::ir::op::{OpClass, OpDef, shapes_are_compatible};
use crate::ir::storage::{Ir, Op};
use crate::{bail, ensure};

/// A trait of ops. Implement it on a unit struct to make one of your own.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a trait of ops",
    note = "write `impl OpTrait for {Self} {{}}`; an interface is not listed here, but has a `#[model]`"
)]
pub trait OpTrait: 'static {
    /// The traits that an op with this one has too.
    const IMPLIES: &'static [TraitDef] = &[];

    /// For this crate's traits that have no `verify`, a bit by which they are found.
    #[doc(hidden)]
    const MARK: u32 = 0;

    /// Checks what depends only on the op's kind, its attribute fields and the types of its operands
    /// and results, which are as declared. It may be run for just one of the ops that agree in those.
    fn verify_signature(_op: Op, _ir: &Ir) -> Result {
        Ok(())
    }

    /// Checks an op whose fields are as declared, before the op's own verifier.
    fn verify(_op: Op, _ir: &Ir) -> Result {
        Ok(())
    }
}

macro_rules! markers {
    ($($(#[$doc:meta])* $name:ident $(: $($implied:ident),+)?;)*) => {
        enum Marker { $($name),* }

        $(
            $(#[$doc])*
            pub struct $name;

            impl OpTrait for $name {
                const IMPLIES: &'static [TraitDef] = &[$($(TraitDef::of::<$implied>()),+)?];
                const MARK: u32 = 1 << Marker::$name as u32;
            }
        )*
    };
}

markers! {
    /// It ends a block. An op with successors has this trait without naming it.
    Terminator;
    /// It ends a block, and hands all its operands to the op around it.
    ReturnLike: Terminator;
    /// Its regions use no value from outside, so that it can be worked on by a thread of its own.
    IsolatedFromAbove;
    /// It neither reads nor changes memory, but may trap or not end, as a division may. What its
    /// fields declare still counts where they hold buffers.
    NoMemoryEffect;
    /// It has no effect at all, so it may also run where it otherwise would not.
    Pure: NoMemoryEffect;
    /// Its effects are those of the ops in it, and those that its fields declare.
    RecursiveMemoryEffects;
    /// It does more than its fields declare, such as print, so it is never removed or merged.
    SideEffects;
    /// The order of its operands does not matter.
    Commutative;
    /// Applying it twice gives what applying it once does.
    Idempotent;
    /// Applying it twice gives its operand back.
    Involution;
    /// The values defined directly in it are symbols to the affine ops in it.
    AffineScope;
    /// What is allocated on the stack in it is freed when it ends.
    AutomaticAllocationScope;
    /// Its result is memory on the stack, which lasts until the nearest [`AutomaticAllocationScope`] ends.
    AllocatesOnStack;
    /// Its results depend on the op around it, as a loop's counter does, so it never leaves that op.
    /// An op with [`HasParent`] has this trait too.
    DependsOnParent;
    /// It changes what the ops directly in it compute, as a mask does, so they never leave it.
    GovernsBody;
    /// The ops in it put one iteration's results into the shared outputs of a parallel loop.
    CombinesInParallel;
    /// Its result is its one operand, a tensor or memref, with a type that says more or less about it.
    ShapeCast: NoMemoryEffect;
    /// It has no operands, and its one result is its first attribute.
    ConstantLike: Pure;
    /// On vectors or tensors it does to each element what it does to scalars.
    Elementwise;
}

/// Checks what the traits above say of an op's fields, which are as declared.
#[inline]
pub(crate) fn check_fields(op: Op, layout: &Layout, ir: &Ir) -> Result {
    if layout.has_trait::<ConstantLike>() {
        ensure!(op.def(ir).decl.fold.is_none(), "is `ConstantLike`, so its `fold` is never called");
    }
    if layout.has_trait::<Elementwise>() { check_elementwise(op, ir) } else { Ok(()) }
}

fn check_elementwise(op: Op, ir: &Ir) -> Result {
    let is_mapped = |ty: &Type| ty.is::<ShapedType>();
    let Some(first) = op.operand_types(ir).find(is_mapped) else {
        let shaped = op.result_types(ir).find(is_mapped);
        return shaped.map_or(Ok(()), |ty| bail!("has only scalar operands, but gives {ty}"));
    };
    let all = op.operand_types(ir).filter(is_mapped).chain(op.result_types(ir));
    for (index, ty) in all.clone().enumerate().filter(|&(_, ty)| ty != first) {
        // Dynamic sizes fit anything, so fitting the first type is not enough.
        if let Some(other) = all.clone().take(index).find(|&it| !shapes_are_compatible(it, ty)) {
            bail!("works element by element, but the shapes of {other} and {ty} differ");
        }
        ensure!(ty.def() == first.def(), "cannot mix {first} and {ty}");
    }
    Ok(())
}

/// The symbols directly in its one block have distinct names, and can be looked up.
pub struct SymbolTable;

impl OpTrait for SymbolTable {
    fn verify(op: Op, ir: &Ir) -> Result {
        let block = match op.regions(ir) {
            [region] => region.single_block(ir),
            _ => None,
        };
        let Some(block) = block else {
            bail!("is a symbol table, so needs one region of one block")
        };
        for symbol in block.ops(ir) {
            let Some(name) = symbol.symbol_name(ir) else { continue };
            if let Some(first) = op.symbol(ir, name).filter(|&first| first != symbol) {
                let error = symbol.error(ir, format_args!("defines the symbol {name} again"));
                return Err(error.note(first.location(ir), "it is first defined here"));
            }
        }
        Ok(())
    }
}

/// Other ops name it by its `sym_name` attribute. It may have a `sym_visibility`.
pub struct Symbol;

impl OpTrait for Symbol {
    fn verify(op: Op, ir: &Ir) -> Result {
        if op.symbol_name(ir).is_none() {
            let layout = op.layout(ir);
            ensure!(layout.symbol_name.is_some(), "is a symbol, so needs a `sym_name`");
            return Ok(());
        }
        if let Some(visibility) = op.attr(ir, "sym_visibility") {
            let text = visibility.cast::<StringAttr>().map(StringAttr::as_bytes);
            ensure!(
                matches!(text, Some(b"public" | b"private" | b"nested")),
                "`sym_visibility` must be \"public\", \"private\" or \"nested\", found {visibility}"
            );
        }
        match op.parent_op(ir).map(|parent| parent.def(ir)) {
            Some(parent) if parent.is_registered() && !parent.layout().is_symbol_table => {
                bail!("is a symbol, so must be in a symbol table, but is in `{}`", parent.name())
            }
            _ => Ok(()),
        }
    }
}

/// It stands directly in an op of kind `P`, or of one of the kinds in the tuple `P`.
pub struct HasParent<P>(PhantomData<P>);

/// The handle of an op or of a family, or a tuple of them.
pub trait OpKinds: 'static {
    /// Calls `visit` with each kind.
    fn for_each(visit: &mut dyn FnMut(&'static OpDef));
}

impl<T: OpClass> OpKinds for T {
    fn for_each(visit: &mut dyn FnMut(&'static OpDef)) {
        T::CLASS.kinds().unwrap_or_default().iter().for_each(|&kind| visit(kind));
    }
}

macro_rules! tuples {
    ($($($name:ident)+;)*) => {$(
        impl<$($name: OpKinds),+> OpKinds for ($($name,)+) {
            fn for_each(visit: &mut dyn FnMut(&'static OpDef)) {
                $($name::for_each(visit);)+
            }
        }
    )*};
}

tuples! { A B; A B C; A B C D; A B C D E; A B C D E F; }

impl<P: OpKinds> OpTrait for HasParent<P> {
    const IMPLIES: &'static [TraitDef] = &[TraitDef::of::<DependsOnParent>()];

    fn verify(op: Op, ir: &Ir) -> Result {
        let (parent, mut found) = (op.parent_op(ir).map(|parent| parent.def(ir)), false);
        P::for_each(&mut |def| found |= parent == Some(def));
        if found {
            return Ok(());
        }
        let mut names = Vec::new();
        P::for_each(&mut |def| names.push(format!("`{}`", def.name())));
        let place = parent.map_or("no op".into(), |def| format!("`{}`", def.name()));
        bail!("must stand directly in {}, but is in {place}", names.join(" or "))
    }
}
