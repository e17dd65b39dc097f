//! A list that is divided among the fields of an op.

use std::ops::Range;

/// The fields can be set in any order, but it is cheapest to set each once, first to last. It is
/// meant to be used again for the next op.
#[derive(Clone)]
pub(crate) struct Groups<T> {
    pub items: Vec<T>,
    /// For each field up to the last that was set, where it ends and whether it was set.
    ends: Vec<(u32, bool)>,
    fields: u32,
    unset: u32,
}

impl<T> Default for Groups<T> {
    fn default() -> Self {
        Self { items: Vec::new(), ends: Vec::new(), fields: 0, unset: 0 }
    }
}

impl<T: Copy> Groups<T> {
    /// Makes it an empty list for this many fields, none of which is set.
    #[inline]
    pub fn reset(&mut self, fields: usize) {
        self.items.clear();
        self.ends.clear();
        (self.fields, self.unset) = (fields as u32, fields as u32);
    }

    #[inline]
    fn range(&self, index: usize) -> Range<usize> {
        match self.ends.get(..=index) {
            Some(&[.., (start, _), (end, _)]) => start as usize..end as usize,
            Some(&[(end, _)]) => 0..end as usize,
            _ => 0..0,
        }
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[T] {
        &self.items[self.range(index)]
    }

    #[inline]
    pub fn length(&self, index: usize) -> usize {
        self.range(index).len()
    }

    #[inline]
    pub fn is_set(&self, index: usize) -> bool {
        self.ends.get(index).is_some_and(|end| end.1)
    }

    #[inline]
    pub fn is_complete(&self) -> bool {
        self.unset == 0
    }

    #[inline]
    pub fn set(&mut self, index: usize, items: &[T]) {
        if index == self.ends.len() {
            self.set_next(items);
        } else {
            self.set_out_of_turn(index, items);
        }
    }

    /// Sets the field after the last that was set.
    #[inline]
    fn set_next(&mut self, items: &[T]) {
        assert!(self.ends.len() < self.fields as usize, "the op has no such field");
        items.iter().for_each(|&item| self.items.push(item));
        self.ends.push((self.items.len() as u32, true));
        self.unset -= 1;
    }

    #[inline(never)]
    fn set_out_of_turn(&mut self, index: usize, items: &[T]) {
        while self.ends.len() < index {
            self.ends.push((self.items.len() as u32, false));
        }
        if index == self.ends.len() {
            return self.set_next(items);
        }
        let old = self.range(index);
        match items {
            [] if old.is_empty() => {}
            [item] if old.is_empty() => self.items.insert(old.start, *item),
            _ => drop(self.items.splice(old.clone(), items.iter().copied())),
        }
        if items.len() != old.len() {
            for end in &mut self.ends[index..] {
                end.0 = end.0 + items.len() as u32 - old.len() as u32;
            }
        }
        self.unset -= u32::from(!std::mem::replace(&mut self.ends[index].1, true));
    }

    /// Adds an item after those that the field has.
    pub fn push(&mut self, index: usize, item: T) {
        if !self.is_set(index) {
            return self.set(index, &[item]);
        }
        self.items.insert(self.ends[index].0 as usize, item);
        self.ends[index..].iter_mut().for_each(|end| end.0 += 1);
    }

    #[inline]
    pub fn lengths(&self) -> impl Iterator<Item = usize> {
        (0..self.fields as usize).map(|index| self.length(index))
    }

    /// Whether each field has as many items as it has in `other`.
    #[inline]
    pub fn is_divided_as<U>(&self, other: &Groups<U>) -> bool {
        self.items.len() == other.items.len()
            && self.ends.iter().zip(&other.ends).all(|(a, b)| a.0 == b.0)
    }

    /// Makes `other`, which was just reset, hold what `f` gives for each item.
    #[inline]
    pub fn map_into<U>(&self, other: &mut Groups<U>, mut f: impl FnMut(T) -> U) {
        self.items.iter().for_each(|&item| other.items.push(f(item)));
        self.ends.iter().for_each(|&end| other.ends.push(end));
        other.unset = self.unset;
    }
}
