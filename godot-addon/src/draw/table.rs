//! A list of texels that a shader reads by index, and that is replaced whole.

use super::{Writer, image_of};
use godot::classes::ImageTexture;
use godot::classes::image::Format;
use godot::prelude::*;

/// `prop.gdshaderinc` has the same number.
const ROW_TEXELS: usize = 256;

pub struct Table {
    texture: Gd<ImageTexture>,
    row_texels: usize,
    padded: PackedByteArray,
    /// With the count of bytes that the texture holds.
    writer: Option<(usize, Writer)>,
}

impl Default for Table {
    fn default() -> Self {
        Self::with_rows_of(ROW_TEXELS)
    }
}

impl Table {
    pub fn with_rows_of(row_texels: usize) -> Self {
        Self { texture: ImageTexture::new_gd(), row_texels, padded: PackedByteArray::new(), writer: None }
    }

    pub fn texture(&self) -> Gd<ImageTexture> {
        self.texture.clone()
    }

    /// What lies past the end of `texels` is left over from earlier.
    pub fn upload(&mut self, texels: &[[f32; 4]]) {
        let (bytes, row_bytes): (&[u8], _) = (bytemuck::cast_slice(texels), self.row_texels * size_of::<[f32; 4]>());
        if let Some((_, writer)) = self.writer.as_mut().filter(|(room, _)| bytes.len() <= *room) {
            self.padded.as_mut_slice()[..bytes.len()].copy_from_slice(bytes);
            return writer.write(0, &self.padded);
        }
        let room = (bytes.len() * 5 / 4 + 1).next_multiple_of(4 * row_bytes);
        self.padded = [bytes, &vec![0; room - bytes.len()]].concat().into();
        let image = image_of(self.row_texels, room / row_bytes, Format::RGBAF, &self.padded);
        self.texture.set_image(&image);
        self.writer = Some((room, Writer::new(self.texture.get_rid(), &image)));
    }
}
