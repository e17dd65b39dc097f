//! MLIR's model in plain Rust: ops, types and attributes that are declared with attribute macros,
//! MLIR 22's text, a verifier, rewriting, passes and bufferization.
//!
//! A dialect needs this crate alone, and starts with `use ir_core::prelude::*`.
//!
//! | To | Start at |
//! |---|---|
//! | declare ops, types and interfaces | [`macro@op`], [`macro@family`], [`macro@ty`], [`macro@attribute`], [`macro@interface`] |
//! | read, build and change IR | [`Ir`], [`Op`], [`Rewriter`] |
//! | say what ops compute, and run them | [`eval`] |
//! | transform a program | [`rules!`], [`macro@pattern`], [`macro@pass`], [`Conversion`] |
//! | analyse one | [`analysis::dataflow`] |
//! | turn tensors into buffers | [`bufferize`] |

extern crate self as ir_core;

pub mod analysis;
pub mod bufferize;
#[cfg(feature = "bytecode")]
mod bytecode;
mod conversion;
mod data;
pub mod eval;
mod intern;
mod ir;
mod number;
#[cfg(feature = "output-file")]
mod output_file;
mod pass;
pub mod prelude;
mod rewrite;
mod shape;
pub mod stack;
mod transforms;

pub use ir_macros::{
    attribute, dialect, extension, family, interface, model, op, pass, pattern, rules, ty,
};

pub use self::bufferize::Bufferizable;
#[cfg(feature = "bytecode")]
pub use self::bytecode::{Bytecode, BytecodeOptions};
pub use self::conversion::{
    Conversion, ConversionPattern, ConversionTarget, Converter, FieldValues, IntoConversionPattern,
    LowerType, TypeConverter, structural,
};
pub use self::data::affine::{
    AffineConstraint, AffineExpr, AffineKind, AffineMap, AffineOperator, IntegerSet,
};
pub use self::data::attrs::{
    AffineMapAttr, Array, ArrayAttr, Attr, AttrKind, DenseArrayAttr, DenseBytes, DenseElementsAttr,
    DenseResourceAttr, DictionaryAttr, DistinctAttr, FlatSymbolRef, FloatAttr, IntegerAttr,
    IntegerSetAttr, List, LocationAttr, NamedAttr, NonNegative, OpaqueAttr, Positive, PowerOfTwo,
    Scalar, SparseElementsAttr, StridedLayoutAttr, StringAttr, SymbolName, SymbolRefAttr, TypeAttr,
    TypeOf, TypedAttr, Unit, UnitAttr, ValueOf,
};
pub use self::data::confined;
pub use self::data::constraint::{
    And, AnyFloat, AnyInteger, AnyMemRef, AnyType, BF16, F16, F32, F64, HandleOf, I1, I8, I16, I32,
    I64, Index, Like, MemRef, Not, Or, Rank, RankedTensor, Shaped, SignlessInteger, StaticShape,
    Tensor, TypeConstraint, Vector,
};
pub use self::data::diagnostic::{Diagnostic, Error, Result, Severity, Sources};
pub use self::data::file_bytes::FileBytes;
pub use self::data::location::{FileRange, Location, LocationKind};
pub use self::data::param::{
    AttrDef, Enum, EnumDef, Keyword, Lend, Param, ParamSyntax, Replacer, StoredAsInteger,
    SubElement, TypeDef,
};
pub use self::data::resources::{Blob, ExternalResource, ResourceValue, Resources};
pub use self::data::text::{
    CommaList, Edges, Number, NumberKind, Parser, PrintCommas, PrintOptions, Printer, Verbatim,
};
pub use self::data::types::{
    ComplexType, DYNAMIC, FloatType, FunctionType, IndexType, IntegerType, MemRefType, NoneType,
    OpaqueType, RankedTensorType, ShapedType, Signedness, TupleType, Type, UnrankedMemRefType,
    UnrankedTensorType, VectorType,
};
pub use self::ir::builtin::{
    Builtin, Module, ModuleBuilder, UnrealizedConversionCast, UnrealizedConversionCastBuilder,
};
pub use self::ir::context::{
    Action, Context, Dialect, DialectDef, DialectRegistry, DynamicDialect, Extension, HandlerGuard,
    Kind, ThreadPool, ThreadPoolBuilder, Threading, hooks,
};
pub use self::ir::control::{
    CallLike, Callee, Coarsened, Conditional, FunctionLike, LoopBounds, LoopLike, RegionBranch,
    RegionEdge, check_types,
};
pub use self::ir::interface::{
    AsAttr, AsType, DialectInterfaces, ImplementedBy, Implementor, Interface, Model,
};
pub use self::ir::op::{
    ArgumentField, AsOp, AttrField, BuildOp, Class, Effect, EffectKind, Effects, Family, FamilyDef,
    FieldKey, Folded, MemoryEffects, Mixed, MixedField, OpClass, OpDef, OpHandle, OpState,
    OperandField, RegionField, ResultField, Speculation, SuccessorField, TypeField,
    shapes_are_compatible,
};
pub use self::ir::storage::{
    AsIr, Block, BlockOps, Change, Definition, Id, InsertPoint, Ir, Mapping, Op, Region, Rewriter,
    SideTable, Use, Value, Walk,
};
pub use self::ir::syntax::{
    Argument, Names, OpParser, OpPrinter, OpSyntax, ParseOptions, PartialSyntax, RegionStyle,
    ValueName, directives,
};
pub use self::ir::traits;
pub use self::ir::traits::OpTrait;
pub use self::ir::verify::Dominance;
pub use self::number::{Float, FloatFormat, Int, LiteralError, MAX_DECIMAL_DIGITS, Rounding};
#[cfg(feature = "output-file")]
pub use self::output_file::OutputFile;
pub use self::pass::{
    Analysis, DeclaredPass, OptionDef, OptionValue, Pass, PassDef, PassFilter, PassManager,
    PassState, Pipeline, Timing,
};
pub use self::rewrite::{
    BuildFolded, Greedy, IntoPattern, Pattern, PatternDef, PatternSet, replace_with_constants,
};
pub use self::shape::{
    CreateCast, DimLike, Dimension, Expansion, Extent, Measure, NonZeroRank, Reassociation,
    Regroup, Regrouping, ResultSizes, ShapeCasting, Slice, SliceFields, SliceLike, Sliced,
    check_indices, check_shape_operand, dropped_dims, without_dropped,
};
pub use self::transforms::{
    ApplyPatterns, Canonicalize, Cse, Inline, Inlining, LoopInvariantCodeMotion,
    ReconcileUnrealizedCasts, RegionSimplification, Sccp, StripDebugInfo, SymbolDce, ViewOpGraph,
};

