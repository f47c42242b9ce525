//! Where water stands, and the way from every node to it.
//!
//! The flood is a priority flood (Barnes, Lehman and Mulla) keyed on each node's own height, so that
//! a path crosses a hollow along its bottom rather than in a straight line.

use super::Climate;
use super::mesh::Mesh;
use super::survey::Site;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub const NONE: u32 = u32::MAX;

/// Low ground with this share of all nodes is a sea, wherever it lies.
const SEA_SHARE: f64 = 4e-4;
const LARGEST_LAKE_NODES: usize = 160;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ground {
    Land,
    /// Land next to a lake.
    Shore,
    Lake,
    /// Valleys here are drowned, but hills may stand clear.
    Coast,
    Sea,
    Dry,
}

/// A lake, or a dry basin: a rim that keeps one level of water in, or the sea's out.
pub struct Pool {
    pub nodes: Vec<u32>,
    pub rim_m: f32,
    /// Under the ground in a dry basin.
    pub surface_m: f32,
    /// How far the middle is sunk. It is 0 in a dry basin.
    pub depth_m: f32,
    /// The node that a lake spills over.
    pub spill: u32,
    pub deepest: u32,
}

pub struct Basins {
    pub ground: Vec<Ground>,
    /// The height of valley bottoms.
    pub bottom_m: Vec<f32>,
    /// The level that water must reach at a node to flow away.
    pub filled_m: Vec<f32>,
    pub down: Vec<u32>,
    /// The nodes that drain, each after the one that it drains to.
    pub order: Vec<u32>,
    pub pools: Vec<Pool>,
}

impl Basins {
    pub fn find(mesh: &Mesh, climate: Climate, land: &[Site]) -> Self {
        let bottom_m: Vec<f32> = land.iter().map(|land| land.height_m - land.headroom_m).collect();
        let mut basins = Self {
            ground: vec![Ground::Land; land.len()],
            filled_m: bottom_m.iter().map(|bottom_m| bottom_m.max(climate.sea_level_m)).collect(),
            bottom_m,
            down: vec![NONE; land.len()],
            order: Vec::new(),
            pools: Vec::new(),
        };
        let has_sea = basins.find_seas(mesh, climate.sea_level_m, land);
        if climate.rain > 0.0 {
            if !has_sea {
                basins.add_closed_lake(mesh, land);
            }
            basins.flood(mesh);
            basins.find_lakes(mesh, climate, land);
        }
        basins
    }

    /// The connected stretches of ground below the sea's level, largest first.
    fn lowlands(&self, mesh: &Mesh, sea_level_m: f32) -> Vec<Vec<u32>> {
        let is_low = |node: usize| self.bottom_m[node] < sea_level_m && mesh.has(node);
        let mut is_left: Vec<bool> = (0..self.bottom_m.len()).map(is_low).collect();
        let mut lowlands = Vec::new();
        for start in 0..is_left.len() {
            if !std::mem::take(&mut is_left[start]) {
                continue;
            }
            let (mut nodes, mut done) = (vec![start as u32], 0);
            while let Some(&node) = nodes.get(done) {
                done += 1;
                mesh.each_around(node as usize, |next| {
                    if std::mem::take(&mut is_left[next]) {
                        nodes.push(next as u32);
                    }
                });
            }
            lowlands.push(nodes);
        }
        lowlands.sort_by_key(|nodes| Reverse(nodes.len()));
        lowlands
    }

    fn find_seas(&mut self, mesh: &Mesh, sea_level_m: f32, land: &[Site]) -> bool {
        let mut has_sea = false;
        for nodes in self.lowlands(mesh, sea_level_m) {
            let crest_m = |node: u32| land[node as usize].height_m + land[node as usize].headroom_m;
            let deepest = nodes.iter().copied().min_by(|&a, &b| crest_m(a).total_cmp(&crest_m(b))).unwrap_or(0);
            if has_sea && (nodes.len() as f64) < SEA_SHARE * land.len() as f64 {
                // Nearer to the sea than this, a strait too narrow for the nodes may join the two.
                let covered = grown(mesh, &nodes);
                if self.is_inland(mesh, &covered) {
                    let floors_m = covered
                        .iter()
                        .map(|&node| land[node as usize])
                        .map(|site| site.height_m - 20.0 * site.headroom_m);
                    let surface_m = floors_m.fold(sea_level_m, f32::min) - 1000.0 * mesh.height_scale();
                    nodes.iter().for_each(|&node| self.ground[node as usize] = Ground::Dry);
                    let rim_m = sea_level_m;
                    self.pools.push(Pool { nodes: covered, rim_m, surface_m, depth_m: 0.0, spill: NONE, deepest });
                    continue;
                }
            }
            if land[deepest as usize].height_m < sea_level_m {
                has_sea = true;
                for node in nodes {
                    let is_open = node == deepest || crest_m(node) < sea_level_m;
                    self.ground[node as usize] = if is_open { Ground::Sea } else { Ground::Coast };
                }
            }
        }
        has_sea
    }

