//! Kepler orbits and steady spin. Vectors are in galactic axes.

use glam::{DQuat, DVec3};
use libm::sincos;
use std::f64::consts::{PI, TAU};

pub(super) const GRAVITATION: f64 = 6.674_30e-11;

/// Newton's method has converged by then at any eccentricity that is generated.
const KEPLER_STEPS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    pub semi_major_axis_m: f64,
    pub eccentricity: f64,
    pub period_s: f64,
    /// The share of a period that has passed since periapsis at time 0.
    pub phase: f64,
    /// Takes +X to the periapsis and +Z to the axis that the body goes anticlockwise round.
    pub plane: DQuat,
}

impl Orbit {
    pub(super) fn period_s(semi_major_axis_m: f64, total_mass_kg: f64) -> f64 {
        TAU * semi_major_axis_m * (semi_major_axis_m / (GRAVITATION * total_mass_kg)).sqrt()
    }

    /// The offset from the parent's centre in metres, and its rate in metres a second.
    pub fn at(&self, time_s: f64) -> (DVec3, DVec3) {
        let (mean_anomaly, eccentricity) = (angle_at(time_s, self.period_s, self.phase), self.eccentricity);
        let (sine, cosine) = sincos((0..KEPLER_STEPS).fold(mean_anomaly, |anomaly, _| {
            let (sine, cosine) = sincos(anomaly);
            anomaly - (anomaly - eccentricity * sine - mean_anomaly) / (1.0 - eccentricity * cosine)
        }));
        let axes_m = self.semi_major_axis_m * DVec3::new(1.0, (1.0 - eccentricity * eccentricity).sqrt(), 0.0);
        let rate = TAU / self.period_s / (1.0 - eccentricity * cosine);
        let offset_m = axes_m * DVec3::new(cosine - eccentricity, sine, 0.0);
        (self.plane * offset_m, self.plane * (axes_m * DVec3::new(-sine, cosine, 0.0) * rate))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spin {
    /// One turn against the stars.
    pub period_s: f64,
    /// Between the north pole and the orbit's axis.
    pub tilt_deg: f64,
    /// It turns once an orbit, with longitude 0 towards its parent.
    pub is_locked: bool,
    /// From body-fixed axes, at time 0.
    pub start: DQuat,
}

impl Spin {
    pub(super) fn locked(orbit: &Orbit) -> Self {
        let start = orbit.plane * turn(DVec3::Z, TAU * orbit.phase + PI);
        Self { period_s: orbit.period_s, tilt_deg: 0.0, is_locked: true, start }
    }

    /// From body-fixed axes.
    pub fn at(&self, time_s: f64) -> DQuat {
        self.start * turn(DVec3::Z, angle_at(time_s, self.period_s, 0.0))
    }

    pub fn angular_velocity_rad_s(&self) -> DVec3 {
        self.start * DVec3::Z * (TAU / self.period_s)
    }
}

/// The remainder is exact, so whole turns cost no precision.
fn angle_at(time_s: f64, period_s: f64, phase: f64) -> f64 {
    TAU * (time_s % period_s / period_s + phase)
}

/// glam's own would use the platform's sine.
pub(super) fn turn(axis: DVec3, angle: f64) -> DQuat {
    let (sine, cosine) = sincos(angle / 2.0);
    DQuat::from_vec4((axis * sine).extend(cosine))
}
