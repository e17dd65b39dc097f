//! A set of small numbers whose copies share their storage.

use std::rc::Rc;

use smallvec::SmallVec;

const WORDS: usize = 16;
const CHUNK_BITS: usize = 64 * WORDS;

type Chunk = [u64; WORDS];

/// A bit set in chunks, which are copied only when they change.
///
/// A dataflow analysis keeps a set for each block, and those of neighbouring blocks differ little.
/// Cloning, comparing and joining such sets skips the chunks that they share.
#[derive(Clone, Debug, Default)]
pub struct BitSet {
    /// `None` stands for a chunk of zeros.
    chunks: SmallVec<[Option<Rc<Chunk>>; 1]>,
}

impl BitSet {
    fn chunk(&self, index: usize) -> &Chunk {
        self.chunks.get(index).and_then(Option::as_deref).unwrap_or(&[0; WORDS])
    }

    fn flip(&mut self, element: usize) {
        if self.chunks.len() <= element / CHUNK_BITS {
            self.chunks.resize(element / CHUNK_BITS + 1, None);
        }
        let chunk = self.chunks[element / CHUNK_BITS].get_or_insert_default();
        Rc::make_mut(chunk)[element % CHUNK_BITS / 64] ^= 1 << (element % 64);
    }

    /// Whether it has `element`.
    #[inline]
    pub fn contains(&self, element: usize) -> bool {
        self.chunk(element / CHUNK_BITS)[element % CHUNK_BITS / 64] >> (element % 64) & 1 == 1
    }

    /// Adds `element`, and tells whether it is new.
    pub fn insert(&mut self, element: usize) -> bool {
        let is_new = !self.contains(element);
        if is_new {
            self.flip(element);
        }
        is_new
    }

    /// Takes `element` out, and tells whether it was there.
    pub fn remove(&mut self, element: usize) -> bool {
        let was_there = self.contains(element);
        if was_there {
            self.flip(element);
        }
        was_there
    }

    /// Adds the elements of `other`.
    pub fn union_with(&mut self, other: &Self) {
        if self.chunks.len() < other.chunks.len() {
            self.chunks.resize(other.chunks.len(), None);
        }
        for (ours, theirs) in self.chunks.iter_mut().zip(&other.chunks) {
            let Some(theirs) = theirs else { continue };
            let Some(chunk) = ours else {
                *ours = Some(theirs.clone());
                continue;
            };
            if Rc::ptr_eq(chunk, theirs) {
                continue;
            }
            let union: Chunk = std::array::from_fn(|word| chunk[word] | theirs[word]);
            if union == **theirs {
                *chunk = theirs.clone();
            } else if union != **chunk {
                *Rc::make_mut(chunk) = union;
            }
        }
    }

    /// Its elements, in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let chunks = self.chunks.iter().enumerate();
        chunks.filter_map(|(index, chunk)| Some(elements(index, **chunk.as_ref()?))).flatten()
    }

    /// Its elements that `other` does not have, in ascending order.
    pub fn difference(&self, other: &Self) -> impl Iterator<Item = usize> {
        let differing =
            (0..self.chunks.len()).filter(|&it| !std::ptr::eq(self.chunk(it), other.chunk(it)));
        differing.flat_map(|index| {
            let (ours, theirs) = (self.chunk(index), other.chunk(index));
            elements(index, std::array::from_fn(|word| ours[word] & !theirs[word]))
        })
    }
}

fn elements(index: usize, mut chunk: Chunk) -> impl Iterator<Item = usize> {
    let mut word = 0;
    std::iter::from_fn(move || {
        word += chunk[word..].iter().position(|&bits| bits != 0)?;
        let bit = chunk[word].trailing_zeros() as usize;
        chunk[word] &= chunk[word] - 1;
        Some(index * CHUNK_BITS + word * 64 + bit)
    })
}

impl PartialEq for BitSet {
    fn eq(&self, other: &Self) -> bool {
        let mut pairs = (0..self.chunks.len().max(other.chunks.len()))
            .map(|it| (self.chunk(it), other.chunk(it)));
        pairs.all(|(ours, theirs)| std::ptr::eq(ours, theirs) || ours == theirs)
    }
}

impl Eq for BitSet {}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn agrees_with_a_tree_set() {
        let mut sets = vec![(BitSet::default(), BTreeSet::new()); 3];
        for step in 0..3000usize {
            let (element, (other, others)) =
                (step * step % 3 * 1500 + step * 7 % 97, sets[step * 5 % 3].clone());
            let (set, model) = &mut sets[step % 3];
            match step % 11 {
                0 => {
                    set.union_with(&other);
                    model.extend(&others);
                }
                1..5 => assert_eq!(set.remove(element), model.remove(&element)),
                _ => assert_eq!(set.insert(element), model.insert(element)),
            }
            assert!(set.iter().eq(model.iter().copied()));
            assert!(set.difference(&other).eq(model.difference(&others).copied()));
            assert_eq!(*set == other, *model == others);
        }
    }
}
