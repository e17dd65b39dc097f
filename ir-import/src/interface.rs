//! The dialect's own interfaces, and which of its members must implement which.

use std::collections::HashSet;

use crate::importer::{Importer, cpp_name};
use crate::ods::{Item, Record, cpp};
use crate::params::number;
use crate::rust::names::{self, Names};
use crate::rust::{Todo, docs};

/// MLIR's interfaces, and what does their work here.
const COUNTERPARTS: [(&str, &str); 13] = [
    ("BranchOpInterface", "#[successor(operands = ..)]"),
    ("BufferizableOpInterface", "Bufferizable"),
    ("CallOpInterface", "CallLike"),
    ("ConditionallySpeculatable", "speculatable = .."),
    ("DestinationStyleOpInterface", "in_place_of = .."),
    ("FunctionOpInterface", "FunctionLike"),
    ("InferTypeOpInterface", "ty = .."),
    ("LoopLikeOpInterface", "LoopLike"),
    ("MemoryEffectOpInterface", "MemoryEffects"),
    ("OpAsmOpInterface", "names = .."),
    ("RegionBranchOpInterface", "RegionBranch"),
    ("RegionKindInterface", "#[region(graph)]"),
    ("ReifyRankedShapedTypeOpInterface", "ResultSizes"),
];

