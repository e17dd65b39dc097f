//! The dialect that is imported, and what each of its C++ names has become.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use ir_macros_codegen::snake_case;

use crate::Options;
use crate::enums::Enum;
use crate::ods::{Dump, Record, cpp};
use crate::params::Getter;
use crate::rust::names::{self, Names};
use crate::rust::{Declaration, ROOT, Sources, Todo, docs, named};
use crate::type_set::TypeSet;

/// The dialects whose TableGen a project includes for their ops, and would not import.
const STANDARD: &str =
    "affine arith bufferization builtin cf func index linalg llvm math memref scf tensor ub vector";

/// The files that have the same name in each module, and their first lines.
pub(crate) const FILES: [(&str, &str); 8] = [
    ("attributes", "Attributes."),
    ("constraints", "Constraints on types and attributes."),
    ("enums", "Enums and flags."),
    ("external", "The types and attributes of other dialects that this one names."),
    ("interfaces", "Interfaces."),
    ("patterns", "Rewrite patterns."),
    ("traits", "Traits of ops."),
    ("types", "Types."),
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Sort {
    Type,
    Attr,
}

impl Sort {
    pub fn of(definition: Record<'_>) -> Self {
        if definition.is("TypeDef") { Self::Type } else { Self::Attr }
    }

    pub fn pick<T>(self, for_type: T, for_attr: T) -> T {
        if self == Self::Type { for_type } else { for_attr }
    }
}

pub(crate) struct Importer<'a> {
    pub dump: &'a Dump,
    pub dialect: Record<'a>,
    /// The name of the dialect's struct.
    pub marker: String,
    /// Its C++ namespace, in normal form.
    pub namespace: String,
    pub names: Names,
    pub sources: Sources,
    /// The definition of each C++ class and enum that ODS generates, in any dialect.
    classes: HashMap<String, Record<'a>>,
    /// The Rust name of each definition that has one so far.
    pub idents: HashMap<&'a str, String>,
    /// The constraint that has each predicate, if a named one has.
    pub constraints: HashMap<&'a str, Record<'a>>,
    /// What each predicate with an alias has become.
    pub aliases: HashMap<&'a str, TypeSet>,
    /// The alias of each constraint on attributes that is widened.
    pub widened_kinds: HashMap<&'a str, String>,
    /// By their C++ names. `None` is for one that cannot be declared.
    pub enums: HashMap<String, Option<Rc<Enum<'a>>>>,
    /// For each enum, by its C++ name, the dialect's first attribute that wraps it.
    pub wrappers: HashMap<String, Record<'a>>,
    /// For each of the dialect's types, by its Rust name, the parameters that are types.
    pub getters: HashMap<String, Vec<Getter>>,
    /// The handles of the types, not builtin, that C++ gives a shape and an element.
    pub shaped_types: Vec<String>,
    /// The marker of each C++ trait.
    pub traits: HashMap<String, String>,
    /// The sorts of which the dialect has instances that only C++ declares.
    pub undeclared: HashSet<Sort>,
}

