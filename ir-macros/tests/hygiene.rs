//! Expansions rely on no name in the user's scope, and please the strictest lints.

#![deny(clippy::pedantic, missing_docs, unused_qualifications, warnings)]

/// No prelude, an `ir_core` that is another module, and the usual names taken.
#[no_implicit_prelude]
pub mod hostile {
    use ::ir_core as renamed;
    use ::ir_core::{AnyType, Block, I32, Ir, Region, Rewriter, Type, Unit};

    #[expect(dead_code)]
    mod traps {
        pub mod ir_core {}
        pub mod core {}
        pub mod std {}
        pub struct Option;
        pub struct Result;
        pub struct Some;
        pub struct None;
        pub struct Ok;
        pub struct Err;
        pub struct Vec;
        pub struct Box;
        pub struct String;
        pub struct Into;
        pub struct Default;
    }
    #[expect(unused_imports)]
    use self::traps::*;

    /// A dialect.
    #[renamed::dialect(crate = renamed)]
    pub struct Strict;

    /// A type.
    #[renamed::ty(dialect = Strict, crate = renamed, verify = |_| renamed::Result::Ok(()))]
    pub struct Cell {
        size: u32,
        #[param(default = 1)]
        align: i64,
        element: ::core::option::Option<Type>,
    }

    /// An attribute.
    #[renamed::attribute(dialect = Strict, crate = renamed)]
    pub struct Mark;

    /// An enum.
    #[renamed::attribute(integer = I32, crate = renamed)]
    pub enum Side {
        Left,
    }

    /// Flags.
    #[renamed::attribute(dialect = Strict, flags, crate = renamed)]
    pub enum Bits {
        One,
        Two,
    }

    /// An op.
    #[renamed::op(
        dialect = Strict,
        crate = renamed,
        verify = |_, _| renamed::Result::Ok(()),
        fold = |op, ir| op.maybe(ir),
        canonicalize(keep),
        promises(Later = "later"),
    )]
    pub struct All {
        #[operand(read)]
        input: Cell,
        #[operand]
        maybe: ::core::option::Option<I32>,
        #[operand(segments = "sizes")]
        groups: ::std::vec::Vec<::std::vec::Vec<I32>>,
        #[attr(default = Side::Left)]
        side: Side,
        #[attr]
        label: ::core::option::Option<::std::string::String>,
        #[attr]
        flag: Unit,
        #[result(ty = input.element())]
        output: AnyType,
        #[region]
        body: ::core::option::Option<Region>,
        #[successor]
        next: ::core::option::Option<Block>,
    }

    #[renamed::pattern(crate = renamed)]
    fn keep(op: All, rw: &mut Rewriter) -> ::core::option::Option<()> {
        op.flag(rw).then(|| op.set_flag(rw, false))
    }

    /// An interface.
    #[renamed::interface(crate = renamed)]
    pub trait Now {}

    /// Another.
    #[renamed::interface(crate = renamed)]
    pub trait Later {}

    #[renamed::model(crate = renamed)]
    struct External(All);

    #[renamed::model(crate = renamed)]
    impl Now for External {}

    #[renamed::extension(requires(Strict), crate = renamed)]
    fn extend(context: &renamed::Context) -> renamed::Result {
        Type::parse(context, "i1").map(|_| ())
    }

    /// A pass.
    #[renamed::pass(name = "strict-pass", crate = renamed)]
    pub struct Tidy {
        /// An option.
        #[option(default = 2)]
        pub rounds: u32,
    }

    impl renamed::Pass for Tidy {
        fn run(&self, op: renamed::Op, ir: &mut Ir, _: &mut renamed::PassState) -> renamed::Result {
            op.verify(ir)
        }
    }
}

#[test]
fn a_dialect_works_in_a_hostile_scope() {
    crate::text::round_trip(
        "%0 = \"u.cell\"() {bits = #strict.bits<one | two>} : () -> !strict.cell<size = 1, element = f16>\n\
         %1 = strict.all %0 maybe(%arg0) ^bb1 {flag} : <size = 1, element = f16>\n\
         ^bb1:  // pred: ^bb0",
    );
}
