//! One building, or one block of them, as walls and a roof.

use super::Index;
use super::content::Block;
use super::mesh::{Surface, Vertex, Writer};
use super::outline::{area, edges, thin_rings};
use super::roof::inset;
use super::sites::Site;
use super::square::{foot_at, lattice_at};
use crate::geo::{Foot, Shape};
use crate::props::vectors::Feature;
use earcut::Earcut;
use glam::{DMat3, DVec2, DVec3, Vec2};

/// The corners at which the ground is sampled.
const MAX_FOOTINGS: usize = 12;
/// A building on a slope shows at least this much wall on its uphill side.
const UPHILL_WALL_M: f64 = 2.5;
const STOREY_M: f64 = 3.0;
/// With no word of their roofs, buildings up to this height and area are taken for houses.
const HOUSE: [f32; 2] = [12.5, 600.0];
const PITCH: f64 = 0.5;
/// Past this tolerance a pitched roof is only a colour.
const PITCH_TOLERANCE_M: f64 = 0.4;
/// A building less than this many tolerances wide spans under about eight pixels.
const SPECK_TOLERANCES: f64 = 22.0;

#[derive(Clone, Copy, PartialEq)]
enum Roof {
    Flat,
    /// Storeys end at the eaves.
    OverHeight,
    /// A stated height includes the roof.
    WithinHeight,
}

impl Roof {
    fn of(feature: Feature, site: &Site) -> Self {
        let has_height = feature.form().is_height_stated;
        match feature.tag("roof:shape") {
            Some("flat") => Self::Flat,
            Some(_) if has_height => Self::WithinHeight,
            Some(_) => Self::OverHeight,
            None if !has_height && site.height_m <= HOUSE[0] && site.area_m2 <= HOUSE[1] => Self::OverHeight,
            None => Self::Flat,
        }
    }
}

pub struct Building {
    foot: Foot,
    axes: DMat3,
    /// Metres east and north of the foot. The outline is first.
    rings: Vec<Vec<DVec2>>,
    /// The places whose ground decides its floor, besides the foot. They are the same at every level.
    footings: Vec<DVec2>,
    area_m2: f64,
    /// Where its walls start and end, above its floor.
    heights_m: [f64; 2],
    roof: Roof,
    tolerance_m: f64,
    stated_storeys: Option<f64>,
    vertex: Vertex,
}

impl Building {
    /// Its outline moves by about `tolerance_m` at most.
    pub fn of_site(index: &Index, site: &Site, tolerance_m: f64) -> Self {
        let widened = |ring: &[Vec2]| ring.iter().map(|corner| corner.as_dvec2()).collect::<Vec<_>>();
        let mut rings: Vec<Vec<DVec2>> = index.buildings.rings(site).map(widened).collect();
        let footings = rings[0].iter().copied().step_by(rings[0].len().div_ceil(MAX_FOOTINGS)).collect();
        thin_rings(&mut rings, tolerance_m);
        let feature = index.vectors().feature(site.feature as usize);
        Self {
            rings,
            footings,
            heights_m: [feature.form().min_height_m.into(), site.height_m.into()],
            stated_storeys: feature.tag("building:levels").and_then(|levels| levels.parse().ok()),
            ..Self::like(index, site, site.centre, tolerance_m)
        }
    }

    pub fn of_block(index: &Index, block: &Block, tolerance_m: f64) -> Self {
        let site = &index.buildings.all[block.largest as usize];
        let walls = index.buildings.rings(site).take(1).flat_map(edges).map(|[from, to]| (to - from).as_dvec2());
        let longest = walls.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let along = longest.unwrap_or_default().normalize_or(DVec2::X) * block.area_m2.sqrt() / 2.0;
        let corner = along + along.perp();
        let like = Self::like(index, site, block.centre, tolerance_m);
        Self {
            rings: vec![vec![corner, corner.perp(), -corner, -corner.perp()]],
            area_m2: block.area_m2,
            heights_m: [0.0, block.height_m],
            vertex: Vertex { is_merged: 1, ..like.vertex },
            ..like
        }
    }

