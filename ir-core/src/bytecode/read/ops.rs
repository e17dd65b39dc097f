//! Reads the IR section.
//!
//! A value has a number, which counts from the nearest op that the file marks as isolated. A region
//! takes the next run of numbers for its own values, and gives them back when it ends. So the values
//! in reach are a stack.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::File;
use super::cursor::{Cursor, item, no_such};
use super::entries::{Entries, Sized};
use super::properties::Fields;
use crate::bytecode::format::{has, section, since};
use crate::data::diagnostic::{Error, Result};
use crate::data::location::Location;
use crate::data::types::Type;
use crate::ir::builtin::Module;
use crate::ir::op::def::Arity;
use crate::ir::op::{OpHandle, OpState};
use crate::ir::storage::{Block, Ir, MAX_ISOLATED_REGIONS, Op, Region, Value};
use crate::{bail, ensure, stack};

/// Reads the ops into the body of a new module.
pub(super) fn read<'a>(
    cursor: &mut Cursor<'a>,
    file: &File<'a>,
    entries: Entries<'a>,
    properties: &[Cursor<'a>],
) -> Result<Ir> {
    let mut reader = Reader {
        ir: Ir::new(entries.context),
        file,
        entries,
        properties,
        templates: FxHashMap::default(),
        values: Vec::new(),
        scope: Scope::default(),
        depth: 0,
        room: cursor.rest().len() as u64,
        isolated_regions: 0,
    };
    let body = Module::from_op(reader.ir.root()).body(&reader.ir);
    let (count, has_arguments) = cursor.flagged()?;
    ensure!(!has_arguments, "the outermost block cannot have arguments");
    (0..count).try_for_each(|_| reader.op(cursor, body, &mut Frame::default()))?;
    Ok(reader.ir)
}

struct Reader<'r, 'a> {
    ir: Ir,
    file: &'r File<'a>,
    entries: Entries<'a>,
    properties: &'r [Cursor<'a>],
    /// An op with only its attributes, by the indices of its name, dictionary and properties.
    templates: FxHashMap<(u64, Option<u64>, Option<u64>), Sized<OpState>>,
    /// A value that is used before its definition has a stand-in here.
    values: Vec<Option<Value>>,
    scope: Scope,
    depth: usize,
    /// How many more regions, blocks and values the section has bytes for.
    room: u64,
    isolated_regions: u64,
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
    blocks: Vec<Block>,
    /// The place in `values` of the next value that it defines.
    next_value: usize,
    /// The values whose uses are to be put in order, once all are read. For each use in the usual
    /// order, the list says where it goes; an empty one leaves all in place.
    orders: Vec<(Value, Order)>,
}

#[derive(Default)]
struct Order {
    numbers: Vec<u64>,
    /// Whether only the uses that move are listed, each as its new and its usual place.
    has_pairs: bool,
}

