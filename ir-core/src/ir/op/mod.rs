//! Kinds of ops: what `#[op]` declares, and what follows from it for each op.

mod arguments;
mod attrs;
mod branch;
pub(crate) mod def;
mod effects;
pub(crate) mod family;
pub(crate) mod field;
mod fold;
pub(crate) mod format;
pub(crate) mod groups;
mod handle;
pub(crate) mod hook;
pub(crate) mod infer;
pub(crate) mod layout;
mod mixed_list;
pub(crate) mod relations;
pub(crate) mod state;

pub(crate) use self::arguments::check_arguments;
pub use self::def::OpDef;
pub use self::effects::{Effect, EffectKind, Effects, MemoryEffects, Speculation};
pub use self::family::{Family, FamilyDef, FieldKey};
pub use self::field::{
    ArgumentField, AttrField, OperandField, RegionField, ResultField, SuccessorField, TypeField,
};
pub use self::fold::{Folded, Mixed};
pub use self::handle::{AsOp, Class, OpClass, OpHandle};
pub use self::mixed_list::MixedField;
pub use self::relations::shapes_are_compatible;
pub(crate) use self::state::Slots;
pub use self::state::{BuildOp, OpState};
