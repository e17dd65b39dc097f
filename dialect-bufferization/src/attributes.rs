//! The attributes that this dialect puts on other dialects' ops and on arguments.

use ir_core::hooks::VerifyAttributes;
use ir_core::prelude::*;
use ir_core::{Effect, EffectKind, StridedLayoutAttr};

use crate::Bufferization;

/// On a function's argument: whether the function may write to its buffer.
pub const WRITABLE: &str = "bufferization.writable";
/// On an argument of an external function: `"none"`, `"read"`, `"write"` or `"read-write"`.
pub const ACCESS: &str = "bufferization.access";
/// On a function's argument: the layout of its buffer.
pub const BUFFER_LAYOUT: &str = "bufferization.buffer_layout";
/// On an allocation or a deallocation: the program frees this buffer itself.
pub const MANUAL_DEALLOCATION: &str = "bufferization.manual_deallocation";
/// On a function's result: the index of the argument that it always is. The caller goes on owning that
/// one buffer, so deallocation does not copy it.
pub const RETURNS_ARGUMENT: &str = "bufferization.returns_argument";

/// The value of the attribute `name` in a list of an argument's or a result's attributes.
pub(crate) fn find(attrs: &[NamedAttr], name: &str) -> Option<Attr> {
    attrs.iter().find(|attr| attr.name.as_bytes() == name.as_bytes()).map(|attr| attr.value)
}

/// The argument that the result at `index` is declared to be.
pub(crate) fn returned_argument(
    function: &dyn FunctionLike,
    index: usize,
    ir: &Ir,
) -> Option<usize> {
    find(function.result_attrs(ir, index), RETURNS_ARGUMENT)?.cast::<i64>()?.try_into().ok()
}

#[model]
impl VerifyAttributes for Bufferization {
    fn on_op(&self, op: Op, ir: &Ir, attr: NamedAttr) -> Result {
        let name = attr.name;
        ensure!(
            name.as_bytes() == MANUAL_DEALLOCATION.as_bytes(),
            "cannot have the attribute {name}"
        );
        let manages = |it: &Effect| matches!(it.kind, EffectKind::Allocate | EffectKind::Free);
        let effects = op.own_effects(ir).unwrap_or_default();
        ensure!(effects.iter().any(manages), "neither allocates nor frees, so cannot have {name}");
        Ok(())
    }

    fn on_argument(&self, op: Op, ir: &Ir, _: usize, attr: NamedAttr) -> Result {
        let NamedAttr { name, value } = attr;
        match str::from_utf8(name.as_bytes()).unwrap_or_default() {
            WRITABLE => {
                ensure!(value.is::<bool>(), "{name} must be `true` or `false`, found {value}");
                let has_body = op.regions(ir).iter().any(|region| !region.is_empty(ir));
                ensure!(has_body, "has no body, so its arguments cannot have {name}");
            }
            ACCESS => {
                let word = value.cast::<StringAttr>().map(StringAttr::as_bytes);
                ensure!(
                    matches!(word, Some(b"none" | b"read" | b"write" | b"read-write")),
                    "{name} must be \"none\", \"read\", \"write\" or \"read-write\", found {value}"
                );
            }
            BUFFER_LAYOUT => ensure!(
                value.is::<AffineMap>() || value.is::<StridedLayoutAttr>(),
                "{name} must be an affine map or `strided<..>`, found {value}"
            ),
            _ => bail!("cannot have the attribute {name} on an argument"),
        }
        Ok(())
    }

    fn on_result(&self, op: Op, ir: &Ir, index: usize, attr: NamedAttr) -> Result {
        let NamedAttr { name, value } = attr;
        if name.as_bytes() == RETURNS_ARGUMENT.as_bytes()
            && let Some(function) = op.interface::<dyn FunctionLike>(ir)
        {
            let inputs = function.signature(ir).inputs();
            let argument = returned_argument(&*function, index, ir).and_then(|it| inputs.get(it));
            ensure!(
                argument.is_some_and(|it| it.is_memref()),
                "{name} must be the index of a memref argument, found {value}"
            );
        }
        Ok(())
    }
}
