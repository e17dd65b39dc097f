//! What the functions of a program do on seeded inputs, and whether a changed program does the same.
//!
//! A rewrite may define what was undefined, but never the reverse. So an input for which a function
//! has undefined behaviour is dropped, and where it gave poison the new one may give anything.

use std::cell::Cell;
use std::fmt::Write as _;

use ir_core::OpDef;
use ir_core::eval::{Interpreter, Stop};
use ir_core::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::inputs::{CustomInputs, Sampler, as_argument};

/// How a program is tried.
#[derive(Clone, Copy)]
pub(crate) struct Trials<'a> {
    pub seed: u64,
    /// How many inputs a function gets. One in three is tame.
    pub count: u64,
    /// The most steps for tame inputs. The others, which often make loops endless, get a tenth.
    pub steps: u64,
    pub custom: CustomInputs<'a>,
}

/// A function's name, and the position of its symbol table among all.
pub(crate) type Key = (usize, StringAttr);

/// What can be seen of one call.
struct Observed {
    printed: String,
    results: Vec<Datum>,
    /// The buffers among them show what was written.
    arguments: Vec<Datum>,
}

/// A call that has not returned.
pub(crate) struct Stopped {
    pub why: Stop,
    #[cfg_attr(not(feature = "self-test"), expect(dead_code))]
    pub at: Option<Op>,
    pub error: Error,
}

struct Run {
    function: Key,
    inputs: Vec<Datum>,
    steps: u64,
    observed: Observed,
}

/// The calls of a program that were defined.
#[derive(Default)]
pub(crate) struct Behaviour {
    runs: Vec<Run>,
    /// The others.
    pub stopped: Vec<(Key, Stopped)>,
    /// The kinds of op that they have run.
    pub kinds: FxHashSet<&'static OpDef>,
}

/// The functions with a body, in order, other than the private ones that are called. A pass may fit
/// those to their calls, so they are run through their callers.
fn entry_points(ir: &Ir) -> Vec<(Key, Op)> {
    let ops = || ir.root().walk(ir);
    let called: FxHashSet<Op> =
        ops().filter_map(|op| op.interface::<dyn CallLike>(ir)?.resolve(ir)).collect();
    let tables = ops().filter(|op| op.has_trait::<SymbolTable>(ir));
    let tables: FxHashMap<Op, usize> = tables.zip(0..).collect();
    let entry = |op: Op| {
        let has_body = !op.interface::<dyn FunctionLike>(ir)?.is_declaration(ir);
        let is_hidden = !op.is_public(ir) && called.contains(&op);
        let key = (*tables.get(&op.parent_op(ir)?)?, op.symbol_name(ir)?);
        (has_body && !is_hidden).then_some((key, op))
    };
    ops().filter_map(entry).collect()
}

fn parameters(function: Op, ir: &Ir) -> &'static [Type] {
    function.interface::<dyn FunctionLike>(ir).map_or(&[], |it| it.signature(ir).inputs())
}

fn unsupported(error: Error) -> Stopped {
    Stopped { why: Stop::Unsupported, at: None, error }
}

fn call(
    function: Op,
    ir: &Ir,
    inputs: &[Datum],
    steps: u64,
    kinds: &mut FxHashSet<&'static OpDef>,
) -> Result<Observed, Stopped> {
    let types = parameters(function, ir);
    if types.len() != inputs.len() {
        return Err(unsupported(Error::new("its parameters have changed")));
    }
    let arguments = inputs.iter().zip(types).map(|(input, &ty)| as_argument(input, ty));
    let arguments: Vec<Datum> = arguments.collect::<Result<_>>().map_err(unsupported)?;
    let (mut printed, last) = (Vec::new(), Cell::new(None));
    let mut interpreter = Interpreter::new(ir);

    interpreter.limits.max_steps = steps;
    interpreter.set_output(&mut printed);
    interpreter.observe(|op| {
        last.set(Some(op));
        kinds.insert(op.def(ir));
    });
    if function.prev(ir).or(function.next(ir)).is_some() {
        interpreter.define_runner_library();
        interpreter.define("rtclock", |_, (): ()| Ok(0.0));
        interpreter.define("nanoTime", |_, (): ()| Ok(0));
    }
    let results = interpreter.call_with(function, arguments.clone());
    let results =
        results.map_err(|error| Stopped { why: interpreter.stop(), at: last.get(), error })?;
    drop(interpreter);
    // Where and how a printed buffer lies in memory is for a pass to choose.
    let printed = String::from_utf8_lossy(&printed);
    let lines = printed.split_inclusive('\n').filter(|line| !line.contains("base@ = "));
    Ok(Observed { printed: lines.collect::<String>().replace("-nan", "nan"), results, arguments })
}

