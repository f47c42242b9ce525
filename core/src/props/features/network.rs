//! Roads, cut into short pieces that a node finds by their boxes. A road belongs to every node that it crosses.

use super::boxes::{Bounds, Boxes};
use super::junction::{self, Junction};
use super::outline::offset_from;
use super::pavement;
use super::square::{Square, foot_at, key_at};
use super::viaduct::{self, Viaduct};
use crate::geo::{Ball, Foot, Shape, TileId};
use crate::props::vectors::{Form, RoadClass};
use crate::{Cancel, Result};
use glam::DVec3;
use std::ops::{ControlFlow, RangeInclusive};

const PIECE_SEGMENTS: usize = 32;
const PIECE_M: f64 = 1024.0;
/// A bridge has a point this often, and a segment of one has at most this many.
const SPAN_M: f64 = 8.0;
const SPANS: f64 = 64.0;
/// In half-widths: how far a mitre can reach from the centre line.
pub const REACH: f64 = 1.5;

/// Each class has one layer for its ends, and two for each of its colours.
const COLOURS: u32 = 19;
const LAYERS_PER_CLASS: u8 = 40;
/// The neighbours that a piece looks at for its colour, so that a heap of roads takes linear time.
const NEIGHBOURS: usize = 256;

#[derive(Clone, Copy)]
pub struct Station {
    /// On the datum surface.
    pub point: DVec3,
    pub along_m: f64,
}

/// One unbroken road.
pub struct Line {
    pub feature: u32,
    pub form: Form,
    pub stations: RangeInclusive<usize>,
    /// Of a bridge.
    pub viaduct: Option<Box<Viaduct>>,
    /// Unlike that of any line of its class that it may overlap.
    colour: Option<u8>,
}

impl Line {
    pub fn half_width_m(&self) -> f64 {
        f64::from(self.form.width_m) / 2.0
    }

    /// How far from its centre line anything of it may be drawn.
    pub fn reach_m(&self) -> f64 {
        REACH * (self.half_width_m() + pavement::width_m(self))
    }

    /// How far from any of its stations the ground can matter to its deck.
    pub fn deck_reach_m(&self) -> f64 {
        self.viaduct.as_ref().map_or(0.0, |viaduct| viaduct.reach_m + self.half_width_m())
    }

    /// Its width, weighted by how far away its class is of interest.
    pub fn importance_m(&self) -> f32 {
        self.form.width_m
            * match self.form.class {
                RoadClass::Motorway => 8.0,
                RoadClass::Main => 5.0,
                _ => 1.0,
            }
    }

    /// Under every road of its class, and over all lesser ones.
    pub fn end_layer(&self) -> u8 {
        pavement::LAYERS + (RoadClass::Path as u8 - self.form.class as u8) * LAYERS_PER_CLASS
    }

    /// This and the next are its own.
    pub fn layer(&self) -> u8 {
        self.end_layer() + 1 + 2 * self.colour()
    }

    pub fn colour(&self) -> u8 {
        self.colour.unwrap_or(0)
    }
}

/// A run of a line's stations. The next piece starts at its last.
#[derive(Clone, Copy)]
pub struct Piece {
    pub line: u32,
    pub first: usize,
    pub last: usize,
    pub has_pavement: bool,
}

#[derive(Default)]
pub struct Network {
    pub lines: Vec<Line>,
    pub pieces: Vec<Piece>,
    pub stations: Vec<Station>,
    pub junctions: Vec<Junction>,
    pub boxes: Boxes,
}

impl Network {
    /// Adds nothing if none of the line is on the surface.
    pub fn add(&mut self, shape: &Shape, feature: u32, form: &Form, points: &[DVec3]) -> bool {
        let (first, pieces, line) = (self.stations.len(), self.pieces.len(), self.lines.len() as u32);
        self.stations.extend(points.first().map(|&point| Station { point, along_m: 0.0 }));
        points.iter().skip(1).for_each(|&point| self.reach(shape, point, form.is_bridge));
        let region = shape.is_plane().then(|| Square::new(shape, TileId::root(shape.faces().start)));
        let mut start = first;
        while start + 1 < self.stations.len() {
            let (run, from_m) = (&self.stations[start + 1..], self.stations[start].along_m);
            let fitting = run.iter().take(PIECE_SEGMENTS).take_while(|next| next.along_m - from_m <= PIECE_M).count();
            let piece = Piece { line, first: start, last: start + fitting.max(1), has_pavement: false };
            if region.as_ref().is_none_or(|region| self.crosses(&piece, region, 0.0)) {
                self.pieces.push(piece);
            }
            start = piece.last;
        }
        if self.pieces.len() == pieces {
            self.stations.truncate(first);
            return false;
        }
        self.lines.push(Line { feature, form: *form, stations: first..=start, viaduct: None, colour: None });
        true
    }

