//! Constraints on types and attributes.

use ir_core::confined::{AnyOf, ComplexOf, F8E5M2, I, SI, UI};
use ir_core::prelude::*;

/// A small number.
pub type Small = AnyOf<(I<4>, SI<8>, UI<16>, F8E5M2, ComplexOf<F32>)>;

// TODO(Kinds.td:90): This is widened: it does not check `!(hasEvenWidth($_self))`.
/// An odd integer.
pub type Odd = AnyInteger;

// TODO(Kinds.td:89): This is widened: it does not check `isa<acme::kinds::HandleType>($_self)`.
/// A handle.
pub type Handle = AnyType;
