//! DRR patterns as `rules!`. A pattern is carried over whole or not at all.

use std::collections::{HashMap, HashSet};

use ir_macros_codegen::hook::Role;

use crate::constraint::Unknown;
use crate::importer::Importer;
use crate::literal::Literal;
use crate::ods::{Dag, Item, Predicate, Record, cpp};
use crate::op::{Arity, Field, Op};
use crate::rust::names::{self, Names};
use crate::rust::{Todo, docs};

/// Why a pattern is left out.
type Result<T> = std::result::Result<T, String>;

/// The most operands that the left side of a rule can list.
const MOST_OPERANDS: usize = 8;

fn fail<T>(reason: &str) -> Result<T> {
    Err(reason.into())
}

/// What a name of the source pattern stands for.
#[derive(Clone, Copy)]
enum Bound<'o, 'a> {
    /// One value, or the values of an operand of another arity.
    Values(Arity),
    Attr(&'o Field<'a>),
    /// The only result of the op that is replaced.
    Root(&'o Field<'a>),
}

struct Rule<'i, 'o, 'a> {
    importer: &'i mut Importer<'a>,
    ops: &'o HashMap<&'a str, &'o Op<'a>>,
    variables: Names,
    bound: HashMap<&'a str, (String, Bound<'o, 'a>)>,
    /// The names that occur once, and so need no variable.
    unused: HashSet<&'a str>,
    guards: Vec<String>,
    matched_ops: i64,
}

fn count_names<'a>(dag: &Dag<'a>, counts: &mut HashMap<&'a str, usize>) {
    dag.name.into_iter().for_each(|name| *counts.entry(name).or_default() += 1);
    for (item, name) in &dag.args {
        // A name with a constraint is used by its guard.
        let uses = if matches!(item, Item::Record(it) if it.is("TypeConstraint")) { 2 } else { 1 };
        name.iter().for_each(|name| *counts.entry(name).or_default() += uses);
        if let Item::Dag(inner) = item {
            count_names(inner, counts);
        }
    }
}

fn dags<'a>(pattern: Record<'a>, field: &str) -> Vec<Dag<'a>> {
    let items = pattern.list(field).chain([pattern.get(field)]);
    items.filter_map(|item| if let Item::Dag(dag) = item { Some(dag) } else { None }).collect()
}

/// The fields that a dag gives, in the order of ODS's `arguments`.
fn arguments<'o, 'a>(op: &'o Op<'a>) -> Vec<&'o Field<'a>> {
    op.fields.iter().filter(|it| matches!(it.role, Role::Operand | Role::Attr)).collect()
}

fn only_result<'o, 'a>(op: &'o Op<'a>) -> Result<&'o Field<'a>> {
    match op.with_role(Role::Result).collect::<Vec<_>>()[..] {
        [result] if result.arity == Arity::Single => Ok(result),
        _ => Err(format!("`{}` does not have exactly one result", op.ident)),
    }
}

