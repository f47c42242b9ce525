//! Tests in a new project outside the checkout, into which the addon is dropped as a user drops it.

use crate::docs::Manual;
use crate::files::copy;
use crate::godot::{Godot, run_checked};
use crate::shell::{root, target_dir};
use crate::suite::{TIME_LIMIT, check_verdict, logs};
use crate::{addon, package};
use anyhow::{Context, Result, bail, ensure};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

pub type Test = fn(&Project) -> Result<()>;

pub const EXPORT: &str = "export.headless";
pub const TESTS: [(&str, Test); 5] = [
    ("editor.gl_compatibility", |project| editor(project, "gl_compatibility", "")),
    // This renderer draws every frame of the editor, which in software is too slow for the whole session.
    ("editor.forward_plus", |project| editor(project, "forward_plus", "preview")),
    (EXPORT, export),
    ("docs.gl_compatibility", docs),
    ("tutorial.headless", tutorial),
];

pub struct Project<'a> {
    godot: &'a Godot,
    name: &'a str,
    /// Holds the project, and stands in for the user's home.
    home: TempDir,
    folder: PathBuf,
}

impl<'a> Project<'a> {
    pub fn new(godot: &'a Godot, name: &'a str) -> Result<Self> {
        let home = TempDir::with_prefix("facett test ")?;
        let folder = home.path().join("project");
        fs::create_dir(&folder)?;
        fs::write(folder.join("project.godot"), "config_version=5\n")?;
        Ok(Self { godot, name, home, folder })
    }

    /// Each keeps its path below tests/godot.
    fn add(&self, paths: &[&str]) -> Result<()> {
        paths.iter().try_for_each(|path| copy(&root().join("tests/godot").join(path), &self.folder.join(path)))
    }

    fn add_addon(&self) -> Result<()> {
        copy(&root().join("godot-addon").join(addon::FOLDER), &self.folder.join(addon::FOLDER))
    }

    fn add_maps(&self) -> Result<()> {
        self.add(&["editor/maps.gd", "support/heightmap.gd"])?;
        self.run("maps", self.headless().args(["--script", "editor/maps.gd"])).map(drop)
    }

    fn headless(&self) -> Command {
        self.godot.headless(&self.folder)
    }

    /// For a script that judges errors and warnings itself.
    fn output(&self, step: &str, command: &mut Command) -> Result<String> {
        // The editor's help and the driver's shaders are slow to make, so only their cache is kept.
        command.env("XDG_CACHE_HOME", target_dir().join("godot-tests/cache"));
        command.env("XDG_CONFIG_HOME", self.home.path().join("config"));
        command.env("XDG_DATA_HOME", self.home.path().join("data"));
        let (outcome, output) = run_checked(command, &logs().join(format!("{}.{step}.log", self.name)), TIME_LIMIT)?;
        outcome.with_context(|| format!("{output}\nin the step `{step}`"))?;
        Ok(output)
    }

    /// Any error or warning fails it.
    fn run(&self, step: &str, command: &mut Command) -> Result<String> {
        let output = self.output(step, command)?;
        check_silence(&output).with_context(|| format!("in the step `{step}`")).map(|()| output)
    }

    fn run_to_verdict(&self, step: &str, command: &mut Command) -> Result<String> {
        let output = self.run(step, command)?;
        check_verdict(&output).map(|()| output)
    }
}

/// Drives the real editor, from its first sight of the addon until it quits. `only` is part of a test's name.
fn editor(project: &Project, renderer: &str, only: &str) -> Result<()> {
    project.add_maps()?;
    project.add(&["editor/session.gd", "editor/hands.gd", "support/harness.gd", "support/error_log.gd"])?;
    copy(&root().join("tests/godot/editor/starter"), &project.folder.join("addons/starter"))?;
    let settings = "config_version=5\n[editor_plugins]\nenabled=[\"res://addons/starter/plugin.cfg\"]\n";
    fs::write(project.folder.join("project.godot"), settings)?;
    project.add_addon()?;
    let mut command = project.godot.drawing(&project.folder, renderer)?;
    command.args(["--editor", "--"]).arg(logs().join(project.name)).arg(only);
    let output = project.output("session", &mut command)?;
    // The script judges the errors that come while it runs.
    let (start, rest) = output.split_once("SESSION STARTS").with_context(|| output.clone())?;
    check_silence(start)?;
    check_verdict(rest)?;
    check_silence(rest.rsplit("ALL CHECKS PASSED").next().unwrap_or_default())
}

