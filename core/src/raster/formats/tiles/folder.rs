//! Tiles as files named `z/x/y`: a whole folder, or one tile alone.

use super::{Address, MAX_TILE_BYTES, SAMPLE_TILES, Store, Survey, TileSet, side_and_rim};
use crate::files::Files;
use crate::raster::formats::Request;
use crate::raster::formats::input::Input;
use crate::raster::formats::names::{folder_number, lower_name, numbered_folders, tile_row};
use crate::raster::formats::picture::Shape;
use crate::raster::stamp::changed;
use crate::raster::{Content, Encoding, FileStamp, pyramid};
use crate::{Error, Result};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

const TILE_JSON_NAMES: [&str; 4] = ["metadata.json", "tiles.json", "tile.json", "tilejson.json"];
/// `gdal2tiles` writes it beside tiles whose rows count from the south.
const TMS_NAME: &str = "tilemapresource.xml";
const MAX_METADATA_MIB: u64 = 16;

#[derive(Default)]
struct Metadata {
    rows_from_south: bool,
    encoding: Option<String>,
}

impl Metadata {
    fn of(files: &Files, root: &Path) -> Result<Self> {
        let mut metadata = Self::default();
        let listed = files.list(root).map(|entries| Vec::from_iter(entries.into_iter().map(|entry| entry.path)));
        let names = TILE_JSON_NAMES.into_iter().chain([TMS_NAME]);
        let probed = |_| names.map(|name| root.join(name)).filter(|path| files.may_have(path)).collect();
        for path in listed.unwrap_or_else(probed) {
            let name = lower_name(&path);
            if name != TMS_NAME && !TILE_JSON_NAMES.contains(&name.as_str()) {
                continue;
            }
            let bytes = files.read(&path, "a tile set's metadata", MAX_METADATA_MIB)?;
            let text = encoding_rs::UTF_8.decode(&bytes).0;
            if name == TMS_NAME {
                if ["geodetic\"", "\"raster\""].iter().any(|profile| text.contains(profile)) {
                    return Err(Error::malformed(&path, "its tiles are not in Web Mercator"));
                }
                metadata.rows_from_south = true;
            } else {
                let json: serde_json::Value = serde_json::from_str(&text)
                    .map_err(|cause| Error::malformed(&path, format!("it is not JSON: {cause}")))?;
                // What mb-util copies from an MBTiles file says how that file counted, not how this folder does.
                metadata.rows_from_south |= json["scheme"] == "tms" && name != "metadata.json";
                metadata.encoding = json["encoding"].as_str().map(String::from).or(metadata.encoding);
            }
        }
        Ok(metadata)
    }

    /// Between a file's name and its place.
    fn oriented(&self, address: Address) -> Address {
        if self.rows_from_south { address.flipped() } else { address }
    }
}

struct Folder {
    files: Files,
    root: PathBuf,
    metadata: Metadata,
    stamp: Option<FileStamp>,
    /// What follows the row in a tile's name.
    endings: BTreeSet<String>,
    /// The tiles that were there at the opening. A later one would give a place two heights.
    listed: FxHashSet<Address>,
}

impl Store for Folder {
    fn read(&self, address: Address) -> Result<Option<Vec<u8>>> {
        if !self.listed.contains(&address) {
            return Ok(None);
        }
        for ending in &self.endings {
            let path = tile_path(&self.root, self.metadata.oriented(address), ending);
            let tile = match self.files.system.open(&path) {
                Ok(bytes) => Some(read_whole(&Input { path: path.clone(), bytes })?),
                Err(cause) if cause.kind() == ErrorKind::NotFound => None,
                Err(cause) => return Err(Error::unreadable(&path, cause)),
            };
            self.stamp.iter().try_for_each(|stamp| stamp.check_member(&path))?;
            if tile.is_some() {
                return Ok(tile);
            }
        }
        if !self.files.system.is_folder(&self.root) {
            return Err(Error::unreadable(&self.root, "the folder is no longer there"));
        }
        Err(changed(&self.root))
    }
}

