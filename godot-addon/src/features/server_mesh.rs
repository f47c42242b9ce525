//! A mesh in the rendering server, which a worker may make and drop.

use godot::classes::RenderingServer;
use godot::prelude::*;
use std::sync::{PoisonError, RwLock};

static HAS_SHUT_DOWN: RwLock<bool> = RwLock::new(false);

/// Compatibility only queues a worker's calls for the main thread, and the headless renderer is not safe for threads.
pub fn workers_may_upload() -> bool {
    RenderingServer::singleton().get_rendering_device().is_some()
}

/// Carries out the frees that workers have queued, and keeps any that outlive their node away from the server.
pub fn shut_down() {
    *HAS_SHUT_DOWN.write().unwrap_or_else(PoisonError::into_inner) = true;
    RenderingServer::singleton().force_sync();
}

fn with_server<T>(work: impl FnOnce(&mut RenderingServer) -> T) -> Option<T> {
    let has_shut_down = HAS_SHUT_DOWN.read().unwrap_or_else(PoisonError::into_inner);
    (!*has_shut_down).then(|| work(&mut RenderingServer::singleton()))
}

pub struct ServerMesh(Rid);

impl ServerMesh {
    pub fn new(surface: &VarDictionary) -> Self {
        // Unlike `mesh_add_surface`, this uploads on the thread that calls it.
        Self(
            with_server(|server| server.mesh_create_from_surfaces(&array![surface.clone().upcast_any_dictionary()]))
                .unwrap_or(Rid::Invalid),
        )
    }

    pub fn rid(&self) -> Rid {
        self.0
    }
}

impl Drop for ServerMesh {
    fn drop(&mut self) {
        with_server(|server| server.free_rid(self.0));
    }
}
