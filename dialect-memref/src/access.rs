//! Reading and writing the elements of a buffer.

use ir_core::check_indices;
use ir_core::prelude::*;

use crate::{Alignment, GetGlobal};

/// Reads one element.
#[op(
    dialect = crate::MemRefDialect,
    format = "$memref `[` $indices `]` attr-dict `:` type($memref)",
    verify = |op, ir| check_indices(op.memref(ir).ty(ir), op.indices(ir)),
    fold = |op, ir| op.constant_element(ir).map(Folded::from).or_else(|| op.bypass_casts(ir, Load::MEMREF)),
)]
pub struct Load {
    #[operand(read)]
    memref: MemRef,
    #[operand]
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
    verify = |op, ir| check_indices(op.memref(ir).ty(ir), op.indices(ir)),
    fold = |op, ir| op.bypass_casts(ir, Store::MEMREF),
)]
pub struct Store {
    #[operand(element_of = memref)]
    value: AnyType,
    #[operand(write)]
    memref: MemRef,
    #[operand]
    indices: Vec<Index>,
    /// Whether the element is not expected to be used again soon.
    #[attr(default = false)]
    nontemporal: Option<bool>,
    #[attr]
    alignment: Option<Alignment>,
}

/// Copies every element of `source` to `target`, whose layout may differ.
#[op(
    dialect = crate::MemRefDialect,
    format = "$source `,` $target attr-dict `:` type($source) `to` type($target)",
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
    custom_syntax,
    verify = Prefetch::verify_access,
    fold = |op, ir| op.bypass_casts(ir, Prefetch::MEMREF),
)]
pub struct Prefetch {
    // It counts as a write, so that it stays where it is.
    #[operand(write)]
    memref: MemRef,
    #[operand]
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

impl Prefetch {
    fn verify_access(self, ir: &Ir) -> Result {
        let hint = self.locality_hint(ir);
        ensure!(hint <= 3, "`localityHint` must be at most 3, found {hint}");
        check_indices(self.memref(ir).ty(ir), self.indices(ir))
    }
}

impl OpSyntax for Prefetch {
    fn parse(p: &mut OpParser) -> Result {
        p.operands(Self::MEMREF)?;
        p.expect("[")?;
        p.operands(Self::INDICES)?;
        p.expect("]")?;
        parse_choice(p, Self::IS_WRITE, "write", "read")?;
        p.expect(",")?;
        let hint = p.angled("locality", Parser::attr_of::<i32>)?;
        p.set_attr(Self::LOCALITY_HINT, hint);
        parse_choice(p, Self::IS_DATA_CACHE, "data", "instr")?;
        p.attr_dict()?;
        let ty = p.colon_type()?;
        p.set_type(Self::MEMREF, ty);
        Ok(())
    }

    fn print(self, p: &mut OpPrinter) {
        let ir = p.ir();
        p.text(" ");
        print_element(p, self.memref(ir), self.indices(ir));
        let access = if self.is_write(ir) { "write" } else { "read" };
        let cache = if self.is_data_cache(ir) { "data" } else { "instr" };
        write!(p, ", {access}, locality<{}>, {cache}", self.locality_hint(ir));
        p.attr_dict(&["isWrite", "localityHint", "isDataCache"]);
        p.text(" : ");
        p.ty(self.memref(ir).ty(ir));
    }
}

/// Reads a comma and one of two keywords.
fn parse_choice(p: &mut OpParser, field: AttrField<bool>, yes: &str, no: &str) -> Result {
    p.expect(",")?;
    let value = p.eat(yes);
    if !value && !p.eat(no) {
        return Err(p.expected(format_args!("`{yes}` or `{no}`")));
    }
    p.set_attr(field, value);
    Ok(())
}

/// Writes `%memref[%i, %j]`.
pub(crate) fn print_element(p: &mut OpPrinter, memref: Value, indices: &[Value]) {
    p.value(memref);
    p.text("[");
    p.values(indices);
    p.text("]");
}