impl<'a> Importer<'a> {
    pub fn declare_rules(&mut self, ops: &[Op<'a>], canonicalize: bool) {
        let by_name: HashMap<_, _> = ops.iter().map(|op| (op.record.name(), op)).collect();
        let (mut rules, mut first, mut names) =
            (Vec::new(), None, Names::without("patterns crate self super"));
        for pattern in self.dump.all("Pattern") {
            let Some(source) = dags(pattern, "sourcePattern").pop() else { continue };
            let Some(root) = source.operator.filter(|&root| self.owns(root)) else { continue };
            let mut rule = Rule {
                importer: self,
                ops: &by_name,
                variables: Names::of_fields(),
                bound: HashMap::new(),
                unused: HashSet::new(),
                guards: Vec::new(),
                matched_ops: 0,
            };
            match rule.translate(pattern, &source) {
                Ok((benefit, text)) => {
                    let name = if pattern.is_anonymous() {
                        format!("rewrite {}", root.text("opName"))
                    } else {
                        pattern.name().into()
                    };
                    let benefit = if benefit == 1 {
                        String::new()
                    } else {
                        format!("    #[benefit({benefit})]\n")
                    };
                    rules.push(format!("\n{benefit}    {}: {text};\n", names.claim_field(&name)));
                    first.get_or_insert(pattern);
                }
                Err(reason) => {
                    let name = if pattern.is_anonymous() {
                        format!("for {}", docs::code(root.name()))
                    } else {
                        docs::code(pattern.name())
                    };
                    let todo = Todo::new(
                        pattern,
                        format!("Write the pattern {name}. It is left out, since {reason}."),
                    );
                    self.add("patterns", None, vec![todo], "");
                }
            }
        }
        let Some(first) = first else { return };
        let setting = format!("canonicalize = {};", self.marker);
        let text = format!(
            "C++ said where these patterns run. To have `--canonicalize` run them, add `{setting}`"
        );
        let (setting, todos) = if canonicalize {
            (format!("    {setting}\n"), Vec::new())
        } else {
            (String::new(), vec![Todo::new(first, text)])
        };
        let code = format!(
            "rules! {{\n{setting}    /// The patterns that were written in DRR.\n    set = pub patterns;\n{}}}\n",
            rules.concat()
        );
        self.add("patterns", Some("patterns()"), todos, &code);
    }
}

impl<'o, 'a> Rule<'_, 'o, 'a> {
    /// The benefit, and the rule after its name.
    fn translate(&mut self, pattern: Record<'a>, source: &Dag<'a>) -> Result<(i64, String)> {
        let (results, constraints) =
            (dags(pattern, "resultPatterns"), dags(pattern, "constraints"));
        if !dags(pattern, "supplementalPatterns").is_empty() {
            return fail("it has supplemental patterns");
        }
        let mut counts = HashMap::new();
        results
            .iter()
            .chain(&constraints)
            .chain([source])
            .for_each(|dag| count_names(dag, &mut counts));
        self.unused = counts.into_iter().filter(|it| it.1 == 1).map(|it| it.0).collect();

        let root = self.op(source)?;
        let mut left = self.matcher(source)?;
        if let Some(name) = source.name.filter(|name| !self.unused.contains(name)) {
            left = format!("{} @ {left}", self.bind(name, Bound::Root(only_result(root)?))?);
        }
        constraints.iter().try_for_each(|constraint| self.constraint(constraint))?;
        let replaced: Vec<_> = root.with_role(Role::Result).map(|it| it.arity).collect();
        let right = match &results[..] {
            [only] if only.is("replaceWithValue") && replaced == [Arity::Single] => {
                self.new_value(only)?
            }
            [only] if !only.is("replaceWithValue") => {
                let op = self.op(only)?;
                if !op.with_role(Role::Result).map(|it| it.arity).eq(replaced.iter().copied()) {
                    return fail("its two sides have different results");
                }
                let is_reordered = only
                    .args
                    .iter()
                    .all(|arg| source.args.iter().any(|it| arg.1.is_some() && it.1 == arg.1));
                if op.ident == root.ident
                    && is_reordered
                    && root.traits.iter().any(|it| it == "Commutative")
                {
                    return fail(
                        "a commutative op matches either way round, so it would never end",
                    );
                }
                self.new_op(only, replaced == [Arity::Single])?
            }
            _ if results.len() == replaced.len()
                && replaced.len() > 1
                && replaced.iter().all(|&it| it == Arity::Single) =>
            {
                format!(
                    "[{}]",
                    results
                        .iter()
                        .map(|it| self.new_value(it))
                        .collect::<Result<Vec<_>>>()?
                        .join(", ")
                )
            }
            _ => return fail("it has another number of result patterns than its op has results"),
        };
        let delta = match pattern.args("benefitDelta")[..] {
            [(Item::Number(delta), _)] => delta,
            _ => 0,
        };
        let guard = (!self.guards.is_empty()).then(|| format!("if {}", self.guards.join(" && ")));
        let parts: Vec<_> =
            [Some(left), guard, Some(format!("=> {right}"))].into_iter().flatten().collect();
        let gap = if parts.concat().len() > 70 { "\n        " } else { " " };
        Ok((self.matched_ops.saturating_add(delta).clamp(0, u16::MAX.into()), parts.join(gap)))
    }

    fn op(&self, dag: &Dag<'a>) -> Result<&'o Op<'a>> {
        let Some(record) = dag.operator else { return fail("a dag has no operator") };
        self.ops.get(record.name()).copied().ok_or_else(|| match record {
            _ if record.is("NativeCodeCall") => {
                format!("it calls {}", docs::code(record.text("expression")))
            }
            _ if record.is("Op") => {
                format!("{} is from another dialect", docs::code(record.name()))
            }
            _ => format!("it uses {}", docs::code(record.title())),
        })
    }

