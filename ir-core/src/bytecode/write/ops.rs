//! Writes the IR section.

use rustc_hash::FxHashMap;

use super::buffer::{Buffer, Put};
use super::entries::Entries;
use super::numbering::Numbering;
use super::properties::{Properties, Template};
use crate::bytecode::format::{has, section, since};
use crate::data::attrs::{Attr, DictionaryAttr};
use crate::data::diagnostic::Result;
use crate::ir::op::OpDef;
use crate::ir::op::field::Parts;
use crate::ir::storage::{Block, Ir, Op, Region, Value};
use crate::{bail, ensure, stack};

pub(super) struct Writer<'a> {
    ir: &'a Ir,
    version: u64,
    pub out: Buffer,
    pub entries: Entries<'a>,
    pub properties: Properties,
    templates: FxHashMap<Key<'a>, Template>,
    /// That of the nearest isolated region.
    numbering: Numbering,
    /// Those of regions that are yet to be written.
    prepared: FxHashMap<Region, Numbering>,
    depth: usize,
}

/// The kind of an op, its properties and its other attributes.
type Key<'a> = (&'static OpDef, &'a [Option<Attr>], Option<DictionaryAttr>);

impl<'a> Writer<'a> {
    pub fn new(ir: &'a Ir, entries: Entries<'a>, version: u64) -> Self {
        let (out, properties, templates, numbering) = Default::default();
        let prepared = Numbering::of_functions(ir.root(), ir);
        Self { ir, version, out, entries, properties, templates, numbering, prepared, depth: 0 }
    }

    pub fn root(&mut self) -> Result {
        let root = self.ir.root();
        self.out.bytes.flagged(1, false);
        self.op(root)?;
        if self.entries.is_too_deep {
            bail!("attributes and types may nest at most {} levels", stack::MAX_DEPTH);
        }
        Ok(())
    }

    fn op(&mut self, op: Op) -> Result {
        let ir = self.ir;
        let view = op.view(ir);
        let Parts { def, operands, results, slots, .. } = view.parts();
        let (successors, regions) = (view.successors(), view.regions());
        let key = (def, slots, view.discardable());
        let Template { name, dictionary, properties, size } = match self.templates.get(&key) {
            Some(&known) => known,
            None => self.template(op, key)?,
        };
        self.entries.expansion.add(size);
        let has_orders = self.has_use_orders(results);
        let bit = |bit: u8, is_set: bool| if is_set { bit } else { 0 };
        self.out.make_room();
        self.out.bytes.number(name);
        self.out.bytes.push(
            bit(has::ATTRS, dictionary.is_some())
                | bit(has::PROPERTIES, properties.is_some())
                | bit(has::RESULTS, !results.is_empty())
                | bit(has::OPERANDS, !operands.is_empty())
                | bit(has::SUCCESSORS, !successors.is_empty())
                | bit(has::USE_ORDERS, has_orders)
                | bit(has::REGIONS, !regions.is_empty()),
        );
        self.out.bytes.number(self.entries.location(op.location(ir)).index);
        dictionary.into_iter().chain(properties).for_each(|index| self.out.bytes.number(index));
        if !results.is_empty() {
            self.out.bytes.count(results.len());
            op.result_types(ir).for_each(|ty| self.out.bytes.number(self.entries.counted(ty)));
        }
        if !operands.is_empty() {
            self.out.bytes.count(operands.len());
            for &operand in operands {
                let Some(number) = self.numbering.values[operand] else {
                    return Err(op.error(ir, "uses a value that is out of its reach"));
                };
                self.out.bytes.number(number.into());
            }
        }
        if !successors.is_empty() {
            self.out.bytes.count(successors.len());
            successors
                .iter()
                .for_each(|&block| self.out.bytes.number(self.numbering.blocks[block].0.into()));
        }
        if has_orders {
            self.use_orders(results);
        }
        if regions.is_empty() { Ok(()) } else { stack::grow(|| self.regions(op, regions)) }
    }

    #[inline(never)]
    fn template(&mut self, op: Op, key: Key<'a>) -> Result<Template> {
        let template = self.properties.template(op, self.ir, &mut self.entries, self.version);
        let template = template.map_err(|error| op.blame(self.ir, error))?;
        Ok(*self.templates.entry(key).or_insert(template))
    }

    fn regions(&mut self, op: Op, regions: &[Region]) -> Result {
        let is_isolated = self.depth == 0 || op.layout(self.ir).is_isolated;
        self.out.bytes.flagged(regions.len() as u64, is_isolated);
        if !is_isolated {
            return regions.iter().try_for_each(|&region| self.region(region));
        }
        let outer = (std::mem::take(&mut self.out), std::mem::take(&mut self.numbering));
        for &region in regions {
            let prepared = self.prepared.remove(&region);
            self.numbering = prepared.unwrap_or_else(|| Numbering::of(region, self.ir));
            self.region(region)?;
        }
        let inner = std::mem::replace(&mut self.out, outer.0);
        self.numbering = outer.1;
        if self.version >= since::NESTED_SECTIONS {
            self.out.section(section::IR, inner, 1);
        } else {
            self.out.append(inner);
        }
        Ok(())
    }

    fn region(&mut self, region: Region) -> Result {
        let (ir, (blocks, values)) = (self.ir, self.numbering.regions[region]);
        self.out.bytes.number(blocks.into());
        if blocks == 0 {
            return Ok(());
        }
        self.out.bytes.number(values.into());
        ensure!(
            self.depth <= stack::MAX_DEPTH,
            "regions may nest at most {} levels",
            stack::MAX_DEPTH
        );
        self.depth += 1;
        region.blocks(ir).try_for_each(|block| self.block(block))?;
        self.depth -= 1;
        Ok(())
    }

    fn block(&mut self, block: Block) -> Result {
        let (ir, arguments) = (self.ir, block.arguments(self.ir));
        self.out.bytes.flagged(self.numbering.blocks[block].1.into(), !arguments.is_empty());
        if !arguments.is_empty() {
            self.arguments(arguments);
        }
        block.ops(ir).try_for_each(|op| self.op(op))
    }

    fn arguments(&mut self, arguments: &[Value]) {
        let (ir, may_omit) = (self.ir, self.version >= since::OPTIONAL_LOCATIONS);
        self.out.bytes.count(arguments.len());
        for argument in arguments {
            let (ty, location) = (self.entries.counted(argument.ty(ir)), argument.location(ir));
            self.out.bytes.flagged_if(may_omit, ty, !location.is_unknown());
            if !(may_omit && location.is_unknown()) {
                self.out.bytes.number(self.entries.location(location).index);
            }
        }
        if self.has_use_orders(arguments) {
            self.out.bytes.push(has::USE_ORDERS);
            self.use_orders(arguments);
        } else if self.version >= since::USE_ORDERS {
            self.out.bytes.push(0);
        }
    }

    #[inline]
    fn has_use_orders(&self, values: &[Value]) -> bool {
        let orders = &self.numbering.orders;
        !orders.is_empty()
            && self.version >= since::USE_ORDERS
            && values.iter().any(|it| orders.contains_key(it))
    }

    fn use_orders(&mut self, values: &[Value]) {
        let order = |(index, value)| Some((index, self.numbering.orders.get(value)?));
        let orders = values.iter().enumerate().filter_map(order);
        if values.len() > 1 {
            self.out.bytes.count(orders.clone().count());
        }
        for (index, places) in orders {
            if values.len() > 1 {
                self.out.bytes.count(index);
            }
            self.out.bytes.flagged(places.len() as u64, false);
            places.iter().for_each(|&place| self.out.bytes.number(place.into()));
        }
    }
}