fn dialect_of(record: Record<'_>) -> Option<Record<'_>> {
    record.record("opDialect").or_else(|| record.record("dialect"))
}

/// The dialect that the user means: the only one left after each of a few tests that leaves any.
fn choose<'a>(dump: &'a Dump, options: &Options) -> Result<Record<'a>, String> {
    let mut dialects = dump.all("Dialect");
    let listed = |all: &[Record<'_>]| {
        all.iter().map(|it| docs::code(it.text("name"))).collect::<Vec<_>>().join(", ")
    };
    if dialects.is_empty() {
        return Err("this defines no dialect".into());
    } else if let Some(name) = &options.dialect {
        let found = dialects.iter().copied().find(|it| it.text("name") == name);
        return found
            .ok_or_else(|| format!("this has no dialect `{name}`, but {}", listed(&dialects)));
    }
    let (ops, definitions) = (dump.all("Op"), dump.all("AttrOrTypeDef"));
    let file = options.input.file_name().unwrap_or_default().to_string_lossy();
    let is_here = |record: &&Record<'_>| record.place().file.rsplit('/').next() == Some(&file);
    let owns = |dialect: Record<'a>, member: &Record<'a>| dialect_of(*member) == Some(dialect);
    let tests: [&dyn Fn(Record<'a>) -> bool; 4] = [
        &|dialect| ops.iter().chain(&definitions).filter(is_here).any(|it| owns(dialect, it)),
        &|dialect| ops.iter().any(|it| owns(dialect, it)),
        &|dialect| !names::has(STANDARD, dialect.text("name")),
        &|dialect| {
            definitions.iter().any(|it| owns(dialect, it)) || ops.iter().any(|it| owns(dialect, it))
        },
    ];
    for test in tests {
        if dialects.iter().any(|&dialect| test(dialect)) {
            dialects.retain(|&dialect| test(dialect));
        }
    }
    match dialects[..] {
        [only] => Ok(only),
        _ => Err(format!(
            "this has several dialects; choose one of {} with --dialect",
            listed(&dialects)
        )),
    }
}

/// The full C++ name of something that ODS generates.
pub(crate) fn cpp_name(record: Record<'_>, name: &str) -> String {
    cpp::normal(&format!("{}::{name}", record.text("cppNamespace")))
}

fn classes(dump: &Dump) -> HashMap<String, Record<'_>> {
    let mut classes = HashMap::new();
    let mut add = |name: String, record| _ = classes.entry(name).or_insert(record);
    for record in dump.all("AttrOrTypeDef") {
        add(cpp::normal(record.text("cppType")), record);
        add(cpp_name(record, record.text("cppClassName")), record);
    }
    for record in Enum::records(dump) {
        add(Enum::key(record), record);
        if record.flag("genSpecializedAttr") {
            add(cpp_name(record, record.text("specializedAttrClassName")), record);
        }
    }
    for record in dump.all("Interface").into_iter().filter(|it| !it.is("DeclareInterfaceMethods")) {
        add(cpp_name(record, record.text("cppInterfaceName")), record);
    }
    for record in dump.all("Op") {
        add(cpp_name(record, names::without_prefix(record.name())), record);
    }
    classes
}

impl<'a> Importer<'a> {
    pub fn new(dump: &'a Dump, options: &Options) -> Result<Self, String> {
        let dialect = choose(dump, options)?;
        let mut names = Names::of_items();
        let marker = names.claim(&names::camel(dialect.text("name")), "Dialect");
        let mut constraints = HashMap::new();
        for record in dump.all("TypeConstraint").into_iter().filter(|it| !it.is_anonymous()) {
            if let Some(predicate) = record.record("predicate") {
                constraints.entry(predicate.name()).or_insert(record);
            }
        }
        let importer = Self {
            dump,
            dialect,
            marker,
            namespace: cpp::normal(dialect.text("cppNamespace")),
            names,
            sources: Sources::default(),
            classes: classes(dump),
            idents: HashMap::new(),
            constraints,
            aliases: HashMap::new(),
            widened_kinds: HashMap::new(),
            enums: HashMap::new(),
            wrappers: HashMap::new(),
            getters: HashMap::new(),
            shaped_types: Vec::new(),
            traits: HashMap::new(),
            undeclared: HashSet::new(),
        };
        let checked = importer.declaration().check(ir_macros_codegen::dialect);
        checked.map(|()| importer).map_err(|error| format!("{}: {error}", dialect.place()))
    }

    pub fn owns(&self, record: Record<'a>) -> bool {
        dialect_of(record) == Some(self.dialect)
    }

