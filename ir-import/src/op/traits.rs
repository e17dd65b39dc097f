//! What an op's traits say, apart from its effects and the relations of its types.

use ir_macros_codegen::hook::Role;

use super::{Arity, Op, effects, relations};
use crate::importer::Importer;
use crate::ods::{Record, cpp};
use crate::rust::{Todo, docs, names};

/// MLIR's C++ traits, and their names here.
const SAME: [(&str, &str); 11] = [
    ("AffineScope", "AffineScope"),
    ("AutomaticAllocationScope", "AutomaticAllocationScope"),
    ("Elementwise", "Elementwise"),
    ("HasRecursiveMemoryEffects", "RecursiveMemoryEffects"),
    ("IsCommutative", "Commutative"),
    ("IsIdempotent", "Idempotent"),
    ("IsInvolution", "Involution"),
    ("IsIsolatedFromAbove", "IsolatedFromAbove"),
    ("IsTerminator", "Terminator"),
    ("ReturnLike", "ReturnLike"),
    ("SymbolTable", "SymbolTable"),
];

/// Those that follow from the fields here, or that only serve MLIR's C++.
const IMPLIED: &str = "AlwaysSpeculatableImplTrait AttrSizedOperandSegments AttrSizedResultSegments \
    InferShapedTypeOpAdaptor InferTensorType InferTypeOpAdaptor MemRefsNormalizable \
    RecursivelySpeculatableImplTrait Scalarizable Tensorizable Vectorizable";

/// The traits of a definition, with lists opened and with the bases of its interfaces.
pub(crate) fn flattened_traits(record: Record<'_>) -> Vec<Record<'_>> {
    fn add<'a>(record: Record<'a>, all: &mut Vec<Record<'a>>) {
        if record.is("TraitList") {
            record.records("traits").for_each(|it| add(it, all));
        } else if !all.contains(&record) {
            all.push(record);
            record.records("baseInterfaces").for_each(|it| add(it, all));
        }
    }
    let mut all = Vec::new();
    record.records("traits").for_each(|it| add(it, &mut all));
    all
}

/// The C++ name of one of MLIR's own traits, without its namespace.
pub(super) fn native(record: Record<'_>) -> &str {
    let (name, namespace) = (record.text("trait"), cpp::normal(record.text("cppNamespace")));
    match record.is("NativeTrait") && !record.is("InterfaceTrait") {
        true if namespace == "mlir::OpTrait" => name,
        true => "",
        false => name.strip_prefix("::mlir::OpTrait::").unwrap_or_default(),
    }
}

/// Whether the op's `getRegionKind` is in its TableGen, and does nothing but return `Graph`.
fn always_says_graph(record: Record<'_>) -> bool {
    let code = cpp::normal(record.text("extraClassDeclaration"));
    let rest = code.split_once("getRegionKind(").and_then(|it| it.1.split_once(')'));
    let bodies = [
        "{return RegionKind::Graph;}",
        "{return mlir::RegionKind::Graph;}",
        "{return::mlir::RegionKind::Graph;}",
    ];
    rest.is_some_and(|(_, rest)| bodies.iter().any(|body| rest.starts_with(body)))
}

impl Op<'_> {
    fn mark_regions(&mut self, word: &str) {
        for field in self.fields.iter_mut().filter(|it| it.role == Role::Region) {
            if !field.args.iter().any(|arg| arg == word) {
                field.args.push(word.into());
            }
        }
    }

    fn varying(&self, role: Role) -> usize {
        self.with_role(role).filter(|field| field.arity != Arity::Single).count()
    }
}

