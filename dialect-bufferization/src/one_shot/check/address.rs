//! Concrete parts of concrete buffers.

use std::rc::Rc;

use ir_core::prelude::*;

/// The indices `offset`, `offset + stride` and so on, `size` of them.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Progression {
    pub offset: i128,
    pub size: i128,
    pub stride: i128,
}

impl Progression {
    fn has(self, index: i128) -> bool {
        match (index - self.offset, self.stride) {
            (distance, 0) => distance == 0 && self.size > 0,
            (distance, stride) => {
                distance % stride == 0 && (0..self.size).contains(&(distance / stride))
            }
        }
    }

    fn at(self, position: i128) -> i128 {
        self.offset + position * self.stride
    }

    /// Some of its indices: enough to find those that it shares with `other`, unless strides are huge.
    fn samples(self, other: Self) -> impl Iterator<Item = i128> {
        let ends = [other.offset, other.at(other.size - 1)];
        let near = ends.map(|end| (end - self.offset).checked_div(self.stride).unwrap_or(0));
        let positions = near.into_iter().chain([0, self.size]).flat_map(|it| it - 8..it + 8);
        positions.filter(move |it| (0..self.size).contains(it)).map(move |it| self.at(it))
    }

    fn meets(self, other: Self) -> bool {
        self.samples(other).any(|index| other.has(index))
    }

    fn is_within(self, other: Self) -> bool {
        self.samples(other).all(|index| other.has(index))
    }
}

/// One view on the way from a buffer to a tensor.
#[derive(Clone, PartialEq)]
pub(super) enum Step {
    Slice(Rc<[Progression]>),
    /// The same elements in the same order, in another shape.
    Reshape {
        from: Option<&'static [i64]>,
        to: Option<&'static [i64]>,
    },
    /// A view that only this number identifies.
    Opaque(u64),
}

#[derive(Clone, PartialEq)]
pub(super) struct Address {
    pub buffer: usize,
    path: Vec<Step>,
}

impl Address {
    pub fn whole(buffer: usize) -> Self {
        Self { buffer, path: Vec::new() }
    }

    pub fn then(&self, step: Step) -> Self {
        let mut path = self.path.clone();
        let step = match (path.last(), step) {
            (Some(&Step::Reshape { from, .. }), Step::Reshape { to, .. }) => {
                path.pop();
                Step::Reshape { from, to }
            }
            (_, step) => step,
        };
        if !matches!(step, Step::Reshape { from, to } if from == to) {
            path.push(step);
        }
        Self { path, ..*self }
    }

    /// The address of a tensor of type `view` that has the elements of this one, of shape `from`.
    pub fn reshaped(&self, from: Option<&'static [i64]>, view: Type) -> Self {
        self.then(Step::Reshape { from, to: view.shape() })
    }

    /// The steps of the two paths from where they part.
    fn diverging<'a>(&'a self, other: &'a Self) -> (&'a [Step], &'a [Step]) {
        let shared = self.path.iter().zip(&other.path).take_while(|(a, b)| a == b).count();
        (&self.path[shared..], &other.path[shared..])
    }

    /// Where this part of a tensor at `from` is in a copy at `to`; all of that if it cannot be said.
    pub fn moved(&self, from: &Self, to: &Self) -> Self {
        match self.diverging(from) {
            (rest, []) => rest.iter().fold(to.clone(), |address, step| address.then(step.clone())),
            _ => to.clone(),
        }
    }

    fn is_empty(&self) -> bool {
        self.path
            .iter()
            .any(|it| matches!(it, Step::Slice(all) if all.iter().any(|it| it.size <= 0)))
    }

    /// Whether the two are known to share an element, or are views that cannot be compared.
    pub fn meets(&self, other: &Self) -> bool {
        if self.buffer != other.buffer || self.is_empty() || other.is_empty() {
            return false;
        }
        match self.diverging(other) {
            ([Step::Slice(a), ..], [Step::Slice(b), ..]) => {
                a.iter().zip(&**b).all(|(a, b)| a.meets(*b))
            }
            _ => true,
        }
    }

    pub fn is_within(&self, other: &Self) -> bool {
        self.buffer == other.buffer
            && match self.diverging(other) {
                (_, []) => true,
                ([Step::Slice(a), ..], [Step::Slice(b)]) => {
                    a.iter().zip(&**b).all(|(a, b)| a.is_within(*b))
                }
                _ => false,
            }
    }
}
