//! The types that LLVM adds to the builtin integers, floats and vectors.
//!
//! Inside one of them, another is written without its prefix: `!llvm.array<2 x ptr>`.

use std::sync::LazyLock;

use ir_core::TypeDef;
use ir_core::prelude::*;

use crate::Llvm;

/// An address: `!llvm.ptr`, or `!llvm.ptr<3>` in another address space.
#[ty(dialect = Llvm, name = "ptr", format = "(`<` $address_space^ `>`)?", summary = "an LLVM pointer")]
pub struct PointerType {
    #[param(default = 0)]
    address_space: u32,
}

/// `!llvm.ptr`, in the default address space.
pub fn ptr() -> Type {
    static POINTER: LazyLock<Type> = LazyLock::new(|| PointerType::new(0).into());
    *POINTER
}

/// What a function without a result returns.
#[ty(dialect = Llvm)]
pub struct VoidType;

/// A value that only intrinsics can look into, and that no branch may hand on.
#[ty(dialect = Llvm)]
pub struct TokenType;

/// The type of a block.
#[ty(dialect = Llvm)]
pub struct LabelType;

/// The type of an intrinsic's argument that is metadata.
#[ty(dialect = Llvm)]
pub struct MetadataType;

/// A fixed number of elements: `!llvm.array<4 x i32>`.
#[ty(dialect = Llvm, custom_syntax, summary = "an LLVM array")]
pub struct ArrayType {
    element: Type,
    count: u64,
}

impl ParamSyntax for ArrayType {
    fn parse(p: &mut Parser) -> Result<Self> {
        p.expect("<")?;
        let start = p.position();
        let count = p.optional_dimension()?.and_then(|it| u64::try_from(it).ok());
        let count = count.ok_or_else(|| p.error_at(start, "expected the number of elements"))?;
        p.expect_x()?;
        let element = parse_member(p)?;
        p.expect(">")?;
        Ok(Self::new(element, count))
    }

    fn print(self, p: &mut Printer) {
        write!(p, "<{} x ", self.count());
        print_nested(p, self.element());
        p.text(">");
    }
}

/// A record: `!llvm.struct<(i32, ptr)>`, `!llvm.struct<"node", packed (i8, i64)>` or
/// `!llvm.struct<"file", opaque>`.
///
/// Inside its own fields, a named struct is written as just its name. Such a reference has no body.
#[ty(dialect = Llvm, custom_syntax, summary = "an LLVM struct")]
pub struct StructType {
    name: Option<StringAttr>,
    /// Its fields, unless it is opaque or a reference.
    body: Option<Vec<Type>>,
    /// Whether there is no padding between its fields.
    is_packed: bool,
    /// Whether it stands for the struct of this name around it.
    is_reference: bool,
}

impl StructType {
    /// The struct that has no name, and these fields.
    pub fn literal(fields: &[Type]) -> Self {
        Self::new(None, Some(fields), false, false)
    }

    /// The struct with this name and these fields.
    pub fn named(name: impl Into<StringAttr>, fields: &[Type]) -> Self {
        Self::new(Some(name.into()), Some(fields), false, false)
    }

    /// The struct with this name, whose fields are not known.
    pub fn opaque(name: impl Into<StringAttr>) -> Self {
        Self::new(Some(name.into()), None, false, false)
    }

    /// The same struct without padding.
    #[must_use]
    pub fn packed(self) -> Self {
        Self::new(self.name(), self.body(), self.body().is_some(), self.is_reference())
    }

    /// Its fields; none if it has no body.
    pub fn fields(self) -> &'static [Type] {
        self.body().unwrap_or_default()
    }
}

impl ParamSyntax for StructType {
    fn parse(p: &mut Parser) -> Result<Self> {
        p.expect("<")?;
        let name = p.optional_string()?;
        if name.is_some() {
            if p.eat(">") {
                return Ok(Self::new(name, None, false, true));
            }
            p.expect(",")?;
        }
        let is_opaque = name.is_some() && p.eat("opaque");
        let is_packed = !is_opaque && p.eat("packed");
        let body = if is_opaque { None } else { Some(p.list("(", ")", parse_member)?) };
        p.expect(">")?;
        Ok(Self::new(name, body.as_deref(), is_packed, false))
    }

    fn print(self, p: &mut Printer) {
        p.text("<");
        if let Some(name) = self.name() {
            p.string(name);
            p.text(if self.is_reference() { "" } else { ", " });
        }
        if let Some(fields) = self.body() {
            p.text(if self.is_packed() { "packed (" } else { "(" });
            p.commas(fields.iter().copied(), print_nested);
            p.text(")");
        } else if !self.is_reference() {
            p.text("opaque");
        }
        p.text(">");
    }
}

/// The type of a function: `!llvm.func<i32 (ptr, ...)>`.
#[ty(dialect = Llvm, custom_syntax, summary = "the type of an LLVM function")]
pub struct FuncType {
    /// Its one result, or `void`.
    result: Type,
    inputs: Vec<Type>,
    /// Whether a call may pass more arguments than `inputs`.
    is_variadic: bool,
}

impl FuncType {
    /// The type of a function with these arguments, and with one result or none.
    pub fn of(inputs: &[Type], result: Option<Type>) -> Self {
        Self::new(result.unwrap_or_else(|| VoidType::new().into()), inputs, false)
    }

