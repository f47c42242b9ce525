//! Where side rivers meet the river that they feed, chosen so that they do not cross.

use super::basins::{Ground, NONE, grown};
use super::contact::{may_touch, touches};
use super::course::{Course, squared_distance};
use super::mesh::Mesh;
use super::network::{Network, Reach};
use crate::field::group::Chosen;
use glam::DVec3;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// In node spacings: how far a river's source keeps from other rivers.
const SOURCE_ROOM: f64 = 0.24;
/// The sets of bends to try for a main river that touches another, and for each junction open to a side river.
const MAIN_VARIANTS: u8 = 24;
const SIDE_VARIANTS: u8 = 6;
/// In node spacings: the farthest that a side river goes to keep clear of others.
const LONGEST_DETOUR: f64 = 2.0;

pub struct Joiner<'a> {
    pub mesh: &'a Mesh,
    pub points: &'a [DVec3],
    pub ground: &'a [Ground],
    /// By node: the neighbour that sends it the most water.
    pub main_source: &'a [u32],
    /// By node: how high its river may be raised, which is no higher than standing water upstream.
    pub ceilings_m: &'a [f32],
    pub inflows: Inflows,
}

/// The reaches that run to each node, as linked lists. Removing reaches spoils them.
pub struct Inflows {
    /// By node.
    first: Vec<u32>,
    /// By reach: the next in its list, and the node that it comes from. One more entry stands for `NONE`.
    links: Vec<[u32; 2]>,
}

impl Inflows {
    pub fn of(network: &Network) -> Self {
        let mut first = vec![NONE; network.reach_of.len()];
        let link = |(index, reach): (u32, &Reach)| {
            [std::mem::replace(&mut first[reach.nodes[1] as usize], index), reach.nodes[0]]
        };
        let links = (0..).zip(&network.reaches).map(link).chain([[NONE; 2]]).collect();
        Self { first, links }
    }
}

