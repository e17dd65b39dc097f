//! The directive `Plain`, which writes its one argument as a hasty author would: with no brackets,
//! and with no thought for what follows.

use ir_core::OpDef;
use ir_core::descriptor::{FormatElement as Element, OpForm};
use ir_core::prelude::*;

/// A table holds plain functions, so these look their argument up.
fn argument(def: &OpDef) -> Element {
    fn find(elements: &[Element]) -> Option<Element> {
        elements.iter().find_map(|element| match *element {
            Element::Custom(args, ..) => Some(args[0]),
            Element::Anchor(inner) => find(&[*inner]),
            Element::Group(then, otherwise) => find(then).or_else(|| find(otherwise)),
            Element::Oilist(clauses) => clauses.iter().find_map(|clause| find(clause)),
            _ => None,
        })
    }
    let OpForm::Format(elements) = def.decl().syntax else { panic!("no format") };
    find(elements).unwrap()
}

pub fn parse(p: &mut OpParser) -> Result {
    match argument(p.def()) {
        Element::Operand(field) => p.operands(field)?,
        Element::Type(field) => p.result_types().map(|types| p.set_types(field, &types))?,
        Element::Attr(slot) => {
            let name = p.def().decl().attrs[usize::from(slot)].name;
            p.optional_attr()?.into_iter().for_each(|attr| p.set_named_attr(name, attr));
        }
        Element::Region(field) => {
            let arguments = p.list("(", ")", OpParser::argument)?;
            p.set_entry_arguments(arguments);
            p.region(field)?;
        }
        Element::Successor(field) => p.successor(field)?,
        _ => panic!("no argument of `custom`"),
    }
    Ok(())
}

pub fn print(p: &mut OpPrinter) {
    let (op, ir) = (p.op(), p.ir());
    match argument(op.def(ir)) {
        Element::Operand(field) => p.values(field.values(op, ir)),
        Element::Type(field) => p.result_types(field.values(op, ir).iter().map(|it| it.ty(ir))),
        Element::Attr(slot) => {
            AttrField::<Attr>::new(slot).attr(op, ir).into_iter().for_each(|attr| p.attr(attr));
        }
        Element::Region(field) => field.regions(op, ir).iter().for_each(|&region| {
            p.text("(");
            p.commas(region.arguments(ir), |p, &argument| p.argument(argument, &[]));
            p.text(") ");
            p.region(region);
        }),
        Element::Successor(field) => p.commas(field.blocks(op, ir), |p, &it| p.successor(it)),
        _ => panic!("no argument of `custom`"),
    }
}
