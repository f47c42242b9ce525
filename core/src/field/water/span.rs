//! Interval arithmetic, on four intervals at once.

use glam::{BVec4A, Vec4};
use std::ops::{Add, Mul, Sub};

/// Past any height or distance, and still finite when it is multiplied by a weight.
const FAR: f32 = 1e12;

#[derive(Clone, Copy)]
pub struct Span {
    pub low: Vec4,
    pub high: Vec4,
}

impl Span {
    /// What `widened` starts from.
    pub const EMPTY: Self = Self::between(FAR, -FAR);

    pub const fn between(low: f32, high: f32) -> Self {
        Self { low: Vec4::splat(low), high: Vec4::splat(high) }
    }

    pub const fn of(value: f32) -> Self {
        Self::between(value, value)
    }

    pub fn round(middle: Vec4, radius: f32) -> Self {
        Self { low: middle - radius, high: middle + radius }
    }

    /// The span of a function that never falls.
    pub fn rising(self, function: impl Fn(Vec4) -> Vec4) -> Self {
        Self { low: function(self.low), high: function(self.high) }
    }

    pub fn falling(self, function: impl Fn(Vec4) -> Vec4) -> Self {
        Self { low: function(self.high), high: function(self.low) }
    }

    /// One minus a share.
    pub fn rest(self) -> Self {
        self.falling(|share| 1.0 - share)
    }

    pub fn clamp(self, low: f32, high: f32) -> Self {
        self.rising(|value| value.clamp(Vec4::splat(low), Vec4::splat(high)))
    }

    /// From 0 at `from` to 1 at `to`, which is the greater.
    pub fn smoothstep(self, from: f32, to: f32) -> Self {
        self.rising(|value| (value - from) * (1.0 / (to - from))).clamp(0.0, 1.0).rising(|t| t * t * (3.0 - 2.0 * t))
    }

    pub fn abs(self) -> Self {
        Self { low: self.low.max(-self.high).max(Vec4::ZERO), high: self.high.max(-self.low) }
    }

    pub fn min(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.min(other.high) }
    }

    pub fn max(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.max(other.high) }
    }

    /// Holds `other` too, where that counts.
    pub fn widened(self, other: Self, counts: BVec4A) -> Self {
        Self {
            low: Vec4::select(counts, self.low.min(other.low), self.low),
            high: Vec4::select(counts, self.high.max(other.high), self.high),
        }
    }

    pub fn zero_if_empty(self) -> Self {
        self.widened(Self::of(0.0), self.high.cmplt(self.low))
    }

    /// A share of the way to `other`.
    pub fn mix(self, other: Self, share: Self) -> Self {
        let at_ends = |from: Vec4, to: Vec4| [share.low, share.high].map(|share| from * (1.0 - share) + to * share);
        let ([a, b], [c, d]) = (at_ends(self.low, other.low), at_ends(self.high, other.high));
        Self { low: a.min(b), high: c.max(d) }
    }

    /// The weighted mean of `[weight, value]` pairs, or 0 where none has any weight.
    pub fn mean(terms: &[[Self; 2]]) -> Self {
        // The greatest mean weighs fully just what lies above it. Each round closes in on that from below
        // (Dinkelbach, "On Nonlinear Fractional Programming"), and what is left over then is bounded.
        let pulls = |guess: Self| {
            let (mut pull, mut total) = (Self::of(0.0), Self::of(1e-30));
            for &[weight, value] in terms {
                let (down, up) = (value.low - guess.low, value.high - guess.high);
                let low = Vec4::select(down.cmplt(Vec4::ZERO), weight.high, weight.low);
                let high = Vec4::select(up.cmpgt(Vec4::ZERO), weight.high, weight.low);
                (pull, total) = (pull + Self { low: low * down, high: high * up }, total + Self { low, high });
            }
            (pull, total)
        };
        let (mut all, mut least_total) = (Self::EMPTY, Vec4::splat(1e-30));
        for &[weight, value] in terms {
            (all, least_total) = (all.widened(value, weight.high.cmpgt(Vec4::ZERO)), least_total + weight.low);
        }
        let all = all.zero_if_empty();
        let mut guess = Self { low: all.high, high: all.low };
        for _ in 0..2 {
            let (pull, total) = pulls(guess);
            guess = guess + Self { low: pull.low / total.low, high: pull.high / total.high };
        }
        let (pull, _) = pulls(guess);
        Self {
            low: (guess.low + pull.low.min(Vec4::ZERO) / least_total).max(all.low),
            high: (guess.high + pull.high.max(Vec4::ZERO) / least_total).min(all.high),
        }
    }
}

impl Add for Span {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { low: self.low + other.low, high: self.high + other.high }
    }
}

impl Sub for Span {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { low: self.low - other.high, high: self.high - other.low }
    }
}

/// Neither may be negative.
impl Mul for Span {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self { low: self.low * other.low, high: self.high * other.high }
    }
}
