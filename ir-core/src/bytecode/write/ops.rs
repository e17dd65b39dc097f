//! Writes the IR section.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::buffer::Put;
use super::entries::Entries;
use super::properties::{Properties, Template};
use crate::bytecode::format::{has, section, since};
use crate::data::diagnostic::Result;
use crate::ir::storage::{Block, Ir, Op, Region, SideTable, Value};
use crate::{bail, ensure, stack};

pub(super) struct Writer<'a> {
    ir: &'a Ir,
    version: u64,
    pub out: Vec<u8>,
    pub entries: Entries<'a>,
    pub properties: Properties,
    /// Each with its hash, and the first op that had it.
    templates: HashTable<(u64, Op, Template)>,
    scope: Scope,
    depth: usize,
}

/// The numbers within one isolated region.
#[derive(Default)]
struct Scope {
    values: SideTable<Value, Option<u32>>,
    blocks: SideTable<Block, u32>,
    /// The order in which the ops are written.
    ops: SideTable<Op, u32>,
    next_value: u32,
}

/// The bytes that are set aside for the length of a nested section, which is known only at its end.
const LENGTH_BYTES: usize = 5;

impl<'a> Writer<'a> {
    pub fn new(ir: &'a Ir, entries: Entries<'a>, version: u64) -> Self {
        let (out, properties, templates, scope) = Default::default();
        Self { ir, version, out, entries, properties, templates, scope, depth: 0 }
    }

    pub fn root(&mut self) -> Result {
        let root = self.ir.root();
        self.out.flagged(1, false);
        self.op(root)?;
        if self.entries.is_too_deep {
            bail!("attributes and types may nest at most {} levels", stack::MAX_DEPTH);
        }
        Ok(())
    }

    fn op(&mut self, op: Op) -> Result {
        let ir = self.ir;
        let Template { name, dictionary, properties, size } = self.template(op)?;
        self.entries.expansion.add(size);
        let (results, operands) = (op.results(ir), op.operands(ir));
        let (successors, regions) = (op.successors(ir), op.regions(ir));
        let has_orders = self.has_use_orders(results);
        let bit = |bit: u8, is_set: bool| if is_set { bit } else { 0 };
        self.out.number(name);
        self.out.push(
            bit(has::ATTRS, dictionary.is_some())
                | bit(has::PROPERTIES, properties.is_some())
                | bit(has::RESULTS, !results.is_empty())
                | bit(has::OPERANDS, !operands.is_empty())
                | bit(has::SUCCESSORS, !successors.is_empty())
                | bit(has::USE_ORDERS, has_orders)
                | bit(has::REGIONS, !regions.is_empty()),
        );
        self.out.number(self.entries.location(op.location(ir)).index);
        dictionary.into_iter().chain(properties).for_each(|index| self.out.number(index));
        if !results.is_empty() {
            self.out.count(results.len());
            op.result_types(ir).for_each(|ty| self.out.number(self.entries.counted(ty)));
        }
        if !operands.is_empty() {
            self.out.count(operands.len());
            for &operand in operands {
                let Some(number) = self.scope.values[operand] else {
                    return Err(op.error(ir, "uses a value that is out of its reach"));
                };
                self.out.number(number.into());
            }
        }
        if !successors.is_empty() {
            self.out.count(successors.len());
            successors.iter().for_each(|&block| self.out.number(self.scope.blocks[block].into()));
        }
        if has_orders {
            self.use_orders(results);
        }
        if regions.is_empty() { Ok(()) } else { stack::grow(|| self.regions(op, regions)) }
    }

    #[inline]
    fn template(&mut self, op: Op) -> Result<Template> {
        let ir = self.ir;
        let key = |op: Op| (op.def(ir), op.slots(ir), op.discardable(ir));
        let own = key(op);
        let hash = FxBuildHasher.hash_one(own);
        if let Some(known) = self.templates.find(hash, |it| it.0 == hash && key(it.1) == own) {
            return Ok(known.2);
        }
        let template = self.properties.template(op, ir, &mut self.entries, self.version);
        let template = template.map_err(|error| op.blame(ir, error))?;
        self.templates.insert_unique(hash, (hash, op, template), |it| it.0);
        Ok(template)
    }

