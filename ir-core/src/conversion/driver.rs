//! Applies conversion patterns until the ops are legal.

use super::glue::Glue;
use super::pattern::Convert;
use super::{ConversionTarget, Converter, IntoConversionPattern, TypeConverter};
use crate::data::diagnostic::{Error, Result};
use crate::data::location::Location;
use crate::data::types::Type;
use crate::ir::op::AsOp;
use crate::ir::storage::{Change, Ir, Op, Rewriter, SideTable};
use crate::rewrite::{Rule, RuleTable, run_as_action};

/// A type converter, a target and the patterns that lead there.
///
/// After an error the IR is converted only in part.
pub struct Conversion<'a> {
    types: &'a TypeConverter,
    target: &'a ConversionTarget<'a>,
    rules: Vec<Rule<Convert>>,
}

/// How many patterns may follow from one op before they are taken to go in a circle.
const MAX_GENERATION: u32 = 1000;

impl<'a> Conversion<'a> {
    /// A conversion with no patterns yet.
    pub fn new(types: &'a TypeConverter, target: &'a ConversionTarget<'a>) -> Self {
        Self { types, target, rules: Vec::new() }
    }

    /// Adds a pattern. Those of equal benefit are tried in the order in which they were added.
    pub fn add<Shape>(&mut self, pattern: impl IntoConversionPattern<Shape>) -> &mut Self {
        self.rules.push(pattern.into_conversion_pattern().0);
        self
    }

    /// Converts `root` and the ops in it. Ops that the target does not know may remain.
    pub fn apply_partial(&self, root: Op, ir: &mut Ir) -> Result {
        ir.context().clone().owning(|| self.apply(root, ir, false))
    }

    /// Converts `root` and the ops in it. Only ops that the target calls legal may remain in it.
    pub fn apply_full(&self, root: Op, ir: &mut Ir) -> Result {
        ir.context().clone().owning(|| self.apply(root, ir, true))
    }

    fn apply(&self, root: Op, ir: &mut Ir, is_full: bool) -> Result {
        let must_go = |op, legality: Option<bool>| !legality.unwrap_or(!is_full || op == root);
        let (table, context) = (RuleTable::new(self.rules.iter().cloned()), ir.context().clone());
        let (mut glue, mut changes) = (Glue::default(), Vec::new());
        let mut is_queued = SideTable::<Op, bool>::default();
        let mut pending: Vec<(Op, u32)> = root.walk(ir).map(|op| (op, 0)).collect();
        pending.reverse();
        pending.iter().for_each(|&(op, _)| is_queued[op] = true);

        while let Some((op, generation)) = pending.pop() {
            is_queued[op] = false;
            if op.is_erased(ir) || glue.contains(op) {
                continue;
            }
            let legality = self.target.is_legal(op, ir);
            if legality == Some(true) {
                continue;
            }
            let rules = table.rules_for(op.def(ir));
            if generation > MAX_GENERATION {
                let error = op.error(ir, "is made again and again: the patterns go in a circle");
                return Err(error.note(Location::UNKNOWN, tried(rules)));
            }
            let is_converted = rules.iter().any(|rule| {
                changes.clear();
                let convert = |ir: &mut Ir| {
                    let rewriter = Rewriter::before(ir, op);
                    (rule.run)(
                        op,
                        &mut Converter { rewriter, types: self.types, glue: &mut glue, op },
                    )
                };
                let applied = run_as_action(&context, rule.name, op, ir, |ir| {
                    ir.listen(&mut changes, convert)
                });
                applied.is_some() || op.is_erased(ir)
            });
            if is_converted {
                let inserted = changes.iter().rev().filter_map(|change| match *change {
                    Change::Inserted(new) => Some(new),
                    _ => None,
                });
                // An op that stays is looked at again only if it has to be legal.
                let again = Some(op).filter(|&op| must_go(op, legality));
                for op in
                    inserted.chain(again).filter(|&op| !std::mem::replace(&mut is_queued[op], true))
                {
                    pending.push((op, generation + 1));
                }
            } else if must_go(op, legality) {
                let error = op.error(ir, "is not legal, and no pattern converts it");
                return Err(error.note(Location::UNKNOWN, tried(rules)));
            }
        }

        let mut casts = glue.resolve(self.types, ir).into_iter().map(|cast| cast.op());
        let illegal = casts.find(|&cast| must_go(cast, self.target.is_legal(cast, ir)));
        illegal.map_or(Ok(()), |cast| Err(unmaterialized(cast, ir)))
    }
}

fn tried(rules: &[Rule<Convert>]) -> String {
    let names: Vec<_> = rules.iter().map(|rule| rule.name).collect();
    match names.is_empty() {
        true => "there is no pattern for this kind of op".into(),
        false => format!("the patterns that were tried: `{}`", names.join("`, `")),
    }
}

fn unmaterialized(cast: Op, ir: &Ir) -> Error {
    fn list(types: impl Iterator<Item = Type>) -> String {
        types.map(|ty| ty.to_string()).collect::<Vec<_>>().join(", ")
    }

    let (from, to) = (list(cast.operand_types(ir)), list(cast.result_types(ir)));
    let error =
        Error::new(format!("the type converter has no materialization from ({from}) to ({to})"));
    let user = cast.results(ir).iter().find_map(|result| result.users(ir).next());
    let note = |error: Error, user: Op| {
        error.note(user.location(ir), format!("`{}` needs it", user.name(ir)))
    };
    user.into_iter().fold(error.at(cast.location(ir)), note)
}
