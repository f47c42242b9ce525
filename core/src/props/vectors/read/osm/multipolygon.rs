//! Buildings that are relations: their ways are joined into rings, and each courtyard is given to its outline.

use super::{Cause, Extract, Member, Units, Way, cause, degrees};
use crate::Cancel;
use crate::props::vectors::{Flaw, Kind, polygon};
use glam::DVec2;
use rustc_hash::FxHashMap;

/// Relations may share ways, so a small file could ask for endless work. This many steps are allowed for each node
/// of its ways, and for any file.
const STEPS: [usize; 2] = [16, 1 << 24];

impl Extract<'_> {
    pub(super) fn add_multipolygons(&mut self, cancel: &Cancel) -> Result<(), Cause> {
        let mut steps_left = STEPS[0] * self.way_nodes.len() + STEPS[1];
        let mut replaced = Vec::new();
        for multipolygon in std::mem::take(&mut self.multipolygons) {
            cancel.check().map_err(cause)?;
            let outer = multipolygon.members.iter().filter(|member| !member.is_inner);
            let outer = outer.filter_map(|member| self.way_of(member));
            // A part may share its way with its building's outline or another part, and replaces neither.
            let is_alike = |way: &Way| way.kind == Some(Kind::Building) && !way.is_part && !multipolygon.is_part;
            let buildings: Vec<usize> = outer.filter(|way| is_alike(&self.ways[*way])).collect();
            let own_tags = buildings.first().map(|way| self.ways[*way].tags.clone());
            let Some(tags) = multipolygon.tags.or(own_tags) else { continue };
            let rings = spend(&mut steps_left, tags.len());
            let rings = rings.and_then(|()| self.rings_of(&multipolygon.members, &mut steps_left));
            let before = self.builder.vectors.len();
            self.add(Kind::Building, (multipolygon.id, "relation"), rings, tags)?;
            if self.builder.vectors.len() > before {
                replaced.extend(buildings);
            }
        }
        replaced.into_iter().for_each(|way| self.ways[way].kind = None);
        Ok(())
    }

    fn way_of(&self, member: &Member) -> Option<usize> {
        self.ways.binary_search_by_key(&member.way, |way| way.id).ok()
    }

    fn rings_of(&self, members: &[Member], steps_left: &mut usize) -> Result<Vec<(Vec<DVec2>, bool)>, Flaw> {
        let mut rings = |is_inner: bool| -> Result<Vec<Vec<DVec2>>, Flaw> {
            let nodes_of = |member| Some(&self.way_nodes[self.ways[self.way_of(member)?].nodes.clone()]);
            let ways: Option<Vec<_>> =
                members.iter().filter(|member| member.is_inner == is_inner).map(nodes_of).collect();
            let ways = ways.ok_or(Flaw::MissingParts)?;
            spend(steps_left, ways.iter().map(|nodes| nodes.len()).sum())?;
            let places = |nodes: &[i64]| nodes.iter().map(|node| self.units_of(*node)).collect();
            let ways: Vec<Vec<Units>> =
                ways.into_iter().map(places).collect::<Option<_>>().ok_or(Flaw::MissingParts)?;
            Ok(join(&ways)?.into_iter().map(|ring| ring.into_iter().map(degrees).collect()).collect())
        };
        let (mut outlines, mut holes) = (rings(false)?, rings(true)?);
        find_unmarked_holes(&mut outlines, &mut holes, steps_left)?;
        let mut parts: Vec<_> = outlines.into_iter().map(|outline| vec![(outline, false)]).collect();
        // Smallest first, so that an island in a courtyard gets its own courtyards.
        parts.sort_by_cached_key(|part| polygon::double_area(&part[0].0).abs().to_bits());
        let search_steps = if parts.len() > 1 { parts.iter().map(|part| part[0].0.len()).sum() } else { 0 };
        for hole in holes {
            spend(steps_left, search_steps)?;
            let home = parts.iter().position(|part| parts.len() == 1 || polygon::holds(&part[0].0, &hole));
            parts[home.ok_or(Flaw::StrayHole)?].push((hole, true));
        }
        Ok(parts.into_iter().flatten().collect())
    }
}

/// Roles are often left blank, so a ring that lies in an odd number of others is a courtyard whatever it is called.
fn find_unmarked_holes(
    outlines: &mut Vec<Vec<DVec2>>,
    holes: &mut Vec<Vec<DVec2>>,
    steps_left: &mut usize,
) -> Result<(), Flaw> {
    if outlines.len() < 2 {
        return Ok(());
    }
    let all: Vec<_> = outlines.iter().chain(&*holes).map(|ring| (ring, polygon::double_area(ring).abs())).collect();
    spend(steps_left, all.iter().map(|(ring, _)| ring.len()).sum::<usize>().saturating_mul(outlines.len()))?;
    let depth = |&(inner, least): &(&Vec<DVec2>, f64)| {
        all.iter().filter(|(outer, area)| *area > least && polygon::holds(outer, inner)).count()
    };
    let mut depths = Vec::from_iter(all[..outlines.len()].iter().map(depth)).into_iter();
    holes.extend(outlines.extract_if(.., |_| depths.next().is_some_and(|depth| depth % 2 == 1)));
    Ok(())
}

fn spend(steps_left: &mut usize, steps: usize) -> Result<(), Flaw> {
    *steps_left = steps_left.checked_sub(steps).ok_or(Flaw::TooIntricate)?;
    Ok(())
}

/// Joins ways end to end, whichever way they run, into closed rings. They meet by place, as some have no node ids.
fn join(ways: &[Vec<Units>]) -> Result<Vec<Vec<Units>>, Flaw> {
    let mut ending_at: FxHashMap<Units, Vec<usize>> = FxHashMap::default();
    for (index, way) in ways.iter().enumerate() {
        let [first, .., last] = **way else { return Err(Flaw::Degenerate) };
        if first != last {
            [first, last].into_iter().for_each(|end| ending_at.entry(end).or_default().push(index));
        }
    }
    let (mut rings, mut is_used) = (Vec::new(), vec![false; ways.len()]);
    for (index, way) in ways.iter().enumerate() {
        if std::mem::replace(&mut is_used[index], true) {
            continue;
        }
        let mut ring = way.to_vec();
        while let Some(&end) = ring.last().filter(|end| **end != ring[0]) {
            let mut waiting = std::iter::from_fn(|| ending_at.get_mut(&end)?.pop());
            let next = waiting.find(|next| !std::mem::replace(&mut is_used[*next], true)).ok_or(Flaw::Unclosed)?;
            if ways[next][0] == end {
                ring.extend(&ways[next][1..]);
            } else {
                ring.extend(ways[next].iter().rev().skip(1));
            }
        }
        rings.push(ring);
    }
    Ok(rings)
}
