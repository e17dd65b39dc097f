//! `llvm.func`.

use ir_core::prelude::*;

use crate::syntax::{
    parameter_attrs, parse_keyword, parse_parameter, parse_result, print_keyword, print_parameter,
    print_result, set_parameter_attrs, variadic_list,
};
use crate::{CConv, FuncType, Linkage, Linked, ParameterAttrs, is_llvm_type};

/// What a function asks of the optimizer and the code generator. These are LLVM's function attributes.
#[family]
pub struct FunctionHints {
    #[attr]
    always_inline: Unit,
    #[attr]
    inline_hint: Unit,
    #[attr]
    no_inline: Unit,
    #[attr]
    convergent: Unit,
    #[attr]
    no_unwind: Unit,
    #[attr]
    will_return: Unit,
    #[attr]
    memory_effects: Option<Attr>,
}

/// A named function. Without a body it declares one that is defined elsewhere.
#[op(
    family = Linked,
    name = "func",
    custom_syntax,
    traits(AffineScope, AutomaticAllocationScope),
    verify = Function::check,
)]
pub struct Function {
    #[attr]
    function_type: TypeOf<FuncType>,
    #[attr(default = Linkage::External)]
    linkage: Linkage,
    #[attr]
    sym_visibility: Option<StringAttr>,
    #[attr(name = "CConv", default = CConv::C)]
    cconv: CConv,
    /// The function that the unwinder asks what the landing pads here catch.
    #[attr]
    personality: Option<FlatSymbolRef>,
    /// Further attributes for LLVM, each a name or a pair of a name and a value.
    #[attr]
    passthrough: Option<ArrayAttr>,
    #[family]
    parameters: ParameterAttrs,
    #[family]
    hints: FunctionHints,
    #[family]
    target: crate::TargetHints,
    #[region]
    body: Option<Region>,
}

impl Function {
    fn check(self, ir: &Ir) -> Result {
        let (ty, linkage) = (self.function_type(ir), self.linkage(ir));
        ensure!(is_llvm_type(*ty), "can take and return only types of LLVM, found {ty}");
        let is_valid = match linkage {
            Linkage::External | Linkage::ExternWeak => true,
            Linkage::Common => false,
            _ => !self.body(ir).is_empty(ir),
        };
        ensure!(is_valid, "cannot have the linkage `{}`", crate::syntax::keyword(linkage));
        ensure!(
            !(self.no_inline(ir) && self.always_inline(ir)),
            "cannot be both `no_inline` and `always_inline`"
        );
        Ok(())
    }
}

#[model]
impl FunctionLike for Function {
    fn signature(&self, ir: &Ir) -> FunctionType {
        self.function_type(ir).signature()
    }

    fn set_signature(&self, ir: &mut Ir, signature: FunctionType) {
        let ty = FuncType::of(signature.inputs(), signature.results().first().copied());
        let is_variadic = self.function_type(ir).is_variadic();
        self.set_function_type(ir, if is_variadic { ty.variadic() } else { ty });
    }

    fn may_declare_public(&self) -> bool {
        true
    }
}

impl OpSyntax for Function {
    fn parse(p: &mut OpParser) -> Result {
        parse_keyword(p, Self::LINKAGE);
        parse_keyword(p, Self::VISIBILITY);
        parse_keyword(p, Self::UNNAMED_ADDR);
        parse_keyword(p, Self::CCONV);
        let name = p.symbol_name()?;
        p.set_attr(Self::SYM_NAME, name);

        let mut arguments = Vec::new();
        let start = p.position();
        let (inputs, is_variadic) = variadic_list(p, |p| {
            if !p.peek("%") {
                return parse_parameter(p);
            }
            let argument = p.argument_with_attrs()?;
            arguments.push(argument.clone());
            Ok((argument.ty, argument.attrs))
        })?;
        if !arguments.is_empty() && arguments.len() != inputs.len() {
            return Err(p.error_at(start, "either all arguments have names, or none"));
        }
        let inputs = set_parameter_attrs(p, "arg_attrs", &inputs);
        let ty = FuncType::of(&inputs, if p.eat("->") { parse_result(p)? } else { None });
        p.set_attr(Self::FUNCTION_TYPE, if is_variadic { ty.variadic() } else { ty });

        if p.eat("vscale_range") {
            let start = p.position();
            let [min, max] = p.list("(", ")", |p| p.integer::<i32>())?[..] else {
                return Err(p.error_at(start, "expected the least and the greatest `vscale`"));
            };
            p.set_attr(Self::VSCALE_RANGE, crate::VScaleRange::of(min, max));
        }
        Linked::parse_comdat(p)?;
        p.attr_dict_with_keyword()?;
        if p.peek("{") {
            p.set_entry_arguments(arguments);
            p.region(Self::BODY)?;
        }
        Ok(())
    }

    fn print(self, p: &mut OpPrinter) {
        let ir = p.ir();
        print_keyword(p, self.linkage(ir));
        print_keyword(p, self.visibility(ir));
        print_keyword::<crate::UnnamedAddr>(p, self.unnamed_addr(ir));
        print_keyword(p, self.cconv(ir));
        p.text(" ");
        p.symbol_name(self.sym_name(ir));

        let (ty, body) = (self.function_type(ir), self.body(ir));
        p.text("(");
        p.commas(ty.inputs().iter().enumerate(), |p, (index, &ty)| {
            let attrs = parameter_attrs(*self, ir, "arg_attrs", index);
            match body.arguments(ir).get(index) {
                Some(&argument) => p.argument(argument, attrs),
                None => print_parameter(p, ty, attrs),
            }
        });
        p.text(ty.ellipsis());
        p.text(")");
        ty.returned().into_iter().for_each(|result| print_result(p, result));

        if let Some(range) = self.vscale_range(ir) {
            write!(p, " vscale_range({}, {})", range.min().value(), range.max().value());
        }
        Linked::print_comdat(p, self.comdat(ir));
        p.attr_dict_with_keyword(&[
            "CConv",
            "arg_attrs",
            "comdat",
            "function_type",
            "linkage",
            "res_attrs",
            "sym_name",
            "unnamed_addr",
            "visibility_",
            "vscale_range",
        ]);
        if !body.is_empty(ir) {
            p.text(" ");
            p.omit_entry_arguments();
            p.region(body);
        }
    }
}
