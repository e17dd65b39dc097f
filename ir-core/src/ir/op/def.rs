//! What `#[op]` declares, as static tables. Parsing, printing, inference and verification are
//! loops over these tables.

use std::any::{Any, TypeId};
use std::fmt;
use std::sync::OnceLock;

use linkme::distributed_slice;

use super::family::Membership;
use super::field::{OperandField, RegionField, TypeField, range_among};
use super::format::FormatElement;
use super::infer::{ComputedTypes, FieldTypes};
use super::layout::Layout;
use crate::data::attrs::{Attr, AttrKind};
use crate::data::constraint::TypeConstraint;
use crate::data::diagnostic::Result;
use crate::data::param::TypeDef;
use crate::data::text::{Edges, Parser, Printer};
use crate::data::types::Type;
use crate::ir::context::DialectDef;
use crate::ir::op::Folded;
use crate::ir::storage::{Ir, Op};
use crate::ir::syntax::{Names, OpParser, OpPrinter};
use crate::ir::traits::OpTrait;

/// Every linked op, in no particular order.
#[distributed_slice]
pub static IR_CORE_OPS: [&'static OpDef];

/// A kind of op. Its address is its identity.
pub struct OpDef {
    pub(crate) decl: OpDecl,
    layout: OnceLock<Layout>,
}

/// A check of one op.
pub type OpCheck = &'static (dyn Fn(Op, &Ir) -> Result + Send + Sync);

/// The declaration of an op. Write `..OpDecl::EMPTY` last: it may gain fields.
#[allow(missing_docs, reason = "each field is the `#[op]` argument of the same name")]
pub struct OpDecl {
    /// `None` for an op that no dialect registered.
    pub dialect: Option<&'static DialectDef>,
    /// The name without the dialect's prefix.
    pub name: &'static str,
    /// The file and line of the declaration.
    pub source: (&'static str, u32),
    pub operands: &'static [ValueDef],
    pub results: &'static [ValueDef],
    pub attrs: &'static [PropertyDef],
    pub regions: &'static [RegionDef],
    pub successors: &'static [SuccessorDef],
    pub arguments: &'static [ArgumentDef],
    pub families: &'static [Membership],
    /// Its values for the `#[constant]` fields of its families, by name.
    pub constants: &'static [(&'static str, &'static (dyn Any + Send + Sync))],
    pub equal_segments: bool,
    pub relations: &'static [Relation],
    pub traits: &'static [TraitDef],
    /// The traits that the dialect's hook added.
    pub hook_traits: &'static [TraitDef],
    pub syntax: OpForm,
    pub default_dialect: Option<&'static DialectDef>,
    pub verify_signature: Option<OpCheck>,
    pub verify: Option<OpCheck>,
    pub verify_regions: Option<OpCheck>,
    pub on_build: Option<fn(Op, &mut Ir) -> Result>,
    pub fold: Option<fn(Op, &mut Ir) -> Option<Folded>>,
    pub names: Option<fn(Op, &Ir, &mut Names)>,
    /// Whether any operands, results, regions, successors and properties go: nothing declares them.
    pub is_open: bool,
}

impl OpDecl {
    /// An op with no fields and only the generic form.
    pub const EMPTY: Self = Self {
        dialect: None,
        name: "",
        source: ("", 0),
        operands: &[],
        results: &[],
        attrs: &[],
        regions: &[],
        successors: &[],
        arguments: &[],
        families: &[],
        constants: &[],
        equal_segments: false,
        relations: &[],
        traits: &[],
        hook_traits: &[],
        syntax: OpForm::Generic,
        default_dialect: None,
        verify_signature: None,
        verify: None,
        verify_regions: None,
        on_build: None,
        fold: None,
        names: None,
        is_open: false,
    };

    pub(crate) fn has_trusted_syntax(&self) -> bool {
        self.dialect.is_some_and(|dialect| dialect.has_trusted_syntax)
    }
}

impl OpDef {
    /// The kind of op that `decl` declares.
    pub const fn new(decl: OpDecl) -> Self {
        Self { decl, layout: OnceLock::new() }
    }

    /// The declaration.
    pub fn decl(&self) -> &OpDecl {
        &self.decl
    }

    /// The value that it gives for the `#[constant]` field `name` of one of its families.
    pub fn constant<T: Any>(&self, name: &str) -> Option<&'static T> {
        let mut named = self.decl.constants.iter().filter(|it| it.0 == name);
        named.find_map(|it| it.1.downcast_ref())
    }

    /// The full name: `arith.addi`.
    #[inline]
    pub fn name(&self) -> &str {
        &self.layout().name
    }

    /// The part of the name before the first dot.
    pub fn namespace(&self) -> &'static str {
        let undeclared = || self.decl.name.split('.').next().unwrap_or_default();
        self.decl.dialect.map_or_else(undeclared, DialectDef::name)
    }

    /// The op's dialect, unless the op is unregistered.
    pub fn dialect(&self) -> Option<&'static DialectDef> {
        self.decl.dialect
    }

    /// Whether a dialect declares this op.
    #[inline]
    pub fn is_registered(&self) -> bool {
        self.decl.dialect.is_some()
    }

    /// Whether ops of this kind have the trait `T`.
    #[inline]
    pub fn has_trait<T: OpTrait>(&self) -> bool {
        self.layout().has_trait::<T>()
    }

    /// Whether it is a terminator, or is unregistered and so might be one.
    #[inline]
    pub fn may_be_terminator(&self) -> bool {
        self.layout().may_be_terminator
    }

    /// Whether the printer reads back each op of this kind, because it cannot tell from the
    /// declaration alone that the custom form will be read as the same op.
    pub fn is_always_read_back(&self) -> bool {
        self.layout().doubts.are_constant
    }

    /// The field of the region at `index`, in an op that has `count` regions.
    pub(crate) fn region_def(&self, index: usize, count: usize) -> Option<&'static RegionDef> {
        let fields = self.decl.regions;
        if !self.layout().has_variadic_regions {
            return fields.get(index);
        }
        let varies = || fields.iter().map(|field| field.arity == Arity::Variadic);
        let holds = |&field: &usize| range_among(varies(), field, count).contains(&index);
        (0..fields.len()).find(holds).map(|field| &fields[field])
    }

    #[inline]
    pub(crate) fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| Layout::of(&self.decl))
    }

    /// The layout of a kind that has an op. Unlike `layout`, it needs no call that may return.
    #[inline]
    pub(crate) fn known_layout(&self) -> &Layout {
        self.layout.get().expect("an op is made from the layout of its kind")
    }
}