impl<'a> Reader<'_, 'a> {
    /// Checks that the section can hold `count` more things, before memory is taken for them.
    fn reserve(&mut self, count: u64, noun: &str) -> Result<usize> {
        ensure!(count <= self.room, "the file is too short for {count} more {noun}");
        self.room -= count;
        Ok(count as usize)
    }

    fn op(&mut self, cursor: &mut Cursor<'a>, block: Block, frame: &mut Frame) -> Result {
        let (name, mask) = (cursor.number()?, cursor.byte()?);
        let location = self.entries.location(cursor.number()?)?.0;
        let mut number_if = |bit: u8| (mask & bit != 0).then(|| cursor.number()).transpose();
        let key = (name, number_if(has::ATTRS)?, number_if(has::PROPERTIES)?);
        let template = match self.templates.get(&key) {
            Some((state, size)) => (state.with_attrs_only(), *size),
            None => {
                let template = self.template(key)?;
                self.templates.entry(key).or_insert(template).clone()
            }
        };
        let mut state = self.entries.counted(template)?;
        let count = |cursor: &mut Cursor<'a>, bit: u8| {
            if mask & bit == 0 { Ok(0) } else { cursor.number() }
        };
        for _ in 0..count(cursor, has::RESULTS)? {
            state.results.push(self.ty(cursor.number()?)?);
        }
        for _ in 0..count(cursor, has::OPERANDS)? {
            state.operands.push(self.operand(cursor.number()?, block)?);
        }
        for _ in 0..count(cursor, has::SUCCESSORS)? {
            state.successors.push(*item(&frame.blocks, cursor.number()?, "block")?);
        }
        let orders = match mask & has::USE_ORDERS {
            0 => Vec::new(),
            _ => use_orders(cursor, state.results.len())?,
        };
        let regions = count(cursor, has::REGIONS)?;
        if regions != 0 {
            state.new_regions = self.reserve_regions(regions >> 1, &state)?;
        }

        let op = self.ir.insert_op(&state, location, block, None);
        // The results of an outermost op have no numbers.
        if self.depth > 0 {
            for index in 0..state.results.len() {
                self.define(op.results(&self.ir)[index], frame)?;
            }
            frame.orders.extend(orders.into_iter().map(|(at, it)| (op.results(&self.ir)[at], it)));
        }
        if regions != 0 { self.regions(cursor, op, regions & 1 == 1) } else { Ok(()) }
    }

    #[cold]
    fn template(
        &mut self,
        (name, attrs, properties): (u64, Option<u64>, Option<u64>),
    ) -> Result<Sized<OpState>> {
        let (context, dialects) = (self.entries.context, self.entries.dialects);
        let name = item(&dialects.ops, name, "op name")?;
        let def = dialects.def(context, name)?;
        let mut fields =
            Fields { state: OpState::new(def), size: def.name().len(), entries: &mut self.entries };
        if let Some(index) = properties {
            let bytes = *item(self.properties, index, "set of properties")?;
            let producer = self.file.producer.trim_ascii().escape_ascii().to_string();
            if !name.was_registered {
                bytes.whole(|bytes| fields.named_properties(bytes))?;
            } else if def.decl.is_open {
                bail!(
                    "cannot decode the properties of `{def:?}`, since that takes its declaration; \
                     link its dialect, or have `{producer:.60}` write text or use \
                     `--emit-bytecode-version=4`"
                );
            } else {
                let read =
                    bytes.whole(|bytes| fields.declared_properties(bytes, self.file.version));
                read.map_err(|error| {
                    let hint = format!(
                        "these are the properties of `{def:?}`; if `{producer:.60}` declares that op \
                         otherwise, have it write text or use `--emit-bytecode-version=4`"
                    );
                    error.note(Location::UNKNOWN, hint)
                })?;
            }
        }
        attrs.map_or(Ok(()), |index| fields.dictionary(index))?;
        Ok((fields.state, fields.size))
    }

    #[inline]
    fn ty(&mut self, index: u64) -> Result<Type> {
        let ty = self.entries.ty(index)?;
        self.entries.counted(ty)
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

    fn reserve_regions(&mut self, count: u64, OpState { def, .. }: &OpState) -> Result<usize> {
        let fields = def.decl.regions;
        let takes_any = def.decl.is_open || fields.iter().any(|it| it.arity == Arity::Variadic);
        ensure!(takes_any || count <= fields.len() as u64, "`{def:?}` cannot have {count} regions");
        if def.layout().is_isolated {
            self.isolated_regions = self.isolated_regions.saturating_add(count);
            ensure!(
                self.isolated_regions < MAX_ISOLATED_REGIONS,
                "a file may have at most {MAX_ISOLATED_REGIONS} isolated regions"
            );
        }
        self.reserve(count, "regions")
    }

    fn regions(&mut self, cursor: &mut Cursor<'a>, op: Op, is_marked_isolated: bool) -> Result {
        let outer = self.scope;
        if is_marked_isolated {
            self.scope.base = self.values.len();
        }
        if is_marked_isolated || op.def(&self.ir).layout().is_isolated {
            self.scope.floor = self.values.len();
        }
        self.depth += 1;
        let has_section = is_marked_isolated && self.file.version >= since::NESTED_SECTIONS;
        let mut all = |cursor: &mut Cursor<'a>| {
            let count = op.regions(&self.ir).len();
            (0..count).try_for_each(|index| self.region(cursor, op.regions(&self.ir)[index]))
        };
        stack::grow(|| {
            if has_section { cursor.section(section::IR)?.whole(all) } else { all(cursor) }
        })?;
        self.depth -= 1;
        self.scope = outer;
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
        frame.orders.into_iter().try_for_each(|(value, order)| order.apply(value, &mut self.ir))
    }

    fn arguments(&mut self, cursor: &mut Cursor<'a>, block: Block, frame: &mut Frame) -> Result {
        let version = self.file.version;
        for _ in 0..cursor.number()? {
            let (ty, has_location) =
                cursor.flagged_if(version >= since::OPTIONAL_LOCATIONS, true)?;
            let (ty, mut location) = (self.ty(ty)?, Location::UNKNOWN);
            if has_location {
                location = self.entries.location(cursor.number()?)?.0;
            }
            let argument = block.add_argument(&mut self.ir, ty, location);
            self.define(argument, frame)?;
        }
        if version >= since::USE_ORDERS && cursor.bool()? {
            let arguments = block.arguments(&self.ir);
            let orders = use_orders(cursor, arguments.len())?;
            frame.orders.extend(orders.into_iter().map(|(at, order)| (arguments[at], order)));
        }
        Ok(())
    }
}

