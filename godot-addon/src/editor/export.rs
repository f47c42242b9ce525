//! Puts the originals of a game's worlds and features in its pack. Godot alone packs only what it imported from them.

use super::mentions::{self, Mention};
use crate::files::{self, Needs, STAMP_FILE, WORLD_FILE, has_extension, in_pack, path_of, version_path};
use crate::world::files_named_by;
use facett::files::Files;
use facett::props::vectors::is_feature_file;
use facett::raster::Content;
use facett::raster::formats::{is_raster_name, is_tile_folder};
use godot::classes::editor_export_platform::ExportMessageType;
use godot::classes::{ConfigFile, EditorExportPlugin, FileAccess, IEditorExportPlugin};
use godot::prelude::*;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorExportPlugin)]
pub struct FacettExporter {
    /// The sources that have been followed.
    sources: HashSet<PathBuf>,
    /// The files that a world reads.
    needed: HashSet<String>,
    /// The files that Godot has stored as they are.
    stored: HashSet<String>,
    needs: Needs,
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for FacettExporter {
    /// Plugins run in the order of their names, and those for C# and GDScript hide scripts from any after them.
    fn get_name(&self) -> GString {
        "Addon facett".into()
    }

    fn export_begin(&mut self, _: PackedStringArray, _: bool, _: GString, _: u32) {
        (self.sources, self.needed, self.stored, self.needs) = Default::default();
    }

    fn export_file(&mut self, path: GString, class: GString, _: PackedStringArray) {
        if is_stored_as_it_is(&path) {
            if self.needed.contains(&path.to_string()) {
                self.base_mut().skip();
            }
            self.stored.insert(path.to_string());
        }
        let files = files::project();
        for mention in mentions::in_file(&path, &class.to_string()) {
            let source = path_of(&mention.path);
            if is_ours(&files, &source, &mention) && self.sources.insert(source.clone()) {
                let needed = match is_feature_file(&source) && !files.system.is_folder(&source) {
                    true => [source].into(),
                    false => self.needs.of(&files, &files_named_by(&files, &source)),
                };
                for file in needed {
                    if let Err(cause) = self.add_original(&files, &file) {
                        self.warn(&format!("{path} needs {}, which {cause}.", file.display()));
                    }
                }
            }
        }
    }

    fn customize_resource(&mut self, _: Gd<Resource>, _: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _: Gd<Node>, _: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}

impl FacettExporter {
    fn add_original(&mut self, files: &Files, file: &Path) -> Result<(), &'static str> {
        let packed = in_pack(file).ok_or("is outside the project; move it in, or name it by a relative path")?;
        if !self.needed.insert(packed.clone()) {
            return Ok(());
        }
        let on_disk = files.system.on_disk(file).ok_or("is missing")?.to_string_lossy().into_owned();
        if !self.stored.contains(&packed) {
            let bytes = FileAccess::get_file_as_bytes(&on_disk);
            if !files.open(file).is_ok_and(|open| open.size() == bytes.len() as u64) {
                return Err("cannot be read, or is too large to pack; ship it beside the game");
            }
            self.base_mut().add_file(&packed, &bytes, false);
        }
        self.base_mut().add_file(&version_path(&packed), &FileAccess::get_md5(&on_disk).to_utf8_buffer(), false);
        Ok(())
    }

    fn warn(&self, message: &str) {
        if let Some(mut platform) = self.base().get_export_platform() {
            platform.add_message(ExportMessageType::WARNING, "facett", message);
        }
    }
}

fn is_ours(files: &Files, path: &Path, mention: &Mention) -> bool {
    if files.system.is_folder(path) {
        let is_root = in_pack(path).is_none_or(|packed| packed.ends_with('/'));
        return !is_root && (mention.is_certain || is_tile_folder(files, path));
    }
    let is_own = has_extension(path, WORLD_FILE)
        || has_extension(path, STAMP_FILE)
        || mention.is_near_features && is_feature_file(path);
    let has_our_name = is_own || is_raster_name(path, Content::Heights) || is_raster_name(path, Content::Colour);
    // A string that names no file may be a pattern, which the script fills in.
    let is_pattern = path.to_string_lossy().contains(['%', '{']);
    if files.system.on_disk(path).is_some() {
        let is_imported = FileAccess::file_exists(&format!("{}.import", path.display()));
        has_our_name || mention.is_certain && !is_imported && !files::is_godots_own(path)
    } else {
        mention.is_certain && has_our_name && !is_pattern
    }
}

fn is_stored_as_it_is(path: &GString) -> bool {
    let (import, mut settings) = (format!("{path}.import"), ConfigFile::new_gd());
    !FileAccess::file_exists(&import)
        || settings.load(&import) == godot::global::Error::OK
            && settings.get_value_ex("remap", "importer").default(&"".to_variant()).done() == "keep".to_variant()
}
