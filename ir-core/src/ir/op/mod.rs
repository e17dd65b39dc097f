//! Kinds of ops: what `#[op]` declares, and what follows from it for each op.

mod attrs;
mod branch;
pub(crate) mod def;
mod effects;
pub(crate) mod field;
mod fold;
pub(crate) mod format;
mod handle;
pub(crate) mod hook;
pub(crate) mod infer;
pub(crate) mod layout;
pub(crate) mod relations;
pub(crate) mod state;

pub use self::def::OpDef;
pub use self::effects::{Effect, EffectKind, Effects, MemoryEffects};
pub use self::field::{
    AttrField, OperandField, RegionField, ResultField, SuccessorField, TypeField,
};
pub use self::fold::{Folded, Mixed};
pub use self::handle::{AsOp, OpHandle};
pub use self::relations::shapes_are_compatible;
pub(crate) use self::state::Slots;
pub use self::state::{BuildOp, OpState};
