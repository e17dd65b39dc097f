//! Types and attributes with parameters.
//!
//! One whose syntax is C++, or that has a parameter whose syntax is, is declared with its text as
//! its one parameter. It is still a kind of its own, so constraints can tell it from others.

use ir_macros_codegen::snake_case;

use crate::constraint::builtin_type;
use crate::importer::{Importer, Sort};
use crate::kind::Kind;
use crate::literal::Literal;
use crate::ods::{Item, Record, cpp};
use crate::op::{flattened_traits, format, left_in_cpp};
use crate::rust::names::{self, Names};
use crate::rust::{Declaration, Todo, docs, named};
use crate::type_set::TypeSet;

/// A parameter that is a type.
pub(crate) struct Getter {
    /// Its name in ODS.
    pub name: String,
    pub ident: String,
    pub is_any_type: bool,
}

/// The fields of a definition, and its format in terms of them.
#[derive(Default)]
struct Body {
    members: Vec<String>,
    format: Option<String>,
    getters: Vec<Getter>,
    todos: Vec<Todo>,
}

fn has_mnemonic(definition: Record<'_>) -> bool {
    let name = definition.text("mnemonic");
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c))
}

/// Whether it has one instance, which is spelled as its name alone.
fn is_unit(definition: Record<'_>) -> bool {
    definition.args("parameters").is_empty()
        && !definition.flag("hasCustomAssemblyFormat")
        && definition.text("assemblyFormat").is_empty()
}

/// The Rust for a C++ number.
pub(crate) fn number(class: &str) -> Option<&'static str> {
    Some(match class {
        "bool" => "bool",
        "int8_t" => "i8",
        "int16_t" | "short" => "i16",
        "int32_t" | "int" => "i32",
        "int64_t" | "long" | "long long" => "i64",
        "uint8_t" => "u8",
        "uint16_t" => "u16",
        "uint32_t" | "unsigned" | "unsigned int" => "u32",
        "uint64_t" | "size_t" => "u64",
        "float" => "f32",
        "double" => "f64",
        _ => return None,
    })
}

impl<'a> Importer<'a> {
    pub fn declare_types_and_attributes(&mut self) {
        for definition in self.dump.all("TypeDef") {
            let is_shaped = flattened_traits(definition)
                .iter()
                .any(|it| it.text("cppInterfaceName") == "ShapedType");
            if is_shaped
                && definition.record("dialect").is_some_and(|it| it.text("name") != "builtin")
            {
                let handle = self.handle(definition);
                self.shaped_types.extend(handle);
            }
        }
        for definition in self.own("AttrOrTypeDef") {
            let is_enum = definition
                .record("enum")
                .and_then(|it| self.enumeration(it))
                .is_some_and(|it| it.wrapper == Some(definition));
            if !has_mnemonic(definition) {
                self.undeclared.insert(Sort::of(definition));
            } else if !is_enum {
                self.declare_definition(definition);
            }
        }
    }

    /// The handle of a definition, or the marker of one from another dialect.
    fn handle(&mut self, definition: Record<'a>) -> Option<String> {
        if !has_mnemonic(definition) {
            return None;
        } else if let Some(name) = self.idents.get(definition.name()) {
            return Some(name.clone());
        }
        let dialect = definition.record("dialect")?.text("name");
        let class = names::camel(definition.text("cppClassName"));
        let name = match self.names.is_free(&class) {
            true => self.names.claim(&class, ""),
            false => self.names.claim(&(names::camel(dialect) + &class), ""),
        };
        if !self.owns(definition) {
            let (sort, full) =
                (Sort::of(definition), format!("{dialect}.{}", definition.text("mnemonic")));
            let mut args = vec![format!("external = {full:?}")];
            args.extend((sort == Sort::Type && is_unit(definition)).then(|| "exact".into()));
            let declaration = Declaration::new(
                sort.pick("ty", "attribute"),
                args,
                &format!("struct {name}"),
                &[],
            );
            let doc = docs::sentence(&docs::code(&format!("{}{full}", sort.pick('!', '#'))));
            self.add("external", Some(&name), Vec::new(), &(doc + &declaration.text()));
        }
        self.idents.insert(definition.name(), name.clone());
        Some(name)
    }

