//! Reads a file, and the parts that all ops share: results, name, generic form and location.

use std::ops::{Deref, DerefMut};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::parse_fields::Fields;
use super::parse_region::BlockNames;
use super::read_ahead::{MOST_ATTEMPTS, ReadAhead};
use super::read_back::Stub;
use super::scopes::{Scopes, ValueName};
use crate::data::attrs::NamedAttr;
use crate::data::diagnostic::{Error, Result};
use crate::data::file_bytes::FileBytes;
use crate::data::location::Location;
use crate::data::text::{CommaList, Parser, Text};
use crate::data::types::Type;
use crate::ir::builtin::Module;
use crate::ir::context::Context;
use crate::ir::context::hooks::UnknownOps;
use crate::ir::op::def::OpForm;
use crate::ir::op::{OpDef, OpHandle, OpState};
use crate::ir::storage::{Block, Ir, Op, Region, Scratch};

/// How to read a file.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ParseOptions {
    /// Demands exactly one op at the top and makes it the root, whatever its kind.
    pub no_implicit_module: bool,
    /// The number of the text's first line.
    pub first_line: u32,
}

impl Default for ParseOptions {
    fn default() -> Self {
        Self { no_implicit_module: false, first_line: 1 }
    }
}

/// Reads ops. It derefs to the [`Parser`] of tokens, types and attributes.
pub struct OpParser<'s> {
    text: Parser<'s>,
    pub(super) source: &'s str,
    pub(super) ir: Ir,
    /// The block that the op being read goes into.
    pub(super) block: Block,
    pub(super) scopes: Scopes<'s>,
    pub(super) block_names: BlockNames<'s>,
    /// What was read of the op so far.
    pub(super) fields: Box<Fields>,
    /// For the ops in a region, while the fields of the op around them wait.
    #[expect(clippy::vec_box, reason = "the boxes are swapped with `fields`")]
    pub(super) spare: Vec<Box<Fields>>,
    pub(super) spare_names: Vec<BlockNames<'s>>,
    pub(super) scratch: Scratch,
    pub(super) region_depth: usize,
    /// The dialect of ops whose names have no prefix.
    pub(super) default_dialect: &'static str,
    /// The kind that each name stood for, and the default dialect that it did so in, if it needed one.
    pub(super) known_ops: FxHashMap<Text<'s>, (&'static OpDef, Option<&'static str>)>,
    /// The inputs and results of the last signature.
    pub(super) signature: (Vec<Type>, Vec<Type>),
    pub(super) entries: Vec<NamedAttr>,
    /// How many more modules may be read ahead.
    pub(super) attempts: u8,
    /// In a rehearsal, the regions that were read from stubs.
    pub(super) stubs: FxHashMap<Region, Stub>,
}

impl<'s> Deref for OpParser<'s> {
    type Target = Parser<'s>;

    #[inline]
    fn deref(&self) -> &Parser<'s> {
        &self.text
    }
}

impl<'s> DerefMut for OpParser<'s> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Parser<'s> {
        &mut self.text
    }
}

impl Ir {
    /// Reads and verifies `text`, whose locations will name `file`. Unless the text is one module,
    /// a module is put around it.
    pub fn parse(context: &Context, text: &str, file: &str, options: ParseOptions) -> Result<Self> {
        Self::parse_within(context, None, text, file, options)
    }

    /// Like [`parse`](Self::parse), where `text` is a part of `contents`. If those are mostly blobs,
    /// the blobs share them, and each is decoded only when its bytes are asked for.
    pub fn parse_within(
        context: &Context,
        contents: Option<&FileBytes>,
        text: &str,
        file: &str,
        options: ParseOptions,
    ) -> Result<Self> {
        let text = Parser::new(context, text, file).sharing(contents);
        let text = text.starting_at_line(options.first_line as usize);
        let mut parser = OpParser::new(text, Ir::new(context));
        context.owning(|| parser.file())?;
        let mut ir = parser.ir;
        ir.choose_root(options, Location::file(file, 0, 0))?;
        ir.root().verify(&ir)?;
        Ok(ir)
    }

    /// Decides whether the module into which the file at `start` was read stays the root.
    pub(crate) fn choose_root(&mut self, options: ParseOptions, start: Location) -> Result {
        let top = Module::from_op(self.root()).body(self);
        match top.first_op(self).filter(|op| op.next(self).is_none()) {
            Some(op) if options.no_implicit_module || op.is::<Module>(self) => self.set_root(op),
            _ if options.no_implicit_module => {
                let count = top.ops(self).count();
                let message =
                    format!("without an implicit module the file must hold one op, found {count}");
                return Err(Error::new(message).at(start));
            }
            _ => self.root().set_location(self, start),
        }
        Ok(())
    }
}

