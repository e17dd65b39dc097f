//! Calls of functions, of intrinsics and of inline assembly.
//!
//! An intrinsic is called by its plain name and is not declared: LLVM takes its overload from the call.

use std::fmt::{self, Display, Write as _};

use ir_core::prelude::*;

use super::Exporter;
use super::body::typed;
use super::instruction::flags;
use super::text::{Identifier, Quoted, around, commas, when};
use super::types::{Ty, Types};
use crate::intr::{self, Intrinsic};
use crate::syntax::{keyword, parameter_attrs};
use crate::{
    AsmDialect, Bundles, CConv, Call, CallIntrinsic, CallSite, FunctionHints, InlineAsm,
    PointerLike, TailCallKind, VoidType,
};

pub(super) fn convention(cconv: CConv) -> impl Display {
    around(" cc ", (cconv != CConv::C).then(|| cconv.to_bits()), "")
}

pub(super) fn function_hints(hints: FunctionHints, ir: &Ir) -> impl Display + use<> {
    let words = [
        when(hints.always_inline(ir), " alwaysinline"),
        when(hints.inline_hint(ir), " inlinehint"),
        when(hints.no_inline(ir), " noinline"),
        when(hints.convergent(ir), " convergent"),
        when(hints.no_unwind(ir), " nounwind"),
        when(hints.will_return(ir), " willreturn"),
    ];
    fmt::from_fn(move |f| words.iter().try_for_each(|word| f.write_str(word)))
}

/// What LLVM knows among the attributes of an argument or a result of type `ty`, each after a space.
pub(super) fn parameter(types: &mut Types, ty: Type, attrs: &[NamedAttr]) -> Result<String> {
    let mut out = String::new();
    for attr in attrs {
        let Some(name) = attr.name.as_str().strip_prefix("llvm.") else { continue };
        let wrong = || {
            Error::new(format!("a value of type {ty} cannot have `llvm.{name} = {}`", attr.value))
        };
        let number =
            || attr.value.cast::<IntegerAttr>().and_then(IntegerAttr::to_u64).ok_or_else(wrong);
        let (text, fits) = match name {
            "noundef" | "inreg" | "returned" | "allocalign" => (name.into(), true),
            "signext" | "zeroext" => (name.into(), ty.is_integer()),
            "noalias" | "nonnull" | "readonly" | "readnone" | "writeonly" | "nofree" | "nest"
            | "allocptr" | "writable" | "dead_on_unwind" => (name.into(), ty.is::<PointerLike>()),
            "nocapture" => ("captures(none)".into(), ty.is::<PointerLike>()),
            "align" => (
                format!("align {}", number()?),
                ty.is::<PointerLike>() && number()?.is_power_of_two(),
            ),
            "alignstack" => (format!("{name}({})", number()?), number()?.is_power_of_two()),
            "dereferenceable" | "dereferenceable_or_null" if number()? > 0 => {
                (format!("{name}({})", number()?), ty.is::<PointerLike>())
            }
            "byval" | "byref" | "sret" | "inalloca" | "preallocated" | "elementtype" => {
                let pointee = types.declare(attr.value.cast::<Type>().ok_or_else(wrong)?)?;
                (format!("{name}({pointee})"), ty.is::<PointerLike>())
            }
            _ => continue,
        };
        if !fits {
            return Err(wrong());
        }
        let _ = write!(out, " {text}");
    }
    Ok(out)
}

fn verb(kind: TailCallKind) -> String {
    format!("{}call", around("", (kind != TailCallKind::None).then(|| keyword(kind)), " "))
}

/// The arguments that follow the operands of an intrinsic, and that its op has as attributes.
fn immediates(op: Op, ir: &Ir) -> Vec<String> {
    const NAMES: &[&str] = &[
        "is_int_min_poison",
        "is_zero_poison",
        "isVolatile",
        "bit",
        "pos",
        "rw",
        "hint",
        "cache",
        "lhs_rows",
        "lhs_columns",
        "rhs_columns",
        "rows",
        "columns",
    ];
    let number = |name: &&str| {
        op.def(ir).decl().attrs.iter().any(|it| it.name == *name).then(|| op.attr(ir, *name))?
    };
    let numbers = NAMES.iter().filter_map(number).filter_map(Attr::cast::<IntegerAttr>);
    let mut texts: Vec<_> =
        numbers.map(|it| format!("{} {}", Ty(it.ty()), it.value().display_unsigned())).collect();
    if (op.is::<intr::MaskedLoad>(ir) || op.is::<intr::MaskedGather>(ir))
        && op.operands(ir).len() == 2
    {
        texts.push(format!("{} poison", Ty(op.results(ir)[0].ty(ir))));
    }
    texts
}