    pub fn type_definition(&mut self, definition: Record<'a>) -> Option<TypeSet> {
        let name = self.handle(Some(definition).filter(|it| it.is("TypeDef"))?)?;
        Some(match (is_unit(definition), self.owns(definition)) {
            (true, _) => TypeSet::Exact(name),
            (false, true) => TypeSet::Handle(name),
            (false, false) => TypeSet::Marker(name),
        })
    }

    pub fn attr_definition(&mut self, definition: Record<'a>) -> Option<Kind<'a>> {
        if !self.owns(definition) {
            let rust = self.handle(definition)?;
            return Some(Kind { literal: Literal::External(definition, rust.clone()), rust });
        }
        match definition.record("enum").and_then(|it| self.enumeration(it)) {
            Some(it) if it.wrapper == Some(definition) => Some(it.as_declared()),
            _ => self.handle(definition).map(Kind::new),
        }
    }

    fn declare_definition(&mut self, definition: Record<'a>) {
        let Some(name) = self.handle(definition) else { return };
        let (sort, mnemonic) = (Sort::of(definition), definition.text("mnemonic"));
        let (marker, default) = (self.marker.clone(), snake_case(&name));
        let declare = |body: &Body| {
            let mut args = vec![format!("dialect = {marker}")];
            args.extend(named(
                mnemonic,
                default.strip_suffix(sort.pick("_type", "_attr")).unwrap_or(&default),
            ));
            args.extend(body.format.iter().map(|text| format!("format = {text:?}")));
            args.extend(
                definition
                    .flag("genMnemonicAlias")
                    .then(|| format!("alias = |_| Some({mnemonic:?}.into())")),
            );
            Declaration::new(
                sort.pick("ty", "attribute"),
                args,
                &format!("struct {name}"),
                &body.members,
            )
        };
        let expand =
            sort.pick(ir_macros_codegen::ty as fn(_, _) -> _, ir_macros_codegen::attribute);
        let body = self.body(definition).and_then(|body| match declare(&body).check(expand) {
            Ok(()) => Ok(body),
            Err(message) => Err(format::refusal(&message)),
        });
        let mut body = body.unwrap_or_else(|reason| verbatim(definition, &reason));
        let full = format!("{}{}.{mnemonic}", sort.pick('!', '#'), self.dialect.text("name"));
        let mut code = docs::of(definition, &docs::code(&full)) + &declare(&body).text();
        let parts = [
            (definition.flag("genVerifyDecl"), "its verifier (`verify = ..`)"),
            (definition.records("traits").any(|it| it.is("PredTrait")), "the checks of its traits"),
            (!definition.text("extraClassDeclaration").is_empty(), "its extra methods"),
        ];
        body.todos.extend(left_in_cpp(definition, &parts));
        let interfaces: Vec<_> =
            flattened_traits(definition).into_iter().filter(|it| it.is("Interface")).collect();
        code += &self.models(definition, &name, &interfaces, &mut body.todos);
        self.getters.insert(name.clone(), body.getters);
        self.add(sort.pick("types", "attributes"), Some(&name), body.todos, &code);
    }

    /// # Errors
    /// Why it must keep its text.
    fn body(&mut self, definition: Record<'a>) -> Result<Body, String> {
        let (mut body, mut names, mut idents) = (Body::default(), Names::of_fields(), Vec::new());
        if is_unit(definition) {
            return Ok(body);
        }
        let text = definition
            .optional_text("assemblyFormat")
            .filter(|_| !definition.flag("hasCustomAssemblyFormat"));
        let text = text.ok_or("its syntax is C++")?;
        if let Some(directive) = format::directives(text).first() {
            return Err(format!("its directive {} is C++", docs::code(directive.0)));
        }
        let mut text = format::rewritten(text, &|name| name);
        for (parameter, name) in definition.args("parameters") {
            let name = name.unwrap_or_default();
            // `ArrayOfAttr` has this group because MLIR cannot read an empty list, as we can.
            text = text.replace(&format!("(`]`) : (${name}^ `]`)?"), &format!("${name} `]`"));
            let ident = names.claim_field(name);
            let member = self.parameter(definition, &parameter, (name, &ident), &text, &mut body);
            body.members
                .push(member.ok_or_else(|| format!("the syntax of {} is C++", docs::code(name)))?);
            idents.push((name, ident));
        }
        let rename =
            |name| idents.iter().find(|it| it.0 == name).map_or(name, |it| names::plain(&it.1));
        body.format = Some(format::rewritten(&text, &rename));
        Ok(body)
    }

    /// The field for a parameter, unless only C++ can read it.
    fn parameter(
        &mut self,
        definition: Record<'a>,
        parameter: &Item<'a>,
        (name, ident): (&str, &str),
        format: &str,
        body: &mut Body,
    ) -> Option<String> {
        let record = parameter.record();
        let text = |field| record.map_or("", |it| it.text(field));
        let is = |class| record.is_some_and(|it| it.is(class));
        if is("AttributeSelfTypeParameter") {
            return Some(format!("#[param(self_type)]\n{ident}: Type,"));
        } else if !(is("EnumParameter")
            || is("StringRefParameter")
            || text("parser").is_empty() && text("printer").is_empty())
        {
            return None;
        }
        let spelled = match parameter {
            Item::Text(class) => class,
            _ if text("cppType").is_empty() => text("storageType"),
            _ => text("cppType"),
        };
        let class = cpp::normal(spelled);
        let inner = cpp::between(&class, "optional<", ">");
        let kind = match record {
            Some(record) if record.is("TypeConstraint") && !record.is("AttrOrTypeDef") => {
                match self.constraint(record) {
                    TypeSet::Any => Kind::new("Type"),
                    set => Kind::new(format!("TypeOf<{set}>")),
                }
            }
            _ => self.parameter_kind(inner.unwrap_or(&class))?,
        };
        if kind.rust == "Attr" && cpp::unqualified(&class) != "Attribute"
            || kind.rust == "Type" && cpp::unqualified(&class) != "Type" && !class.ends_with("Attr")
        {
            let text = format!("`{ident}` is widened: it must be a {}.", docs::code(spelled));
            body.todos.push(Todo::new(definition, text));
        }

        // A list that stands in no group is there even when it is empty.
        let is_there =
            is("OptionalArrayRefParameter") && !format.contains('^') && !format.contains("struct");
        let source = if is_there { "" } else { text("defaultValue") };
        let mut args = Vec::from_iter(named(name, ident));
        let code = cpp::normal(source);
        let is_zero = ["nullptr", "nullopt", "{}"].contains(&code.as_str())
            || code == cpp::normal(text("cppStorageType")) + "()";
        // A null handle is an absent parameter.
        let is_handle = class.ends_with("Attr") || class.ends_with("Attribute") || inner.is_some();
        let default = match (is_zero, is_handle) {
            (true, true) => None,
            (true, false) => kind.literal.zero(),
            (false, _) => kind.literal.translate(built_from(source).unwrap_or(source)),
        };
        let is_optional = default.is_none() && !source.is_empty();
        if is_optional && !is_zero {
            let text =
                format!("`{ident}` is optional, where its default was {}.", docs::code(source));
            body.todos.push(Todo::new(definition, text));
        }
        args.extend(default.map(|it| format!("default = {it}")));
        if kind.rust == "Type" || kind.rust.starts_with("TypeOf<") {
            body.getters.extend((!is_optional).then(|| Getter {
                name: name.into(),
                ident: ident.into(),
                is_any_type: kind.rust == "Type",
            }));
        }
        let doc = if is("AttrOrTypeParameter") && !is("EnumParameter") {
            docs::sentence(text("summary"))
        } else {
            String::new()
        };
        let attribute = if args.is_empty() {
            String::new()
        } else {
            format!("#[param({})]\n", args.join(", "))
        };
        let ty = if is_optional { format!("Option<{}>", kind.rust) } else { kind.rust };
        Some(format!("{doc}{attribute}{ident}: {ty},"))
    }

    /// The kind that is spelled as MLIR spells a parameter of this C++ type.
    pub fn parameter_kind(&mut self, class: &str) -> Option<Kind<'a>> {
        let list = cpp::between(class, "ArrayRef<", ">")
            .or_else(|| cpp::between(class, "SmallVector<", ">"));
        if let Some(element) = list {
            let element = self.parameter_kind(Some(element).filter(|it| !it.contains('<'))?)?;
            return Some(match element.rust.as_str() {
                "i64" | "i32" | "bool" | "Type" | "Attr" => {
                    Kind::new(format!("Vec<{}>", element.rust))
                }
                rust => Kind {
                    rust: format!("Array<{rust}>"),
                    literal: Literal::List(element.literal.into()),
                },
            });
        }
        match self.resolve(class) {
            Some(it) if it.is("TypeDef") => {
                let set = self.type_definition(it)?;
                Some(Kind::new(if self.owns(it) {
                    set.to_string()
                } else {
                    format!("TypeOf<{set}>")
                }))
            }
            Some(it) if it.is("AttrDef") => self.attr_definition(it),
            Some(it) if it.is("TypeInterface") => Some(Kind::new("Type")),
            Some(it) if it.is("AttrInterface") => {
                Some(Kind::new(if class.ends_with("TypedAttr") { "TypedAttr" } else { "Attr" }))
            }
            Some(it) if class.ends_with(it.text("className")) => {
                Some(self.enumeration(it)?.as_parameter())
            }
            // An enum's `IntegerAttr` is written as a number.
            Some(_) => None,
            None => Some(Kind::new(match cpp::unqualified(class) {
                _ if let Some(rust) = number(class) => rust.into(),
                "StringRef" | "string" => "String".into(),
                same @ ("Type" | "AffineMap" | "StringAttr") => same.into(),
                "DenseBoolArrayAttr" => "DenseArray<I1>".into(),
                "DenseI32ArrayAttr" => "DenseArray<I32>".into(),
                "DenseI64ArrayAttr" => "DenseArray<I64>".into(),
                "UnitAttr" => return None,
                _ if let Some(set) = builtin_type(class) => format!("TypeOf<{set}>"),
                _ => crate::kind::builtin_attr(class)?.to_owned(),
            })),
        }
    }
}

