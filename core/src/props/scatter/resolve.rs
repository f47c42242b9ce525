//! A region's objects: its candidates, less those that something keeps off, stood on the ground.

use super::habitat::Conditions;
use super::layout::{Layout, mix};
use super::slots::{Candidate, candidates, share};
use super::turn::turn_all;
use super::{Object, Region, Scatter, Subset};
use crate::field::{Cover, Points, Samples};
use crate::geo::{Ball, Foot, Grid, TileId};
use crate::query::search::{deepest_tile, has_steps};
use crate::world::World;
use crate::{Cancel, Result};
use glam::{DVec3, IVec3, Quat, Vec3, Vec4};

/// The field at a vertex of the ground.
#[derive(Clone, Copy)]
struct Vertex {
    field_m: f32,
    /// Negative where it is dry.
    depth_m: f32,
    normal: Vec3,
    cover: Vec4,
}

/// The corners of the triangle under an object, by index, and their weights.
type Footing = [(u32, f64); 3];

impl Scatter {
    pub(super) fn resolve(&self, rule: usize, tile: TileId, subset: Subset, cancel: &Cancel) -> Result<Region> {
        let (layout, ball) = (&self.layouts[rule], Ball::of_tile(self.world.shape(), tile));
        let mut objects = Vec::new();
        if layout.mask.as_ref().is_none_or(|mask| mask.reaches(ball)) {
            let mut candidates = candidates(layout, tile, subset);
            self.keep_clear(layout, ball, &mut candidates);
            if !candidates.is_empty() {
                objects = stand(&self.world, layout, rule as u16, tile, &candidates, cancel)?;
            }
        }
        let (min, max) = objects.iter().fold((DVec3::INFINITY, DVec3::NEG_INFINITY), |(min, max), object| {
            (min.min(object.position), max.max(object.position))
        });
        let centre = if objects.is_empty() { ball.centre } else { min.midpoint(max) };
        let squared = objects.iter().map(|object| object.position.distance_squared(centre)).fold(0.0, f64::max);
        Ok(Region { rule, tile, centre, radius_m: squared.sqrt(), objects })
    }

    /// Drops what was removed, and what a stamp, a road or a building is in the way of.
    fn keep_clear(&self, layout: &Layout, region: Ball, candidates: &mut Vec<Candidate>) {
        let (rule, stamps, removed) = (&layout.rule, self.world.stamps(), self.world.removed());
        let circle =
            |own: &Candidate| Ball { centre: own.point, radius_m: 0.5 * rule.footprint * f64::from(own.size_m) };
        if !removed.is_empty() {
            candidates.retain(|own| !removed.contains(layout.id(own.slot)));
        }
        if rule.avoids_stamps && stamps.touch(layout.with_footprints(region)) {
            candidates.retain(|own| !stamps.touch(circle(own)));
        } else if stamps.has_holes() {
            let hole_m = |own: &Candidate| stamps.hole_m(&Foot { point: own.point, up: DVec3::Z });
            candidates.retain(|own| f64::from(hole_m(own)) < -circle(own).radius_m.min(1.0));
        }
        if !self.keep_offs.is_empty() && !candidates.is_empty() {
            let (circles, mut is_covered) =
                (Vec::from_iter(candidates.iter().map(circle)), vec![false; candidates.len()]);
            self.keep_offs.iter().for_each(|keep_off| keep_off.cover(&circles, &mut is_covered));
            let mut is_covered = is_covered.into_iter();
            candidates.retain(|_| is_covered.next() == Some(false));
        }
    }
}

impl Layout {
    /// Holds the footprint of any object whose foot is in the ball.
    pub fn with_footprints(&self, ball: Ball) -> Ball {
        Ball { radius_m: ball.radius_m + 0.5 * self.rule.footprint * self.rule.size_m[1], ..ball }
    }
}

/// `cell` is the side of the ground's cells, and a plane's edge at `limit` cuts the last ones short.
#[inline]
fn footing([u, v]: [i32; 2], cell: i32, limit: [i32; 2], vertices: &mut Points) -> Footing {
    let first = [u & -cell, v & -cell];
    let last = [(first[0] + cell).min(limit[0]), (first[1] + cell).min(limit[1])];
    let along_u = f64::from(u - first[0]) / f64::from(last[0] - first[0]);
    let along_v = f64::from(v - first[1]) / f64::from(last[1] - first[1]);
    let (side, most, least) = if along_u >= along_v {
        ([last[0], first[1]], along_u, along_v)
    } else {
        ([first[0], last[1]], along_v, along_u)
    };
    let start = vertices.index_of(first);
    // A corner with no weight is not worth a sample.
    let mut corner = |point, weight: f64| (if weight > 0.0 { vertices.index_of(point) } else { start }, weight);
    [(start, 1.0 - most), corner(side, most - least), corner(last, least)]
}

