//! Turns the ways downhill into rivers: their flow, levels, widths and the room for their tributaries.

use super::Climate;
use super::basins::{Basins, Ground, NONE, grown};
use super::course::Course;
use super::mesh::Mesh;
use super::survey::Site;
use glam::{DVec3, Vec3};

/// The least flow that makes a river, in nodes of rain forest.
const LEAST_FLOW: f32 = 0.55;
/// A river's width over the root of the wet area that it drains.
const WIDTH_RATIO: f64 = 1.1e-3;
/// The share of the land's rise that a river keeps where it cuts its way out of a hollow.
const LEAST_RISE: f32 = 0.1;
/// The lengths to try for a tributary, in node spacings.
const TRIBUTARY_LENGTHS: [f64; 3] = [0.62, 0.42, 0.26];

/// A river from one node to the next. Pairs hold the upstream end, then the downstream one.
pub struct Reach {
    pub nodes: [u32; 2],
    /// Where it ends: at its second node, or on another reach nearby.
    pub end: DVec3,
    /// The reach that it flows into, unless it ends in standing water.
    pub into: u32,
    pub is_side_river: bool,
    /// A bit for each eighth at which a side river joins.
    joined: u8,
    pub headings: [Vec3; 2],
    pub levels_m: [f32; 2],
    pub widths_m: [f32; 2],
    /// The part of the length over which the level falls. It is flat beside standing water.
    pub falls: [f32; 2],
    /// How far the land round about stands above the river.
    pub headroom_m: f32,
    /// In node spacings, at each inner quarter. They are 0 where there is no room.
    pub tributaries: [f32; 3],
}

#[derive(Clone, Copy)]
pub struct Mouth {
    pub node: usize,
    /// Where along the node's reach the land goes under.
    pub along: f32,
    pub drained_nodes: u32,
}

pub struct Network {
    pub reaches: Vec<Reach>,
    pub reach_of: Vec<u32>,
    /// That of the river with the greatest flow.
    pub largest: Option<Mouth>,
}

