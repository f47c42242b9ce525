//! Turns the ways downhill into rivers: their flow, levels and widths.

use super::Climate;
use super::basins::{Basins, Ground, NONE, grown};
use super::junctions::{Inflows, Joiner};
use super::mesh::Mesh;
use super::survey::Site;
use glam::{DVec3, Vec3};

/// The least flow that makes a river, in nodes of rain forest.
const LEAST_FLOW: f32 = 0.55;
/// A river's width over the root of the wet area that it drains.
const WIDTH_RATIO: f64 = 1.1e-3;
/// The share of the land's rise that a river keeps where it cuts its way out of a hollow.
const LEAST_RISE: f32 = 0.1;

/// A river from one node to the next. Pairs hold the upstream end, then the downstream one.
#[derive(Clone, Copy)]
pub struct Reach {
    pub nodes: [u32; 2],
    /// Where it ends: at its second node, or on another reach nearby.
    pub end: DVec3,
    /// The reach that it flows into, unless it ends in standing water.
    pub into: u32,
    /// Picks another set of bends, where the first would touch a river.
    pub variant: u8,
    pub headings: [Vec3; 2],
    pub levels_m: [f32; 2],
    pub widths_m: [f32; 2],
    /// The part of the length over which the level falls. It is flat beside standing water and junctions.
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
        let (mut has_reach, mut ceilings_m) = (vec![false; land.len()], vec![f32::MAX; land.len()]);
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
            if matches!(ground[node], Ground::Lake | Ground::Coast) {
                ceilings_m[node] = ceilings_m[node].min(levels_m[node]);
            }
            ceilings_m[next] = ceilings_m[next].min(ceilings_m[node]);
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
                variant: 0,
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
        let joiner = Joiner {
            mesh,
            points,
            ground,
            main_source: &main_source,
            ceilings_m: &ceilings_m,
            inflows: Inflows::of(&network),
        };
        let mut doubtful = joiner.part_main_rivers(&mut network);
        joiner.join_side_rivers(&mut network, order, &mut doubtful);
        joiner.drop_crowded_sources(&mut network);
        joiner.part_or_drop(&mut network, doubtful, down, order);
        network
    }

    /// Nothing may flow into a reach that is dropped.
    pub fn remove(&mut self, is_dropped: &[bool]) {
        let mut count = 0;
        let moved: Vec<u32> = is_dropped
            .iter()
            .map(|&is_dropped| {
                count += u32::from(!is_dropped);
                if is_dropped { NONE } else { count - 1 }
            })
            .collect();
        self.reaches.retain(|reach| !is_dropped[self.reach_of[reach.nodes[0] as usize] as usize]);
        for index in self.reach_of.iter_mut().chain(self.reaches.iter_mut().map(|reach| &mut reach.into)) {
            *index = moved.get(*index as usize).copied().unwrap_or(NONE);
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
