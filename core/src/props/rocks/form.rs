//! A rock's surface: a block that cuts have been taken from, as a distance in each direction.

use super::sphere::{LODS, sphere};
use crate::field::Dice;
use glam::{FloatExt, IVec3, Vec3};

const MOST_CUTS: usize = 48;

/// Removes what lies beyond both planes, which leaves a flat face if they are the same and a ledge if not.
#[derive(Clone, Copy, Debug)]
struct Cut {
    /// A plane holds the points whose dot product with it is 1.
    planes: [Vec3; 2],
    tone: f32,
}

#[derive(Clone, Debug)]
pub struct Form {
    cuts: Vec<Cut>,
    /// Each one halves the width of the worn edges.
    squarings: u32,
    seed: u32,
    scale: f32,
}

pub struct Sample {
    pub distance: f32,
    pub tone: f32,
}

struct Chance(Dice);

impl Chance {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * (0.5 + 0.5 * self.0.signed() as f32)
    }

    fn offset(&mut self) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.between(-1.0, 1.0)))
    }
}

impl Form {
    pub fn new(variant: u32) -> Self {
        let mut chance = Chance(Dice(0x726f_636b ^ u64::from(variant) << 32));
        let half = Vec3::new(1.0, chance.between(0.66, 0.95), chance.between(0.55, 0.85));
        let squarings = [7, 6, 7, 7][variant as usize % 4];
        let mut form = Self { cuts: Vec::new(), squarings, seed: chance.0.bits(), scale: 1.0 };

        // Three sets of joints free a leaning block, which narrows upwards.
        for axis in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
            let normal = (axis + 0.36 * chance.offset() + 0.16 * Vec3::Z).normalize();
            form.cut([normal / half; 2], &mut chance);
        }
        // Each later break takes off what sticks out furthest its way: first whole corners, then ledges, then chips.
        let ways = sphere(LODS - 3).normals;
        for (count, [least, most], is_ledge) in
            [(8, [0.14, 0.3], false), (11, [0.06, 0.17], true), (22, [0.03, 0.1], false)]
        {
            let points: Vec<Vec3> = ways.iter().map(|&way| way * form.sample(way).distance).collect();
            for _ in 0..count {
                let normal = (chance.offset() + 0.25 * Vec3::Z).normalize_or(Vec3::Z);
                let reach = |normal: Vec3| points.iter().map(|point| point.dot(normal)).fold(0.0, f32::max);
                let kept = 1.0 - chance.between(least, most);
                let planes = if is_ledge {
                    // A slab has split off part of a face, and left a step.
                    let face = form.cuts[chance.0.bits() as usize % form.cuts.len()].planes[0];
                    let across = face.cross(normal).normalize_or(Vec3::X);
                    let riser = (0.75 * face.normalize() + across).normalize();
                    [face / kept, riser * (face.length() / chance.between(0.5, 0.8))]
                } else {
                    [normal / (reach(normal) * kept); 2]
                };
                form.cut(planes, &mut chance);
            }
        }
        let widest = ways.iter().map(|&way| (way * form.sample(way).distance).truncate().length()).fold(0.0, f32::max);
        Self { scale: 0.5 / widest, ..form }
    }

    fn cut(&mut self, planes: [Vec3; 2], chance: &mut Chance) {
        self.cuts.push(Cut { planes, tone: chance.between(0.9, 1.1) });
    }

    /// `way` is a unit direction from the centre.
    pub fn sample(&self, way: Vec3) -> Sample {
        // Breaks wander, so that no edge is ruled and no face is quite flat.
        let (broad, fine) = (noise(way * 2.6, self.seed), noise(way * 9.0, !self.seed));
        let way = way + 0.05 * broad + 0.016 * fine;
        let (mut nearness, mut nearest) = ([0.0_f32; MOST_CUTS], (0.0, 0));
        for (index, (nearness, cut)) in nearness.iter_mut().zip(&self.cuts).enumerate() {
            *nearness = cut.planes[0].dot(way).min(cut.planes[1].dot(way));
            if *nearness > nearest.0 {
                nearest = (*nearness, index);
            }
        }
        // A high power's mean is the nearest cut alone, but for a narrow round where two meet.
        let (mut sum, mut tone) = (0.0, 0.0);
        for (nearness, cut) in nearness.iter().zip(&self.cuts).filter(|(nearness, _)| **nearness > 0.7 * nearest.0) {
            let weight = (0..self.squarings).fold(nearness / nearest.0, |power, _| power * power);
            (sum, tone) = (sum + weight, tone + weight * cut.tone);
        }
        let rounding = (0..self.squarings).fold(sum, |root: f32, _| root.sqrt());
        let [floor, riser] = self.cuts[nearest.1].planes.map(|plane| plane.dot(way));
        let crease = if floor == riser { 0.0 } else { (1.0 - 14.0 * (floor - riser).abs() / nearest.0).max(0.0) };
        Sample {
            distance: self.scale / (nearest.0 * rounding),
            tone: tone / sum * (1.0 + 0.35 * (1.0 - 1.0 / sum)) * (1.0 - 0.45 * crease * crease / sum),
        }
    }

    /// The surface's normal over `step` radians from a unit direction, and the sample there.
    pub fn normal(&self, way: Vec3, step: f32) -> (Vec3, Sample) {
        let (sample, (u, v)) = (self.sample(way), way.any_orthonormal_pair());
        let chord = |across: Vec3| {
            let beside = (way + across * step).normalize();
            beside * self.sample(beside).distance - way * sample.distance
        };
        (chord(u).cross(chord(v)).normalize(), sample)
    }
}

/// Three channels of smooth value noise, from -1 to 1.
fn noise(point: Vec3, seed: u32) -> Vec3 {
    let (cell, within) = (point.floor().as_ivec3(), point - point.floor());
    let ease = within * within * (3.0 - 2.0 * within);
    let share = |axis: usize, is_far: i32| FloatExt::lerp(1.0 - ease[axis], ease[axis], is_far as f32);
    let corner = |k: i32| {
        let step = IVec3::new(k & 1, k >> 1 & 1, k >> 2);
        let [x, y, z] = (cell + step).to_array().map(|index| index as u64 & 1023);
        let bits = Dice(u64::from(seed) << 32 | x | y << 10 | z << 20).bits();
        let value = Vec3::from([0, 10, 20].map(|shift| (bits >> shift & 1023) as f32)) / 511.5 - 1.0;
        value * (share(0, step.x) * share(1, step.y) * share(2, step.z))
    };
    (0..8).map(corner).sum()
}
