//! Turns stored numbers into heights.

use crate::raster::source::{MAX_HEIGHT_M, Scaling};
use fearless_simd::{Level, dispatch};
use half::f16;

/// GDAL's, as a share of the void's value. Voids in doubles have often been through singles.
const FLOAT_VOID_TOLERANCE: f64 = 4.0 * f32::EPSILON as f64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::raster) enum Number {
    Unsigned,
    Signed,
    Float,
}

/// A sample fills 1, 2, 4 or 8 bytes, of which it may use fewer bits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::raster) struct SampleFormat {
    pub number: Number,
    pub bits: u16,
}

/// The stored values that mark a void: the file's own and the user's.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::raster) struct Voids(pub [Option<f64>; 2]);

impl Voids {
    pub fn contains(self, value: f64) -> bool {
        self.0.contains(&Some(value))
    }
}

impl SampleFormat {
    pub const FLOAT: Self = Self { number: Number::Float, bits: 32 };

    pub fn bytes(self) -> usize {
        self.bits.div_ceil(8).into()
    }

    pub fn integer_range(self) -> Option<[f64; 2]> {
        let count = libm::ldexp(1.0, self.bits.into());
        match self.number {
            Number::Float => None,
            Number::Signed => Some([-count / 2.0, count / 2.0 - 1.0]),
            Number::Unsigned => Some([0.0, count - 1.0]),
        }
    }

    /// `bytes` are in the machine's order.
    pub fn heights(self, bytes: &[u8], voids: Voids, scaling: Scaling) -> Vec<f32> {
        // A void's value is decimal text, so it matches a float only once it is rounded as the samples were.
        let [void, other_void] = voids.0.map(|void| match (self.number, self.bits, void.unwrap_or(f64::NAN)) {
            (Number::Float, 16, void) => f16::from_f64(void).to_f64(),
            (Number::Float, 32, void) => f64::from(void as f32),
            (.., void) => void,
        });
        let share = if self.number == Number::Float { FLOAT_VOID_TOLERANCE } else { 0.0 };
        let [slack, other_slack] = [void, other_void].map(|void| share * void.abs().min(f64::MAX));
        let height = move |value: f64| {
            let height = value * scaling.scale + scaling.offset;
            let is_void = ((value - void).abs() <= slack) | ((value - other_void).abs() <= other_slack);
            if !is_void & (height.abs() < MAX_HEIGHT_M) { height as f32 } else { f32::NAN }
        };
        macro_rules! heights {
            ($type:ty, $widen:expr) => {
                converted(bytes, move |sample| height(($widen)(<$type>::from_ne_bytes(sample))))
            };
        }
        match (self.number, self.bytes()) {
            (Number::Float, 2) => heights!(f16, f16::to_f64),
            (Number::Float, 4) => heights!(f32, f64::from),
            (Number::Float, _) => heights!(f64, f64::from),
            (Number::Signed, 1) => heights!(i8, f64::from),
            (Number::Signed, 2) => heights!(i16, f64::from),
            (Number::Signed, 4) => heights!(i32, f64::from),
            (Number::Signed, _) => heights!(i64, |value: i64| value as f64),
            (Number::Unsigned, 1) => heights!(u8, f64::from),
            (Number::Unsigned, 2) => heights!(u16, f64::from),
            (Number::Unsigned, 4) => heights!(u32, f64::from),
            (Number::Unsigned, _) => heights!(u64, |value: u64| value as f64),
        }
    }

    /// Puts samples into the machine's order.
    pub fn reorder(self, bytes: &mut [u8], is_big_endian: bool) {
        fn reverse<const BYTES: usize>(bytes: &mut [u8]) {
            bytes.as_chunks_mut::<BYTES>().0.iter_mut().for_each(|sample| sample.reverse());
        }
        match self.bytes() {
            _ if is_big_endian == cfg!(target_endian = "big") => {}
            2 => reverse::<2>(bytes),
            4 => reverse::<4>(bytes),
            8 => reverse::<8>(bytes),
            _ => {}
        }
    }
}

fn converted<const BYTES: usize>(bytes: &[u8], height: impl Fn([u8; BYTES]) -> f32 + Copy) -> Vec<f32> {
    // As an argument, what `height` holds is known not to change with `heights`, and the loop vectorises.
    #[inline(always)]
    fn fill<const BYTES: usize>(heights: &mut [f32], samples: &[[u8; BYTES]], height: impl Fn([u8; BYTES]) -> f32) {
        for (out, &sample) in heights.iter_mut().zip(samples) {
            *out = height(sample);
        }
    }
    let mut heights = vec![0.0; bytes.len() / BYTES];
    dispatch!(Level::new(), _ => fill(&mut heights, bytes.as_chunks().0, height));
    heights
}
