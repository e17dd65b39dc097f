//! The ops that constrain a type, an attribute or a region.

use ir_core::prelude::*;

use crate::{AttributeDefinition, AttributeType, DialectDefinition, Irdl};
use crate::{OperationDefinition, RegionType, TypeDefinition};

type InDefinition = HasParent<(TypeDefinition, AttributeDefinition, OperationDefinition)>;

/// Accepts anything.
#[op(dialect = Irdl, format = "attr-dict", traits(InDefinition))]
pub struct Any {
    #[result(exact)]
    output: AttributeType,
}

/// Accepts just this type or attribute.
#[op(dialect = Irdl, format = "$expected ` ` attr-dict", traits(Pure, InDefinition))]
pub struct Is {
    #[attr]
    expected: Attr,
    #[result(exact)]
    output: AttributeType,
}

/// Accepts any instance of one kind: a definition in IRDL, or one named as in `"!builtin.integer"`.
#[op(
    dialect = Irdl,
    format = "custom<BaseKind>($base_ref, $base_name) ` ` attr-dict",
    traits(InDefinition),
    verify = Base::verify_kind,
)]
pub struct Base {
    #[attr]
    base_ref: Option<SymbolRefAttr>,
    #[attr]
    base_name: Option<StringAttr>,
    #[result(exact)]
    output: AttributeType,
}

impl Base {
    fn verify_kind(self, ir: &Ir) -> Result {
        match (self.base_ref(ir), self.base_name(ir)) {
            (Some(reference), None) => definition(*self, ir, reference).map(drop),
            (None, Some(name)) if name.as_str().starts_with(['!', '#']) => Ok(()),
            (None, Some(name)) => bail!("needs a name that starts with `!` or `#`, found {name}"),
            _ => bail!("needs either a symbol or a name"),
        }
    }
}

/// `@dialect::@type` or `"!dialect.type"`.
struct BaseKind;

impl BaseKind {
    fn parse(
        p: &mut OpParser,
        symbol: AttrField<SymbolRefAttr>,
        name: AttrField<StringAttr>,
    ) -> Result {
        if p.peek("@") {
            p.attr_of::<SymbolRefAttr>().map(|it| p.set_attr(symbol, it))
        } else {
            p.string().map(|it| p.set_attr(name, it))
        }
    }

    fn print(p: &mut OpPrinter, symbol: AttrField<SymbolRefAttr>, name: AttrField<StringAttr>) {
        let attr = symbol.attr(p.op(), p.ir()).or(name.attr(p.op(), p.ir()));
        attr.into_iter().for_each(|attr| p.attr(attr));
    }
}

/// The type or attribute definition that `reference` names, seen from around the dialect of `user`.
pub(crate) fn definition(user: Op, ir: &Ir, reference: SymbolRefAttr) -> Result<Op> {
    let dialect = user.ancestors(ir).find(|op| op.is::<DialectDefinition>(ir));
    let found = dialect.and_then(|dialect| dialect.parent_op(ir)?.resolve_symbol(ir, reference));
    match found {
        Some(op) if op.is::<TypeDefinition>(ir) || op.is::<AttributeDefinition>(ir) => Ok(op),
        _ => bail!("names {reference}, which is no definition of a type or an attribute"),
    }
}

/// Accepts an instance of a definition whose parameters meet these constraints.
#[op(
    dialect = Irdl,
    format = "$base_type `<` $args `>` ` ` attr-dict",
    traits(Pure, InDefinition),
    verify = |op, ir| definition(*op, ir, op.base_type(ir)).map(drop),
)]
pub struct Parametric {
    #[attr]
    base_type: SymbolRefAttr,
    #[operand(exact)]
    args: Vec<AttributeType>,
    #[result(exact)]
    output: AttributeType,
}

/// Accepts what one of these constraints does.
#[op(dialect = Irdl, format = "`(` $args `)` ` ` attr-dict", traits(InDefinition))]
pub struct AnyOf {
    #[operand(exact)]
    args: Vec<AttributeType>,
    #[result(exact)]
    output: AttributeType,
}

/// Accepts what all of these constraints do.
#[op(dialect = Irdl, format = "`(` $args `)` ` ` attr-dict", traits(InDefinition))]
pub struct AllOf {
    #[operand(exact)]
    args: Vec<AttributeType>,
    #[result(exact)]
    output: AttributeType,
}

/// A predicate in C++. It can be read and written, but not loaded.
#[op(dialect = Irdl, name = "c_pred", format = "$pred ` ` attr-dict")]
pub struct CPred {
    #[attr]
    pred: StringAttr,
    #[result(exact)]
    output: AttributeType,
}

/// Accepts a region, perhaps only with these arguments or this many blocks.
#[op(
    dialect = Irdl,
    name = "region",
    format = "`` (`(` $arguments $has_arguments^ `)`)? `` (` ` `with` `size` $block_count^)? attr-dict",
    traits(HasParent<OperationDefinition>),
)]
pub struct RegionConstraint {
    #[operand(exact)]
    arguments: Vec<AttributeType>,
    #[attr(name = "numberOfBlocks")]
    block_count: Option<Positive<i32>>,
    #[attr(name = "constrainedArguments")]
    has_arguments: Unit,
    #[result(exact)]
    output: RegionType,
}
