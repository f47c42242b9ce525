//! A value with its gradient, so that each landform is written once and its slope follows.

use super::lanes::Lanes;
use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy)]
pub struct Dual<L: Lanes> {
    pub value: L::F,
    /// Change a metre along each body axis.
    pub gradient: [L::F; 3],
}

impl<L: Lanes> Dual<L> {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn constant(lanes: L, value: f32) -> Self {
        Self { value: lanes.splat(value), gradient: [lanes.splat(0.0); 3] }
    }

    /// A function of `self`, given its value and derivative there.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn chain(self, value: L::F, derivative: L::F) -> Self {
        let [x, y, z] = self.gradient;
        Self { value, gradient: [x * derivative, y * derivative, z * derivative] }
    }

    /// 0 at `from` and 1 at `to`, level at both.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn smoothstep(self, lanes: L, from: f32, to: f32) -> Self {
        let rate = 1.0 / (to - from);
        let t = lanes.clamp((self.value - from) * rate, 0.0, 1.0);
        self.chain(t * t * (t * -2.0 + 3.0), t * (t - 1.0) * (-6.0 * rate))
    }
}

impl<L: Lanes> Add for Dual<L> {
    type Output = Self;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn add(self, other: Self) -> Self {
        let (a, b) = (self.gradient, other.gradient);
        Self { value: self.value + other.value, gradient: [a[0] + b[0], a[1] + b[1], a[2] + b[2]] }
    }
}

impl<L: Lanes> Sub for Dual<L> {
    type Output = Self;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn sub(self, other: Self) -> Self {
        let (a, b) = (self.gradient, other.gradient);
        Self { value: self.value - other.value, gradient: [a[0] - b[0], a[1] - b[1], a[2] - b[2]] }
    }
}

impl<L: Lanes> Mul for Dual<L> {
    type Output = Self;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn mul(self, other: Self) -> Self {
        let value = self.value * other.value;
        let sum = self.chain(value, other.value) + other.chain(value, self.value);
        Self { value, ..sum }
    }
}

impl<L: Lanes> Add<f32> for Dual<L> {
    type Output = Self;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn add(self, offset: f32) -> Self {
        Self { value: self.value + offset, ..self }
    }
}

impl<L: Lanes> Mul<f32> for Dual<L> {
    type Output = Self;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn mul(self, factor: f32) -> Self {
        let [x, y, z] = self.gradient;
        Self { value: self.value * factor, gradient: [x * factor, y * factor, z * factor] }
    }
}
