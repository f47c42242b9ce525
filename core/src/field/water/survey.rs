//! The land at each node, and how far below it the valleys that the nodes miss go.

use super::mesh::Mesh;
use super::{Climate, Land, LandSampler};
use crate::Result;
use crate::field::Band;
use crate::raster::workers::for_each_apart;
use glam::DVec3;

const NODES_AT_ONCE: usize = 4096;
/// The nodes that are sampled again, in a band this many times finer.
const PROBES: usize = 2000;
const PROBE_DETAIL: f64 = 128.0;
/// The share of all ground that lies above the valley bottoms.
const ABOVE_BOTTOMS: f32 = 0.92;

#[derive(Clone, Copy)]
pub struct Site {
    pub height_m: f32,
    /// How far the height stands above the valley bottoms round about.
    pub headroom_m: f32,
    pub moisture: f32,
}

/// Each node's site, and its point in the mesh's space.
pub fn survey(mesh: &Mesh, climate: Climate, sample: LandSampler) -> Result<(Vec<Site>, Vec<DVec3>)> {
    let (count, feet_of) = (mesh.node_count(), mesh.feet());
    let (mut land, mut points) = (vec![Land::default(); count], vec![DVec3::ZERO; count]);
    let parts = land.chunks_mut(NODES_AT_ONCE).zip(points.chunks_mut(NODES_AT_ONCE));
    for_each_apart(parts.zip((0..count).step_by(NODES_AT_ONCE)), |((land, points), first)| {
        let feet = feet_of(&Vec::from_iter(first..first + land.len()));
        points.iter_mut().zip(&feet).for_each(|(point, foot)| *point = foot.point * mesh.space.stretch);
        land.copy_from_slice(&sample(Band { cell_m: mesh.spacing_m }, &feet)?);
        Ok(())
    })?;
    // `Land::unresolved_m` is loose by a factor that depends on the geology, so that factor is measured.
    let is_dry = |&node: &usize| land[node].height_m > climate.sea_level_m && land[node].unresolved_m > 0.0;
    let dry = (0..count).filter(is_dry);
    let probes: Vec<usize> = dry.clone().step_by(dry.count().div_ceil(PROBES).max(1)).collect();
    let fine = sample(Band { cell_m: mesh.spacing_m / PROBE_DETAIL }, &feet_of(&probes))?;
    let share = |(&node, fine): (&usize, Land)| (land[node].height_m - fine.height_m) / land[node].unresolved_m;
    let mut shares: Vec<f32> = probes.iter().zip(fine).map(share).collect();
    shares.sort_by(f32::total_cmp);
    let share = shares.get((ABOVE_BOTTOMS * shares.len() as f32) as usize).map_or(0.0, |share| share.max(0.0));
    let site =
        |land: Land| Site { height_m: land.height_m, headroom_m: share * land.unresolved_m, moisture: land.moisture };
    Ok((land.into_iter().map(site).collect(), points))
}
