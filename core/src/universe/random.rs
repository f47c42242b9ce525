//! Random numbers that depend on nothing but a key.
//!
//! After Steele, Lea and Flood, "Fast Splittable Pseudorandom Number Generators".

use libm::{exp, log};

const STEP: u64 = 0x9e37_79b9_7f4a_7c15;

#[derive(Clone, Copy)]
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(mix(seed.wrapping_add(STEP)))
    }

    /// An unrelated sequence for each key.
    pub fn branch(self, key: i64) -> Self {
        Self(mix(self.0.rotate_left(23) ^ (key as u64).wrapping_add(1).wrapping_mul(STEP)))
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(STEP);
        mix(self.0)
    }

    /// From 0 up to 1.
    pub fn unit(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1_u64 << 53) as f64
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.unit() < probability
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.unit()
    }

    /// Each doubling is as likely as the next.
    pub fn scale_between(&mut self, low: f64, high: f64) -> f64 {
        low * exp(log(high / low) * self.unit())
    }

    /// Both ends included.
    pub fn count_between(&mut self, low: u8, high: u8) -> u8 {
        low + (self.unit() * f64::from(high - low + 1)) as u8
    }
}

pub fn mix(bits: u64) -> u64 {
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
