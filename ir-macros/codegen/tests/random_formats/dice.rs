//! Choices that are read from bytes, so that a seed or a fuzzer can make them.

/// Once the bytes run out, each choice is the first.
pub struct Dice<'a>(pub &'a [u8]);

impl Dice<'_> {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0.split_off_first().map_or(0, |&byte| usize::from(byte) % bound)
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == count - 1
    }

    pub fn pick<'t, T>(&mut self, items: &'t [T]) -> &'t T {
        &items[self.below(items.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|at| items.swap(at, at - self.below(at + 1)));
    }
}
