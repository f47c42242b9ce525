//! What a node carries, which depends on its depth and its allowance alone.
//!
//! A node is seen from about its own size away, so a thousandth of that size is about a pixel.

use super::Index;
use super::network::Line;
use super::sites::Sites;
use super::square::{Square, key_bits};
use crate::field::Dice;
use glam::DVec3;
use std::ops::Range;

// Shares of a node's size.
const LEAST_BUILDING: f64 = 1.0 / 1000.0;
const LEAST_BLOCK: f64 = 1.0 / 4000.0;
const LEAST_ROAD: f64 = 1.0 / 600.0;
const LEAST_POINT: f64 = 1.0 / 250.0;
const LEAST_HALF_WIDTH: f64 = 1.0 / 3000.0;

/// A point's mesh is the user's, so one of no stated height is taken to be this tall.
const POINT_HEIGHT_M: f32 = 5.0;
/// Blocks gather the buildings in cells of at least 1/256 of a node's side.
const BLOCK_BITS: u32 = 16;

/// Neighbouring buildings as one box, of their total area and mean height.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block {
    pub centre: DVec3,
    pub area_m2: f64,
    pub height_m: f64,
    /// The site that gives it its colours and bearing.
    pub largest: u32,
    pub members: u32,
}

/// Sites and pieces, by their places in the index.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Content {
    pub buildings: Vec<u32>,
    pub blocks: Vec<Block>,
    pub pieces: Vec<u32>,
    pub points: Vec<u32>,
    /// Pieces and points that are large enough to see, and that it has no room for.
    pub omitted: u32,
}

/// A road too narrow to see is widened, so that it does not break into dots.
pub fn drawn_half_width_m(line: &Line, square: &Square) -> f64 {
    line.half_width_m().max(square.size_m * LEAST_HALF_WIDTH)
}

impl Content {
    /// `None` if no feature lies there. A leaf leaves nothing out for being small.
    pub fn new(index: &Index, square: &Square, is_leaf: bool, allowance: usize) -> Option<Self> {
        let (roads, size_m) = (&index.roads, if is_leaf { 0.0 } else { square.size_m });
        let (mut pieces, mut has_roads) = (Vec::new(), false);
        let visit = |number: usize| {
            let piece = &roads.pieces[number];
            let line = roads.line_of(piece);
            let is_seen = f64::from(line.importance_m()) >= size_m * LEAST_ROAD;
            if (is_seen || !has_roads) && roads.crosses(piece, square, line.reach_m()) {
                has_roads = true;
                pieces.extend(is_seen.then_some(number as u32));
            }
        };
        roads.boxes.for_each(|bounds| square.may_meet(bounds, 0.0), visit);
        let [buildings, points] = [&index.buildings, &index.points].map(|sites| sites.within(square.tile));
        if !has_roads && buildings.is_empty() && points.is_empty() {
            return None;
        }
        let height_m = |point: u32| index.points.all[point as usize].height_m.max(POINT_HEIGHT_M);
        let mut points: Vec<u32> =
            numbers(points).filter(|&point| f64::from(height_m(point)) >= size_m * LEAST_POINT).collect();

        let seen = pieces.len() + points.len();
        let for_roads = allowance.saturating_sub(buildings.len() + points.len()).max(allowance / 3);
        keep_most(&mut pieces, for_roads, |piece| {
            let piece = &roads.pieces[piece as usize];
            (roads.line_of(piece).importance_m(), piece.first as u32)
        });
        let for_points = (allowance - pieces.len()).saturating_sub(buildings.len()).max(allowance / 4);
        // Among equals they thin evenly, and not from one corner.
        keep_most(&mut points, for_points, |point| (height_m(point), Dice(point.into()).bits()));

        let omitted = (seen - pieces.len() - points.len()) as u32;
        let mut content = Self { pieces, points, omitted, ..Self::default() };
        content.add_buildings(&index.buildings, buildings, square, size_m, allowance - content.len());
        Some(content)
    }

