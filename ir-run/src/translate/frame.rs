//! `alloca`. Cranelift has only stack slots of fixed sizes, so the rest comes from the heap.
//!
//! An `alloca` is *fixed* if its size is constant, and if it runs once or nothing can tell its runs
//! apart. It gets its memory when the function starts: a stack slot while the frame is small, and unless
//! the runtime has to know the memory for its checks. Any other memory is on a linked list, which
//! `stacksave` marks, and which is freed by `stackrestore` and when the function returns.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, StackSlot, StackSlotData, StackSlotKind};
use dialect_llvm::{Alloca, Store};
use ir_core::{Block, IntegerAttr, Ir, Op, Result, Value};

use super::call::plain;
use super::{Parts, Register, Translator, typed};
use crate::runtime::Access;

/// How much of one frame may go to `alloca`.
const MOST_STACK_BYTES: u64 = 256 << 10;

/// How many values the escape analysis follows from one `alloca`.
const MOST_DERIVED: usize = 4096;

/// The alignment of the stack.
const ALIGNMENT: u64 = 16;

#[derive(Default)]
pub(super) struct Frame {
    /// Holds the newest block of the list. Each block starts with the address of the one before.
    list: Option<StackSlot>,
    scratch: Option<StackSlot>,
}

/// Whether `pointer` can be used after its `alloca` has run again. A value that is only computed from it
/// cannot, since that is always computed anew on the way from the `alloca` to its use.
fn escapes(pointer: Value, ir: &Ir) -> bool {
    let (mut worklist, mut budget) = (vec![pointer], MOST_DERIVED);
    while let Some(value) = worklist.pop() {
        for user in value.users(ir) {
            match user.name(ir) {
                "llvm.getelementptr" | "llvm.insertvalue" | "llvm.extractvalue" if budget > 0 => {
                    budget -= 1;
                    worklist.extend(user.results(ir).iter().filter(|it| !it.ty(ir).is_integer()));
                }
                "llvm.store" if user.cast::<Store>(ir).is_some_and(|it| it.value(ir) != value) => {}
                "llvm.load" | "llvm.intr.memcpy" | "llvm.intr.memset" => {}
                _ => return true,
            }
        }
    }
    false
}

