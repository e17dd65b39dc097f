//! Dialects that are made at run time.

use super::{DialectDef, DialectRegistry, Kind};
use crate::data::attrs::Attr;
use crate::data::diagnostic::Result;
use crate::data::param::{AttrDef, Syntax, TypeDef};
use crate::data::types::Type;
use crate::ensure;
use crate::ir::interface::Model;
use crate::ir::op::OpDef;
use crate::ir::op::def::OpDecl;
use crate::ir::storage::{Ir, Op};

/// A dialect that [`DialectRegistry::insert_dynamic`] is filling in. What it defines lives until the
/// process ends, as types and attributes do.
pub struct DynamicDialect {
    def: &'static DialectDef,
    contents: DialectRegistry,
}

impl DialectRegistry {
    /// Adds a dialect whose ops, types and attributes `fill` defines. Nothing is added on an error.
    ///
    /// ```
    /// use ir_core::{Context, DialectRegistry, Ir, ensure};
    ///
    /// let mut registry = DialectRegistry::new();
    /// registry.insert_dynamic("demo", |dialect| {
    ///     dialect.op("nop", |op, ir| {
    ///         ensure!(op.operands(ir).is_empty(), "takes no operands");
    ///         Ok(())
    ///     })?;
    ///     Ok(())
    /// })?;
    /// let context = Context::with_registry(&registry)?;
    /// Ir::parse(&context, r#""demo.nop"() : () -> ()"#, "demo.mlir", Default::default())?;
    /// # Ok::<(), ir_core::Error>(())
    /// ```
    #[track_caller]
    pub fn insert_dynamic(
        &mut self,
        namespace: &str,
        fill: impl FnOnce(&mut DynamicDialect) -> Result,
    ) -> Result<&'static DialectDef> {
        ensure!(
            namespace.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
                && namespace.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '$'),
            "`{namespace}` cannot be a dialect's name; start with a letter or `_`, and go on with \
             letters, digits, `_` or `$`"
        );
        let origin = format!("the dynamic dialect made at {}", std::panic::Location::caller());
        let def = DialectDef::dynamic(namespace, origin);
        let mut dialect = DynamicDialect { def, contents: Self::new() };
        dialect.contents.insert_kind(Kind::Dialect(def))?;
        fill(&mut dialect)?;
        self.append(&dialect.contents).map(|()| def)
    }
}

impl DynamicDialect {
    /// The dialect's description.
    pub fn def(&self) -> &'static DialectDef {
        self.def
    }

    /// Defines an op in generic form, with any operands, results, attributes and regions that
    /// `verify` accepts.
    #[track_caller]
    pub fn op(
        &mut self,
        name: &str,
        verify: impl Fn(Op, &Ir) -> Result + Send + Sync + 'static,
    ) -> Result<&'static OpDef> {
        let verify = Box::leak(Box::new(verify));
        self.declared_op(name, OpDecl { verify: Some(verify), is_open: true, ..OpDecl::EMPTY })
    }

    /// Defines an op with all that `#[op]` could say: fields, traits, a syntax, a folder.
    #[track_caller]
    pub fn declared_op(&mut self, name: &str, decl: OpDecl) -> Result<&'static OpDef> {
        let caller = std::panic::Location::caller();
        let (name, source) = (&*name.to_owned().leak(), (caller.file(), caller.line()));
        let decl = OpDecl { dialect: Some(self.def), name, source, ..decl };
        let def = &*Box::leak(Box::new(OpDef::new(decl)));
        self.insert(name, Kind::Op(def)).map(|()| def)
    }

    /// Defines a type whose parameters are the attributes that `verify` accepts.
    #[track_caller]
    pub fn ty(
        &mut self,
        name: &str,
        syntax: Syntax<Type>,
        verify: impl Fn(&[Attr]) -> Result + Send + Sync + 'static,
    ) -> Result<&'static TypeDef> {
        let def = TypeDef::dynamic(self.def.name(), name, syntax, verify);
        self.insert(name, Kind::Type(def)).map(|()| def)
    }

    /// Defines an attribute whose parameters are the attributes that `verify` accepts.
    #[track_caller]
    pub fn attr(
        &mut self,
        name: &str,
        syntax: Syntax<Attr>,
        verify: impl Fn(&[Attr]) -> Result + Send + Sync + 'static,
    ) -> Result<&'static AttrDef> {
        let def = AttrDef::dynamic(self.def.name(), name, syntax, verify);
        self.insert(name, Kind::Attr(def)).map(|()| def)
    }

    /// Adds a [dynamic model](Model::dynamic), for the dialect or for something it defines.
    pub fn model(&mut self, model: Model) {
        self.contents.insert_model(model);
    }

    fn insert(&mut self, name: &str, kind: Kind) -> Result {
        ensure!(!name.is_empty(), "a member of the dialect `{}` has no name", self.def.name());
        self.contents.insert_kind(kind)
    }
}
