//! Bridges: a deck from the ground at one end to the ground at the other, with parapets and piers.

use super::Index;
use super::ground::heights_m;
use super::mesh::{Surface, Vertex, Writer};
use super::network::{Line, Network};
use super::ribbon::Stretch;
use super::square::{foot_at, lattice_at};
use super::viaduct::{MAX_BRANCHING, Viaduct};
use crate::field::Band;
use crate::world::World;
use crate::{Cancel, Result};
use glam::DVec3;

/// Where a straight deck would be lower than this over the ground or water at its middle, it arches.
const CLEARANCE_M: f64 = 5.5;
const RAMP_GRADE: f64 = 0.08;
const GIRDER_M: f64 = 0.9;
const PARAPET_M: f64 = 0.9;
const PIER_SPACING_M: f64 = 32.0;
const PIER_THICKNESS_M: f64 = 1.4;
const PIER_FOOTING_M: f64 = 6.0;

pub struct Deck {
    viaduct: Viaduct,
    ends_m: [f64; 2],
    arch_m: f64,
}

impl Deck {
    /// It is the same at every level. `None` for a road on the ground.
    pub fn of(world: &World, roads: &Network, line: &Line, cancel: &Cancel) -> Result<Option<Self>> {
        Self::branching(world, roads, line, MAX_BRANCHING, cancel)
    }

    fn branching(world: &World, roads: &Network, line: &Line, depth: u32, cancel: &Cancel) -> Result<Option<Self>> {
        let Some(&viaduct) = line.viaduct.as_deref() else { return Ok(None) };
        let (feet, mut tops_m) = (viaduct.points.map(|point| foot_at(world.shape(), point)), Vec::with_capacity(3));
        world.field().sample(Band::FINEST, &feet, cancel, &mut |samples| {
            let levels = samples.height_m.iter().zip(samples.water_level_m);
            tops_m.extend(levels.map(|(&height_m, &level_m)| f64::from(world.afloat(height_m).max(level_m))));
        })?;
        let mut ends_m = [tops_m[0], tops_m[2]];
        for (end_m, trunk) in ends_m.iter_mut().zip(viaduct.trunks) {
            let Some((line, along_m)) = trunk.filter(|_| depth > 0) else { continue };
            let deck = Self::branching(world, roads, &roads.lines[line], depth - 1, cancel)?;
            *end_m = deck.map_or(*end_m, |deck| deck.height_m(along_m).max(*end_m));
        }
        let straight = Self { viaduct, ends_m, arch_m: 0.0 };
        let arch_m = (tops_m[1] + CLEARANCE_M - straight.run_height_m(viaduct.middle_m)).max(0.0);
        Ok(Some(Self { arch_m, ..straight }))
    }

    /// At a distance along its line.
    pub fn height_m(&self, along_m: f64) -> f64 {
        self.run_height_m(self.viaduct.start_m + self.viaduct.direction * along_m)
    }

    fn run_height_m(&self, along_m: f64) -> f64 {
        let share = (along_m / self.viaduct.length_m).clamp(0.0, 1.0);
        let ramp_m = RAMP_GRADE * self.viaduct.length_m * share.min(1.0 - share);
        self.ends_m[0] + (self.ends_m[1] - self.ends_m[0]) * share + ramp_m.min(self.arch_m)
    }
}

/// Some stretches of one bridge.
pub struct Spans<'a> {
    pub line: &'a Line,
    pub deck: &'a Deck,
    pub stretches: Vec<&'a Stretch>,
    /// A drawn deck is part of the roads, so only a collider has one here.
    pub has_top: bool,
}

impl Spans<'_> {
    pub fn write(&self, world: &World, index: &Index, band: Band, cancel: &Cancel, out: &mut Writer) -> Result<()> {
        let (shape, half_width_m) = (world.shape(), self.line.half_width_m());
        let feet: Vec<_> = self.stretches.iter().flat_map(|one| one.ends).map(|at| foot_at(shape, at.point)).collect();
        let grounds_m = heights_m(world, band, &feet, cancel)?;
        let id = index.vectors().feature(self.line.feature as usize).id();
        let concrete = Vertex { surface: Surface::Concrete as u8, ..Vertex::of_feature(self.line.feature, id) };
        for ((stretch, feet), ground_m) in self.stretches.iter().zip(feet.chunks(2)).zip(grounds_m.chunks(2)) {
            let seats = [0, 1].map(|end| Vertex {
                seat: lattice_at(shape, &feet[end]).into(),
                ground_m: ground_m[end] as f32,
                ..concrete
            });
            let sections = [0.0, 1.0].map(|share| stretch.across(share, half_width_m));
            // Each corner is an end, a side, and a height over the deck.
            let mut face = |corners: [(usize, usize, f64); 4]| {
                let at = corners.map(|(end, side, over_m)| {
                    let (point, uv) = sections[end][side];
                    point + feet[end].up * (self.deck.height_m(uv.y) + over_m)
                });
                out.quad(at, |k| {
                    let (end, side, over_m) = corners[k];
                    Vertex { uv: [sections[end][side].1.y as f32, over_m as f32], ..seats[end] }
                });
            };
            for (side, [a, b]) in [(0, [1, 0]), (1, [0, 1])] {
                face([(a, side, -GIRDER_M), (b, side, -GIRDER_M), (b, side, PARAPET_M), (a, side, PARAPET_M)]);
                face([(b, side, 0.0), (a, side, 0.0), (a, side, PARAPET_M), (b, side, PARAPET_M)]);
            }
            face([(0, 0, -GIRDER_M), (1, 0, -GIRDER_M), (1, 1, -GIRDER_M), (0, 1, -GIRDER_M)]);
            if self.has_top {
                face([(0, 0, 0.0), (0, 1, 0.0), (1, 1, 0.0), (1, 0, 0.0)]);
            }

            let [before, after] = stretch.ends.map(|end| (end.along_m / PIER_SPACING_M) as u64);
            let top_m = self.deck.height_m(stretch.ends[1].along_m) - GIRDER_M / 2.0;
            if before != after && top_m > ground_m[1] + 2.0 {
                let across = stretch.rights[1].normalize_or_zero();
                let half_sides = [across * 0.5 * half_width_m, feet[1].up.cross(across) * PIER_THICKNESS_M / 2.0];
                pier([ground_m[1] - PIER_FOOTING_M, top_m].map(|at_m| feet[1].raised(at_m)), half_sides, seats[1], out);
            }
        }
        Ok(())
    }
}

fn pier([foot, head]: [DVec3; 2], [right, ahead]: [DVec3; 2], vertex: Vertex, out: &mut Writer) {
    for [from, to] in super::outline::edges(&[right - ahead, right + ahead, ahead - right, -ahead - right]) {
        out.quad([foot + from, foot + to, head + to, head + from], |_| vertex);
    }
}