    fn regions(&mut self, op: Op, regions: &[Region]) -> Result {
        let is_isolated = self.depth == 0 || op.def(self.ir).layout().is_isolated;
        self.out.flagged(regions.len() as u64, is_isolated);
        if !is_isolated {
            return regions.iter().try_for_each(|&region| self.region(region));
        }
        let has_section = self.version >= since::NESTED_SECTIONS;
        if has_section {
            self.out.push(section::IR);
            self.out.extend([0; LENGTH_BYTES]);
        }
        let (start, outer) = (self.out.len(), std::mem::take(&mut self.scope));
        for &region in regions {
            self.number_ops(region);
            self.region(region)?;
        }
        self.scope = outer;
        if has_section {
            let length = (self.out.len() - start) as u64;
            ensure!(length >> (7 * LENGTH_BYTES) == 0, "the ops take too many bytes");
            let encoded = ((length << 1 | 1) << (LENGTH_BYTES - 1)).to_le_bytes();
            self.out[start - LENGTH_BYTES..start].copy_from_slice(&encoded[..LENGTH_BYTES]);
        }
        Ok(())
    }

    fn number_ops(&mut self, region: Region) {
        let (mut walk, mut next) = (region.walk(self.ir), 0);
        while let Some(op) = walk.next() {
            self.scope.ops[op] = next;
            next += 1;
            if op.def(self.ir).layout().is_isolated {
                walk.skip_regions();
            }
        }
    }

    fn region(&mut self, region: Region) -> Result {
        let (ir, scope) = (self.ir, &mut self.scope);
        let (first, mut blocks) = (scope.next_value, 0);
        for block in region.blocks(ir) {
            scope.blocks[block] = blocks;
            blocks += 1;
            let mut number = |&value: &Value| {
                scope.values[value] = Some(scope.next_value);
                scope.next_value += 1;
            };
            block.arguments(ir).iter().for_each(&mut number);
            block.ops(ir).for_each(|op| op.results(ir).iter().for_each(&mut number));
        }
        self.out.number(blocks.into());
        if blocks == 0 {
            return Ok(());
        }
        self.out.number((scope.next_value - first).into());
        ensure!(
            self.depth <= stack::MAX_DEPTH,
            "regions may nest at most {} levels",
            stack::MAX_DEPTH
        );
        self.depth += 1;
        region.blocks(ir).try_for_each(|block| self.block(block))?;
        self.depth -= 1;
        self.scope.next_value = first;
        Ok(())
    }

    fn block(&mut self, block: Block) -> Result {
        let (ir, arguments) = (self.ir, block.arguments(self.ir));
        self.out.flagged(block.ops(ir).count() as u64, !arguments.is_empty());
        if !arguments.is_empty() {
            self.arguments(arguments);
        }
        block.ops(ir).try_for_each(|op| self.op(op))
    }

    fn arguments(&mut self, arguments: &[Value]) {
        let (ir, may_omit) = (self.ir, self.version >= since::OPTIONAL_LOCATIONS);
        self.out.count(arguments.len());
        for argument in arguments {
            let (ty, location) = (self.entries.counted(argument.ty(ir)), argument.location(ir));
            self.out.flagged_if(may_omit, ty, !location.is_unknown());
            if !(may_omit && location.is_unknown()) {
                self.out.number(self.entries.location(location).index);
            }
        }
        if self.has_use_orders(arguments) {
            self.out.push(has::USE_ORDERS);
            self.use_orders(arguments);
        } else if self.version >= since::USE_ORDERS {
            self.out.push(0);
        }
    }

    /// Keys for the uses of `value`, which rise if they are in the usual order: last to first.
    #[inline]
    fn use_keys(&self, value: Value) -> impl Iterator<Item = Reverse<(u32, usize)>> {
        value.uses(self.ir).map(|it| Reverse((self.scope.ops[it.op], it.index)))
    }

    #[inline]
    fn has_use_orders(&self, values: &[Value]) -> bool {
        self.version >= since::USE_ORDERS && values.iter().any(|&it| !self.use_keys(it).is_sorted())
    }

    /// For each of `values` whose uses are not in the usual order, writes where each use stands.
    fn use_orders(&mut self, values: &[Value]) {
        let shuffled: Vec<_> =
            (0..values.len()).filter(|&at| self.has_use_orders(&values[at..=at])).collect();
        if values.len() > 1 {
            self.out.count(shuffled.len());
        }
        for index in shuffled {
            if values.len() > 1 {
                self.out.count(index);
            }
            let mut places: Vec<_> = self.use_keys(values[index]).zip(0..).collect();
            places.sort_unstable();
            self.out.flagged(places.len() as u64, false);
            places.into_iter().for_each(|(_, place)| self.out.number(place));
        }
    }
}
