//! Features laid on a world's surface, and the look-ups that need no mesh.

use super::boxes::Bounds;
use super::network::Network;
use super::pavement;
use super::sites::{Sites, is_on};
use super::square::foot_at;
use crate::error::check_range;
use crate::geo::{Ball, Foot, Shape};
use crate::props::scatter::KeepOff;
use crate::props::vectors::{Feature, Kind, Space, Vectors};
use crate::query::MAX_RADIUS_M;
use crate::world::World;
use crate::{Cancel, Error, Result};
use glam::{DVec2, DVec3};
use std::ops::ControlFlow;
use std::sync::Arc;

/// Each valid feature is in exactly one of these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub buildings: u64,
    pub roads: u64,
    pub points: u64,
    /// Tunnels and the like, which are not drawn and do not collide.
    pub hidden: u64,
    /// Those that lie outside a flat region.
    pub off_region: u64,
}

/// Immutable, and readable from any thread. It knows no heights, so it serves every edit of its world.
///
/// A feature is named by its place among the [`Vectors`].
pub struct Index {
    vectors: Arc<Vectors>,
    counts: Counts,
    by_id: Vec<u32>,
    pub(super) shape: Shape,
    pub(super) buildings: Sites,
    pub(super) points: Sites,
    pub(super) roads: Network,
}

impl Index {
    /// Takes about a second for a million buildings. [`Indexing`](super::Indexing) does it in the background.
    pub fn new(world: &World, vectors: Arc<Vectors>, cancel: &Cancel) -> Result<Self> {
        check_space(world, &vectors)?;
        let (buildings, points, roads, counts, by_id) = Default::default();
        let mut index =
            Self { vectors: vectors.clone(), counts, by_id, shape: *world.shape(), buildings, points, roads };
        let mut placed = Vec::new();
        for feature in vectors.iter() {
            cancel.check()?;
            let is_shown = !feature.form().is_hidden && index.add(world, feature, &mut placed);
            *match feature.kind() {
                _ if feature.form().is_hidden => &mut index.counts.hidden,
                _ if !is_shown => &mut index.counts.off_region,
                Kind::Building => &mut index.counts.buildings,
                Kind::Road => &mut index.counts.roads,
                Kind::Point => &mut index.counts.points,
            } += 1;
        }
        for sites in [&mut index.buildings, &mut index.points] {
            sites.sort(world.shape());
            cancel.check()?;
        }
        index.roads.sort(world.shape(), cancel)?;
        for piece in 0..index.roads.pieces.len() {
            cancel.check()?;
            index.roads.pieces[piece].has_pavement = pavement::is_beside(&index, &index.roads.pieces[piece]);
        }
        let mut ids: Vec<(i64, u32)> = vectors.iter().map(Feature::id).zip(0..).collect();
        ids.sort_unstable();
        index.by_id = ids.iter().map(|&(_, feature)| feature).collect();
        Ok(index)
    }

    /// Whether any of it is on the surface. `placed` is scratch.
    fn add(&mut self, world: &World, feature: Feature, placed: &mut Vec<DVec3>) -> bool {
        let (shape, space, number) = (world.shape(), self.vectors.space(), feature.index() as u32);
        placed.clear();
        placed.extend(feature.points().iter().map_while(|&point| place(world, space, point)));
        if placed.len() < feature.points().len() {
            return false;
        }
        let (form, mut rest, mut rings, mut is_shown) = (feature.form(), &placed[..], feature.rings(), false);
        while rings.len() > 0 {
            let count = 1 + rings.clone().skip(1).take_while(|ring| ring.is_hole).count();
            let lengths = rings.clone().take(count).map(|ring| ring.points.len());
            let part = rest.split_off(..lengths.clone().sum()).unwrap_or_default();
            rings.nth(count - 1);
            is_shown |= match feature.kind() {
                Kind::Building => self.buildings.add_building(shape, number, form.height_m, part, lengths),
                Kind::Road => self.roads.add(shape, number, form, part),
                Kind::Point => {
                    let on = part.iter().filter(|point| is_on(shape, **point));
                    on.clone().for_each(|&point| self.points.add_point(number, point, form.height_m));
                    on.count() > 0
                }
            };
        }
        is_shown
    }

    pub fn vectors(&self) -> &Arc<Vectors> {
        &self.vectors
    }

    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// The memory that it holds, besides that of its vectors.
    pub fn bytes(&self) -> usize {
        self.buildings.bytes() + self.points.bytes() + self.roads.bytes() + size_of_val(&*self.by_id)
    }

    /// The first feature with this id.
    pub fn find(&self, id: i64) -> Option<u32> {
        let id_of = |feature: &u32| self.vectors.feature(*feature as usize).id();
        self.by_id.get(self.by_id.partition_point(|feature| id_of(feature) < id)).filter(|at| id_of(at) == id).copied()
    }