impl<'s> OpParser<'s> {
    /// A parser that adds ops to the root of `ir`, which is a module.
    pub(super) fn new(text: Parser<'s>, ir: Ir) -> Self {
        Self {
            source: text.source(),
            text,
            block: Module::from_op(ir.root()).body(&ir),
            ir,
            scopes: Scopes::default(),
            block_names: BlockNames::default(),
            fields: Box::default(),
            spare: Vec::new(),
            spare_names: Vec::new(),
            scratch: Scratch::default(),
            region_depth: 0,
            default_dialect: "builtin",
            known_ops: FxHashMap::default(),
            signature: Default::default(),
            entries: Vec::new(),
            attempts: MOST_ATTEMPTS,
            stubs: FxHashMap::default(),
        }
    }

    fn file(&mut self) -> Result {
        let mut ahead = ReadAhead::new(0, true);
        while !self.at_end() {
            if !self.parse_top_level_definition()? {
                self.next_ops(&mut ahead)?;
            }
        }
        self.check_all_defined()?;
        self.check_no_block_names()?;
        if self.has_pending_locations() {
            self.resolve_locations()?;
        }
        Ok(())
    }

    fn resolve_locations(&mut self) -> Result {
        let Self { text, ir, .. } = self;
        for op in ir.root().post_order(ir) {
            op.set_location(ir, text.resolve_location(op.location(ir))?);
            let blocks = op.regions(ir).iter().flat_map(|region| region.blocks(ir));
            for value in blocks.flat_map(|block| block.arguments(ir).to_vec()).collect::<Vec<_>>() {
                value.set_location(ir, text.resolve_location(value.location(ir))?);
            }
        }
        Ok(())
    }

    pub(super) fn op(&mut self) -> Result {
        let start = self.position();
        let mut names: SmallVec<[(ValueName, u32); 2]> = SmallVec::new();
        if self.peek_byte() == b'%' {
            self.each_separated(|p| p.result_name().map(|name| names.push(name)))?;
            self.expect("=")?;
        }
        let location = self.location();
        let op = match self.peek_byte() {
            b'"' => self.generic_op(location),
            _ => self.custom_op(location),
        };
        let op = op.map_err(|error| error.or_at(location))?;

        let named: u64 = names.iter().map(|&(_, count)| u64::from(count)).sum();
        let results = op.results(&self.ir);
        if named != 0 && named != results.len() as u64 {
            let (name, count) = (op.name(&self.ir), results.len());
            let message = format!("`{name}` has {count} results here, but {named} are named");
            return Err(self.error_at(start, message));
        }
        let Some(mut next) = results.first().copied() else { return Ok(()) };
        for &(name, count) in &names {
            self.define(name, next, count)?;
            next = next.sibling(count);
        }
        Ok(())
    }

    /// Whether another op or a block starts here, on a new line. What is optional at the end of an
    /// op must not take its first token.
    #[inline]
    pub fn is_at_next_op(&mut self) -> bool {
        let before = || {
            self.source.as_bytes()[..self.position()].iter().rfind(|it| !matches!(it, b' ' | b'\t'))
        };
        matches!(self.peek_byte(), b'%' | b'"' | b'^')
            && before() == Some(&b'\n')
            && self.looks_like_next_op()
    }

    fn looks_like_next_op(&mut self) -> bool {
        let start = self.position();
        let found = match self.peek_byte() {
            b'%' => {
                let names = self.each_separated(|p| p.result_name().map(drop));
                names.is_ok() && self.eat("=") && self.peek_byte() != b'%'
            }
            b'^' => self.optional_block_name().is_some() && (self.peek(":") || self.peek("(")),
            _ => matches!(self.optional_raw_string(), Ok(Some(_))) && self.peek("("),
        };
        self.reset(start);
        found
    }

    fn result_name(&mut self) -> Result<(ValueName, u32)> {
        let name = self.optional_new_name().ok_or_else(|| self.expected("a name such as `%0`"))?;
        match if self.eat(":") { self.integer()? } else { 1 } {
            0 => Err(self.error_at(name.position, "a name must stand for at least one result")),
            count => Ok((name, count)),
        }
    }

