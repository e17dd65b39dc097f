//! The ops that end a block.

use std::collections::HashSet;

use ir_core::prelude::*;

use crate::syntax::{parse_only_target, parse_target, print_target};
use crate::{Llvm, LlvmType};

/// Goes on in another block, and hands it its arguments.
#[op(dialect = Llvm, format = "$dest (`(` $dest_operands^ `:` type($dest_operands) `)`)? attr-dict", traits(Pure))]
pub struct Br {
    #[operand]
    dest_operands: Vec<LlvmType>,
    #[attr]
    loop_annotation: Option<Attr>,
    #[successor(operands = dest_operands)]
    dest: Block,
}

/// A terminator that chooses between blocks.
#[family(dialect = crate::Llvm, verify = Choice::check_weights)]
pub struct Choice {
    /// How often each block is taken, relative to the others.
    #[attr]
    branch_weights: Option<Vec<i32>>,
}

impl Choice {
    fn check_weights(self, ir: &Ir) -> Result {
        let (blocks, found) =
            (self.successors(ir).len(), self.branch_weights(ir).unwrap_or_default().len());
        ensure!(
            found == 0 || found == blocks,
            "`branch_weights` must have {blocks} entries, found {found}"
        );
        Ok(())
    }
}

/// Goes on in one of two blocks.
#[op(
    family = Choice,
    format = "$condition (`weights` `(` $branch_weights^ `)`)? `,` \
              $true_dest (`(` $true_dest_operands^ `:` type($true_dest_operands) `)`)? `,` \
              $false_dest (`(` $false_dest_operands^ `:` type($false_dest_operands) `)`)? attr-dict",
    traits(Pure),
)]
pub struct CondBr {
    #[operand]
    condition: I1,
    #[operand]
    true_dest_operands: Vec<LlvmType>,
    #[operand]
    false_dest_operands: Vec<LlvmType>,
    #[attr]
    loop_annotation: Option<Attr>,
    #[successor(operands = true_dest_operands)]
    true_dest: Block,
    #[successor(operands = false_dest_operands)]
    false_dest: Block,
}

/// Goes on in the block of the first case that equals `flag`, or else in the default block.
#[op(family = Choice, custom_syntax, traits(Pure), verify = Switch::check_cases)]
pub struct Switch {
    #[operand]
    flag: SignlessInteger,
    #[operand]
    default_operands: Vec<AnyType>,
    #[operand(segments = "case_operand_segments")]
    case_operands: Vec<Vec<AnyType>>,
    #[attr]
    case_values: Option<DenseElementsAttr>,
    #[successor(operands = default_operands)]
    default_destination: Block,
    #[successor(operands = case_operands)]
    case_destinations: Vec<Block>,
}

impl Switch {
    /// The value of each case.
    pub fn values(self, ir: &Ir) -> impl Iterator<Item = Int> + use<> {
        self.case_values(ir).and_then(DenseElementsAttr::scalars::<Int>).into_iter().flatten()
    }

    /// The cases that can be taken, each with its value and its index among the op's successors.
    pub fn distinct_cases(self, ir: &Ir) -> impl Iterator<Item = (Int, usize)> + use<> {
        let mut seen = HashSet::new();
        self.values(ir).zip(1..).filter(move |(value, _)| seen.insert(value.clone()))
    }

    fn check_cases(self, ir: &Ir) -> Result {
        let (ty, blocks, values) =
            (*self.flag_type(ir), self.case_destinations(ir).len(), self.case_values(ir));
        let count = values.map_or(0, DenseElementsAttr::len);
        let fits = count == blocks && values.is_none_or(|it| it.element_type() == ty);
        ensure!(fits, "`case_values` must hold one {ty} for each of its {blocks} cases");
        Ok(())
    }
}

impl OpSyntax for Switch {
    fn parse(p: &mut OpParser) -> Result {
        p.operands(Self::FLAG)?;
        p.expect(":")?;
        let ty = p.ty_of::<SignlessInteger>()?;
        p.set_type(Self::FLAG, ty);
        p.expect(",")?;
        parse_only_target(p, Self::DEFAULT_DESTINATION, Self::DEFAULT_OPERANDS)?;

        let (mut values, mut types) = (Vec::new(), Vec::new());
        let operands = p.list("[", "]", |p| {
            let start = p.position();
            let number = p.optional_number().filter(|it| !it.text.contains('.'));
            let number =
                number.ok_or_else(|| p.error_at(start, "expected the integer of a case"))?;
            let value = Int::from_literal(number.text, number.negative, ty.width(), false);
            values.push(value.map_err(|why| p.error_at(start, why))?);
            p.expect(":")?;
            parse_target(p, Self::CASE_DESTINATIONS, &mut types)
        })?;
        p.set_operand_groups(Self::CASE_OPERANDS, &operands);
        p.set_types(Self::CASE_OPERANDS, &types);
        if !values.is_empty() {
            let vector = VectorType::try_new(&[values.len() as i64], ty)?;
            p.set_attr(Self::CASE_VALUES, DenseElementsAttr::from_scalars(vector, values)?);
        }
        p.attr_dict()
    }

    fn print(self, p: &mut OpPrinter) {
        let ir = p.ir();
        p.text(" ");
        p.value(self.flag(ir));
        write!(p, " : {}, ", self.flag_type(ir));
        print_target(p, self.default_destination(ir), self.default_operands(ir));
        p.text(" [");
        let targets = self.case_destinations(ir).iter().zip(self.case_operands(ir));
        for (index, (value, (&block, operands))) in self.values(ir).zip(targets).enumerate() {
            p.text(if index == 0 { "" } else { "," });
            p.newline();
            write!(p, "  {value}: ");
            print_target(p, block, operands);
        }
        p.newline();
        p.text("]");
        p.attr_dict(&["case_values", "case_operand_segments"]);
    }
}

/// Ends a function, or gives a global its initial value.
#[op(dialect = Llvm, format = "attr-dict ($value^ `:` type($value))?", traits(Pure, ReturnLike))]
pub struct Return {
    #[operand]
    value: Option<LlvmType>,
}

/// Ends a block that control never leaves.
#[op(dialect = Llvm, format = "attr-dict", traits(Terminator))]
pub struct Unreachable;
