//! What one group measures with: T, its own dice, and the programs under test.

use anyhow::{Result, ensure};
use facett::{OpenOptions, World, open_world, query};
use fastrand::Rng;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

pub const SAMPLE_WORLDS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../samples/worlds");

pub struct Trial {
    pub t_s: f64,
    pub dice: Rng,
    /// Of the group's worlds, galaxies and cities.
    pub seed: u64,
    /// The command that runs a script in Godot. It is empty if there is no Godot.
    pub godot: Vec<String>,
}

impl Trial {
    /// The draws depend on the run's seed and the group's name alone.
    pub fn new(t_s: f64, run_seed: u64, group: &str, godot: &[String]) -> Self {
        let mut hasher = DefaultHasher::new();
        (run_seed, group).hash(&mut hasher);
        let mut dice = Rng::with_seed(hasher.finish());
        Self { t_s, seed: dice.u64(..1_000_000), dice, godot: godot.into() }
    }

    /// Opened afresh, with the group's seed.
    pub fn world(&self, source: impl AsRef<Path>) -> Result<World> {
        Ok(open_world(source, OpenOptions { seed: Some(self.seed), ..OpenOptions::default() })?)
    }

    pub fn place(&mut self) -> [f64; 2] {
        any_place(&mut self.dice)
    }

    pub fn dry_sites<const COUNT: usize>(&mut self, world: &World) -> Result<[[f64; 2]; COUNT]> {
        let mut sites = [[0.0; 2]; COUNT];
        for site in &mut sites {
            *site = self.place();
            while query::height(world, *site)? <= 50.0 {
                *site = self.place();
            }
        }
        Ok(sites)
    }
}

/// Anywhere on a globe, evenly.
pub fn any_place(dice: &mut Rng) -> [f64; 2] {
    [dice.f64() * 360.0 - 180.0, (dice.f64() * 2.0 - 1.0).asin().to_degrees()]
}

/// A library or a command that was built with this one.
pub fn built(name: impl AsRef<Path>) -> Result<PathBuf> {
    let (name, own) = (name.as_ref(), std::env::current_exe()?);
    let named = std::env::var_os("FACETT_LIBRARY_DIR").map(|folder| Path::new(&folder).join(name));
    let path = named.filter(|path| path.is_file()).unwrap_or_else(|| own.with_file_name(name));
    ensure!(path.is_file(), "{} is missing; `cargo xtask bench` builds it", path.display());
    Ok(std::path::absolute(path)?)
}

/// What a command printed on stdout. A failure shows its stderr.
pub fn output(command: &mut Command) -> Result<String> {
    let (output, name) = (command.output()?, command.get_program().display());
    ensure!(output.status.success(), "{name} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}
