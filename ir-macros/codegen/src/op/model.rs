//! An op as its author declared it.

use darling::FromMeta;
use darling::util::Flag;
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Expr, Generics, Ident, LitStr, Path, Token, Type, Visibility};

use super::constant::Constant;
use super::family::Family;
use crate::args::{Code, List, Text, Tokens, error_at, error_on, ungroup};
use crate::crate_path::CratePath;
use crate::docs::Docs;
use crate::suggest::suggest;
use crate::{case, wrapper};

/// Whether a declaration is that of one op, or what several have in common.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    Op,
    Family,
}

impl Sort {
    pub fn macro_name(self) -> &'static str {
        match self {
            Self::Op => "op",
            Self::Family => "family",
        }
    }
}

pub(super) struct Op {
    pub sort: Sort,
    pub docs: Docs,
    /// The struct's attributes other than doc comments.
    pub attrs: Vec<Attribute>,
    pub vis: Visibility,
    pub ident: Ident,
    /// The name without the dialect's prefix.
    pub name: Text,
    /// Only a family has parameters.
    pub generics: Generics,
    pub args: OpArgs,
    /// Its own fields and those of its families.
    pub fields: Vec<Field>,
    pub constants: Vec<Constant>,
    /// Both as they are written.
    pub declared: Vec<syn::Field>,
    pub families: Vec<Membership>,
}

pub(super) struct Membership {
    pub family: Family,
    /// For each role, how many fields stand before those of the family.
    pub first: [usize; Role::ALL.len()],
}

/// The arguments of `#[op(..)]`.
#[derive(Default, FromMeta)]
pub(super) struct OpArgs {
    pub dialect: Option<Path>,
    /// The first `family = ..` is taken out before these are read.
    pub family: Option<Code>,
    pub name: Option<Text>,
    pub format: Option<Text>,
    pub custom_syntax: Flag,
    pub generic_syntax: Flag,
    pub traits: List<Type>,
    pub verify: Option<Code>,
    pub verify_signature: Option<Code>,
    pub verify_regions: Option<Code>,
    pub evaluate: Option<Code>,
    pub speculatable: Option<Code>,
    pub fold: Option<Code>,
    pub on_build: Option<Code>,
    pub names: Option<Code>,
    pub canonicalize: List<Expr>,
    pub default_dialect: Option<Path>,
    pub promises: List<Promise>,
    pub equal_segments: Flag,
    pub hook: Option<Tokens>,
    #[darling(rename = "crate")]
    pub core: CratePath,
}

/// `Interface = "crate that implements it"`
pub(super) struct Promise {
    pub interface: Path,
    pub provider: LitStr,
}

impl Parse for Promise {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let interface: Path = input.parse()?;
        if input.parse::<Option<Token![=]>>()?.is_none() {
            let message = "name the crate that keeps the promise: `Interface = \"crate-name\"`";
            return Err(syn::Error::new_spanned(interface, message));
        }
        Ok(Self { interface, provider: input.parse()? })
    }
}

pub(super) struct Field {
    pub docs: Docs,
    pub ident: Ident,
    /// Its name in the IR.
    pub name: String,
    pub role: Role,
    pub arity: Arity,
    /// The constraint or attribute kind, without the `Option` or `Vec` that gave the arity.
    pub ty: Type,
    /// Its position among the fields of the same role.
    pub index: usize,
    pub args: FieldArgs,
    /// The arguments as written, for the dialect's hook.
    pub words: Tokens,
    pub part: Option<MixedPart>,
}

/// A `Vec<Mixed>` is two fields: its values, and right after them its constants.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MixedPart {
    /// The operands, with the index of the attribute.
    Values(usize),
    Statics,
}

/// What a field is to its op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// `#[operand]`
    Operand,
    /// `#[result]`
    Result,
    /// `#[attr]`
    Attr,
    /// `#[region]`
    Region,
    /// `#[successor]`
    Successor,
    /// `#[argument]`
    Argument,
}

impl Role {
    pub(crate) const ALL: [Self; 6] =
        [Self::Operand, Self::Result, Self::Attr, Self::Region, Self::Successor, Self::Argument];

    /// The name of the attribute that marks such a field.
    pub fn word(self) -> &'static str {
        match self {
            Self::Operand => "operand",
            Self::Result => "result",
            Self::Attr => "attr",
            Self::Region => "region",
            Self::Successor => "successor",
            Self::Argument => "argument",
        }
    }

    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Operand => "an operand",
            Self::Result => "a result",
            Self::Attr => "an attribute",
            Self::Region => "a region",
            Self::Successor => "a successor",
            Self::Argument => "an argument",
        }
    }
}

