//! Reads the IR section.
//!
//! A value has a number, which counts from the nearest op that the file marks as isolated. A region
//! takes the next run of numbers for its own values, and gives them back when it ends. So the values
//! in reach are a stack.
//!
//! The regions of an isolated op are a section with a length. So a large function is skipped at
//! first, and the context's threads read those afterwards.

use std::sync::Mutex;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::File;
use super::attributes::Key;
use super::cursor::{Cursor, item, no_such};
use super::entries::{LastFile, Measured};
use super::use_order::{Order, use_orders};
use crate::bytecode::format::{has, section, since};
use crate::data::diagnostic::Result;
use crate::data::location::Location;
use crate::data::types::Type;
use crate::intern::lock;
use crate::ir::builtin::Module;
use crate::ir::op::def::Arity;
use crate::ir::op::{OpHandle, OpState};
use crate::ir::storage::{Block, Ir, Op, Region, Value};
use crate::{bail, ensure, stack};

/// The shortest section that is worth handing to a thread.
const LEAST_SHARE: usize = 1 << 10;

/// A little less than an op usually takes.
const BYTES_OF_AN_OP: usize = 10;

/// Ops that have only their attributes.
type Templates = FxHashMap<Key, Measured<OpState>>;

/// Reads the ops into the body of a new module.
pub(super) fn read<'a>(cursor: &mut Cursor<'a>, file: &File<'a>) -> Result<Ir> {
    let (mut ir, mut templates) = (Ir::new(file.context), Templates::default());
    let body = Module::from_op(ir.root()).body(&ir);
    let mut reader = Reader::new(&mut ir, file, &mut templates, cursor, 0);
    reader.skipped = Some(Vec::new());
    let (count, has_arguments) = cursor.flagged()?;
    ensure!(!has_arguments, "the outermost block cannot have arguments");
    (0..count).try_for_each(|_| reader.op(cursor, body, &mut Frame::default()))?;

    let skipped = reader.skipped.unwrap_or_default();
    let ops: Vec<Op> = skipped.iter().map(|it| it.0).collect();
    let sections: FxHashMap<Op, _> = skipped.into_iter().collect();
    let spare = Mutex::new(vec![templates]);
    let results = ir.for_each_isolated(&ops, |op, ir| {
        let ((section, depth), mut templates) =
            (sections[&op], lock(&spare).pop().unwrap_or_default());
        if let [body] = *op.regions(ir) {
            ir.reserve(body, section.rest().len() / BYTES_OF_AN_OP);
        }
        let mut reader = Reader::new(ir, file, &mut templates, &section, depth);
        let result = section.whole(|cursor| reader.regions(cursor, op));
        lock(&spare).push(templates);
        result
    });
    results.into_iter().collect::<Result>().map(|()| ir)
}