    /// The variable for `name`. One that is bound again must be the same sort of thing.
    fn bind(&mut self, name: &'a str, bound: Bound<'o, 'a>) -> Result<String> {
        match (self.bound.get(name), bound) {
            (None, _) => {
                let variable = self.variables.claim_field(name);
                self.bound.insert(name, (variable.clone(), bound));
                Ok(variable)
            }
            (Some((variable, Bound::Values(a))), Bound::Values(b)) if *a == b => {
                Ok(variable.clone())
            }
            (Some((variable, Bound::Attr(a))), Bound::Attr(b))
                if a.ty == b.ty && a.may_be_none() == b.may_be_none() =>
            {
                Ok(variable.clone())
            }
            _ => Err(format!("{} stands for two different things", docs::code(name))),
        }
    }

    fn matcher(&mut self, dag: &Dag<'a>) -> Result<String> {
        let op = self.op(dag)?;
        self.matched_ops += 1;
        let is_commutative = op.traits.iter().any(|it| it == "Commutative")
            && op.with_role(Role::Operand).count() == 2;
        let opened = dag.args.iter().flat_map(|arg| match &arg.0 {
            Item::Dag(pair) if pair.is("either") && is_commutative => pair.args.iter(),
            _ => std::slice::from_ref(arg).iter(),
        });
        let (args, fields): (Vec<_>, _) = (opened.collect(), arguments(op));
        if args.iter().any(|arg| matches!(&arg.0, Item::Dag(pair) if pair.is("either"))) {
            return fail("it has `either` on an op that is not commutative");
        } else if args.len() != fields.len() || op.with_role(Role::Operand).count() > MOST_OPERANDS
        {
            return Err(format!("a rule cannot list these arguments of `{}`", op.ident));
        }
        let (mut operands, mut getters) = (Vec::new(), Vec::new());
        for ((item, name), field) in args.into_iter().zip(fields) {
            let name = name.filter(|name| *name != "_" && !self.unused.contains(name));
            if field.role == Role::Operand {
                operands.push(self.operand(item, name, field.arity)?);
                continue;
            }
            getters
                .extend(self.attr_pattern(item, field)?.map(|it| format!("{}: {it}", field.ident)));
            if let Some(name) = name {
                let variable = self.bind(name, Bound::Attr(field))?;
                getters.push(if variable == field.ident {
                    variable
                } else {
                    format!("{}: {variable}", field.ident)
                });
            }
        }
        let operands =
            if operands.is_empty() { String::new() } else { format!("({})", operands.join(", ")) };
        let getters = if getters.is_empty() {
            String::new()
        } else {
            format!(" {{ {} }}", getters.join(", "))
        };
        Ok(format!("{}{operands}{getters}", op.ident))
    }

    fn operand(&mut self, item: &Item<'a>, name: Option<&'a str>, arity: Arity) -> Result<String> {
        let (name, inner) = match item {
            Item::Dag(list) if list.is("variadic") && arity == Arity::Variadic => {
                let mut members = Vec::new();
                for (item, name) in &list.args {
                    let name = name.filter(|name| *name != "_" && !self.unused.contains(name));
                    members.push(self.operand(item, name, Arity::Single)?);
                }
                (name.or(list.name), Some(format!("[{}]", members.join(", "))))
            }
            Item::Dag(dag) if arity == Arity::Single => {
                only_result(self.op(dag)?)?;
                (name.or(dag.name), Some(self.matcher(dag)?))
            }
            Item::Record(constraint)
                if constraint.is("TypeConstraint") && arity == Arity::Single =>
            {
                let variable = match name {
                    Some(name) => self.bind(name, Bound::Values(arity))?,
                    None => self.variables.claim_field("value"),
                };
                self.type_guard(&variable, *constraint, Predicate::of(*constraint))?;
                return Ok(variable);
            }
            Item::Unset => (name, None),
            _ => return fail("a rule cannot match one of its operands"),
        };
        let name = name.filter(|name| !self.unused.contains(name));
        Ok(match (name.map(|name| self.bind(name, Bound::Values(arity))).transpose()?, inner) {
            (Some(variable), Some(inner)) => format!("{variable} @ {inner}"),
            (variable, inner) => variable.or(inner).unwrap_or("_".into()),
        })
    }