/// How many members a field has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Arity {
    /// `T`
    Single,
    /// `Option<T>`
    Optional,
    /// `Vec<T>`
    Variadic,
    /// `Vec<Vec<T>>`
    Nested,
}

impl Arity {
    pub(crate) const ALL: [Self; 4] = [Self::Single, Self::Optional, Self::Variadic, Self::Nested];

    /// How a hook's input spells it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Single => "single",
            Self::Optional => "optional",
            Self::Variadic => "variadic",
            Self::Nested => "nested",
        }
    }
}

/// The arguments of a field's attribute. Parsing lets through only those that suit its role.
#[derive(Default, FromMeta)]
pub(super) struct FieldArgs {
    pub name: Option<Text>,

    pub same_type: Option<Ident>,
    pub same_shape: Option<Ident>,
    pub same_element: Option<Ident>,
    pub element_of: Option<Ident>,
    pub same_rank: Option<Ident>,
    pub indices_of: Option<Ident>,
    pub dynamic_sizes_of: Option<Ident>,
    pub ty: Option<TypeFunction>,
    pub exact: Flag,

    pub read: Flag,
    pub write: Flag,
    pub overwrite: Flag,
    pub free: Flag,
    pub elementwise: Flag,
    pub shape_only: Flag,
    pub segments: Option<Text>,
    pub statics: Option<Text>,

    pub in_place_of: Option<Ident>,
    pub view_of: Option<Ident>,
    pub alloc: Flag,
    pub print_as: Option<Text>,

    pub default: Option<Code>,
    pub native: Flag,

    pub single_block: Flag,
    pub terminator: Option<Path>,
    pub implicit_terminator: Option<Path>,
    pub no_terminator: Flag,
    pub no_arguments: Flag,
    pub graph: Flag,

    pub operands: Option<Ident>,

    pub of: Option<Ident>,
}

/// `ty = function(a, b)`, or any other expression in which fields are variables.
pub(super) struct TypeFunction {
    pub expr: Expr,
    /// The callee, if the expression is a call on nothing but names.
    pub function: Option<Expr>,
    /// The names that stand for fields.
    pub inputs: Vec<Ident>,
}

impl FromMeta for TypeFunction {
    fn from_expr(expr: &Expr) -> darling::Result<Self> {
        let expr = ungroup(expr).clone();
        let name = |arg| {
            if let Expr::Path(it) = ungroup(arg) { it.path.get_ident().cloned() } else { None }
        };
        match &expr {
            Expr::Path(_) | Expr::Closure(_) | Expr::Lit(_) => Err(error_on(
                &expr,
                "`ty` takes an expression of other fields: write `ty = function(a, b)`",
            )),
            Expr::Call(call) if let Some(inputs) = call.args.iter().map(name).collect() => {
                Ok(Self { function: Some((*call.func).clone()), inputs, expr })
            }
            _ => Ok(Self { expr, function: None, inputs: Vec::new() }),
        }
    }
}

impl TypeFunction {
    /// Finds which of `fields` a free-form expression uses as variables.
    pub fn bind(&mut self, fields: &[Ident]) {
        if self.function.is_none() {
            self.scan(self.expr.to_token_stream(), fields);
        }
    }

    fn scan(&mut self, tokens: TokenStream, fields: &[Ident]) {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let is = |at: Option<usize>, mark| matches!(at.and_then(|at| tokens.get(at)), Some(TokenTree::Punct(it)) if it.as_char() == mark);
        for (at, token) in tokens.iter().enumerate() {
            let follows = |mark, distance| is(at.checked_sub(distance), mark);
            let is_member =
                (follows('.', 1) && !follows('.', 2)) || (follows(':', 1) && follows(':', 2));
            match token {
                TokenTree::Group(group) => self.scan(group.stream(), fields),
                TokenTree::Ident(name)
                    if !is_member && fields.contains(name) && !self.inputs.contains(name) =>
                {
                    self.inputs.push(name.clone());
                }
                _ => {}
            }
        }
    }
}

impl OpArgs {
    /// Whether they ask for a syntax that is no format.
    pub fn declines_format(&self) -> bool {
        self.custom_syntax.is_present() || self.generic_syntax.is_present()
    }
}

impl Op {
    /// The family that `family = ..` names.
    pub fn base(&self) -> Option<&Family> {
        self.families.first().map(|it| &it.family).filter(|family| family.field.is_none())
    }

    /// Its own traits and those of its families.
    pub fn all_traits(&self) -> impl Iterator<Item = &Type> {
        self.families.iter().flat_map(|it| &it.family.args.traits.0).chain(&self.args.traits.0)
    }

