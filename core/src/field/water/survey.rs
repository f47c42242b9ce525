//! The land at each node, and how far below it the valleys that the nodes miss go.

use super::mesh::Mesh;
use super::{Climate, Land, LandSampler};
use crate::Result;
use crate::field::Band;
use crate::geo::Foot;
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
    let (count, foot_of) = (mesh.node_count(), mesh.feet());
    let (mut land, mut points) = (vec![Land::default(); count], vec![DVec3::ZERO; count]);
    let parts = land.chunks_mut(NODES_AT_ONCE).zip(points.chunks_mut(NODES_AT_ONCE));
    for_each_apart(parts.zip((0..count).step_by(NODES_AT_ONCE)), |((land, points), first)| {
        let feet: Vec<Foot> = (first..first + land.len()).map(&foot_of).collect();
        points.iter_mut().zip(&feet).for_each(|(point, foot)| *point = foot.point * mesh.space.stretch);
        land.copy_from_slice(&sample(Band { cell_m: mesh.spacing_m }, &feet)?);
        Ok(())
    })?;
    // `Land::unresolved_m` is loose by a factor that depends on the geology, so that factor is measured.
    let is_probe = |&node: &usize| land[node].height_m > climate.sea_level_m && land[node].unresolved_m > 0.0;
    let dry: Vec<usize> = (0..land.len()).filter(is_probe).collect();
    let probes = dry.iter().step_by(dry.len().div_ceil(PROBES).max(1));
    let probe_feet: Vec<Foot> = probes.clone().map(|&node| foot_of(node)).collect();
    let fine = sample(Band { cell_m: mesh.spacing_m / PROBE_DETAIL }, &probe_feet)?;
    let share = |(&node, fine): (&usize, Land)| (land[node].height_m - fine.height_m) / land[node].unresolved_m;
    let mut shares: Vec<f32> = probes.zip(fine).map(share).collect();
    shares.sort_by(f32::total_cmp);
    let share = shares.get((ABOVE_BOTTOMS * shares.len() as f32) as usize).map_or(0.0, |share| share.max(0.0));
    let site =
        |land: Land| Site { height_m: land.height_m, headroom_m: share * land.unresolved_m, moisture: land.moisture };
    Ok((land.into_iter().map(site).collect(), points))
}
