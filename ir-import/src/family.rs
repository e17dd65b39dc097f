//! Puts the ops into files, and turns their classes into families.
//!
//! A dump has only the name of a class, so what the class declares is found again from its ops: the
//! fields that they start with, the traits that all have, and the syntax that most have. Where the
//! ops differ only in their constraints, the family gets type parameters.

use std::collections::{HashMap, HashSet};

use crate::importer::{FILES, Importer};
use crate::op::{Field, Op, syntax};
use crate::rust::names::{self, Names};
use crate::rust::{Declaration, ROOT, docs};

/// How many lists of fields are tried as that of a family.
const CANDIDATES: usize = 8;

struct Family<'a> {
    name: String,
    fields: Vec<Field<'a>>,
    /// For each type parameter, its name and the first field that has it.
    parameters: Vec<(String, usize)>,
    /// The constraint or kind of each field, or its parameter.
    types: Vec<String>,
    /// The syntax, unless each member has its own.
    format: Option<Option<String>>,
    traits: Vec<String>,
}

/// What must be the same for two ops to share a field.
fn key(field: &Field<'_>) -> String {
    field.signature(if field.is_value() { "" } else { &field.ty })
}

/// The field of `op` that stands where `shared[at]` does among those of its role.
fn counterpart<'o, 'a>(op: &'o Op<'a>, shared: &[Field<'_>], at: usize) -> Option<&'o Field<'a>> {
    let role = shared[at].role;
    op.with_role(role).nth(shared[..at].iter().filter(|it| it.role == role).count())
}

fn starts_with(op: &Op<'_>, shared: &[Field<'_>]) -> bool {
    (0..shared.len())
        .all(|at| counterpart(op, shared, at).is_some_and(|it| key(it) == key(&shared[at])))
}

/// The fields that all `ops` start with. They relate only to each other.
fn common<'a>(ops: &[Op<'a>]) -> Vec<Field<'a>> {
    let mut shared = ops[0].fields.clone();
    loop {
        let is_wrong = |at: &usize| {
            let field = &shared[*at];
            !ops.iter()
                .all(|op| counterpart(op, &shared, *at).is_some_and(|it| key(it) == key(field)))
                || !field
                    .relations
                    .iter()
                    .all(|it| shared.iter().any(|other| other.ident == it.other))
        };
        let Some(wrong) = (0..shared.len()).find(is_wrong) else { return shared };
        let (role, rest) = (shared[wrong].role, shared.split_off(wrong));
        shared.extend(rest.into_iter().filter(|field| field.role != role));
    }
}

/// The items of `all` that are most frequent, each with its count. Of equals the earlier comes first.
fn by_frequency<T>(all: impl Iterator<Item = T>, key: impl Fn(&T) -> String) -> Vec<(T, usize)> {
    let (mut counted, mut positions) = (Vec::<(T, usize)>::new(), HashMap::new());
    for item in all {
        let position = *positions.entry(key(&item)).or_insert(counted.len());
        match counted.get_mut(position) {
            Some(entry) => entry.1 += 1,
            None => counted.push((item, 1)),
        }
    }
    counted.sort_by_key(|entry| std::cmp::Reverse(entry.1));
    counted
}

/// The fields that save most lines. Some ops of a class may have replaced its arguments.
fn best_fields<'a>(ops: &[Op<'a>]) -> Vec<Field<'a>> {
    let lists =
        by_frequency(ops.iter().map(|op| &op.fields), |fields| fields.iter().map(key).collect());
    let candidates =
        lists.into_iter().take(CANDIDATES).map(|it| it.0.clone()).rev().chain([common(ops)]);
    let saved = |shared: &Vec<Field<'a>>| {
        (ops.iter().filter(|op| starts_with(op, shared)).count() - 1) * shared.len()
    };
    candidates.max_by_key(saved).unwrap_or_default()
}

/// The classes of an op that a project has written, from the most general on.
fn classes<'a>(op: &Op<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    op.record
        .classes()
        .skip_while(|&it| it != "Op")
        .skip(1)
        .filter(|it| !["Arguments", "Results"].contains(it))
}

