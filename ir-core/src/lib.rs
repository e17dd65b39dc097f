//! MLIR's model in plain Rust: ops, types and attributes that are declared with attribute macros,
//! MLIR 22's text, a verifier, rewriting, passes and bufferization.
//!
//! A dialect needs this crate alone, and starts with `use ir_core::prelude::*`.

extern crate self as ir_core;

mod affine;
pub mod analysis;
mod attrs;
pub mod bufferize;
mod builtin;
mod constraint;
mod context;
mod control;
mod conversion;
mod diagnostic;
mod interface;
mod intern;
mod ir;
mod location;
mod number;
mod op;
#[cfg(feature = "output-file")]
mod output_file;
mod param;
mod pass;
pub mod prelude;
mod resources;
mod rewrite;
mod shape;
pub mod stack;
mod syntax;
mod text;
pub mod traits;
mod transforms;
mod types;
mod verify;

pub use ir_macros::*;

pub use self::affine::*;
pub use self::attrs::*;
pub use self::bufferize::Bufferizable;
pub use self::builtin::*;
pub use self::constraint::*;
pub use self::context::hooks;
pub use self::context::{Action, Context, Dialect, DialectDef, DialectRegistry, DynamicDialect};
pub use self::context::{Extension, Kind, ThreadPool, ThreadPoolBuilder, Threading};
pub use self::control::*;
pub use self::conversion::*;
pub use self::diagnostic::*;
pub use self::interface::{AsAttr, AsType, DialectInterfaces, ImplementedBy, Implementor};
pub use self::interface::{Interface, Model};
pub use self::ir::*;
pub use self::location::*;
pub use self::number::*;
pub use self::op::{AsOp, BuildOp, OpDef, OpHandle, OpState, shapes_are_compatible};
pub use self::op::{AttrField, OperandField, RegionField, ResultField, SuccessorField, TypeField};
pub use self::op::{Effect, EffectKind, Effects, Folded, MemoryEffects, Mixed};
#[cfg(feature = "output-file")]
pub use self::output_file::OutputFile;
pub use self::param::{AttrDef, Enum, EnumDef, Keyword, Lend, Param, ParamSyntax, Replacer};
pub use self::param::{StoredAsInteger, SubElement, TypeDef};
pub use self::pass::{Analysis, DeclaredPass, OptionDef, OptionValue, Pass, PassDef, PassFilter};
pub use self::pass::{PassManager, PassState, Pipeline, Timing};
pub use self::resources::*;
pub use self::rewrite::{Greedy, IntoPattern, Pattern, PatternDef, PatternRoot, PatternSet};
pub use self::shape::*;
pub use self::syntax::*;
pub use self::text::*;
pub use self::traits::OpTrait;
pub use self::transforms::*;
pub use self::types::*;
pub use self::verify::{Dominance, check_types};

/// The tables that the macros fill, for code that reads declarations or makes them at run time.
pub mod descriptor {
    pub use crate::op::def::{Access, Arity, OpCheck, OpDecl, OpForm, PropertyDef, RegionDef};
    pub use crate::op::def::{Relation, Storage, SuccessorDef, TraitDef, ValueDef};
    pub use crate::op::format::FormatElement;
    pub use crate::op::infer::{ComputedTypes, FieldTypes, IntoTypes, Types};
    pub use crate::op::state::Draft;
    pub use crate::param::{Def, Element, Node, ParamDef, Parametric, Syntax};
}

/// What generated code names. None of it is public API.
///
/// The linker knows a list by its bare name, in the whole program, so each has this crate's prefix.
#[doc(hidden)]
pub mod __private {
    pub use linkme;

    pub use crate::bufferize::options::{IR_CORE_SETUPS, Setup};
    pub use crate::context::{IR_CORE_DIALECTS, IR_CORE_EXTENSIONS};
    pub use crate::interface::IR_CORE_MODELS;
    pub use crate::op::def::IR_CORE_OPS;
    pub use crate::op::hook::NoHookTraits;
    pub use crate::param::{IR_CORE_ATTR_DEFS, IR_CORE_TYPE_DEFS, case_fits};
    pub use crate::pass::IR_CORE_PASSES;
    pub use crate::rewrite::IR_CORE_PATTERNS;
}
