//! A small repeating block of noise that the material reads at many scales, fixed to the body.

use super::image;
use glam::{DMat3, DVec3, EulerRot};
use godot::classes::ImageTexture3D;
use godot::classes::image::Format;
use godot::prelude::*;

const SIDE: usize = 32;
/// `grain.gdshaderinc` has the same three numbers.
const OCTAVES: usize = 16;
/// A texel of the finest octave, and the step from each octave to the next.
const FINEST_M: f64 = 0.003;
const RATIO: f64 = 3.0;

pub fn texture() -> Gd<ImageTexture3D> {
    let mut dice = facett::field::Dice(0);
    let mut values: Vec<f32> = (0..4 * SIDE.pow(3)).map(|_| dice.signed() as f32).collect();
    // Blurring hides the texel grid that linear filtering would show.
    for stride in [4, 4 * SIDE, 4 * SIDE * SIDE] {
        let beside =
            |index: usize, step: usize| index & !(stride * SIDE - 1) | (index + step * stride) & (stride * SIDE - 1);
        values = (0..values.len())
            .map(|index| values[index] + 0.5 * (values[beside(index, 1)] + values[beside(index, SIDE - 1)]))
            .collect();
    }
    let bytes: Vec<u8> = values.iter().map(|value| (128.0 + 48.0 * value) as u8).collect();
    let slices = bytes.chunks(4 * SIDE * SIDE).map(|slice| image(SIDE, SIDE, Format::RGBA8, slice)).collect();
    let mut texture = ImageTexture3D::new_gd();
    texture.create(Format::RGBA8, SIDE as i32, SIDE as i32, SIDE as i32, false, &slices);
    texture
}

/// Level ground cuts the block askew, so it does not repeat on a plane or at a pole.
pub fn turn() -> DMat3 {
    DMat3::from_euler(EulerRot::XYZ, 0.53, 0.71, 0.37)
}

/// For each octave, where the scene's origin falls in the block, and the block's repeats a metre.
pub fn placements(origin: DVec3) -> PackedVector4Array {
    let per_m = |octave: usize| (1.0 / (FINEST_M * RATIO.powi(octave as i32) * SIDE as f64)) as f32;
    (0..OCTAVES).map(|octave| placement(turn() * origin, per_m(octave), 0.37 * octave as f64)).collect()
}

/// `per_m` is the shader's own f32, so that its product continues this one.
pub fn placement(origin: DVec3, per_m: f32, shift: f64) -> Vector4 {
    Vector4::from_array((origin * f64::from(per_m) + shift).fract_gl().as_vec3().extend(per_m).into())
}
