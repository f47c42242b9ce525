//! What is saved of a galaxy: the stamps and removed objects of the bodies that have any. All else is generated again.

use super::UNIVERSE_VERSION;
use super::address::Address;
use super::system::System;
use crate::field::stamps::{Stamps, replace};
use crate::files::Files;
use crate::world::{TERRAIN_VERSION, World};
use crate::{Error, Result};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

const VERSIONS_FILE: &str = "versions.toml";

/// Clones share the edits, and any thread may use one.
#[derive(Clone, Default)]
pub struct Saves(Arc<Store>);

#[derive(Default)]
struct Store {
    folder: Option<PathBuf>,
    notice: Option<String>,
    /// Edits that the folder lacks.
    unwritten: Mutex<BTreeMap<Address, Arc<Stamps>>>,
    /// Bodies whose files this has read or written, and so may replace.
    known: Mutex<BTreeSet<Address>>,
    /// Held while writing, so that older edits never land on top of newer ones.
    writing: Mutex<()>,
}

#[derive(Deserialize)]
struct Versions {
    universe_version: u32,
    terrain_version: u32,
}

impl Saves {
    /// The edits last as long as this does.
    pub fn in_memory() -> Self {
        Self::default()
    }

    /// The folder has a stamp file for each edited body, and is made by the first `write`.
    pub fn in_folder(folder: &Path) -> Result<Self> {
        let folder = std::path::absolute(folder).map_err(|cause| Error::unreadable(folder, cause))?;
        if folder.exists() && !folder.is_dir() {
            return Err(Error::unreadable(&folder, "it is not a folder"));
        }
        let notice = notice_for(&folder.join(VERSIONS_FILE))?;
        Ok(Self(Arc::new(Store { folder: Some(folder), notice, ..Store::default() })))
    }

    /// Says so if the folder was begun with other generated bodies or ground.
    pub fn notice(&self) -> Option<&str> {
        self.0.notice.as_deref()
    }

    /// A solid body's world, with its edits. It may read a file.
    pub fn open_world(&self, address: Address) -> Result<World> {
        let world = System::at(address)?.body(address)?.world()?;
        if let Some(stamps) = self.unwritten().get(&address) {
            return Ok(world.under(Stamps::clone(stamps)));
        }
        match self.0.folder.as_deref().map(|folder| file_of(folder, address)) {
            Some(file) if exists(&file)? => {
                let restored = world.with_stamp_file(&Files::default(), &file);
                if restored.is_ok() {
                    locked(&self.0.known).insert(address);
                } else {
                    locked(&self.0.known).remove(&address);
                }
                restored
            }
            _ => Ok(world),
        }
    }

    /// Takes a world's edits as the body's, in place of any before. It touches no file, and keeps no more of the world.
    pub fn keep(&self, address: Address, world: &World) -> Result<()> {
        // Edits that were filed under the wrong body would be lost, and spoil that one.
        System::at(address)?.body(address)?.check_is_source_of(world)?;
        // With a folder, having no edits is news too: there may be a file to remove.
        if world.stamps().has_edits() || self.0.folder.is_some() {
            self.unwritten().insert(address, world.stamps().clone().into());
        } else {
            self.unwritten().remove(&address);
        }
        Ok(())
    }

    /// Moves the kept edits from memory to the folder. Each file is either as it was or whole, and edits that cannot
    /// be written stay in memory. A file that was never read, or could not be, is first copied to `NAME.1.bak`.
    pub fn write(&self) -> Result<()> {
        let Some(folder) = &self.0.folder else {
            return Err(Error::invalid("the save folder", "missing", "given before edits are written"));
        };
        let _alone = locked(&self.0.writing);
        let pending = self.unwritten().clone();
        let failed = |path: &Path, cause| Error::unreadable(path, format!("it cannot be written: {cause}"));
        let versions = folder.join(VERSIONS_FILE);
        if pending.values().any(|stamps| stamps.has_edits()) && !exists(&versions)? {
            let text = format!("universe_version = {UNIVERSE_VERSION}\nterrain_version = {TERRAIN_VERSION}\n");
            std::fs::create_dir_all(folder).map_err(|cause| failed(folder, cause))?;
            replace(&versions, text.as_bytes()).map_err(|cause| failed(&versions, cause))?;
        }
        let write_one = |(address, stamps): (Address, Arc<Stamps>)| {
            let file = file_of(folder, address);
            if file.is_file() && !locked(&self.0.known).contains(&address) {
                back_up(&file).map_err(|cause| failed(&file, cause))?;
            }
            if stamps.has_edits() {
                stamps.save(&file)?;
                locked(&self.0.known).insert(address);
            } else if exists(&file)? {
                std::fs::remove_file(&file).map_err(|cause| failed(&file, cause))?;
            }
            let mut unwritten = self.unwritten();
            if unwritten.get(&address).is_some_and(|latest| Arc::ptr_eq(latest, &stamps)) {
                unwritten.remove(&address);
            }
            Ok(())
        };
        // One bad file does not stop the others.
        pending.into_iter().map(write_one).fold(Ok(()), Result::and)
    }

    fn unwritten(&self) -> MutexGuard<'_, BTreeMap<Address, Arc<Stamps>>> {
        locked(&self.0.unwritten)
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn back_up(file: &Path) -> std::io::Result<u64> {
    let mut copies = (1_u64..).map(|number| file.with_extension(format!("stamps.{number}.bak")));
    std::fs::copy(file, copies.find(|copy| !copy.exists()).expect("the numbers have no end"))
}

fn file_of(folder: &Path, address: Address) -> PathBuf {
    // Windows allows no colon in a name.
    folder.join(format!("{}.stamps", address.to_string().replace(':', "_")))
}

fn exists(path: &Path) -> Result<bool> {
    path.try_exists().map_err(|cause| Error::unreadable(path, cause))
}

fn notice_for(file: &Path) -> Result<Option<String>> {
    if !exists(file)? {
        return Ok(None);
    }
    let bytes = Files::default().read(file, "a list of versions", 1)?;
    let Versions { universe_version, terrain_version } = toml::from_str(&encoding_rs::UTF_8.decode(&bytes).0)
        .map_err(|error| Error::malformed(file, error.message()))?;
    Ok(((universe_version, terrain_version) != (UNIVERSE_VERSION, TERRAIN_VERSION)).then(|| {
        format!(
            "{}: these edits were saved with universe version {universe_version} and terrain version \
             {terrain_version}, and open with {UNIVERSE_VERSION} and {TERRAIN_VERSION}, so the ground under them has moved",
            file.display()
        )
    }))
}