    /// The kind called `name`, which is in `dialect` unless that is empty or the name has a dot.
    #[inline]
    fn op_def(&mut self, name: &'s str, dialect: &'static str) -> Result<&'static OpDef> {
        match self.known_ops.get(&Text(name)) {
            Some(&(def, within)) if within.is_none_or(|it| it == dialect) => Ok(def),
            _ => self.look_up_op(name, dialect),
        }
    }

    #[cold]
    fn look_up_op(&mut self, name: &'s str, dialect: &'static str) -> Result<&'static OpDef> {
        let within = (!name.contains('.')).then_some(dialect);
        let def = match within {
            None | Some("") => self.context().op_def(name)?,
            Some(dialect) => self.context().op_def(&format!("{dialect}.{name}"))?,
        };
        self.known_ops.insert(Text(name), (def, within));
        Ok(def)
    }

    fn custom_op(&mut self, location: Location) -> Result<Op> {
        let name = self.optional_keyword().ok_or_else(|| self.expected("an op"))?;
        let def = self.op_def(name, self.default_dialect)?;
        self.custom_fields(def, location)?;
        self.finish_op()
    }

    /// Takes what follows the name of an op in custom form.
    #[inline]
    pub(super) fn custom_fields(&mut self, def: &'static OpDef, location: Location) -> Result {
        self.fields.reset(def, location);
        let inner = def.decl.default_dialect.map_or("", |dialect| dialect.name());
        let outer = std::mem::replace(&mut self.default_dialect, inner);
        match def.decl.syntax {
            OpForm::Format(elements) => self.format(elements)?,
            OpForm::Custom(parse, _) => parse(self)?,
            OpForm::Generic => match custom_syntax_hook(self.context(), def) {
                Some(hook) => hook.parse(def.name(), self)?,
                None => crate::bail!("`{0}` has no custom form; write `\"{0}\"(..)`", def.name()),
            },
        }
        self.default_dialect = outer;
        Ok(())
    }

    fn generic_op(&mut self, location: Location) -> Result<Op> {
        let start = self.position();
        let def = match self.optional_raw_string()? {
            Some(name) if !name.is_empty() && !name.bytes().any(|it| matches!(it, b'\\' | 0)) => {
                self.op_def(name, "")?
            }
            _ => {
                self.reset(start);
                let name = str::from_utf8(self.string()?.as_bytes()).unwrap_or_default();
                let is_valid = !name.is_empty() && !name.contains('\0');
                crate::ensure!(is_valid, "an op's name must be text, not empty and without a null");
                self.op_def(name, "")?
            }
        };
        let mut state = OpState::new(def);
        let mut operands: SmallVec<[ValueName; 4]> = SmallVec::new();
        self.each_in("(", ")", |p| p.operand().map(|name| operands.push(name)))?;
        if self.eat("[") {
            self.each_separated(|p| p.block_reference().map(|block| state.successors.push(block)))?;
            self.expect("]")?;
        }
        if self.peek("<") {
            self.properties(&mut state)?;
        }
        if self.eat("(") {
            self.each_separated(|p| {
                p.region_of(def, &[]).map(|region| state.regions.push(region))
            })?;
            self.expect(")")?;
        }
        if self.peek("{") {
            self.read_entries()?;
            state.add_attrs(&self.entries);
        }
        self.expect(":")?;
        let type_start = self.position();
        self.text.signature(&mut self.signature.0, &mut self.signature.1)?;
        let (found, expected) = (self.signature.0.len(), operands.len());
        if found != expected {
            let message = format!("the op has {expected} operands, but {found} types for them");
            return Err(self.error_at(type_start, message));
        }
        for (index, &name) in operands.iter().enumerate() {
            state.operands.push(self.resolve(name, Some(self.signature.0[index]))?);
        }
        self.signature.1.iter().for_each(|&ty| state.results.push(ty));
        let location = self.optional_trailing_location()?.unwrap_or(location);
        Ok(self.ir.insert_op(&state, location, self.block, None))
    }

    /// Takes `<attribute>`.
    pub(super) fn properties(&mut self, state: &mut OpState) -> Result {
        self.expect("<")?;
        if self.peek("{") && !state.def.decl.is_open {
            self.read_entries()?;
            state.add_property_entries(&self.entries);
        } else {
            let added = state.add_properties(self.attr()?);
            added.map_err(|error| error.prefixed(format_args!("`{}` ", state.def.name())))?;
        }
        self.expect(">")
    }

    /// Takes `{..}` into `entries`, and loads the dialects that their names start with.
    pub(super) fn read_entries(&mut self) -> Result {
        self.text.attr_dict_into(&mut self.entries)
    }
}

/// The hook that reads and writes an op that its dialect does not declare.
pub(super) fn custom_syntax_hook(context: &Context, def: &OpDef) -> Option<Box<dyn UnknownOps>> {
    let hook = context.dialect_interface::<dyn UnknownOps>(def.namespace());
    hook.filter(|hook| hook.has_syntax(def.name()))
}
