//! Calls of functions, of intrinsics and of inline assembly.

use std::ops::Range;

use ir_core::prelude::*;
use ir_core::{OpDef, ValueName};

use crate::syntax::{
    parameter_attrs, parse_keyword, parse_parameter, parse_result, parse_typed_values,
    print_keyword, print_parameter, print_result, print_typed_values, set_parameter_attrs,
};
use crate::{
    AliasHints, FastMath, FastMathFlags, FuncType, Function, FunctionHints, Llvm, LlvmType,
    ParameterAttrs, PointerType, TailCallKind,
};

/// Tagged lists of values, which a call hands to the optimizer and not to its callee.
#[family(verify = Bundles::check)]
pub struct Bundles {
    #[operand(segments = "op_bundle_sizes")]
    op_bundle_operands: Vec<Vec<crate::LlvmType>>,
    #[attr]
    op_bundle_tags: Option<Array<StringAttr>>,
}

impl Bundles {
    /// Each tag with its values.
    pub fn tagged(self, ir: &Ir) -> impl Iterator<Item = (StringAttr, &[Value])> {
        self.op_bundle_tags(ir).unwrap_or_default().iter().zip(self.op_bundle_operands(ir))
    }

    fn check(self, ir: &Ir) -> Result {
        let (lists, tags) =
            (self.op_bundle_operands(ir).len(), self.op_bundle_tags(ir).map_or(0, List::len));
        ensure!(lists == tags, "needs a tag for each of its {lists} bundles, found {tags}");
        Ok(())
    }
}

/// `["align"(%p, %n : !llvm.ptr, i64)]`, or nothing.
pub(crate) struct BundleList;

impl BundleList {
    pub(crate) fn parse(p: &mut OpParser, operands: OperandField) -> Result {
        let (mut tags, mut types, mut lists) = (Vec::new(), Vec::new(), Vec::new());
        if p.peek("[") {
            lists = p.list("[", "]", |p| {
                tags.push(p.string()?);
                p.expect("(")?;
                let values = parse_typed_values(p, &mut types)?;
                p.expect(")").map(|()| values)
            })?;
        }
        p.set_operand_groups(operands, &lists);
        p.set_types(operands, &types);
        if !tags.is_empty() {
            p.set_named_attr("op_bundle_tags", ArrayAttr::from_iter(tags));
        }
        Ok(())
    }

    pub(crate) fn print(p: &mut OpPrinter, bundles: Bundles) {
        let ir = p.ir();
        if bundles.tagged(ir).next().is_none() {
            return;
        }
        p.text(" [");
        p.commas(bundles.tagged(ir), |p, (tag, values)| {
            p.string(tag);
            print_typed_values(p, values);
        });
        p.text("]");
    }
}

/// A call of the function named `callee`, or else of the one whose address is the first operand.
#[family(dialect = crate::Llvm, verify = CallSite::check)]
pub struct CallSite {
    #[attr]
    callee: Option<FlatSymbolRef>,
    #[operand]
    callee_operands: Vec<crate::LlvmType>,
    /// The type of the callee, if that is variadic.
    #[attr]
    var_callee_type: Option<TypeOf<crate::FuncType>>,
    #[attr(name = "CConv", default = crate::CConv::C)]
    cconv: crate::CConv,
    #[family]
    parameters: ParameterAttrs,
    #[result]
    result: Option<crate::LlvmType>,
}

impl CallSite {
    /// The address that it calls, unless it names its callee.
    pub fn address(self, ir: &Ir) -> Option<Value> {
        if self.callee(ir).is_some() { None } else { self.callee_operands(ir).first().copied() }
    }

    /// The values that the callee gets.
    pub fn arguments(self, ir: &Ir) -> &[Value] {
        &self.callee_operands(ir)[usize::from(self.address(ir).is_some())..]
    }

    /// The type of the function that it calls.
    pub fn callee_type(self, ir: &Ir) -> FuncType {
        self.var_callee_type(ir).unwrap_or_else(|| {
            let inputs: Vec<Type> = self.arguments(ir).iter().map(|it| it.ty(ir)).collect();
            FuncType::of(&inputs, self.result(ir).map(|it| it.ty(ir)))
        })
    }

    fn check(self, ir: &Ir) -> Result {
        let has_address = self.address(ir).is_some_and(|it| it.ty(ir).is::<PointerType>());
        ensure!(
            has_address || self.callee(ir).is_some(),
            "needs a `callee`, or a pointer as its first operand"
        );
        let counts = [
            (self.arg_attrs(ir), self.arguments(ir).len()),
            (self.res_attrs(ir), self.results(ir).len()),
        ];
        ensure!(
            counts.iter().all(|&(attrs, count)| attrs.is_none_or(|it| it.len() == count)),
            "`arg_attrs` and `res_attrs` need one dictionary for each argument and result"
        );
        if let Some(ty) = self.var_callee_type(ir) {
            let fixed = self.arguments(ir).iter().take(ty.inputs().len()).map(|it| it.ty(ir));
            let fits =
                fixed.eq(ty.inputs().iter().copied()) && self.result_types(ir).eq(ty.returned());
            ensure!(
                ty.is_variadic() && fits,
                "`vararg` must be a variadic type that fits the call, found {ty}"
            );
        }
        let callee =
            self.callee(ir).and_then(|name| self.resolve_symbol(ir, name)?.cast::<Function>(ir));
        match callee.map(|it| it.function_type(ir)) {
            Some(ty) if self.var_callee_type(ir) == Some(ty) => Ok(()),
            Some(ty) if ty.is_variadic() => {
                bail!("calls a variadic function, so needs `vararg({ty})`")
            }
            Some(ty) if self.var_callee_type(ir).is_some() => {
                bail!("has `vararg`, but calls a {ty}")
            }
            _ => Ok(()),
        }
    }

