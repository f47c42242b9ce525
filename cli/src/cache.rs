//! `facett cache`: shows or clears a tile archive.

use crate::output;
use anyhow::{Result, ensure};
use facett::produce::{Archive, ArchiveInfo};
use serde_json::json;
use std::path::{Path, PathBuf};

const PATH_VARIABLE: &str = "FACETT_CACHE";

#[derive(clap::Args)]
pub struct Arguments {
    /// The archive, as given to `descend --cache` [default: $FACETT_CACHE]
    file: Option<PathBuf>,
    /// Remove every tile, and shrink the file
    #[arg(long)]
    clear: bool,
}

/// The archive that the command line names, or else the environment.
pub fn path(argument: Option<&Path>) -> Option<PathBuf> {
    let from_environment = || std::env::var_os(PATH_VARIABLE).filter(|path| !path.is_empty());
    argument.map(PathBuf::from).or_else(|| from_environment().map(PathBuf::from))
}

pub fn run(arguments: &Arguments, json: bool) -> Result<()> {
    let path = path(arguments.file.as_deref());
    let info = match &path {
        Some(path) if arguments.clear => Archive::clear(path).and_then(|()| Archive::info(path))?,
        Some(path) => Archive::info(path)?,
        None => {
            let problem = format!("no archive is named; give a FILE or set {PATH_VARIABLE}");
            ensure!(!arguments.clear, problem);
            output::tell(format_args!("note: {problem}"));
            ArchiveInfo::default()
        }
    };
    let report = json!({
        "path": path.as_deref().map(Path::to_string_lossy),
        "exists": path.as_deref().is_some_and(Path::exists),
        "tiles": info.tiles,
        "bytes": info.bytes,
    });
    output::report(&report, json)
}
