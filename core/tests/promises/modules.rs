//! Modules depend in one direction, which is the order of the table in docs/architecture.md.

use std::fs;
use std::path::Path;

/// What any module may take from the crate's root. Its other names stand for later modules.
const COMMON: [&str; 5] = ["Cancel", "Error", "Result", "cancel", "error"];

/// The first name of each path that starts at `crate`, outside comments and unit tests.
fn names_from_root(source: &str) -> Vec<String> {
    let lines = source.lines().take_while(|line| *line != "mod tests {");
    let code: String = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
    let first_name = |path: &str| path.trim_start().chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect();
    let paths = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list[..list.find('}').unwrap()].split(',').collect(),
        None => vec![rest],
    });
    paths.map(first_name).filter(|name: &String| !name.is_empty()).collect()
}

fn check(path: &Path, allowed: &[&str]) {
    if path.is_dir() {
        fs::read_dir(path).unwrap().for_each(|entry| check(&entry.unwrap().path(), allowed));
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        for name in names_from_root(&fs::read_to_string(path).unwrap()) {
            assert!(allowed.contains(&name.as_str()), "{} uses crate::{name}", path.display());
        }
    }
}

#[test]
fn a_module_uses_only_those_above_it() {
    let core = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(core.join("../docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| Module |")).skip(2);
    let modules: Vec<&str> = rows.map_while(|row| row.split('`').nth(1)).collect();
    let folders = fs::read_dir(core.join("src")).unwrap().filter(|entry| entry.as_ref().unwrap().path().is_dir());
    assert_eq!(modules.len(), folders.count(), "the table lists {modules:?}");
    for (index, module) in modules.iter().enumerate() {
        check(&core.join("src").join(module), &[&COMMON, &modules[..=index]].concat());
    }
}

#[test]
fn every_way_of_naming_a_module_is_seen() {
    let source = "use crate::{\n    World,\n    geo::Shape,\n};\n// crate::tile\nlet a = crate::query::site();";
    assert_eq!(names_from_root(source), ["World", "geo", "query"]);
}
