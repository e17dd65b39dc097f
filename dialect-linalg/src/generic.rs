//! The structured op that spells everything out.

use ir_core::PartialSyntax;
use ir_core::prelude::*;

use crate::Yield;
use crate::structured::{verify_arguments, verify_operands};
use crate::syntax::{self, ArrowResults};
use crate::{IndexingMaps, IteratorType, IteratorTypes, LoopNest, Structured, TensorOrMemRef};

/// A loop nest with any indexing maps and any body. [`build_body`](crate::build_body) fills a new one.
#[op(
    family = LoopNest,
    custom_syntax,
    verify_signature = |op, ir| verify_operands(&op, ir),
    verify = |op, ir| verify_arguments(&op, ir),
    names = |op, ir, names| syntax::name_elements(*op, ir, names, "out"),
)]
pub struct Generic {
    #[operand(read)]
    inputs: Vec<AnyType>,
    #[operand(read, write)]
    outputs: Vec<TensorOrMemRef>,
    #[attr]
    indexing_maps: Array<AffineMap>,
    #[attr]
    iterator_types: Array<IteratorType>,
    /// A remark for readers.
    #[attr]
    doc: Option<StringAttr>,
    /// The name of a function that does the same.
    #[attr]
    library_call: Option<StringAttr>,
    #[result(in_place_of = outputs)]
    result_tensors: Vec<RankedTensor>,
    #[region(single_block, terminator = Yield)]
    region: Region,
}

#[model]
impl Structured for Generic {
    fn input_count(&self, ir: &Ir) -> usize {
        Generic::inputs(*self, ir).len()
    }

    fn indexing_maps(&self, ir: &Ir) -> IndexingMaps {
        Generic::indexing_maps(*self, ir).iter().collect()
    }

    fn iterator_types(&self, ir: &Ir) -> IteratorTypes {
        Generic::iterator_types(*self, ir).iter().collect()
    }

    fn loop_count(&self, ir: &Ir) -> usize {
        Generic::iterator_types(*self, ir).len()
    }
}

impl Generic {
    /// The text has strings for iterator types, and the op has enums.
    fn convert_iterator_types(p: &mut OpParser) -> Result {
        let unchecked = AttrField::<Vec<Attr>>::new(Self::ITERATOR_TYPES.index() as u8);
        let Some(written) = p.attr_value(unchecked)? else {
            bail!("`linalg.generic` needs an array of `iterator_types` in its first dictionary");
        };
        let convert = |&attr: &Attr| match attr.cast::<StringAttr>().map(StringAttr::as_bytes) {
            Some(b"parallel") => Ok(IteratorType::Parallel),
            Some(b"reduction") => Ok(IteratorType::Reduction),
            _ => attr.cast::<IteratorType>().ok_or_else(|| {
                Error::new(format!(
                    "an iterator type is \"parallel\" or \"reduction\", found {attr}"
                ))
            }),
        };
        let types = written.iter().map(convert).collect::<Result<IteratorTypes>>()?;
        p.set_attr(Self::ITERATOR_TYPES, List::new(types));
        Ok(())
    }
}

/// Without operands before it, the body would be taken for a dictionary.
#[model]
impl PartialSyntax for Generic {
    fn has_custom_form(&self, ir: &Ir) -> bool {
        !self.operands(ir).is_empty()
    }
}

impl OpSyntax for Generic {
    fn parse(p: &mut OpParser) -> Result {
        syntax::parse_dictionary(p)?;
        Self::convert_iterator_types(p)?;
        syntax::parse_operands(p, Self::INPUTS, Self::OUTPUTS)?;
        if p.eat("attrs") {
            p.expect("=")?;
            p.attr_dict()?;
        }
        p.region(Self::REGION)?;
        ArrowResults::parse(p, Self::RESULT_TENSORS)
    }

    fn print(self, p: &mut OpPrinter) {
        let ir = p.ir();
        p.text(" {");
        if let Some(doc) = self.doc(ir) {
            p.text("doc = ");
            p.attr(doc);
            p.text(", ");
        }
        p.text("indexing_maps = ");
        p.attr(self.indexing_maps(ir));
        p.text(", iterator_types = [");
        p.commas(self.iterator_types(ir).iter(), |p, kind| match kind {
            IteratorType::Parallel => p.text("\"parallel\""),
            IteratorType::Reduction => p.text("\"reduction\""),
        });
        p.text("]");
        if let Some(name) = self.library_call(ir) {
            p.text(", library_call = ");
            p.attr(name);
        }
        p.text("}");
        syntax::print_operands(p, Self::INPUTS, Self::OUTPUTS);
        if let attrs @ [_, ..] = self.discardable_attrs(ir) {
            p.text(" attrs =  ");
            p.attr_entries(attrs.iter().copied());
        }
        p.text(" ");
        p.region(self.region(ir));
        ArrowResults::print(p, Self::RESULT_TENSORS);
    }
}
