//! Updates of one element that no other thread can come between.

use dialect_arith::AtomicRmwKind;
use ir_core::check_types;
use ir_core::prelude::*;

/// Combines an element with `value`, and gives what the element was.
#[op(
    dialect = crate::MemRefDialect,
    format = "$kind $value `,` $memref `[` $indices `]` attr-dict `:` \
              `(` type($value) `,` type($memref) `)` `->` type($result)",
    verify = AtomicRmw::verify_kind,
    fold = |op, ir| op.bypass_casts(ir, AtomicRmw::MEMREF),
)]
pub struct AtomicRmw {
    #[attr]
    kind: AtomicRmwKind,
    #[operand(element_of = memref)]
    value: Or<SignlessInteger, AnyFloat>,
    #[operand(read, write)]
    memref: MemRef<Or<SignlessInteger, AnyFloat>>,
    #[operand(indices_of = memref)]
    indices: Vec<Index>,
    #[result(same_type = value)]
    result: Or<SignlessInteger, AnyFloat>,
}

impl AtomicRmw {
    fn verify_kind(self, ir: &Ir) -> Result {
        let (kind, ty) = (self.kind(ir), self.value_type(ir));
        use AtomicRmwKind::*;
        let is_for_floats = matches!(kind, Addf | Mulf | Maximumf | Minimumf | Maxnumf | Minnumf);
        ensure!(kind == Assign || is_for_floats == ty.is_float(), "cannot apply `{kind}` to {ty}");
        Ok(())
    }
}

#[model]
impl Execute for AtomicRmw {
    fn execute(&self, machine: &mut Machine<'_>) -> Result {
        let ir = machine.ir();
        let value = machine.get(self.value(ir))?;
        let combine = |_: &mut Machine<'_>, old| Ok(self.kind(ir).combine(old, value));
        let old = update(machine, self.memref(ir), self.indices(ir), combine)?;
        machine.set(self.result(ir), old)
    }
}

/// Replaces an element with what `change` makes of it, in one access, and returns what it was.
fn update(
    machine: &mut Machine<'_>,
    memref: Value,
    indices: &[Value],
    change: impl FnOnce(&mut Machine<'_>, Datum) -> Result<Datum>,
) -> Result<Datum> {
    let (buffer, index) = (machine.get::<Elements>(memref)?, machine.get_all(indices)?);
    machine.atomically(|machine| {
        let old = buffer.get(&index)?;
        buffer.set(&index, change(machine, old.clone())?)?;
        Ok(old)
    })
}

/// Replaces an element with what the body computes from it, and gives what the element was.
#[op(
    dialect = crate::MemRefDialect,
    format = "$memref `[` $indices `]` `:` type($memref) $atomic_body attr-dict",
    verify_regions = GenericAtomicRmw::verify_body,
)]
pub struct GenericAtomicRmw {
    #[operand(read, write)]
    memref: MemRef<Or<SignlessInteger, AnyFloat>>,
    #[operand]
    indices: Vec<Index>,
    #[result(element_of = memref)]
    result: Or<SignlessInteger, AnyFloat>,
    #[region(single_block, terminator = AtomicYield)]
    atomic_body: Region,
    #[argument(element_of = memref)]
    current: AnyType,
}

impl GenericAtomicRmw {
    fn verify_body(self, ir: &Ir) -> Result {
        match self.atomic_body(ir).ops(ir).find(|op| !op.is_effect_free(ir)) {
            Some(op) => {
                Err(op.error(ir, "may have an effect, so cannot be part of an atomic update"))
            }
            None => Ok(()),
        }
    }
}

#[model]
impl Execute for GenericAtomicRmw {
    fn execute(&self, machine: &mut Machine<'_>) -> Result {
        let ir = machine.ir();
        let old = update(machine, self.memref(ir), self.indices(ir), |machine, old| {
            let new = machine.run(self.atomic_body(ir), vec![old])?.pop();
            new.ok_or_else(|| Error::new("yields no element"))
        })?;
        machine.set(self.result(ir), old)
    }
}

/// Gives the new element of a [`GenericAtomicRmw`].
#[op(
    dialect = crate::MemRefDialect,
    format = "$result attr-dict `:` type($result)",
    traits(Pure, ReturnLike, HasParent<GenericAtomicRmw>),
    verify = |op, ir| {
        let parent = op.parent_op(ir).unwrap_or(*op);
        check_types("its operands", op.operand_types(ir), parent.result_types(ir))
    },
)]
pub struct AtomicYield {
    #[operand]
    result: AnyType,
}
