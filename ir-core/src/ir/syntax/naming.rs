//! Gives values and blocks the names that MLIR gives them.
//!
//! A region is named in full before the regions in it, and those are named last to first. Sibling
//! regions reuse numbers, except in the generic form and with `unique_ids`. So the functions of a
//! module can mostly be named one by one, as they are printed.

use std::fmt::{self, Write};
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::data::text::{PrintOptions, Printer, in_name};
use crate::ir::builtin::Module;
use crate::ir::op::{ArgumentField, RegionField, ResultField};
use crate::ir::storage::{Block, Ir, Op, Region, SideTable, Value};
use crate::stack;

/// The names that an op suggests for its results, and for the blocks of its regions and their
/// arguments.
#[derive(Default)]
pub struct Names {
    text: String,
    suggestions: Vec<(Value, Range<usize>)>,
    blocks: FxHashMap<Block, String>,
}

impl Names {
    /// Suggests `name` for `value`; an empty one asks for a number. Characters that a name cannot
    /// have are replaced, and a number is added if the name is taken. Results with no name of their
    /// own share that of the result before them.
    pub fn set(&mut self, value: Value, name: impl fmt::Display) {
        let start = self.text.len();
        // Only a faulty `Display` can fail to write to a string.
        let _ = write!(self.text, "{name}");
        self.suggestions.push((value, start..self.text.len()));
    }

    /// Suggests the same name for each of `values`.
    pub fn set_all(&mut self, values: &[Value], name: &str) {
        let range = self.text.len()..self.text.len() + name.len();
        self.text.push_str(name);
        self.suggestions.extend(values.iter().map(|&value| (value, range.clone())));
    }

    /// Suggests `name` for `block`, which is then `^name`. It is mended and made unique as that of a
    /// value is.
    pub fn set_block(&mut self, block: Block, name: impl fmt::Display) {
        self.blocks.insert(block, name.to_string());
    }