    /// Reads `@f(%a, %b)` or `%address(%a, %b)`, and tells whether there is an address.
    pub(crate) fn parse_callee(p: &mut OpParser) -> Result<bool> {
        let name = p.optional_symbol_name()?;
        let mut operands: Vec<ValueName> = Vec::new();
        match name {
            Some(name) => p.set_attr(Self::CALLEE, name),
            None => operands.push(p.operand()?),
        }
        operands.extend(p.list("(", ")", OpParser::operand)?);
        p.set_operands(Self::CALLEE_OPERANDS, &operands);
        Ok(name.is_none())
    }

    /// Reads `vararg(..) [bundles] {attributes} : !llvm.ptr, (i32) -> i32`.
    pub(crate) fn parse_rest(p: &mut OpParser, has_address: bool, bundles: OperandField) -> Result {
        if p.eat("vararg") {
            p.expect("(")?;
            let ty = p.ty_of::<FuncType>()?;
            p.set_attr(Self::VAR_CALLEE_TYPE, ty);
            p.expect(")")?;
        }
        BundleList::parse(p, bundles)?;
        p.attr_dict()?;
        p.expect(":")?;
        let mut types = Vec::new();
        if has_address {
            types.push(p.ty()?);
            p.expect(",")?;
        }
        parse_signature(p, types, Self::CALLEE_OPERANDS)
    }

    pub(crate) fn print_callee(self, p: &mut OpPrinter) {
        let ir = p.ir();
        p.text(" ");
        self.callee(ir).into_iter().for_each(|name| p.symbol_name(name));
        p.values(self.address(ir).as_slice());
        p.text("(");
        p.values(self.arguments(ir));
        p.text(")");
    }

    pub(crate) fn print_rest(self, p: &mut OpPrinter, bundles: Bundles) {
        let ir = p.ir();
        if let Some(ty) = self.var_callee_type(ir) {
            p.text(" vararg(");
            p.ty(ty);
            p.text(")");
        }
        print_bundles_and_attrs(p, bundles);
        if let Some(address) = self.address(ir) {
            p.ty(address.ty(ir));
            p.text(", ");
        }
        print_signature(p, self.arguments(ir));
    }
}

#[model]
impl CallLike for CallSite {
    fn target(&self, ir: &Ir) -> Callee {
        match self.callee(ir) {
            Some(name) => Callee::Symbol(name.into()),
            None => Callee::Value(self.callee_operands(ir)[0]),
        }
    }

    /// The further arguments of a variadic function are not among these.
    fn argument_range(&self, ir: &Ir) -> Range<usize> {
        let (first, count) = (usize::from(self.address(ir).is_some()), self.arguments(ir).len());
        first..first + self.var_callee_type(ir).map_or(count, |ty| ty.inputs().len().min(count))
    }

    fn may_call(&self, kind: &OpDef) -> bool {
        kind == Function::DEF
    }
}

/// Reads `(i32 {attributes}) -> i32`. The operands have these types after those in `types`.
fn parse_signature(p: &mut OpParser, mut types: Vec<Type>, operands: OperandField) -> Result {
    let inputs = p.list("(", ")", parse_parameter)?;
    types.extend(set_parameter_attrs(p, "arg_attrs", &inputs));
    p.set_types(operands, &types);
    p.expect("->")?;
    let result = parse_result(p)?;
    p.set_types(TypeField::Results, result.as_slice());
    Ok(())
}

fn print_signature(p: &mut OpPrinter, arguments: &[Value]) {
    let (op, ir) = (p.op(), p.ir());
    p.text("(");
    p.commas(arguments.iter().enumerate(), |p, (index, value)| {
        print_parameter(p, value.ty(ir), parameter_attrs(op, ir, "arg_attrs", index));
    });
    p.text(")");
    match op.result_types(ir).next() {
        Some(ty) => print_result(p, ty),
        None => p.text(" -> ()"),
    }
}

fn print_bundles_and_attrs(p: &mut OpPrinter, bundles: Bundles) {
    const SPELLED: &[&str] = &[
        "fastmathFlags",
        "CConv",
        "TailCallKind",
        "arg_attrs",
        "callee",
        "intrin",
        "op_bundle_sizes",
        "op_bundle_tags",
        "res_attrs",
        "var_callee_type",
    ];
    BundleList::print(p, bundles);
    let ir = p.ir();
    let has_flags =
        p.op().cast::<FastMath>(ir).is_some_and(|it| it.fastmath(ir) != FastMathFlags::NONE);
    p.attr_dict(&SPELLED[usize::from(has_flags)..]);
    p.text(" : ");
}

