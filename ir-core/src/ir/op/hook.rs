//! What a dialect's compile-time hook can add to an op, and what stands in when there is no hook.

use super::def::TraitDef;

/// Gives an op more traits. A dialect's hook may call it once for each op.
///
/// ```text
/// ir_core::add_traits!(Scale: Pure, Commutative);
/// ```
#[macro_export]
macro_rules! add_traits {
    ($op:ty: $($added:ty),* $(,)?) => {
        impl $op {
            const __HOOK_TRAITS: &'static [$crate::descriptor::TraitDef] =
                &[$($crate::descriptor::TraitDef::of::<$added>()),*];
        }
    };
}

/// Where an op's descriptor finds no traits, unless [`add_traits!`] shadowed the constant.
pub trait NoHookTraits {
    /// None.
    const __HOOK_TRAITS: &'static [TraitDef] = &[];
}

impl<T> NoHookTraits for T {}

/// The hook of a dialect that names none.
#[doc(hidden)]
#[macro_export]
macro_rules! __no_hook {
    (op = $op:ident, args = [], $($rest:tt)*) => {};
    ($($op:tt)*) => {
        ::core::compile_error!(
            "the op's dialect has no hook to take `hook(..)`; add `hook = ..` to its `#[dialect]`"
        );
    };
}
