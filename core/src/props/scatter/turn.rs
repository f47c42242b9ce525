//! Which way each object faces.

use super::Object;
use super::slots::share;
use fearless_simd::{Level, dispatch};
use glam::{DQuat, DVec2, DVec3, Quat};

/// Objects that are turned in one loop, which has no branch and so runs in vectors.
const AT_ONCE: usize = 32;

/// Gives each object its `rotation`, from its axis and its luck.
pub fn turn_all(objects: &mut [Object], stances: &[(DVec3, u64)], lean: f64) {
    let (level, mut axes, mut lucks, mut turns) =
        (Level::new(), [[1.0; AT_ONCE]; 3], [0; AT_ONCE], [[0.0; AT_ONCE]; 4]);
    for (objects, stances) in objects.chunks_mut(AT_ONCE).zip(stances.chunks(AT_ONCE)) {
        for (k, &(axis, luck)) in stances.iter().enumerate() {
            (axes[0][k], axes[1][k], axes[2][k], lucks[k]) = (axis.x, axis.y, axis.z, luck);
        }
        dispatch!(level, _ => rotations(&axes, &lucks, lean, &mut turns));
        for (k, object) in objects.iter_mut().enumerate() {
            object.rotation = Quat::from_xyzw(turns[0][k], turns[1][k], turns[2][k], turns[3][k]);
        }
    }
}

#[inline(always)]
fn rotations(axes: &[[f64; AT_ONCE]; 3], lucks: &[u64; AT_ONCE], lean: f64, turns: &mut [[f32; AT_ONCE]; 4]) {
    for k in 0..AT_ONCE {
        let turn = rotation(DVec3::new(axes[0][k], axes[1][k], axes[2][k]), lean, lucks[k]);
        (turns[0][k], turns[1][k], turns[2][k], turns[3][k]) =
            (turn.x as f32, turn.y as f32, turn.z as f32, turn.w as f32);
    }
}

/// Spins an object, leans it by an angle whose tangent is up to `lean`, and stands it along `axis`.
#[inline(always)]
fn rotation(axis: DVec3, lean: f64, luck: u64) -> DQuat {
    let (spin, way) = (direction(share(luck, 0).into()), direction(share(luck, 1).into()));
    let aside = way * (lean * f64::from(share(luck, 2)));
    // None of these is of unit length until the end. Each arc is from +Z, and the long way has none.
    let arc = |to: DVec3| DQuat::from_xyzw(-to.y, to.x, 0.0, to.length() + to.z);
    let (short, long) = (arc(axis), product(arc(-axis), DQuat::from_xyzw(1.0, 0.0, 0.0, 0.0)));
    let stood = if axis.z >= 0.0 { short } else { long };
    product(product(stood, arc(aside.extend(1.0))), DQuat::from_xyzw(0.0, 0.0, spin.y, spin.x)).normalize()
}

/// Hamilton's, for quaternions of any length.
#[inline(always)]
fn product(a: DQuat, b: DQuat) -> DQuat {
    let vector = b.xyz() * a.w + a.xyz() * b.w + a.xyz().cross(b.xyz());
    DQuat::from_xyzw(vector.x, vector.y, vector.z, a.w * b.w - a.xyz().dot(b.xyz()))
}

/// A unit vector within a few degrees of `turns` round the circle from -X, with no trigonometry.
#[inline(always)]
fn direction(turns: f64) -> DVec2 {
    let half = 2.0 * turns - 1.0;
    let tangent = half * (0.74 + 0.26 * half * half);
    let (x, y) = (1.0 - tangent * tangent, 2.0 * tangent);
    DVec2::new(x * x - y * y, 2.0 * x * y) / (x * x + y * y)
}
