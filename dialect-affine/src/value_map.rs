//! A map together with its operands, and the ways to make the pair simpler.

use std::collections::HashMap;

use ir_core::prelude::*;
use ir_core::{AffineKind, AffineOperator};

use crate::identifier::{Role, Scope};
use crate::{Apply, DelinearizeIndex, ranges};

/// A producer with a larger map is not composed into its users, so that a chain of ops takes linear
/// time and no expression doubles at each step.
const MAX_PRODUCER_SIZE: usize = 200;

/// How many levels of producers one call composes.
const MAX_LEVELS: usize = 32;

/// An affine map applied to values: its dimensions, followed by its symbols.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AffineValueMap {
    map: AffineMap,
    operands: Vec<Value>,
}

impl AffineValueMap {
    /// `map` applied to `operands`.
    ///
    /// # Panics
    /// Unless there is an operand for each input.
    #[track_caller]
    pub fn new(map: AffineMap, operands: &[Value]) -> Self {
        assert_eq!(map.input_count(), operands.len(), "`{map}` needs an operand for each input");
        Self { map, operands: operands.to_vec() }
    }

    /// `results` over `operands`, whose constants become part of the map. As many operands are
    /// dimensions as the results need, and the rest are symbols.
    ///
    /// # Panics
    /// If there are too few operands, or one is an attribute but no integer.
    #[track_caller]
    pub fn from_mixed(results: &[AffineExpr], operands: &[Mixed]) -> Self {
        let dim_count = results.iter().map(|result| result.input_counts().0).max().unwrap_or(0);
        let map = AffineMap::new(dim_count, operands.len().saturating_sub(dim_count), results);
        assert_eq!(map.input_count(), operands.len(), "`{map}` needs an operand for each input");
        let mut inputs = Inputs::default();
        let replacement = |(position, operand): (usize, &Mixed)| match *operand {
            Mixed::Value(value) => inputs.add(value, position < dim_count),
            Mixed::Attr(attr) => {
                let number = attr.cast::<IntegerAttr>().and_then(IntegerAttr::to_i64);
                number.expect("a constant operand of a map is an integer").into()
            }
        };
        let replacements: Vec<_> = operands.iter().enumerate().map(replacement).collect();
        let results = substitute(map, &replacements);
        inputs.finish(&results)
    }

    /// The number `value`.
    pub fn constant(value: i64) -> Self {
        Self::new(AffineMap::constant(value), &[])
    }

    /// `value` itself, as a symbol.
    pub fn symbol(value: Value) -> Self {
        Self::new(AffineMap::new(0, 1, &[AffineExpr::symbol(0)]), &[value])
    }

    /// The map.
    pub fn map(&self) -> AffineMap {
        self.map
    }

    /// The dimensions, followed by the symbols.
    pub fn operands(&self) -> &[Value] {
        &self.operands
    }

    /// What `expr` is, if it is just a number or one of the operands.
    pub fn leaf(&self, expr: AffineExpr) -> Option<Mixed> {
        match expr.kind() {
            AffineKind::Constant(value) => Some(Mixed::index(value)),
            AffineKind::Dim(position) => Some(self.operands[position].into()),
            AffineKind::Symbol(position) => {
                Some(self.operands[self.map.dim_count() + position].into())
            }
            AffineKind::Binary(..) => None,
        }
    }

    /// The only result, if it is just a number or one of the operands.
    pub fn as_mixed(&self) -> Option<Mixed> {
        if let [result] = self.map.results() { self.leaf(*result) } else { None }
    }

    /// The same operands under other results.
    #[must_use]
    pub fn with_results(self, results: impl IntoIterator<Item = AffineExpr>) -> Self {
        Self { map: self.map.with_results(results), ..self }
    }

    /// An equal map that looks through `affine.apply`, has constants in place of constant operands,
    /// has each operand once and as a symbol if it can be one, and uses all of them.
    #[must_use]
    pub fn simplified(self, ir: &Ir) -> Self {
        let mut current = self.canonical(ir);
        for _ in 0..MAX_LEVELS {
            let Some(composed) = current.composed_once(ir).or_else(|| current.rejoined(ir)) else {
                break;
            };
            current = composed;
        }
        current.map = ranges::simplify_divisions(&current, ir).simplify();
        current.without_unused()
    }