/// Takes the orders for some of `count` values, each with its index among them.
fn use_orders(cursor: &mut Cursor<'_>, count: usize) -> Result<Vec<(usize, Order)>> {
    let listed = if count > 1 { cursor.number()? } else { 1 };
    let mut orders = Vec::new();
    for _ in 0..listed {
        let index = if count > 1 { cursor.number()? } else { 0 };
        ensure!(index < count as u64, "there is no value number {index} to order the uses of");
        let (length, has_pairs) = cursor.flagged()?;
        let numbers = (0..length).map(|_| cursor.number()).collect::<Result<_>>()?;
        orders.push((index as usize, Order { numbers, has_pairs }));
    }
    orders.sort_by_key(|order| order.0);
    ensure!(orders.is_sorted_by(|a, b| a.0 < b.0), "the uses of a value are ordered twice");
    Ok(orders)
}

impl Order {
    fn apply(self, value: Value, ir: &mut Ir) -> Result {
        // The usual order is from the last use to the first, and ops were created in the file's order.
        let mut uses: Vec<_> = value.uses(ir).collect();
        uses.sort_unstable_by_key(|&it| Reverse(it));
        let wrong = || {
            Error::new(format!("an order of uses does not fit the {} that there are", uses.len()))
        };
        let mut places: Vec<u64> = (0..uses.len() as u64).collect();
        if self.has_pairs {
            let (pairs, []) = self.numbers.as_chunks() else { return Err(wrong()) };
            for &[new, usual] in pairs {
                *usize::try_from(usual)
                    .ok()
                    .and_then(|it| places.get_mut(it))
                    .ok_or_else(wrong)? = new;
            }
        } else if !self.numbers.is_empty() {
            places = self.numbers;
        }
        let mut placed: Vec<_> = places.iter().copied().zip(uses.iter().copied()).collect();
        placed.sort_unstable();
        if places.len() != uses.len() || !placed.iter().map(|it| it.0).eq(0..uses.len() as u64) {
            return Err(wrong());
        }
        ir.order_uses(placed.into_iter().map(|it| it.1));
        Ok(())
    }
}
