//! What a dialect's declarations claim, each as a test of one program.
//!
//! Most are tested in one way: make a change that the claim allows, and see that the program still
//! does the same.

use std::io;

use ir_core::descriptor::Access;
use ir_core::eval::Stop;
use ir_core::prelude::*;
use ir_core::{PassManager, Pipeline};

use crate::behaviour::{Behaviour, Trials};
use crate::shrink::update_signature;
use crate::text::{Form, parse, print};

#[derive(Clone, PartialEq)]
pub(crate) enum Claim {
    /// The custom form reads back as the same IR, as it has for any [`Subject`].
    Text,
    /// An op that is safe to run early is defined for all operands.
    Speculation,
    Commutative,
    /// An op without effects can be run early, twice or not at all.
    NoEffect,
    /// The elements of an operand that is `overwrite` or `shape_only` do not matter.
    Unread,
    /// These passes keep the meaning. Unless they `must_succeed`, they may refuse the program.
    Passes {
        pipeline: String,
        must_succeed: bool,
    },
}

/// A program under test.
pub(crate) struct Subject<'a> {
    pub ir: &'a Ir,
    pub text: &'a str,
    pub behaviour: &'a Behaviour,
    pub trials: Trials<'a>,
}

impl Claim {
    /// What is wrong if the test fails.
    pub fn fault(&self) -> String {
        match self {
            Self::Text => "an op does not read back as it was printed".into(),
            Self::Speculation => {
                "an op that is `Pure` or speculatable has undefined behaviour".into()
            }
            Self::Commutative => "the order of the operands of a `Commutative` op matters".into(),
            Self::NoEffect => "an op that declares no effect has one".into(),
            Self::Unread => "an op reads an operand that is `overwrite` or `shape_only`".into(),
            Self::Passes { pipeline, .. } => format!("`{pipeline}` does not keep the meaning"),
        }
    }

    /// Tells whether the program was run after a change.
    pub fn test(&self, subject: &Subject<'_>) -> Result<bool> {
        let Subject { ir, text, behaviour, trials } = *subject;
        let copy = || parse(ir.context(), text);
        let was_run = |behaviour: &Behaviour, changed: &Ir| -> Result<bool> {
            Ok(behaviour.compare(changed)?.values().any(Option::is_none))
        };
        let compare = |behaviour: &Behaviour, changed: &Ir| {
            changed.root().verify(changed)?;
            was_run(behaviour, changed)
        };
        let change_each = |applies: fn(Op, &Ir) -> bool, change: fn(Op, &mut Ir)| {
            if !ir.root().walk(ir).any(|op| applies(op, ir)) {
                return Ok(false);
            }
            let mut ir = copy()?;
            let ops: Vec<Op> = ir.root().walk(&ir).filter(|&op| applies(op, &ir)).collect();
            ops.into_iter().for_each(|op| change(op, &mut ir));
            compare(behaviour, &ir)
        };
        match self {
            Self::Text => Ok(false),
            Self::Speculation => never_traps(ir, behaviour).map(|()| false),
            Self::Commutative => {
                change_each(|op, ir| op.has_trait::<Commutative>(ir), rotate_operands)
            }
            Self::NoEffect => change_each(has_no_effect, run_elsewhere),
            Self::Unread => {
                if ir.root().walk(ir).all(|op| unread_operands(op, ir).is_empty()) {
                    return Ok(false);
                }
                let before = Behaviour::of(&with_new_unread(copy()?, 0), trials);
                compare(&before, &with_new_unread(copy()?, 1))
            }
            Self::Passes { pipeline, must_succeed } => {
                let (mut ir, mut passes) = (copy()?, PassManager::new(Pipeline::parse(pipeline)?));
                passes.verify_each = false;
                match passes.run_on(ir.root(), &mut ir, &mut io::sink()) {
                    Err(_) if !must_succeed => Ok(false),
                    Err(error) => Err(error),
                    Ok(()) => {
                        ir.root().verify(&ir)?;
                        Ok(print(&ir, Form::Custom) != text && was_run(behaviour, &ir)?)
                    }
                }
            }
        }
    }
}

/// The custom form of `ir`, and what that is read as, if it is the same.
pub(crate) fn read_back(ir: &Ir) -> Result<(String, Ir)> {
    let custom = print(ir, Form::Custom);
    let again = parse(ir.context(), &custom)?;
    let [was, is] = [ir, &again].map(|ir| print(ir, Form::Generic));
    let plain = |text| {
        let ir = without_defaults(parse(ir.context(), text)?);
        Ok::<_, Error>(without_resource_names(&print(&ir, Form::Generic)))
    };
    ensure!(
        was == is || plain(&was)? == plain(&is)?,
        "it is printed as\n{custom}\nand read as\n{is}"
    );
    Ok((custom, again))
}