    fn like(index: &Index, site: &Site, centre: DVec3, tolerance_m: f64) -> Self {
        let (feature, foot) = (index.vectors().feature(site.feature as usize), foot_at(&index.shape, centre));
        let seat = lattice_at(&index.shape, &foot).into();
        Self {
            foot,
            axes: foot.east_north_up(&index.shape),
            rings: Vec::new(),
            footings: Vec::new(),
            area_m2: site.area_m2.into(),
            heights_m: [0.0; 2],
            roof: Roof::of(feature, site),
            tolerance_m,
            stated_storeys: None,
            vertex: Vertex { seat, ..Vertex::of_feature(site.feature, feature.id()) },
        }
    }

    /// Where `write` needs the ground's heights.
    pub fn feet(&self, shape: &Shape) -> impl Iterator<Item = Foot> {
        let footings = self.footings.iter().map(|&footing| foot_at(shape, self.position(footing, 0.0)));
        std::iter::once(self.foot).chain(footings)
    }

    pub fn foot_count(&self) -> usize {
        1 + self.footings.len()
    }

    fn position(&self, place: DVec2, height_m: f64) -> DVec3 {
        self.foot.point + self.axes * place.extend(height_m)
    }

    pub fn write(&self, ground_m: &[f64], earcut: &mut Earcut<f64>, out: &mut Writer) {
        let [floor_m, uphill_m] = [f64::min, f64::max].map(|pick| ground_m.iter().copied().fold(ground_m[0], pick));
        let [start_m, height_m] = self.heights_m;
        let is_pitched = self.roof != Roof::Flat && self.tolerance_m < PITCH_TOLERANCE_M && self.rings.len() == 1;
        let ridge = is_pitched.then(|| inset(&self.rings[0])).flatten();
        let mut rise_m = ridge.as_ref().map_or(0.0, |(_, inset_m)| PITCH * inset_m);
        let mut walls_m = height_m;
        if self.roof == Roof::WithinHeight {
            rise_m = rise_m.min(0.4 * (height_m - start_m));
            walls_m -= rise_m;
        }
        let eaves_m = walls_m.max(uphill_m - floor_m + walls_m.min(UPHILL_WALL_M));
        let storeys = self.stated_storeys.unwrap_or(walls_m / STOREY_M) * eaves_m / walls_m;
        let vertex = Vertex {
            ground_m: ground_m[0] as f32,
            size_m: [self.area_m2.sqrt() as f32, eaves_m as f32],
            storeys: (storeys.round() as u16).max(1),
            ..self.vertex
        };

        // Coarser ground may fall away from the seat at 45 degrees, and must still not show under a wall.
        let radius_m = self.rings[0].iter().map(|corner| corner.length_squared()).fold(0.0, f64::max).sqrt();
        let bottom_m = if start_m > 0.0 { start_m.min(0.99 * eaves_m) } else { -1.0 - radius_m };
        let wall = Vertex { surface: Surface::Wall as u8, ..vertex };
        if self.area_m2.sqrt() < SPECK_TOLERANCES * self.tolerance_m {
            self.shared_walls(floor_m, [bottom_m, eaves_m], wall, out);
        } else {
            self.walls(floor_m, [bottom_m, eaves_m], wall, out);
        }
        if start_m > 0.0 {
            let underside = Vertex { surface: Surface::Concrete as u8, ..vertex };
            self.cap(&self.rings, floor_m + bottom_m, false, underside, earcut, out);
        }

        let surface = if self.roof == Roof::Flat { Surface::FlatRoof } else { Surface::PitchedRoof };
        let (vertex, top_m) = (Vertex { surface: surface as u8, ..vertex }, floor_m + eaves_m);
        let Some((ridge, inset_m)) = ridge else { return self.cap(&self.rings, top_m, true, vertex, earcut, out) };
        let slope_m = DVec2::new(inset_m, rise_m).length();
        for ([from, to], [upper_from, upper_to]) in edges(&self.rings[0]).zip(edges(&ridge)) {
            let (places, along) = ([from, to, upper_to, upper_from], (to - from).normalize_or_zero());
            let corners = std::array::from_fn(|k| self.position(places[k], top_m + (k / 2) as f64 * rise_m));
            let uv = |k: usize| DVec2::new((places[k] - from).dot(along), (k / 2) as f64 * slope_m).as_vec2().into();
            out.quad(corners, |k| Vertex { uv: uv(k), ..vertex });
        }
        if area(&ridge) > 1e-3 {
            self.cap(&[ridge], top_m + rise_m, true, vertex, earcut, out);
        }
    }

