//! Turns a WORLD string into a world: a preset's name, a world file or an elevation file.

use crate::world::{Description, Preset, World};
use crate::{Error, Result};
use std::path::Path;

/// Settings that take the place of the world's own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct OpenOptions {
    pub seed: Option<u64>,
    /// For a heightmap with no coordinates.
    pub height_range_m: Option<[f64; 2]>,
    pub spacing_m: Option<f64>,
}

/// A world needs no workers, so any thread can open one without a context.
pub fn open_world(source: impl AsRef<Path>, options: OpenOptions) -> Result<World> {
    open_amended(source, options, |_| {})
}

/// `open_world`, with any further change to what the source says.
pub fn open_amended(
    source: impl AsRef<Path>,
    options: OpenOptions,
    amend: impl FnOnce(&mut Description),
) -> Result<World> {
    let path = source.as_ref();
    let is_world_file = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("facett"));
    let mut description = match path.to_str().and_then(Preset::named) {
        Some(preset) => Description::of_preset(preset),
        None if is_world_file => Description::read(path)?,
        None if path.extension().is_none() && !path.is_file() => {
            let expected = format!("a preset ({}), a .facett world file or an elevation file", Preset::names());
            return Err(Error::invalid("the world", format!("\"{}\"", path.display()), expected));
        }
        None => Description::of_elevation_file(path),
    };
    description.seed = options.seed.or(description.seed);
    if let Some(elevation) = &mut description.elevation {
        elevation.height_range_m = options.height_range_m.or(elevation.height_range_m);
        elevation.spacing_m = options.spacing_m.or(elevation.spacing_m);
    } else if options.height_range_m.is_some() || options.spacing_m.is_some() {
        return Err(Error::invalid("a height range or spacing", "given", "left out for a world with no heightmap"));
    }
    amend(&mut description);
    World::new(description).map_err(|error| match error {
        Error::Invalid { .. } if is_world_file => Error::malformed(path, error),
        other => other,
    })
}
