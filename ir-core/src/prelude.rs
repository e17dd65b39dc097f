//! What a dialect is usually written with: `use ir_core::prelude::*`.
//!
//! All else is imported by name, so that an addition to this crate cannot clash with a user's names.

pub use crate::directives::{DynamicIndexList, FunctionHeader};
pub use crate::hooks::MaterializeConstant;
pub use crate::traits::{
    AffineScope, AutomaticAllocationScope, Commutative, ConstantLike, Elementwise, HasParent,
    Idempotent, Involution, IsolatedFromAbove, NoMemoryEffect, OpTrait, Pure,
    RecursiveMemoryEffects, ReturnLike, SideEffects, Symbol, SymbolTable, Terminator,
};

// Macros and errors.
pub use crate::{Diagnostic, Error, Result, bail, ensure};
pub use crate::{
    attribute, dialect, extension, family, interface, model, op, pass, pattern, rules, ty,
};

// The IR.
pub use crate::{AsAttr, AsOp, AsType, BuildOp, Dialect, OpHandle, OpState};
pub use crate::{Attr, Block, Context, Ir, Location, Op, Region, Type, Value};
pub use crate::{Builtin, Definition, InsertPoint, Mapping, Module, Rewriter, SideTable, Use};

// Builtin types and attributes.
pub use crate::{AffineExpr, AffineMap, Float, Int, IntegerSet, Slice};
pub use crate::{ArrayAttr, DenseElementsAttr, DictionaryAttr, FloatAttr, IntegerAttr, NamedAttr};
pub use crate::{ComplexType, FloatType, FunctionType, IndexType, IntegerType, TupleType};
pub use crate::{DYNAMIC, MemRefType, RankedTensorType, ShapedType, VectorType};
pub use crate::{StringAttr, SymbolRefAttr, TypeAttr, UnitAttr};
pub use crate::{UnrankedMemRefType, UnrankedTensorType};

// Constraints, and kinds of attribute.
pub use crate::{And, Like, Not, Or, Rank, StaticShape, TypeConstraint};
pub use crate::{AnyFloat, AnyInteger, AnyType, SignlessInteger};
pub use crate::{AnyMemRef, MemRef, RankedTensor, Shaped, Tensor, Vector};
pub use crate::{Array, AttrKind, FlatSymbolRef, List, NonNegative, Positive, PowerOfTwo};
pub use crate::{BF16, F16, F32, F64, I1, I8, I16, I32, I64, Index};
pub use crate::{SymbolName, TypeOf, TypedAttr, Unit};

// Interfaces.
pub use crate::{
    Bufferizable, Inlining, Measure, MemoryEffects, ResultSizes, SliceLike, Speculation,
};
pub use crate::{CallLike, Callee, FunctionLike, LoopLike, RegionBranch, RegionEdge};

// Meaning.
pub use crate::eval::{Datum, Elements, Execute, Machine, Object};

// Syntax.
pub use crate::{ArgumentField, MixedField};
pub use crate::{AttrField, OperandField, RegionField, ResultField, SuccessorField, TypeField};
pub use crate::{CommaList, ParamSyntax, ParseOptions, Parser, PrintCommas, PrintOptions, Printer};
pub use crate::{Names, OpParser, OpPrinter, OpSyntax};

// Folders, patterns and passes.
pub use crate::{Conversion, ConversionTarget, Converter, TypeConverter};
pub use crate::{Folded, Greedy, Mixed, Pass, PassState, Pattern, PatternSet};

// For their methods alone.
pub use crate::{BuildFolded as _, Enum as _, Family as _, Scalar as _};