    /// Whether it or its family has an `impl OpSyntax`, or only the generic form.
    pub fn has_custom_syntax(&self) -> bool {
        let is_inherited = self.base().is_some_and(|base| base.args.custom_syntax.is_present());
        self.args.declines_format() || (is_inherited && self.args.format.is_none())
    }

    /// The attribute with the constants of a `Vec<Mixed>`.
    pub fn statics_of(&self, field: &Field) -> Option<&Field> {
        let Some(MixedPart::Values(index)) = field.part else { return None };
        self.with_role(Role::Attr).nth(index)
    }

    /// The region whose block has the arguments in `field`.
    pub fn region_of(&self, field: &Field) -> Option<&Field> {
        match &field.args.of {
            Some(ident) => self.field(ident),
            None => self.with_role(Role::Region).next(),
        }
    }

    pub fn arguments_of<'a>(
        &'a self,
        region: &'a Field,
    ) -> impl Iterator<Item = &'a Field> + Clone {
        self.with_role(Role::Argument).filter(move |field| self.region_of(field) == Some(region))
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &Field> + Clone {
        self.fields.iter().filter(move |field| field.role == role)
    }

    /// The operands and results.
    pub fn values(&self) -> impl Iterator<Item = &Field> + Clone {
        self.fields.iter().filter(|field| field.is_value())
    }

    /// The fields of `role` whose length varies.
    pub fn variable(&self, role: Role) -> impl Iterator<Item = &Field> {
        self.with_role(role).filter(|field| field.arity != Arity::Single)
    }

    /// The field that goes by `name` in Rust or in the IR.
    pub fn find(&self, name: &str) -> Option<&Field> {
        let by_ident = self.fields.iter().find(|field| case::plain(&field.ident) == name);
        by_ident.or_else(|| self.fields.iter().find(|field| field.name == name))
    }

    /// The field that an argument names.
    pub fn resolve(&self, ident: &Ident) -> darling::Result<&Field> {
        let name = case::plain(ident);
        self.find(&name).ok_or_else(|| error_at(ident.span(), self.no_such_field(&name)))
    }

    /// Like [`Self::resolve`], after the checks have reported unknown names.
    pub fn field(&self, ident: &Ident) -> Option<&Field> {
        self.find(&case::plain(ident))
    }

    pub fn no_such_field(&self, name: &str) -> String {
        let hint = suggest(name, self.fields.iter().map(|field| case::plain(&field.ident)));
        format!("`{}` has no field `{name}`; {hint}", self.ident)
    }
}

impl Field {
    pub fn span(&self) -> Span {
        self.ident.span()
    }

    pub fn is_value(&self) -> bool {
        matches!(self.role, Role::Operand | Role::Result)
    }

    /// Whether its type in the struct is a constraint.
    pub fn has_constraint(&self) -> bool {
        self.is_value() || self.role == Role::Argument
    }

    pub fn is_mixed(&self) -> bool {
        matches!(self.part, Some(MixedPart::Values(_)))
    }

    /// Whether it is an attribute that is only present or absent.
    pub fn is_unit(&self) -> bool {
        self.role == Role::Attr && wrapper::is_named(&self.ty, "Unit")
    }

    /// Whether an op may be written without it.
    pub fn may_be_absent(&self) -> bool {
        self.arity != Arity::Single || self.args.default.is_some() || self.is_unit()
    }

    /// False for a region that is no `Region`, and a successor that is no `Block`.
    pub fn has_fitting_type(&self) -> bool {
        match self.role {
            Role::Region => wrapper::is_named(&self.ty, "Region"),
            Role::Successor => wrapper::is_named(&self.ty, "Block"),
            _ => true,
        }
    }

    pub fn is_written(&self) -> bool {
        self.args.write.is_present() || self.args.overwrite.is_present()
    }

    /// The arguments that relate its type to another field's, each with its name.
    pub fn relations(&self) -> impl Iterator<Item = (&'static str, &Ident)> {
        let args = &self.args;
        let all = [
            ("same_type", &args.same_type),
            ("same_shape", &args.same_shape),
            ("same_element", &args.same_element),
            ("element_of", &args.element_of),
            ("same_rank", &args.same_rank),
            ("indices_of", &args.indices_of),
            ("dynamic_sizes_of", &args.dynamic_sizes_of),
        ];
        all.into_iter().filter_map(|(word, other)| Some((word, other.as_ref()?)))
    }
}

impl PartialEq for Field {
    fn eq(&self, other: &Self) -> bool {
        (self.role, self.index) == (other.role, other.index)
    }
}
