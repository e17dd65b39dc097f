//! Rewrite patterns.

use ir_core::prelude::*;

use super::{Invert, Reverse, Wave};

rules! {
    canonicalize = Wave;
    /// The patterns that were written in DRR.
    set = pub patterns;

    #[benefit(2)]
    reverse_twice: Reverse(Reverse(x)) => x;

    #[benefit(2)]
    invert_last: Reverse(Invert(x)) => Invert(Reverse(x));
}