impl Network {
    pub fn trace(mesh: &Mesh, climate: Climate, land: &[Site], points: &[DVec3], basins: &Basins) -> Self {
        let Basins { ground, down, order, .. } = basins;
        let (mut flow, mut drained) = (vec![0.0f32; land.len()], vec![0u32; land.len()]);
        let (mut main_source, mut levels_m) = (vec![NONE; land.len()], basins.filled_m.clone());
        let floors_m = floors_m(mesh, basins);
        let mut has_reach = vec![false; land.len()];
        for node in order.iter().rev().map(|&node| node as usize) {
            if !matches!(ground[node], Ground::Coast | Ground::Sea) {
                flow[node] += climate.rain * land[node].moisture * (0.3 + 0.7 * land[node].moisture);
                drained[node] += 1;
            }
            levels_m[node] = levels_m[node].min(basins.bottom_m[node]).max(floors_m[node]);
            if down[node] == NONE {
                continue;
            }
            let next = down[node] as usize;
            if ground[node] == Ground::Lake {
                flow[node] = flow[node].max(LEAST_FLOW);
            }
            flow[next] += flow[node];
            drained[next] += drained[node];
            if flow[node] >= LEAST_FLOW {
                levels_m[next] = levels_m[next].min(levels_m[node]);
                if main_source[next] == NONE || flow[main_source[next] as usize] < flow[node] {
                    main_source[next] = node as u32;
                }
                has_reach[node] = ground[node] != Ground::Lake || ground[next] != Ground::Lake;
            }
        }
        let flowing: Vec<usize> = (0..land.len()).filter(|&node| has_reach[node]).collect();

        let or_self = |other: u32, node: usize| if other == NONE { node } else { other as usize };
        let heading = |from: usize, to: usize| (points[to] - points[from]).normalize_or_zero();
        let through = |node: usize| {
            (heading(or_self(main_source[node], node), node) + heading(node, or_self(down[node], node)))
                .normalize_or_zero()
        };
        let width_m = |node: usize| (WIDTH_RATIO * mesh.spacing_m) as f32 * flow[node].sqrt();
        let mut network =
            Self { reaches: Vec::with_capacity(flowing.len()), reach_of: vec![NONE; land.len()], largest: None };
        for &node in &flowing {
            let next = down[node] as usize;
            let is_main = main_source[next] == node as u32 && !matches!(ground[next], Ground::Sea | Ground::Lake);
            let arrival = if is_main { through(next) } else { heading(node, next) };
            network.reach_of[node] = network.reaches.len() as u32;
            network.reaches.push(Reach {
                nodes: [node as u32, next as u32],
                end: points[next],
                into: NONE,
                is_side_river: false,
                joined: 0,
                headings: [through(node).as_vec3(), arrival.as_vec3()],
                levels_m: [levels_m[node], levels_m[next]],
                widths_m: [
                    width_m(node) * if main_source[node] == NONE && ground[node] != Ground::Lake { 0.3 } else { 1.0 },
                    width_m(if is_main { next } else { node }),
                ],
                falls: match (ground[node], ground[next]) {
                    (_, Ground::Lake) => [0.0, 0.5],
                    (_, Ground::Sea) => [0.0, 0.625],
                    (_, Ground::Coast) => [0.0, 0.875],
                    (Ground::Shore, Ground::Land) => [0.5, 1.0],
                    _ => [0.0, 1.0],
                },
                headroom_m: (land[node].height_m - levels_m[node])
                    .min(land[next].height_m - levels_m[next])
                    .clamp(0.0, 2.0 * land[node].headroom_m),
                tributaries: [0.0; 3],
            });
        }
        let is_afloat = |node: usize| {
            ground[node] != Ground::Lake
                && land[node].height_m < climate.sea_level_m
                && levels_m[node] <= climate.sea_level_m
        };
        let is_last = |next: usize| is_afloat(next) || down[next] == NONE;
        let mouths = flowing.iter().filter(|&&node| !is_afloat(node) && is_last(down[node] as usize));
        network.largest = mouths.max_by(|&&a, &&b| flow[a].total_cmp(&flow[b])).map(|&node| {
            let [high_m, low_m] = [node, down[node] as usize].map(|node| land[node].height_m - climate.sea_level_m);
            let along = if low_m < 0.0 { (high_m / (high_m - low_m)).clamp(0.0, 1.0) } else { 0.5 };
            Mouth { node, along, drained_nodes: drained[node] }
        });
        for node in order.iter().map(|&node| node as usize) {
            if network.reach_of[node] != NONE {
                network.join(mesh, points, ground, node, main_source[down[node] as usize] as usize);
            }
        }
        network.add_tributaries(mesh, climate, land, points, ground);
        network
    }

    /// Leads a side river to the nearest eighth of the main one, so that several do not meet in a star.
    /// The reaches downstream must be joined already.
    fn join(&mut self, mesh: &Mesh, points: &[DVec3], ground: &[Ground], node: usize, main_source: usize) {
        let index = self.reach_of[node] as usize;
        let next = self.reaches[index].nodes[1] as usize;
        if matches!(ground[next], Ground::Sea | Ground::Lake) {
            return;
        }
        let (above, below) = (self.reach_of[main_source], self.reach_of[next]);
        self.reaches[index].into = below;
        if node == main_source || ground[node] == Ground::Lake {
            return;
        }
        let (source, source_m) = (points[node], self.reaches[index].levels_m[0]);
        let mut nearest = (f64::MAX, below, 0);
        for (main, eighth) in [(above, 5), (above, 7), (below, 1), (below, 3)] {
            let reach = &self.reaches[main as usize];
            let (from, along) = (points[reach.nodes[0] as usize], eighth as f32 / 8.0);
            // Two rivers that share a junction would braid on the way to it.
            let crowding = if reach.joined >> eighth & 1 == 1 { 1e3 } else { 1.0 };
            let distance_m2 = crowding * source.distance_squared(from + (reach.end - from) * f64::from(along));
            let is_on_land = reach.nodes.iter().all(|&node| ground[node as usize] != Ground::Lake);
            let is_lower = main == below || Course::of_reach(mesh, points, reach).level_m(along) <= source_m;
            if distance_m2 < nearest.0 && is_on_land && is_lower {
                nearest = (distance_m2, main, eighth);
            }
        }
        self.reaches[nearest.1 as usize].joined |= 1 << nearest.2;
        let main = Course::of_reach(mesh, points, &self.reaches[nearest.1 as usize]);
        let (junction, reach) = (main.eighth(&mesh.space, nearest.2), &mut self.reaches[index]);
        (reach.end, reach.into, reach.is_side_river) = (junction.point, nearest.1, true);
        reach.levels_m[1] = main.level_m(junction.along);
        reach.widths_m = reach.widths_m.map(|width_m| width_m.min(main.widths_m[1]));
        reach.headings[1] = junction.arrival_from(source).as_vec3();
    }

