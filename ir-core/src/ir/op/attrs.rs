//! An op's attributes by name, whatever its kind: the inherent ones, which its kind declares and
//! which are its properties, and the discardable ones.

use std::hash::{BuildHasher, Hash, Hasher};

use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::infer::check_attrs;
use crate::data::attrs::{Attr, DictionaryAttr, NamedAttr, StringAttr};
use crate::data::diagnostic::Result;
use crate::ir::op::OpState;
use crate::ir::storage::{Ir, Op};

/// `dictionary` with `name` set or removed. An empty one is none.
pub(super) fn with_entry(
    dictionary: Option<DictionaryAttr>,
    name: StringAttr,
    value: Option<Attr>,
) -> Option<DictionaryAttr> {
    let others = entries(dictionary).iter().copied().filter(|entry| entry.name != name);
    let all = DictionaryAttr::from_iter(others.chain(value.map(|value| NamedAttr { name, value })));
    Some(all).filter(|all| !all.entries().is_empty())
}

fn entries(dictionary: Option<DictionaryAttr>) -> &'static [NamedAttr] {
    dictionary.map_or(&[], |dictionary| dictionary.entries())
}

fn find(entries: &[NamedAttr], name: &[u8]) -> Option<Attr> {
    entries.iter().find(|entry| entry.name.as_bytes() == name).map(|entry| entry.value)
}

impl Op {
    /// Its properties, and the dictionary of its other attributes.
    pub(crate) fn all_attrs(self, ir: &Ir) -> impl Iterator<Item = Attr> {
        self.slots(ir).iter().flatten().copied().chain(self.discardable(ir).map(Attr::from))
    }

    /// The inherent attribute called `name`, or else the discardable one.
    pub fn attr(self, ir: &Ir, name: impl AsRef<[u8]>) -> Option<Attr> {
        let name = name.as_ref();
        self.inherent_attr(ir, name).or_else(|| find(self.discardable(ir)?.entries(), name))
    }

    /// Sets an attribute: an inherent one if the op has or declares that name, and else a
    /// discardable one.
    pub fn set_attr(self, ir: &mut Ir, name: impl Into<StringAttr>, value: impl Into<Attr>) {
        self.change_attr(ir, name.into(), Some(value.into()));
    }

    /// Removes an attribute, inherent or discardable, and returns it.
    pub fn remove_attr(self, ir: &mut Ir, name: impl Into<StringAttr>) -> Option<Attr> {
        let name = name.into();
        self.attr(ir, name).inspect(|_| self.change_attr(ir, name, None))
    }

    fn change_attr(self, ir: &mut Ir, name: StringAttr, value: Option<Attr>) {
        if self.layout(ir).slot_of(name.as_bytes()).is_some()
            || self.inherent_attr(ir, name).is_some()
        {
            self.set_inherent_attr(ir, name, value);
        } else {
            self.set_discardable(ir, with_entry(self.discardable(ir), name, value));
        }
    }

    /// The inherent attribute called `name`. Those of an unregistered op are the entries of its
    /// properties.
    pub fn inherent_attr(self, ir: &Ir, name: impl AsRef<[u8]>) -> Option<Attr> {
        let op = self.view(ir);
        match op.layout().slot_of(name.as_ref()) {
            Some(slot) => op.slots()[slot],
            None => {
                find(self.open_properties(ir)?.cast::<DictionaryAttr>()?.entries(), name.as_ref())
            }
        }
    }

    /// Sets or removes an inherent attribute, and tells whether the op can have one of that name.
    pub fn set_inherent_attr(
        self,
        ir: &mut Ir,
        name: impl Into<StringAttr>,
        value: Option<Attr>,
    ) -> bool {
        let (def, name) = (self.def(ir), name.into());
        let old = self.open_properties(ir).map(|properties| properties.cast::<DictionaryAttr>());
        match (def.layout().slot_of(name.as_bytes()), old) {
            (Some(slot), _) => self.set_slot(ir, slot, value),
            (None, None | Some(Some(_))) if def.decl.is_open => {
                let new = with_entry(old.flatten(), name, value);
                self.set_slot(ir, def.slot_count() - 1, new.map(Attr::from));
            }
            (None, _) => return false,
        }
        true
    }

    /// The attributes that its kind declares and that it has, ordered by name.
    pub fn inherent_attrs(self, ir: &Ir) -> impl Iterator<Item = NamedAttr> + Clone {
        let (layout, slots) = (self.layout(ir), self.slots(ir));
        let entry = |&slot: &usize| {
            Some(NamedAttr { name: layout.properties[slot].name, value: slots[slot]? })
        };
        layout.sorted.iter().filter_map(entry)
    }

    /// The attributes that its kind does not declare, ordered by name.
    #[inline]
    pub fn discardable_attrs(self, ir: &Ir) -> &'static [NamedAttr] {
        entries(self.discardable(ir))
    }

    /// Replaces all discardable attributes.
    pub fn set_discardable_attrs(self, ir: &mut Ir, attrs: &[NamedAttr]) {
        let attrs = (!attrs.is_empty()).then(|| attrs.iter().copied().collect());
        self.set_discardable(ir, attrs);
    }

    /// Its inherent and discardable attributes, ordered by name.
    pub fn attrs(self, ir: &Ir) -> impl Iterator<Item = NamedAttr> + use<> {
        let mut all: SmallVec<[NamedAttr; 8]> = self.inherent_attrs(ir).collect();
        if let discardable @ [_, ..] = self.discardable_attrs(ir) {
            all.extend_from_slice(discardable);
            all.sort_by_key(|entry| entry.name.as_bytes());
        }
        all.into_iter()
    }

    /// What the generic form shows between `<` and `>`, if anything.
    pub fn properties(self, ir: &Ir) -> Option<Attr> {
        let mut inherent = self.inherent_attrs(ir).peekable();
        match inherent.peek() {
            Some(_) => Some(inherent.collect::<DictionaryAttr>().into()),
            None => self.open_properties(ir),
        }
    }

    /// Replaces all properties. If they are not what its kind declares, nothing changes.
    pub fn set_properties(self, ir: &mut Ir, properties: Attr) -> Result {
        let mut state = OpState::new(self.def(ir));
        let checked = state.add_properties(properties);
        let checked = checked.and_then(|()| check_attrs(state.def, &state.slots, usize::MAX));
        checked.map_err(|error| self.blame(ir, error))?;
        state.slots.into_iter().enumerate().for_each(|(slot, attr)| self.set_slot(ir, slot, attr));
        Ok(())
    }

    /// Whether both ops are of one kind and have equal properties.
    pub fn has_same_properties(self, ir: &Ir, other: Op) -> bool {
        self.def(ir) == other.def(ir) && self.slots(ir) == other.slots(ir)
    }

    /// A hash of its kind and properties, which holds within this process.
    pub fn properties_hash(self, ir: &Ir) -> u64 {
        let mut hasher = FxBuildHasher.build_hasher();
        self.def(ir).hash(&mut hasher);
        self.slots(ir).hash(&mut hasher);
        hasher.finish()
    }

    /// The properties of an op whose kind declares none and takes any.
    #[inline]
    pub(crate) fn open_properties(self, ir: &Ir) -> Option<Attr> {
        self.def(ir).decl.is_open.then(|| *self.slots(ir).last()?)?
    }
}