    /// The Rust for a `ConstantAttr`, or for the case of an enum.
    fn constant(&mut self, record: Record<'a>, field: &Field<'a>) -> Option<String> {
        let literal = &field.kind.as_ref()?.literal;
        match (record.record("attr"), literal) {
            (Some(attr), _) if record.is("ConstantAttr") => {
                let is_same = self.importer.kind(attr).rust == field.ty;
                literal.translate(record.text("value")).filter(|_| is_same)
            }
            (_, Literal::Enum(cases)) => cases.with_record(record),
            _ => None,
        }
    }

    /// The pattern that an attribute must match, unless any will do.
    fn attr_pattern(&mut self, item: &Item<'a>, field: &Field<'a>) -> Result<Option<String>> {
        let is_pattern = field.kind.as_ref().is_some_and(|it| it.literal.is_pattern());
        match *item {
            Item::Unset => Ok(None),
            Item::Record(record)
                if let Some(value) =
                    self.constant(record, field).filter(|it| is_pattern && !it.contains(" | ")) =>
            {
                Ok(Some(if field.may_be_none() { format!("Some({value})") } else { value }))
            }
            Item::Record(record) if self.is_declared_as(record, field) => {
                Ok((field.may_be_none() && !record.flag("isOptional")).then(|| "Some(_)".into()))
            }
            _ => Err(format!("its constraint on `{}` is C++", field.ident)),
        }
    }

    /// Whether the constraint `record` says no more than the field does.
    fn is_declared_as(&mut self, record: Record<'a>, field: &Field<'a>) -> bool {
        let kind = record.is("Attr").then(|| self.importer.kind(record).rust);
        let is_widened = self.importer.widened_kinds.values().any(|it| Some(it) == kind.as_ref());
        !is_widened && kind.is_some_and(|kind| kind == field.ty || kind == "Attr")
    }

    fn type_guard(
        &mut self,
        value: &str,
        constraint: Record<'a>,
        test: Predicate<'a>,
    ) -> Result<()> {
        let mut unknown = Unknown::new();
        let set = self.importer.type_set(test, &mut unknown);
        if !unknown.is_empty() || set.is_widened() {
            return Err(format!("its constraint {} is C++", docs::code(constraint.title())));
        }
        self.guards.push(format!("{value}.ty(ir).is::<{set}>()"));
        Ok(())
    }

    /// The value that `name` stands for, in code where the IR is called `ir`.
    fn value(&self, name: Option<&str>, ir: &str) -> Result<String> {
        match name.and_then(|name| self.bound.get(name)) {
            Some((variable, Bound::Values(Arity::Single))) => Ok(variable.clone()),
            Some((variable, Bound::Root(result))) => {
                Ok(format!("{variable}.{}({ir})", result.ident))
            }
            _ => Err(format!(
                "{} is not a single value of its source",
                docs::code(name.unwrap_or_default())
            )),
        }
    }

    fn constraint(&mut self, dag: &Dag<'a>) -> Result<()> {
        let Some(record) = dag.operator else { return fail("a constraint has no operator") };
        let names: Vec<_> =
            dag.name.into_iter().map(Some).chain(dag.args.iter().map(|arg| arg.1)).collect();
        let code = if let Predicate::Code(code) = Predicate::of(record).open() {
            code
        } else {
            String::new()
        };
        let value = |at: usize| self.value(names[at], "ir");
        let guard = match (code.replace("$_self", "$0").as_str(), names.len()) {
            (_, 1) if record.is("TypeConstraint") => {
                return self.type_guard(&value(0)?, record, Predicate::of(record));
            }
            (code, 1) if code.contains("$0.getType()") => {
                let test = Predicate::code(&code.replace("$0.getType()", "$_self"));
                return self.type_guard(&value(0)?, record, test);
            }
            ("$0.use_empty()", 1) => format!("!{}.is_used(ir)", value(0)?),
            ("$0.hasOneUse()", 1) => format!("{}.single_use(ir).is_some()", value(0)?),
            ("$0==$1", 2) => format!("{} == {}", value(0)?, value(1)?),
            ("$0!=$1", 2) => format!("{} != {}", value(0)?, value(1)?),
            (code, 2)
                if let Some(sign @ ("==" | "!=")) =
                    cpp::between(code, "$0.getType()", "$1.getType()") =>
            {
                format!("{}.ty(ir) {sign} {}.ty(ir)", value(0)?, value(1)?)
            }
            _ => {
                let what = if code.is_empty() { record.title() } else { &code };
                return Err(format!("its constraint {} is C++", docs::code(what)));
            }
        };
        self.guards.push(guard);
        Ok(())
    }

