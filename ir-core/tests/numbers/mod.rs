//! Integers, floats, affine algebra and elements attributes.

mod affine;
mod elements;
mod float;
mod int;

/// A seeded stream of bits.
struct Random(u128);

impl Random {
    fn next(&mut self) -> u128 {
        self.0 = self.0.wrapping_mul(0x2360_ED05_1FC6_5DA4_4385_DF64_9FCC_F645).wrapping_add(1);
        self.0 ^ self.0 >> 64 ^ self.0 >> 101
    }

    fn below(&mut self, bound: usize) -> usize {
        (self.next() % bound as u128) as usize
    }
}
