//! Global variables, and the addresses of symbols.

use ir_core::prelude::*;

use crate::constant::check_constant;
use crate::memory::check_alignment;
use crate::syntax::{keyword, parse_keyword, print_keyword};
use crate::{ArrayType, Function, Linkage, Llvm, LlvmType, PointerType, Return};

/// A function or a global: what the linker sees.
#[family(
    dialect = crate::Llvm,
    traits(Symbol, IsolatedFromAbove),
    verify = |op, ir| check_alignment(op.alignment(ir)),
    on_build = Linked::complete,
)]
pub struct Linked {
    #[attr]
    sym_name: SymbolName,
    #[attr(name = "visibility_", default = crate::Visibility::Default)]
    visibility: crate::Visibility,
    #[attr]
    unnamed_addr: Option<crate::UnnamedAddr>,
    /// Whether it is defined in the same executable or shared library.
    #[attr]
    dso_local: Unit,
    #[attr]
    alignment: Option<i64>,
    #[attr]
    section: Option<StringAttr>,
    /// The group of symbols that the linker keeps or drops together.
    #[attr]
    comdat: Option<SymbolRefAttr>,
}

impl Linked {
    /// The parser always stores `unnamed_addr`, so a builder does too.
    fn complete(self, ir: &mut Ir) -> Result {
        let kind = self.unnamed_addr(ir).unwrap_or(crate::UnnamedAddr::None);
        self.set_unnamed_addr(ir, Some(kind));
        Ok(())
    }

    pub(crate) fn parse_comdat(p: &mut OpParser) -> Result {
        if !p.eat("comdat") {
            return Ok(());
        }
        p.expect("(")?;
        let name = p.attr_of::<SymbolRefAttr>()?;
        p.set_attr(Self::COMDAT, name);
        p.expect(")")
    }

    pub(crate) fn print_comdat(p: &mut OpPrinter, comdat: Option<SymbolRefAttr>) {
        comdat.into_iter().for_each(|name| write!(p, " comdat({name})"));
    }
}

/// A variable that lasts as long as the program. It starts as `value`, or as what its region returns.
/// With neither it is defined elsewhere if its linkage is external, and else starts as `undef`.
#[op(family = Linked, name = "mlir.global", custom_syntax, verify = Global::check)]
pub struct Global {
    #[attr]
    global_type: TypeOf<LlvmType>,
    #[attr]
    linkage: Linkage,
    #[attr]
    value: Option<Attr>,
    /// Whether it is never written.
    #[attr]
    constant: Unit,
    #[attr(name = "thread_local_")]
    thread_local: Unit,
    /// Whether something outside the program may change it before the program starts.
    #[attr]
    externally_initialized: Unit,
    #[attr(default = 0)]
    addr_space: NonNegative<i32>,
    #[attr]
    dbg_exprs: Option<ArrayAttr>,
    #[attr]
    target_specific_attrs: Option<ArrayAttr>,
    #[region(single_block, no_arguments, terminator = Return)]
    initializer: Option<Region>,
}

impl Global {
    /// The value that its region returns, if it has one.
    pub fn computed_value(self, ir: &Ir) -> Option<Value> {
        self.initializer(ir).entry(ir)?.last_op(ir)?.operands(ir).first().copied()
    }

    /// Whether it is defined in another module.
    pub fn is_declaration(self, ir: &Ir) -> bool {
        matches!(self.linkage(ir), Linkage::External | Linkage::ExternWeak)
            && self.value(ir).is_none()
            && self.initializer(ir).is_empty(ir)
    }

    fn check(self, ir: &Ir) -> Result {
        let ty = self.global_type(ir);
        let is_appending = self.linkage(ir) == Linkage::Appending;
        ensure!(
            !is_appending || ty.is::<ArrayType>(),
            "is `appending`, so must be an array, found {ty}"
        );
        let Some(block) = self.initializer(ir).entry(ir) else {
            return self.value(ir).map_or(Ok(()), |value| check_constant(value, ty));
        };
        ensure!(self.value(ir).is_none(), "cannot have both a `value` and a region");
        let is_returned = self.computed_value(ir).is_some_and(|it| it.ty(ir) == ty);
        ensure!(is_returned, "its region must return a value of type {ty}");
        match block
            .ops(ir)
            .find(|op| op.def(ir).is_registered() && !op.has_trait::<NoMemoryEffect>(ir))
        {
            Some(op) => Err(op.error(ir, "has effects, so cannot compute the value of a global")),
            None => Ok(()),
        }
    }
}

