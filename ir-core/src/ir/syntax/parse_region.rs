//! Reads regions, blocks and their arguments.

use rustc_hash::FxHashMap;

use super::read_ahead::ReadAhead;
use super::{OpParser, ValueName};
use crate::data::attrs::NamedAttr;
use crate::data::diagnostic::Result;
use crate::data::location::Location;
use crate::data::text::{CommaList, Text};
use crate::data::types::Type;
use crate::ir::builtin::Module;
use crate::ir::op::{OpDef, OpHandle};
use crate::ir::storage::{Block, Region};
use crate::stack::MAX_DEPTH;

/// An argument of a region's first block, which an op's syntax names before the region.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Argument {
    pub(super) name: ValueName,
    location: Location,
    /// Its type.
    pub ty: Type,
    /// The attributes that followed it.
    pub attrs: Vec<NamedAttr>,
}

/// The blocks of the region being read, each with where it was first used unless it is defined.
#[derive(Default)]
pub(super) struct BlockNames<'s>(FxHashMap<Text<'s>, (Block, Option<usize>)>);

impl<'s> OpParser<'s> {
    /// Takes `%name` as an argument of type `ty`, which can still be changed.
    pub fn argument_name(&mut self, ty: impl Into<Type>) -> Result<Argument> {
        self.argument_with(|_| Ok((ty.into(), Vec::new())))
    }

    /// Takes `%name: type`.
    pub fn argument(&mut self) -> Result<Argument> {
        self.argument_with(|p| Ok((p.colon_type()?, Vec::new())))
    }

    /// Takes `%name: type`, and `{attributes}` if they follow.
    pub fn argument_with_attrs(&mut self) -> Result<Argument> {
        self.argument_with(|p| Ok((p.colon_type()?, p.optional_entries()?)))
    }

    pub(super) fn optional_entries(&mut self) -> Result<Vec<NamedAttr>> {
        if !self.peek("{") {
            return Ok(Vec::new());
        }
        self.read_entries().map(|()| self.entries.clone())
    }

    fn argument_with(
        &mut self,
        rest: impl FnOnce(&mut Self) -> Result<(Type, Vec<NamedAttr>)>,
    ) -> Result<Argument> {
        let written_at = self.location();
        let name =
            self.optional_new_name().ok_or_else(|| self.expected("a name such as `%arg`"))?;
        let (ty, attrs) = rest(self)?;
        let location = self.optional_trailing_location()?.unwrap_or(written_at);
        Ok(Argument { name, location, ty, attrs })
    }

    /// Takes `{..}` as a region for an op of kind `def`.
    pub(super) fn region_of(&mut self, def: &OpDef, arguments: &[Argument]) -> Result<Region> {
        let start = self.position();
        self.expect("{")?;
        let region = self.ir.create_region(self.block, def);
        let is_stub = self.rehearsal.is_some() && self.note_stub(start, region, arguments);
        if (arguments.is_empty() || is_stub) && self.eat("}") {
            return Ok(region);
        }
        crate::ensure!(self.rehearsal.is_none(), "something else is read as a region");
        self.region_depth += 1;
        if self.region_depth > MAX_DEPTH {
            let limit = MAX_DEPTH;
            return Err(self.error_at(start, format_args!("nesting is limited to {limit} levels")));
        }
        let outer_block = self.block;
        self.scopes.enter_region();
        self.scratch.lend(&mut self.ir, region);
        let outer_names =
            std::mem::replace(&mut self.block_names, self.spare_names.pop().unwrap_or_default());
        let outer_fields =
            std::mem::replace(&mut self.fields, self.spare.pop().unwrap_or_default());
        crate::stack::grow(|| self.blocks(region, def, arguments))?;
        self.spare.push(std::mem::replace(&mut self.fields, outer_fields));
        self.scopes.leave_region();
        self.scratch.reclaim(&mut self.ir, region);
        let mut names = std::mem::replace(&mut self.block_names, outer_names);
        // Clearing takes time in proportion to the room.
        if names.0.len() < 8 {
            names.0.clear();
            self.spare_names.push(names);
        }
        self.block = outer_block;
        self.region_depth -= 1;
        Ok(region)
    }

    fn blocks(&mut self, region: Region, def: &OpDef, arguments: &[Argument]) -> Result {
        if self.peek_byte() != b'^' {
            self.block = self.ir.create_block(region, None);
            arguments.iter().try_for_each(|argument| self.add_argument(argument))?;
        } else if !arguments.is_empty() {
            return Err(
                self.error("the op names this region's arguments, so its first block has no label")
            );
        }
        let mut ahead = ReadAhead::new(self.position(), def == Module::DEF);
        loop {
            match self.peek_byte() {
                b'}' => break,
                b'^' => self.block_label(region)?,
                _ => self.next_ops(&mut ahead)?,
            }
        }
        self.expect("}")?;
        self.check_no_block_names()
    }

    fn add_argument(&mut self, argument: &Argument) -> Result {
        let value = self.block.add_argument(&mut self.ir, argument.ty, argument.location);
        self.define(argument.name, value, 1)
    }

    fn block_name(&mut self) -> Result<&'s str> {
        self.optional_block_name().ok_or_else(|| self.expected("a block such as `^bb1`"))
    }

    fn block_label(&mut self, region: Region) -> Result {
        let (start, name) = (self.position(), self.block_name()?);
        self.block = match self.block_names.0.get(&Text(name)) {
            Some(&(block, Some(_))) => {
                self.ir.unlink_block(block);
                self.ir.link_block(block, region, None);
                block
            }
            Some(_) => return Err(self.error_at(start, format_args!("`^{name}` is defined twice"))),
            None => self.ir.create_block(region, None),
        };
        self.block_names.0.insert(Text(name), (self.block, None));
        if self.peek("(") {
            self.each_in("(", ")", |p| {
                p.argument().and_then(|argument| p.add_argument(&argument))
            })?;
        }
        self.expect(":")
    }

    /// Takes `^name`.
    pub(super) fn block_reference(&mut self) -> Result<Block> {
        let (start, name) = (self.position(), self.block_name()?);
        let region = self.block.parent_region(&self.ir).expect("a block is read into a region");
        let create = || (self.ir.create_block(region, None), Some(start));
        Ok(self.block_names.0.entry(Text(name)).or_insert_with(create).0)
    }

    pub(super) fn block_named(&self, name: &str) -> Option<Block> {
        self.block_names.0.get(&Text(name)).map(|entry| entry.0)
    }

    pub(super) fn check_no_block_names(&self) -> Result {
        let used = self.block_names.0.iter().filter_map(|(name, (_, at))| Some(((*at)?, name.0)));
        used.min().map_or(Ok(()), |(position, name)| {
            Err(self.error_at(position, format_args!("`^{name}` is not defined in this region")))
        })
    }
}
