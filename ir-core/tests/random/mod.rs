//! A seeded stream of bits.

pub struct Random(pub u128);

impl Random {
    pub fn next(&mut self) -> u128 {
        self.0 = self.0.wrapping_mul(0x2360_ED05_1FC6_5DA4_4385_DF64_9FCC_F645).wrapping_add(1);
        self.0 ^ self.0 >> 64 ^ self.0 >> 101
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.next() % bound as u128) as usize
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// Fewer than `bound` items.
    pub fn list<T>(&mut self, bound: usize, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.below(bound)).map(|_| item(self)).collect()
    }
}
