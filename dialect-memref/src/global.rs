//! Buffers that last as long as the program.

use ir_core::eval::{Data, unsupported};
use ir_core::prelude::*;
use ir_core::{DenseResourceAttr, OpaqueAttr, SparseElementsAttr};

use crate::{Alignment, new_buffer};

/// Defines a named buffer, or declares one that is defined elsewhere.
#[op(
    dialect = crate::MemRefDialect,
    format = "($sym_visibility^)? (`constant` $constant^)? $sym_name `:` \
              custom<TypeAndInitialValue>($ty, $initial_value) attr-dict",
    traits(Symbol),
    verify = Global::verify_initial_value,
)]
pub struct Global {
    #[attr]
    sym_name: SymbolName,
    #[attr]
    sym_visibility: Option<String>,
    #[attr(name = "type")]
    ty: TypeOf<StaticShape<MemRef>>,
    /// Its elements; `unit` if it starts without any, and absent if it is defined elsewhere.
    #[attr]
    initial_value: Option<Attr>,
    /// Whether it is never written.
    #[attr]
    constant: Unit,
    #[attr]
    alignment: Option<Alignment>,
}

impl Global {
    /// The elements that it always has, if it is constant and defined here.
    pub fn constant_value(self, ir: &Ir) -> Option<Attr> {
        self.initial_value(ir).filter(|value| self.constant(ir) && !value.is::<Unit>())
    }

    /// Its buffer when the program starts, where `value` is its initial value.
    fn initial_buffer(self, ir: &Ir, value: Attr) -> Result<Datum> {
        let ty = self.ty(ir);
        let new = || new_buffer(*ty, ty.shape(), &[]);
        let buffer = match Datum::of_constant(value, ir.context())? {
            // The weights of a network are not copied.
            Datum::Shaped(all)
                if self.constant(ir) && ty.has_identity_layout() && !all.is_splat() =>
            {
                all
            }
            Datum::Shaped(all) => {
                new().and_then(|buffer| buffer.copy_from(&all).map(|()| buffer))?
            }
            _ => new()?,
        };
        buffer.into_datum(*ty)
    }

    fn verify_initial_value(self, ir: &Ir) -> Result {
        let Some(value) = self.initial_value(ir).filter(|value| !value.is::<Unit>()) else {
            return Ok(());
        };
        let Some(found) = elements_type(value) else {
            bail!("`initial_value` must be `unit` or elements, found {value}")
        };
        let ty = self.ty(ir);
        let fits = found.element() == ty.element() && found.shape() == Some(ty.shape());
        ensure!(fits, "`initial_value` must have the shape and elements of {ty}, found {found}");
        Ok(())
    }
}

/// The type of an attribute that holds elements. A string can have any type, and holds none.
fn elements_type(value: Attr) -> Option<ShapedType> {
    let is_builtin = value.is::<DenseElementsAttr>()
        || value.is::<SparseElementsAttr>()
        || value.is::<DenseResourceAttr>();
    value
        .ty()
        .filter(|_| is_builtin || value.is::<OpaqueAttr>() || !value.def().is_builtin())?
        .cast::<ShapedType>()
}

/// `memref<2xi8>`, which `= uninitialized` or `= dense<1>` may follow.
struct TypeAndInitialValue;

type TypeKey = AttrField<TypeOf<StaticShape<MemRef>>>;

impl TypeAndInitialValue {
    fn parse(p: &mut OpParser, ty: TypeKey, value: AttrField<Attr>) -> Result {
        let memref = p.ty_of::<StaticShape<MemRef>>()?;
        p.set_attr(ty, memref);
        if !p.eat("=") {
            return Ok(());
        }
        let initial = match p.eat("uninitialized") {
            true => UnitAttr::new().into(),
            false => Self::parse_elements(p, memref)?,
        };
        p.set_attr(value, initial);
        Ok(())
    }

    fn parse_elements(p: &mut OpParser, memref: MemRefType) -> Result<Attr> {
        let start = p.position();
        let tensor =
            p.locate(start, RankedTensorType::try_new(memref.shape(), memref.element()))?;
        match p.attr_with_type(tensor)? {
            elements if elements_type(elements).is_some() => Ok(elements),
            other => Err(p.error_at(
                start,
                format_args!("expected `uninitialized` or elements, found {other}"),
            )),
        }
    }

    fn print(p: &mut OpPrinter, ty: TypeKey, value: AttrField<Attr>) {
        let (op, ir) = (p.op(), p.ir());
        p.ty(*ty.value(op, ir));
        let Some(initial) = value.optional(op, ir) else { return };
        p.text(" = ");
        if initial.is::<Unit>() { p.text("uninitialized") } else { p.attr_without_type(initial) }
    }
}

/// Gives the buffer of a [`Global`].
#[op(
    dialect = crate::MemRefDialect,
    format = "$name `:` type($result) attr-dict",
    traits(Pure),
    verify = GetGlobal::verify_symbol,
)]
pub struct GetGlobal {
    #[attr]
    name: FlatSymbolRef,
    #[result]
    result: StaticShape<MemRef>,
}

impl GetGlobal {
    /// The global that it names.
    pub fn global(self, ir: &Ir) -> Option<Global> {
        self.resolve_symbol(ir, self.name(ir))?.cast(ir)
    }

    fn verify_symbol(self, ir: &Ir) -> Result {
        let name = SymbolRefAttr::new(self.name(ir));
        let Some(global) = self.global(ir) else {
            bail!("names {name}, which is no `memref.global`")
        };
        let (wanted, found) = (global.ty(ir), self.result_type(ir));
        ensure!(wanted == found, "must have the type of {name}, {wanted}, found {found}");
        Ok(())
    }
}

#[model]
impl Execute for GetGlobal {
    fn execute(&self, machine: &mut Machine<'_>) -> Result {
        let ir = machine.ir();
        let defined = self.global(ir).and_then(|it| Some((it, it.initial_value(ir)?)));
        let Some((global, value)) = defined else {
            return Err(unsupported(format_args!(
                "@{} is defined elsewhere",
                self.name(ir).as_str()
            )));
        };
        let buffer =
            machine.global(*global, global.constant(ir), || global.initial_buffer(ir, value))?;
        machine.set(self.result(ir), buffer)
    }
}
