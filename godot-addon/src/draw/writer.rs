//! Replaces a texture's layers, many times a frame.

use super::image_of;
use godot::classes::image::Format;
use godot::classes::{Image, RenderingDevice, RenderingServer};
use godot::prelude::*;

/// The server copies an `Image` for each update, which costs more than the upload. So where the device may be used from
/// this thread, the bytes go straight to it. The server must keep the texture's format as it is.
pub enum Writer {
    Device { device: Gd<RenderingDevice>, texture: Rid },
    Server { texture: Rid, size: [usize; 2], format: Format },
}

impl Writer {
    /// For a texture that was made from images like this one, until it is made again.
    pub fn new(texture: Rid, like: &Gd<Image>) -> Self {
        let server = RenderingServer::singleton();
        match server.get_rendering_device().filter(|_| server.is_on_render_thread()) {
            Some(device) => Self::Device { device, texture: server.texture_get_rd_texture(texture) },
            None => {
                let size = [like.get_width(), like.get_height()].map(|side| side as usize);
                Self::Server { texture, size, format: like.get_format() }
            }
        }
    }

    /// The bytes may be changed afterwards. They are copied then if a render thread still holds them.
    pub fn write(&mut self, layer: usize, bytes: &PackedByteArray) {
        match self {
            Self::Device { device, texture } => {
                // The device prints its own errors.
                device.texture_update(*texture, layer as u32, bytes);
            }
            Self::Server { texture, size: [width, height], format } => {
                let image = image_of(*width, *height, *format, bytes);
                RenderingServer::singleton().texture_2d_update(*texture, &image, layer as i32);
            }
        }
    }
}
