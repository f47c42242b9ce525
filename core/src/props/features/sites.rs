//! Buildings and points, in the order of the quadtree. Each belongs to the nodes that hold its centre.

use super::boxes::{Bounds, Boxes};
use super::outline::{MAX_CORNERS, area, edges, outside, thin_rings};
use super::square::{foot_at, key_at, keys_of};
use crate::geo::{Ball, Shape, TileId};
use glam::{DVec2, DVec3, Vec2};
use std::ops::Range;

/// One outline of a building with its courtyards, or one place of a point.
#[derive(Clone, Copy)]
pub struct Site {
    /// On the datum surface.
    pub centre: DVec3,
    pub feature: u32,
    pub radius_m: f32,
    pub area_m2: f32,
    pub height_m: f32,
    rings: [u32; 2],
}

impl Site {
    pub fn ball(&self) -> Ball {
        Ball { centre: self.centre, radius_m: self.radius_m.into() }
    }

    /// How large it looks from afar.
    pub fn size_m(&self) -> f32 {
        self.area_m2.sqrt().max(self.height_m)
    }
}

#[derive(Default)]
pub struct Sites {
    pub all: Vec<Site>,
    pub keys: Vec<u64>,
    pub boxes: Boxes,
    /// Metres east and north of their site's centre.
    corners: Vec<Vec2>,
    ring_ends: Vec<u32>,
    ring: Vec<DVec2>,
}

impl Sites {
    pub fn add_point(&mut self, feature: u32, centre: DVec3, height_m: f32) {
        self.all.push(Site { centre, feature, radius_m: 0.0, area_m2: 0.0, height_m, rings: [0; 2] });
    }

    /// `points` holds rings of these `lengths`, the outline first. Adds nothing if the centre is off the surface.
    pub fn add_building(
        &mut self,
        shape: &Shape,
        feature: u32,
        height_m: f32,
        mut points: &[DVec3],
        lengths: impl Iterator<Item = usize> + Clone,
    ) -> bool {
        let outline = &points[..lengths.clone().next().unwrap_or(0)];
        let [least, most] = [DVec3::min, DVec3::max].map(|pick| outline.iter().copied().fold(outline[0], pick));
        let foot = foot_at(shape, least.midpoint(most));
        if !is_on(shape, foot.point) {
            return false;
        }
        let (axes, first_ring) = (foot.east_north_up(shape).transpose(), self.ring_ends.len() as u32);
        let is_intricate = points.len() > MAX_CORNERS;
        let rings = lengths.map(|length| {
            let ring = points.split_off(..length).unwrap_or_default();
            ring.iter().map(move |point| (axes * (*point - foot.point)).truncate())
        });
        let rings_at = [first_ring; 2];
        let mut site = Site { centre: foot.point, feature, radius_m: 0.0, area_m2: 0.0, height_m, rings: rings_at };
        let area_m2: f64 = if is_intricate {
            let mut rings = rings.map(Iterator::collect).collect();
            thin_rings(&mut rings, 0.0);
            rings.into_iter().map(|ring| self.add_ring(&mut site, ring)).sum()
        } else {
            rings.map(|ring| self.add_ring(&mut site, ring)).sum()
        };
        self.all.push(Site { area_m2: area_m2.max(1e-6) as f32, ..site });
        true
    }

    /// Returns the area that it adds to the site.
    fn add_ring(&mut self, site: &mut Site, ring: impl IntoIterator<Item = DVec2>) -> f64 {
        self.ring.clear();
        self.ring.extend(ring);
        // A map projection may have mirrored it.
        let (is_outline, signed_m2) = (site.rings[0] == site.rings[1], area(&self.ring));
        if (signed_m2 > 0.0) != is_outline {
            self.ring.reverse();
        }
        let squared_radius = self.ring.iter().map(|corner| corner.length_squared()).fold(0.0, f64::max);
        site.radius_m = site.radius_m.max(squared_radius.sqrt() as f32);
        site.rings[1] += 1;
        self.corners.extend(self.ring.iter().map(|corner| corner.as_vec2()));
        self.ring_ends.push(self.corners.len() as u32);
        if is_outline { signed_m2.abs() } else { -signed_m2.abs() }
    }

    pub fn sort(&mut self, shape: &Shape) {
        let mut order: Vec<(u64, u32)> = self.all.iter().map(|site| key_at(shape, site.centre)).zip(0..).collect();
        order.sort_unstable();
        self.all = order.iter().map(|&(_, site)| self.all[site as usize]).collect();
        self.keys = order.iter().map(|&(key, _)| key).collect();
        self.boxes = Boxes::new(&self.all, |site| Bounds::of_ball(site.ball()));
        self.corners.shrink_to_fit();
        self.ring_ends.shrink_to_fit();
    }

    pub fn within(&self, tile: TileId) -> Range<usize> {
        let (keys, before) = (keys_of(tile), |key: u64| self.keys.partition_point(|&other| other < key));
        before(keys.start)..before(keys.end)
    }

    /// The outline, anticlockwise, and then the courtyards, clockwise.
    pub fn rings(&self, site: &Site) -> impl Iterator<Item = &[Vec2]> + Clone {
        let end = |ring: u32| self.ring_ends[ring as usize] as usize;
        (site.rings[0]..site.rings[1]).map(move |ring| &self.corners[ring.checked_sub(1).map_or(0, end)..end(ring)])
    }

    /// From a point of the datum surface to a site, if that is at most `reach_m`. It is 0 inside a building.
    pub fn distance_m(&self, shape: &Shape, site: &Site, point: DVec3, reach_m: f64) -> Option<f64> {
        if !site.ball().meets(Ball { centre: point, radius_m: reach_m }) {
            return None;
        }
        if site.area_m2 == 0.0 {
            return Some(site.centre.distance(point));
        }
        let local = foot_at(shape, site.centre).east_north_up(shape).transpose() * (point - site.centre);
        let walls = self.rings(site).flat_map(edges).map(|ends| ends.map(|end| end.as_dvec2()));
        Some(outside(walls, local.truncate()).max(0.0)).filter(|distance_m| *distance_m <= reach_m)
    }

    pub fn bytes(&self) -> usize {
        let lists = size_of_val(&*self.all) + size_of_val(&*self.keys) + self.boxes.bytes();
        lists + size_of_val(&*self.corners) + size_of_val(&*self.ring_ends)
    }
}

pub fn is_on(shape: &Shape, point: DVec3) -> bool {
    match shape {
        Shape::Plane { size_m } => point.truncate().abs().cmple(*size_m / 2.0).all(),
        Shape::Ellipsoid { .. } => point.is_finite(),
    }
}
