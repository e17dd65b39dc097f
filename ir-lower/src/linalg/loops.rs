//! Creates the loops of a nest, by its schedule.
//!
//! The innermost loop has a copy of the body for each combination of unrolled iterations. Copies that
//! use one element share its load and its store. A held operand is loaded in the innermost loop that
//! it follows, and as an output it is carried through the loops in that one.

use dialect_affine::{self as affine, AffineValueMap, Apply};
use dialect_arith::Constant;
use dialect_linalg::Index;
use dialect_memref::{Dim, Load, Store};
use dialect_scf::{For, Parallel};
use ir_core::eval::{Indices, indices};
use ir_core::prelude::*;
use ir_core::stack;
use rustc_hash::FxHashMap;

use super::nest::{Nest, Operand};
use super::schedule::Schedule;

/// The ops that loops, loads and stores are made of. Only `Sequential` takes any schedule.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    Sequential,
    Affine,
    Parallel,
}

/// The elements of one operand that the copies of the body use.
struct Tile<'a> {
    operand: &'a Operand,
    /// How many loops are around its loads and stores.
    level: usize,
    /// The subscripts of each element.
    places: Vec<AffineMap>,
    /// For each copy, the position of its element among those.
    place_of_copy: Vec<usize>,
    /// What each element is now. It starts as the operand, which is right for a scalar.
    values: Vec<Value>,
}

struct Emitter<'a> {
    nest: &'a Nest,
    order: &'a [usize],
    style: Style,
    /// For each loop in `order`, its start, its end and its step.
    bounds: Vec<[Mixed; 3]>,
    /// For each copy of the body, how far it is ahead of each loop's counter.
    copies: Vec<Indices>,
    counters: Vec<Mixed>,
    tiles: Vec<Tile<'a>>,
}

pub(super) fn create(rw: &mut Rewriter<'_>, nest: &Nest, schedule: &Schedule, mut style: Style) {
    let Schedule { order, steps, is_held } = schedule;
    let range = |&depth: &usize| {
        let (operand, dim) =
            nest.model.loop_source(rw, depth).expect("the verifier finds each range");
        [Mixed::index(0), Dim::size(rw, operand, dim), Mixed::index(steps[depth])]
    };
    let mut bounds: Vec<[Mixed; 3]> = order.iter().map(range).collect();
    let is_symbol = |it: &Mixed| it.as_value().is_none_or(|it| affine::is_valid_symbol(it, rw));
    if style == Style::Affine && !bounds.as_flattened().iter().all(is_symbol) {
        style = Style::Sequential;
    }
    if style != Style::Affine {
        let mut constants = FxHashMap::default();
        for bound in bounds.as_flattened_mut() {
            if let Mixed::Attr(attr) = *bound {
                *bound =
                    (*constants.entry(attr).or_insert_with(|| Constant::build(attr).value(rw)))
                        .into();
            }
        }
    }
    let copies: Vec<Indices> = indices(steps).collect();
    let tile = |(operand, &is_held): (_, &bool)| Tile::new(operand, is_held, order, &copies);
    let tiles = nest.operands.iter().zip(is_held).map(tile).collect();
    let counters = vec![Mixed::index(0); steps.len()];
    Emitter { nest, order, style, bounds, copies, counters, tiles }.level(rw, 0);
}

impl<'a> Tile<'a> {
    fn new(operand: &'a Operand, is_held: bool, order: &[usize], copies: &[Indices]) -> Self {
        let innermost = order.iter().rposition(|&depth| !is_held || operand.follows(depth));
        let mut places = Vec::new();
        let place = |offsets: &Indices| {
            let map = operand.map.compose(shifted(offsets));
            places.iter().position(|&it| it == map).unwrap_or_else(|| {
                places.push(map);
                places.len() - 1
            })
        };
        let place_of_copy = copies.iter().map(place).collect();
        let values = vec![operand.value; places.len()];
        Self { operand, level: innermost.map_or(0, |it| it + 1), places, place_of_copy, values }
    }
}

/// The map that adds `offsets` to the counters.
fn shifted(offsets: &[i64]) -> AffineMap {
    let counters =
        offsets.iter().enumerate().map(|(depth, &offset)| AffineExpr::dim(depth) + offset);
    AffineMap::identity(offsets.len()).with_results(counters)
}

/// The subscripts that have been computed in one block.
type Subscripts = FxHashMap<AffineExpr, Value>;