impl PartialEq for OpDef {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for OpDef {}

impl std::hash::Hash for OpDef {
    #[inline]
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

impl fmt::Debug for OpDef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// How an op is written, other than in the generic form.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum OpForm {
    /// There is no other way.
    Generic,
    /// An assembly format.
    Format(&'static [FormatElement]),
    /// An implementation of [`OpSyntax`](crate::OpSyntax).
    Custom(fn(&mut OpParser) -> Result, fn(Op, &mut OpPrinter)),
}

/// How many members a field has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Arity {
    /// `T`
    Single,
    /// `Option<T>`
    Optional,
    /// `Vec<T>`
    Variadic,
    /// `Vec<Vec<T>>`. The attribute at this index, a `Vec<i32>`, holds the inner lengths.
    Nested(u8),
}

/// What an op does to the contents of an operand's tensor or buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Access(u8);

impl Access {
    /// Nothing is declared.
    pub const NONE: Self = Self(0);
    /// It reads elements.
    pub const READ: Self = Self(1);
    /// It sets some elements, and the others keep their values.
    pub const WRITE: Self = Self(2);
    /// It sets every element.
    pub const OVERWRITE: Self = Self(4);
    /// It frees the buffer.
    pub const FREE: Self = Self(8);
    /// It is done with each position before it writes that position of another elementwise operand.
    pub const ELEMENTWISE: Self = Self(16);
    /// It looks at the shape only.
    pub const SHAPE_ONLY: Self = Self(32);

