//! `FacettTextureSet`, and the one texture array that all of a ground's sets go into.

use facett::{Error, Result};
use glam::DVec3;
use godot::classes::image::{Format, Interpolation};
use godot::classes::{Image, Texture2D, Texture2DArray};
use godot::prelude::*;

const DEPOSITS: usize = 5;
const LARGEST_SIDE: i32 = 2048;

/// In the order of `textures.gdshaderinc`.
#[derive(GodotConvert, Var, Export, Clone, Copy, Debug, Default, PartialEq)]
#[godot(via = i64)]
pub enum Deposit {
    #[default]
    Soil,
    Rock,
    Vegetation,
    Ice,
    Sand,
}

/// Textures for one kind of ground.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct FacettTextureSet {
    /// The kind of ground that it replaces.
    #[export]
    deposit: Deposit,
    /// An sRGB texture that tiles.
    #[export]
    albedo: Option<Gd<Texture2D>>,
    /// Optional, with green up as Godot's own materials take it.
    #[export]
    normal_map: Option<Gd<Texture2D>>,
    /// The ground that one copy of the texture spans.
    #[export(range = (0.05, 100.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 2.0)]
    size_m: f64,
}

#[godot_api]
impl FacettTextureSet {
    /// Bare, gentle ground.
    #[constant]
    const DEPOSIT_SOIL: i64 = Deposit::Soil as i64;
    /// Cliffs and steep slopes.
    #[constant]
    const DEPOSIT_ROCK: i64 = Deposit::Rock as i64;
    /// Steppe, grass and forest.
    #[constant]
    const DEPOSIT_VEGETATION: i64 = Deposit::Vegetation as i64;
    /// Snow and ice on land.
    #[constant]
    const DEPOSIT_ICE: i64 = Deposit::Ice as i64;
    /// Beaches and dunes.
    #[constant]
    const DEPOSIT_SAND: i64 = Deposit::Sand as i64;
}

/// For each deposit, what its last set with an albedo says now.
#[derive(Clone, Default, PartialEq)]
pub struct Textures {
    images: [Option<[Option<Gd<Texture2D>>; 2]>; DEPOSITS],
    repeats_per_m: [f32; DEPOSITS],
}

impl Textures {
    pub fn new(sets: &Array<Option<Gd<FacettTextureSet>>>) -> Self {
        let mut textures = Self::default();
        for set in sets.iter_shared().flatten().filter(|set| set.bind().albedo.is_some()) {
            let set = set.bind();
            textures.images[set.deposit as usize] = Some([set.albedo.clone(), set.normal_map.clone()]);
            let size_m = if set.size_m.is_nan() { 1.0 } else { set.size_m.clamp(0.01, 1e5) };
            textures.repeats_per_m[set.deposit as usize] = size_m.recip() as f32;
        }
        textures
    }

    pub fn is_empty(&self) -> bool {
        self.images.iter().all(Option::is_none)
    }

    pub fn has_images_of(&self, other: &Self) -> bool {
        self.images == other.images
    }

    /// Two layers a set, all at the size of the largest, and each deposit's first layer.
    pub fn array(&self) -> Result<(Gd<Texture2DArray>, PackedInt32Array)> {
        let textures = || self.images.iter().flatten().flatten();
        let side = textures().flatten().map(|texture| texture.get_width().max(texture.get_height())).max().unwrap_or(1);
        let layers = textures()
            .map(|texture| layer(texture.as_ref(), side.clamp(1, LARGEST_SIDE)))
            .collect::<Result<Array<_>>>()?;
        let mut array = Texture2DArray::new_gd();
        if !layers.is_empty() {
            array.create_from_images(&layers);
        }
        Ok((array, (0..DEPOSITS).map(|deposit| 2 * self.images[..deposit].iter().flatten().count() as i32).collect()))
    }

    /// Where the scene's origin falls in each texture, and the texture's repeats a metre.
    pub fn placements(&self, origin: DVec3) -> PackedVector4Array {
        self.repeats_per_m.iter().map(|&per_m| super::grain::placement(origin, per_m, 0.0)).collect()
    }
}

/// With no texture, a flat normal map.
fn layer(texture: Option<&Gd<Texture2D>>, side: i32) -> Result<Gd<Image>> {
    let unreadable =
        || Error::invalid("a texture of texture_sets", "without readable pixels", "an image that has loaded");
    let mut image = match texture {
        Some(texture) => {
            texture.get_image().filter(|image| !image.is_empty()).ok_or_else(unreadable)?.duplicate_resource()
        }
        None => super::image(1, 1, Format::RGBA8, &[128, 128, 255, 255]),
    };
    if image.is_compressed() && image.decompress() != godot::global::Error::OK {
        return Err(unreadable());
    }
    image.clear_mipmaps();
    image.convert(Format::RGBA8);
    image.resize_ex(side, side).interpolation(Interpolation::CUBIC).done();
    image.generate_mipmaps();
    Ok(image)
}