impl Joiner<'_> {
    /// Gives other bends to each main river that touches another, or else to that other. Returns the nodes of
    /// those that may still touch.
    pub fn part_main_rivers(&self, network: &mut Network) -> Vec<u32> {
        let (mut doubtful, mut is_laid) = (Vec::new(), vec![false; network.reaches.len()]);
        for index in 0..is_laid.len() {
            let own = network.reaches[index];
            if self.is_side_river(&own) {
                continue;
            }
            // Each pair is looked at once.
            is_laid[index] = true;
            let others = self.neighbours(network, &own, &is_laid);
            if !self.bend_clear(network, index as u32, &others) {
                doubtful.push(own.nodes[0]);
                for other in others {
                    let around = self.neighbours(network, &network.reaches[other as usize], &is_laid);
                    self.bend_clear(network, other, &around);
                }
            }
        }
        doubtful
    }

    /// Whether a reach is clear of `others`, with other bends if need be. No side river may have joined it.
    fn bend_clear(&self, network: &mut Network, index: u32, others: &[u32]) -> bool {
        let own = network.reaches[index as usize];
        let mut ways = (0..MAIN_VARIANTS).map(|step| Reach { variant: own.variant ^ step, ..own });
        let found = ways.find(|way| self.is_clear(network, way, others));
        found.map(|way| network.reaches[index as usize] = way).is_some()
    }

    fn is_clear(&self, network: &Network, reach: &Reach, others: &[u32]) -> bool {
        let course = |reach| Course::of_reach(self.mesh, self.points, reach);
        let chord = |reach: &Reach| [self.points[reach.nodes[0] as usize], reach.end];
        let own = course(reach);
        for others in others.chunks(u32::BITS as usize) {
            // With no branch between them, the reaches are fetched from memory side by side.
            let mut near = Chosen::default();
            for (k, &other) in others.iter().enumerate() {
                let other = &network.reaches[other as usize];
                let width_m = reach.widths_m[1].max(other.widths_m[1]);
                near.0 |= u32::from(may_touch(chord(reach), chord(other), width_m)) << k;
            }
            if near.any(|k| touches(&self.mesh.space, &own, &course(&network.reaches[others[k] as usize]))) {
                return false;
            }
        }
        true
    }

    /// The last resort, for the reaches at `doubtful` nodes. Of two that still touch, one takes other bends, or the
    /// narrower is left out with all that drains through it.
    pub fn part_or_drop(&self, network: &mut Network, mut doubtful: Vec<u32>, down: &[u32], order: &[u32]) {
        let (mut is_joined, mut is_dropped) = (vec![false; network.reaches.len()], vec![false; network.reaches.len()]);
        for reach in network.reaches.iter().filter(|reach| self.is_side_river(reach)) {
            is_joined[reach.into as usize] = true;
        }
        let around = |network: &Network, is_dropped: &[bool], index: u32, rings: usize| -> Vec<u32> {
            let nodes = network.reaches[index as usize].nodes.to_vec();
            let nodes = (0..rings).fold(nodes, |nodes, _| grown(self.mesh, &nodes));
            let reaches = nodes.iter().map(|&node| network.reach_of[node as usize]);
            reaches.filter(|&other| other != NONE && other != index && !is_dropped[other as usize]).collect()
        };
        doubtful.sort_unstable();
        doubtful.dedup();
        for node in doubtful {
            let index = network.reach_of[node as usize];
            if index == NONE {
                continue;
            }
            let others = around(network, &is_dropped, index, 2);
            if self.is_clear(network, &network.reaches[index as usize], &others) {
                continue;
            }
            for other in others {
                if is_dropped[index as usize] || self.is_clear(network, &network.reaches[index as usize], &[other]) {
                    continue;
                }
                let mut pair = [index, other];
                pair.sort_by(|&a, &b| {
                    let width_m = |at: u32| network.reaches[at as usize].widths_m[1];
                    width_m(a).total_cmp(&width_m(b))
                });
                let is_parted = pair.iter().filter(|&&at| !is_joined[at as usize]).any(|&at| {
                    let others = around(network, &is_dropped, at, 3);
                    self.bend_clear(network, at, &others)
                });
                is_dropped[pair[0] as usize] |= !is_parted;
            }
        }
        // A side river can come before the reach that it joins, so this may take a few passes.
        let (mut is_cut_off, mut is_changed) = (vec![false; down.len()], is_dropped.contains(&true));
        while std::mem::take(&mut is_changed) {
            for node in order.iter().map(|&node| node as usize).filter(|&node| down[node] != NONE) {
                let (index, below) = (network.reach_of[node] as usize, is_cut_off[down[node] as usize]);
                is_cut_off[node] = match network.reaches.get(index) {
                    Some(reach) => {
                        let is_lost = is_dropped.get(reach.into as usize).copied().unwrap_or(below);
                        is_changed |= is_lost && !is_dropped[index];
                        is_dropped[index] |= is_lost;
                        is_dropped[index]
                    }
                    None => below,
                };
            }
        }
        network.remove(&is_dropped);
    }

    /// Leads each side river to the nearest odd eighth of the main one, so that several do not meet in a
    /// star. `order` runs upstream. `doubtful` gains the nodes of reaches that may still touch another.
    pub fn join_side_rivers(&self, network: &mut Network, order: &[u32], doubtful: &mut Vec<u32>) {
        let mut taken = FxHashMap::with_capacity_and_hasher(network.reaches.len() / 2, FxBuildHasher);
        let mut is_laid: Vec<bool> = network.reaches.iter().map(|reach| !self.is_side_river(reach)).collect();
        for &node in order {
            let (node, index) = (node as usize, network.reach_of[node as usize]);
            let Some(reach) = network.reaches.get_mut(index as usize) else { continue };
            let next = reach.nodes[1] as usize;
            if matches!(self.ground[next], Ground::Sea | Ground::Lake) {
                continue;
            }
            reach.into = network.reach_of[next];
            if !is_laid[index as usize] {
                if !self.join(network, index, &is_laid, &mut taken) {
                    doubtful.push(node as u32);
                }
                is_laid[index as usize] = true;
            }
            // Joining may have raised this reach, and so the main river above it.
            let level_m = network.reaches[index as usize].levels_m[0];
            if let Some(above) = network
                .reach_of
                .get(self.main_source[node] as usize)
                .and_then(|&above| network.reaches.get_mut(above as usize))
                && above.levels_m[1] < level_m
            {
                // Its meanders change with its slope.
                doubtful.push(above.nodes[0]);
                above.levels_m = above.levels_m.map(|own_m| own_m.max(level_m));
            }
        }
    }

    fn is_side_river(&self, reach: &Reach) -> bool {
        let [node, next] = reach.nodes.map(|node| node as usize);
        self.main_source[next] as usize != node
            && self.ground[node] != Ground::Lake
            && !matches!(self.ground[next], Ground::Sea | Ground::Lake)
    }

    /// `is_laid` marks the reaches whose lines are final, which this one must not touch. `taken` holds the side
    /// river at each reach, eighth and bank. Returns whether the way is clear and stays among its neighbours.
    fn join(
        &self,
        network: &mut Network,
        index: u32,
        is_laid: &[bool],
        taken: &mut FxHashMap<(u32, u8, bool), u32>,
    ) -> bool {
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
            (reach, eighth as u8, self.mesh.space.left(from, reach_ends.end - from).dot(source - from) > 0.0)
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
        let others = self.neighbours(network, own, is_laid);
        let first = (eighth, self.joined(network, own, into, eighth));
        let clear = match self.is_clear(network, &first.1, &others) {
            true => Some(first),
            false => self.detour(network, own, first, mains, &others),
        };
        let (eighth, reach) = clear.unwrap_or(first);
        taken.insert(slot(reach.into, eighth), index);
        network.reaches[index as usize] = reach;
        clear.is_some() && mains.contains(&reach.into)
    }

    /// The shortest way for a side river that touches none of `others`, with the eighth where it ends.
    fn detour(
        &self,
        network: &Network,
        own: &Reach,
        first: (usize, Reach),
        mains: [u32; 2],
        others: &[u32],
    ) -> Option<(usize, Reach)> {
        let variants =
            |(eighth, way): (usize, Reach)| (0..SIDE_VARIANTS).map(move |variant| (eighth, Reach { variant, ..way }));
        let is_clear = |(_, way): &(usize, Reach)| self.is_clear(network, way, others);
        if let Some(found) = variants(first).skip(1).find(is_clear) {
            return Some(found);
        }
        let node = own.nodes[0] as usize;
        let length_m = |way: &Reach| self.points[node].distance(way.end);
        let mut ways = Vec::new();
        for &into in others {
            let other = &network.reaches[into as usize];
            let highest_m = match mains.contains(&into) {
                true => self.ceilings_m[node],
                // A river whose own way down is settled cannot lead back here.
                false
                    if other.into != NONE && other.nodes[1] != own.nodes[0] && other.widths_m[1] >= own.widths_m[1] =>
                {
                    own.levels_m[0]
                }
                false => continue,
            };
            if other.nodes.iter().all(|&node| self.ground[node as usize] != Ground::Lake) {
                let all = [1, 3, 5, 7].map(|eighth| (eighth, self.joined(network, own, into, eighth)));
                let is_fit =
                    |way: &Reach| way.levels_m[1] <= highest_m && length_m(way) < LONGEST_DETOUR * self.mesh.spacing_m;
                ways.extend(all.into_iter().filter(|(_, way)| is_fit(way)));
            }
        }
        ways.sort_by(|a, b| length_m(&a.1).total_cmp(&length_m(&b.1)));
        ways.into_iter().flat_map(variants).find(is_clear)
    }

    /// A side river as it would be if it ended at an eighth of another.
    fn joined(&self, network: &Network, own: &Reach, into: u32, eighth: usize) -> Reach {
        let main = Course::of_reach(self.mesh, self.points, &network.reaches[into as usize]);
        let (source, junction) = (self.points[own.nodes[0] as usize], main.eighth(&self.mesh.space, eighth));
        let (level_m, level_by) = (main.level_m(junction.along), main.level_by(source.distance(junction.point)));
        Reach {
            end: junction.point,
            into,
            falls: [own.falls[0].min(0.5 * level_by), own.falls[1].min(level_by)],
            levels_m: [own.levels_m[0].max(level_m), level_m],
            headings: [own.headings[0], junction.arrival_from(source).as_vec3()],
            ..*own
        }
    }

    /// The other reaches that are laid and that start or end at or beside either node of one.
    fn neighbours(&self, network: &Network, reach: &Reach, is_laid: &[bool]) -> Vec<u32> {
        let (around, Inflows { first, links }) = (self.mesh.around_pair(reach.nodes), &self.inflows);
        // Each node has an outflow and eight inflows at most. No branch could guess which are wanted.
        let (mut found, mut count) = ([NONE; 16 * 9 + 1], 0);
        let mut offer = |other: u32, source: u32, is_new: bool| {
            let is_laid = (other != NONE) & is_laid[(other as usize).min(is_laid.len() - 1)];
            found[count] = other;
            count += usize::from(is_new & is_laid & (source != reach.nodes[0]));
        };
        for &node in around.nodes() {
            offer(network.reach_of[node as usize], node, true);
            let mut inflow = first[node as usize];
            loop {
                // Few nodes have over two inflows.
                for _ in 0..2 {
                    let [next, source] = links[(inflow as usize).min(links.len() - 1)];
                    offer(inflow, source, !around.has(source));
                    inflow = next;
                }
                if inflow == NONE {
                    break;
                }
            }
        }
        found[..count].to_vec()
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
}