/// A context gives a resource another name each time that it reads it.
fn without_resource_names(text: &str) -> String {
    let uses = text.split("dense_resource<").skip(1);
    let names = uses.filter_map(|rest| Some(rest.split_once('>')?.0));
    names.enumerate().fold(text.to_owned(), |text, (index, name)| {
        text.replace(&format!("<{name}>"), &format!("<#{index}>"))
            .replace(&format!(" {name}: \"0x"), &format!(" #{index}: \"0x"))
    })
}

/// An optional attribute means the same whether it is absent or has its default.
fn without_defaults(mut ir: Ir) -> Ir {
    for op in ir.root().walk(&ir).collect::<Vec<_>>() {
        for field in op.def(&ir).decl().attrs.iter().filter(|it| it.is_optional) {
            if op.inherent_attr(&ir, field.name) == field.default.map(|it| it()) {
                op.set_inherent_attr(&mut ir, field.name, None);
            }
        }
    }
    ir
}

/// An op may still refuse poison, and dynamic sizes that do not agree.
fn never_traps(ir: &Ir, behaviour: &Behaviour) -> Result {
    for (_, stopped) in behaviour.stopped.iter().filter(|it| it.1.why == Stop::Undefined) {
        let is_fixed = |ty: Type| !ty.is_memref() && (!ty.is_shaped() || ty.has_static_shape());
        if let Some(op) = stopped.at.filter(|&op| op.location(ir) == stopped.error.location)
            && is_plain(op, ir)
            && op.is_speculatable(ir)
            && op.operand_types(ir).chain(op.result_types(ir)).all(is_fixed)
            && !stopped.error.message.contains("poison")
        {
            return Err(Diagnostic::clone(&stopped.error).into());
        }
    }
    Ok(())
}

fn is_plain(op: Op, ir: &Ir) -> bool {
    op.regions(ir).is_empty() && !op.has_trait::<Terminator>(ir) && !op.is_bound_to_parent(ir)
}

fn rotate_operands(op: Op, ir: &mut Ir) {
    let mut operands = op.operands(ir).to_vec();
    if operands.len() > 1 && operands.iter().all(|it| it.ty(ir) == operands[0].ty(ir)) {
        operands.rotate_left(1);
        operands.into_iter().enumerate().for_each(|(at, value)| op.set_operand(ir, at, value));
    }
}

fn has_no_effect(op: Op, ir: &Ir) -> bool {
    is_plain(op, ir) && op.is_effect_free(ir) && op.is_removable(ir) && op.constant(ir).is_none()
}

/// Erases `op` if it is unused, and otherwise has its users take a copy that runs as early as can be.
fn run_elsewhere(op: Op, ir: &mut Ir) {
    if !op.is_used(ir) {
        return Rewriter::before(ir, op).erase(op);
    }
    let is_free = |other: &Op| !other.results(ir).iter().any(|it| op.operands(ir).contains(it));
    let earlier = std::iter::successors(op.prev(ir), |it| it.prev(ir)).take_while(is_free);
    let place = earlier.last().unwrap_or(op);
    let mut rw = Rewriter::before(ir, place);
    let copy = rw.clone_op(op, &mut Mapping::new());
    for (old, new) in op.results(&rw).to_vec().into_iter().zip(copy.results(&rw).to_vec()) {
        rw.replace_uses(old, new);
    }
}

/// The positions of the tensors of static shape whose elements `op` says it never looks at.
fn unread_operands(op: Op, ir: &Ir) -> Vec<usize> {
    let fields = (0..).map(OperandField).zip(op.def(ir).decl().operands);
    let is_unread =
        |it: Access| it.has(Access::OVERWRITE.and(Access::SHAPE_ONLY)) && !it.has(Access::READ);
    let positions = fields.filter(|it| is_unread(it.1.access)).flat_map(|it| it.0.range(op, ir));
    let is_static = |ty: Type| ty.is_tensor() && ty.has_static_shape();
    let has_own_model = op.implements::<dyn MemoryEffects>(ir) || !op.regions(ir).is_empty();
    positions.filter(|&at| !has_own_model && is_static(op.operands(ir)[at].ty(ir))).collect()
}

/// Adds two arguments for each unread operand, and uses the first or the second in its place.
fn with_new_unread(mut ir: Ir, which: usize) -> Ir {
    for op in ir.root().walk(&ir).collect::<Vec<_>>() {
        let function = op.ancestors(&ir).find(|it| it.implements::<dyn FunctionLike>(&ir));
        let Some(function) = function.filter(|it| it.prev(&ir).or(it.next(&ir)).is_none()) else {
            continue;
        };
        let Some(entry) = function.regions(&ir)[0].entry(&ir) else { continue };
        for position in unread_operands(op, &ir) {
            let ty = op.operands(&ir)[position].ty(&ir);
            let pair = [(); 2].map(|()| entry.add_argument(&mut ir, ty, Location::UNKNOWN));
            op.set_operand(&mut ir, position, pair[which]);
            update_signature(function, &mut ir);
        }
    }
    ir
}
