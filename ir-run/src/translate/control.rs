//! Blocks and branches: those of the program, and those that one op needs.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as clif, BlockArg, InstBuilder, TrapCode};
use dialect_llvm::{Br, CondBr, Return, Switch};
use ir_core::{Block, Op, Region, Result, Value, ensure};

use super::call::MOST_REGISTERS;
use super::{Parts, Register, Translator};
use crate::runtime::library::Fault;

/// A block and its arguments.
type Edge = (clif::Block, Vec<BlockArg>);

pub(super) fn arguments(registers: &[Register]) -> Vec<BlockArg> {
    registers.iter().map(|&register| register.into()).collect()
}

impl Translator<'_> {
    pub(super) fn body(&mut self, body: Region, parameters: &[Register]) -> Result {
        // In this order each value is defined before it is used, and dead blocks are left out.
        let (ir, blocks) = (self.ir, body.reverse_post_order(self.ir));
        self.start_guards();
        self.start_frame(&blocks)?;
        for &block in &blocks {
            if block.is_entry(ir) {
                let mut parameters = parameters.iter().copied();
                for &argument in block.arguments(ir) {
                    self.values[argument] = self.received(argument, &mut parameters)?;
                }
            } else {
                let own = self.block(block)?;
                let mut parameters = self.enter(own).into_iter();
                for &argument in block.arguments(ir) {
                    self.values[argument] =
                        Parts::unflatten(&*self.layout_of(argument)?, &mut parameters);
                }
            }
            block.ops(ir).try_for_each(|op| self.op(op).map_err(|error| op.blame(ir, error)))?;
        }
        self.finish_guards();
        Ok(())
    }

    fn block(&mut self, block: Block) -> Result<clif::Block> {
        if let Some(own) = self.blocks[block] {
            return Ok(own);
        }
        let mut types = Vec::new();
        for &argument in block.arguments(self.ir) {
            self.layout_of(argument)?.push_registers(&mut types);
            ensure!(
                types.len() <= MOST_REGISTERS,
                "passes values that take more than {MOST_REGISTERS} registers"
            );
        }
        let own = self.new_block(&types);
        self.blocks[block] = Some(own);
        Ok(own)
    }

    fn edge(&mut self, block: Block, operands: &[Value]) -> Result<Edge> {
        Ok((self.block(block)?, arguments(&self.flatten(operands)?)))
    }

    pub(super) fn terminator(&mut self, op: Op) -> Result {
        let ir = self.ir;
        if let Some(br) = op.cast::<Br>(ir) {
            let (block, arguments) = self.edge(br.dest(ir), br.dest_operands(ir))?;
            self.ins().jump(block, &arguments);
        } else if let Some(br) = op.cast::<CondBr>(ir) {
            let yes = self.edge(br.true_dest(ir), br.true_dest_operands(ir))?;
            let no = self.edge(br.false_dest(ir), br.false_dest_operands(ir))?;
            let condition = self.scalar(br.condition(ir));
            self.ins().brif(condition, yes.0, &yes.1, no.0, &no.1);
        } else if let Some(switch) = op.cast::<Switch>(ir) {
            let operands: Vec<_> = switch.case_operands(ir).into_iter().collect();
            let mut cases = Vec::new();
            for (value, successor) in switch.distinct_cases(ir) {
                let edge = self.edge(op.successors(ir)[successor], operands[successor - 1])?;
                cases.push((value.to_u128().unwrap_or_default(), edge));
            }
            cases.sort_by_key(|&(value, _)| value);
            let default = self.edge(switch.default_destination(ir), switch.default_operands(ir))?;
            self.search(self.scalar(switch.flag(ir)), &cases, &default);
        } else if op.is::<Return>(ir) {
            let results = self.flatten(op.operands(ir))?;
            self.leave_frame();
            self.give_back(&results);
        } else {
            self.stop();
        }
        Ok(())
    }

    /// A binary search for `flag` among sorted cases.
    fn search(&mut self, flag: Register, cases: &[(u128, Edge)], default: &Edge) {
        match cases {
            [] => _ = self.ins().jump(default.0, &default.1),
            [(value, edge)] => {
                let is_equal = self.compare_with(IntCC::Equal, flag, *value);
                self.ins().brif(is_equal, edge.0, &edge.1, default.0, &default.1);
            }
            _ => {
                let (low, high) = cases.split_at(cases.len() / 2);
                let is_low = self.compare_with(IntCC::UnsignedLessThan, flag, high[0].0);
                let blocks = [self.new_block(&[]), self.new_block(&[])];
                self.ins().brif(is_low, blocks[0], &[], blocks[1], &[]);
                for (block, cases) in blocks.into_iter().zip([low, high]) {
                    self.enter(block);
                    self.search(flag, cases, default);
                }
            }
        }
    }

    /// Ends a block that must not be reached.
    fn stop(&mut self) {
        if self.program.is_guarded {
            self.fault(Fault::Unreachable);
        } else {
            self.ins().trap(TrapCode::unwrap_user(1));
        }
    }

    /// Stops in the middle of a block.
    pub(super) fn trap(&mut self) -> Result {
        let (always, rest) = (self.word(1), self.new_block(&[]));
        self.rarely(always, rest, Self::stop);
        Ok(())
    }

    /// Writes `path` in a block that runs if `condition` holds, and goes on in `rest`. `path` must end
    /// its block.
    pub(super) fn rarely(
        &mut self,
        condition: Register,
        rest: clif::Block,
        path: impl FnOnce(&mut Self),
    ) {
        let block = self.new_block(&[]);
        self.ins().brif(condition, block, &[], rest, &[]);
        self.enter(block);
        self.cursor.func.layout.set_cold(block);
        path(self);
        self.enter(rest);
    }

    /// What `then` computes if `condition` holds, and else `otherwise`.
    pub(super) fn only_if(
        &mut self,
        condition: Register,
        otherwise: &[Register],
        then: impl FnOnce(&mut Self) -> Vec<Register>,
    ) -> Vec<Register> {
        if let Some(known) = self.known(condition) {
            return if known == 0 { otherwise.into() } else { then(self) };
        }
        let types: Vec<_> = otherwise.iter().map(|&it| self.type_of(it)).collect();
        let (block, rest) = (self.new_block(&[]), self.new_block(&types));
        self.ins().brif(condition, block, &[], rest, &arguments(otherwise));
        self.enter(block);
        let results = then(self);
        self.ins().jump(rest, &arguments(&results));
        self.enter(rest)
    }

    /// Applies `step` to a value, which starts as `first`, until it says that it is done. Returns the
    /// last value that `step` was given.
    pub(super) fn repeat(
        &mut self,
        first: Register,
        step: impl FnOnce(&mut Self, Register) -> Result<(Register, Register)>,
    ) -> Result<Register> {
        let (block, rest) = (self.new_block(&[self.type_of(first)]), self.new_block(&[]));
        self.ins().jump(block, &[first.into()]);
        let current = self.enter(block)[0];
        let (is_done, next) = step(self, current)?;
        self.ins().brif(is_done, rest, &[], block, &[next.into()]);
        self.enter(rest);
        Ok(current)
    }
}