/// A game exported with default filters, from a clone that Godot has never opened, has the editor's heights.
fn export(project: &Project) -> Result<()> {
    let folder = &project.folder;
    project.add_maps()?;
    project.add_addon()?;
    project.run("import", project.headless().arg("--import"))?;
    copy(&root().join("tests/godot/editor/game"), folder)?;
    project.run("prepare", project.headless().args(["--script", "prepare.gd"]))?;
    // A path that these mention would be exported for their sake.
    fs::remove_dir_all(folder.join("editor"))?;
    fs::remove_file(folder.join("prepare.gd"))?;
    fs::remove_dir_all(folder.join(".godot"))?;
    let mut presets = fs::OpenOptions::new().append(true).open(folder.join("export_presets.cfg"))?;
    writeln!(presets, "custom_template/release={:?}", project.godot.export_template()?)?;

    let (shipped, empty) = (project.home.path().join("shipped"), project.home.path().join("empty"));
    [&shipped, &empty].into_iter().try_for_each(fs::create_dir)?;
    let game = shipped.join("game.x86_64");
    project.run("export", project.headless().args(["--export-release", "Linux"]).arg(&game))?;
    let in_editor = project.run_to_verdict("editor", project.headless().args(["--editor", "game.tscn"]))?;

    for original in ["project", "beside", "data"] {
        fs::remove_dir_all(project.home.path().join(original))?;
    }
    let before = [listing(&shipped)?, listing(&empty)?];
    set_read_only(&[&shipped, &empty], true)?;
    let in_game = project.run_to_verdict("game", Command::new(game).arg("--headless").current_dir(&empty));
    set_read_only(&[&shipped, &empty], false)?;
    let heights = |output: &str| output.lines().find(|line| line.starts_with("HEIGHTS ")).map(str::to_owned);
    let (in_editor, in_game) = (heights(&in_editor), heights(&in_game?));
    ensure!(in_game.is_some() && in_game == in_editor, "the editor has {in_editor:?}, and the game {in_game:?}");
    // Root may write in a read-only folder.
    ensure!(before == [listing(&shipped)?, listing(&empty)?], "the game wrote in its own folder");
    Ok(())
}

/// Runs the docs' GDScript and shaders.
fn docs(project: &Project) -> Result<()> {
    Manual::read()?.write_hosts("godot/", &project.folder)?;
    project.add(&["support", "editor/maps.gd"])?;
    copy(&root().join("samples/worlds"), &project.folder)?;
    project.add_addon()?;
    addon::enable_in(&project.folder)?;
    let mut command = project.godot.drawing(&project.folder, "gl_compatibility")?;
    command.args(["--resolution", "320x180", "--fixed-fps", "60", "--script", "docs.gd", "--"]);
    project.run_to_verdict("blocks", command.arg(logs().join(project.name))).map(drop)
}

/// Walks with the tutorial's own script, under both physics engines.
fn tutorial(project: &Project) -> Result<()> {
    Manual::read()?.write_hosts("tutorial/", &project.folder)?;
    project.add(&["editor/tutorial.gd", "support/harness.gd", "support/error_log.gd"])?;
    project.add_addon()?;
    project.run("import", project.headless().arg("--import"))?;
    for engine in ["GodotPhysics3D", "Jolt Physics"] {
        let settings = format!("config_version=5\n[physics]\n3d/physics_engine=\"{engine}\"\n");
        fs::write(project.folder.join("project.godot"), settings)?;
        project
            .run_to_verdict(engine, project.headless().args(["--fixed-fps", "60", "--script", "editor/tutorial.gd"]))?;
    }
    Ok(())
}

/// The packaged addon draws a planet.
pub fn dropped_zip(project: &Project) -> Result<()> {
    package::unpack(&package::addon_zip(), &project.folder)?;
    project.add(&["editor/dropped.gd", "support/picture_harness.gd", "support/harness.gd", "support/error_log.gd"])?;
    project.run("import", project.headless().arg("--import"))?;
    let mut command = project.godot.drawing(&project.folder, "forward_plus")?;
    command.args(["--fixed-fps", "60", "--script", "editor/dropped.gd", "--"]).arg(logs().join(project.name));
    project.run_to_verdict("draw", &mut command).map(drop)
}

fn check_silence(output: &str) -> Result<()> {
    // None is ours: a virtual display has no V-Sync, a container may run as root, and unpaced ticks outrun Jolt.
    let theirs = ["V-Sync", "as `root`", "number of jobs"];
    let mut ours = output.lines().filter(|line| !theirs.iter().any(|words| line.contains(words)));
    match ours.find(|line| line.contains("ERROR") || line.contains("WARNING")) {
        Some(line) => bail!("{output}\nGodot printed: {line}"),
        None => Ok(()),
    }
}

fn listing(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths: Vec<_> = fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    Ok(paths)
}

fn set_read_only(folders: &[&Path], is_read_only: bool) -> Result<()> {
    folders.iter().try_for_each(|folder| {
        let mut permissions = fs::metadata(folder)?.permissions();
        permissions.set_readonly(is_read_only);
        Ok(fs::set_permissions(folder, permissions)?)
    })
}