struct Reader<'r, 'a> {
    ir: &'r mut Ir,
    file: &'r File<'a>,
    templates: &'r mut Templates,
    /// The op that is being read.
    state: OpState,
    /// A value that is used before its definition has a stand-in here.
    values: Vec<Option<Value>>,
    scope: Scope,
    last_file: LastFile,
    depth: usize,
    /// How many more regions, blocks and values the section has bytes for.
    room: u64,
    /// The ops whose regions are left for later, with their sections and depths. Only the first
    /// reader leaves any.
    skipped: Option<Vec<(Op, (Cursor<'a>, usize))>>,
}

#[derive(Clone, Copy, Default)]
struct Scope {
    /// The place in `values` of the number 0.
    base: usize,
    /// The first place that is in reach. It is above `base` in an op that is isolated although the
    /// writer did not know that.
    floor: usize,
}

/// The region that is being read.
#[derive(Default)]
struct Frame {
    blocks: SmallVec<[Block; 2]>,
    /// The place in `values` of the next value that it defines.
    next_value: usize,
    /// The values whose uses are to be put in order, once all are read.
    orders: Vec<(Value, Order)>,
}

impl<'r, 'a> Reader<'r, 'a> {
    fn new(
        ir: &'r mut Ir,
        file: &'r File<'a>,
        templates: &'r mut Templates,
        section: &Cursor<'a>,
        depth: usize,
    ) -> Self {
        let (state, room) = (OpState::new(Module::DEF), section.rest().len() as u64);
        Self {
            ir,
            file,
            templates,
            state,
            values: Vec::new(),
            scope: Scope::default(),
            last_file: None,
            depth,
            room,
            skipped: None,
        }
    }

    /// Checks that the section can hold `count` more things, before memory is taken for them.
    fn reserve(&mut self, count: u64, noun: &str) -> Result<usize> {
        ensure!(count <= self.room, "the file is too short for {count} more {noun}");
        self.room -= count;
        Ok(count as usize)
    }

    fn op(&mut self, cursor: &mut Cursor<'a>, block: Block, frame: &mut Frame) -> Result {
        let (entries, name, mask) = (&self.file.entries, cursor.number()?, cursor.byte()?);
        let location = entries.location(cursor.number()?, &mut self.last_file)?.0;
        let key = (
            name,
            cursor.number_if(mask & has::ATTRS != 0)?,
            cursor.number_if(mask & has::PROPERTIES != 0)?,
        );
        let (template, size) = match self.templates.get(&key) {
            Some(known) => known,
            None => self.templates.entry(key).or_insert(self.file.template(key)?),
        };
        self.state.reset_to(entries.counted((template, *size))?);
        for _ in 0..cursor.number_if(mask & has::RESULTS != 0)?.unwrap_or(0) {
            self.state.results.push(entries.counted(entries.ty(cursor.number()?)?)?);
        }
        for _ in 0..cursor.number_if(mask & has::OPERANDS != 0)?.unwrap_or(0) {
            let operand = self.operand(cursor.number()?, block)?;
            self.state.operands.push(operand);
        }
        for _ in 0..cursor.number_if(mask & has::SUCCESSORS != 0)?.unwrap_or(0) {
            self.state.successors.push(*item(&frame.blocks, cursor.number()?, "block")?);
        }
        let count = self.state.results.len();
        let orders =
            if mask & has::USE_ORDERS == 0 { Vec::new() } else { use_orders(cursor, count)? };
        let regions = cursor.number_if(mask & has::REGIONS != 0)?.unwrap_or(0);
        if regions != 0 {
            self.state.new_regions = self.reserve_regions(regions >> 1)?;
        }

        let op = self.ir.insert_op(&self.state, location, block, None);
        // The results of an outermost op have no numbers.
        if self.depth > 0 && count > 0 {
            let first = op.results(self.ir)[0];
            (0..count as u32).try_for_each(|index| self.define(first.sibling(index), frame))?;
            for (index, order) in orders {
                frame.orders.push((first.sibling(index as u32), order));
            }
        }
        if regions == 0 { Ok(()) } else { self.enter(cursor, op, regions & 1 == 1) }
    }

    #[inline]
    fn operand(&mut self, number: u64, block: Block) -> Result<Value> {
        let place =
            usize::try_from(number).map_or(usize::MAX, |it| it.saturating_add(self.scope.base));
        match self.values.get_mut(place) {
            Some(slot) if place >= self.scope.floor => {
                Ok(*slot.get_or_insert_with(|| self.ir.create_undefined(block, Type::none())))
            }
            _ => Err(no_such("value", number)),
        }
    }

    #[inline]
    fn define(&mut self, value: Value, frame: &mut Frame) -> Result {
        let Some(slot) = self.values.get_mut(frame.next_value) else {
            bail!("the region has more values than it announced");
        };
        frame.next_value += 1;
        if let Some(stand_in) = slot.replace(value) {
            self.ir.define(stand_in, value);
            frame.orders.push((value, Order::default()));
        }
        Ok(())
    }

    fn reserve_regions(&mut self, count: u64) -> Result<usize> {
        let (def, fields) = (self.state.def, self.state.def.decl.regions);
        let takes_any = def.decl.is_open || fields.iter().any(|it| it.arity == Arity::Variadic);
        ensure!(takes_any || count <= fields.len() as u64, "`{def:?}` cannot have {count} regions");
        ensure!(
            !def.layout().is_isolated || self.ir.has_room_for_isolated(count),
            "there are too many regions of isolated ops"
        );
        self.reserve(count, "regions")
    }

    /// Reads the regions of `op` in their scope, or leaves them for later.
    fn enter(&mut self, cursor: &mut Cursor<'a>, op: Op, is_marked_isolated: bool) -> Result {
        let (outer, is_isolated) = (self.scope, op.layout(self.ir).is_isolated);
        if is_marked_isolated {
            self.scope.base = self.values.len();
        }
        if is_marked_isolated || is_isolated {
            self.scope.floor = self.values.len();
        }
        if is_marked_isolated && self.file.version >= since::NESTED_SECTIONS {
            let section = cursor.section(section::IR)?;
            // The work is in the functions of a module.
            let is_share =
                is_isolated && section.rest().len() >= LEAST_SHARE && !op.is::<Module>(self.ir);
            match &mut self.skipped {
                Some(skipped) if is_share => skipped.push((op, (section, self.depth))),
                _ => section.whole(|cursor| self.regions(cursor, op))?,
            }
        } else {
            self.regions(cursor, op)?;
        }
        self.scope = outer;
        Ok(())
    }

    fn regions(&mut self, cursor: &mut Cursor<'a>, op: Op) -> Result {
        self.depth += 1;
        for index in 0..op.regions(self.ir).len() {
            stack::grow(|| self.region(cursor, op.regions(self.ir)[index]))?;
        }
        self.depth -= 1;
        Ok(())
    }

    fn region(&mut self, cursor: &mut Cursor<'a>, region: Region) -> Result {
        let blocks = self.reserve(cursor.number()?, "blocks")?;
        if blocks == 0 {
            return Ok(());
        }
        // The module that text leaves out is no level there.
        ensure!(
            self.depth <= stack::MAX_DEPTH + 1,
            "nesting is limited to {} levels",
            stack::MAX_DEPTH
        );
        let (first, count) = (self.values.len(), self.reserve(cursor.number()?, "values")?);
        self.values.resize(first + count, None);
        let blocks = (0..blocks).map(|_| self.ir.create_block(region, None)).collect();
        let mut frame = Frame { blocks, next_value: first, orders: Vec::new() };
        for index in 0..frame.blocks.len() {
            let (block, (ops, has_arguments)) = (frame.blocks[index], cursor.flagged()?);
            if has_arguments {
                self.arguments(cursor, block, &mut frame)?;
            }
            (0..ops).try_for_each(|_| self.op(cursor, block, &mut frame))?;
        }
        ensure!(frame.next_value == first + count, "the region has fewer values than it announced");
        self.values.truncate(first);
        frame.orders.into_iter().try_for_each(|(value, order)| order.apply(value, self.ir))
    }

    fn arguments(&mut self, cursor: &mut Cursor<'a>, block: Block, frame: &mut Frame) -> Result {
        let (entries, version) = (&self.file.entries, self.file.version);
        for _ in 0..cursor.number()? {
            let (ty, has_location) =
                cursor.flagged_if(version >= since::OPTIONAL_LOCATIONS, true)?;
            let (ty, mut location) = (entries.counted(entries.ty(ty)?)?, Location::UNKNOWN);
            if has_location {
                location = entries.location(cursor.number()?, &mut self.last_file)?.0;
            }
            let argument = block.add_argument(self.ir, ty, location);
            self.define(argument, frame)?;
        }
        if version >= since::USE_ORDERS && cursor.bool()? {
            let arguments = block.arguments(self.ir);
            let orders = use_orders(cursor, arguments.len())?;
            frame.orders.extend(orders.into_iter().map(|(at, order)| (arguments[at], order)));
        }
        Ok(())
    }
}
