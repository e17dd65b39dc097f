//! Makes random valid programs from a dialect's declarations.
//!
//! An op is a guess: its operands, attributes and types are drawn to meet its constraints and
//! relations, and it is dropped again if it does not verify. A pattern needs certain ops to meet, so each
//! program keeps to a few kinds of op and of type, and an operand is often the latest value, one that was
//! used before, or a constant at the edge of its type.

mod catalog;
mod copy;
mod guess;

use fastrand::Rng;
use ir_core::OpDef;
use ir_core::prelude::*;

pub(crate) use self::catalog::Catalog;
use crate::inputs::Sampler;
use crate::shrink::set_returned;
use crate::text::parse;

/// A function of the dialect's author that builds some ops.
pub(crate) type Recipe = dyn Fn(&mut Generator<'_>) -> Option<()>;

/// How often one kind of op is guessed before the program goes on without it.
const GUESSES: usize = 12;

/// A random program that is being built.
pub struct Generator<'a> {
    catalog: &'a Catalog<'a>,
    ir: Ir,
    rng: Rng,
    /// That of the function.
    entry: Block,
    /// Where the next op goes.
    point: InsertPoint,
    /// The values that can be used there, from the oldest.
    values: Vec<Value>,
    /// The kinds of op that this program keeps to.
    kinds: Vec<&'static OpDef>,
    /// How many regions are around `point`, in the function.
    depth: usize,
}

impl<'a> Catalog<'a> {
    /// A function that returns all that it computes and does not use, and a little more.
    pub fn program(&'a self, seed: u64) -> Ir {
        let ir = parse(self.context, "func.func @f() { return }").expect("`func` is linked");
        let exit = ir.root().walk(&ir).last().expect("it has a `return`");
        let entry = exit.parent_block(&ir).expect("that is in a block");
        let mut rng = Rng::with_seed(seed);
        let kinds = self.choose_kinds(&mut rng);
        let (point, values) = (InsertPoint::Before(exit), Vec::new());
        let mut it = Generator { catalog: self, ir, rng, entry, point, values, kinds, depth: 0 };
        self.context.capture(|| (0..it.rng.usize(2..8)).for_each(|_| it.add_op()));

        let Generator { mut ir, mut rng, mut values, .. } = it;
        values.retain(|value| {
            let is_computed = value.defining_op(&ir).is_some() && !value.ty(&ir).is_memref();
            is_computed && if value.is_used(&ir) { rng.u8(..5) == 0 } else { rng.u8(..10) > 0 }
        });
        set_returned(exit, &mut ir, &values);
        ir
    }
}

impl Generator<'_> {
    /// The source of all choices.
    pub fn rng(&mut self) -> &mut Rng {
        &mut self.rng
    }

    /// A rewriter at the end of the program so far.
    pub fn rewriter(&mut self) -> Rewriter<'_> {
        Rewriter::new(&mut self.ir, self.point, Location::UNKNOWN)
    }

    /// A value of type `ty`: one that the program has, a constant, or a new argument.
    pub fn value(&mut self, ty: impl Into<Type>) -> Value {
        let ty = ty.into();
        let known: Vec<Value> =
            self.values.iter().copied().filter(|it| it.ty(&self.ir) == ty).collect();
        let roll = self.rng.u8(..if self.catalog.has_inputs(ty) { 10 } else { 6 });
        let inputs_of = |value: &Value| Some(value.defining_op(&self.ir)?.operands(&self.ir));
        let old = match roll {
            0..3 => known.last().copied(),
            3 => self.rng.choice(known),
            4 | 5 => {
                let cousins = self.values.last().and_then(inputs_of).unwrap_or_default();
                let cousins: Vec<_> = cousins.iter().filter(|it| known.contains(it)).collect();
                self.rng.choice(cousins).or(known.last()).copied()
            }
            _ => None,
        };
        let wants_constant = matches!(roll, 6..9);
        old.or_else(|| wants_constant.then(|| self.constant(ty)).flatten()).unwrap_or_else(|| {
            let argument = self.entry.add_argument(&mut self.ir, ty, Location::UNKNOWN);
            self.values.insert(0, argument);
            argument
        })
    }

    /// A number or dense elements of type `ty`.
    fn number(&mut self, ty: Type) -> Option<Attr> {
        let (element, is_splat) = (ty.element_or_self(), self.rng.bool());
        let mut sampler =
            Sampler::new(self.rng.u64(..), element.is_index() && self.rng.u8(..4) > 0);
        if ty.is_memref() || ty.is_shaped() && ty.element_count().is_none_or(|count| count > 64) {
            return None;
        } else if ty.is_shaped() && is_splat {
            let only = sampler.datum(element, &|_, _| None)?.to_attr(element)?;
            return Some(DenseElementsAttr::splat(ty, only).into());
        }
        sampler.datum(ty, &|_, _| None)?.to_attr(ty)
    }

    fn constant(&mut self, ty: Type) -> Option<Value> {
        let (attr, catalog) = (self.number(ty)?, self.catalog);
        catalog.constant_makers.iter().find_map(|&it| self.rewriter().constant_of(it, attr, ty))
    }

    fn add_op(&mut self) {
        let catalog = self.catalog;
        // Every other op is of the first kind, so that it meets each of the others.
        let is_first = self
            .values
            .last()
            .and_then(|it| it.defining_op(&self.ir))
            .is_some_and(|last| self.kinds.first() != Some(&last.def(&self.ir)));
        let choice = self.rng.usize(..(self.kinds.len() + catalog.recipes.len().min(2)).max(1));
        let kind =
            self.kinds.get(if is_first && self.rng.u8(..4) > 0 { 0 } else { choice }).copied();
        for _ in 0..GUESSES {
            let example = kind.and_then(|kind| self.rng.choice(catalog.examples.get(kind)?));
            let is_added = match (kind, example) {
                _ if choice >= self.kinds.len() && !catalog.recipes.is_empty() => {
                    let recipe = &catalog.recipes[self.rng.usize(..catalog.recipes.len())];
                    self.attempt(recipe)
                }
                (_, Some(&(op, ir))) if self.rng.bool() => self.attempt(|it| it.copy(op, ir)),
                (Some(kind), _) => self.attempt(|it| it.guess(kind)),
                (None, _) => true,
            };
            if is_added {
                return;
            }
        }
    }

    /// Keeps what `build` adds if it all verifies, and otherwise takes it out again.
    fn attempt(&mut self, build: impl FnOnce(&mut Self) -> Option<()>) -> bool {
        let block = self.rewriter().block();
        let last = |this: &Self| match this.point {
            InsertPoint::Before(next) => next.prev(&this.ir),
            _ => block.last_op(&this.ir),
        };
        let (old_last, arguments) = (last(self), self.entry.arguments(&self.ir).len());
        let is_built = build(self).is_some();
        let ir = &self.ir;
        let added = std::iter::successors(last(self), |op| op.prev(ir));
        let added: Vec<Op> = added.take_while(|&op| Some(op) != old_last).collect();
        if is_built && added.iter().rev().all(|op| op.verify(ir).is_ok()) {
            self.values.retain(|it| it.defining_op(ir).is_none_or(|op| !added.contains(&op)));
            self.values.extend(added.iter().rev().flat_map(|op| op.results(ir)));
            return true;
        }
        added.into_iter().for_each(|op| self.rewriter().erase(op));
        self.entry.erase_arguments(&mut self.ir, |index| index >= arguments);
        self.values.retain(|value| !value.is_erased(&self.ir));
        false
    }
}