impl<'a> Importer<'a> {
    pub(super) fn add_traits(&mut self, op: &mut Op<'a>, traits: &[Record<'a>]) {
        let has = |name| traits.iter().any(|&it| native(it) == name);
        let is_speculatable =
            has("AlwaysSpeculatableImplTrait") || has("RecursivelySpeculatableImplTrait");
        effects::add(op, traits, is_speculatable);
        let mut interfaces = Vec::new();
        for &record in traits {
            match record.text("cppInterfaceName") {
                "SymbolOpInterface" => op.traits.push("Symbol".into()),
                "ConditionallySpeculatable" if is_speculatable => {}
                "RegionKindInterface" if has("HasOnlyGraphRegion") => {}
                "RegionKindInterface" if always_says_graph(op.record) => op.mark_regions("graph"),
                "RegionBranchTerminatorOpInterface" if has("ReturnLike") => {}
                _ if record.is("Interface") => interfaces.push(record),
                _ if record.is("SideEffectsTraitBase") || relations::handles(record) => {}
                _ => self.add_trait(op, record, traits),
            }
        }
        for field in
            op.fields.iter_mut().filter(|it| it.args.iter().any(|arg| arg.starts_with("implicit")))
        {
            field.args.retain(|arg| arg != "single_block");
        }
        if has("ReturnLike") {
            op.traits.retain(|it| it != "Terminator");
        }
        let mut seen = std::collections::HashSet::new();
        op.traits.retain(|it| seen.insert(it.clone()));
        op.models += &self.models(op.record, &op.ident, &interfaces, &mut op.todos);
    }

    fn add_trait(&mut self, op: &mut Op<'a>, record: Record<'a>, all: &[Record<'a>]) {
        let name = cpp::normal(native(record));
        let argument = |class: &str| cpp::between(&name, class, ">::Impl");
        match name.as_str() {
            _ if let Some(same) = SAME.iter().find(|it| it.0 == name) => {
                op.traits.push(same.1.into())
            }
            _ if names::has(IMPLIED, &name) => {}
            "SingleBlock" => op.mark_regions("single_block"),
            "NoTerminator" => op.mark_regions("no_terminator"),
            "NoRegionArguments" => op.mark_regions("no_arguments"),
            "HasOnlyGraphRegion" => op.mark_regions("graph"),
            "SameVariadicOperandSize" | "SameVariadicResultSize" => {
                let role = if name.contains("Operand") { Role::Operand } else { Role::Result };
                if op.varying(role) > 1 && op.args.iter().all(|it| it != "equal_segments") {
                    op.args.push("equal_segments".into());
                }
            }
            // Its value is what its folder gives, which is known only where its type says so.
            "ConstantLike" if relations::is_its_attribute(op, all) => {
                op.traits.push("ConstantLike".into())
            }
            "ConstantLike" => {
                op.note("Add `ConstantLike`, if its folder gave its first attribute.")
            }
            _ if let Some(class) = argument("SingleBlockImplicitTerminator<") => match self
                .op_class(class)
            {
                Some(terminator) => op.mark_regions(&format!("implicit_terminator = {terminator}")),
                None => op.note(format!(
                    "Give its regions the `implicit_terminator` {}.",
                    docs::code(class)
                )),
            },
            _ if let Some(classes) = argument("HasParent<") => {
                match classes
                    .split(',')
                    .map(|class| self.op_class(class))
                    .collect::<Option<Vec<_>>>()
                {
                    Some(parents) => op.traits.push(format!("HasParent<{}>", tuple(&parents))),
                    None => {
                        op.traits.push("DependsOnParent".into());
                        op.note(format!(
                            "Add `HasParent` for {}, from another dialect.",
                            docs::code(classes)
                        ));
                    }
                }
            }
            _ if cpp::is_path(record.text("trait")) && record.is("NativeTrait") => {
                op.traits.push(self.marker_trait(record))
            }
            _ => {
                let what = if record.is("PredTrait") {
                    record.text("summary")
                } else {
                    record.text("trait")
                };
                op.note(format!(
                    "Check what its trait {} does: {}.",
                    docs::code(record.title()),
                    docs::prose(what)
                ));
            }
        }
    }

    /// The handle of the op that C++ calls `class`.
    fn op_class(&self, class: &str) -> Option<String> {
        match self.resolve(class) {
            Some(record) if record.is("Op") => self.idents.get(record.name()).cloned(),
            _ => (cpp::unqualified(class) == "ModuleOp").then(|| "Module".into()),
        }
    }

    /// A trait that stands for one in C++, so that its ops keep it and it has one place to be written.
    fn marker_trait(&mut self, record: Record<'a>) -> String {
        let class = record.text("trait");
        let key = crate::importer::cpp_name(record, class);
        if !self.traits.contains_key(&key) {
            let name = self
                .names
                .claim(&names::camel(class.rsplit("::").next().unwrap_or(class)), "Trait");
            let code = format!(
                "{}pub struct {name};\n\nimpl OpTrait for {name} {{}}\n",
                docs::sentence(&format!("The trait `{key}`"))
            );
            let todo =
                Todo::new(record, "This trait is C++. If it checks anything, write its `verify`.");
            self.add("traits", Some(&name), vec![todo], &code);
            self.traits.insert(key.clone(), name);
        }
        self.traits[&key].clone()
    }
}

/// The argument of `HasParent`, whose tuples have up to six members.
fn tuple(names: &[String]) -> String {
    match names {
        [only] => only.clone(),
        _ if names.len() > 6 => tuple(&names.chunks(6).map(tuple).collect::<Vec<_>>()),
        _ => format!("({})", names.join(", ")),
    }
}