    /// Both accesses.
    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether any part of `other` is part of this access.
    pub const fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether it sets any element.
    pub const fn writes(self) -> bool {
        self.has(Self::WRITE.and(Self::OVERWRITE))
    }
}

/// Where a result's elements are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Storage {
    /// Nothing is declared.
    Unknown,
    /// The field has one result for each tensor in the operand field, in the same buffer.
    InPlaceOf(OperandField),
    /// In all or part of the operand's buffer.
    ViewOf(OperandField),
    /// In a new buffer.
    Alloc,
}

/// An operand or result field.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct ValueDef {
    /// The field's name.
    pub name: &'static str,
    /// How many values it holds.
    pub arity: Arity,
    /// Whether a type meets the field's constraint.
    pub accepts: fn(Type) -> bool,
    /// [`TypeConstraint::describe`].
    pub describe: fn() -> String,
    /// [`TypeConstraint::EXACT`].
    pub exact: Option<fn() -> Type>,
    /// [`TypeConstraint::KIND`].
    pub kind: Option<&'static TypeDef>,
    /// For an operand, what the op does to it.
    pub access: Access,
    /// For a result, where it is stored.
    pub storage: Storage,
    /// For a result or an argument, its name in print.
    pub print_as: Option<&'static str>,
    /// For the operands of a `Vec<Mixed>` field, the index of the attribute with its constants.
    pub statics: Option<u8>,
}

impl ValueDef {
    /// A single value that meets the constraint `C`.
    pub const fn of<C: TypeConstraint + ?Sized>(name: &'static str) -> Self {
        Self {
            name,
            arity: Arity::Single,
            accepts: |ty| C::check(ty).is_some(),
            describe: C::describe,
            exact: C::EXACT,
            kind: C::KIND,
            access: Access::NONE,
            storage: Storage::Unknown,
            print_as: None,
            statics: None,
        }
    }

    /// Sets [`arity`](field@Self::arity).
    pub const fn arity(self, arity: Arity) -> Self {
        Self { arity, ..self }
    }

    /// Adds to [`access`](field@Self::access).
    pub const fn access(self, access: Access) -> Self {
        Self { access: self.access.and(access), ..self }
    }

    /// Sets [`storage`](field@Self::storage).
    pub const fn storage(self, storage: Storage) -> Self {
        Self { storage, ..self }
    }

    /// Sets [`print_as`](field@Self::print_as).
    pub const fn print_as(self, name: &'static str) -> Self {
        Self { print_as: Some(name), ..self }
    }

    /// Sets [`statics`](field@Self::statics).
    pub const fn statics(self, index: u8) -> Self {
        Self { statics: Some(index), ..self }
    }
}

/// A field that holds arguments of the first block of a region.
#[derive(Clone, Copy)]
pub struct ArgumentDef {
    /// Its name, arity and constraint.
    pub value: ValueDef,
    /// The region.
    pub region: RegionField,
    /// How its types follow from other fields.
    pub ty: ArgumentType,
}

/// How the types of an argument field follow from the op's other fields.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum ArgumentType {
    /// They do not.
    Free,
    /// They are those of the field.
    SameType(TypeField),
    /// They are the element types of the field.
    ElementOf(TypeField),
    /// A function of the listed operands and results, and of any attributes, gives them.
    Computed(&'static [TypeField], TypeFunction),
}

/// What `ty = ..` becomes.
pub type TypeFunction = fn(&FieldTypes) -> Result<ComputedTypes>;

/// An attribute field.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct PropertyDef {
    /// Its name in the IR.
    pub name: &'static str,
    /// Whether it may be absent.
    pub is_optional: bool,
    /// The value that stands in when none is given. It is stored unless the field is optional.
    pub default: Option<fn() -> Attr>,
    /// Whether MLIR stores it as plain data and not as an attribute, which shows only in bytecode.
    pub is_native: bool,
    /// Whether an attribute is of the field's kind.
    pub accepts: fn(Attr) -> bool,
    /// [`AttrKind::describe`].
    pub describe: fn() -> String,
    pub(crate) parse: fn(&mut Parser) -> Result<Attr>,
    pub(crate) parse_optional: fn(&mut Parser) -> Result<Option<Attr>>,
    pub(crate) print: fn(&mut Printer, Attr),
    pub(crate) edges: fn() -> Edges,
}

