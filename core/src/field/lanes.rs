//! The arithmetic that the field is written in, and its SIMD implementation.
//!
//! Code over `Lanes` cannot look inside a value, and branches only to skip work that would change nothing,
//! so an implementation may equally record the operations as shader source.
//! Every operation is exact or correctly rounded,
//! with no fused multiply-add, so all processors give the same bits.
//!
//! Functions over `Lanes` need `#[cfg_attr(not(unoptimised), inline(always))]`: one that is not inlined into the dispatch loses
//! its target features and runs many times slower.

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd};
use std::ops::{Add, BitAnd, BitXor, Div, Mul, Shl, Shr, Sub};

/// The lanes of the widest vector.
pub const WIDEST: usize = 16;

pub trait Lanes: Copy {
    type F: Copy
        + Add<Output = Self::F>
        + Sub<Output = Self::F>
        + Mul<Output = Self::F>
        + Div<Output = Self::F>
        + Add<f32, Output = Self::F>
        + Sub<f32, Output = Self::F>
        + Mul<f32, Output = Self::F>;
    /// Wrapping 32-bit integers.
    type U: Copy
        + Add<Output = Self::U>
        + BitXor<Output = Self::U>
        + Add<u32, Output = Self::U>
        + Mul<u32, Output = Self::U>
        + BitAnd<u32, Output = Self::U>
        + BitXor<u32, Output = Self::U>
        + Shl<u32, Output = Self::U>
        + Shr<u32, Output = Self::U>;

    fn splat(self, value: f32) -> Self::F;
    /// Reads the bits as a signed integer.
    fn to_float(self, value: Self::U) -> Self::F;
    fn shift_right_signed(self, value: Self::U, bits: u32) -> Self::U;
    fn sqrt(self, value: Self::F) -> Self::F;
    fn abs(self, value: Self::F) -> Self::F;
    fn floor(self, value: Self::F) -> Self::F;
    fn min(self, a: Self::F, b: Self::F) -> Self::F;
    fn max(self, a: Self::F, b: Self::F) -> Self::F;
    fn if_less(self, a: Self::F, b: Self::F, then: Self::F, otherwise: Self::F) -> Self::F;
    /// False only if `a` is less than `b` in no lane.
    fn may_be_less(self, a: Self::F, b: Self::F) -> bool;

    /// True only if every lane is zero.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn is_nothing(self, value: Self::F) -> bool {
        !self.may_be_less(self.splat(0.0), self.abs(value))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn clamp(self, value: Self::F, low: f32, high: f32) -> Self::F {
        self.min(self.max(value, self.splat(low)), self.splat(high))
    }

    /// 0 at `from` and 1 at `to`, level at both.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn ramp(self, value: Self::F, from: f32, to: f32) -> Self::F {
        let t = self.clamp((value - from) * (1.0 / (to - from)), 0.0, 1.0);
        t * t * (t * -2.0 + 3.0)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn dot(self, a: [Self::F; 3], b: [Self::F; 3]) -> Self::F {
        a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
    }
}

/// The widest vectors of one instruction set.
#[derive(Clone, Copy)]
pub struct Vectors<S>(pub S);

impl<S: Simd> Lanes for Vectors<S> {
    type F = S::f32s;
    type U = S::u32s;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn splat(self, value: f32) -> Self::F {
        S::f32s::splat(self.0, value)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn to_float(self, value: Self::U) -> Self::F {
        value.cast_signed().to_float()
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn shift_right_signed(self, value: Self::U, bits: u32) -> Self::U {
        (value.cast_signed() >> bits).cast_unsigned()
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn sqrt(self, value: Self::F) -> Self::F {
        value.sqrt()
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn abs(self, value: Self::F) -> Self::F {
        value.abs()
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn floor(self, value: Self::F) -> Self::F {
        value.floor()
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn min(self, a: Self::F, b: Self::F) -> Self::F {
        a.min(b)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn max(self, a: Self::F, b: Self::F) -> Self::F {
        a.max(b)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn if_less(self, a: Self::F, b: Self::F, then: Self::F, otherwise: Self::F) -> Self::F {
        a.simd_lt(b).select(then, otherwise)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn may_be_less(self, a: Self::F, b: Self::F) -> bool {
        a.simd_lt(b).any_true()
    }
}

/// An instruction set that this processor has. The default is the best one.
#[derive(Clone, Copy, Debug)]
pub struct SimdLevel(pub(super) Level);

impl Default for SimdLevel {
    fn default() -> Self {
        Self(Level::new())
    }
}

impl SimdLevel {
    /// Every level that can run here, best first.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = [
            best.as_avx512().map(Level::Avx512),
            best.as_avx2().map(Level::Avx2),
            best.as_sse4_2().map(Level::Sse4_2),
            best.as_sse2().map(Level::Sse2),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let levels = [Some(best)];
        let scalar = None;
        #[cfg(feature = "scalar")]
        let scalar = scalar.or(Some(Level::fallback()));
        levels.into_iter().chain([scalar]).flatten().map(Self).collect()
    }

    pub fn name(self) -> String {
        let described = format!("{:?}", self.0).to_lowercase();
        described.split('(').next().unwrap_or_default().into()
    }
}
