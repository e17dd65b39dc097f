//! Applies conversion patterns until the ops are legal.
//!
//! A worklist holds the ops in the order of the text. The ops that a pattern creates go in front, so
//! one op is converted all the way before the next is looked at, and each value is converted before
//! most of its uses are. An op's generation counts the patterns that have led to it.

use std::sync::OnceLock;

use super::glue::Glue;
use super::pattern::Convert;
use super::{ConversionPattern, ConversionTarget, Converter, IntoConversionPattern, TypeConverter};
use crate::data::diagnostic::{Error, Result};
use crate::data::location::Location;
use crate::data::types::Type;
use crate::ir::builtin::UnrealizedConversionCast as Cast;
use crate::ir::op::AsOp;
use crate::ir::storage::{Change, InsertPoint, Ir, Op, Rewriter, SideTable};
use crate::ir::verify::check_values;
use crate::rewrite::{Root, Rule, RuleTable, Trial};

/// A type converter, a target and the patterns that lead there.
///
/// After an error the IR is converted only in part.
pub struct Conversion<'a> {
    types: &'a TypeConverter,
    target: &'a ConversionTarget<'a>,
    patterns: Vec<ConversionPattern>,
    table: OnceLock<RuleTable<Convert>>,
}

/// Which ops a run converts, and which of those it may leave.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Partial,
    Full,
    Scope,
}

/// How many patterns may follow from one op before they are taken to go in a circle.
const MAX_GENERATION: u32 = 1000;

impl<'a> Conversion<'a> {
    /// A conversion with no patterns yet.
    pub fn new(types: &'a TypeConverter, target: &'a ConversionTarget<'a>) -> Self {
        Self { types, target, patterns: Vec::new(), table: OnceLock::new() }
    }

    /// Adds a pattern, or a set of them. Those of equal benefit are tried in the order in which they were added.
    pub fn add<Shape>(&mut self, pattern: impl IntoConversionPattern<Shape>) -> &mut Self {
        pattern.add_to(&mut self.patterns);
        self.table.take();
        self
    }

    /// Converts `root` and the ops in it. Ops that the target does not know may remain.
    pub fn apply_partial(&self, root: Op, ir: &mut Ir) -> Result {
        self.apply(root, ir, Mode::Partial).map(drop)
    }

    /// Converts `root` and the ops in it. Only ops that the target calls legal may remain in it.
    pub fn apply_full(&self, root: Op, ir: &mut Ir) -> Result {
        self.apply(root, ir, Mode::Full).map(drop)
    }

    /// Like [`apply_partial`](Self::apply_partial), for the [ops in the scope](Op::ops_in_scope) of
    /// `scope` alone, so that threads can share the functions of a module. It also reconciles the casts
    /// that earlier conversions left there, and tells whether it converted any op.
    pub fn apply_in_scope(&self, scope: Op, ir: &mut Ir) -> Result<bool> {
        let has_pattern = |def| !self.table().rules_for(def).is_empty();
        if self.target.is_empty() && !scope.kinds_in_scope(ir).any(has_pattern) {
            return Ok(false);
        }
        self.apply(scope, ir, Mode::Scope)
    }

    fn table(&self) -> &RuleTable<Convert> {
        self.table.get_or_init(|| RuleTable::new(self.patterns.iter().map(|it| it.0.clone())))
    }

    fn apply(&self, root: Op, ir: &mut Ir, mode: Mode) -> Result<bool> {
        let convert = |trial: &mut Trial, ir: &mut Ir| {
            let mut run = Run { conversion: self, root, mode, trial, glue: Glue::default() };
            let given: Vec<Op> = match mode {
                Mode::Scope => root.ops_in_scope(ir).collect(),
                _ => root.walk(ir).collect(),
            };
            let mut earlier: Vec<Cast> = Vec::new();
            if mode == Mode::Scope {
                earlier.extend(given.iter().filter_map(|op| op.cast::<Cast>(ir)));
            }
            if !run.convert_all(given, ir)? {
                return Ok(false);
            }
            let casts = std::mem::take(&mut run.glue).resolve(earlier, self.types, ir);
            let is_illegal = |&cast: &Op| run.must_go(cast, self.target.is_legal(cast, ir));
            let illegal = casts.iter().map(AsOp::op).find(is_illegal);
            illegal.map_or(Ok(true), |cast| Err(unmaterialized(cast, ir)))
        };
        ir.context().clone().owning(|| Trial::with(ir, true, convert))
    }
}