/// Calls a function. [`Call::direct`] and [`Call::indirect`] describe one.
#[op(family = CallSite, custom_syntax)]
pub struct Call {
    #[family]
    bundles: Bundles,
    #[attr(name = "TailCallKind", default = TailCallKind::None)]
    tail_call_kind: TailCallKind,
    #[family]
    flags: FastMath,
    #[family]
    hints: FunctionHints,
    #[family]
    aliasing: AliasHints,
}

impl Call {
    /// Describes a call of the function `name`, which has the type `ty`.
    pub fn direct(name: impl Into<StringAttr>, ty: FuncType, arguments: &[Value]) -> CallBuilder {
        Self::typed(ty, arguments).callee(name.into())
    }

    /// Describes a call of the function at `address`, which has the type `ty`.
    pub fn indirect(address: Value, ty: FuncType, arguments: &[Value]) -> CallBuilder {
        Self::typed(ty, &[&[address], arguments].concat())
    }

    fn typed(ty: FuncType, operands: &[Value]) -> CallBuilder {
        let call = Self::build(operands, &[]);
        let call = if ty.is_variadic() { call.var_callee_type(ty) } else { call };
        ty.returned().into_iter().fold(call, |call, result| call.result(result))
    }

    /// It, as any call.
    pub fn site(self, ir: &Ir) -> CallSite {
        self.op().cast(ir).expect("a call is a member of its family")
    }
}

impl OpSyntax for Call {
    fn parse(p: &mut OpParser) -> Result {
        parse_keyword(p, Self::CCONV);
        parse_keyword(p, Self::TAIL_CALL_KIND);
        let has_address = CallSite::parse_callee(p)?;
        CallSite::parse_rest(p, has_address, Self::OP_BUNDLE_OPERANDS)
    }

    fn print(self, p: &mut OpPrinter) {
        let ir = p.ir();
        print_keyword(p, self.cconv(ir));
        print_keyword(p, self.tail_call_kind(ir));
        self.site(ir).print_callee(p);
        self.site(ir).print_rest(p, self.bundles());
    }
}

/// Calls any intrinsic function of LLVM by its name.
#[op(
    dialect = Llvm,
    custom_syntax,
    verify = |op, ir| {
        let name = op.intrin(ir);
        ensure!(name.as_bytes().starts_with(b"llvm."), "the name of an intrinsic starts with `llvm.`, found {name}");
        Ok(())
    },
)]
pub struct CallIntrinsic {
    #[attr]
    intrin: StringAttr,
    #[operand]
    arguments: Vec<LlvmType>,
    #[family]
    bundles: Bundles,
    #[family]
    flags: FastMath,
    #[family]
    parameters: ParameterAttrs,
    #[result]
    result: Option<LlvmType>,
}

impl OpSyntax for CallIntrinsic {
    fn parse(p: &mut OpParser) -> Result {
        let name = p.string()?;
        p.set_attr(Self::INTRIN, name);
        let arguments = p.list("(", ")", OpParser::operand)?;
        p.set_operands(Self::ARGUMENTS, &arguments);
        BundleList::parse(p, Self::OP_BUNDLE_OPERANDS)?;
        p.attr_dict()?;
        p.expect(":")?;
        parse_signature(p, Vec::new(), Self::ARGUMENTS)
    }

    fn print(self, p: &mut OpPrinter) {
        let ir = p.ir();
        p.text(" ");
        p.string(self.intrin(ir));
        p.text("(");
        p.values(self.arguments(ir));
        p.text(")");
        print_bundles_and_attrs(p, self.bundles());
        print_signature(p, self.arguments(ir));
    }
}

/// The syntax of x86 assembly.
#[attribute(integer = I64)]
pub enum AsmDialect {
    /// That of AT&T.
    Att,
    /// That of Intel.
    Intel,
}

/// Runs assembly code, whose operands are placed as `constraints` says.
#[op(
    dialect = Llvm,
    format = "(`has_side_effects` $has_side_effects^)? (`is_align_stack` $is_align_stack^)? \
              (`tail_call_kind` `=` $tail_call_kind^)? (`asm_dialect` `=` $asm_dialect^)? \
              (`operand_attrs` `=` $operand_attrs^)? attr-dict $asm_string `,` $constraints \
              operands `:` functional-type(operands, results)",
)]
pub struct InlineAsm {
    #[operand]
    arguments: Vec<LlvmType>,
    #[attr]
    asm_string: String,
    #[attr]
    constraints: String,
    #[attr]
    has_side_effects: Unit,
    #[attr]
    is_align_stack: Unit,
    #[attr(default = TailCallKind::None)]
    tail_call_kind: TailCallKind,
    #[attr]
    asm_dialect: Option<AsmDialect>,
    #[attr]
    operand_attrs: Option<ArrayAttr>,
    #[result]
    result: Option<LlvmType>,
}
