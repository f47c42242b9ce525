//! One texture array a channel, one layer a slot.

use super::{Writer, image};
use facett::select::Slot;
use facett::tile::{Channel, ChannelFormat, Tile};
use facett::{Grid, World};
use godot::classes::image::Format;
use godot::classes::rendering_device::Limit;
use godot::classes::{Image, RenderingServer, Texture2DArray};
use godot::prelude::*;
use std::borrow::Cow;

/// What every desktop driver allows. Compatibility has no way to ask.
const USUAL_LAYER_LIMIT: usize = 2048;

pub fn atlas_layer_limit() -> usize {
    static LIMIT: std::sync::OnceLock<usize> = std::sync::OnceLock::new();
    *LIMIT.get_or_init(|| {
        let device = RenderingServer::singleton().get_rendering_device();
        let limit = device.map(|device| device.limit_get(Limit::MAX_TEXTURE_ARRAY_LAYERS) as usize);
        limit.map_or(USUAL_LAYER_LIMIT, |limit| limit.min(USUAL_LAYER_LIMIT))
    })
}

pub struct Atlas {
    pub grid: Grid,
    pub slots: usize,
    /// Only for the channels that the world has.
    sheets: Vec<Sheet>,
    /// By slot. Most tiles are dry, so the water channel waits until a wet patch needs it.
    has_water: Vec<bool>,
}

struct Sheet {
    channel: Channel,
    texture: Gd<Texture2DArray>,
    writer: Writer,
    bytes: PackedByteArray,
    /// By slot. A tile that lacks the channel needs no upload to a layer that is all zeros.
    is_blank: Vec<bool>,
}

impl Sheet {
    fn new(channel: Channel, grid: Grid, slots: usize) -> Self {
        let blank = layer(channel, grid, &vec![0; channel.bytes(grid)]);
        let mut texture = Texture2DArray::new_gd();
        texture.create_from_images(&std::iter::repeat_n(blank.clone(), slots).collect());
        let writer = Writer::new(texture.get_rid(), &blank);
        Self { channel, texture, writer, bytes: blank.get_data(), is_blank: vec![true; slots] }
    }

    fn upload(&mut self, slot: Slot, tile: &Tile) {
        let is_blank = !tile.has(self.channel);
        if std::mem::replace(&mut self.is_blank[slot as usize], is_blank) && is_blank {
            return;
        }
        let bytes = tile.channel(self.channel);
        let bytes = if self.channel == Channel::Colour { premultiplied(bytes) } else { bytes.into() };
        self.bytes.as_mut_slice().copy_from_slice(&bytes);
        self.writer.write(slot as usize, &self.bytes);
    }
}

impl Atlas {
    pub fn new(grid: Grid, slots: usize) -> Self {
        Self { grid, slots, sheets: Vec::new(), has_water: vec![false; slots] }
    }

    /// Makes the textures that a world needs, and frees the others. Returns whether any came or went.
    ///
    /// An edit of the last world frees none, as its old tiles are drawn until their replacements have all come.
    pub fn fit(&mut self, world: &World, is_edit: bool) -> bool {
        let count = self.sheets.len();
        self.sheets.retain(|sheet| is_edit || sheet.channel.is_in(world));
        let kept = self.sheets.len();
        for channel in Channel::ALL {
            if channel.is_in(world) && self.texture(channel).is_none() {
                self.sheets.push(Sheet::new(channel, self.grid, self.slots));
            }
        }
        kept != count || kept != self.sheets.len()
    }

    pub fn texture(&self, channel: Channel) -> Option<Gd<Texture2DArray>> {
        self.sheets.iter().find(|sheet| sheet.channel == channel).map(|sheet| sheet.texture.clone())
    }

    pub fn upload(&mut self, slot: Slot, tile: &Tile) {
        self.has_water[slot as usize] = false;
        self.upload_channels(slot, tile, |channel| channel != Channel::Water);
    }

    pub fn upload_water(&mut self, slot: Slot, tile: &Tile) {
        if !std::mem::replace(&mut self.has_water[slot as usize], true) {
            self.upload_channels(slot, tile, |channel| channel == Channel::Water);
        }
    }

    fn upload_channels(&mut self, slot: Slot, tile: &Tile, is_wanted: impl Fn(Channel) -> bool) {
        self.sheets.iter_mut().filter(|sheet| is_wanted(sheet.channel)).for_each(|sheet| sheet.upload(slot, tile));
    }
}

/// Filtering straight alpha would give a picture a dark rim.
fn premultiplied(bytes: &[u8]) -> Cow<'_, [u8]> {
    let texels: &[[u8; 4]] = bytes.as_chunks().0;
    if texels.iter().fold(u8::MAX, |least, texel| least & texel[3]) == u8::MAX {
        return bytes.into();
    }
    let scaled = |level: u8, alpha: u8| ((u16::from(level) * u16::from(alpha) + 127) / 255) as u8;
    texels.iter().flat_map(|&[r, g, b, a]| [scaled(r, a), scaled(g, a), scaled(b, a), a]).collect()
}

pub fn layer(channel: Channel, grid: Grid, bytes: &[u8]) -> Gd<Image> {
    let format = match channel.format() {
        ChannelFormat::R32Float => Format::RF,
        ChannelFormat::Rgba16Float => Format::RGBAH,
        ChannelFormat::Rgba8Unorm => Format::RGBA8,
    };
    image(channel.side(grid), channel.side(grid), format, bytes)
}

pub fn uniform_name(channel: Channel) -> String {
    format!("facett_{}_atlas", channel.name())
}
