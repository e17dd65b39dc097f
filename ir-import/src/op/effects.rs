//! What an op does to memory.
//!
//! `read` and its kin on a field count only where that holds a memref. ODS also puts effects on
//! pointers, tokens and symbols, and to lose one would let a pass remove the op. So the fields say
//! them only if all are memrefs. Otherwise the op gets a model, in which the others may touch anything.

use ir_macros_codegen::hook::Role;

use super::{Arity, Field, Op};
use crate::ods::Record;

/// MLIR's name for each effect, which is also ours, and the word for it on a field.
const EFFECTS: [(&str, &str, Role); 4] = [
    ("Read", "read", Role::Operand),
    ("Write", "write", Role::Operand),
    ("Free", "free", Role::Operand),
    ("Allocate", "alloc", Role::Result),
];

fn kind(effect: Record<'_>) -> Option<(&'static str, &'static str, Role)> {
    let name = effect.text("effect").strip_prefix("::mlir::MemoryEffects::")?;
    EFFECTS.into_iter().find(|it| it.0 == name)
}

pub(super) fn add<'a>(op: &mut Op<'a>, traits: &[Record<'a>], is_speculatable: bool) {
    let lists: Vec<_> = traits.iter().filter(|it| it.is("MemoryEffects")).collect();
    let whole = lists.iter().flat_map(|it| it.records("effects")).map(|effect| (effect, None));
    let parts = op
        .fields
        .iter()
        .enumerate()
        .flat_map(|(at, field)| field.effects.iter().map(move |&it| (it, Some(at))));
    let effects: Vec<_> = whole.chain(parts).collect();
    let is_in_cpp =
        traits.iter().any(|it| it.text("cppInterfaceName") == "MemoryEffectOpInterface");
    let is_free = effects.is_empty() && !lists.is_empty() && !is_in_cpp;
    if is_free {
        op.traits.push(if is_speculatable { "Pure" } else { "NoMemoryEffect" }.into());
    } else if is_speculatable {
        op.args.push("speculatable = |_, _| true".into());
    }
    if effects.is_empty() {
        return;
    }
    if effects.iter().any(|it| {
        it.0.text("resource").ends_with("AutomaticAllocationScopeResource") && it.0.is("MemAlloc")
    }) {
        op.traits.push("AllocatesOnStack".into());
    }
    let known: Option<Vec<_>> =
        effects.iter().map(|&(effect, at)| Some((kind(effect)?, at))).collect();
    let Some(mut effects) = known else {
        return op.note("Its effects are taken to be unknown, since C++ defines some of them.");
    };
    effects.sort_by_key(|&((name, ..), at)| (at, name));
    effects.dedup();

    let is_buffer = |field: &Field<'_>| field.is_value() && field.set.is_always("AnyMemRef");
    let fits = |&((_, word, role), at): &(_, Option<usize>)| {
        let clashes = word == "write" && effects.iter().any(|it| it.1 == at && it.0.1 == "free");
        !clashes && at.is_some_and(|at| op.fields[at].role == role && is_buffer(&op.fields[at]))
    };
    if effects.iter().all(fits) {
        for ((_, word, _), at) in effects {
            at.into_iter().for_each(|at| op.fields[at].args.push(word.into()));
        }
        return;
    }
    let row = |&((name, ..), at): &((&str, &str, Role), Option<usize>)| {
        let field =
            at.map(|at| &op.fields[at]).filter(|it| it.is_value() && it.arity == Arity::Single);
        let field = field.filter(|it| is_buffer(it) || name == "Allocate");
        let on = field.map_or("None".into(), |it| format!("Some(self.{}(ir))", it.ident));
        format!("Effect {{ kind: EffectKind::{name}, on: {on} }}")
    };
    let mut rows: Vec<_> = effects.iter().map(row).collect();
    rows.sort();
    rows.dedup();
    let (ident, rows) = (&op.ident, rows.join(", "));
    let ir = if rows.contains("(ir)") { "ir" } else { "_" };
    op.models += &format!(
        "\n#[model]\nimpl MemoryEffects for {ident} {{\n    fn effects(&self, {ir}: &Ir) -> Option<Effects> {{\n        \
         Some(Effects::from_slice(&[{rows}]))\n    }}\n}}\n"
    );
}
