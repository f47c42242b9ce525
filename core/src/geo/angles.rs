//! Angles in degrees, with the same bits on every processor.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI, SQRT_2};

const TERMS: usize = 16;

/// The Taylor coefficients 1, -1/3, 1/5, ...
const SERIES: [f64; TERMS] = {
    let mut series = [0.0; TERMS];
    let mut k = 0;
    while k < TERMS {
        series[k] = if k % 2 == 0 { 1.0 } else { -1.0 } / (2 * k + 1) as f64;
        k += 1;
    }
    series
};

/// `atan2(y, x)` in degrees, within 1e-12. It is 0 at the origin, and it vectorises.
#[inline(always)]
pub fn atan2_degrees(y: f64, x: f64) -> f64 {
    let steep = y.abs() > x.abs();
    let (small, large) = if steep { (x.abs(), y.abs()) } else { (y.abs(), x.abs()) };
    // Measuring from the diagonal past 22.5 degrees keeps the series short.
    let past_half = small > large * (SQRT_2 - 1.0);
    let (rise, run) = if past_half { (small - large, small + large) } else { (small, large) };
    let t = rise / if run > 0.0 { run } else { 1.0 };
    let mut sum = 0.0;
    for coefficient in SERIES.iter().rev() {
        sum = sum * (t * t) + coefficient;
    }
    let angle = sum * t + if past_half { FRAC_PI_4 } else { 0.0 };
    let angle = if steep { FRAC_PI_2 - angle } else { angle };
    let angle = if x < 0.0 { PI - angle } else { angle };
    (if y < 0.0 { -angle } else { angle }) * (180.0 / PI)
}

/// The same longitude in -180..180, exactly.
#[inline]
pub fn wrap_longitude(lon: f64) -> f64 {
    if (-180.0..180.0).contains(&lon) {
        return lon;
    }
    match libm::fmod(lon, 360.0) {
        east if east >= 180.0 => east - 360.0,
        west if west < -180.0 => west + 360.0,
        lon => lon,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arctangent_matches_the_standard_one_all_round() {
        for step in -3599..=3600 {
            let degrees = f64::from(step) * 0.05;
            let (y, x) = degrees.to_radians().sin_cos();
            let error = (atan2_degrees(3.0 * y, 3.0 * x) - degrees).abs();
            assert!(error < 1e-12, "{error} off at {degrees}");
        }
        assert_eq!(atan2_degrees(0.0, 0.0), 0.0);
    }
}
