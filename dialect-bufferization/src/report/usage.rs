//! The buffers and copies of one function. *Time* counts its ops in the order of the text.

use std::cmp::Reverse;

use dialect_memref::{Alloca, View};
use ir_core::prelude::*;
use rustc_hash::FxHashMap;

use crate::CopyReason;
use crate::alias::{Aliases, CallResults, freed_by, is_heap, may_hold_address};
use crate::buffers::lifetimes::byte_size;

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
    /// The bytes in the buffers of known size at each time. An arena counts as its views.
    pub live: Vec<u128>,
    /// The first time at which that is the most.
    pub peak_time: usize,
}

/// When each op starts, and when the last op in it does.
struct Times {
    ops: Vec<Op>,
    spans: FxHashMap<Op, (usize, usize)>,
}

impl Times {
    fn of(body: Region, ir: &Ir) -> Self {
        let (mut ops, mut walk) = (Vec::new(), body.walk(ir));
        while let Some(op) = walk.next() {
            ops.push(op);
            if op.implements::<dyn FunctionLike>(ir) {
                walk.skip_regions();
            }
        }
        let mut spans: FxHashMap<_, _> = (0..).zip(&ops).map(|(at, &op)| (op, (at, at))).collect();
        for op in ops.iter().rev() {
            let end = spans[op].1;
            if let Some(outer) = op.parent_op(ir).and_then(|it| spans.get_mut(&it)) {
                outer.1 = outer.1.max(end);
            }
        }
        Self { ops, spans }
    }

    /// Until when `user` needs `value`: to the end of the outermost op that holds just the user.
    fn end_of_use(&self, value: Value, user: Op, ir: &Ir) -> usize {
        let holder = value.parent_region(ir).and_then(|region| region.ancestor_of(ir, user));
        self.spans.get(&holder.unwrap_or(user)).map_or(0, |span| span.1)
    }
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
        Self { used: aliases.propagate(used), freed: aliases.propagate(freed), returned: aliases.propagate(returned) }
    }
}

/// The size of the elements of a buffer, whatever its layout.
fn dense_size(ty: Type) -> Option<u64> {
    byte_size(*ty.cast::<MemRefType>()?.with_layout(None))
}

fn offset_of(view: Op, ir: &Ir) -> Option<u64> {
    view.cast::<View>(ir)?.byte_shift(ir).constant_int(ir)?.try_into().ok()
}

fn is_arena(buffer: Value, ir: &Ir) -> bool {
    let mut users = buffer.users(ir).filter(|&op| freed_by(op, ir).is_empty()).peekable();
    users.peek().is_some() && users.all(|op| offset_of(op, ir).is_some())
}

impl Usage {
    pub fn of(function: &dyn FunctionLike, ir: &Ir) -> Self {
        let times = Times::of(function.body_region(ir), ir);
        let (buffers, duration) = (buffers(function.body_region(ir), &times, ir), times.ops.len());
        let copy = |(time, &op): (usize, &Op)| {
            let (ty, reason) = super::explain::copy_by(op, ir)?;
            Some(CopyOp { time, ty, size: dense_size(ty), reason })
        };
        let copies = times.ops.iter().enumerate().filter_map(copy).collect();

        let mut changes = vec![0i128; duration + 1];
        for buffer in buffers.iter().filter(|it| it.kind != Kind::Arena) {
            changes[buffer.start] += i128::from(buffer.size.unwrap_or(0));
            changes[buffer.end + 1] -= i128::from(buffer.size.unwrap_or(0));
        }
        let add = |level: &mut i128, change: &i128| {
            *level += change;
            Some(level.unsigned_abs())
        };
        let live: Vec<u128> = changes.iter().scan(0, add).collect();
        let peak_time = (0..live.len()).min_by_key(|&it| Reverse(live[it])).unwrap_or(0);
        let name = function.op().symbol_name(ir).map_or(function.op().name(ir).into(), |name| {
            format!("@{}", String::from_utf8_lossy(name.as_bytes()))
        });
        Self { name, duration, buffers, copies, live, peak_time }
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