fn stem(class: &str) -> String {
    let name = names::camel(names::without_prefix(class));
    let stem = name.trim_end_matches("Base").trim_end_matches("Op");
    if stem.is_empty() { name } else { stem.into() }
}

impl<'a> Importer<'a> {
    pub fn declare_ops(&mut self, ops: Vec<Op<'a>>) {
        let mut sizes = HashMap::new();
        ops.iter().flat_map(classes).for_each(|class| *sizes.entry(class).or_insert(0) += 1);
        // An op goes with its nearest class that has other ops too. The class that only gives the
        // dialect says nothing about its ops, so they stay together as their files have them.
        let (dialect, share_nothing) =
            (names::camel(self.dialect.text("name")), ops.is_empty() || common(&ops).is_empty());
        sizes.retain(|class, &mut size| {
            let is_base = ["Op", "OpBase", "BaseOp", &dialect]
                .iter()
                .any(|it| it.eq_ignore_ascii_case(&stem(class)));
            size > 1 && !is_base && !(size == ops.len() && share_nothing)
        });
        let class_of = |op| classes(op).filter(|class| sizes.contains_key(class)).last();
        let homes: Vec<_> =
            ops.iter().map(|op| class_of(op).ok_or_else(|| op.record.place().file)).collect();
        let has_one_file =
            homes.iter().filter_map(|it| it.as_ref().err()).collect::<HashSet<_>>().len() <= 1;

        let (mut groups, mut positions) = (Vec::new(), HashMap::new());
        for (op, home) in ops.into_iter().zip(homes) {
            let position = *positions.entry(home.clone()).or_insert(groups.len());
            groups.extend((position == groups.len()).then(|| (home, Vec::new())));
            groups[position].1.push(op);
        }
        // A module that is named as a crate or a macro would hide it.
        let mut files =
            Names::without(&format!("{ROOT} core std ir_core {}", FILES.map(|it| it.0).join(" ")));
        for (home, ops) in groups {
            let (name, title) = match &home {
                Ok(class) => (stem(class), format!("The ops of the class {}", docs::code(class))),
                Err(_) if has_one_file => ("ops".into(), "Ops".into()),
                Err(file) => {
                    let name = names::snake(file.trim_end_matches(".td"));
                    let short = name
                        .strip_prefix(&format!("{}_", self.dialect.text("name")))
                        .unwrap_or(&name);
                    (short.into(), format!("The ops of {} that have no family", docs::code(file)))
                }
            };
            let name = names::snake(&name);
            let is_plain = !Names::of_fields().claim_field(&name).contains('#')
                && Names::of_fields().is_free(&name);
            let file = files.claim(&if is_plain { name } else { name + "_ops" }, "_ops");
            self.sources.open(&file, &docs::sentence(&title));
            let family = home.ok().and_then(|class| self.declare_family(&file, class, &ops));
            for op in ops {
                let family = family.as_ref().filter(|family| starts_with(&op, &family.fields));
                self.declare_op(&file, op, family);
            }
        }
    }