    /// The nearest feature within `reach_m` of a place. Where several cover it, that is the tallest building, or else
    /// the road that is drawn on top.
    pub fn at(&self, foot: &Foot, reach_m: f64) -> Option<u32> {
        let around = Bounds::of_ball(Ball { centre: foot.point, radius_m: reach_m });
        let mut found: Vec<([f64; 2], u32)> = Vec::new();
        for sites in [&self.buildings, &self.points] {
            let visit = |site: usize| {
                let site = &sites.all[site];
                let distance_m = sites.distance_m(&self.shape, site, foot.point, reach_m);
                found.extend(distance_m.map(|distance_m| ([distance_m, -f64::from(site.height_m)], site.feature)));
            };
            sites.boxes.for_each(|bounds| bounds.meets(&around), visit);
        }
        let visit = |piece: usize| {
            let (piece, roads) = (&self.roads.pieces[piece], &self.roads);
            let (line, distance_m) = (roads.line_of(piece), roads.distance_m(piece, foot, reach_m));
            found.extend(distance_m.map(|distance_m| ([distance_m, f64::from(!line.layer()) + 1.0], line.feature)));
        };
        self.roads.boxes.for_each(|bounds| bounds.meets(&around), visit);
        let nearest = found.into_iter().min_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
        nearest.map(|(_, feature)| feature)
    }

    /// `at` for map coordinates and a reach that have yet to be checked.
    pub fn at_place(&self, place: [f64; 2], reach_m: f64) -> Result<Option<u32>> {
        check_range("reach_m", reach_m, 0.0..=MAX_RADIUS_M)?;
        Ok(self.at(&self.shape.foot_of_map(place)?, reach_m))
    }

    /// Whether a circle on the datum surface touches a building, a road or its pavement.
    pub fn covers(&self, circle: Ball) -> bool {
        let (around, Self { shape, buildings, roads, .. }) = (Bounds::of_ball(circle), self);
        let stop_at =
            |distance_m: Option<f64>| distance_m.map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()));
        let site = |site| stop_at(buildings.distance_m(shape, &buildings.all[site], circle.centre, circle.radius_m));
        let piece = |piece: usize| {
            let piece = &roads.pieces[piece];
            let pavement_m = if piece.has_pavement { pavement::width_m(roads.line_of(piece)) } else { 0.0 };
            stop_at(roads.distance_m(piece, &foot_at(shape, circle.centre), circle.radius_m + pavement_m))
        };
        let meets = |bounds: &Bounds| bounds.meets(&around);
        buildings.boxes.search(meets, site) || roads.boxes.search(meets, piece)
    }

    pub(super) fn check_world(&self, world: &World) -> Result<()> {
        if *world.shape() == self.shape {
            return Ok(());
        }
        Err(Error::invalid("world", "of another shape", "the one that the features were indexed on, or an edit of it"))
    }
}

impl KeepOff for Index {
    fn cover(&self, circles: &[Ball], is_covered: &mut [bool]) {
        let around = circles.iter().copied().map(Bounds::of_ball).fold(Bounds::EMPTY, Bounds::with);
        let mut trees = [&self.buildings.boxes, &self.roads.boxes].into_iter();
        if trees.any(|tree| tree.search(|bounds| bounds.meets(&around), |_| ControlFlow::Break(()))) {
            circles.iter().zip(is_covered).for_each(|(circle, is)| *is = *is || self.covers(*circle));
        }
    }
}

impl std::fmt::Debug for Index {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.counts.fmt(formatter)
    }
}

fn check_space(world: &World, vectors: &Vectors) -> Result<()> {
    let refuse = |given, expected| Err(Error::invalid("the features' unit", given, expected));
    match (vectors.space(), world.shape().is_plane()) {
        _ if vectors.is_empty() => Ok(()),
        (Space::Map, false) => refuse("metres", "degrees of longitude and latitude on a planet"),
        (Space::LonLat, true) if world.lon_lat_of_map([0.0; 2]).is_err() => {
            refuse("degrees", "metres, because this flat world has no longitude or latitude")
        }
        _ => Ok(()),
    }
}

/// On the datum surface, which for a region runs on past its edges. `None` where its projection does not reach.
fn place(world: &World, space: Space, point: DVec2) -> Option<DVec3> {
    match space {
        Space::Map => Some(point.extend(0.0)),
        Space::LonLat if world.shape().is_plane() => {
            world.map_of_lon_lat(point.x, point.y).ok().map(|[x, y]| DVec3::new(x, y, 0.0))
        }
        Space::LonLat => world.shape().foot_of_map(point.into()).ok().map(|foot| foot.point),
    }
}