impl OpSyntax for Global {
    fn parse(p: &mut OpParser) -> Result {
        parse_keyword(p, Self::LINKAGE);
        parse_keyword(p, Self::VISIBILITY);
        let is_thread_local = p.eat("thread_local");
        p.set_attr(Self::THREAD_LOCAL, is_thread_local);
        parse_keyword(p, Self::UNNAMED_ADDR);
        let is_constant = p.eat("constant");
        p.set_attr(Self::CONSTANT, is_constant);
        let name = p.symbol_name()?;
        p.set_attr(Self::SYM_NAME, name);
        p.expect("(")?;
        let value = if p.peek(")") { None } else { Some(p.attr()?) };
        value.into_iter().for_each(|value| p.set_attr(Self::VALUE, value));
        p.expect(")")?;
        Linked::parse_comdat(p)?;
        p.attr_dict()?;

        let ty = match value.and_then(Attr::cast::<StringAttr>) {
            Some(text) if !p.peek(":") => *ArrayType::new(Type::i8(), text.as_bytes().len() as u64),
            _ => p.colon_type()?,
        };
        p.set_attr(Self::GLOBAL_TYPE, ty);
        if p.peek("{") { p.region(Self::INITIALIZER) } else { Ok(()) }
    }

    fn print(self, p: &mut OpPrinter) {
        let ir = p.ir();
        write!(p, " {}", keyword(self.linkage(ir)));
        print_keyword(p, self.visibility(ir));
        p.text(if self.thread_local(ir) { " thread_local" } else { "" });
        print_keyword::<crate::UnnamedAddr>(p, self.unnamed_addr(ir));
        p.text(if self.constant(ir) { " constant " } else { " " });
        p.symbol_name(self.sym_name(ir));
        p.text("(");
        self.value(ir).into_iter().for_each(|value| p.attr(value));
        p.text(")");
        Linked::print_comdat(p, self.comdat(ir));
        p.attr_dict(&[
            "comdat",
            "constant",
            "global_type",
            "linkage",
            "sym_name",
            "thread_local_",
            "unnamed_addr",
            "value",
            "visibility_",
        ]);
        if !self.value(ir).is_some_and(Attr::is::<StringAttr>) {
            p.text(" : ");
            p.ty(self.global_type(ir));
        }
        if !self.initializer(ir).is_empty(ir) {
            p.text(" ");
            p.region(self.initializer(ir));
        }
    }
}

/// The address of a global or a function.
#[op(
    dialect = Llvm,
    name = "mlir.addressof",
    format = "$global_name attr-dict `:` qualified(type($result))",
    traits(Pure),
    verify = AddressOf::check,
)]
pub struct AddressOf {
    #[attr]
    global_name: FlatSymbolRef,
    #[result]
    result: PointerType,
}

impl AddressOf {
    /// The op that it names.
    pub fn target(self, ir: &Ir) -> Option<Op> {
        self.resolve_symbol(ir, self.global_name(ir))
    }

    fn check(self, ir: &Ir) -> Result {
        let (name, target) = (SymbolRefAttr::new(self.global_name(ir)), self.target(ir));
        let is_known = |op: Op| op.cast::<Linked>(ir).is_some() || !op.def(ir).is_registered();
        ensure!(
            target.is_some_and(is_known),
            "names {name}, which is no `llvm.mlir.global` or `llvm.func`"
        );
        if let Some(global) = target.and_then(|op| op.cast::<Global>(ir)) {
            let space = global.addr_space(ir).cast_unsigned();
            ensure!(
                self.result_type(ir).address_space() == space,
                "must point into address space {space}, where {name} is"
            );
        }
        Ok(())
    }
}

/// A list of functions that run around `main`, in the order of their priorities.
#[family(dialect = crate::Llvm, verify = Structors::check)]
pub struct Structors {
    #[attr]
    priorities: Array<i32>,
    /// For each function, `#llvm.zero` or a symbol without which it does not run.
    #[attr]
    data: ArrayAttr,
}

/// The functions that run before `main`.
#[op(
    family = Structors,
    name = "mlir.global_ctors",
    format = "`ctors` `=` $ctors `,` `priorities` `=` $priorities `,` `data` `=` $data attr-dict",
)]
pub struct GlobalCtors {
    #[attr]
    ctors: Array<FlatSymbolRef>,
}

/// The functions that run after `main`.
#[op(
    family = Structors,
    name = "mlir.global_dtors",
    format = "`dtors` `=` $dtors `,` `priorities` `=` $priorities `,` `data` `=` $data attr-dict",
)]
pub struct GlobalDtors {
    #[attr]
    dtors: Array<FlatSymbolRef>,
}

impl Structors {
    /// The names of its functions.
    pub fn functions(self, ir: &Ir) -> List<FlatSymbolRef> {
        let ctors = self.op().cast::<GlobalCtors>(ir).map(|op| op.ctors(ir));
        ctors.or_else(|| Some(self.op().cast::<GlobalDtors>(ir)?.dtors(ir))).unwrap_or_default()
    }

    fn check(self, ir: &Ir) -> Result {
        let functions = self.functions(ir);
        let lengths = [self.priorities(ir).len(), self.data(ir).len()];
        ensure!(lengths == [functions.len(); 2], "needs a priority and data for each function");
        for name in functions.iter() {
            let is_function = self.resolve_symbol(ir, name).is_some_and(|op| op.is::<Function>(ir));
            ensure!(is_function, "names {}, which is no `llvm.func`", SymbolRefAttr::new(name));
        }
        self.data(ir).iter().try_for_each(|data| check_constant(data, crate::ptr()))
    }
}