    fn walls(&self, floor_m: f64, levels_m: [f64; 2], vertex: Vertex, out: &mut Writer) {
        for [from, to] in self.rings.iter().flat_map(|ring| edges(ring)) {
            let length_m = from.distance(to) as f32;
            let wall = Vertex { size_m: [length_m, vertex.size_m[1]], ..vertex };
            let corners = std::array::from_fn(|k| self.position([from, to, to, from][k], floor_m + levels_m[k / 2]));
            out.quad(corners, |k| Vertex { uv: [[0.0, length_m, length_m, 0.0][k], levels_m[k / 2] as f32], ..wall });
        }
    }

    /// Half the vertices, with corners that shade as if they were round.
    fn shared_walls(&self, floor_m: f64, levels_m: [f64; 2], vertex: Vertex, out: &mut Writer) {
        let anchor = out.mesh.anchor;
        for ring in &self.rings {
            let corner = |k: usize| {
                let ([before, at, after], level_m) =
                    ([ring.len() - 1, 0, 1].map(|by| ring[(k / 2 + by) % ring.len()]), levels_m[k % 2]);
                let outward = -((at - before).normalize_or_zero() + (after - at).normalize_or_zero()).perp();
                Vertex {
                    position: (self.position(at, floor_m + level_m) - anchor).as_vec3().into(),
                    normal: (self.axes * outward.normalize_or(DVec2::X).extend(0.0)).as_vec3().into(),
                    uv: [(k / 2 % 2) as f32 * vertex.size_m[0], level_m as f32],
                    ..vertex
                }
            };
            let count = 2 * ring.len() as u16;
            let indices = (0..count).step_by(2).flat_map(|first| [0, 2, 3, 0, 3, 1].map(|by| (first + by) % count));
            out.add((0..count.into()).map(corner), indices);
        }
    }

    fn cap(
        &self,
        rings: &[Vec<DVec2>],
        height_m: f64,
        faces_up: bool,
        vertex: Vertex,
        earcut: &mut Earcut<f64>,
        out: &mut Writer,
    ) {
        let (places, mut indices) = (rings.concat(), Vec::new());
        let holes: Vec<u16> = (rings[..rings.len() - 1].iter())
            .scan(0, |start, ring| {
                *start += ring.len() as u16;
                Some(*start)
            })
            .collect();
        earcut.earcut(places.iter().map(DVec2::to_array), &holes, &mut indices);
        for triangle in indices.as_chunks_mut::<3>().0 {
            if (area(&triangle.map(|corner| places[usize::from(corner)])) > 0.0) != faces_up {
                triangle.swap(1, 2);
            }
        }
        let (normal, anchor) = (if faces_up { self.foot.up } else { -self.foot.up }.as_vec3().into(), out.mesh.anchor);
        let corner = |place: &DVec2| {
            let position = (self.position(*place, height_m) - anchor).as_vec3().into();
            Vertex { position, normal, uv: place.as_vec2().into(), ..vertex }
        };
        out.add(places.iter().map(corner), indices);
    }
}
