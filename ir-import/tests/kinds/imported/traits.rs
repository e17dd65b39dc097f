//! Traits of ops.

use ir_core::prelude::*;

// TODO(Kinds.td:194): This trait is C++. If it checks anything, write its `verify`.
/// The trait `mlir::OpTrait::Tidy`.
pub struct Tidy;

impl OpTrait for Tidy {}
