//! The files of the module as they grow, and the list of what is left to write.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use proc_macro2::{TokenStream, TokenTree};

use super::docs;
use super::names::{IMPORTS, PRELUDE, has, plain};
use crate::ods::{Place, Record};

const WIDTH: usize = 100;
pub(crate) const ROOT: &str = "mod";

/// Something that did not come along.
pub(crate) struct Todo {
    place: Place,
    /// The record that it is about.
    subject: String,
    /// Whole sentences in Markdown, on one line.
    text: String,
}

impl Todo {
    pub fn new(record: Record<'_>, text: impl Into<String>) -> Self {
        Self { place: record.place(), subject: docs::code(record.title()), text: text.into() }
    }

    pub fn comment(&self, indent: &str) -> String {
        let lead = format!("{indent}//");
        docs::wrap(
            &self.text,
            &format!("{lead} TODO({}):", docs::prose(&self.place.to_string())),
            &lead,
        )
    }
}

/// `name = ".."`, unless the macro would give this name by itself.
pub(crate) fn named(name: &str, default: &str) -> Option<String> {
    (name != plain(default)).then(|| format!("name = {name:?}"))
}

/// An item with one of the macros on it.
pub(crate) struct Declaration {
    pub attribute: &'static str,
    pub args: Vec<String>,
    pub item: String,
}

impl Declaration {
    /// `pub struct` or `pub enum`, with members that are each some whole lines.
    pub fn new(attribute: &'static str, args: Vec<String>, head: &str, members: &[String]) -> Self {
        let lines = members.iter().flat_map(|it| it.lines()).map(|line| format!("    {line}\n"));
        let item = match members {
            [] => format!("pub {head};\n"),
            _ => format!("pub {head} {{\n{}}}\n", lines.collect::<String>()),
        };
        Self { attribute, args, item }
    }

    /// Its arguments and its item, as the macro gets them.
    pub fn tokens(&self) -> Result<(TokenStream, TokenStream), String> {
        let lex = |text: &str| text.parse::<TokenStream>().map_err(|error| error.to_string());
        Ok((lex(&self.args.join(", "))?, lex(&self.item)?))
    }

    /// The first thing that the macro `expand` objects to.
    pub fn check(&self, expand: fn(TokenStream, TokenStream) -> TokenStream) -> Result<(), String> {
        let (args, item) = self.tokens()?;
        let mut rest =
            expand(args, item).into_iter().skip_while(|it| it.to_string() != "compile_error");
        match rest.nth(2) {
            Some(TokenTree::Group(message)) => {
                Err(syn::parse2::<syn::LitStr>(message.stream())
                    .map_or(String::new(), |it| it.value()))
            }
            _ => Ok(()),
        }
    }

    pub fn text(&self) -> String {
        let Self { attribute, args, item } = self;
        let line = format!("#[{attribute}({})]", args.join(", "));
        if args.is_empty() {
            return format!("#[{attribute}]\n{item}");
        } else if line.len() <= WIDTH {
            return format!("{line}\n{item}");
        }
        let args: String = args.iter().map(|arg| format!("    {},\n", broken(arg))).collect();
        format!("#[{attribute}(\n{args})]\n{item}")
    }
}

/// An argument on as many lines as it needs, if it is a format.
fn broken(arg: &str) -> String {
    const INDENT: &str = "\n              ";
    if !arg.starts_with("format = \"") {
        return arg.into();
    }
    let (mut text, mut column) = (String::new(), 4);
    let mut in_literal = false;
    for word in arg.split(' ') {
        if !in_literal && column > INDENT.len() && column + word.len() + 2 > WIDTH {
            text += INDENT;
            column = INDENT.len();
        } else if !text.is_empty() {
            text.push(' ');
        }
        text += word;
        column += word.len() + 1;
        in_literal ^= word.matches('`').count() % 2 == 1;
    }
    text
}

#[derive(Default)]
struct File {
    title: String,
    body: String,
    /// Whether it has anything for the root to export.
    has_exports: bool,
}

/// The module. Each file is known by its name without `.rs`.
#[derive(Default)]
pub(crate) struct Sources {
    files: BTreeMap<String, File>,
    /// The file of each type and trait.
    homes: HashMap<String, String>,
    todos: Vec<(String, Todo)>,
}

impl Sources {
    /// Starts a file, unless it is there already. Its `title` is a doc comment.
    pub fn open(&mut self, file: &str, title: &str) {
        self.files
            .entry(file.into())
            .or_insert_with(|| File { title: title.into(), ..File::default() });
    }

