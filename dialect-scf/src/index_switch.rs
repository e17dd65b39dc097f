//! `scf.index_switch`.

use std::collections::HashSet;

use ir_core::Conditional;
use ir_core::prelude::*;

use crate::canonicalize::choice;
use crate::{Choice, Scf, Yield, run_once};

/// Runs the region of the case that equals `arg`, or else the default one, and gives what it yields.
#[op(
    dialect = Scf,
    format = "$arg attr-dict (`->` type($results)^)? custom<Cases>($cases, $case_regions) `\\n` \
              `` `default` $default_region",
    verify = IndexSwitch::verify_cases,
    canonicalize(choice::inline_constant_case, choice::forward_outside_values::<IndexSwitch>),
)]
pub struct IndexSwitch {
    #[operand]
    arg: Index,
    #[attr]
    cases: Vec<i64>,
    #[family]
    choice: Choice,
    #[region(name = "defaultRegion", single_block, no_arguments, implicit_terminator = Yield)]
    default_region: Region,
    #[region(name = "caseRegions", single_block, no_arguments, terminator = Yield)]
    case_regions: Vec<Region>,
}

impl IndexSwitch {
    /// Creates one with results of these types. `body` returns them for a case, or with `None` for
    /// the default.
    pub fn create(
        rw: &mut Rewriter,
        arg: Value,
        cases: &[i64],
        types: &[Type],
        mut body: impl FnMut(&mut Rewriter, Option<i64>) -> Vec<Value>,
    ) -> Self {
        let op = rw.create(Self::build(arg, cases, types, cases.len()));
        let cases = std::iter::once(None).chain(cases.iter().copied().map(Some));
        for (case, region) in cases.zip(op.regions(rw).to_vec()) {
            Yield::fill(rw, region, |rw, _| body(rw, case));
        }
        op
    }

    /// The region that runs where `arg` is `value`.
    pub fn region_for(self, ir: &Ir, value: i64) -> Region {
        let mut cases = self.cases(ir).iter().zip(self.case_regions(ir));
        cases.find(|case| *case.0 == value).map_or(self.default_region(ir), |case| *case.1)
    }

    fn verify_cases(self, ir: &Ir) -> Result {
        let (cases, regions) = (self.cases(ir), self.case_regions(ir).len());
        ensure!(
            cases.len() == regions,
            "has {} cases, but {regions} regions for them",
            cases.len()
        );
        let mut seen = HashSet::new();
        let again = cases.iter().find(|&case| !seen.insert(case));
        again.map_or(Ok(()), |case| bail!("has the case {case} twice"))
    }
}

/// `case 1 {..}` on a line of its own, any number of times.
struct Cases;

impl Cases {
    fn parse(p: &mut OpParser, cases: AttrField<Vec<i64>>, regions: RegionField) -> Result {
        let mut values = Vec::new();
        while p.eat("case") {
            values.push(p.integer()?);
            p.region(regions)?;
        }
        p.set_attr(cases, &values);
        Ok(())
    }

    fn print(p: &mut OpPrinter, cases: AttrField<Vec<i64>>, regions: RegionField) {
        let (op, ir) = (p.op(), p.ir());
        for (case, &region) in cases.value(op, ir).iter().zip(regions.regions(op, ir)) {
            p.newline();
            write!(p, "case {case} ");
            p.region(region);
        }
    }
}

#[model]
impl Conditional for IndexSwitch {
    fn choose(&self, ir: &Ir, arg: &Int) -> usize {
        arg.to_i64().map_or(0, |arg| self.region_for(ir, arg).index(ir))
    }
}

#[model]
impl Execute for IndexSwitch {
    fn execute(&self, machine: &mut Machine<'_>) -> Result {
        let ir = machine.ir();
        run_once(machine, self.region_for(ir, machine.get(self.arg(ir))?))
    }
}