    /// The dialect's records of a class.
    pub fn own(&self, class: &str) -> Vec<Record<'a>> {
        self.dump.all(class).into_iter().filter(|&record| self.owns(record)).collect()
    }

    /// Whether the C++ name `name` is declared in the dialect's namespace.
    pub fn is_in_namespace(&self, name: &str) -> bool {
        let namespace = cpp::unqualified(&self.namespace);
        cpp::unqualified(name).strip_prefix(namespace).is_some_and(|rest| rest.starts_with("::"))
    }

    /// The definition of what the dialect's C++ calls `name`, unless that is a builtin.
    pub fn resolve(&self, name: &str) -> Option<Record<'a>> {
        let namespace = format!("{}::", self.namespace);
        let scopes = namespace.rmatch_indices("::").map(|(at, _)| &namespace[..at + 2]);
        let found =
            scopes.chain(["", "mlir::"]).find_map(|it| self.classes.get(&format!("{it}{name}")))?;
        dialect_of(*found).is_none_or(|it| it.text("name") != "builtin").then_some(*found)
    }

    /// Adds to one of [`FILES`].
    pub fn add(&mut self, file: &str, name: Option<&str>, todos: Vec<Todo>, code: &str) {
        let title = FILES.iter().find(|it| it.0 == file).map_or("", |it| it.1);
        self.sources.open(file, &docs::sentence(title));
        self.sources.add(file, name, todos, code);
    }

    fn declaration(&self) -> Declaration {
        let name = named(self.dialect.text("name"), &snake_case(&self.marker));
        Declaration::new(
            "dialect",
            name.into_iter().collect(),
            &format!("struct {}", self.marker),
            &[],
        )
    }

    /// Whether C++ may define types, or attributes, that the records do not show.
    fn has_undeclared(&self, sort: Sort) -> bool {
        let members = self.own(sort.pick("DialectType", "DialectAttr"));
        let is_declared = |record: &Record<'_>| record.optional_text("mnemonic").is_some();
        let has_parser = self
            .dialect
            .flag(sort.pick("useDefaultTypePrinterParser", "useDefaultAttributePrinterParser"));
        self.undeclared.contains(&sort)
            || self.dialect.flag("isExtensible")
            || self
                .dialect
                .text("extraClassDeclaration")
                .contains(sort.pick("parseType", "parseAttribute"))
            || !members.iter().all(is_declared)
            || (has_parser && members.is_empty())
    }

    /// Adds the dialect itself, now that all its members are known.
    pub fn finish(mut self) -> Sources {
        let (dialect, marker) = (self.dialect, &self.marker);
        let title = format!("The dialect {}", docs::code(dialect.text("name")));
        let hooks = [
            ("hasConstantMaterializer", "Implement `MaterializeConstant`."),
            ("hasOperationAttrVerify", "Implement `on_op` of `hooks::VerifyAttributes`."),
            ("hasRegionArgAttrVerify", "Implement `on_argument` of `hooks::VerifyAttributes`."),
            ("hasRegionResultAttrVerify", "Implement `on_result` of `hooks::VerifyAttributes`."),
            ("hasCanonicalizer", "Write the dialect's canonicalization patterns."),
        ];
        let todos = hooks.iter().filter(|it| dialect.flag(it.0)).map(|it| Todo::new(dialect, it.1));
        let code = docs::summary(dialect, &title) + &self.declaration().text();
        self.sources.open(ROOT, &docs::of(dialect, &title));
        self.sources.add(ROOT, Some(marker), todos.collect(), &code);
        for sort in [Sort::Type, Sort::Attr] {
            if self.has_undeclared(sort) {
                let (hook, noun) =
                    sort.pick(("UnknownTypes", "types"), ("UnknownAttributes", "attributes"));
                let text = format!(
                    "The dialect has {noun} that this TableGen does not define. They keep their text \
                     until you declare them and remove this model."
                );
                let code = format!("#[model]\nimpl {hook} for {marker} {{}}\n");
                self.sources.add(ROOT, None, vec![Todo::new(dialect, text)], &code);
            }
        }
        self.sources
    }
}
