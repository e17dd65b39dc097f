//! Integers, floats, affine algebra and elements attributes.

mod affine;
mod elements;
mod float;
mod int;

use crate::random::Random;