    /// Carries the last line on to `to`, in steps that stay near the surface.
    fn reach(&mut self, shape: &Shape, to: DVec3, is_bridge: bool) {
        let Some(&Station { point: from, .. }) = self.stations.last() else { return };
        let length_m = from.distance(to);
        let spans = if is_bridge { (length_m / SPAN_M).min(SPANS) } else { 1.0 };
        let steps = spans.max(16.0 * length_m * shape.curvature_per_m()).ceil();
        for step in 1..=steps as usize {
            let point = foot_at(shape, from.lerp(to, step as f64 / steps)).point;
            let last = self.stations[self.stations.len() - 1];
            let step_m = last.point.distance(point);
            if step_m > 1e-3 {
                self.stations.push(Station { point, along_m: last.along_m + step_m });
            }
        }
    }

    pub fn sort(&mut self, shape: &Shape, cancel: &Cancel) -> Result<()> {
        self.junctions = junction::find(shape, self);
        cancel.check()?;
        let stations = &self.stations;
        viaduct::join(&mut self.lines, stations);
        // A long piece would swell the boxes of the short ones beside it.
        self.pieces.sort_by_cached_key(|piece| {
            let [first, last] = [stations[piece.first], stations[piece.last]];
            (((last.along_m - first.along_m) as u64 | 64).ilog2() / 2, key_at(shape, first.point))
        });
        let bounds: Vec<Bounds> = self.pieces.iter().map(|piece| self.bounds(shape, piece)).collect();
        self.boxes = Boxes::new(&bounds, |bounds| *bounds);
        self.stations.shrink_to_fit();
        self.lines.shrink_to_fit();
        self.pieces.shrink_to_fit();
        self.colour(&bounds, cancel)
    }

    fn colour(&mut self, bounds: &[Bounds], cancel: &Cancel) -> Result<()> {
        let mut by_line: Vec<usize> = (0..self.pieces.len()).collect();
        by_line.sort_by_key(|&piece| self.pieces[piece].line);
        for (line, own) in by_line.chunk_by(|&a, &b| self.pieces[a].line == self.pieces[b].line).enumerate() {
            cancel.check()?;
            let (class, mut taken) = (self.lines[line].form.class, 0_u32);
            for own in own.iter().map(|&piece| &bounds[piece]) {
                let mut left = NEIGHBOURS;
                let visit = |piece: usize| {
                    let other = &self.lines[self.pieces[piece].line as usize];
                    if other.form.class == class && own.meets(&bounds[piece]) {
                        taken |= other.colour.map_or(0, |colour| 1 << colour);
                    }
                    left -= 1;
                    if left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                };
                self.boxes.search(|bounds| own.meets(bounds), visit);
            }
            let free = Some(taken.trailing_ones()).filter(|free| *free < COLOURS);
            self.lines[line].colour = Some(free.unwrap_or(line as u32 % COLOURS) as u8);
        }
        Ok(())
    }

    pub fn line_of(&self, piece: &Piece) -> &Line {
        &self.lines[piece.line as usize]
    }

    pub fn length_m(&self, line: &Line) -> f64 {
        self.stations[*line.stations.end()].along_m
    }

    fn segments(&self, piece: &Piece) -> impl Iterator<Item = [DVec3; 2]> {
        self.stations[piece.first..=piece.last].windows(2).map(|ends| [ends[0].point, ends[1].point])
    }

    fn bounds(&self, shape: &Shape, piece: &Piece) -> Bounds {
        let length_m = self.stations[piece.last].along_m - self.stations[piece.first].along_m;
        let radius_m = self.line_of(piece).reach_m() + shape.sag_m(length_m);
        let balls = self.stations[piece.first..=piece.last].iter().map(|at| Ball { centre: at.point, radius_m });
        balls.map(Bounds::of_ball).fold(Bounds::EMPTY, Bounds::with)
    }

    pub fn crosses(&self, piece: &Piece, square: &Square, margin_m: f64) -> bool {
        self.segments(piece).any(|[from, to]| square.span_of(from, to, margin_m).is_some())
    }

    /// From a foot to a piece's surface, if that is at most `reach_m`.
    pub fn distance_m(&self, piece: &Piece, foot: &Foot, reach_m: f64) -> Option<f64> {
        // A chord runs under the surface, so only the level part of the way counts.
        let level = |ends| offset_from(ends, foot.point).reject_from_normalized(foot.up).length_squared();
        let from_centre_m = self.segments(piece).map(level).fold(f64::INFINITY, f64::min).sqrt();
        Some((from_centre_m - self.line_of(piece).half_width_m()).max(0.0)).filter(|distance_m| *distance_m <= reach_m)
    }

    pub fn bytes(&self) -> usize {
        let lists = size_of_val(&*self.lines) + size_of_val(&*self.pieces) + size_of_val(&*self.stations);
        lists + size_of_val(&*self.junctions) + self.boxes.bytes()
    }
}
