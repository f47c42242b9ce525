//! The small streams that join a reach at its inner quarters. Each is as long as it can be while it stays nearest to
//! its own river.

use super::Climate;
use super::basins::{Ground, NONE};
use super::course::Course;
use super::mesh::Mesh;
use super::network::{Network, Reach};
use super::survey::Site;
use crate::Result;
use crate::raster::workers::for_each_apart;
use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, f64x8};
use glam::DVec3;

/// The lengths to try, in node spacings.
const LENGTHS: [f32; 3] = [0.6, 0.4, 0.24];
/// A source is at least this many times farther from other rivers than from its own.
const CLEARANCE: f64 = 1.3;
const REACHES_AT_ONCE: usize = 2048;

pub struct Country<'a> {
    pub mesh: &'a Mesh,
    pub climate: Climate,
    pub land: &'a [Site],
    pub points: &'a [DVec3],
    pub ground: &'a [Ground],
}

impl Country<'_> {
    pub fn add_tributaries(&self, network: &mut Network) -> Result<()> {
        let (mut found, level) = (vec![[0.0; 3]; network.reaches.len()], Level::new());
        let parts = found.chunks_mut(REACHES_AT_ONCE).zip(network.reaches.chunks(REACHES_AT_ONCE));
        for_each_apart(parts, |(found, reaches)| {
            for (found, reach) in found.iter_mut().zip(reaches) {
                *found = self.tributaries(level, network, reach);
            }
            Ok(())
        })?;
        network.reaches.iter_mut().zip(found).for_each(|(reach, found)| reach.tributaries = found);
        Ok(())
    }

    fn tributaries(&self, level: Level, network: &Network, reach: &Reach) -> [f32; 3] {
        let Self { mesh, points, ground, .. } = *self;
        let (node, course) = (reach.nodes[0] as usize, Course::of_reach(mesh, points, reach));
        let is_inland = reach.nodes.iter().all(|&node| ground[node as usize] == Ground::Land);
        if !is_inland || course.length_m < 0.45 * mesh.spacing_m {
            return [0.0; 3];
        }
        let (mut dice, odds) = (mesh.dice(node, 2), f64::from(1.8 * self.climate.rain * self.land[node].moisture));
        let are_drawn = [(); 3].map(|()| dice.signed().abs() < odds);
        let (mut others, mut count, mut is_by_sea) = ([Lines::FAR; 2], 0, false);
        for other in mesh.around_pair(reach.nodes).nodes().iter().map(|&other| other as usize) {
            is_by_sea |= ground[other] == Ground::Sea;
            let index = network.reach_of[other];
            if index != NONE && other != node {
                others[count / LANES].set(count % LANES, [points[other], network.reaches[index as usize].end]);
                count += 1;
            }
        }
        let (knots, mut own) = (course.quarters(&mesh.space), Lines::FAR);
        (0..4).for_each(|k| own.set(k, [knots[k].point, knots[k + 1].point]));
        let (others, lengths) = (&others[..count.div_ceil(LANES)], &LENGTHS[2 * usize::from(is_by_sea)..]);
        std::array::from_fn(|quarter| {
            if !are_drawn[quarter] {
                return 0.0;
            }
            let junction = &knots[quarter + 1];
            let way = [junction.point, course.tributary_line(mesh, junction, quarter)];
            dispatch!(level, simd => longest(simd, way, lengths, mesh.spacing_m, &own, others))
        })
    }
}

/// The first of `lengths` that has room, from a junction and `outwards` for each node spacing. It is 0 if none has.
#[cfg_attr(not(unoptimised), inline(always))]
fn longest<S: Simd>(
    simd: S,
    [junction, outwards]: [DVec3; 2],
    lengths: &[f32],
    spacing_m: f64,
    own: &Lines,
    others: &[Lines],
) -> f32 {
    for &length in lengths {
        let source = junction + outwards * f64::from(length);
        let (middle, length_m) = ((source + junction) * 0.5, f64::from(length) * spacing_m);
        let own_m2 = own.squared_distances(simd, source).reduce_min();
        let mut has_room = own_m2 > 0.4 * length_m * length_m;
        for lines in others {
            has_room &= lines.squared_distances(simd, source).simd_gt(CLEARANCE * CLEARANCE * own_m2).all_true()
                & lines.squared_distances(simd, middle).simd_gt(0.4 * own_m2).all_true();
        }
        if has_room {
            return length;
        }
    }
    0.0
}

const LANES: usize = 8;

/// Straight lines, one array a coordinate.
struct Lines {
    from: [[f64; LANES]; 3],
    along: [[f64; LANES]; 3],
}

impl Lines {
    const FAR: Self = Self { from: [[1e100; LANES]; 3], along: [[0.0; LANES]; 3] };

    fn set(&mut self, lane: usize, [from, to]: [DVec3; 2]) {
        for axis in 0..3 {
            (self.from[axis][lane], self.along[axis][lane]) = (from[axis], to[axis] - from[axis]);
        }
    }

    /// `squared_distance` in each lane.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn squared_distances<S: Simd>(&self, simd: S, point: DVec3) -> f64x8<S> {
        let [mut along, mut offset] = [[f64x8::splat(simd, 0.0); 3]; 2];
        for axis in 0..3 {
            along[axis] = f64x8::load_array_ref(simd, &self.along[axis]);
            offset[axis] = f64x8::splat(simd, point[axis]) - f64x8::load_array_ref(simd, &self.from[axis]);
        }
        let share = (dot(offset, along) / (dot(along, along) + 1e-30)).max(0.0).min(1.0);
        let away = [offset[0] - along[0] * share, offset[1] - along[1] * share, offset[2] - along[2] * share];
        dot(away, away)
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
fn dot<S: Simd>(a: [f64x8<S>; 3], b: [f64x8<S>; 3]) -> f64x8<S> {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}
