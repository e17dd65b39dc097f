//! The checks of checked code, and the way out of a function after a failure.

use std::sync::PoisonError;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder};

use super::call::{Callee, plain};
use super::{Register, Translator};
use crate::native;
use crate::runtime::library::{FAULT, Fault, GUARD, LEAVE};
use crate::runtime::{Access, CACHED_REGIONS, Call};

#[derive(Default)]
pub(super) struct Guards {
    /// The address of the [`Call`], if the program can fail.
    call: Option<Register>,
    /// The block that returns after a failure, given the site.
    exit: Option<clif::Block>,
    /// How many accesses have been guarded. They take turns in using the cache's entries.
    count: usize,
}

impl Translator<'_> {
    pub(super) fn start_guards(&mut self) {
        if !self.program.can_fail {
            return;
        }
        let current = self.word((native::current_call as *const ()).expose_provenance() as u64);
        let call = self.invoke(Callee::At(current), &[], &[I64])[0];
        self.guards.call = Some(call);
        if self.program.is_guarded {
            let limit = self.ins().load(I64, plain(), call, Call::STACK_LIMIT as i32);
            let top = self.ins().get_stack_pointer(I64);
            let is_full = self.ins().icmp(IntCC::UnsignedLessThan, top, limit);
            self.fault_if(is_full, Fault::StackOverflow);
        }
    }

    pub(super) fn finish_guards(&mut self) {
        let Some(exit) = self.guards.exit else { return };
        let site = self.enter(exit);
        self.cursor.func.layout.set_cold(exit);
        self.support(LEAVE, &site, &[]);
        // The runtime frees what checked code leaves behind.
        if !self.program.is_guarded {
            self.leave_frame();
        }
        let zeros: Vec<_> = self.abi.results.iter().map(|&ty| self.bits(ty, 0)).collect();
        self.give_back(&zeros);
    }

    /// Ends the block by leaving the function, from the current op.
    fn leave(&mut self) {
        let exit = self.guards.exit.unwrap_or_else(|| self.new_block(&[I64]));
        self.guards.exit = Some(exit);
        let mut sites = self.program.sites.lock().unwrap_or_else(PoisonError::into_inner);
        let site = self.word(sites.len() as u64);
        sites.push(self.location);
        self.ins().jump(exit, &[site.into()]);
    }

    /// Follows a call that may have failed.
    pub(super) fn leave_if_failed(&mut self) {
        let Some(call) = self.guards.call else { return };
        let has_failed = self.ins().load(I8, plain(), call, Call::HAS_FAILED as i32);
        let rest = self.new_block(&[]);
        self.rarely(has_failed, rest, Self::leave);
    }

    /// Ends the block with a failure.
    pub(super) fn fault(&mut self, fault: Fault) {
        let fault = self.word(fault as u64);
        self.support(FAULT, &[fault], &[]);
        self.leave();
    }

    pub(super) fn fault_if(&mut self, condition: Register, fault: Fault) {
        let rest = self.new_block(&[]);
        self.rarely(condition, rest, |this| this.fault(fault));
    }

    /// In checked code, fails unless `size` bytes at `address` are in one live region.
    pub(super) fn guard_range(&mut self, address: Register, size: Register, access: Access) {
        let Some(call) = self.guards.call.filter(|_| self.program.is_guarded) else { return };
        let slot = access as usize * CACHED_REGIONS + self.guards.count % CACHED_REGIONS;
        self.guards.count += 1;
        let entry = (Call::CACHE + slot * 16) as i32;
        let [start, length] = [entry, entry + 8].map(|at| self.ins().load(I64, plain(), call, at));
        let offset = self.ins().isub(address, start);
        let left = self.ins().isub(length, offset);
        let starts_outside = self.ins().icmp(IntCC::UnsignedGreaterThan, offset, length);
        let ends_outside = self.ins().icmp(IntCC::UnsignedGreaterThan, size, left);
        let (misses, rest) = (self.ins().bor(starts_outside, ends_outside), self.new_block(&[]));
        self.rarely(misses, rest, |this| {
            let slot = this.word(slot as u64);
            this.support(GUARD, &[address, size, slot], &[]);
            this.leave_if_failed();
            this.ins().jump(rest, &[]);
        });
    }

    pub(super) fn guard(&mut self, address: Register, size: u64, access: Access) {
        if self.program.is_guarded {
            let size = self.word(size);
            self.guard_range(address, size, access);
        }
    }
}
