//! Where side rivers and tributaries meet the river that they feed, chosen so that they do not cross.

use super::Climate;
use super::basins::{Ground, NONE};
use super::course::{Course, squared_distance};
use super::mesh::Mesh;
use super::network::Network;
use super::survey::Site;
use glam::DVec3;
use rustc_hash::FxHashMap;

/// The lengths to try for a tributary, in node spacings.
const TRIBUTARY_LENGTHS: [f32; 3] = [0.6, 0.4, 0.24];
/// A tributary's source is at least this many times farther from other rivers than from its own.
const CLEARANCE: f64 = 1.3;
/// In node spacings: how far a river's source keeps from other rivers.
const SOURCE_ROOM: f64 = 0.24;

pub struct Joiner<'a> {
    pub mesh: &'a Mesh,
    pub points: &'a [DVec3],
    pub ground: &'a [Ground],
    /// By node: the neighbour that sends it the most water.
    pub main_source: &'a [u32],
    /// By node: how high its river may be raised, which is no higher than standing water upstream.
    pub ceilings_m: &'a [f32],
}

impl Joiner<'_> {
    /// Leads each side river to the nearest odd eighth of the main one, so that several do not meet in a
    /// star. `order` runs upstream.
    pub fn join_side_rivers(&self, network: &mut Network, order: &[u32]) {
        let mut taken = FxHashMap::default();
        for &node in order {
            let (node, index) = (node as usize, network.reach_of[node as usize]);
            let Some(reach) = network.reaches.get_mut(index as usize) else { continue };
            let next = reach.nodes[1] as usize;
            if matches!(self.ground[next], Ground::Sea | Ground::Lake) {
                continue;
            }
            reach.into = network.reach_of[next];
            if self.main_source[next] as usize != node && self.ground[node] != Ground::Lake {
                self.join(network, index, &mut taken);
            }
            // Joining may have raised this reach, and so the main river above it.
            let level_m = network.reaches[index as usize].levels_m[0];
            if let Some(above) = network
                .reach_of
                .get(self.main_source[node] as usize)
                .and_then(|&above| network.reaches.get_mut(above as usize))
            {
                above.levels_m = above.levels_m.map(|own_m| own_m.max(level_m));
            }
        }
    }

    /// `taken` holds the side river at each reach, eighth and bank.
    fn join(&self, network: &mut Network, index: u32, taken: &mut FxHashMap<(u32, usize, bool), u32>) {
        let own = &network.reaches[index as usize];
        let (node, next) = (own.nodes[0] as usize, own.nodes[1] as usize);
        let (source, width_m) = (self.points[node], own.widths_m[1]);
        let course = |reach: u32| Course::of_reach(self.mesh, self.points, &network.reaches[reach as usize]);
        let nearest = |reaches: &[u32], is_free: &dyn Fn(u32, usize) -> bool| {
            let mut nearest = (f64::MAX, None);
            for &reach in reaches {
                let (main, [from, to]) = (course(reach), network.reaches[reach as usize].nodes);
                if self.ground[from as usize] == Ground::Lake || self.ground[to as usize] == Ground::Lake {
                    continue;
                }
                for eighth in [1, 3, 5, 7] {
                    let along = eighth as f32 / 8.0;
                    let distance_m2 =
                        source.distance_squared(main.ends[0].point.lerp(main.ends[1].point, along.into()));
                    if distance_m2 < nearest.0 && main.level_m(along) <= self.ceilings_m[node] && is_free(reach, eighth)
                    {
                        nearest = (distance_m2, Some((reach, eighth)));
                    }
                }
            }
            nearest.1
        };
        let slot = |reach: u32, eighth: usize| {
            let reach_ends = &network.reaches[reach as usize];
            let from = self.points[reach_ends.nodes[0] as usize];
            (reach, eighth, self.mesh.space.left(from, reach_ends.end - from).dot(source - from) > 0.0)
        };
        let is_free = |reach, eighth| !taken.contains_key(&slot(reach, eighth));
        let mains = [network.reach_of[self.main_source[next] as usize], network.reach_of[next]];
        let found = nearest(&mains, &|_, _| true).and_then(|(reach, eighth)| match taken.get(&slot(reach, eighth)) {
            None => Some((reach, eighth)),
            // Two rivers that make for one junction meet on the way.
            Some(&rival) if network.reaches[rival as usize].widths_m[1] >= width_m => nearest(&[rival], &is_free),
            Some(_) => nearest(&mains, &is_free),
        });
        let (into, eighth) = found.unwrap_or((mains[1], 1));
        taken.insert(slot(into, eighth), index);

        let main = course(into);
        let (junction, own) = (main.eighth(&self.mesh.space, eighth), &mut network.reaches[index as usize]);
        let level_m = main.level_m(junction.along);
        (own.end, own.into) = (junction.point, into);
        let level_by = main.level_by(source.distance(junction.point));
        own.falls = [own.falls[0].min(0.5 * level_by), own.falls[1].min(level_by)];
        own.levels_m = [own.levels_m[0].max(level_m), level_m];
        own.headings[1] = junction.arrival_from(source).as_vec3();
    }

    /// Removes the side rivers that nothing feeds and that run too close to another river.
    pub fn drop_crowded_sources(&self, network: &mut Network) {
        let mut is_fed = vec![false; network.reaches.len()];
        network.reaches.iter().filter(|reach| reach.into != NONE).for_each(|reach| is_fed[reach.into as usize] = true);
        let room_m2 = (SOURCE_ROOM * self.mesh.spacing_m) * (SOURCE_ROOM * self.mesh.spacing_m);
        let mut is_dropped = vec![false; is_fed.len()];
        for (index, reach) in network.reaches.iter().enumerate() {
            let [node, next] = reach.nodes.map(|node| node as usize);
            if is_fed[index] || self.main_source[node] != NONE || reach.end == self.points[next] {
                continue;
            }
            let (source, mut is_crowded) = (self.points[node], false);
            let mut check = |other: usize| {
                let at = network.reach_of[other];
                if at != NONE && other != node && !is_dropped[at as usize] {
                    let line = [self.points[other], network.reaches[at as usize].end];
                    let is_near =
                        |along: f64| squared_distance(source.lerp(reach.end, along), line) < room_m2 * (1.0 - along);
                    is_crowded |= is_near(0.0) || is_near(0.35) || at != reach.into && is_near(0.7);
                }
            };
            self.mesh.each_around(node, &mut check);
            self.mesh.each_around(next, &mut check);
            is_dropped[index] = is_crowded;
        }
        network.remove(&is_dropped);
    }

    /// A tributary is as long as it can be while it stays nearest to its own river.
    pub fn add_tributaries(&self, network: &mut Network, climate: Climate, land: &[Site]) {
        let Self { mesh, points, ground, .. } = *self;
        let (mut others, mut seen_by) = (Vec::new(), vec![usize::MAX; network.reaches.len()]);
        for index in 0..network.reaches.len() {
            let reach = &network.reaches[index];
            let (nodes, course) = (reach.nodes.map(|node| node as usize), Course::of_reach(mesh, points, reach));
            if nodes.iter().any(|&node| ground[node] != Ground::Land) || course.length_m < 0.45 * mesh.spacing_m {
                continue;
            }
            others.clear();
            let mut is_by_sea = false;
            for node in nodes {
                mesh.each_around(node, |other| {
                    is_by_sea |= ground[other] == Ground::Sea;
                    let reach = network.reach_of[other];
                    if reach != NONE
                        && other != nodes[0]
                        && std::mem::replace(&mut seen_by[reach as usize], index) != index
                    {
                        others.push([points[other], network.reaches[reach as usize].end]);
                    }
                });
            }
            let (knots, mut dice) = (course.quarters(&mesh.space), mesh.dice(nodes[0], 2));
            let odds = f64::from(1.8 * climate.rain * land[nodes[0]].moisture);
            for (quarter, junction) in knots[1..4].iter().enumerate().filter(|_| dice.signed().abs() < odds) {
                let outwards = course.tributary_line(mesh, junction, quarter);
                let has_room = |&length: &f32| {
                    let source = junction.point + outwards * f64::from(length);
                    let (middle, length_m) = ((source + junction.point) * 0.5, f64::from(length) * mesh.spacing_m);
                    let own_m2 = knots
                        .windows(2)
                        .map(|pair| squared_distance(source, [pair[0].point, pair[1].point]))
                        .fold(f64::MAX, f64::min);
                    let is_clear = |&other: &[DVec3; 2]| {
                        squared_distance(source, other) > CLEARANCE * CLEARANCE * own_m2
                            && squared_distance(middle, other) > 0.4 * own_m2
                    };
                    own_m2 > 0.4 * length_m * length_m && others.iter().all(is_clear)
                };
                let length = TRIBUTARY_LENGTHS.into_iter().skip(2 * usize::from(is_by_sea)).find(has_room);
                network.reaches[index].tributaries[quarter] = length.unwrap_or(0.0);
            }
        }
    }
}
