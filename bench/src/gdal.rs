//! GDAL, as a peer.

use std::process::Command;

pub const NAME: &str = "GDAL";
pub const NEEDED: &str = "needs GDAL and its Python module (Debian: gdal-bin, python3-gdal)";

/// The command that runs one of the bench's scripts, if some Python has GDAL.
pub fn script(name: &str) -> Option<Command> {
    let works = |command: &mut Command| command.output().is_ok_and(|output| output.status.success());
    let has_module = |python: &&str| works(Command::new(python).args(["-c", "from osgeo import gdal, gdal_array"]));
    let python = ["python3", "/usr/bin/python3"].into_iter().find(has_module)?;
    let mut command = Command::new(python);
    command.arg(format!("{}/{name}", env!("CARGO_MANIFEST_DIR")));
    works(Command::new("gdallocationinfo").arg("--version")).then_some(command)
}