    fn ask(&mut self, op: Op, ir: &Ir) {
        self.text.clear();
        self.suggestions.clear();
        if !self.blocks.is_empty() {
            self.blocks.clear();
        }
        let decl = &op.def(ir).decl;
        for (index, field) in (0..).zip(decl.results) {
            if let Some(name) = field.print_as
                && let Some(first) = ResultField(index).optional(op, ir)
            {
                self.set_all(&[first], name);
            }
        }
        for (index, field) in (0..).zip(decl.arguments) {
            let Some(name) = field.value.print_as else { continue };
            self.set_all(ArgumentField(index).values(op, ir), name);
        }
        for (index, field) in (0..).zip(decl.regions) {
            let Some(name) = field.print_as else { continue };
            let entries = RegionField(index).regions(op, ir).iter().filter_map(|it| it.entry(ir));
            entries.for_each(|entry| self.set_block(entry, name));
        }
        decl.names.into_iter().for_each(|suggest| suggest(op, ir, self));
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Name {
    #[default]
    Unknown,
    Number(u32),
    /// An index into `Naming::words`.
    Word(u32),
}

#[derive(Clone, Copy, Default)]
struct Label {
    name: Name,
    /// Which of several results with this name it is, counted from 1; or 0 if it is the only one.
    member: u32,
}

#[derive(Default)]
pub(super) struct Naming {
    values: SideTable<Value, Label>,
    blocks: SideTable<Block, Option<u32>>,
    block_names: FxHashMap<Block, String>,
    /// The numbers of ops without results, by which comments name them as users.
    ops: SideTable<Op, u32>,
    words: Vec<Box<str>>,
    /// Whether the ops in the outermost block have yet to be named inside.
    is_shallow: bool,
}

impl Naming {
    /// Names all that is in the nearest isolated op that is `op` or around it.
    pub fn around(op: Op, ir: &Ir, options: &PrintOptions) -> Self {
        let outward = || std::iter::once(op).chain(op.ancestors(ir));
        let scope = outward().find(|op| op.layout(ir).is_isolated).or(outward().last());
        let (mut namer, scope) = (Namer::new(ir, options), scope.unwrap_or(op));
        if options.generic || !scope.results(ir).is_empty() {
            namer.results(scope);
        }
        match scope.regions(ir) {
            [body] if scope == op && namer.can_postpone(scope, *body) => {
                body.blocks(ir).for_each(|block| namer.naming.blocks[block] = Some(0));
                namer.naming.is_shallow = true;
            }
            regions => namer.regions(regions),
        }
        namer.naming
    }

    /// Whether what is in `op`, which is in the op that is being printed, needs a [`Namer`].
    #[inline]
    pub fn lacks_inside(&self, op: Op, ir: &Ir) -> bool {
        self.is_shallow && !op.regions(ir).is_empty()
    }

    #[inline]
    fn print_name(&self, p: &mut Printer, name: Name) {
        p.text("%");
        match name {
            Name::Number(number) => p.integer(number),
            Name::Word(index) => p.text(&self.words[index as usize]),
            Name::Unknown => p.text("<<unknown value>>"),
        }
    }

    #[inline]
    pub fn print_value(&self, p: &mut Printer, value: Value) {
        let Label { name, member } = self.values[value];
        self.print_name(p, name);
        if member > 0 {
            p.text("#");
            p.integer(member - 1);
        }
    }

    /// Writes `%a, %b:2 = `, or nothing for no results.
    #[inline]
    pub fn print_results(&self, p: &mut Printer, mut results: &[Value]) {
        while let [first, rest @ ..] = results {
            let count = rest.iter().take_while(|&&value| self.values[value].member > 1).count();
            self.print_name(p, self.values[*first].name);
            if count > 0 {
                p.text(":");
                p.integer(count + 1);
            }
            results = &rest[count..];
            p.text(if results.is_empty() { " = " } else { ", " });
        }
    }

    /// Writes what stands for `op`, which has no results, in a list of users.
    pub fn print_op_id(&self, p: &mut Printer, op: Op) {
        self.print_name(p, Name::Number(self.ops[op]));
    }

    pub fn block_number(&self, block: Block) -> Option<u32> {
        self.blocks[block]
    }

    pub fn print_block(&self, p: &mut Printer, block: Block) {
        match self.blocks[block] {
            _ if let Some(name) = self.block_names.get(&block) => write!(p, "^{name}"),
            Some(number) => {
                p.text("^bb");
                p.integer(number);
            }
            None => p.text("^<<unknown block>>"),
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Counters {
    value: u32,
    argument: u32,
    conflict: u32,
}

fn take_next(counter: &mut u32) -> u32 {
    std::mem::replace(counter, *counter + 1)
}

pub(super) struct Namer<'a> {
    ir: &'a Ir,
    options: PrintOptions,
    naming: Naming,
    next: Counters,
    indices: FxHashMap<Box<[u8]>, u32>,
    /// For each word, whether a value in this region or one around it has it.
    is_taken: Vec<bool>,
    taken: Vec<u32>,
    names: Names,
    /// The word that is being made.
    word: String,
}

impl<'a> Namer<'a> {
    pub fn new(ir: &'a Ir, options: &PrintOptions) -> Self {
        Self {
            ir,
            options: *options,
            naming: Naming::default(),
            next: Counters::default(),
            indices: FxHashMap::default(),
            is_taken: Vec::new(),
            taken: Vec::new(),
            names: Names::default(),
            word: String::new(),
        }
    }

    /// The names of what is in `op`, and of nothing else.
    pub fn inside(&mut self, op: Op) -> &Naming {
        self.naming.values.clear();
        self.naming.blocks.clear();
        self.naming.block_names.clear();
        self.regions(op.regions(self.ir));
        &self.naming
    }

    /// Whether the ops in `body` can be named without each other: nothing around them has a name.
    fn can_postpone(&self, owner: Op, body: Region) -> bool {
        let ir = self.ir;
        let is_apart = |op: Op| op.results(ir).is_empty();
        self.reuses_numbers()
            && !self.options.value_users
            && owner.is::<Module>(ir)
            && is_apart(owner)
            && body.single_block(ir).is_some_and(|it| it.arguments(ir).is_empty())
            && body.ops(ir).all(is_apart)
    }

    fn reuses_numbers(&self) -> bool {
        !self.options.generic && !self.options.unique_ids
    }

    fn regions(&mut self, regions: &[Region]) {
        let (counters, mark) = (self.next, self.taken.len());
        for &region in regions.iter().rev() {
            stack::grow(|| self.region(region));
            self.taken.drain(mark..).for_each(|word| self.is_taken[word as usize] = false);
            if self.reuses_numbers() {
                self.next = counters;
            }
        }
    }

    fn region(&mut self, region: Region) {
        let ir = self.ir;
        let owner = region.parent_op(ir).filter(|op| op.layout(ir).has_names);
        if let Some(op) = owner.filter(|_| !self.options.generic) {
            self.take_suggestions(op, |value| value.parent_region(ir) == Some(region));
            self.name_blocks(region);
        }
        let mut inner: smallvec::SmallVec<[Region; 4]> = Default::default();
        for (number, block) in (0..).zip(region.blocks(ir)) {
            self.naming.blocks[block] = Some(number);
            for &argument in block.arguments(ir) {
                if self.naming.values[argument].name != Name::Unknown {
                    continue;
                }
                self.word.clear();
                if number == 0 {
                    self.word.push_str("arg");
                    self.word
                        .push_str(itoa::Buffer::new().format(take_next(&mut self.next.argument)));
                }
                self.naming.values[argument].name = self.claim_for(argument);
            }
            for op in block.ops(ir) {
                self.results(op);
                op.regions(ir).iter().for_each(|&region| inner.push(region));
            }
        }
        if !inner.is_empty() {
            self.regions(&inner);
        }
    }

    #[inline]
    fn results(&mut self, op: Op) {
        let (ir, results) = (self.ir, op.results(self.ir));
        let Some(&first) = results.first() else {
            if self.options.value_users {
                self.naming.ops[op] = take_next(&mut self.next.value);
            }
            return;
        };
        if op.layout(ir).has_names && !self.options.generic {
            self.take_suggestions(op, |value| value.defining_op(ir) == Some(op));
        }
        if self.naming.values[first].name == Name::Unknown {
            self.word.clear();
            self.naming.values[first].name = self.claim_for(first);
        }
        let values = &mut self.naming.values;
        for pair in results.windows(2) {
            if values[pair[1]].name == Name::Unknown {
                let Label { name, member } = values[pair[0]];
                values[pair[0]].member = member.max(1);
                values[pair[1]] = Label { name, member: member.max(1) + 1 };
            }
        }
    }

    fn take_suggestions(&mut self, op: Op, applies: impl Fn(Value) -> bool) {
        self.names.ask(op, self.ir);
        for index in 0..self.names.suggestions.len() {
            let (value, range) = self.names.suggestions[index].clone();
            if applies(value) && self.naming.values[value].name == Name::Unknown {
                sanitize(&self.names.text.as_bytes()[range], &mut self.word);
                self.naming.values[value].name = self.claim_for(value);
            }
        }
    }

    /// Takes the names that were just suggested for the blocks of `region`.
    fn name_blocks(&mut self, region: Region) {
        if self.names.blocks.is_empty() {
            return;
        }
        let mut taken = FxHashSet::default();
        for (number, block) in region.blocks(self.ir).enumerate() {
            let Some(name) = self.names.blocks.get(&block).filter(|it| !it.is_empty()) else {
                continue;
            };
            sanitize(name.as_bytes(), &mut self.word);
            // Blocks without a name are `^bb0`, `^bb1` and so on.
            let is_numbered =
                |name: &str| name.strip_prefix("bb").is_some_and(|it| it.parse::<u32>().is_ok());
            while is_numbered(&self.word) || !taken.insert(self.word.clone()) {
                _ = write!(self.word, "_{number}");
            }
            self.naming.block_names.insert(block, self.word.clone());
        }
    }

    /// A name for `value`: one like `word`, or a number if that is empty.
    #[inline]
    fn claim_for(&mut self, value: Value) -> Name {
        if self.options.names_from_locations
            && let Some(name) = value.location(self.ir).first_name()
        {
            sanitize(name.as_bytes(), &mut self.word);
        }
        if self.word.is_empty() {
            return Name::Number(take_next(&mut self.next.value));
        }
        self.claim_word()
    }

    /// A name like `word` that is not taken.
    fn claim_word(&mut self) -> Name {
        let length = self.word.len();
        loop {
            let index = self.indices.get(self.word.as_bytes()).copied().unwrap_or_else(|| {
                let index = self.is_taken.len() as u32;
                self.indices.insert(self.word.as_bytes().into(), index);
                self.naming.words.push(self.word.as_str().into());
                self.is_taken.push(false);
                index
            });
            if !std::mem::replace(&mut self.is_taken[index as usize], true) {
                self.taken.push(index);
                return Name::Word(index);
            }
            self.word.truncate(length);
            self.word.push('_');
            self.word.push_str(itoa::Buffer::new().format(take_next(&mut self.next.conflict)));
        }
    }
}

/// Makes `word` a spelling of `name` that can follow a `%` and is no number.
fn sanitize(name: &[u8], word: &mut String) {
    word.clear();
    if name.first().is_some_and(u8::is_ascii_digit) {
        word.push('_');
    }
    for &byte in name {
        match byte {
            ..0x80 if in_name(byte) => word.push(byte.into()),
            b' ' => word.push('_'),
            _ => _ = write!(word, "{byte:X}"),
        }
    }
}
