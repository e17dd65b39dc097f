//! `verify_signature`, whose answer for one op stands for others.

use ir_core::prelude::*;

use crate::text::*;

#[family(dialect = T, verify_signature = |op, ir| {
    ensure!(op.limit(ir) > 0, "needs a limit");
    Ok(())
})]
struct Limited {
    #[operand]
    input: AnyInteger,
    #[attr]
    limit: i64,
}

#[op(family = Limited, verify_signature = Narrow::verify_width)]
struct Narrow;

impl Narrow {
    fn verify_width(self, ir: &Ir) -> Result {
        let ty = self.input(ir).ty(ir).cast::<IntegerType>().unwrap();
        ensure!(i64::from(ty.width()) <= self.limit(ir), "is too wide");
        Ok(())
    }
}

fn narrow(limit: i64) -> String {
    format!("\"t.narrow\"(%arg0) <{{limit = {limit}}}> : (i32) -> ()\n")
}

#[test]
fn each_signature_is_checked_and_the_family_comes_first() {
    let valid: String = (32..3000).map(narrow).collect();
    parse(&valid);
    rejects(&(valid.clone() + &narrow(31)), "`t.narrow` is too wide");
    rejects(&(valid + &narrow(0)), "`t.narrow` needs a limit");
}

#[test]
fn a_changed_signature_is_checked_again() {
    let changes: [fn(Narrow, &mut Ir); 2] =
        [|op, ir| op.set_limit(ir, 8), |op, ir| op.input(ir).set_type(ir, Type::i64())];
    for change in changes {
        let mut ir = parse(&narrow(32));
        change(find(&ir), &mut ir);
        assert_eq!(ir.root().verify(&ir).unwrap_err().message, "`t.narrow` is too wide");
    }
}

#[op(dialect = T, verify_signature = |op, ir| {
    ensure!(op.prev(ir).is_none(), "must come first");
    Ok(())
})]
struct Overreaching;

#[test]
#[cfg(debug_assertions)]
#[should_panic(expected = "looks at more than its signature")]
fn looking_further_is_found_out() {
    parse(&"\"t.overreaching\"() : () -> ()\n".repeat(2));
}
