//! Where streets meet, so that their markings stop short of each other.

use super::network::{Network, Piece};
use super::square::key_at;
use crate::geo::Shape;
use crate::props::vectors::RoadClass;

/// Larger nodes are too far off to show the gaps.
pub const LARGEST_NODE_M: f64 = 800.0;
/// Markings stop this far before the edge of the widest road there.
const SETBACK_M: f64 = 1.0;

/// One road's share of a point at which three or more arms meet.
#[derive(Clone, Copy)]
pub struct Junction {
    station: usize,
    /// Along the road, each way.
    reach_m: f64,
}

/// In the order of their stations. Drives, tracks and paths break no markings.
pub fn find(shape: &Shape, roads: &Network) -> Vec<Junction> {
    let streets = roads.lines.iter().zip(0_u32..).filter(|(line, _)| line.form.class <= RoadClass::Street);
    let mut places: Vec<(u64, u32, usize)> = streets
        .flat_map(|(line, number)| line.stations.clone().map(move |station| (number, station)))
        .map(|(line, station)| (key_at(shape, roads.stations[station].point), line, station))
        .collect();
    places.sort_unstable();
    let mut junctions = Vec::new();
    for met in places.chunk_by(|a, b| a.0 == b.0) {
        let met = met.iter().map(|&(_, line, station)| (&roads.lines[line as usize], station));
        let arms = met
            .clone()
            .map(|(line, at)| usize::from(at != *line.stations.start()) + usize::from(at != *line.stations.end()));
        if arms.sum::<usize>() >= 3 {
            let reach_m = met.clone().map(|(line, _)| line.half_width_m()).fold(0.0, f64::max) + SETBACK_M;
            junctions.extend(met.map(|(_, station)| Junction { station, reach_m }));
        }
    }
    junctions.sort_unstable_by_key(|junction| junction.station);
    junctions
}

/// The distances along a piece's line between which it has no markings.
#[derive(Default)]
pub struct Gaps(Vec<[f64; 2]>);

impl Gaps {
    pub fn of(roads: &Network, piece: &Piece) -> Self {
        let (all, own) = (&roads.junctions, &roads.line_of(piece).stations);
        let before = |station: usize| all.partition_point(|junction| junction.station < station);
        // The nearest on each side may reach into the piece.
        let near = &all[before(piece.first).saturating_sub(1)..(before(piece.last + 1) + 1).min(all.len())];
        let gap = |at: &Junction| [-at.reach_m, at.reach_m].map(|by_m| roads.stations[at.station].along_m + by_m);
        Self(near.iter().filter(|junction| own.contains(&junction.station)).map(gap).collect())
    }

    pub fn hold(&self, along_m: f64) -> bool {
        self.0.iter().any(|&[from_m, to_m]| (from_m..to_m).contains(&along_m))
    }

    pub fn ends_m(&self) -> impl Iterator<Item = f64> {
        self.0.iter().flatten().copied()
    }
}
