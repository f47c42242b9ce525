//! A list of texels that a shader reads by index, and that is replaced whole.

use super::image;
use godot::classes::ImageTexture;
use godot::classes::image::Format;
use godot::prelude::*;

/// `prop.gdshaderinc` has the same number.
const ROW_TEXELS: usize = 256;

pub struct Table {
    texture: Gd<ImageTexture>,
    padded: Vec<[f32; 4]>,
}

impl Default for Table {
    fn default() -> Self {
        Self { texture: ImageTexture::new_gd(), padded: Vec::new() }
    }
}

impl Table {
    pub fn texture(&self) -> Gd<ImageTexture> {
        self.texture.clone()
    }

    /// What lies past the end of `texels` is left over from earlier.
    pub fn upload(&mut self, texels: &[[f32; 4]]) {
        let must_grow = self.padded.len() < texels.len().max(1);
        if must_grow {
            self.padded.resize((texels.len() * 5 / 4 + 1).next_multiple_of(4 * ROW_TEXELS), [0.0; 4]);
        }
        self.padded[..texels.len()].copy_from_slice(texels);
        let image =
            image(ROW_TEXELS, self.padded.len() / ROW_TEXELS, Format::RGBAF, bytemuck::cast_slice(&self.padded));
        if must_grow {
            self.texture.set_image(&image);
        } else {
            self.texture.update(&image);
        }
    }
}
