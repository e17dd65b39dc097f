//! The ops that define a dialect and its members.

use ir_core::prelude::*;

use crate::{Attributes, Irdl, Operands, Parameters, Regions, Results};

/// An op that gives a name to what its body describes.
#[family(
    dialect = Irdl,
    format = "$sym_name attr-dict-with-keyword custom<OptionalBody>($body)",
    traits(Symbol),
)]
pub struct NamedDefinition {
    #[attr]
    sym_name: SymbolName,
    #[region(single_block, no_terminator, no_arguments)]
    body: Region,
}

/// Defines a dialect.
#[op(
    family = NamedDefinition,
    name = "dialect",
    traits(IsolatedFromAbove, SymbolTable),
    verify_regions = |op, ir| {
        let name = op.sym_name(ir);
        ensure!(is_name(name.as_str(), "_$"), "{name} cannot be the name of a dialect");
        Ok(())
    },
)]
pub struct DialectDefinition;

/// The definition of something in a dialect.
#[family(family = NamedDefinition, traits(HasParent<DialectDefinition>), verify_regions = verify_member)]
pub struct MemberDefinition;

/// Defines a type of the dialect around it.
#[op(family = MemberDefinition, name = "type")]
pub struct TypeDefinition;

/// Defines an attribute of the dialect around it.
#[op(family = MemberDefinition, name = "attribute")]
pub struct AttributeDefinition;

/// Defines an op of the dialect around it.
#[op(family = MemberDefinition, name = "operation")]
pub struct OperationDefinition;

fn verify_member(op: MemberDefinition, ir: &Ir) -> Result {
    let name = op.sym_name(ir);
    let text = name.as_str();
    let bare = text.strip_prefix(['!', '#']).filter(|_| !op.is::<OperationDefinition>(ir));
    let is_valid = is_name(bare.unwrap_or(text), "_$.");
    ensure!(is_valid, "{name} cannot be the name of an op, a type or an attribute");

    let lists = [Parameters::DEF, Operands::DEF, Results::DEF, Attributes::DEF, Regions::DEF];
    for def in lists {
        let count = op.body(ir).ops(ir).filter(|child| child.def(ir) == def).count();
        ensure!(count <= 1, "may hold one `{}`, found {count}", def.name());
    }
    let fields = op.body(ir).ops(ir).filter_map(|child| child.attr(ir, "names"));
    crate::fields::check_names(
        fields.filter_map(Attr::cast::<Array<StringAttr>>).flat_map(List::iter),
    )
}

/// Whether `text` is letters, digits and `others`, and starts with a letter or `_`.
pub(crate) fn is_name(text: &str, others: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || others.contains(c))
}

/// A region that is left out when its block is empty.
struct OptionalBody;

impl OptionalBody {
    fn parse(p: &mut OpParser, body: RegionField) -> Result {
        if p.peek("{") { p.region(body) } else { Ok(()) }
    }

    fn print(p: &mut OpPrinter, body: RegionField) {
        let region = body.single(p.op(), p.ir());
        if region.ops(p.ir()).next().is_some() {
            p.region(region);
        }
    }
}
