//! Which passes run on which ops, and MLIR's text for that.

use std::fmt;

use super::option::{group_length, is_same, split};
use super::statistics::Totals;
use super::{IR_CORE_PASSES, Pass, PassDef};
use crate::data::diagnostic::{Error, Result};
use crate::ir::builtin::Module;
use crate::ir::context::{Context, nearest};
use crate::ir::op::OpHandle;
use crate::{bail, ensure};

/// Passes to run on an op, and pipelines to run on the ops directly in it.
///
/// ```
/// # use ir_core::{Cse, Module, Pipeline, SymbolDce};
/// let mut by_hand = Pipeline::new();
/// by_hand.add(SymbolDce).nest::<Module>().add(Cse);
/// let parsed = Pipeline::parse("any(symbol-dce, builtin.module(cse))")?;
/// # Ok::<(), ir_core::Error>(())
/// ```
#[derive(Default)]
pub struct Pipeline {
    /// The name of the ops that it runs on; `None` for any.
    pub(super) anchor: Option<String>,
    pub(super) steps: Vec<Step>,
}

pub(super) enum Step {
    Pass(Box<dyn Pass>, Totals),
    Nested(Pipeline),
}

/// Pipelines are walked by recursion.
const MAX_DEPTH: usize = 64;

impl Pipeline {
    /// An empty pipeline, for an op of any kind.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads `builtin.module(func.func(cse,canonicalize{max-iterations=1}))`.
    pub fn parse(text: &str) -> Result<Self> {
        let mut outer = Self::new();
        outer.add_list(text, 0)?;
        match (outer.steps.pop(), outer.steps.is_empty()) {
            (Some(Step::Nested(pipeline)), true) => Ok(pipeline),
            _ => bail!("a pipeline names the op that it runs on: write `builtin.module({text})`"),
        }
    }

    /// Whether it has no step.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// How many passes and nested pipelines are directly in it.
    pub fn len(&self) -> usize {
        self.steps.len()
    }

    /// Regroups the passes so that each step has one. A nested pass then runs on all its ops before
    /// the next one starts.
    pub fn separate_passes(&mut self) {
        for step in std::mem::take(&mut self.steps) {
            let Step::Nested(mut nested) = step else {
                self.steps.push(step);
                continue;
            };
            nested.separate_passes();
            let alone =
                |step| Step::Nested(Self { anchor: nested.anchor.clone(), steps: vec![step] });
            self.steps.extend(nested.steps.into_iter().map(alone));
        }
    }

    /// Adds a pass. One that is declared for another kind of op than it meets runs on the ops of its
    /// kind directly in that one.
    pub fn add(&mut self, pass: impl Pass) -> &mut Self {
        self.steps.push(Step::Pass(Box::new(pass), Totals::default()));
        self
    }

    /// Adds the linked pass called `name`, with options such as `a=1 b=x,y`.
    pub fn add_named(&mut self, name: &str, options: &str) -> Result {
        let def = find_pass(name)?;
        if let (Some(outer), Some(own)) = (self.anchor.as_deref(), def.anchor) {
            ensure!(
                outer == own.name() || outer == Module::DEF.name(),
                "the pass `{name}` runs on `{}`, not on `{outer}`",
                own.name()
            );
        }
        let mut pass = (def.create)();
        for option in split(super::option::unwrap(options.trim()), char::is_whitespace)? {
            let (key, value) = option.split_once('=').unwrap_or((option, ""));
            if let Some((_, default)) = def.unsupported.iter().find(|it| it.0 == key) {
                ensure!(
                    is_same(value, default),
                    "the option `{key}` of `{name}` is not implemented, so it can only have its \
                     default: `{key}={default}`"
                );
                continue;
            }
            let set = pass.set_option(find_option(def, key)?, value);
            set.map_err(|error| error.prefixed(format_args!("option `{key}` of `{name}`: ")))?;
        }
        self.steps.push(Step::Pass(pass, Totals::default()));
        Ok(())
    }

    /// Adds the steps in a list such as `cse,func.func(canonicalize)`.
    pub fn add_text(&mut self, list: &str) -> Result {
        self.add_list(list, 0)
    }

    /// The pipeline that runs next on each `T` directly in this one's op.
    pub fn nest<T: OpHandle>(&mut self) -> &mut Self {
        self.nest_named(Some(T::DEF.name()))
    }

    /// The pipeline that runs next on each isolated op directly in this one's op.
    pub fn nest_any(&mut self) -> &mut Self {
        self.nest_named(None)
    }

    fn nest_named(&mut self, anchor: Option<&str>) -> &mut Self {
        if !matches!(self.steps.last(), Some(Step::Nested(last)) if last.anchor.as_deref() == anchor)
        {
            self.steps
                .push(Step::Nested(Self { anchor: anchor.map(Into::into), steps: Vec::new() }));
        }
        match self.steps.last_mut() {
            Some(Step::Nested(last)) => last,
            _ => unreachable!("the last step is nested"),
        }
    }

