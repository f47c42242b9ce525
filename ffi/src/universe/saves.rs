//! The edits of a galaxy's bodies.

use super::address::read_address;
use crate::context::FacettContext;
use crate::pointer::{borrow, free, hand_over, read_optional_text, required};
use crate::status::{FacettStatus, c_string, guard};
use crate::world::FacettWorld;
use facett::universe::Saves;
use std::ffi::{CString, c_char};

/// The stamps and removed objects of the bodies that have any, by address.
pub struct FacettSaves {
    core: Saves,
    notice: CString,
}

/// The folder is on disk, has a stamp file for each edited body, and is made by the first write.
/// `folder` may be NULL, for edits that last only as long as the object does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_saves_new(folder: *const c_char, saves: *mut *mut FacettSaves) -> FacettStatus {
    guard(|| unsafe {
        let folder = read_optional_text("folder", folder)?;
        let core = folder.map_or(Ok(Saves::in_memory()), |folder| Saves::in_folder(folder.as_ref()))?;
        hand_over("saves", saves, || Ok(FacettSaves { notice: c_string(core.notice().unwrap_or_default()), core }))
    })
}

/// Says so if the folder was begun with other generated bodies or ground, and is otherwise "". Lent by `saves`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_saves_notice(saves: *const FacettSaves, text: *mut *const c_char) -> FacettStatus {
    guard(|| unsafe {
        required("text", text)?.write_unaligned(borrow("saves", saves)?.notice.as_ptr());
        Ok(())
    })
}

/// A solid body's world, with its edits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_saves_open_world(
    saves: *const FacettSaves,
    context: *const FacettContext,
    address: *const c_char,
    world: *mut *mut FacettWorld,
) -> FacettStatus {
    guard(|| unsafe {
        let (saves, context) = (&borrow("saves", saves)?.core, &borrow("context", context)?.0);
        let address = read_address("address", address)?;
        hand_over("world", world, || Ok(FacettWorld::new(context, saves.open_world(address)?)))
    })
}

/// Takes the edits of a world that was opened from an address as that body's, in place of any before. It
/// touches no file, and keeps no more of the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_saves_keep(
    saves: *const FacettSaves,
    address: *const c_char,
    world: *const FacettWorld,
) -> FacettStatus {
    guard(|| unsafe {
        Ok(borrow("saves", saves)?.core.keep(read_address("address", address)?, &borrow("world", world)?.core)?)
    })
}

/// Moves the kept edits from memory to the folder. Each file is either as it was or whole, and edits that
/// cannot be written stay in memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_saves_write(saves: *const FacettSaves) -> FacettStatus {
    guard(|| unsafe { Ok(borrow("saves", saves)?.core.write()?) })
}

/// It writes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn facett_saves_free(saves: *mut FacettSaves) {
    unsafe { free(saves) }
}