/// The `x` of `SomeAttr::get($_ctxt, x)`.
fn built_from(code: &str) -> Option<&str> {
    let (class, rest) = code.split_once("::get($_ctxt,")?;
    rest.strip_suffix(')').filter(|_| cpp::is_path(class))
}

fn verbatim(definition: Record<'_>, reason: &str) -> Body {
    let parameters = definition.args("parameters");
    let names: Vec<_> = parameters.iter().filter_map(|it| it.1).map(docs::code).collect();
    let declare = if names.is_empty() {
        String::new()
    } else {
        format!("Declare {}, and ", names.join(", "))
    };
    let write = if names.is_empty() { "Write" } else { "write" };
    let text = format!(
        "It keeps its text, since {reason}. {declare}{write} a `format` or `custom_syntax`."
    );
    let is_typed = parameters
        .iter()
        .any(|it| it.0.record().is_some_and(|it| it.is("AttributeSelfTypeParameter")))
        || definition
            .records("traits")
            .any(|it| ["TypedAttr", "ElementsAttr"].contains(&it.text("cppInterfaceName")));
    let mut members = vec!["/// All that follows its name.\ntext: String,".to_owned()];
    members.extend(
        (is_typed && definition.is("AttrDef")).then(|| "#[param(self_type)]\nty: Type,".into()),
    );
    let format = Some("`` custom<Verbatim>($text)".into());
    Body { members, format, getters: Vec::new(), todos: vec![Todo::new(definition, text)] }
}
