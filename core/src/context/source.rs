//! Turns a WORLD string into a world: a preset's name, a body's address, a world file or an elevation file.

use crate::files::Files;
use crate::raster::RasterOptions;
use crate::universe::{Address, System};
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
    let OpenOptions { seed, height_range_m, spacing_m } = options;
    let raster = RasterOptions { height_range_m, spacing_m, ..RasterOptions::default() };
    Opener { seed, raster, files: Files::default() }.open(source, amend)
}

/// Opens worlds with every setting, from the disk or from a host's own files.
#[derive(Clone, Debug, Default)]
pub struct Opener {
    pub files: Files,
    pub seed: Option<u64>,
    /// These take the place of the settings of a world's one elevation file.
    pub raster: RasterOptions,
}

impl Opener {
    /// `amend` makes any further change to what the source says.
    pub fn open(&self, source: impl AsRef<Path>, amend: impl FnOnce(&mut Description)) -> Result<World> {
        let path = source.as_ref();
        let mut description = self.describe(path)?;
        amend(&mut description);
        World::new(description).map_err(|error| match error {
            Error::Invalid { .. } if is_world_file(path) => Error::malformed(path, error),
            other => other,
        })
    }

    /// What a source says, with no elevation file opened.
    pub fn describe(&self, path: &Path) -> Result<Description> {
        // A host's own scheme gets its own file error.
        let is_missing = || {
            !self.files.system.is_folder(path)
                && self.files.open(path).is_err()
                && !path.to_string_lossy().contains("://")
        };
        let text = path.to_str().unwrap_or_default();
        let description = match (Preset::named(text), Address::is_meant_by(text).then(|| text.parse::<Address>())) {
            (Some(preset), _) => Description::of_preset(preset),
            (_, Some(Ok(address))) => return self.describe_body(address),
            (_, Some(Err(malformed))) if is_missing() => return Err(malformed),
            _ if is_world_file(path) => Description::read_from(&self.files, path)?,
            _ if path.extension().is_none() && is_missing() => {
                let expected = format!(
                    "a preset ({}), a body's address (such as g42:home:3), a .facett world file or an elevation file",
                    Preset::names()
                );
                return Err(Error::invalid("the world", format!("\"{}\"", path.display()), expected));
            }
            _ => Description::of_elevation_file(path),
        };
        self.overridden(description)
    }

    /// An address carries its galaxy's seed, and the body's own follows from that.
    fn describe_body(&self, address: Address) -> Result<Description> {
        if let Some(seed) = self.seed.filter(|&seed| seed != address.seed()) {
            return Err(Error::invalid("the seed", seed, format!("left out, as {address} carries its own")));
        }
        Self { seed: None, ..self.clone() }.overridden(System::at(address)?.body(address)?.description()?)
    }

    /// Puts this opener's settings in the place of a description's own.
    pub(super) fn overridden(&self, mut description: Description) -> Result<Description> {
        description.files = self.files.clone();
        description.seed = self.seed.or(description.seed);
        let settings = "a height range, spacing or other setting of a file";
        match &mut description.elevation[..] {
            _ if self.raster == RasterOptions::default() => {}
            [layer] => layer.options = self.raster.or(&layer.options),
            [] => return Err(Error::invalid(settings, "given", "left out for a world with no heightmap")),
            _ => return Err(Error::invalid(settings, "given", "in its own [[elevation]] table, as there are several")),
        }
        Ok(description)
    }
}

fn is_world_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("facett"))
}