    fn composed_once(&self, ir: &Ir) -> Option<Self> {
        let producer = |value: &Value| {
            let apply = value.defined_by::<Apply>(ir)?;
            composable(apply.op(), ir, apply.map(ir))
        };
        self.operands.iter().find_map(producer)?;
        let mut inputs = Inputs::default();
        let mut replacements = self.add_to(&mut inputs);
        for (replacement, operand) in replacements.iter_mut().zip(&self.operands) {
            if let Some(inner) = producer(operand) {
                *replacement = inner.results_over(&mut inputs)[0];
            }
        }
        let results = substitute(self.map, &replacements);
        let composed = inputs.finish(&results).canonical(ir);
        is_affine(composed.map)
            .then(|| Self { map: composed.map.simplify(), ..composed }.without_unused())
    }

    /// The map over the operand of an `affine.delinearize_index`, if it only joins the digits again. It
    /// does where they all cancel once the last is written as that operand less the others.
    fn rejoined(&self, ir: &Ir) -> Option<Self> {
        self.operands.iter().enumerate().find_map(|(position, &last)| {
            let source = last.defined_by::<DelinearizeIndex>(ir)?;
            let (digits, basis) = (source.multi_index(ir), source.basis(ir));
            if digits.last() != Some(&last) || digits.len() > self.operands.len() {
                return None;
            }
            let mut inputs = Inputs::default();
            let mut replacements = self.add_to(&mut inputs);
            let mut term = |value: Value| match self.operands.iter().position(|&it| it == value) {
                Some(known) => replacements[known],
                None => inputs.add(value, position < self.map.dim_count()),
            };
            let (mut rest, mut stride) = (term(source.linear_index(ir)), AffineExpr::constant(1));
            for (&digit, size) in digits.iter().rev().skip(1).zip(basis.iter().rev()) {
                stride = stride * size.as_value().map_or(size.to_static().into(), &mut term);
                rest = rest - term(digit) * stride;
            }
            replacements[position] = rest;
            let joined = inputs.finish(&substitute(self.map, &replacements));
            let joined = Self { map: joined.map.simplify(), ..joined }.canonical(ir);
            let has_digit =
                joined.operands.iter().any(|it| it.defining_op(ir) == Some(source.op()));
            (!has_digit && is_affine(joined.map)).then_some(joined)
        })
    }

    /// Adds the operands to `inputs`, and returns what stands for each there.
    fn add_to(&self, inputs: &mut Inputs) -> Vec<AffineExpr> {
        let operands = self.operands.iter().enumerate();
        operands.map(|(position, &it)| inputs.add(it, position < self.map.dim_count())).collect()
    }

    /// Adds the operands to `inputs`, and returns the results in their terms.
    pub(crate) fn results_over(&self, inputs: &mut Inputs) -> Vec<AffineExpr> {
        substitute(self.map, &self.add_to(inputs))
    }

    /// Gives each operand its proper role, once. Those that change their role come last in the new one.
    fn canonical(&self, ir: &Ir) -> Self {
        let (used, dim_count) = (self.map.used_inputs(), self.map.dim_count());
        let (mut inputs, mut moved) = (Inputs::default(), Vec::new());
        let mut replacements = vec![AffineExpr::constant(0); self.operands.len()];
        for (position, &operand) in self.operands.iter().enumerate().filter(|it| used[it.0]) {
            if let Some(number) = operand.constant_int(ir) {
                replacements[position] = number.into();
                continue;
            }
            let was_dim = position < dim_count;
            let can_be = |role| Scope::of(operand, ir).accepts(role, operand, ir);
            let is_dim = !can_be(Role::Symbol) && (was_dim || can_be(Role::Dim));
            match is_dim == was_dim {
                true => replacements[position] = inputs.add(operand, is_dim),
                false => moved.push((position, is_dim)),
            }
        }
        for (position, is_dim) in moved {
            replacements[position] = inputs.add(self.operands[position], is_dim);
        }
        let canonical = inputs.finish(&substitute(self.map, &replacements));
        if is_affine(canonical.map) || !is_affine(self.map) { canonical } else { self.clone() }
    }

    pub(crate) fn without_unused(mut self) -> Self {
        let used = self.map.used_inputs();
        if used.contains(&false) {
            self.map = self.map.retain_inputs(|position| used[position]);
            let mut used = used.into_iter();
            self.operands.retain(|_| used.next() == Some(true));
        }
        self
    }
}