    /// Whether no sea or lake lies within two steps.
    fn is_inland(&self, mesh: &Mesh, nodes: &[u32]) -> bool {
        let is_dry = |&node: &u32| matches!(self.ground[node as usize], Ground::Land | Ground::Shore | Ground::Dry);
        grown(mesh, &grown(mesh, nodes)).iter().all(is_dry)
    }

    /// With no sea, rivers end at the lowest place.
    fn add_closed_lake(&mut self, mesh: &Mesh, land: &[Site]) {
        let nodes = (0..land.len()).filter(|&node| mesh.has(node));
        if let Some(lowest) = nodes.min_by(|&a, &b| self.bottom_m[a].total_cmp(&self.bottom_m[b])) {
            self.add_lake(mesh, land, vec![lowest as u32], self.filled_m[lowest], NONE);
        }
    }

    fn flood(&mut self, mesh: &Mesh) {
        let entry = |bottom_m: f32, node: usize| {
            let bits = bottom_m.to_bits();
            Reverse(u64::from(if bits >> 31 == 0 { bits | 1 << 31 } else { !bits }) << 32 | node as u64)
        };
        let is_end = |ground: Ground| matches!(ground, Ground::Sea | Ground::Lake);
        let mut is_open: Vec<bool> =
            self.ground.iter().map(|&ground| !is_end(ground) && ground != Ground::Dry).collect();
        let mut queue = BinaryHeap::new();
        for node in (0..is_open.len()).filter(|&node| is_end(self.ground[node])) {
            let mut is_on_edge = false;
            mesh.each_neighbour(node, |next| is_on_edge |= is_open[next]);
            if is_on_edge {
                queue.push(entry(self.bottom_m[node], node));
            }
        }
        while let Some(Reverse(key)) = queue.pop() {
            let node = key as u32 as usize;
            self.order.push(node as u32);
            mesh.each_neighbour(node, |next| {
                if std::mem::take(&mut is_open[next]) {
                    self.down[next] = node as u32;
                    self.filled_m[next] = self.filled_m[next].max(self.filled_m[node]);
                    queue.push(entry(self.bottom_m[next], next));
                }
            });
        }
    }

    /// Some of the deep hollows in wet country hold lakes. Rivers cut their way out of the rest.
    fn find_lakes(&mut self, mesh: &Mesh, climate: Climate, land: &[Site]) {
        let (mut hollow_of, mut hollows) = (vec![NONE; land.len()], Vec::<Vec<u32>>::new());
        for &node in &self.order {
            let (at, down) = (node as usize, self.down[node as usize]);
            let is_above_sea = self.filled_m[at] > climate.sea_level_m + 5.0 * mesh.height_scale();
            if down != NONE && is_above_sea && self.filled_m[at] > self.bottom_m[at] {
                hollow_of[at] = hollow_of[down as usize];
                if hollow_of[at] == NONE {
                    hollow_of[at] = hollows.len() as u32;
                    hollows.push(Vec::new());
                }
                hollows[hollow_of[at] as usize].push(node);
            }
        }
        hollows.sort_by_key(|nodes| Reverse(nodes.len()));
        for nodes in hollows.into_iter().filter(|nodes| nodes.len() <= LARGEST_LAKE_NODES) {
            let first = nodes[0] as usize;
            let odds = f64::from(climate.rain * land[first].moisture) * (0.2 * (nodes.len() - 1) as f64).min(1.0);
            let level_m = self.filled_m[first];
            let is_clear = |&node: &u32| self.ground[node as usize] == Ground::Land;
            let holds = |&node: &u32| self.filled_m[node as usize] >= level_m;
            if mesh.dice(first, 1).signed().abs() < odds {
                let with_shore = grown(mesh, &nodes);
                if with_shore.iter().all(holds) && grown(mesh, &grown(mesh, &with_shore)).iter().all(is_clear) {
                    self.add_lake(mesh, land, nodes, level_m, self.down[first]);
                }
            }
        }
    }

    fn add_lake(&mut self, mesh: &Mesh, land: &[Site], nodes: Vec<u32>, level_m: f32, spill: u32) {
        grown(mesh, &nodes).into_iter().for_each(|node| self.ground[node as usize] = Ground::Shore);
        nodes.iter().for_each(|&node| self.ground[node as usize] = Ground::Lake);
        let total_m: f32 = nodes.iter().map(|&node| land[node as usize].headroom_m).sum();
        let depth_m = 0.5 * total_m / nodes.len() as f32 + 8.0 * mesh.height_scale();
        let height_m = |node: u32| land[node as usize].height_m;
        let deepest = nodes.iter().copied().min_by(|&a, &b| height_m(a).total_cmp(&height_m(b))).unwrap_or(0);
        self.pools.push(Pool { nodes, rim_m: level_m, surface_m: level_m, depth_m, spill, deepest });
    }
}

/// `nodes` and all round them.
pub fn grown(mesh: &Mesh, nodes: &[u32]) -> Vec<u32> {
    let mut all = nodes.to_vec();
    nodes.iter().for_each(|&node| mesh.each_around(node as usize, |next| all.push(next as u32)));
    all.sort_unstable();
    all.dedup();
    all
}
