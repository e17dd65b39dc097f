//! How a dialect joins `--lower-to-llvm` without depending on the crate that has that pass.

use ir_macros::interface;
use linkme::distributed_slice;

use super::ConversionPattern;
use crate::data::types::Type;

/// The path of a `#[pattern(lower)]`, and what adds it to a list.
pub type Lowering = (&'static str, fn(&mut Vec<ConversionPattern>));

/// Every linked `#[pattern(lower)]`, in no particular order.
#[distributed_slice]
pub static IR_CORE_LOWERINGS: [Lowering];

impl ConversionPattern {
    /// The linked patterns that are marked `lower`, in an order that does not depend on the linker.
    pub fn lowerings() -> Vec<Self> {
        let (mut linked, mut patterns) = (IR_CORE_LOWERINGS.to_vec(), Vec::new());
        linked.sort_by_key(|&(path, _)| path);
        linked.iter().for_each(|(_, add)| add(&mut patterns));
        patterns
    }
}

/// A type that `--lower-to-llvm` replaces with another. The patterns that are marked `lower` get values
/// of that type, and functions, calls, branches and loops are converted for them.
#[interface(ty)]
pub trait LowerType {
    /// What stands for it: a builtin type, one of the llvm dialect, or one that is lowered in turn.
    fn lowered(&self) -> Type;
}
