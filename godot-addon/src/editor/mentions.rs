//! Finds the files that a scene, a resource or a script may hand to facett by their paths.

use crate::files::STAMP_FILE;
use godot::classes::{FileAccess, ResourceLoader};
use godot::prelude::*;
use std::collections::HashSet;
use std::fmt::Write;

/// What stands before a path that facett is sure to read, whatever its extension.
const BEFORE_OURS: [&str; 5] = ["FacettWorld.open(", "source =", "file =", "stamps(", "files = PackedStringArray("];
/// What stands before a path that Godot reads, through its import.
const BEFORE_GODOTS: [&str; 3] = ["load(", " path=", " uid="];

pub struct Mention {
    pub path: GString,
    /// Otherwise it is some string, and only its extension can tell.
    pub is_certain: bool,
    /// Whether the file that mentions it may set the `files` of a `FacettFeatures`.
    pub is_near_features: bool,
}

/// `class` is that of the resource at `path`.
pub fn in_file(path: &GString, class: &str) -> Vec<Mention> {
    match path.get_extension().to_lower().to_string().as_str() {
        "tscn" | "tres" => in_text(&FileAccess::get_file_as_string(path).to_string()),
        "gd" | "cs" => {
            let text = FileAccess::get_file_as_string(path).to_string();
            let may_name_ours = ["Facett", "world.", ".files"].iter().any(|mark| text.contains(mark));
            if may_name_ours { in_text(&text) } else { Vec::new() }
        }
        // Meshes, textures and their like hold no world, and are slow to load.
        "scn" | "res" if matches!(class, "PackedScene" | "Resource") || class.starts_with("Facett") => {
            let mut text = String::new();
            write_strings("", &ResourceLoader::singleton().load(path).to_variant(), &mut HashSet::new(), &mut text);
            in_text(&text)
        }
        extension if class == "FacettWorld" || extension == STAMP_FILE => {
            vec![Mention { path: path.clone(), is_certain: true, is_near_features: false }]
        }
        _ => Vec::new(),
    }
}

fn in_text(text: &str) -> Vec<Mention> {
    let names_a_class = text.contains("Facett");
    let is_near_features = text.contains("FacettFeatures") || text.contains(".files");
    let mention = |(start, _): (usize, &str)| {
        let (before, rest) = text.split_at(start);
        let quote = before.chars().next_back().filter(|quote| matches!(quote, '"' | '\''))?;
        // A script inside a scene has its quotes escaped.
        let path = rest.split([quote, '\\', '\n']).next()?;
        let before = before.trim_end_matches([quote, '\\']).trim_end();
        let is_certain = names_a_class && BEFORE_OURS.iter().any(|mark| before.ends_with(mark));
        let is_godots = BEFORE_GODOTS.iter().any(|mark| before.ends_with(mark));
        (!is_godots).then(|| Mention { path: path.into(), is_certain, is_near_features })
    };
    text.match_indices("res://").chain(text.match_indices("uid://")).filter_map(mention).collect()
}

/// Writes a binary resource's strings as a text one has them.
fn write_strings(name: &str, value: &Variant, seen: &mut HashSet<InstanceId>, text: &mut String) {
    if value.get_type() == VariantType::STRING {
        let _ = writeln!(text, "{name} = \"{value}\"");
    } else if value.get_type() == VariantType::PACKED_STRING_ARRAY {
        value
            .to::<PackedStringArray>()
            .as_slice()
            .iter()
            .for_each(|item| write_strings(name, &item.to_variant(), seen, text));
    } else if let Ok(array) = value.try_to::<AnyArray>() {
        array.iter_shared().for_each(|item| write_strings(name, &item, seen, text));
    } else if let Ok(scene) = value.try_to::<Gd<PackedScene>>() {
        let Some(state) = scene.get_state().filter(|_| seen.insert(scene.instance_id())) else { return };
        for node in 0..state.get_node_count() {
            let _ = writeln!(text, "{}", state.get_node_type(node));
            for index in 0..state.get_node_property_count(node) {
                let name = state.get_node_property_name(node, index).to_string();
                write_strings(&name, &state.get_node_property_value(node, index), seen, text);
            }
        }
    } else if let Ok(resource) = value.try_to::<Gd<Resource>>() {
        let class = resource.get_class().to_string();
        if (class == "Resource" || class.starts_with("Facett")) && seen.insert(resource.instance_id()) {
            let _ = writeln!(text, "{class}");
            for name in resource.get_property_list().iter_shared().map(|property| property.at("name").to_string()) {
                write_strings(&name, &resource.get(&name), seen, text);
            }
        }
    }
}
