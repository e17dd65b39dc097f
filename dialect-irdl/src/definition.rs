//! The ops that define a dialect and its members.

use ir_core::prelude::*;

use crate::{Attributes, Irdl, Operands, Parameters, Regions, Results};

macro_rules! definitions {
    ($($(#[$doc:meta])* $op:ident = $name:literal, $($trait:ty),+;)*) => {$(
        $(#[$doc])*
        #[op(
            dialect = Irdl,
            name = $name,
            format = "$sym_name attr-dict-with-keyword custom<OptionalBody>($body)",
            traits(Symbol, $($trait),+),
            verify_regions = |op, ir| verify_definition(*op, ir, op.sym_name(ir)),
        )]
        pub struct $op {
            #[attr]
            sym_name: SymbolName,
            #[region(single_block, no_terminator, no_arguments)]
            body: Region,
        }
    )*};
}

definitions! {
    /// Defines a dialect.
    DialectDefinition = "dialect", IsolatedFromAbove, SymbolTable;
    /// Defines a type of the dialect around it.
    TypeDefinition = "type", HasParent<DialectDefinition>;
    /// Defines an attribute of the dialect around it.
    AttributeDefinition = "attribute", HasParent<DialectDefinition>;
    /// Defines an op of the dialect around it.
    OperationDefinition = "operation", HasParent<DialectDefinition>;
}

fn verify_definition(op: Op, ir: &Ir, name: StringAttr) -> Result {
    let text = name.as_str();
    if op.is::<DialectDefinition>(ir) {
        ensure!(is_name(text, "_$"), "{name} cannot be the name of a dialect");
        return Ok(());
    }
    let bare = text.strip_prefix(['!', '#']).filter(|_| !op.is::<OperationDefinition>(ir));
    let is_valid = is_name(bare.unwrap_or(text), "_$.");
    ensure!(is_valid, "{name} cannot be the name of an op, a type or an attribute");

    let lists = [Parameters::DEF, Operands::DEF, Results::DEF, Attributes::DEF, Regions::DEF];
    for def in lists {
        let count = op.regions(ir)[0].ops(ir).filter(|child| child.def(ir) == def).count();
        ensure!(count <= 1, "may hold one `{}`, found {count}", def.name());
    }
    let fields = op.regions(ir)[0].ops(ir).filter_map(|child| child.attr(ir, "names"));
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