/// The tables that the macros fill, for code that reads declarations or makes them at run time.
pub mod descriptor {
    pub use crate::data::param::{Def, Element, Node, ParamDef, Parametric, Syntax};
    pub use crate::ir::op::def::{Access, Arity, OpCheck, OpDecl, OpForm, PropertyDef, RegionDef};
    pub use crate::ir::op::def::{ArgumentDef, ArgumentType, TypeFunction};
    pub use crate::ir::op::def::{Relation, Storage, SuccessorDef, TraitDef, ValueDef};
    pub use crate::ir::op::family::{FieldCounts, Membership};
    pub use crate::ir::op::format::FormatElement;
    pub use crate::ir::op::infer::{ComputedTypes, FieldTypes, IntoTypes, Types};
    pub use crate::ir::op::state::{Builder, Draft, PlainBuilder};
}

/// What generated code names. None of it is public API.
///
/// The linker knows a list by its bare name, in the whole program, so each has this crate's prefix.
#[doc(hidden)]
pub mod __private {
    pub use crate::intern::FirstFew;
    pub use linkme;

    /// What the declaration of an op is written with.
    pub mod short_names {
        pub use crate::TypeField as __T;
        pub use crate::descriptor::{self as __d, FormatElement as __F, Relation as __R};
        pub use crate::ir::op::hook::NoHookTraits as _;
    }

    pub use crate::bufferize::options::{IR_CORE_SETUPS, Setup};
    pub use crate::conversion::{Bound, IR_CORE_LOWERINGS, Lowering, Unconverted};
    pub use crate::data::param::recursive::unfolded;
    pub use crate::data::param::{IR_CORE_ATTR_DEFS, IR_CORE_TYPE_DEFS, case_fits};
    pub use crate::data::text::External;
    pub use crate::ir::context::{IR_CORE_DIALECTS, IR_CORE_EXTENSIONS};
    pub use crate::ir::interface::IR_CORE_MODELS;
    pub use crate::ir::interface::linked::{attr_as, type_as};
    pub use crate::ir::op::def::IR_CORE_OPS;
    pub use crate::pass::IR_CORE_PASSES;
    pub use crate::rewrite::rule::{self, Matchable};
    pub use crate::rewrite::{Canonicalizer, IR_CORE_CANONICALIZERS, IR_CORE_PATTERNS};
}