fn tile_path(root: &Path, Address { zoom, tile: [col, row] }: Address, ending: &str) -> PathBuf {
    root.join(zoom.to_string()).join(col.to_string()).join(format!("{row}{ending}"))
}

fn read_whole(input: &Input) -> Result<Vec<u8>> {
    if input.size() > MAX_TILE_BYTES {
        return Err(input.malformed(format!("it is larger than the limit of {} MiB for a tile", MAX_TILE_BYTES >> 20)));
    }
    input.read(0, input.size())
}

/// Lists every tile's name.
pub(in crate::raster::formats) fn open_folder(
    pyramid::Request { files, path: root, options, content }: pyramid::Request,
    stamp: Option<FileStamp>,
) -> Result<TileSet> {
    let metadata = Metadata::of(files, root)?;
    let mut survey = Survey { encoding: metadata.encoding.clone(), ..Survey::default() };
    let (mut zooms, mut endings, mut middles) = (numbered_folders(files, root)?, BTreeSet::new(), Vec::new());
    let mut listed = FxHashSet::default();
    zooms.sort();
    for (zoom, folder) in zooms.iter().rev() {
        for (col, folder) in numbered_folders(files, folder)? {
            let mut column = Vec::new();
            for entry in files.list(&folder)? {
                let Some((row, ending)) = tile_row(&entry.path) else { continue };
                let address = Address::new((*zoom).into(), col.into(), row.into());
                let address = address.filter(|&address| tile_path(root, address, ending) == entry.path);
                let outside = || Error::malformed(&entry.path, "its name is not the z/x/y of a Web Mercator tile");
                column.push(metadata.oriented(address.ok_or_else(outside)?));
                endings.insert(ending.to_owned());
            }
            column.iter().for_each(|&address| survey.zooms.add_tile(address));
            listed.extend(&column);
            middles.extend(column.get(column.len() / 2));
        }
    }
    survey.samples = middles.iter().copied().step_by(middles.len().div_ceil(SAMPLE_TILES).max(1)).collect();
    TileSet::new(
        root,
        Box::new(Folder { files: files.clone(), root: root.into(), metadata, stamp, endings, listed }),
        survey,
        options,
        content,
    )
}

struct Single(Input);

impl Store for Single {
    fn read(&self, _: Address) -> Result<Option<Vec<u8>>> {
        read_whole(&self.0).map(Some)
    }
}

/// `None` if a picture is not a tile: by its path, by its shape, or because the user places it.
pub(in crate::raster::formats) fn open_single(request: &Request, shape: Shape) -> Result<Option<TileSet>> {
    let Request { files, input, options, content, .. } = *request;
    let is_heightmap = content == Content::Heights && (shape.channels < 3 || options.encoding == Some(Encoding::Grey));
    if is_heightmap || options.spacing_m.is_some() || options.bounds.is_some() || side_and_rim(shape.size).is_none() {
        return Ok(None);
    }
    let is_short = input.path.iter().count() < 3;
    let whole = files.system.on_disk(&input.path).filter(|_| is_short).and_then(|path| std::path::absolute(path).ok());
    let path = whole.as_deref().unwrap_or(&input.path);
    let named = || {
        let (col, zoom) = (path.parent()?, path.parent()?.parent()?);
        let address = Address::new(folder_number(zoom)?.into(), folder_number(col)?.into(), tile_row(path)?.0.into());
        address.zip(zoom.parent())
    };
    let Some((address, root)) = named() else {
        return Ok(None);
    };
    let metadata = Metadata::of(files, root)?;
    let address = metadata.oriented(address);
    let mut survey = Survey { samples: vec![address], encoding: metadata.encoding, ..Survey::default() };
    survey.zooms.add_tile(address);
    TileSet::new(&input.path, Box::new(Single(input.clone())), survey, options, content).map(Some)
}