    fn declare_family(&mut self, file: &str, class: &str, ops: &[Op<'a>]) -> Option<Family<'a>> {
        let mut fields = best_fields(ops);
        let members: Vec<_> = ops.iter().filter(|op| starts_with(op, &fields)).collect();
        let traits: Vec<_> = members[0]
            .traits
            .iter()
            .filter(|it| members.iter().all(|op| op.traits.contains(it)))
            .cloned()
            .collect();
        if members.len() < 2 || (fields.is_empty() && traits.is_empty()) {
            return None;
        }
        let (mut parameters, mut types) = (Vec::<(String, usize)>::new(), Vec::new());
        let column =
            |at| members.iter().filter_map(|op| counterpart(op, &fields, at)).collect::<Vec<_>>();
        let constraints = |at| column(at).iter().map(|it| it.ty.as_str()).collect::<Vec<_>>();
        let mut local = Names::default();
        for (at, field) in fields.iter().enumerate() {
            let own = constraints(at);
            types.push(if own.iter().all(|&ty| ty == field.ty) {
                field.ty.clone()
            } else if let Some(shared) = parameters.iter().find(|it| constraints(it.1) == own) {
                shared.0.clone()
            } else {
                let is_shared = (at + 1..fields.len()).any(|other| constraints(other) == own);
                let stem = names::camel(if is_shared { "T" } else { names::plain(&field.ident) });
                let name = std::iter::repeat_with(|| local.claim(&stem, "Ty"))
                    .find(|it| self.names.is_free(it))?;
                parameters.push((name.clone(), at));
                name
            });
        }
        let are_alike: Vec<_> = (0..fields.len())
            .map(|at| column(at).iter().all(|it| it.doc == fields[at].doc))
            .collect();
        fields.iter_mut().zip(are_alike).filter(|it| !it.1).for_each(|it| it.0.doc.clear());

        let name = std::iter::repeat_with(|| self.names.claim(&stem(class), "Family"))
            .find(|it| local.is_free(it))?;
        let usual = by_frequency(members.iter().map(|op| &op.format), |it| syntax(it.as_deref()));
        let format = Some(usual[0].0.clone()).filter(|_| usual[0].1 > 1);
        let mut family = Family { name, fields, parameters, types, format, traits };
        // The usual format may name fields that only the members have.
        if self.declaration_of(&family).check(ir_macros_codegen::family).is_err() {
            family.format = None;
            self.declaration_of(&family).check(ir_macros_codegen::family).ok()?;
        }
        let doc = docs::sentence(&format!(
            "What the ops of the class {} have in common",
            docs::code(class)
        ));
        self.sources.add(
            file,
            Some(&family.name),
            Vec::new(),
            &(doc + &self.declaration_of(&family).text()),
        );
        Some(family)
    }

    fn declaration_of(&self, family: &Family<'a>) -> Declaration {
        let mut args = vec![format!("dialect = {}", self.marker)];
        args.extend(family.format.iter().map(|format| syntax(format.as_deref())));
        args.extend(listed_traits(family.traits.iter()));
        let head = generic(&family.name, family.parameters.iter().map(|it| it.0.as_str()));
        let members: Vec<_> = family
            .fields
            .iter()
            .zip(&family.types)
            .map(|(field, ty)| field.declaration(ty))
            .collect();
        Declaration::new("family", args, &format!("struct {head}"), &members)
    }

    fn declare_op(&mut self, file: &str, op: Op<'a>, family: Option<&Family<'a>>) {
        let (shared, inherited) = family.map_or((&[][..], &[][..]), |it| (&it.fields, &it.traits));
        let mut args = vec![match family {
            Some(family) => {
                let arguments =
                    family.parameters.iter().filter_map(|it| counterpart(&op, shared, it.1));
                format!("family = {}", generic(&family.name, arguments.map(|it| it.ty.as_str())))
            }
            None => format!("dialect = {}", self.marker),
        }];
        args.extend(op.name());
        if family.is_none_or(|it| it.format.as_ref() != Some(&op.format)) {
            args.push(syntax(op.format.as_deref()));
        }
        args.extend(listed_traits(op.traits.iter().filter(|it| !inherited.contains(it))));
        args.extend(op.args.iter().cloned());
        let own = op.fields.iter().filter(|field| shared.iter().all(|it| it.ident != field.ident));
        let members: Vec<_> = own.map(|field| field.declaration(&field.ty)).collect();
        let full = format!("{}.{}", self.dialect.text("name"), op.record.text("opName"));
        let declaration = Declaration::new("op", args, &format!("struct {}", op.ident), &members);
        let code = docs::of(op.record, &docs::code(&full)) + &declaration.text() + &op.models;
        self.sources.add(file, Some(&op.ident), op.todos, &code);
    }
}

fn listed_traits<'t>(traits: impl Iterator<Item = &'t String>) -> Option<String> {
    let traits: Vec<_> = traits.map(String::as_str).collect();
    (!traits.is_empty()).then(|| format!("traits({})", traits.join(", ")))
}

fn generic<'t>(name: &str, arguments: impl Iterator<Item = &'t str>) -> String {
    let arguments: Vec<_> = arguments.collect();
    if arguments.is_empty() { name.into() } else { format!("{name}<{}>", arguments.join(", ")) }
}