impl PropertyDef {
    /// An attribute of kind `K`, which is required unless that is a flag.
    pub const fn of<K: AttrKind + ?Sized>(name: &'static str) -> Self {
        Self {
            name,
            is_optional: K::WHEN_ABSENT.is_some(),
            default: None,
            is_native: false,
            accepts: |attr| attr.is::<K>() && K::WHEN_ABSENT.map(K::wrap) != Some(attr),
            describe: K::describe,
            parse: K::parse,
            parse_optional: K::parse_optional,
            print: K::print,
            edges: K::edges,
        }
    }

    /// Lets it be absent, as `Option<K>` and `Unit` fields may.
    pub const fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }

    /// Sets [`is_native`](Self::is_native).
    pub const fn native(self) -> Self {
        Self { is_native: true, ..self }
    }

    /// Sets [`default`](field@Self::default).
    pub const fn default(self, default: fn() -> Attr) -> Self {
        Self { default: Some(default), ..self }
    }
}

/// A region field. Write `..RegionDef::new(name)` last: it may gain fields.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "each field is the `#[region]` argument of the same name")]
pub struct RegionDef {
    pub name: &'static str,
    /// An optional region is there, but may have no block.
    pub arity: Arity,
    pub single_block: bool,
    pub terminator: Option<fn() -> &'static OpDef>,
    /// Whether the terminator may be left out of the text.
    pub implicit_terminator: bool,
    pub no_terminator: bool,
    pub no_arguments: bool,
    pub graph: bool,
    pub print_as: Option<&'static str>,
}

impl RegionDef {
    /// One region, with any number of blocks but none.
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            arity: Arity::Single,
            single_block: false,
            terminator: None,
            implicit_terminator: false,
            no_terminator: false,
            no_arguments: false,
            graph: false,
            print_as: None,
        }
    }
}

/// A successor field.
#[derive(Clone, Copy)]
pub struct SuccessorDef {
    /// The field's name.
    pub name: &'static str,
    /// How many blocks it holds.
    pub arity: Arity,
    /// The operands that become the block's arguments: a nested field for variadic successors.
    pub operands: Option<OperandField>,
}

/// How the first field's type follows from other fields.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Relation {
    /// The types are equal.
    SameType(TypeField, TypeField),
    /// Both are scalars, or their shapes are compatible.
    SameShape(TypeField, TypeField),
    /// The element types are equal. A scalar is its own element.
    SameElement(TypeField, TypeField),
    /// The first is the element type of the second.
    ElementOf(TypeField, TypeField),
    /// A function of the listed operands and results, and of any attributes, gives the types.
    Computed(TypeField, &'static [TypeField], TypeFunction),
    /// The ranks are equal, where both are known.
    SameRank(TypeField, TypeField),
    /// The first has one entry for each dimension of the second.
    IndicesOf(OperandField, TypeField),
    /// The first has one value for each dynamic dimension of the second.
    DynamicSizesOf(OperandField, TypeField),
}

/// One of an op's traits.
#[derive(Clone, Copy)]
pub struct TraitDef {
    pub(crate) id: TypeId,
    pub(crate) mark: u32,
    pub(crate) verify_signature: fn(Op, &Ir) -> Result,
    pub(crate) verify: fn(Op, &Ir) -> Result,
    pub(crate) implies: &'static [TraitDef],
}

impl TraitDef {
    /// Describes `T`.
    pub const fn of<T: OpTrait>() -> Self {
        Self {
            id: TypeId::of::<T>(),
            mark: T::MARK,
            verify_signature: T::verify_signature,
            verify: T::verify,
            implies: T::IMPLIES,
        }
    }
}
