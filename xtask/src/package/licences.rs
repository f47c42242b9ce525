//! The notices of every crate that is linked into a library.

use super::Platform;
use super::build::features;
use crate::files::files_in;
use crate::shell::{cargo, output, root};
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

const FILE: &str = "THIRD-PARTY-LICENSES.txt";

/// Lists the crates, and then gives each text once.
pub fn write(package: &str, platform: Platform, folder: &Path) -> Result<()> {
    let target = platform.triple();
    let mut tree = cargo(&["tree", "--locked", "--edges", "normal,no-proc-macro", "--prefix", "none"]);
    let tree = output(tree.args(["--package", package, "--target", target]).args(features(platform)))?;
    let linked: BTreeSet<Vec<&str>> = tree.lines().map(|line| line.split(' ').take(2).collect()).collect();
    let metadata = output(&mut cargo(&["metadata", "--locked", "--format-version=1", "--filter-platform", target]))?;
    let metadata: Value = serde_json::from_str(&metadata)?;

    let mut page = fs::read_to_string(root().join("packaging/notices.txt"))?;
    let mut holders = BTreeMap::<String, Vec<String>>::new();
    for entry in metadata["packages"].as_array().context("cargo listed no packages")? {
        let field = |key: &str| entry[key].as_str().unwrap_or_default();
        let (name, version) = (field("name"), format!("v{}", field("version")));
        if entry["source"].is_null() || !linked.contains(&vec![name, &version]) {
            continue;
        }
        let authors = entry["authors"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let authors: String =
            authors.map(|author| format!(", {}", author.split(" <").next().unwrap_or(author))).collect();
        writeln!(page, "{name} {version} ({}): {}{authors}", field("license"), field("repository"))?;
        let files = licence_files(&Path::new(field("manifest_path")).with_file_name(""), field("license"))?;
        ensure!(
            !files.is_empty(),
            "{name} has no licence file; add the text of {} to packaging/licences",
            field("license")
        );
        for file in files {
            let text = String::from_utf8_lossy(&fs::read(file)?).replace('\r', "");
            holders.entry(text.trim().into()).or_default().push(name.into());
        }
    }
    for (text, mut names) in holders {
        names.dedup();
        write!(page, "\n{}\nFor {}:\n\n{text}\n", "=".repeat(80), names.join(", "))?;
    }
    Ok(fs::write(folder.join(FILE), page)?)
}

/// A crate's own, or else the standard texts of the licences that it names.
fn licence_files(folder: &Path, expression: &str) -> Result<Vec<PathBuf>> {
    let is_licence = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
        ["LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE", "UNLICENSE"]
            .iter()
            .any(|start| name.starts_with(start))
    };
    let own: Vec<_> = files_in(folder)?.into_iter().filter(is_licence).map(|name| folder.join(name)).collect();
    let standard = expression.split([' ', '/', '(', ')']).map(|name| match name {
        "Apache-2.0" => root().join("LICENSE-APACHE"),
        _ => root().join(format!("packaging/licences/{name}.txt")),
    });
    Ok(if own.is_empty() { standard.filter(|path| path.is_file()).collect() } else { own })
}
