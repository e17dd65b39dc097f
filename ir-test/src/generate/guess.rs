//! Guesses an op from its declaration.

use ir_core::descriptor::{ArgumentType, Arity, Draft, Relation, Storage, ValueDef};
use ir_core::prelude::*;
use ir_core::{DenseArrayAttr, OpDef, shapes_are_compatible};

use super::Generator;

/// The types that have been drawn for an op's fields.
type Drawn = Vec<(TypeField, Vec<Type>)>;

fn types_of(drawn: &Drawn, field: TypeField) -> &[Type] {
    drawn.iter().find(|it| it.0 == field).map_or(&[], |it| &it.1)
}

/// Whether the relations let `field` have type `ty` at `index`, beside the fields that are drawn.
fn fits(kind: &OpDef, drawn: &Drawn, field: TypeField, index: usize, ty: Type) -> bool {
    kind.decl().relations.iter().all(|&relation| {
        let (a, b, holds): (_, _, fn(Type, Type) -> bool) = match relation {
            Relation::SameType(a, b) => (a, b, |a, b| a == b),
            Relation::SameShape(a, b) => (a, b, shapes_are_compatible),
            Relation::SameElement(a, b) => {
                (a, b, |a, b| a.element_or_self() == b.element_or_self())
            }
            Relation::ElementOf(a, b) => (a, b, |a, b| a == b.element_or_self()),
            Relation::SameRank(a, b) => (a, b, |a, b| a.rank() == b.rank()),
            _ => return true,
        };
        let other = |field| types_of(drawn, field).get(index).or(types_of(drawn, field).first());
        (a != field || other(b).is_none_or(|&b| holds(ty, b)))
            && (b != field || other(a).is_none_or(|&a| holds(a, ty)))
    })
}

/// Whether the builder works out the types of the result `field`.
fn is_inferred(kind: &OpDef, field: TypeField, def: &ValueDef) -> bool {
    let gives = |relation: &Relation| match *relation {
        Relation::SameType(it, TypeField::Operand(_)) | Relation::Computed(it, ..) => it == field,
        _ => false,
    };
    matches!(def.storage, Storage::InPlaceOf(_)) || kind.decl().relations.iter().any(gives)
}

type Length = fn(Type) -> usize;

/// The field whose shape says how long `field` is, and how.
fn counted_by(kind: &OpDef, field: TypeField) -> Option<(TypeField, Length)> {
    kind.decl().relations.iter().find_map(|relation| match *relation {
        Relation::IndicesOf(it, shaped) if TypeField::from(it) == field => {
            Some((shaped, (|ty| ty.rank().unwrap_or(0)) as Length))
        }
        Relation::DynamicSizesOf(it, shaped) if TypeField::from(it) == field => {
            Some((shaped, Type::dynamic_dim_count))
        }
        _ => None,
    })
}