struct Run<'a> {
    conversion: &'a Conversion<'a>,
    root: Op,
    mode: Mode,
    trial: &'a mut Trial,
    glue: Glue,
}

struct Pending {
    op: Op,
    generation: u32,
    /// The pattern that has made or changed it.
    maker: Option<&'static str>,
}

impl Run<'_> {
    fn must_go(&self, op: Op, legality: Option<bool>) -> bool {
        !legality.unwrap_or(self.mode != Mode::Full || op == self.root)
    }

    /// Converts `given` and what follows from it, and tells whether any pattern applied.
    fn convert_all(&mut self, given: Vec<Op>, ir: &mut Ir) -> Result<bool> {
        let (table, target) = (self.conversion.table(), self.conversion.target);
        // The verifier after the pass checks the new ops that nothing here looks at.
        let skips_idle = self.mode == Mode::Scope && target.is_empty();
        let is_idle = |op: Op, ir: &Ir| skips_idle && table.rules_for(op.def(ir)).is_empty();
        let given = given.into_iter().rev().filter(|&op| !is_idle(op, ir));
        let mut worklist =
            Vec::from_iter(given.map(|op| Pending { op, generation: 0, maker: None }));
        let (mut is_queued, mut changed) = (SideTable::<Op, bool>::default(), false);
        worklist.iter().for_each(|pending| is_queued[pending.op] = true);

        while let Some(Pending { op, generation, maker }) = worklist.pop() {
            is_queued[op] = false;
            if op.is_erased(ir) || self.glue.contains(op) {
                continue;
            }
            // The getters of an op rely on its declaration, in a pattern as in the target's tests.
            if let Some(maker) = maker.filter(|_| !op.def(ir).decl.is_open) {
                let note = |error| {
                    op.blame(ir, error)
                        .note(Location::UNKNOWN, format!("the pattern `{maker}` made it"))
                };
                check_values(op, ir).map_err(note)?;
            }
            let legality = target.is_legal(op, ir);
            if legality == Some(true) {
                continue;
            } else if generation > MAX_GENERATION {
                let error = op.error(ir, "is made again and again: the patterns go in a circle");
                return Err(error.note(
                    Location::UNKNOWN,
                    format!("the last one is `{}`", maker.unwrap_or_default()),
                ));
            }
            let must_go = self.must_go(op, legality);
            let Some(maker) = self.convert(op, table.rules_for(op.def(ir)), must_go, ir)? else {
                continue;
            };
            changed = true;
            let inserted = self.trial.changes.iter().rev().filter_map(|change| match *change {
                Change::Inserted(new) => Some(new),
                _ => None,
            });
            // An op that stays is looked at again only if it has to be legal.
            for op in inserted.chain(must_go.then_some(op)) {
                if op.is_erased(ir) || is_idle(op, ir) {
                    continue;
                }
                if !std::mem::replace(&mut is_queued[op], true) {
                    worklist.push(Pending { op, generation: generation + 1, maker: Some(maker) });
                }
            }
        }
        Ok(changed)
    }

    /// Applies the first of `rules` that takes `op`, and returns its name.
    fn convert(
        &mut self,
        op: Op,
        rules: &[Rule<Convert>],
        must_go: bool,
        ir: &mut Ir,
    ) -> Result<Option<&'static str>> {
        let (types, mut refusals) = (self.conversion.types, Vec::new());
        for rule in rules {
            let convert = |rw: &mut Rewriter<'_>| {
                let rewriter = rw.at(InsertPoint::Before(op));
                (rule.run)(op, &mut Converter { rewriter, types, glue: &mut self.glue, op })
            };
            if self.trial.run(rule.name, Root::new(op, ir), ir, convert)? {
                self.glue.adopt(&self.trial.casts);
                return Ok(Some(rule.name));
            }
            refusals.push((rule.name, self.trial.reason.take()));
        }
        if !must_go {
            return Ok(None);
        }
        let error = op.error(ir, "is not legal, and no pattern converts it");
        let mut notes: Vec<String> = refusals
            .iter()
            .map(|(name, reason)| match reason {
                Some(reason) => format!("`{name}` does not apply: {reason}"),
                None => format!("`{name}` does not apply"),
            })
            .collect();
        if notes.is_empty() {
            notes.push("there is no pattern for this kind of op".into());
        }
        Err(notes.into_iter().fold(error, |error, note| error.note(Location::UNKNOWN, note)))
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
