//! Interfaces of each subject, with models beside it and apart from it.

use ir_core::descriptor;
use ir_core::prelude::*;

use crate::text::*;

#[interface]
trait Named {
    fn label(&self, ir: &Ir) -> String {
        self.op().name(ir).to_uppercase()
    }
}

#[interface(op)]
trait Weighted: Named {
    fn weight(&self, ir: &Ir) -> usize;
}

#[op(dialect = T)]
struct Heavy;

#[model]
impl Named for Heavy {}

#[model]
impl Weighted for Heavy {
    fn weight(&self, _: &Ir) -> usize {
        9
    }
}

#[op(dialect = T, promises(Weighted = "t-weights"))]
struct Unweighed;

#[model]
struct ModuleModel(Module);

#[model]
impl Named for ModuleModel {
    fn label(&self, ir: &Ir) -> String {
        format!("{} op", self.body(ir).ops(ir).count())
    }
}

#[test]
fn ops_have_defaults_supertraits_and_external_models() {
    let ir = parse("t.heavy");
    let heavy = find::<Heavy>(&ir).interface::<dyn Weighted>(&ir).unwrap();
    assert_eq!((heavy.weight(&ir), heavy.label(&ir).as_str()), (9, "T.HEAVY"));
    assert_eq!(ir.root().interface::<dyn Named>(&ir).unwrap().label(&ir), "1 op");
    assert!(!ir.root().implements::<dyn Weighted>(&ir));
}

#[test]
fn a_broken_promise_names_the_crate() {
    let ir = parse("t.unweighed");
    let error = find::<Unweighed>(&ir).try_interface::<dyn Weighted>(&ir).err().unwrap();
    assert!(error.to_string().contains("`use t_weights as _;`"), "{error}");
}

#[interface(ty)]
trait Spelled {
    fn length(&self) -> usize {
        self.as_type().to_string().len()
    }
}

#[model]
struct IntegerModel(IntegerType);

#[model]
impl Spelled for IntegerModel {}

#[interface(attribute)]
trait Amount {
    fn amount(&self) -> i64;
}

#[attribute(dialect = T)]
struct Dozens {
    count: i64,
}

#[model]
impl Amount for Dozens {
    fn amount(&self) -> i64 {
        self.count() * 12
    }
}

#[attribute(dialect = T)]
enum Coin {
    Nickel = 5,
}

#[model]
impl Amount for Coin {
    fn amount(&self) -> i64 {
        *self as i64
    }
}

#[interface(dialect)]
trait Versioned {
    fn version(&self) -> u32;
}

#[model]
impl Versioned for T {
    fn version(&self) -> u32 {
        2
    }
}

#[test]
fn types_attributes_and_dialects_have_interfaces() {
    let context = context();
    assert_eq!(Type::i32().interface::<dyn Spelled>(&context).map(|it| it.length()), Some(3));
    assert!(Type::f32().interface::<dyn Spelled>(&context).is_none());
    let amount = |attr: Attr| attr.interface::<dyn Amount>(&context).map(|it| it.amount());
    assert_eq!((amount(Dozens::new(2).into()), amount(Coin::Nickel.into())), (Some(24), Some(5)));
    assert_eq!(context.dialect_interface::<dyn Versioned>("t").map(|it| it.version()), Some(2));
}

struct Audited;

impl OpTrait for Audited {
    const IMPLIES: &'static [descriptor::TraitDef] = &[descriptor::TraitDef::of::<Pure>()];

    fn verify(op: Op, ir: &Ir) -> Result {
        ensure!(op.attr(ir, "u.auditor").is_some(), "needs an auditor");
        Ok(())
    }
}

#[op(dialect = T, traits(Audited))]
struct Ledger;

#[test]
fn a_trait_of_ones_own_verifies_and_implies() {
    assert!(Ledger::DEF.has_trait::<Audited>() && Ledger::DEF.has_trait::<NoMemoryEffect>());
    round_trip("t.ledger {u.auditor}");
    rejects("t.ledger", "`t.ledger` needs an auditor");
}

#[interface(ty)]
trait Modular {
    fn modulus(&self) -> u64;
}

#[ty(dialect = T)]
struct ResidueType {
    of: u64,
}

#[model]
impl Modular for ResidueType {
    fn modulus(&self) -> u64 {
        self.of()
    }
}

#[interface(attribute)]
trait Measured {
    fn length(&self) -> usize;
}

#[model]
impl Measured for ArrayAttr {
    fn length(&self) -> usize {
        self.elements().len()
    }
}

#[ty(dialect = T, verify = |it| {
    ensure!(it.coefficient().modulus() > 1, "needs a modulus above 1");
    Ok(())
})]
struct RingType {
    coefficient: TypeOf<dyn Modular>,
}

#[op(dialect = T, format = "$terms attr-dict `:` type($one) `,` type($many)", verify = |op, ir| {
    ensure!(op.one_type(ir).modulus() > op.terms(ir).length() as u64, "has too many terms");
    Ok(())
})]
struct Residues {
    #[attr]
    terms: dyn Measured,
    #[result]
    one: dyn Modular,
    #[result]
    many: Like<dyn Modular>,
}

#[test]
fn an_interface_is_a_constraint_that_needs_no_context() {
    use crate::text::{rejects, round_trip};
    let op = |terms: &str, one: &str| {
        format!("%0:2 = t.residues {terms} : {one}, tensor<2x!t.residue<7>>")
    };
    round_trip(&op("[1, 2]", "!t.residue<7>"));
    rejects(&op("[1, 2]", "!t.residue<2>"), "has too many terms");
    rejects(&op("[1, 2]", "i8"), "`one` must be a type that is `Modular`, found i8");
    rejects(&op("unit", "!t.residue<7>"), "must be an attribute that is `Measured`");
    let modular = |modulus| ResidueType::new(modulus).cast::<dyn Modular>().unwrap();
    assert!(RingType::new(modular(5)).is_ok() && RingType::new(modular(1)).is_err());
}