impl Behaviour {
    pub fn of(ir: &Ir, trials: Trials<'_>) -> Self {
        let mut this = Self::default();
        for (key, function) in entry_points(ir) {
            let types = parameters(function, ir);
            for seed in 0..if types.is_empty() { 1 } else { trials.count } {
                let mut sampler = Sampler::new(trials.seed << 16 | seed, seed % 3 == 0);
                let steps = if sampler.is_tame { trials.steps } else { trials.steps / 10 };
                let input = |&ty: &Type| {
                    let input = sampler.datum(ty, trials.custom);
                    input.ok_or_else(|| {
                        unsupported(Error::new(format!("there are no inputs of {ty}")))
                    })
                };
                let mut kinds = FxHashSet::default();
                let run =
                    types.iter().map(input).collect::<Result<Vec<_>, _>>().and_then(|inputs| {
                        let observed = call(function, ir, &inputs, steps, &mut kinds)?;
                        Ok(Run { function: key, inputs, steps, observed })
                    });
                match run {
                    Ok(run) => {
                        this.runs.push(run);
                        this.kinds.extend(kinds);
                    }
                    Err(stopped) => {
                        let is_hopeless = seed == 0 && stopped.why != Stop::Undefined;
                        this.stopped.push((key, stopped));
                        if is_hopeless {
                            break;
                        }
                    }
                }
            }
        }
        this
    }

    /// Fails where `ir` does something else. Returns for each function why it could not be compared on
    /// any input, or `None` if it was.
    pub fn compare(&self, ir: &Ir) -> Result<FxHashMap<Key, Option<String>>> {
        let functions: FxHashMap<Key, Op> = entry_points(ir).into_iter().collect();
        let reason = |stopped: &Stopped| Some(stopped.error.message.clone());
        let mut outcomes: FxHashMap<_, _> =
            self.stopped.iter().rev().map(|(key, stopped)| (*key, reason(stopped))).collect();
        let mut compared = Vec::new();
        for Run { function: key, inputs, steps, observed } in &self.runs {
            let Some(&function) = functions.get(key) else { continue };
            let failure = |what: String| {
                let error =
                    Error::new(format!("@{} {what}", String::from_utf8_lossy(key.1.as_bytes())));
                let mut shown = String::new();
                for (index, input) in inputs.iter().enumerate() {
                    let _ = write!(shown, "\n  %arg{index} = {:.600}", format!("{input:?}"));
                }
                let error = error.at(function.location(ir));
                if inputs.is_empty() {
                    error
                } else {
                    error.note(Location::UNKNOWN, format!("its inputs are{shown}"))
                }
            };
            // A lowering spends more steps on the same work.
            match call(function, ir, inputs, steps * 20, &mut FxHashSet::default()) {
                Ok(now) if now.results.len() != observed.results.len() => {
                    outcomes.insert(*key, Some("its results have changed".into()));
                }
                Ok(now) => match observed.difference(&now) {
                    Some(difference) => return Err(failure(difference)),
                    None => compared.push((*key, None)),
                },
                Err(Stopped { why: Stop::Undefined, error, .. }) => {
                    let now = failure("had a result, and now has undefined behaviour".into());
                    return Err(now.note(error.location, &error.message));
                }
                Err(stopped) => drop(outcomes.insert(*key, reason(&stopped))),
            }
        }
        outcomes.extend(compared);
        Ok(outcomes)
    }
}

impl Observed {
    fn difference(&self, now: &Self) -> Option<String> {
        let result =
            self.results.iter().zip(&now.results).enumerate().find_map(|(index, (was, is))| {
                let (was, is) = mismatch(was, is)?;
                Some(format!("gave {was} as result #{index}, and now {is}"))
            });
        let argument = || {
            // A tensor that has become a buffer is the callee's to write.
            let pairs = self.arguments.iter().zip(&now.arguments).enumerate();
            pairs.filter(|(_, (was, _))| matches!(was, Datum::Buffer(_))).find_map(
                |(index, (was, is))| {
                    let (was, is) = mismatch(was, is)?;
                    Some(format!("left {was} as argument #{index}, and now {is}"))
                },
            )
        };
        let printed = || {
            let lines = |text| str::lines(text).map(Some).chain([None]);
            let (was, is) = lines(&self.printed).zip(lines(&now.printed)).find(|(a, b)| a != b)?;
            let show =
                |line: Option<&str>| line.map_or("no more".into(), |it| format!("`{it:.600}`"));
            Some(format!("printed {}, and now {}", show(was), show(is)))
        };
        result.or_else(argument).or_else(printed)
    }
}

/// Where `is` may not take the place of `was`, both as text.
fn mismatch(was: &Datum, is: &Datum) -> Option<(String, String)> {
    use Datum::{Buffer, Float, Int, Object, Poison, Shaped};
    let is_fine = match (was, is) {
        (Poison(_), _) => true,
        (Float(a), Float(b)) => a == b || a.is_nan() && b.is_nan(),
        (Shaped(a) | Buffer(a), Shaped(b) | Buffer(b)) if a.sizes() == b.sizes() => {
            let count = if a.is_splat() && b.is_splat() { 1 } else { usize::MAX };
            return a.indices().take(count).find_map(|index| {
                let element = |view: &Elements| view.get(&index).unwrap_or(Datum::POISON);
                let (was, is) = mismatch(&element(a), &element(b))?;
                Some((format!("{was} at {index:?}"), is))
            });
        }
        (Shaped(a), Poison(_)) => a.indices().all(|at| matches!(a.get(&at), Ok(Poison(_)))),
        // A lowering has given it another representation.
        (Object(_), Int(_) | Float(_) | Shaped(_) | Buffer(_)) => true,
        _ => was == is,
    };
    let show = |datum: &Datum| format!("{:.600}", format!("{datum:?}"));
    (!is_fine).then(|| (show(was), show(is)))
}