    fn add_list(&mut self, list: &str, depth: usize) -> Result {
        ensure!(depth <= MAX_DEPTH, "a pipeline may be nested at most {MAX_DEPTH} deep");
        for step in split(list, |c| c == ',')? {
            let (name, group) = step.split_at(step.find(['(', '{']).unwrap_or(step.len()));
            let (group, rest) =
                group.split_at(if group.is_empty() { 0 } else { group_length(group)? });
            ensure!(rest.is_empty(), "expected `,` before `{}` in the pipeline", rest.trim());
            match (name.trim(), group.strip_prefix('(').and_then(|it| it.strip_suffix(')'))) {
                ("", _) => bail!("expected the name of a pass or op before `{group}`"),
                (name, None) => self.add_named(name, group)?,
                (name, Some(inner)) => {
                    self.nest_named(Some(name).filter(|&it| it != "any"))
                        .add_list(inner, depth + 1)?;
                }
            }
        }
        Ok(())
    }

    /// Loads the dialects that its passes need, and then initializes the passes.
    pub(crate) fn prepare(&mut self, context: &Context) -> Result {
        self.visit(&mut |pipeline| {
            if let Some(name) = &pipeline.anchor {
                let def = context.op_def(name).map_err(|it| it.prefixed("in the pipeline: "))?;
                ensure!(
                    def.layout().is_isolated,
                    "a pipeline cannot run on `{name}`, which is not isolated from above"
                );
            }
            let mut created = pipeline.passes().flat_map(|pass| pass.def().creates);
            created.try_for_each(|dialect| context.load_def(dialect))
        })?;
        self.visit(&mut |pipeline| pipeline.passes().try_for_each(|pass| pass.initialize(context)))
    }

    fn passes(&mut self) -> impl Iterator<Item = &mut Box<dyn Pass>> {
        self.steps.iter_mut().filter_map(|step| match step {
            Step::Pass(pass, _) => Some(pass),
            Step::Nested(_) => None,
        })
    }

    fn visit(&mut self, visit: &mut dyn FnMut(&mut Self) -> Result) -> Result {
        visit(self)?;
        self.steps.iter_mut().try_for_each(|step| match step {
            Step::Pass(..) => Ok(()),
            Step::Nested(pipeline) => pipeline.visit(visit),
        })
    }
}

/// The text that [`Pipeline::parse`] reads, with the value of every option. `{:#}` gives each step a
/// line.
impl fmt::Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_steps(f, self.anchor.as_deref(), &self.steps, 0)
    }
}

/// Writes `anchor(steps)`, whose first line is indented by `indent`.
pub(super) fn write_steps(
    f: &mut fmt::Formatter<'_>,
    anchor: Option<&str>,
    steps: &[Step],
    indent: usize,
) -> fmt::Result {
    let line = |f: &mut fmt::Formatter<'_>, indent: usize| match f.alternate() {
        true => write!(f, "\n{:indent$}", ""),
        false => Ok(()),
    };
    write!(f, "{}(", anchor.unwrap_or("any"))?;
    if steps.is_empty() {
        line(f, 0)?;
    }
    for (index, step) in steps.iter().enumerate() {
        f.write_str(if index > 0 { "," } else { "" })?;
        line(f, indent + 2)?;
        match step {
            Step::Nested(inner) => {
                write_steps(f, inner.anchor.as_deref(), &inner.steps, indent + 2)?
            }
            Step::Pass(pass, _) => match pass.def().anchor.map(|own| own.name()) {
                Some(own) if anchor.is_some_and(|outer| outer != own) => {
                    write_steps(f, Some(own), std::slice::from_ref(step), indent + 2)?;
                }
                _ => write!(f, "{pass}")?,
            },
        }
    }
    line(f, indent)?;
    f.write_str(")")
}

/// The linked pass called `name`.
pub(super) fn find_pass(name: &str) -> Result<&'static PassDef> {
    let mut named = IR_CORE_PASSES.iter().filter(|pass| pass.name == name);
    match (named.next(), named.next()) {
        (Some(pass), None) => Ok(pass),
        (Some(_), Some(_)) => bail!("two linked passes are called `{name}`; rename one of them"),
        (None, _) => match nearest(name, IR_CORE_PASSES.iter().map(|pass| pass.name)) {
            Some(near) => bail!("unknown pass `{name}`; did you mean `{near}`?"),
            None => bail!("unknown pass `{name}`; is the crate that declares it linked?"),
        },
    }
}

fn find_option(def: &PassDef, key: &str) -> Result<usize> {
    let names = def.options.iter().map(|option| option.name);
    names.clone().position(|name| name == key).ok_or_else(|| {
        let hint = match nearest(key, names.clone()) {
            Some(near) => format!("did you mean `{near}`?"),
            None if def.options.is_empty() => "it has none".into(),
            None => format!("it has `{}`", names.collect::<Vec<_>>().join("`, `")),
        };
        Error::new(format!("the pass `{}` has no option `{key}`; {hint}", def.name))
    })
}
