//! What a dialect can do at run time. Each hook is a dialect interface:
//! `#[model] impl MaterializeConstant for Arith { .. }`.

use ir_macros::interface;

use crate::bail;
use crate::data::attrs::{Attr, NamedAttr};
use crate::data::diagnostic::Result;
use crate::data::text::Parser;
use crate::data::types::Type;
use crate::ir::op::OpDef;
use crate::ir::storage::{Ir, Op, Rewriter, Value};
use crate::ir::syntax::{OpParser, OpPrinter};

/// Verifies the attributes named `namespace.something` that ops of any dialect carry.
#[interface(dialect)]
pub trait VerifyAttributes {
    /// Verifies an attribute of `op` itself.
    fn on_op(&self, _op: Op, _ir: &Ir, _attr: NamedAttr) -> Result {
        Ok(())
    }

    /// Verifies an attribute of the argument at `index` of a function-like op's region.
    fn on_argument(&self, _op: Op, _ir: &Ir, _index: usize, _attr: NamedAttr) -> Result {
        Ok(())
    }

    /// Verifies an attribute of the result at `index` of a function-like op's region.
    fn on_result(&self, _op: Op, _ir: &Ir, _index: usize, _attr: NamedAttr) -> Result {
        Ok(())
    }
}

/// Turns the attributes that the dialect's ops fold to back into ops.
#[interface(dialect)]
pub trait MaterializeConstant {
    /// Creates one constant op that gives `value` with the type `ty`, if the dialect has one.
    fn materialize(&self, rw: &mut Rewriter<'_>, value: Attr, ty: Type) -> Option<Value>;
}

/// Names the aliases under which types and attributes, of any dialect, are printed.
#[interface(dialect)]
pub trait AliasNames {
    /// The name, without its `!`, for `ty`. A number is added where names collide.
    fn type_alias(&self, _ty: Type) -> Option<String> {
        None
    }

    /// The name, without its `#`, for `attr`. A number is added where names collide.
    fn attr_alias(&self, _attr: Attr) -> Option<String> {
        None
    }
}

/// Reads ops under names that they had in earlier versions.
#[interface(dialect)]
pub trait RenamedOps {
    /// The op that was once called `name`, with the dialect's prefix.
    fn formerly(&self, name: &str) -> Option<&'static OpDef>;
}

/// Gives the dialect a version, which bytecode states, and upgrades the IR of older files.
#[interface(dialect)]
pub trait Versioned {
    /// The present version, such as `&[1, 2]`. Versions are compared number by number, and a file
    /// that states none has the version `&[]`.
    fn version(&self) -> &'static [u64];

    /// The op to read in place of the one with this full name, if that had other fields in
    /// `version`. [`upgrade`](Self::upgrade) can then replace it.
    fn former_op(&self, _name: &str, _version: &[u64]) -> Option<&'static OpDef> {
        None
    }

    /// Brings IR from an older `version` up to date. Each op has the fields that it declares, but
    /// hand-written verifiers run only afterwards.
    fn upgrade(&self, _ir: &mut Ir, _version: &[u64]) -> Result {
        Ok(())
    }
}

/// Allows ops that the dialect does not define. They are unregistered ops, in generic form unless
/// the dialect gives them a syntax here.
#[interface(dialect)]
pub trait UnknownOps {
    /// Whether [`parse`](Self::parse) and [`print`](Self::print) know the op with this full name.
    fn has_syntax(&self, _name: &str) -> bool {
        false
    }

    /// Reads what follows the op's name.
    fn parse(&self, name: &str, _p: &mut OpParser) -> Result {
        bail!("`{name}` has no custom form")
    }

    /// Writes what follows the op's name.
    fn print(&self, _op: Op, _p: &mut OpPrinter) {}
}

/// Allows types that the dialect does not define.
#[interface(dialect)]
pub trait UnknownTypes {
    /// Reads what follows `!namespace.name`, or reads nothing and returns `None` to keep the type
    /// opaque.
    fn parse(&self, _name: &str, _p: &mut Parser<'_>) -> Result<Option<Type>> {
        Ok(None)
    }
}

/// Allows attributes that the dialect does not define.
#[interface(dialect)]
pub trait UnknownAttributes {
    /// Reads what follows `#namespace.name`, or reads nothing and returns `None` to keep the
    /// attribute opaque.
    fn parse(&self, _name: &str, _p: &mut Parser<'_>) -> Result<Option<Attr>> {
        Ok(None)
    }
}