fn stand(
    world: &World,
    layout: &Layout,
    rule: u16,
    tile: TileId,
    candidates: &[Candidate],
    cancel: &Cancel,
) -> Result<Vec<Object>> {
    let (limit, [u, v, normal], has_steps) = (world.shape().lattice_limit(), tile.axes(), has_steps(world));
    let (face, axes) = (IVec3::AXES[normal] * tile.lattice_point(0, 0, 1), [IVec3::AXES[u], IVec3::AXES[v]]);
    let lattice_point = |own: &Candidate| face + axes[0] * own.lattice[0] + axes[1] * own.lattice[1];
    let cell_at =
        |own: &Candidate| deepest_tile(world, lattice_point(own)).span() / Grid::default().tile_cells() as i32;
    let (usual_cell, mut points) = (cell_at(&candidates[0]), Points::with_capacity(3 * candidates.len()));
    let footing = |own: &Candidate| {
        footing(own.lattice, if has_steps { cell_at(own) } else { usual_cell }, [limit[u], limit[v]], &mut points)
    };
    let footings: Vec<Footing> = candidates.iter().map(footing).collect();
    let mut vertices = Vec::with_capacity(points.list.len());
    let feet = world.field().sample_points(tile, &points.list, cancel, &mut |samples: Samples| {
        vertices.extend((0..samples.height_m.len()).map(|i| Vertex {
            field_m: samples.height_m[i],
            depth_m: samples.depth_m[i],
            normal: Vec3::new(samples.normal[0][i], samples.normal[1][i], samples.normal[2][i]),
            cover: Vec4::new(samples.cover[0][i], samples.cover[1][i], samples.cover[2][i], samples.cover[3][i]),
        }));
    })?;

    // Sorting the keys is cheaper than sorting the objects. A region's indices fit under a hash's rank.
    let mut order: Vec<u64> = (0..).zip(candidates).map(|(index, own)| own.hash >> 16 << 16 | index).collect();
    order.sort_unstable();
    let (mut objects, mut stances) = (Vec::with_capacity(order.len()), Vec::with_capacity(order.len()));
    for index in order.into_iter().map(|key| usize::from(key as u16)) {
        let (own, up) = (&candidates[index], feet[footings[index][0].0 as usize].up);
        let (mut rise, mut height_m, mut depth_m, mut normal, mut cover) =
            (DVec3::ZERO, 0.0, 0.0, Vec3::ZERO, Vec4::ZERO);
        for (corner, weight) in footings[index] {
            let vertex = &vertices[corner as usize];
            let ground_m = f64::from(world.afloat(vertex.field_m));
            rise += (feet[corner as usize].raised(ground_m) - own.point) * weight;
            height_m += ground_m * weight;
            depth_m += vertex.depth_m * weight as f32;
            normal += vertex.normal * weight as f32;
            cover += vertex.cover * weight as f32;
        }
        let (normal, luck) = (normal.as_dvec3().normalize_or(up), mix(own.hash));
        let ground = Conditions {
            level: normal.dot(up) as f32,
            height_m: height_m as f32,
            depth_m: depth_m.max(0.0),
            cover: Cover::from_texel(cover.into()),
        };
        if share(luck, 2) < layout.habitat.suitability(&ground) {
            stances.push((up.lerp(normal, layout.rule.tilt), mix(luck)));
            objects.push(Object {
                id: layout.id(own.slot),
                position: own.point + rise,
                lattice: lattice_point(own),
                height_m: ground.height_m,
                rotation: Quat::IDENTITY,
                size_m: own.size_m,
                sink_m: own.size_m * layout.rule.sink as f32,
                rule,
                variant: (((luck >> 48) * u64::from(layout.rule.variants)) >> 16) as u16,
                random: (mix(!luck) >> 32) as u32,
            });
        }
    }
    turn_all(&mut objects, &stances, libm::tan(layout.rule.lean_deg.to_radians()));
    objects.shrink_to_fit();
    Ok(objects)
}