impl Emitter<'_> {
    /// Creates all that stands in the first `level` loops.
    fn level(&mut self, rw: &mut Rewriter<'_>, level: usize) {
        let (mut known, is_innermost) = (Subscripts::default(), level == self.order.len());
        let is_here =
            |it: &usize| self.tiles[*it].level == level && self.tiles[*it].operand.is_accessed();
        let here: Vec<usize> = (0..self.tiles.len()).filter(is_here).collect();
        for &index in &here {
            let Tile { operand, places, .. } = &self.tiles[index];
            if operand.is_read || !is_innermost {
                let load = |&place: &AffineMap| self.load(rw, &mut known, operand.value, place);
                self.tiles[index].values = places.iter().map(load).collect();
            }
        }
        if is_innermost {
            (0..self.copies.len()).for_each(|copy| self.body(rw, &mut known, copy));
        } else {
            stack::grow(|| self.next_loop(rw, level));
        }
        for tile in here.iter().map(|&index| &self.tiles[index]).filter(|it| it.operand.is_output) {
            for (&place, &value) in tile.places.iter().zip(&tile.values) {
                self.store(rw, &mut known, value, tile.operand.value, place);
            }
        }
    }

    fn next_loop(&mut self, rw: &mut Rewriter<'_>, level: usize) {
        let is_parallel =
            |depth: &&usize| self.style == Style::Parallel && self.nest.is_independent[**depth];
        let parallel_count = self.order[level..].iter().take_while(is_parallel).count();
        if parallel_count > 0 {
            let bounds = &self.bounds[level..level + parallel_count];
            let [start, end, step] = [0, 1, 2]
                .map(|at| Vec::from_iter(bounds.iter().filter_map(|it| it[at].as_value())));
            let body = |rw: &mut Rewriter<'_>, counters: &[Value]| {
                self.iteration(rw, level, counters, &[])
            };
            Parallel::create(rw, [&start, &end, &step], &[], body, |_, _, only, _| only);
            return;
        }
        let (inits, bounds) =
            (self.carried(level).map(|it| *it).collect::<Vec<_>>(), self.bounds[level]);
        let is_affine = self.style == Style::Affine;
        let body = |rw: &mut Rewriter<'_>, counter, carried: &[Value]| {
            self.iteration(rw, level, &[counter], carried)
        };
        let op = if is_affine {
            let bounds = [bounds[0], bounds[1]]
                .map(|it| AffineValueMap::from_mixed(&[AffineExpr::symbol(0)], &[it]));
            *affine::For::create(rw, bounds, 1, &inits, body)
        } else {
            let bounds = bounds.map(|bound| Constant::materialize(rw, bound));
            *For::create(rw, bounds, &inits, body)
        };
        self.carried(level).zip(op.results(rw)).for_each(|(value, &result)| *value = result);
    }

    /// Fills the loop that has the `counters` from `level` on, and returns what it carries on.
    fn iteration(
        &mut self,
        rw: &mut Rewriter<'_>,
        level: usize,
        counters: &[Value],
        carried: &[Value],
    ) -> Vec<Value> {
        for (&depth, &counter) in self.order[level..].iter().zip(counters) {
            self.counters[depth] = counter.into();
        }
        self.carried(level).zip(carried).for_each(|(value, &argument)| *value = argument);
        self.level(rw, level + counters.len());
        self.carried(level).map(|it| *it).collect()
    }

    /// The elements of the outputs that are in registers around the loop at `level`.
    fn carried(&mut self, level: usize) -> impl Iterator<Item = &mut Value> {
        let outputs =
            self.tiles.iter_mut().filter(move |it| it.operand.is_output && it.level <= level);
        outputs.flat_map(|tile| &mut tile.values)
    }

    fn body(&mut self, rw: &mut Rewriter<'_>, known: &mut Subscripts, copy: usize) {
        let (body, mut mapping) = (self.nest.model.body(rw), Mapping::new());
        for (&argument, tile) in body.arguments(rw).iter().zip(&self.tiles) {
            mapping.insert(argument, tile.values[tile.place_of_copy[copy]]);
        }
        let mut ops: Vec<Op> = body.ops(rw).collect();
        let end = ops.pop().expect("a body yields");
        for op in ops {
            if let Some(index) = op.cast::<Index>(rw) {
                let counter = shifted(&self.copies[copy]).results()[index.dim(rw) as usize];
                let counter = self.subscript(rw, known, counter);
                mapping.insert(index.result(rw), counter);
            } else {
                rw.clone_op(op, &mut mapping);
            }
        }
        for (tile, &new) in
            self.tiles.iter_mut().filter(|it| it.operand.is_output).zip(end.operands(rw))
        {
            tile.values[tile.place_of_copy[copy]] = mapping.value(new);
        }
    }

    fn load(
        &self,
        rw: &mut Rewriter<'_>,
        known: &mut Subscripts,
        buffer: Value,
        place: AffineMap,
    ) -> Value {
        if self.style == Style::Affine {
            let place = self.affine(place.results());
            return affine::Load::build(buffer, place.operands(), place.map()).value(rw);
        }
        Load::build(buffer, &self.indices(rw, known, place)).value(rw)
    }

    fn store(
        &self,
        rw: &mut Rewriter<'_>,
        known: &mut Subscripts,
        value: Value,
        buffer: Value,
        place: AffineMap,
    ) {
        if self.style == Style::Affine {
            let place = self.affine(place.results());
            affine::Store::build(value, buffer, place.operands(), place.map()).create(rw);
        } else {
            Store::build(value, buffer, &self.indices(rw, known, place)).create(rw);
        }
    }

    fn indices(
        &self,
        rw: &mut Rewriter<'_>,
        known: &mut Subscripts,
        place: AffineMap,
    ) -> Vec<Value> {
        place.results().iter().map(|&subscript| self.subscript(rw, known, subscript)).collect()
    }

    fn subscript(&self, rw: &mut Rewriter<'_>, known: &mut Subscripts, expr: AffineExpr) -> Value {
        *known.entry(expr).or_insert_with(|| {
            let index = expr.as_dim().map(|depth| self.counters[depth]).unwrap_or_else(|| {
                let sum = self.affine(&[expr]);
                sum.as_mixed()
                    .unwrap_or_else(|| Apply::build(sum.map(), sum.operands()).value(rw).into())
            });
            Constant::materialize(rw, index)
        })
    }

    /// `subscripts` over the counters that they use.
    fn affine(&self, subscripts: &[AffineExpr]) -> AffineValueMap {
        let map = AffineMap::new(self.counters.len(), 0, subscripts);
        let used = map.used_inputs();
        let counters = self.counters.iter().zip(&used).filter(|it| *it.1).map(|it| *it.0);
        let map = map.retain_inputs(|depth| used[depth]);
        AffineValueMap::from_mixed(map.results(), &Vec::from_iter(counters))
    }
}