impl Exporter<'_> {
    /// Writes `op` if it is a call of some kind.
    pub(super) fn any_call(&mut self, op: Op) -> Option<Result> {
        let ir = self.ir;
        Some(if let Some(call) = op.cast::<Call>(ir) {
            self.call(call.site(ir), &verb(call.tail_call_kind(ir)))
        } else if let Some(call) = op.cast::<CallIntrinsic>(ir) {
            Identifier::new(call.intrin(ir))
                .and_then(|name| self.intrinsic(op, name, call.arguments(ir)))
        } else if let Some(assume) = op.cast::<intr::Assume>(ir) {
            self.assume(assume)
        } else if op.is::<Intrinsic>(ir) {
            let name = op.def(ir).name().replacen("intr.va", "va_", 1).replacen("intr.", "", 1);
            self.intrinsic(op, name, op.operands(ir))
        } else {
            self.assembly(op.cast(ir)?)
        })
    }

    pub(super) fn call(&mut self, site: CallSite, verb: &str) -> Result {
        let ir = self.ir;
        write!(self.out, "{verb}{}{}", flags(*site, ir), convention(site.cconv(ir)));
        self.result(*site, site.var_callee_type(ir).map(Into::into))?;
        match site.address(ir) {
            Some(address) => {
                ensure!(
                    address.ty(ir) == crate::ptr(),
                    "can call only an address of the default address space"
                );
                write!(self.out, "{}", self.names[address]);
            }
            None => write!(self.out, "{}", around("@", site.callee(ir).map(Identifier), "")),
        }
        self.arguments(*site, site.arguments(ir), "arg_attrs", &[])
    }

    fn intrinsic(&mut self, op: Op, name: impl Display, operands: &[Value]) -> Result {
        write!(self.out, "call{}", flags(op, self.ir));
        self.result(op, None)?;
        write!(self.out, "@{name}");
        let rest = if op.is::<Intrinsic>(self.ir) { immediates(op, self.ir) } else { Vec::new() };
        self.arguments(op, operands, "arg_attrs", &rest)
    }

    /// A call of `llvm.assume` has either a condition or bundles, so an op with both needs two.
    fn assume(&mut self, op: intr::Assume) -> Result {
        write!(self.out, "call void @llvm.assume(i1 {})", self.names[op.condition(self.ir)]);
        if op.bundles().tagged(self.ir).next().is_none() {
            return Ok(());
        }
        self.out.push("\n  call void @llvm.assume");
        self.arguments(*op, &[], "arg_attrs", &["i1 true".into()])
    }

    fn assembly(&mut self, op: InlineAsm) -> Result {
        let ir = self.ir;
        self.out.push(&verb(op.tail_call_kind(ir)));
        self.result(*op, None)?;
        let string = |field: AttrField<String>| {
            field.attr(*op, ir).and_then(Attr::cast::<StringAttr>).map(Quoted)
        };
        write!(
            self.out,
            "asm{}{}{}{}{}",
            when(op.has_side_effects(ir), " sideeffect"),
            when(op.is_align_stack(ir), " alignstack"),
            when(op.asm_dialect(ir) == Some(AsmDialect::Intel), " inteldialect"),
            around(" ", string(InlineAsm::ASM_STRING), ","),
            around(" ", string(InlineAsm::CONSTRAINTS), ""),
        );
        self.arguments(*op, op.arguments(ir), "operand_attrs", &[])
    }

    /// Writes the type of the result, or the whole type of a variadic callee, between spaces.
    fn result(&mut self, op: Op, variadic: Option<Type>) -> Result {
        let ty = op.result_types(self.ir).next().unwrap_or_else(|| VoidType::new().into());
        let attrs = parameter(&mut self.types, ty, parameter_attrs(op, self.ir, "res_attrs", 0))?;
        write!(self.out, "{attrs} {} ", self.types.declare(variadic.unwrap_or(ty))?);
        Ok(())
    }

    /// Writes `(values, rest)`, and what follows the arguments of a call.
    fn arguments(&mut self, op: Op, values: &[Value], attrs: &str, rest: &[String]) -> Result {
        let Self { ir, out, names, types, .. } = self;
        let (ir, names) = (*ir, &*names);
        // The address of a masked access is its first operand, or follows the value that is written.
        let alignment =
            op.cast::<intr::Masked>(ir).map(|it| it.alignment(ir)).filter(|&it| it != 0);
        let address = usize::from(op.results(ir).is_empty());
        out.push("(");
        for (index, &value) in values.iter().enumerate() {
            let ty = value.ty(ir);
            let attrs = parameter(types, ty, parameter_attrs(op, ir, attrs, index))?;
            let alignment = around(" align ", alignment.filter(|_| index == address), "");
            write!(out, "{}{}{attrs}{alignment} {}", when(index > 0, ", "), Ty(ty), names[value]);
        }
        write!(out, "{}{}", when(!values.is_empty() && !rest.is_empty(), ", "), commas(rest));
        write!(out, "){}", around("", op.cast(ir).map(|hints| function_hints(hints, ir)), ""));

        let bundles = op.cast::<Bundles>(ir).into_iter().flat_map(|it| it.tagged(ir));
        let bundle = |(tag, values): (StringAttr, &[Value])| {
            format!("{}({})", Quoted(tag), commas(values.iter().map(|&it| typed(names, ir, it))))
        };
        let bundles: Vec<String> = bundles.map(bundle).collect();
        write!(out, "{}", around(" [ ", (!bundles.is_empty()).then(|| commas(&bundles)), " ]"));
        Ok(())
    }
}