/// The argument of `#[interface]`.
fn subject(interface: Record<'_>) -> &'static str {
    let subjects = [
        ("TypeInterface", "(ty)"),
        ("AttrInterface", "(attribute)"),
        ("DialectInterface", "(dialect)"),
    ];
    subjects.iter().find(|it| interface.is(it.0)).map_or("", |it| it.1)
}

impl<'a> Importer<'a> {
    /// The interface that `record` is, or declares the methods of.
    fn interface(&self, record: Record<'a>) -> Record<'a> {
        let found = self.resolve(&cpp_name(record, record.text("cppInterfaceName")));
        found.filter(|it| it.is("Interface")).unwrap_or(record)
    }

    /// Names the project's interfaces. A dump does not say where MLIR's own files are, so they are
    /// told by their namespace.
    pub fn name_interfaces(&mut self) {
        let members =
            self.own("Op").into_iter().chain(self.own("AttrOrTypeDef")).chain([self.dialect]);
        let files: HashSet<_> =
            members.map(|it| it.place().file).filter(|it| !it.is_empty()).collect();
        for record in
            self.dump.all("Interface").into_iter().filter(|it| !it.is("DeclareInterfaceMethods"))
        {
            let class = record.text("cppInterfaceName");
            let full = cpp_name(record, class);
            if self.is_in_namespace(&full)
                || !full.starts_with("mlir::")
                || files.contains(&record.place().file)
            {
                let name = self.names.claim(&names::camel(class), "Interface");
                self.idents.insert(record.name(), name);
            }
        }
    }

    pub fn declare_interfaces(&mut self) {
        for record in self.dump.all("Interface") {
            if let Some(name) = self.idents.get(record.name()).cloned() {
                self.declare_interface(record, &name);
            }
        }
    }

    fn bases(&self, record: Record<'a>) -> Vec<&str> {
        let bases = record.records("baseInterfaces").map(|it| self.interface(it));
        bases
            .filter(|&it| subject(it) == subject(record))
            .filter_map(|it| self.idents.get(it.name()))
            .map(String::as_str)
            .collect()
    }

    fn declare_interface(&mut self, record: Record<'a>, name: &str) {
        let (mut todos, mut methods, mut names) = (Vec::new(), Vec::new(), Names::of_fields());
        for method in record.records("methods") {
            let title = docs::code(method.text("name"));
            let Some(signature) = self.signature(method, subject(record).is_empty(), &mut names)
            else {
                todos.push(Todo::new(
                    record,
                    format!("Declare the method {title}, whose types are C++."),
                ));
                continue;
            };
            if !method.text("body").is_empty() || !method.text("defaultBody").is_empty() {
                todos.push(Todo::new(record, format!("Write the default body of {title}.")));
            }
            let doc = Some(docs::sentence(method.text("description"))).filter(|it| !it.is_empty());
            let text = doc.unwrap_or_else(|| docs::sentence(&title)) + &signature;
            methods.push(text.lines().map(|line| format!("    {line}\n")).collect::<String>());
        }
        let parts = [
            (!record.text("verify").is_empty(), "its verifier, as an `OpTrait`"),
            (!record.text("extraClassDeclaration").is_empty(), "its extra methods"),
        ];
        todos.extend(crate::op::left_in_cpp(record, &parts));
        let bases = self.bases(record).join(" + ");
        let code = format!(
            "{}#[interface{}]\npub trait {name}{}{bases} {{\n{}}}\n",
            docs::of(
                record,
                &format!("The interface {}", docs::code(record.text("cppInterfaceName")))
            ),
            subject(record),
            if bases.is_empty() { "" } else { ": " },
            methods.join("\n"),
        );
        self.add("interfaces", Some(name), todos, &code);
    }

    fn signature(
        &mut self,
        method: Record<'a>,
        takes_ir: bool,
        names: &mut Names,
    ) -> Option<String> {
        let (mut inputs, mut locals) = (vec!["&self".to_owned()], Names::of_fields());
        inputs.extend(takes_ir.then(|| "ir: &Ir".into()));
        for (class, name) in method.args("arguments") {
            let Item::Text(class) = class else { return None };
            let ty = self.rust_type(&cpp::normal(class), true)?;
            inputs.push(format!("{}: {ty}", locals.claim_field(name.unwrap_or("value"))));
        }
        let output = match cpp::normal(method.text("returnType")).as_str() {
            "void" => String::new(),
            class => format!(" -> {}", self.rust_type(class, false)?),
        };
        let name = names::snake(method.text("name"));
        Some(format!(
            "fn {}({}){output};",
            names.claim_field(name.strip_prefix("get_").unwrap_or(&name)),
            inputs.join(", ")
        ))
    }

    /// What a method takes or gives for a C++ type.
    fn rust_type(&mut self, class: &str, is_input: bool) -> Option<String> {
        let list = |element: &str| {
            if is_input { format!("&[{element}]") } else { format!("Vec<{element}>") }
        };
        let inner = |wrapper| {
            cpp::between(cpp::unqualified(class), wrapper, ">")
                .filter(|it| it.matches('<').count() < 4)
        };
        Some(match cpp::unqualified(class) {
            _ if let Some(rust) = number(class) => rust.into(),
            _ if let Some(it) = inner("ArrayRef<").or(inner("SmallVector<")) => {
                list(&self.rust_type(it, false)?)
            }
            _ if let Some(it) = inner("optional<") => {
                format!("Option<{}>", self.rust_type(it, is_input)?)
            }
            _ if let Some(it) = inner("FailureOr<") => {
                format!("Result<{}>", self.rust_type(it, is_input)?)
            }
            _ if let Some(it) =
                self.resolve(class).filter(|&it| it.is("AttrOrTypeDef") && self.owns(it)) =>
            {
                if it.is("TypeDef") {
                    self.type_definition(it)?.to_string()
                } else {
                    self.attr_definition(it)?.rust
                }
            }
            _ if let Some(it) =
                self.resolve(class).filter(|it| it.optional_text("className").is_some()) =>
            {
                self.enumeration(it)?.name.clone()
            }
            "StringRef" | "string" => if is_input { "&str" } else { "String" }.into(),
            "LogicalResult" => "Result".into(),
            "Attribute" => "Attr".into(),
            "Operation*" => "Op".into(),
            "Block*" => "Block".into(),
            "Region*" | "Region&" => "Region".into(),
            "ValueRange" | "OperandRange" | "ResultRange" => list("Value"),
            "TypeRange" => list("Type"),
            same @ ("Value" | "Type" | "Location" | "AffineMap" | "ArrayAttr"
            | "DictionaryAttr" | "IntegerAttr" | "FloatAttr" | "StringAttr"
            | "SymbolRefAttr" | "FunctionType" | "IntegerType" | "FloatType"
            | "ShapedType" | "MemRefType" | "RankedTensorType" | "VectorType") => same.into(),
            _ => return None,
        })
    }

    /// The models of `member` that need no code. The other interfaces go into `todos`.
    pub fn models(
        &self,
        member: Record<'a>,
        ident: &str,
        interfaces: &[Record<'a>],
        todos: &mut Vec<Todo>,
    ) -> String {
        let (mut code, mut missing, mut seen) = (String::new(), Vec::new(), Vec::new());
        for record in interfaces.iter().map(|&it| self.interface(it)) {
            let class = record.text("cppInterfaceName");
            if seen.contains(&record) || class == "TypedAttr" {
                continue;
            }
            seen.push(record);
            let is_empty =
                record.records("methods").next().is_none() && self.bases(record).is_empty();
            let suits = subject(record)
                == if member.is("Op") {
                    ""
                } else if member.is("TypeDef") {
                    "(ty)"
                } else {
                    "(attribute)"
                };
            match (self.idents.get(record.name()), COUNTERPARTS.iter().find(|it| it.0 == class)) {
                (Some(name), _) if is_empty && suits => {
                    code += &format!("\n#[model]\nimpl {name} for {ident} {{}}\n")
                }
                (Some(name), _) => missing.push(docs::code(name)),
                (None, Some((_, ours))) => missing.push(format!("`{class}` (here `{ours}`)")),
                (None, None) => missing.push(docs::code(class)),
            }
        }
        todos.extend(
            (!missing.is_empty())
                .then(|| Todo::new(member, format!("Implement {}.", missing.join(", ")))),
        );
        code
    }
}