impl Translator<'_> {
    fn new_slot(&mut self, size: u32) -> StackSlot {
        let data = StackSlotData::new(StackSlotKind::ExplicitSlot, size, ALIGNMENT.ilog2() as u8);
        self.cursor.func.create_sized_stack_slot(data)
    }

    /// Stack memory that the next op may use too.
    pub(super) fn scratch(&mut self, size: u32) -> Register {
        let slot = self.frame.scratch.unwrap_or_else(|| self.new_slot(0));
        self.frame.scratch = Some(slot);
        let data = &mut self.cursor.func.sized_stack_slots[slot];
        data.size = data.size.max(size);
        self.ins().stack_addr(I64, slot, 0)
    }

    /// The size of one element, and the alignment.
    fn element(&mut self, alloca: Alloca) -> Result<(u64, u64)> {
        let layout = self.layouts.of(alloca.elem_type(self.ir))?;
        let wanted = alloca.alignment(self.ir).unwrap_or(0) as u64;
        Ok((layout.size, wanted.max(layout.alignment.min(64))))
    }

    /// Gives the fixed `alloca`s their memory.
    pub(super) fn start_frame(&mut self, blocks: &[Block]) -> Result {
        let (ir, mut on_heap, mut needs_list) = (self.ir, Vec::new(), false);
        let mut room = if self.program.is_guarded { 0 } else { MOST_STACK_BYTES };
        for alloca in blocks.iter().flat_map(|it| it.ops(ir)).filter_map(|op| op.cast::<Alloca>(ir))
        {
            let (size, alignment) =
                self.element(alloca).map_err(|error| alloca.blame(ir, error))?;
            let count =
                alloca.count(ir).constant_of::<IntegerAttr>(ir).and_then(|it| it.value().to_u64());
            let size = count.and_then(|it| it.checked_mul(size)).filter(|&it| it < 1 << 48);
            let result = alloca.result(ir);
            let Some(size) =
                size.filter(|_| alloca.parent_block(ir) == Some(blocks[0]) || !escapes(result, ir))
            else {
                needs_list = true;
                continue;
            };
            let padded = size.max(1) + alignment.saturating_sub(ALIGNMENT);
            if padded > room {
                on_heap.push((alloca, size, alignment));
                continue;
            }
            room -= padded;
            let slot = self.new_slot(padded as u32);
            let start = self.ins().stack_addr(I64, slot, 0);
            self.values[result] = Parts::One(if alignment > ALIGNMENT {
                self.align(start, alignment)
            } else {
                start
            });
        }
        if needs_list || !on_heap.is_empty() {
            self.frame.list = Some(self.new_slot(8));
            let none = self.word(0);
            self.set_newest(none);
        }
        for (alloca, size, alignment) in on_heap {
            let size = self.word(size);
            self.location = alloca.location(ir);
            self.values[alloca.result(ir)] = Parts::One(self.push_block(size, alignment));
        }
        Ok(())
    }

    fn align(&mut self, address: Register, alignment: u64) -> Register {
        let end = self.ins().iadd_imm_u(address, alignment as i64 - 1);
        self.ins().band_imm_s(end, -(alignment as i64))
    }

    fn newest(&mut self) -> Register {
        match self.frame.list {
            Some(list) => self.ins().stack_load(I64, I64, list, 0),
            None => self.word(0),
        }
    }

    fn set_newest(&mut self, block: Register) {
        self.frame
            .list
            .into_iter()
            .for_each(|list| _ = self.ins().stack_store(I64, block, list, 0));
    }

    fn push_block(&mut self, size: Register, alignment: u64) -> Register {
        let size = self.ins().iadd_imm_u(size, alignment.max(8) as i64);
        let (block, before) = (self.support("malloc", &[size], &[I64])[0], self.newest());
        self.leave_if_failed();
        self.guard(block, 8, Access::Write);
        self.ins().store(plain(), before, block, 0);
        self.set_newest(block);
        let start = self.ins().iadd_imm_u(block, 8);
        self.align(start, alignment)
    }

    /// Frees the blocks that are newer than `mark`.
    fn pop_blocks(&mut self, mark: Register) {
        if self.frame.list.is_none() {
            return;
        }
        let (head, body, rest) = (self.new_block(&[]), self.new_block(&[]), self.new_block(&[]));
        self.ins().jump(head, &[]);
        self.enter(head);
        let block = self.newest();
        let is_newer = self.ins().icmp(IntCC::NotEqual, block, mark);
        self.ins().brif(is_newer, body, &[], rest, &[]);
        self.enter(body);
        self.guard(block, 8, Access::Read);
        let before = self.ins().load(I64, plain(), block, 0);
        self.set_newest(before);
        self.support("free", &[block], &[]);
        self.ins().jump(head, &[]);
        self.enter(rest);
    }

    pub(super) fn leave_frame(&mut self) {
        let none = self.word(0);
        self.pop_blocks(none);
    }

    pub(super) fn stack(&mut self, op: Op, name: &str) -> Result<Parts> {
        let ir = self.ir;
        Ok(match name {
            "intr.stacksave" => Parts::One(self.newest()),
            "intr.stackrestore" => {
                self.pop_blocks(self.scalar(op.operands(ir)[0]));
                Parts::Nothing
            }
            _ if let fixed @ Parts::One(_) = &self.values[op.results(ir)[0]] => fixed.clone(),
            _ => {
                let alloca: Alloca = typed(op, ir)?;
                let (size, alignment) = self.element(alloca)?;
                let count = self.resize(self.scalar(alloca.count(ir)), I64);
                let size = self.ins().imul_imm_u(count, size as i64);
                Parts::One(self.push_block(size, alignment))
            }
        })
    }
}
