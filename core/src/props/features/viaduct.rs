//! Joins bridges that meet end to end, as the ways of a viaduct do, so that they share one deck.
//! A bridge that ends part of the way along such a run branches from its deck.

use super::network::{Line, Station};
use glam::DVec3;
use rustc_hash::FxHashMap;

/// A branch of a branch is followed this far, because bridges may rest on each other in a circle.
pub const MAX_BRANCHING: u32 = 4;

/// A line's share of a run of bridges.
#[derive(Clone, Copy)]
pub struct Viaduct {
    /// The start, middle and end of the whole run.
    pub points: [DVec3; 3],
    /// How far along the run its middle point and its end are.
    pub middle_m: f64,
    pub length_m: f64,
    /// How far along the run the line starts, and 1 or -1 for the way that it goes.
    pub start_m: f64,
    pub direction: f64,
    /// For each end of the run that is on another run, that one's line and the distance along it.
    pub trunks: [Option<(usize, f64)>; 2],
    /// How far from any of the run the ground can matter to it.
    pub reach_m: f64,
}

/// A line, and 0 for its first end or 1 for its last.
type End = (usize, usize);

/// Where more than two bridges meet, the two most important join, and the rest branch from them.
pub fn join(lines: &mut [Line], stations: &[Station]) {
    let station =
        |lines: &[Line], (line, end): End| stations[*[lines[line].stations.start(), lines[line].stations.end()][end]];
    let mut bridges: Vec<usize> = (0..lines.len()).filter(|&line| lines[line].form.is_bridge).collect();
    bridges.sort_by(|&a, &b| lines[b].importance_m().total_cmp(&lines[a].importance_m()));
    let centimetres = |point: DVec3| (point * 100.0).round().as_i64vec3().to_array();
    // The bridge that runs through each place, and how far along it that is.
    let mut passing = FxHashMap::default();
    for &line in bridges.iter().rev() {
        let inner = &stations[lines[line].stations.start() + 1..*lines[line].stations.end()];
        passing.extend(inner.iter().map(|at| (centimetres(at.point), (line, at.along_m))));
    }
    let (mut loose, mut joined) = (FxHashMap::default(), FxHashMap::<End, End>::default());
    for end in bridges.iter().flat_map(|&line| [(line, 0), (line, 1)]) {
        let at = station(lines, end);
        match loose.insert(centimetres(at.point), end) {
            Some(other) if !passing.contains_key(&centimetres(at.point)) => {
                joined.extend([(end, other), (other, end)]);
                passing.insert(centimetres(at.point), (end.0, at.along_m));
            }
            _ => {}
        }
    }
    let onward = |&(line, end): &End| joined.get(&(line, 1 - end)).copied();
    // Runs start from their free ends, and what is left after that is rings.
    let free = bridges.iter().flat_map(|&line| [(line, 0), (line, 1)]).filter(|end| !joined.contains_key(end));
    for first in free.chain(bridges.iter().map(|&line| (line, 0))) {
        if lines[first.0].viaduct.is_some() {
            continue;
        }
        let run: Vec<End> =
            std::iter::successors(Some(first), |end| onward(end).filter(|next| *next != first)).collect();
        let lengths_m: Vec<f64> = run.iter().map(|&(line, _)| station(lines, (line, 1)).along_m).collect();
        let (length_m, (last, entered)) = (lengths_m.iter().sum::<f64>(), run[run.len() - 1]);
        let points = [first, first, (last, 1 - entered)].map(|end| station(lines, end).point);
        let is_other = |&(trunk, _): &(usize, f64)| run.iter().all(|&(line, _)| line != trunk);
        let trunks = [points[0], points[2]].map(|end| passing.get(&centimetres(end)).copied().filter(is_other));
        let mut whole =
            Viaduct { points, middle_m: 0.0, length_m, start_m: 0.0, direction: 1.0, trunks, reach_m: length_m };
        let (mut before_m, mut shares) = (0.0, Vec::new());
        for (&(line, entered), own_m) in run.iter().zip(lengths_m) {
            let (start_m, direction) = [(before_m, 1.0), (before_m + own_m, -1.0)][entered];
            for Station { point, along_m } in &stations[lines[line].stations.clone()] {
                let at_m = start_m + direction * along_m;
                if (at_m - length_m / 2.0).abs() < (whole.middle_m - length_m / 2.0).abs() {
                    (whole.points[1], whole.middle_m) = (*point, at_m);
                }
            }
            shares.push((line, start_m, direction));
            before_m += own_m;
        }
        for (line, start_m, direction) in shares {
            lines[line].viaduct = Some(Box::new(Viaduct { start_m, direction, ..whole }));
        }
    }
    for &line in (0..MAX_BRANCHING).flat_map(|_| &bridges) {
        let trunks = lines[line].viaduct.iter().flat_map(|viaduct| viaduct.trunks).flatten();
        let beyond_m = trunks.map(|(trunk, _)| lines[trunk].deck_reach_m()).fold(0.0, f64::max);
        lines[line].viaduct.iter_mut().for_each(|viaduct| viaduct.reach_m = viaduct.length_m + beyond_m);
    }
}
