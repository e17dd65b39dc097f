//! The buffers and copies of one function. *Time* counts its ops in the order of the text.

use std::cmp::Reverse;

use dialect_memref::{Alloca, View};
use ir_core::prelude::*;
use rustc_hash::FxHashMap;

use crate::CopyReason;
use crate::alias::{Aliases, CallResults, freed_by, is_heap, may_hold_address};
use crate::buffers::footprint::{Footprint, Level, Scale, Times};
use crate::buffers::lifetimes::dense_size;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Temporary,
    Returned,
    NeverFreed,
    Stack,
    /// Bytes that are used only through views.
    Arena,
    /// One of those views, with its arena's index and its offset there.
    Planned(usize, u64),
}

pub(super) struct Buffer {
    pub ty: Type,
    pub size: Option<u64>,
    pub kind: Kind,
    /// The first and last time at which it lives.
    pub start: usize,
    pub end: usize,
    pub first_user: &'static str,
    pub location: Location,
}

pub(super) struct CopyOp {
    pub time: usize,
    pub ty: Type,
    pub size: Option<u64>,
    pub reason: CopyReason,
}

pub(super) struct Usage {
    pub name: String,
    pub duration: usize,
    pub buffers: Vec<Buffer>,
    pub copies: Vec<CopyOp>,
    /// The bytes in the buffers of known size at each time, those of a running callee included.
    pub live: Vec<u128>,
    /// Whether buffers of unknown size come on top at some time.
    pub is_dynamic: bool,
    /// The first time at which that is the most.
    pub peak_time: usize,
}

/// For each value, the last time at which anything that it may become is used, freed or returned.
struct Ends {
    used: FxHashMap<Value, usize>,
    freed: FxHashMap<Value, usize>,
    returned: FxHashMap<Value, ()>,
}

impl Ends {
    fn of(body: Region, times: &Times, ir: &Ir) -> Self {
        let aliases = Aliases::of_body(body, ir, CallResults::New);
        let (mut used, mut freed) = (Vec::new(), Vec::new());
        for (time, &op) in times.ops.iter().enumerate().rev() {
            let buffers = op.operands(ir).iter().filter(|&&it| may_hold_address(it.ty(ir)));
            used.extend(buffers.map(|&it| (it, times.end_of_use(it, op, ir))));
            freed.extend(freed_by(op, ir).into_iter().map(|it| (it, time)));
        }
        used.sort_by_key(|it| Reverse(it.1));
        let returned = body.exits(ir).flat_map(|op| op.operands(ir)).map(|&it| (it, ()));
        Self {
            used: aliases.propagate(used),
            freed: aliases.propagate(freed),
            returned: aliases.propagate(returned),
        }
    }
}

fn offset_of(view: Op, ir: &Ir) -> Option<u64> {
    view.cast::<View>(ir)?.byte_shift(ir).constant_int(ir)?.try_into().ok()
}

fn is_arena(buffer: Value, ir: &Ir) -> bool {
    let mut users = buffer.users(ir).filter(|&op| freed_by(op, ir).is_empty()).peekable();
    users.peek().is_some() && users.all(|op| offset_of(op, ir).is_some())
}

impl Usage {
    /// `peak_of` gives the peak of a callee.
    pub fn of(function: &dyn FunctionLike, peak_of: &dyn Fn(Op) -> Level, ir: &Ir) -> Self {
        let times = Times::of(function.body_region(ir), ir);
        let (buffers, duration) = (buffers(function.body_region(ir), &times, ir), times.ops.len());
        let copy = |(time, &op): (usize, &Op)| {
            let (ty, reason) = super::explain::copy_by(op, ir)?;
            Some(CopyOp { time, ty, size: dense_size(ty), reason })
        };
        let copies = times.ops.iter().enumerate().filter_map(copy).collect();

        let scale = Scale { counts: &|_| true, alignment: 1, peak_of };
        let heap = Footprint::of(function.body_region(ir), &times, &scale, ir);
        let mut changes = vec![0i128; duration + 1];
        for buffer in buffers.iter().filter(|it| it.kind == Kind::Stack) {
            changes[buffer.start] += i128::from(buffer.size.unwrap_or(0));
            changes[buffer.end + 1] -= i128::from(buffer.size.unwrap_or(0));
        }
        let heap_bytes = heap.levels.iter().map(|level| level.bytes).chain([0]);
        let add = |stack: &mut i128, (change, heap): (&i128, u128)| {
            *stack += change;
            Some(heap.saturating_add(stack.unsigned_abs()))
        };
        let live: Vec<u128> = changes.iter().zip(heap_bytes).scan(0, add).collect();
        let is_dynamic = heap.peak().unknown > 0 || buffers.iter().any(|it| it.size.is_none());
        let peak_time = (0..live.len()).min_by_key(|&it| Reverse(live[it])).unwrap_or(0);
        let name = function.op().symbol_name(ir).map_or(function.op().name(ir).into(), |name| {
            format!("@{}", String::from_utf8_lossy(name.as_bytes()))
        });
        Self { name, duration, buffers, copies, live, is_dynamic, peak_time }
    }

    pub fn peak(&self) -> u128 {
        self.live[self.peak_time]
    }

    /// The buffers that hold data, with their indices: all but arenas.
    pub fn holders(&self) -> impl Iterator<Item = (usize, &Buffer)> + Clone {
        self.buffers.iter().enumerate().filter(|it| it.1.kind != Kind::Arena)
    }
}

fn buffers(body: Region, times: &Times, ir: &Ir) -> Vec<Buffer> {
    let (ends, last) = (Ends::of(body, times, ir), times.ops.len().saturating_sub(1));
    let (mut buffers, mut arenas) = (Vec::new(), FxHashMap::default());
    for (start, &op) in times.ops.iter().enumerate() {
        for &value in op.results(ir).iter().filter(|it| it.ty(ir).is_memref()) {
            let used = ends.used.get(&value).map_or(start, |&it| it.max(start));
            let (kind, end) = if let Some(offset) = offset_of(op, ir)
                && let Some(&arena) = arenas.get(&op.operands(ir)[0])
            {
                (Kind::Planned(arena, offset), used)
            } else if op.is::<Alloca>(ir) {
                let scope =
                    op.ancestors(ir).find(|it| it.has_trait::<AutomaticAllocationScope>(ir));
                (Kind::Stack, scope.and_then(|it| times.spans.get(&it)).map_or(last, |it| it.1))
            } else if !is_heap(value, ir) && !op.implements::<dyn CallLike>(ir) {
                continue;
            } else if ends.returned.contains_key(&value) {
                (Kind::Returned, last)
            } else {
                let freed = ends.freed.get(&value);
                freed.map_or((Kind::NeverFreed, last), |&it| (Kind::Temporary, it.max(used)))
            };
            let (ty, location) = (value.ty(ir), op.location(ir));
            let size = dense_size(ty);
            let holds_views = matches!(kind, Kind::Temporary | Kind::NeverFreed)
                && size.is_some()
                && is_arena(value, ir);
            if holds_views {
                arenas.insert(value, buffers.len());
            }
            let kind = if holds_views { Kind::Arena } else { kind };
            let first_user = value.users(ir).min_by_key(|it| times.spans.get(it));
            let first_user = first_user.map_or("", |it| it.name(ir));
            buffers.push(Buffer { ty, size, kind, start, end, first_user, location });
        }
    }
    buffers
}
