//! Enums and flags.
//!
//! ODS may store one enum in several ways. The Rust enum takes the first of these: as the dialect's
//! attribute that wraps it, or else as an integer. The other ways are kinds around that enum.

use std::collections::HashSet;
use std::rc::Rc;

use ir_macros_codegen::snake_case;

use crate::importer::{Importer, cpp_name};
use crate::kind::Kind;
use crate::literal::Literal;
use crate::ods::{Dump, Record, cpp};
use crate::op::format;
use crate::rust::names::{self, Names};
use crate::rust::{Declaration, Todo, docs, named};

pub(crate) struct Enum<'a> {
    record: Record<'a>,
    pub name: String,
    /// The attribute that the Rust enum is, unless it is an integer.
    pub wrapper: Option<Record<'a>>,
    /// The number of each case, and its variant or constant.
    cases: Vec<(u64, String)>,
}

fn width(record: Record<'_>) -> i64 {
    let of_type = || record.record("valueType").map_or(0, |ty| ty.number("bitwidth"));
    if record.flag("bitwidth") { record.number("bitwidth") } else { of_type() }
}

fn number(record: Record<'_>, case: Record<'_>) -> u64 {
    case.number("value").cast_unsigned() & (u64::MAX >> (64 - width(record).clamp(1, 64)))
}

fn is_flags(record: Record<'_>) -> bool {
    record.is("BitEnumBase") || record.is("BitEnumAttr")
}

impl<'a> Enum<'a> {
    /// Before MLIR 21, each enum was an attribute.
    pub fn records(dump: &Dump) -> Vec<Record<'_>> {
        Some(dump.all("EnumInfo"))
            .filter(|all| !all.is_empty())
            .unwrap_or_else(|| dump.all("EnumAttrInfo"))
    }

    pub fn key(record: Record<'_>) -> String {
        cpp_name(record, record.text("className"))
    }

    /// The case that C++ calls `code`.
    pub fn case(record: Record<'a>, code: &str) -> Option<Record<'a>> {
        let (scope, symbol) = code.rsplit_once("::").filter(|_| cpp::is_path(code))?;
        let is_ours = scope.rsplit("::").next() == Some(record.text("className"));
        record.records("enumerants").find(|case| is_ours && case.text("symbol") == symbol)
    }

    pub fn with_number(&self, number: u64) -> Option<String> {
        let (_, case) = self.cases.iter().find(|case| case.0 == number)?;
        Some(format!("{}::{case}", self.name))
    }

    /// The Rust for the case with this record.
    pub fn with_record(&self, case: Record<'a>) -> Option<String> {
        self.record.records("enumerants").find(|&it| it == case)?;
        self.with_number(number(self.record, case))
    }

    /// The Rust for a case, or for flags with `|` between them.
    pub fn translate(&self, code: &str) -> Option<String> {
        let case = |code| self.with_record(Self::case(self.record, code)?);
        let cases: Vec<_> = code.split('|').map(case).collect::<Option<_>>()?;
        (cases.len() == 1 || is_flags(self.record)).then(|| cases.join(" | "))
    }

    fn kind(self: &Rc<Self>, rust: String) -> Kind<'a> {
        Kind { rust, literal: Literal::Enum(self.clone()) }
    }

    /// The enum as the attribute that it is declared to be.
    pub fn as_declared(self: &Rc<Self>) -> Kind<'a> {
        self.kind(self.name.clone())
    }

    /// The enum as a parameter of a type or attribute.
    pub fn as_parameter(self: &Rc<Self>) -> Kind<'a> {
        if self.wrapper.is_none() {
            self.as_declared()
        } else {
            self.kind(format!("Keyword<{}>", self.name))
        }
    }
}

impl<'a> Importer<'a> {
    /// Declares the dialect's own enums. Those of others follow when they are used.
    pub fn declare_enums(&mut self) {
        for wrapper in self.own("EnumAttr") {
            let is_plain =
                !wrapper.flag("hasCustomAssemblyFormat") && wrapper.args("parameters").len() == 1;
            if let Some(record) = wrapper.record("enum").filter(|_| is_plain) {
                self.wrappers.entry(Enum::key(record)).or_insert(wrapper);
            }
        }
        for record in Enum::records(self.dump) {
            let key = Enum::key(record);
            if self.is_in_namespace(&key) || self.wrappers.contains_key(&key) {
                self.enumeration(record);
            }
        }
    }

