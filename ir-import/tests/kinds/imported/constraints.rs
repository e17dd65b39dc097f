//! Constraints on types and attributes.

use ir_core::confined::{AnyOf, ComplexOf, ElementCount, F8E5M2, FixedVector, I, SI, UI};
use ir_core::prelude::*;

use super::TileType;

/// A small number.
pub type Small = AnyOf<(I<4>, SI<8>, UI<16>, F8E5M2, ComplexOf<F32>)>;

// TODO(Kinds.td:98): This is widened: it does not check `!(hasEvenWidth($_self))`.
/// An odd integer.
pub type Odd = AnyInteger;

// TODO(Kinds.td:97): This is widened: it does not check `isa<acme::kinds::HandleType>($_self)`.
/// A handle.
pub type Handle = AnyType;

/// Two halves.
pub type KindsPair = ElementCount<FixedVector<F16>, 2>;

// TODO(Kinds.td:179): This is widened: it does not check `Shaped<F32>`.
/// A tile of floats.
pub type FloatTile = TileType;
