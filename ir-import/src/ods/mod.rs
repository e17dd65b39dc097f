//! The input: TableGen's records, and the little C++ in them that has one known meaning.

pub(crate) mod cpp;
mod dump;
mod predicate;
mod tblgen;

pub(crate) use self::dump::{Dag, Dump, Item, Place, Record};
pub(crate) use self::predicate::Predicate;
pub(crate) use self::tblgen::read;
