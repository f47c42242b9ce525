//! Worlds from text that a host already holds.

use super::Opener;
use crate::world::{Description, World};
use crate::{Error, Result};
use std::path::Path;

impl Opener {
    /// Opens the text of a world file. `path` names it in errors, and the files that it names lie beside `path`.
    ///
    /// ```
    /// let text = "format = 1\npreset = 'moonlike'\n[shape]\nradius_m = 50000";
    /// let moonlet = facett::Opener::default().parse(text, "moonlet")?;
    /// assert_eq!(moonlet.shape().radius_m(), 50_000.0);
    /// # Ok::<(), facett::Error>(())
    /// ```
    pub fn parse(&self, text: &str, path: impl AsRef<Path>) -> Result<World> {
        let path = path.as_ref();
        World::new(self.overridden(Description::parse(text, path)?)?).map_err(|error| match error {
            Error::Invalid { .. } => Error::malformed(path, error),
            other => other,
        })
    }
}