    /// A tributary is as long as it can be while its source is nearest to its own river.
    fn add_tributaries(&mut self, mesh: &Mesh, climate: Climate, land: &[Site], points: &[DVec3], ground: &[Ground]) {
        let (mut others, mut seen_by) = (Vec::new(), vec![usize::MAX; self.reaches.len()]);
        for index in 0..self.reaches.len() {
            let nodes = self.reaches[index].nodes.map(|node| node as usize);
            if nodes.iter().any(|&node| ground[node] != Ground::Land) {
                continue;
            }
            others.clear();
            let mut is_by_water = false;
            for node in nodes {
                mesh.each_around(node, |other| {
                    is_by_water |= ground[other] == Ground::Sea;
                    let reach = self.reach_of[other];
                    if reach != NONE
                        && other != nodes[0]
                        && std::mem::replace(&mut seen_by[reach as usize], index) != index
                    {
                        others.push([points[other], self.reaches[reach as usize].end]);
                    }
                });
            }
            let (ends, mut dice) = ([points[nodes[0]], self.reaches[index].end], mesh.dice(nodes[0], 2));
            let odds = f64::from(1.8 * climate.rain * land[nodes[0]].moisture);
            for quarter in 0..3 {
                let (junction, outwards) = tributary_line(mesh, nodes[0], ends, quarter);
                let has_room = |&length: &f64| {
                    let source = junction + outwards * length;
                    let own_m2 = squared_distance(source, ends);
                    others.iter().all(|&other| squared_distance(source, other) > 1.3 * own_m2)
                };
                if dice.signed().abs() < odds {
                    let mut lengths = TRIBUTARY_LENGTHS.into_iter().skip(2 * usize::from(is_by_water));
                    self.reaches[index].tributaries[quarter] = lengths.find(has_room).unwrap_or(0.0) as f32;
                }
            }
        }
    }
}

/// The lowest level that a river may cut down to at each node: never under the water that it runs to,
/// nor under a lake beside it.
fn floors_m(mesh: &Mesh, basins: &Basins) -> Vec<f32> {
    let mut floors_m = vec![f32::MIN; basins.down.len()];
    for lake in basins.pools.iter().filter(|pool| pool.depth_m > 0.0) {
        grown(mesh, &lake.nodes).into_iter().for_each(|node| floors_m[node as usize] = lake.rim_m);
    }
    for node in basins.order.iter().map(|&node| node as usize) {
        let filled_m = basins.filled_m[node];
        floors_m[node] = match basins.down[node] {
            NONE => filled_m,
            next => {
                let rise_m = LEAST_RISE * (filled_m - basins.filled_m[next as usize]);
                (floors_m[next as usize] + rise_m).max(floors_m[node]).min(filled_m)
            }
        };
    }
    floors_m
}

/// An inner quarter of the chord of the reach from `node`, and one node spacing up its tributary.
#[inline]
pub fn tributary_line(mesh: &Mesh, node: usize, [from, to]: [DVec3; 2], quarter: usize) -> (DVec3, DVec3) {
    let junction = from + (to - from) * (0.25 * (quarter + 1) as f64);
    let along = (to - from).normalize_or_zero();
    let side = if (mesh.dice(node, 3).bits() as usize ^ quarter) & 1 == 0 { 1.0 } else { -1.0 };
    // The two that share a side splay apart.
    let upstream = [0.75, 0.5, 0.2][quarter] + 0.2 * mesh.dice(node, 4 + quarter as u64).signed();
    let outwards = mesh.space.left(junction, along) * (side * (1.0 - 0.6 * upstream * upstream));
    (junction, (outwards - along * upstream) * mesh.spacing_m)
}

#[inline]
pub fn squared_distance(point: DVec3, [from, to]: [DVec3; 2]) -> f64 {
    let (along, offset) = (to - from, point - from);
    let share = (offset.dot(along) / (along.length_squared() + 1e-30)).clamp(0.0, 1.0);
    (offset - along * share).length_squared()
}
