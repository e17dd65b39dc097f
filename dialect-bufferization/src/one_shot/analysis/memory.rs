//! Tensors in the program's own memrefs.
//!
//! A `to_tensor` has the contents that its memref has at that moment, but it takes no copy unless it
//! must:
//!
//! ```text
//! %t = bufferization.to_tensor %a      // gets a snapshot,
//! %s = arith.select %c, %a, %b
//! memref.store %x, %s[%i]              // because this may change %a
//! %v = tensor.extract %t[%i]           // before %t is read
//! ```
//!
//! Each [alias set](Class) of memrefs is one buffer of the analysis. A write to a memref is a write to
//! its own set, and to each other set that the alias analysis says it may reach.

use std::collections::BTreeMap;

use ir_core::prelude::*;
use rustc_hash::FxHashMap;

use super::coalescer::Coalescer;
use super::conflicts::Write;
use super::places::{Place, Places, Provenance};
use super::program::Step;
use crate::alias::{Class, Writer, changed_by};

#[derive(Default)]
pub(super) struct Memory {
    /// The buffer of each alias set.
    buffers: FxHashMap<usize, Place>,
    /// For each [`Writer`], the buffers with tensors that it may change, and whether they are writable.
    exposed: [BTreeMap<Place, bool>; Writer::ALL.len()],
}

fn class_of(core: &Coalescer<'_>, memref: Value) -> Class {
    core.facts.classes.expect("a unit with a tensor in memory has alias sets").class(memref)
}

impl Memory {
    fn buffer_of(&mut self, core: &mut Coalescer<'_>, class: Class) -> Place {
        *self
            .buffers
            .entry(class.id)
            .or_insert_with(|| core.places.add_buffer(Provenance::Memory, true, 0))
    }

    /// The place of `memref`. It overlaps all others of its alias set.
    pub fn place_of(&mut self, core: &mut Coalescer<'_>, memref: Value) -> Place {
        let buffer = self.buffer_of(core, class_of(core, memref));
        core.places.opaque_view(buffer, memref)
    }

    /// The place of a tensor that is made of `memref` now.
    pub fn tensor_in(
        &mut self,
        core: &mut Coalescer<'_>,
        memref: Value,
        is_restrict: bool,
        is_writable: bool,
    ) -> Place {
        let (class, is_writable) = (class_of(core, memref), is_restrict && is_writable);
        let buffer = self.expose(core, class, is_restrict, is_writable);
        let place = core.places.opaque_view(buffer, memref);
        if !is_writable {
            return core.places.among([place, Places::CONSTANTS]);
        }
        // In a parallel loop, `restrict` promises each iteration memory of its own.
        core.places.buffer(buffer).created = core.now;
        place
    }

    /// The place of a tensor that a callee has made of some memref.
    pub fn tensor_anywhere(&mut self, core: &mut Coalescer<'_>) -> Place {
        let buffer = self.expose(core, Class::UNKNOWN, false, false);
        core.places.among([buffer, Places::CONSTANTS])
    }

    fn expose(
        &mut self,
        core: &mut Coalescer<'_>,
        class: Class,
        is_restrict: bool,
        is_writable: bool,
    ) -> Place {
        let buffer = self.buffer_of(core, class);
        for writer in Writer::ALL.into_iter().filter(|&it| class.is_changed_by(it, is_restrict)) {
            *self.exposed[writer as usize].entry(buffer).or_default() |= is_writable;
        }
        buffer
    }

    /// Makes the writes of `step` to memrefs.
    pub fn note_writes(&mut self, core: &mut Coalescer<'_>, step: &Step<'_>) {
        if self.buffers.is_empty() {
            return;
        }
        let (memrefs, is_hidden) = changed_by(step.op, core.facts.ir);
        for &memref in &memrefs {
            let class = class_of(core, memref);
            // An insertion knows which part it writes, and whether its source is already there.
            let own = self.buffers.get(&class.id).copied();
            if let Some(own) = own.filter(|_| step.insertion.is_none()) {
                core.force(Write::to_memory(own));
            }
            if let Some(writer) = class.as_writer() {
                self.write_exposed(core, writer, own);
            }
        }
        if is_hidden {
            self.write_exposed(core, Writer::Hidden, None);
        }
    }

    fn write_exposed(&mut self, core: &mut Coalescer<'_>, writer: Writer, except: Option<Place>) {
        // A buffer gains tensors only through `expose`, or through writes to a tensor that is in it.
        self.exposed[writer as usize].retain(|&buffer, &mut is_writable| {
            if Some(buffer) == except {
                return true;
            }
            core.force(Write::to_memory(buffer));
            is_writable || !core.places.buffer(buffer).live.is_empty()
        });
    }
}
