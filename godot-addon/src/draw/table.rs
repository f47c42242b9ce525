//! A list of texels that a shader reads by index, and that is replaced whole.

use super::image_of;
use godot::classes::ImageTexture;
use godot::classes::image::Format;
use godot::prelude::*;

/// `prop.gdshaderinc` has the same number.
const ROW_TEXELS: usize = 256;
const ROW_BYTES: usize = ROW_TEXELS * size_of::<[f32; 4]>();

pub struct Table {
    texture: Gd<ImageTexture>,
    padded: PackedByteArray,
}

impl Default for Table {
    fn default() -> Self {
        Self { texture: ImageTexture::new_gd(), padded: PackedByteArray::new() }
    }
}

impl Table {
    pub fn texture(&self) -> Gd<ImageTexture> {
        self.texture.clone()
    }

    /// What lies past the end of `texels` is left over from earlier.
    pub fn upload(&mut self, texels: &[[f32; 4]]) {
        let bytes: &[u8] = bytemuck::cast_slice(texels);
        let must_grow = self.padded.len() < bytes.len().max(1);
        if must_grow {
            self.padded = vec![0; (bytes.len() * 5 / 4 + 1).next_multiple_of(4 * ROW_BYTES)].into();
        }
        self.padded.as_mut_slice()[..bytes.len()].copy_from_slice(bytes);
        let image = image_of(ROW_TEXELS, self.padded.len() / ROW_BYTES, Format::RGBAF, &self.padded);
        if must_grow {
            self.texture.set_image(&image);
        } else {
            self.texture.update(&image);
        }
    }
}
