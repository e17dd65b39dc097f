//! The bufferization models of this dialect and of those that it builds on, and what it puts into
//! the options.

mod arith;
mod builders;
mod elements;
mod forall;
mod own;
mod slices;
mod views;