    /// Adds `code`, which declares `name` if that is given, with a comment for each of `todos`.
    pub fn add(&mut self, file: &str, name: Option<&str>, todos: Vec<Todo>, code: &str) {
        let target = self.files.entry(file.into()).or_default();
        target.body.push('\n');
        target.body.extend(todos.iter().map(|todo| todo.comment("")));
        target.body += code;
        target.has_exports |= name.is_some();
        self.homes.extend(name.map(|name| (name.into(), file.into())));
        self.todos.extend(todos.into_iter().map(|todo| (file.into(), todo)));
    }

    /// What is left to write, one line for each, in the order of the `.td` files.
    pub fn summary(&self) -> Vec<String> {
        let mut todos: Vec<_> = self.todos.iter().collect();
        todos.sort_by_key(|(_, todo)| &todo.place);
        let line = |(file, Todo { place, subject, text }): &(String, Todo)| {
            format!("{}: {subject}, in {file}.rs: {text}", docs::prose(&place.to_string()))
        };
        todos.into_iter().map(line).collect()
    }

    /// The text of each file, by its name.
    pub fn finish(&self) -> BTreeMap<String, String> {
        let text = |(name, file): (&String, &File)| {
            let title: String =
                file.title.lines().map(|it| it.replacen("///", "//!", 1) + "\n").collect();
            let modules = if name == ROOT { self.modules() } else { String::new() };
            let imports = self.imports(name, &file.body);
            (format!("{name}.rs"), format!("{title}{modules}{imports}{}", file.body))
        };
        self.files.iter().map(text).collect()
    }

    /// The top of the root. It gives no warning even where the module is private.
    fn modules(&self) -> String {
        let files = || self.files.iter().filter(|it| it.0 != ROOT);
        let modules = files().map(|(name, _)| format!("mod {name};\n")).collect();
        let exported: Vec<_> =
            files().filter(|it| it.1.has_exports).map(|it| format!("{}::*", it.0)).collect();
        let exports = match exported.is_empty() {
            true => String::new(),
            false => {
                format!("#[allow(unused_imports)]\npub use self::{{{}}};\n", exported.join(", "))
            }
        };
        let allowance =
            "\n#![allow(dead_code, reason = \"a program may use only a part of a dialect\")]\n";
        allowance.to_owned() + &paragraphs([modules, exports])
    }

    fn imports(&self, file: &str, body: &str) -> String {
        const MACROS: &str = "attribute dialect family interface model op rules ty";
        let mut used = BTreeSet::new();
        mentions(body.parse().unwrap_or_default(), &mut used);
        let list = |module: &str, is_meant: &dyn Fn(&str) -> bool| match &used
            .iter()
            .map(String::as_str)
            .filter(|it| is_meant(it))
            .collect::<Vec<_>>()[..]
        {
            [] => String::new(),
            [name] => format!("use {module}::{name};\n"),
            names => format!("use {module}::{{{}}};\n", names.join(", ")),
        };
        let mut core: String =
            IMPORTS.iter().map(|(module, names)| list(module, &|it| has(names, it))).collect();
        let has_macro =
            |name| body.contains(&format!("\n#[{name}")) || body.contains(&format!("\n{name}!"));
        if file == ROOT {
            // A glob here would clash with the names that the root exports.
            core += &list("ir_core", &|it| has(MACROS, it));
        } else if MACROS.split(' ').any(has_macro) || used.iter().any(|it| has(PRELUDE, it)) {
            core += "use ir_core::prelude::*;\n";
        }
        paragraphs([core, list("super", &|it| self.homes.get(it).is_some_and(|home| home != file))])
    }
}

fn paragraphs(all: [String; 2]) -> String {
    all.iter().filter(|it| !it.is_empty()).map(|it| format!("\n{it}")).collect()
}

/// Collects the names that `tokens` look up: not the cases of an enum, nor what follows `::`.
fn mentions(tokens: TokenStream, used: &mut BTreeSet<String>) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    for (at, token) in tokens.iter().enumerate() {
        let before = |distance| {
            at.checked_sub(distance).map_or(String::new(), |at| match &tokens[at] {
                TokenTree::Group(_) => String::new(),
                other => other.to_string(),
            })
        };
        match token {
            TokenTree::Group(group) if before(2) != "enum" => mentions(group.stream(), used),
            TokenTree::Ident(name) if before(1) != ":" || before(2) != ":" => {
                _ = used.insert(name.to_string())
            }
            TokenTree::Literal(format) if before(2) == "format" => {
                let format = format.to_string();
                let directives =
                    format.split("custom<").skip(1).filter_map(|it| it.split_once('>'));
                used.extend(directives.map(|it| it.0.to_owned()));
            }
            _ => {}
        }
    }
}