    pub fn len(&self) -> usize {
        self.buildings.len() + self.blocks.len() + self.pieces.len() + self.points.len()
    }

    /// How far outside its node the ground can matter: under a building's far wall, or at a bridge's far end.
    pub fn overhang_m(&self, Index { buildings, roads, .. }: &Index) -> f64 {
        let lines = self.pieces.iter().map(|&piece| roads.line_of(&roads.pieces[piece as usize]));
        let bridges_m = lines.map(Line::deck_reach_m);
        let walls_m = self.buildings.iter().map(|&site| f64::from(buildings.all[site as usize].radius_m));
        walls_m.chain(bridges_m).fold(0.0, f64::max)
    }

    fn add_buildings(&mut self, sites: &Sites, all: Range<usize>, square: &Square, size_m: f64, allowance: usize) {
        let size_of = |site: u32| sites.all[site as usize].size_m();
        let mut alone: Vec<u32> =
            numbers(all.clone()).filter(|&site| f64::from(size_of(site)) >= size_m * LEAST_BUILDING).collect();
        if all.len() > allowance {
            keep_most(&mut alone, allowance / 4, |site| (size_of(site), Dice(site.into()).bits()));
        }
        let mut passed = alone.iter().peekable();
        let rest: Vec<u32> = numbers(all).filter(|site| passed.next_if_eq(&site).is_none()).collect();

        // The finest cells of which few enough are occupied. Each bit of a key halves them.
        let key = |site: &u32| sites.keys[*site as usize];
        let mut breaks = [0; 65];
        rest.windows(2).for_each(|pair| breaks[64 - (key(&pair[0]) ^ key(&pair[1])).leading_zeros() as usize] += 1);
        let (whole, room) = (key_bits(square.tile), allowance - alone.len());
        let fits = |shift: &u32| breaks[*shift as usize + 1..].iter().sum::<usize>() < room;
        let shift = (whole.saturating_sub(BLOCK_BITS)..whole).find(fits).unwrap_or(whole);

        for members in rest.chunk_by(|a, b| key(a) >> shift == key(b) >> shift) {
            let block = Block::of(sites, members);
            match members {
                _ if block.area_m2.sqrt() < size_m * LEAST_BLOCK => {}
                [one] => alone.push(*one),
                _ => self.blocks.push(block),
            }
        }
        self.buildings = alone;
    }
}

impl Block {
    fn of(sites: &Sites, members: &[u32]) -> Self {
        let (first, mut largest) = (sites.all[members[0] as usize].centre, members[0]);
        let (mut area_m2, mut volume_m3, mut moment) = (0.0, 0.0, DVec3::ZERO);
        for &member in members {
            let site = &sites.all[member as usize];
            area_m2 += f64::from(site.area_m2);
            volume_m3 += f64::from(site.area_m2 * site.height_m);
            moment += (site.centre - first) * f64::from(site.area_m2);
            if site.area_m2 > sites.all[largest as usize].area_m2 {
                largest = member;
            }
        }
        let (centre, height_m) = (first + moment / area_m2, volume_m3 / area_m2);
        Self { centre, area_m2, height_m, largest, members: members.len() as u32 }
    }
}

fn numbers(range: Range<usize>) -> Range<u32> {
    range.start as u32..range.end as u32
}

/// Keeps the `count` most important, in rising order of number. The second part of an importance breaks ties.
fn keep_most(things: &mut Vec<u32>, count: usize, importance: impl Fn(u32) -> (f32, u32)) {
    if things.len() <= count {
        return;
    }
    // The bits of positive floats rise with them.
    let rank = |&thing: &u32| {
        let (size, tie) = importance(thing);
        (!size.to_bits(), tie, thing)
    };
    let mut ranked: Vec<_> = things.iter().map(rank).collect();
    ranked.select_nth_unstable(count);
    *things = ranked[..count].iter().map(|&(.., thing)| thing).collect();
    things.sort_unstable();
}
