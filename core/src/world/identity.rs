//! What a tile's ground depends on, so that a stored tile can stand in for a new one.

use super::{Description, FileLayer, TERRAIN_VERSION, World};
use crate::geo::TileId;
use crate::raster::{FileStamp, Raster};

impl World {
    /// Equal for two worlds only if they have the same ground in this tile. `None` if a file that
    /// the world reads cannot be identified.
    pub fn identity(&self, tile: TileId) -> Option<String> {
        // No `..` here, so that a new setting does not compile until it is put in or left out.
        let Description {
            preset: _,
            seed,
            relief,
            elevation,
            colour,
            rivers,
            layers,
            // These count by what they resolve to.
            over_preset: _,
            shape: _,
            facts: _,
            sea: _,
            sea_level_m: _,
            clamp_to_sea: _,
            cosmetic_roughness_m: _,
            stamps: _,
            // These move no ground.
            files: _,
            hue: _,
            site: _,
            terrain_version: _,
            _format: _,
        } = self.description();
        let seed = self.is_generated().then(|| seed.unwrap_or(0));
        let generated = (seed, self.facts(), relief.unwrap_or(1.0), self.drawn_divergence_m(), layers);
        let water = (self.sea_level_m(), self.clamped_sea_m(), rivers);
        let files = self.rasters().map(Raster::stamp).collect::<Option<Vec<_>>>()?;
        let settings = [elevation, colour].map(|layers| layers.iter().map(settings).collect::<Vec<_>>());
        let measured = (files, settings, self.field().elevation().is_some());
        // `Debug` prints floats exactly, and quotes paths.
        Some(format!(
            "{:?}",
            (TERRAIN_VERSION, self.shape(), water, generated, measured, self.stamps().digest(tile), tile)
        ))
    }

    /// Whether every file is still as the world found it. Asks the file system, so it may wait.
    pub fn has_unchanged_files(&self) -> bool {
        self.rasters().all(|raster| raster.stamp().is_some_and(FileStamp::is_current))
    }
}

fn settings(layer: &FileLayer) -> impl std::fmt::Debug {
    let FileLayer { file: _, priority, feather_m, detail, vertical_scale, options } = layer;
    (priority, feather_m, detail, vertical_scale.unwrap_or(1.0), options)
}
