//! Lowers the standard dialects to loops, to branches, and to the llvm dialect.
//!
//! [`LowerToLlvm`] takes any bufferized program all the way. Its steps are also passes of their own,
//! under MLIR's names.
//!
//! # How a source dialect joins
//!
//! Each has a file or a folder here, with ordinary `#[pattern]`s and `rules!`, a function that lists
//! them, and a pass. `ub.rs` is the shortest example.
//!
//! ```text
//! pub(crate) fn patterns() -> Vec<ConversionPattern> {
//!     patterns![lower_load, lower_store, some_rules, a_plain_rewrite_pattern]
//! }
//!
//! #[pass(creates(Llvm))]
//! pub struct ConvertMineToLlvm;
//!
//! impl Pass for ConvertMineToLlvm {
//!     fn run(&self, op: Op, ir: &mut Ir, state: &mut PassState) -> Result {
//!         convert::to_llvm(patterns(), op, ir, state)
//!     }
//! }
//! ```
//!
//! - `convert::to_llvm` applies the patterns to each op that has one, and then to the ops that they
//!   make. An op that all decline stays. `convert::rewrite` does the same with no change of types. A
//!   step that needs its own order of ops is a `fn(scope: Op, &mut Ir) -> Result<bool>`, which
//!   `Op::for_each_scope` runs.
//! - Functions are converted on all threads, so a pattern in one changes nothing outside it. It calls
//!   an external function with [`call_external`], which declares it once. The ops of a module are
//!   converted before the bodies of its functions.
//! - A memref is converted to several values: its two pointers, and the offset, sizes and strides that
//!   its type does not state. So a pattern takes it by [`Descriptor::of`], from the op's own operand,
//!   and gives one by [`Descriptor::replace`]. The struct is built only where the ABI needs it.
//! - Patterns leave dead code and repeated constants to the driver, which removes both.
//! - `pipeline.rs` lists the steps and the patterns of `--lower-to-llvm`.

mod affine;
mod arith;
mod build;
mod cf;
mod checks;
mod convert;
mod descriptor;
mod elementwise;
mod external;
mod func;
mod index;
mod linalg;
mod linked;
mod math;
mod memref;
mod pipeline;
mod scf;
mod stack;
mod types;
mod ub;
mod vector;
mod word;

pub use self::affine::LowerAffine;
pub use self::arith::{ArithExpand, ConvertArithToLlvm};
pub use self::cf::ConvertCfToLlvm;
pub use self::convert::IndexBitwidth;
pub use self::descriptor::{Descriptor, UnrankedDescriptor};
pub use self::external::call_external;
pub use self::func::{ConvertFuncToLlvm, LlvmRequestCWrappers};
pub use self::index::ConvertIndexToLlvm;
pub use self::linalg::{
    ConvertElementwiseToLinalg, ConvertLinalgToAffineLoops, ConvertLinalgToLoops,
};
pub use self::linalg::{ConvertLinalgToParallelLoops, LinalgGeneralizeNamedOps};
pub use self::linked::ApplyLowerings;
pub use self::math::{ConvertMathToLibm, ConvertMathToLlvm};
pub use self::memref::{ExpandStridedMetadata, FinalizeMemrefToLlvm, MemrefExpand};
pub use self::pipeline::{ConvertToLlvm, LowerToLlvm, lower_to_llvm};
pub use self::scf::ConvertScfToCf;
pub use self::types::{llvm_type, type_converter};
pub use self::ub::ConvertUbToLlvm;
pub use self::vector::{ConvertVectorToLlvm, ConvertVectorToScf};
pub use self::word::Word;
