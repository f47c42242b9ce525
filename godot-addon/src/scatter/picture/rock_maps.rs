//! The generated rocks' maps, which the workers make once for each node.

use crate::draw::image;
use facett::Context;
use facett::props::rocks::{MAP_SIDE, Rock, VARIANTS};
use godot::classes::image::Format;
use godot::classes::{Image, Texture2DArray};
use godot::prelude::*;
use std::sync::{Arc, OnceLock};

#[derive(Default)]
pub struct RockMaps {
    /// By variant.
    awaited: Vec<Arc<OnceLock<Vec<[f32; 4]>>>>,
    layers: Vec<Gd<Image>>,
    texture: Option<Gd<Texture2DArray>>,
}

impl RockMaps {
    /// Returns whether the texture is ready. It never waits.
    pub fn prepare(&mut self, context: &Context) -> bool {
        if self.texture.is_some() {
            return true;
        }
        self.awaited
            .extend((self.awaited.len() as u32..VARIANTS).map(|variant| Rock::map_later(variant, context.pool())));
        if let Some(map) = self.awaited[self.layers.len()].get() {
            let mut layer = image(MAP_SIDE, MAP_SIDE, Format::RGBAF, bytemuck::cast_slice(map));
            // Not every device filters full floats.
            layer.convert(Format::RGBAH);
            self.layers.push(layer);
        }
        if self.layers.len() == self.awaited.len() {
            self.awaited.clear();
            self.texture.insert(Texture2DArray::new_gd()).create_from_images(&self.layers.drain(..).collect());
        }
        self.texture.is_some()
    }

    pub fn texture(&self) -> Option<Gd<Texture2DArray>> {
        self.texture.clone()
    }
}