/// `map` over the operands of `op`, if users of `op` may take it into their own maps.
pub(crate) fn composable(op: Op, ir: &Ir, map: AffineMap) -> Option<AffineValueMap> {
    let size =
        map.results().iter().fold(map.input_count(), |sum, it| sum.saturating_add(it.size()));
    // In a graph region ops can form a cycle, which has at least one use before its definition.
    let is_ahead = |value: &Value| {
        let later = value.defining_op(ir).filter(|it| it.parent_block(ir) == op.parent_block(ir));
        later.is_some_and(|it| !it.is_before(ir, op))
    };
    let operands = op.operands(ir);
    (size <= MAX_PRODUCER_SIZE && !operands.iter().any(is_ahead))
        .then(|| AffineValueMap::new(map, operands))
}

/// Whether the map can be written as text: no dimension divides, or multiplies another.
fn is_affine(map: AffineMap) -> bool {
    let mut parts = map.results().iter().filter(|it| !it.is_pure_affine()).flat_map(|it| it.walk());
    parts.all(|part| match part.kind() {
        AffineKind::Binary(AffineOperator::Add, ..) => true,
        AffineKind::Binary(AffineOperator::Mul, lhs, rhs) => lhs.is_symbolic() || rhs.is_symbolic(),
        AffineKind::Binary(_, _, rhs) => rhs.is_symbolic(),
        _ => true,
    })
}

fn substitute(map: AffineMap, inputs: &[AffineExpr]) -> Vec<AffineExpr> {
    let (dims, symbols) = inputs.split_at(map.dim_count());
    map.results().iter().map(|result| result.replace(dims, symbols)).collect()
}

/// The dimensions and symbols of a map that is being put together, each once.
pub(crate) struct Inputs<K = Value, T = Value> {
    known: HashMap<(K, bool), AffineExpr>,
    dims: Vec<T>,
    symbols: Vec<T>,
}

impl<K, T> Default for Inputs<K, T> {
    fn default() -> Self {
        Self { known: HashMap::new(), dims: Vec::new(), symbols: Vec::new() }
    }
}

impl<K: Eq + std::hash::Hash, T> Inputs<K, T> {
    /// What stands for `operand`, which `key` identifies.
    pub fn add_keyed(&mut self, key: K, operand: T, is_dim: bool) -> AffineExpr {
        *self.known.entry((key, is_dim)).or_insert_with(|| {
            let list = if is_dim { &mut self.dims } else { &mut self.symbols };
            list.push(operand);
            if is_dim {
                AffineExpr::dim(list.len() - 1)
            } else {
                AffineExpr::symbol(list.len() - 1)
            }
        })
    }

    pub fn into_parts(mut self, results: &[AffineExpr]) -> (AffineMap, Vec<T>) {
        let map = AffineMap::new(self.dims.len(), self.symbols.len(), results);
        self.dims.append(&mut self.symbols);
        (map, self.dims)
    }
}

impl Inputs {
    fn add(&mut self, value: Value, is_dim: bool) -> AffineExpr {
        self.add_keyed(value, value, is_dim)
    }

    pub fn finish(self, results: &[AffineExpr]) -> AffineValueMap {
        let (map, operands) = self.into_parts(results);
        AffineValueMap { map, operands }
    }
}

/// The two fields of an op that hold a map and its operands.
#[derive(Clone, Copy)]
pub(crate) struct MapFields(pub AttrField<AffineMap>, pub OperandField);

impl MapFields {
    pub fn get(self, op: Op, ir: &Ir) -> AffineValueMap {
        AffineValueMap::new(self.0.value(op, ir), self.1.values(op, ir))
    }

    /// Stores `new`; `None` if that is what the op has.
    pub fn update(self, op: Op, ir: &mut Ir, new: &AffineValueMap) -> Option<()> {
        (new.map != self.0.value(op, ir) || new.operands != self.1.values(op, ir)).then(|| {
            self.0.set(op, ir, Some(new.map));
            self.1.set(op, ir, &new.operands);
        })
    }

    /// Stores the [simplified](AffineValueMap::simplified) map; `None` if that is what the op has.
    pub fn simplify(self, op: Op, ir: &mut Ir) -> Option<()> {
        let simpler = self.get(op, ir).simplified(ir);
        self.update(op, ir, &simpler)
    }
}