    /// The same with any number of further arguments.
    #[must_use]
    pub fn variadic(self) -> Self {
        Self::new(self.result(), self.inputs(), true)
    }

    /// Its result, unless that is `void`.
    pub fn returned(self) -> Option<Type> {
        Some(self.result()).filter(|it| !it.is::<VoidType>())
    }

    /// Its fixed arguments and its result, as a builtin type.
    pub fn signature(self) -> FunctionType {
        FunctionType::new(self.inputs(), self.returned().as_slice())
    }
}

impl ParamSyntax for FuncType {
    fn parse(p: &mut Parser) -> Result<Self> {
        p.expect("<")?;
        let result = parse_nested(p)?;
        let (inputs, is_variadic) = crate::syntax::variadic_list(p, parse_member)?;
        p.expect(">")?;
        Ok(Self::new(result, &inputs, is_variadic))
    }

    fn print(self, p: &mut Printer) {
        p.text("<");
        print_nested(p, self.result());
        p.text(" (");
        p.commas(self.inputs().iter().copied(), print_nested);
        p.text(self.ellipsis());
        p.text(")>");
    }
}

impl FuncType {
    /// What ends the list of its arguments.
    pub(crate) fn ellipsis(self) -> &'static str {
        match (self.is_variadic(), self.inputs()) {
            (false, _) => "",
            (true, []) => "...",
            (true, _) => ", ...",
        }
    }
}

/// A type that only one target knows: `!llvm.target<"spirv.Image", f32, 1>`.
#[ty(dialect = Llvm, custom_syntax)]
pub struct TargetType {
    name: StringAttr,
    types: Vec<Type>,
    numbers: Vec<i64>,
}

impl ParamSyntax for TargetType {
    fn parse(p: &mut Parser) -> Result<Self> {
        p.expect("<")?;
        let (name, mut types, mut numbers) = (p.string()?, Vec::new(), Vec::new());
        while p.eat(",") {
            match p.optional_integer::<u32>()? {
                Some(number) => numbers.push(number.into()),
                None if numbers.is_empty() => types.push(parse_nested(p)?),
                None => return Err(p.expected("an integer")),
            }
        }
        p.expect(">")?;
        Ok(Self::new(name, &types, &numbers))
    }

    fn print(self, p: &mut Printer) {
        p.text("<");
        p.string(self.name());
        for &ty in self.types() {
            p.text(", ");
            p.ty(ty);
        }
        self.numbers().iter().for_each(|number| write!(p, ", {number}"));
        p.text(">");
    }
}

/// A pair of doubles, the `long double` of PowerPC.
#[ty(dialect = Llvm, name = "ppc_fp128")]
pub struct PpcFp128Type;

/// A tile register of x86.
#[ty(dialect = Llvm, name = "x86_amx")]
pub struct X86AmxType;

type MakeType = fn() -> Type;

/// The types that are written as just a keyword.
const PLAIN: [(&str, MakeType); 7] = [
    ("ptr", ptr),
    ("void", || VoidType::new().into()),
    ("token", || TokenType::new().into()),
    ("label", || LabelType::new().into()),
    ("metadata", || MetadataType::new().into()),
    ("ppc_fp128", || PpcFp128Type::new().into()),
    ("x86_amx", || X86AmxType::new().into()),
];

/// The kinds whose keyword is followed by `<..>`.
const WITH_BODY: [(&str, Option<&TypeDef>); 5] = [
    ("ptr", PointerType::KIND),
    ("struct", StructType::KIND),
    ("array", ArrayType::KIND),
    ("func", FuncType::KIND),
    ("target", TargetType::KIND),
];

/// The name of the kind of `ty`, if that is of this dialect.
pub(crate) fn keyword_of(ty: Type) -> Option<&'static str> {
    let with_body = WITH_BODY.iter().find(|it| it.1 == Some(ty.def())).map(|it| it.0);
    with_body.or_else(|| Some(PLAIN.iter().find(|it| it.1() == ty)?.0))
}

fn parse_nested(p: &mut Parser) -> Result<Type> {
    let start = p.position();
    let keyword = p.optional_keyword().unwrap_or_default();
    if let Some(&(_, kind)) = WITH_BODY.iter().find(|it| it.0 == keyword && p.peek("<")) {
        return p.stripped_ty(kind);
    }
    if let Some((_, make)) = PLAIN.iter().find(|it| it.0 == keyword) {
        return Ok(make());
    }
    p.reset(start);
    p.ty()
}

/// Reads the type of an element, a field or an argument.
fn parse_member(p: &mut Parser) -> Result<Type> {
    let start = p.position();
    match parse_nested(p)? {
        ty if ty.is::<VoidType>() || ty.is::<FuncType>() => {
            Err(p.error_at(start, format_args!("no value has the type {ty}")))
        }
        ty => Ok(ty),
    }
}

fn print_nested(p: &mut Printer, ty: Type) {
    let Some(keyword) = keyword_of(ty) else { return p.ty(ty) };
    p.text(keyword);
    if PLAIN.iter().all(|it| it.1() != ty) {
        p.stripped_ty(ty);
    }
}