impl Generator<'_> {
    pub(super) fn guess(&mut self, kind: &'static OpDef) -> Option<()> {
        let (decl, drawn) = (kind.decl(), self.draw_types(kind)?);
        let mut draft = Draft::new(kind);
        let mut free_attrs: Vec<usize> = (0..decl.attrs.len()).collect();
        for (field, def) in (0..).map(OperandField).zip(decl.operands) {
            let types = types_of(&drawn, field.into());
            let entry = |&ty: &Type| match def.statics {
                Some(_) if self.rng.u8(..4) > 0 => Mixed::index(self.rng.i64(0..3)),
                _ => self.value(ty).into(),
            };
            let (statics, values) = Mixed::split(&types.iter().map(entry).collect::<Vec<_>>());
            draft = draft.operands(field, &values);
            if let Some(index) = def.statics {
                draft = draft.property(index.into(), DenseArrayAttr::from_i64s(&statics).into());
                free_attrs.retain(|&it| it != usize::from(index));
            } else if let Arity::Nested(index) = def.arity {
                draft = draft.groups(field, &[&values]);
                free_attrs.retain(|&it| it != usize::from(index));
            }
        }
        for index in free_attrs {
            let def = &decl.attrs[index];
            if !(def.is_optional || def.default.is_some()) || self.rng.u8(..4) == 0 {
                draft = draft.property(index, self.draw_attr(def.accepts)?);
            }
        }
        for (field, types) in &drawn {
            if let TypeField::Result(field) = *field {
                draft = draft.results(field, types);
            }
        }
        let state = draft.finish(&self.ir);
        let op = self.rewriter().create(state);
        decl.on_build.map_or(Ok(()), |complete| complete(op, &mut self.ir)).ok()?;
        let mut regions: Vec<_> =
            (0..).map(RegionField).zip(op.regions(&self.ir).to_vec()).collect();
        regions.retain(|(_, region)| region.is_empty(&self.ir));
        regions.into_iter().try_for_each(|it| self.fill(op, it))
    }

    fn draw_types(&mut self, kind: &'static OpDef) -> Option<Drawn> {
        let operands = (0..).map(|it| TypeField::from(OperandField(it))).zip(kind.decl().operands);
        let results = (0..).map(|it| TypeField::from(ResultField(it))).zip(kind.decl().results);
        let results = results.filter(|&(field, def)| !is_inferred(kind, field, def));
        let mut fields: Vec<_> = operands.chain(results).collect();
        fields.sort_by_key(|&(field, _)| counted_by(kind, field).is_some());
        let (mut drawn, usual_count) = (Drawn::new(), self.rng.usize(..3));
        for (field, def) in fields {
            let count = match (counted_by(kind, field), def.arity) {
                (Some((shaped, count)), _) => {
                    types_of(&drawn, shaped).first().map_or(0, |&it| count(it))
                }
                (_, Arity::Single) => 1,
                (_, Arity::Optional) => self.rng.usize(..2),
                _ if self.rng.bool() => usual_count,
                _ => drawn.iter().find_map(|it| it.1.first()?.rank()).unwrap_or(usual_count),
            };
            let is_operand = matches!(field, TypeField::Operand(_));
            let draw = |index| {
                let accepts = |ty| (def.accepts)(ty) && fits(kind, &drawn, field, index, ty);
                def.exact.map(|it| it()).or_else(|| self.draw_type(&accepts, is_operand))
            };
            let types = (0..count).map(draw).collect::<Option<_>>()?;
            drawn.push((field, types));
        }
        Some(drawn)
    }

    /// A type that `accepts` takes, most often that of a recent value.
    fn draw_type(&mut self, accepts: &dyn Fn(Type) -> bool, is_operand: bool) -> Option<Type> {
        let in_use = |this: &Self| -> Vec<Type> {
            this.values.iter().map(|it| it.ty(&this.ir)).filter(|&it| accepts(it)).collect()
        };
        let mut known = in_use(self);
        let mut all: Vec<Type> =
            self.catalog.types.iter().copied().filter(|&it| accepts(it)).collect();
        if is_operand && all.iter().any(|&it| self.catalog.has_inputs(it)) {
            all.retain(|&it| it.def().is_builtin() || self.catalog.has_inputs(it));
        } else if is_operand {
            // Only an op can give such a value to a program that is to run.
            for _ in 0..if known.is_empty() || self.rng.bool() { 8 } else { 0 } {
                let kind = *self.rng.choice(&self.catalog.kinds)?;
                let gives = |def: &ValueDef| all.iter().any(|&it| (def.accepts)(it));
                if self.depth < 3
                    && kind.decl().results.iter().any(gives)
                    && kind.decl().regions.is_empty()
                {
                    self.depth += 1;
                    let is_added = self.attempt(|it| it.guess(kind));
                    self.depth -= 1;
                    if is_added {
                        break;
                    }
                }
            }
            known = in_use(self);
            all.retain(|_| known.is_empty() && self.depth == 0);
        }
        if self.rng.u8(..3) > 0 && all.iter().any(|ty| !ty.is_shaped()) {
            all.retain(|ty| !ty.is_shaped());
        }
        match self.rng.u8(..8) {
            0..5 => known.last().copied(),
            5 => self.rng.choice(&known).copied(),
            _ => None,
        }
        .or_else(|| self.rng.choice(all).or(known.last().copied()))
    }

    fn draw_attr(&mut self, accepts: fn(Attr) -> bool) -> Option<Attr> {
        let ty = self.draw_type(&|ty| ty.def().is_builtin(), false)?;
        self.number(ty).filter(|&it| accepts(it) && self.rng.bool()).or_else(|| {
            let fitting: Vec<Attr> =
                self.catalog.attrs.iter().copied().filter(|&it| accepts(it)).collect();
            self.rng.choice(fitting).or_else(|| self.number(ty).filter(|&it| accepts(it)))
        })
    }

    /// Gives a region one block, with a few ops and a terminator that is likely to fit.
    fn fill(&mut self, op: Op, (field, region): (RegionField, Region)) -> Option<()> {
        let decl = op.def(&self.ir).decl();
        let def = decl.regions.get(usize::from(field.0)).filter(|_| self.depth < 2)?;
        let types = |values: &[Value]| values.iter().map(|it| it.ty(&self.ir)).collect::<Vec<_>>();
        let elements =
            |types: &[Type]| types.iter().map(|it| it.element_or_self()).collect::<Vec<_>>();
        let (operands, results) = (types(op.operands(&self.ir)), types(op.results(&self.ir)));
        let mut arguments = Vec::new();
        for argument in decl.arguments.iter().filter(|it| it.region == field) {
            arguments.extend(match argument.ty {
                ArgumentType::SameType(it) => types(it.values(op, &self.ir)),
                ArgumentType::ElementOf(it) => elements(&types(it.values(op, &self.ir))),
                _ => Vec::from_iter(
                    argument.value.exact.map(|it| it()).or(operands.first().copied()),
                ),
            });
        }
        if decl.arguments.is_empty() && !def.no_arguments {
            arguments = self.rng.choice([Vec::new(), elements(&operands), operands])?;
        }
        let block = self.rewriter().add_block(region, &arguments);
        let (outer_point, outer_values) = (self.point, self.values.clone());
        self.values.extend(block.arguments(&self.ir));
        (self.point, self.depth) = (InsertPoint::End(block), self.depth + 1);
        (0..self.rng.usize(..3)).for_each(|_| self.add_op());

        let ends: Vec<_> = self.catalog.kinds.iter().filter(|it| it.may_be_terminator()).collect();
        let end = def.terminator.map(|it| it()).or_else(|| self.rng.choice(ends).copied());
        if let Some(end) = end.filter(|it| !def.no_terminator && it.decl().successors.is_empty()) {
            let yielded = self.rng.choice([elements(&results), results.clone(), results])?;
            let first = end.decl().operands.first().filter(|_| end.decl().operands.len() > 1);
            let condition = first.and_then(|it| it.exact).map(|it| it());
            let values: Vec<Value> =
                condition.into_iter().chain(yielded).map(|ty| self.value(ty)).collect();
            self.rewriter().create(OpState::new(end).operands(values));
        }
        (self.point, self.depth, self.values) = (outer_point, self.depth - 1, outer_values);
        Some(())
    }
}