    fn new_value(&mut self, dag: &Dag<'a>) -> Result<String> {
        if dag.is("replaceWithValue") {
            return self.value(dag.args.first().and_then(|arg| arg.1), "rw");
        }
        only_result(self.op(dag)?)?;
        self.new_op(dag, false)
    }

    /// The call of an op's builder. If it `replaces` a single result, it takes that one's type.
    fn new_op(&mut self, dag: &Dag<'a>, replaces: bool) -> Result<String> {
        let op = self.op(dag)?;
        let is_directive = |item: &Item<'_>, name| matches!(item, Item::Dag(it) if it.is(name));
        let args: Vec<_> = dag
            .args
            .iter()
            .filter(|arg| !is_directive(&arg.0, "location") && !is_directive(&arg.0, "returnType"))
            .collect();
        let fields = arguments(op);
        let has_blocks =
            op.fields.iter().any(|it| matches!(it.role, Role::Region | Role::Successor));
        let Some(outline) =
            op.outline.as_ref().filter(|_| args.len() == fields.len() && !has_blocks)
        else {
            return Err(format!("a rule cannot build `{}`", op.ident));
        };
        let mut given = HashMap::new();
        for ((item, name), field) in args.into_iter().zip(fields) {
            given.insert(names::plain(&field.ident), self.argument(item, *name, field)?);
        }
        let stated = dag.args.iter().find_map(|arg| match &arg.0 {
            Item::Dag(types) if types.is("returnType") => Some(&types.args),
            _ => None,
        });
        for (index, result) in op.with_role(Role::Result).enumerate() {
            let name = names::plain(&result.ident);
            if !outline.required.iter().chain(&outline.optional).any(|it| it == name) {
                continue;
            }
            given.insert(
                name,
                match stated.and_then(|types| types.get(index)) {
                    _ if replaces => "_".into(),
                    Some((Item::Unset, value)) if result.arity == Arity::Single => {
                        format!("{}.ty(rw)", self.value(*value, "rw")?)
                    }
                    _ => return Err(format!("C++ gives the type of the new `{}`", op.ident)),
                },
            );
        }
        let required: Vec<_> =
            outline.required.iter().filter_map(|name| given.remove(name.as_str())).collect();
        let method = |field: &Field<'_>| {
            Some(format!(".{}({})", field.ident, given.remove(names::plain(&field.ident))?))
        };
        Ok(format!(
            "{}({}){}",
            op.ident,
            required.join(", "),
            op.fields.iter().filter_map(method).collect::<String>()
        ))
    }

    fn argument(
        &mut self,
        item: &Item<'a>,
        name: Option<&'a str>,
        field: &Field<'a>,
    ) -> Result<String> {
        let bound = name.and_then(|name| self.bound.get(name)).cloned();
        let (value, arity) = match (item, bound, field.role) {
            (Item::Dag(list), _, Role::Operand)
                if list.is("variadic") && field.arity == Arity::Variadic =>
            {
                let member = Field { arity: Arity::Single, ..field.clone() };
                let members =
                    list.args.iter().map(|(item, name)| self.argument(item, *name, &member));
                return Ok(format!("[{}]", members.collect::<Result<Vec<_>>>()?.join(", ")));
            }
            (Item::Dag(dag), _, Role::Operand) => (self.new_value(dag)?, Arity::Single),
            (Item::Dag(dag), ..) => {
                return self.op(dag).and(fail("it gives an op for an attribute"));
            }
            (_, Some((variable, Bound::Values(arity))), Role::Operand) => (variable, arity),
            (_, Some((variable, Bound::Attr(source))), Role::Attr)
                if source.ty == field.ty
                    && (field.arity == Arity::Optional || !source.may_be_none()) =>
            {
                return Ok(variable);
            }
            (&Item::Record(record), None, Role::Attr)
                if let Some(value) = self.constant(record, field) =>
            {
                return Ok(value);
            }
            _ => return Err(format!("a rule cannot give its `{}`", field.ident)),
        };
        match (arity, field.arity) {
            (Arity::Single, Arity::Single | Arity::Optional)
            | (Arity::Optional, Arity::Optional) => Ok(value),
            (Arity::Single, Arity::Variadic) => Ok(format!("[{value}]")),
            (Arity::Variadic, Arity::Variadic) => Ok(format!("&{value}")),
            _ => Err(format!("its `{}` has another number of values", field.ident)),
        }
    }
}
