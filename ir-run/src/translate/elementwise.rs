//! Applies an op to each lane of its operands, or to whole SIMD registers where there is an instruction.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::types::I32;
use dialect_llvm::intr::IsFPClass;
use dialect_llvm::{Cast, FCmp, ICmp, Select};
use ir_core::{Op, Result, Value};
use smallvec::SmallVec;

use super::parts::Registers;
use super::{Parts, Register, Translator, typed, unsupported};
use crate::layout::{Lanes, Number, Shape};

/// Whether [`Translator::arithmetic`] takes SIMD registers for the op `name`.
fn has_simd(name: &str, number: Number) -> bool {
    match name.trim_start_matches("intr.") {
        "add" | "sub" | "and" | "or" | "xor" | "abs" => true,
        "mul" => number.width() > 8,
        "smin" | "smax" | "umin" | "umax" => number.width() < 64,
        "fadd" | "fsub" | "fmul" | "fdiv" | "fneg" | "fabs" | "sqrt" | "fma" | "fmuladd" => true,
        "ceil" | "floor" | "trunc" | "roundeven" | "maximum" | "minimum" => true,
        _ => false,
    }
}

impl Translator<'_> {
    /// An op whose operands and result have one type.
    pub(super) fn arithmetic(
        &mut self,
        name: &str,
        number: Number,
        operands: &[Register],
    ) -> Result<Register> {
        let result = match number {
            Number::Int(_) => self.integer(name, number, operands),
            _ => self.float(name, number, operands),
        };
        result.ok_or_else(unsupported)
    }

    /// Applies `apply` to the operands' lanes, or to their chunks if they are to be packed `like` that. A
    /// scalar among vectors goes with every lane.
    fn zip<R>(
        &mut self,
        operands: &[Value],
        like: Option<Lanes>,
        mut apply: impl FnMut(&mut Self, &[Register]) -> Result<R>,
    ) -> Result<SmallVec<[R; 4]>> {
        let lists = operands.iter().map(|&operand| match like {
            Some(lanes) => self.pack(&self.values[operand].clone(), lanes),
            None => self.split_value(operand),
        });
        let lists: SmallVec<[Registers; 3]> = lists.collect();
        let count = lists.iter().map(|it| it.len()).max().unwrap_or(0);
        let row = |index: usize| Registers::from_iter(lists.iter().map(|it| it[index % it.len()]));
        (0..count).map(|index| apply(self, &row(index))).collect()
    }

    pub(super) fn elementwise(&mut self, op: Op, name: &str) -> Result<Parts> {
        let (ir, operands) = (self.ir, op.operands(self.ir));
        let ([first, ..], &[result]) = (operands, op.results(ir)) else {
            return Err(unsupported());
        };
        let lanes = self.lanes_of(*first)?;
        let number = lanes.number;
        let Shape::Lanes(Lanes { number: to, .. }) = self.layout_of(result)?.shape else {
            let pairs = self.zip(operands, None, |this, it| {
                this.pair(name, number, it).ok_or_else(unsupported)
            })?;
            return Ok(Parts::aggregate(
                [0, 1].map(|half| Parts::of(pairs.iter().map(|it| it[half]))),
            ));
        };
        Ok(Parts::of(match name {
            "icmp" | "fcmp" => {
                self.zip(operands, None, |this, it| this.comparison(op, number, it))?
            }
            "intr.is.fpclass" => {
                let classes = typed::<IsFPClass>(op, ir)?.classes(ir);
                self.zip(operands, None, |this, it| Ok(this.is_in_class(it[0], number, classes)))?
            }
            "intr.powi" | "intr.ldexp" => {
                let width = self.lanes_of(operands[1])?.number.width();
                self.zip(operands, None, |this, it| {
                    let exponent = this.resize_signed(it[1], width, I32);
                    Ok(this.scale(name == "intr.powi", number, it[0], exponent))
                })?
            }
            "intr.scmp" | "intr.ucmp" => self.zip(operands, None, |this, it| {
                Ok(this.three_way(name == "intr.scmp", number, to, it))
            })?,
            "intr.lround" | "intr.llround" | "intr.lrint" | "intr.llrint" => {
                self.zip(operands, None, |this, it| {
                    let rounding = if name.ends_with("round") { "intr.round" } else { "intr.rint" };
                    let whole = this.arithmetic(rounding, number, it)?;
                    this.cast("fptosi", whole, number, to)
                })?
            }
            _ if op.is::<Cast>(ir) => {
                self.zip(operands, None, |this, it| this.cast(name, it[0], number, to))?
            }
            _ if operands.iter().all(|it| it.ty(ir) == result.ty(ir)) => {
                let like = has_simd(name, number).then_some(lanes);
                self.zip(operands, like, |this, it| this.arithmetic(name, number, it))?
            }
            _ => return Err(unsupported()),
        }))
    }

    /// An op that returns a struct of two.
    fn pair(&mut self, name: &str, number: Number, operands: &[Register]) -> Option<[Register; 2]> {
        if name == "intr.sincos" {
            return Some([
                self.float("intr.sin", number, operands)?,
                self.float("intr.cos", number, operands)?,
            ]);
        }
        let kind = name.strip_prefix("intr.")?.strip_suffix(".with.overflow")?;
        self.with_overflow(kind, number, operands[0], operands[1])
    }

    /// `icmp` or `fcmp`. On SIMD registers it gives a mask.
    fn comparison(&mut self, op: Op, number: Number, operands: &[Register]) -> Result<Register> {
        Ok(match op.cast::<ICmp>(self.ir) {
            Some(icmp) => {
                self.compare_integers(icmp.predicate(self.ir), number, operands[0], operands[1])
            }
            None => self.compare_floats(
                typed::<FCmp>(op, self.ir)?.predicate(self.ir),
                number,
                operands[0],
                operands[1],
            ),
        })
    }

    pub(super) fn select(&mut self, op: Op) -> Result<Parts> {
        let (ir, select) = (self.ir, typed::<Select>(op, self.ir)?);
        let (condition, choices) = (select.condition(ir), &op.operands(ir)[1..]);
        if !condition.ty(ir).is_vector() {
            let (layout, condition) = (self.layout_of(choices[0])?, self.scalar(condition));
            let both = self.flatten(choices)?;
            let (yes, no) = both.split_at(both.len() / 2);
            let mut chosen = yes.iter().zip(no).map(|(&yes, &no)| self.choose(condition, yes, no));
            return Ok(Parts::unflatten(&layout, &mut chosen));
        }
        // A vector of `i1` is held lane by lane. Comparing again gives a mask, and the lanes are dead.
        let lanes = self.lanes_of(choices[0])?;
        if let Some(chunk) = lanes.chunk()
            && let Some(compare) =
                condition.defining_op(ir).filter(|it| it.is::<ICmp>(ir) || it.is::<FCmp>(ir))
            && let compared = self.lanes_of(compare.operands(ir)[0])?
            && compared.number.width() == lanes.number.width()
            && compared.chunk().is_some()
        {
            let masks = self.zip(compare.operands(ir), Some(compared), |this, it| {
                this.comparison(compare, compared.number, it)
            })?;
            let mut masks = masks.into_iter();
            return Ok(Parts::of(self.zip(choices, Some(lanes), |this, it| {
                let mask = this.reinterpret(masks.next().ok_or_else(unsupported)?, chunk);
                Ok(this.ins().bitselect(mask, it[0], it[1]))
            })?));
        }
        Ok(Parts::of(
            self.zip(op.operands(ir), None, |this, it| Ok(this.choose(it[0], it[1], it[2])))?,
        ))
    }
}
