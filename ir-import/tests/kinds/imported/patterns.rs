//! Rewrite patterns.

use ir_core::confined::AnyI;
use ir_core::prelude::*;

use super::{AndOp, Kinds, Side, Turn};

// TODO(Kinds.td:242): Write the pattern `Native`. It is left out, since it calls `larger($0, $1)`.

// TODO(Kinds.td:243): Write the pattern `Guarded`. It is left out, since its constraint
// `isLarger($0,$1)` is C++.

rules! {
    canonicalize = Kinds;
    /// The patterns that were written in DRR.
    set = pub patterns;

    no_turn: turned @ Turn(x) { times: 0 }
        if turned.output(ir).ty(ir) == x.ty(ir) && x.ty(ir).is::<AnyI<8>>()
        => x;

    #[benefit(5)]
    turn_once: Turn(Turn(x)) { times }
        if x.ty(ir).is::<I64>()
        => Turn(AndOp(x, x), Side::Back, _).times(times);

    #[benefit(2)]
    rewrite_and: AndOp(inner @ AndOp(x, _), x) => inner;
}