    pub fn enumeration(&mut self, record: Record<'a>) -> Option<Rc<Enum<'a>>> {
        let key = Enum::key(record);
        if !self.enums.contains_key(&key) {
            let declared = self.declare_enum(record).map(Rc::new);
            self.enums.insert(key.clone(), declared);
        }
        self.enums[&key].clone()
    }

    /// The kind for `record`, if that is an enum and an attribute at once.
    pub fn integer_enum(&mut self, record: Record<'a>) -> Option<Kind<'a>> {
        if record.is("EnumAttrInfo") { self.stored_as_integer(record) } else { None }
    }

    pub fn stored_as_integer(&mut self, record: Record<'a>) -> Option<Kind<'a>> {
        let (it, bits) = (self.enumeration(record)?, width(record));
        if it.wrapper.is_none() && bits == width(it.record) && [8, 16, 32, 64].contains(&bits) {
            return Some(it.as_declared());
        }
        (1..=64).contains(&bits).then(|| it.kind(format!("StoredAsInteger<{}, {bits}>", it.name)))
    }

    fn declare_enum(&mut self, record: Record<'a>) -> Option<Enum<'a>> {
        let name = self.names.claim(&names::camel(record.text("className")), "Enum");
        let (mut todos, mut members, mut cases) = (Vec::new(), Vec::new(), Vec::new());
        let (mut variants, mut constants, mut numbers) =
            (Names::without("Self"), HashSet::new(), HashSet::new());
        for case in record.records("enumerants") {
            let (number, keyword) =
                (number(record, case), case.optional_text("str").unwrap_or_default());
            if !numbers.insert(number) && !is_flags(record) {
                todos.push(Todo::new(
                    record,
                    format!(
                        "The case {} is left out, since another has its number.",
                        docs::code(keyword)
                    ),
                ));
                continue;
            }
            let (variant, constant) = loop {
                let variant = variants.claim(&names::camel(case.text("symbol")), "Case");
                let constant = snake_case(&variant).to_uppercase();
                if constants.insert(constant.clone()) {
                    break (variant, constant);
                }
            };
            // The macro would put an odd keyword into the documentation as it is.
            let is_odd = keyword.is_empty()
                || keyword.contains(|c: char| c == '`' || c.is_control() || !c.is_ascii());
            let doc = if is_odd { docs::sentence(&docs::code(keyword)) } else { String::new() };
            let spelling = named(keyword, &snake_case(&variant))
                .map_or(String::new(), |it| format!("#[case({it})]\n"));
            let value = if is_flags(record) && number > 8 {
                format!("{number:#x}")
            } else {
                number.to_string()
            };
            members.push(format!("{doc}{spelling}{variant} = {value},"));
            cases.push((number, if is_flags(record) { constant } else { variant }));
        }
        let mut refusal = String::new();
        for wrapper in
            self.wrappers.get(&Enum::key(record)).copied().into_iter().map(Some).chain([None])
        {
            let args = self.storage(record, wrapper, &name);
            let declaration =
                Declaration::new("attribute", args, &format!("enum {name}"), &members);
            if let Err(message) = declaration.check(ir_macros_codegen::attribute) {
                refusal = message;
                continue;
            }
            let is_wide = !is_flags(record) && cases.iter().any(|case| case.0 > i32::MAX as u64);
            let representation = if is_wide { "#[repr(u64)]\n" } else { "" };
            let declaration = Declaration {
                item: format!("{representation}{}", declaration.item),
                ..declaration
            };
            let code =
                docs::summary(record, &docs::code(record.text("className"))) + &declaration.text();
            self.add("enums", Some(&name), todos, &code);
            return Some(Enum { record, name, wrapper, cases });
        }
        let text = format!(
            "The enum {} is left out: {}.",
            docs::code(record.text("className")),
            format::reason(&refusal)
        );
        self.add("enums", None, vec![Todo::new(record, text)], "");
        None
    }

    /// The arguments of `#[attribute]`.
    fn storage(&self, record: Record<'a>, wrapper: Option<Record<'a>>, name: &str) -> Vec<String> {
        let mut args = Vec::new();
        if let Some(wrapper) = wrapper {
            let default = snake_case(name);
            args.push(format!("dialect = {}", self.marker));
            args.extend(named(
                wrapper.text("mnemonic"),
                default.strip_suffix("_attr").unwrap_or(&default),
            ));
            let text = format::rewritten(wrapper.text("assemblyFormat"), &|name| name);
            args.extend((text != "`<` $value `>`").then(|| format!("format = {text:?}")));
        } else {
            args.push(format!(
                "integer = I{}",
                (width(record).clamp(8, 64) as u32).next_power_of_two()
            ));
        }
        if is_flags(record) {
            let separator = record.optional_text("separator").unwrap_or("|");
            args.push("flags".into());
            args.extend((separator != " | ").then(|| format!("separator = {separator:?}")));
            // In the format of an op, MLIR reads a union only as a string.
            let is_bare = wrapper.is_none() && record.is("EnumAttrInfo");
            let asks =
                record.flag("printBitEnumQuoted") && record.text("parameterPrinter").is_empty();
            args.extend((is_bare || asks).then(|| "quoted".into()));
        }
        args
    }
}
