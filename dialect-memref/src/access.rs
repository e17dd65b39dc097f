//! Reading and writing the elements of a buffer.

use ir_core::prelude::*;

use crate::{Alignment, GetGlobal};

/// Reads one element.
#[op(
    dialect = crate::MemRefDialect,
    format = "$memref `[` $indices `]` attr-dict `:` type($memref)",
    evaluate = |memref: Elements, indices: Vec<i64>| memref.get(&indices),
    fold = |op, ir| op.constant_element(ir).map(Folded::from).or_else(|| op.bypass_casts(ir, Load::MEMREF)),
)]
pub struct Load {
    #[operand(read)]
    memref: MemRef,
    #[operand(indices_of = memref)]
    indices: Vec<Index>,
    /// Whether the element is not expected to be used again soon.
    #[attr(default = false)]
    nontemporal: Option<bool>,
    #[attr]
    alignment: Option<Alignment>,
    #[result(element_of = memref)]
    result: AnyType,
}

impl Load {
    fn constant_element(self, ir: &Ir) -> Option<Attr> {
        let global = self.memref(ir).defined_by::<GetGlobal>(ir)?.global(ir)?;
        global.constant_value(ir)?.element_at(ir, self.indices(ir))
    }
}

/// Writes one element.
#[op(
    dialect = crate::MemRefDialect,
    format = "$value `,` $memref `[` $indices `]` attr-dict `:` type($memref)",
    evaluate = |value: Datum, memref: Elements, indices: Vec<i64>| memref.set(&indices, value),
    fold = |op, ir| op.bypass_casts(ir, Store::MEMREF),
)]
pub struct Store {
    #[operand(element_of = memref)]
    value: AnyType,
    #[operand(write)]
    memref: MemRef,
    #[operand(indices_of = memref)]
    indices: Vec<Index>,
    /// Whether the element is not expected to be used again soon.
    #[attr(default = false)]
    nontemporal: Option<bool>,
    #[attr]
    alignment: Option<Alignment>,
}

/// Copies every element of `source` to `target`, whose layout may differ. The two must not overlap,
/// unless they are the same.
#[op(
    dialect = crate::MemRefDialect,
    format = "$source `,` $target attr-dict `:` type($source) `to` type($target)",
    evaluate = |source: Elements, target: Elements| {
        ensure!(!target.overlaps(&source)?, "copies between buffers that overlap");
        target.copy_from(&source)
    },
    fold = Copy::fold_casts,
    canonicalize(Copy::erase_idle),
)]
pub struct Copy {
    #[operand(read)]
    source: AnyMemRef,
    #[operand(overwrite, same_shape = source, same_element = source)]
    target: AnyMemRef,
}

impl Copy {
    fn fold_casts(self, ir: &mut Ir) -> Option<Folded> {
        let (source, target) = (self.source(ir), self.target(ir));
        let bypass = |value: Value, other: Value| {
            value.cast_source(ir).filter(|it| it.ty(ir).has_compatible_shape(other.ty(ir)))
        };
        match (bypass(source, target), bypass(target, source)) {
            (Some(source), _) => self.set_source(ir, source),
            (None, target) => self.set_target(ir, target?),
        }
        Some(Folded::InPlace)
    }

    /// A copy of no elements, or of a buffer to itself, does nothing.
    fn erase_idle(self, rw: &mut Rewriter<'_>) -> Option<()> {
        let is_empty = |ty: Type| ty.shape().is_some_and(|shape| shape.contains(&0));
        let is_idle = self.source(rw) == self.target(rw) || self.operand_types(rw).any(is_empty);
        is_idle.then(|| rw.erase(self))
    }
}

/// Asks for an element to be brought into a cache.
#[op(
    dialect = crate::MemRefDialect,
    format = r#"$memref `[` $indices `]` `,` custom<Choice>($is_write, "ACCESSES") `,`
                `locality` `<` $locality_hint `>` `,` custom<Choice>($is_data_cache, "CACHES")
                attr-dict `:` type($memref)"#,
    verify = |op, ir| {
        let hint = op.locality_hint(ir);
        ensure!(hint <= 3, "`localityHint` must be at most 3, found {hint}");
        Ok(())
    },
    evaluate = || (),
    fold = |op, ir| op.bypass_casts(ir, Prefetch::MEMREF),
)]
pub struct Prefetch {
    // It counts as a write, so that it stays where it is.
    #[operand(write)]
    memref: MemRef,
    #[operand(indices_of = memref)]
    indices: Vec<Index>,
    /// Whether the element is about to be written, and not read.
    #[attr(name = "isWrite")]
    is_write: bool,
    /// How long to keep it, from 0 to 3.
    #[attr(name = "localityHint")]
    locality_hint: NonNegative<i32>,
    /// Whether the cache is that for data, and not for instructions.
    #[attr(name = "isDataCache")]
    is_data_cache: bool,
}

const ACCESSES: [&str; 2] = ["read", "write"];
const CACHES: [&str; 2] = ["instr", "data"];

/// One keyword for false, and another for true.
struct Choice;

impl Choice {
    fn parse(p: &mut OpParser, field: AttrField<bool>, [no, yes]: [&str; 2]) -> Result {
        let value = p.eat(yes);
        if !value && !p.eat(no) {
            return Err(p.expected(format_args!("`{yes}` or `{no}`")));
        }
        p.set_attr(field, value);
        Ok(())
    }

    fn print(p: &mut OpPrinter, field: AttrField<bool>, words: [&str; 2]) {
        let value = field.value(p.op(), p.ir());
        p.text(words[usize::from(value)]);
    }
}
