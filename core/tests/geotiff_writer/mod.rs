//! Writes small GeoTIFFs for tests.
//!
//! `GeoTiff::new([360, 180], |col, row| (col + row) as i16).globe().write()` gives a file that
//! lasts until it is dropped.

// Each test crate uses its own part of this module.
#![allow(dead_code)]

use facett::raster::{Raster, RasterOptions};
use std::collections::BTreeMap;
use tempfile::{NamedTempFile, TempPath};
use tiff_core::{ByteOrder, Compression, Tag, TagValue};
use tiff_writer::{ImageBuilder, TiffWriteSample, TiffWriter, WriteOptions};

pub const RASTER_TYPE: u16 = 1025;
pub const GEOGRAPHIC_SYSTEM: u16 = 2048;
pub const PROJECTED_SYSTEM: u16 = 3072;
pub const LINEAR_UNIT: u16 = 3076;
pub const VERTICAL_SYSTEM: u16 = 4096;
pub const VERTICAL_UNIT: u16 = 4099;

const MODEL_TYPE: u16 = 1024;
const TAG_DOUBLES: u16 = 34736;

/// By default a heightmap with no coordinates, in Deflate tiles.
pub struct GeoTiff<T> {
    /// The full resolution, then any overviews.
    images: Vec<([u32; 2], Vec<T>)>,
    /// A tile size, or `None` and the rows in a strip.
    chunk: (Option<u32>, u32),
    compression: Compression,
    byte_order: ByteOrder,
    left_out: Vec<usize>,
    tags: BTreeMap<u16, TagValue>,
    keys: BTreeMap<u16, [u16; 2]>,
}

fn pixels<T>([cols, rows]: [u32; 2], value: impl Fn(u32, u32) -> T) -> Vec<T> {
    (0..cols * rows).map(|i| value(i % cols, i / cols)).collect()
}

impl<T: TiffWriteSample + Copy> GeoTiff<T> {
    /// `value` gets a column and a row.
    pub fn new(size: [u32; 2], value: impl Fn(u32, u32) -> T) -> Self {
        Self {
            images: vec![(size, pixels(size, value))],
            chunk: (Some(128), 128),
            compression: Compression::Deflate,
            byte_order: ByteOrder::LittleEndian,
            left_out: Vec::new(),
            tags: BTreeMap::new(),
            keys: BTreeMap::new(),
        }
    }

    /// Covers the Earth with area pixels, from 180 degrees west.
    pub fn globe(self) -> Self {
        let [cols, rows] = self.images[0].0.map(f64::from);
        self.geographic([-180.0, 90.0], [360.0 / cols, 180.0 / rows])
    }

    /// On WGS 84, from the top left corner.
    pub fn geographic(self, corner: [f64; 2], pixel_degrees: [f64; 2]) -> Self {
        self.key(MODEL_TYPE, 2).key(GEOGRAPHIC_SYSTEM, 4326).tie(corner, pixel_degrees)
    }

    /// In a UTM zone, with area pixels.
    pub fn projected(self, pixel_m: f64) -> Self {
        self.key(MODEL_TYPE, 1).key(PROJECTED_SYSTEM, 32610).tie([500_000.0, 5_000_000.0], [pixel_m; 2])
    }

    pub fn tie(self, [x, y]: [f64; 2], [dx, dy]: [f64; 2]) -> Self {
        self.tag(33550, TagValue::Double(vec![dx, dy, 0.0]))
            .tag(33922, TagValue::Double(vec![0.0, 0.0, 0.0, x, y, 0.0]))
    }

    /// Replaces the tie point with a matrix: x is `a col + b row + c`, and y likewise.
    pub fn transformation(mut self, [a, b, c]: [f64; 3], [d, e, f]: [f64; 3]) -> Self {
        self.tags.retain(|code, _| ![33550, 33922].contains(code));
        let rows = [[a, b, 0.0, c], [d, e, 0.0, f], [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
        self.tag(34264, TagValue::Double(rows.concat()))
    }

    /// Makes the corner the centre of the first pixel.
    pub fn pixel_is_point(self) -> Self {
        self.key(RASTER_TYPE, 2)
    }

    /// A body with no EPSG code.
    pub fn on_sphere(mut self, radius_m: f64) -> Self {
        self.keys.extend([2057, 2058].map(|axis| (axis, [TAG_DOUBLES, 0])));
        self.key(GEOGRAPHIC_SYSTEM, 32767).tag(TAG_DOUBLES, TagValue::Double(vec![radius_m]))
    }

    pub fn nodata(self, text: &str) -> Self {
        self.tag(42113, TagValue::Ascii(text.into()))
    }

    /// GDAL's notes on the band, by role: `scale`, `offset` or `unittype`.
    pub fn band_notes(self, notes: &[(&str, &str)]) -> Self {
        let item =
            |(role, text): &(&str, &str)| format!(r#"<Item name="{role}" sample="0" role="{role}">{text}</Item>"#);
        let items: String = notes.iter().map(item).collect();
        self.tag(42112, TagValue::Ascii(format!("<GDALMetadata>{items}</GDALMetadata>")))
    }

    pub fn key(mut self, key: u16, value: u16) -> Self {
        self.keys.insert(key, [0, value]);
        self
    }

    pub fn tag(mut self, code: u16, value: TagValue) -> Self {
        self.tags.insert(code, value);
        self
    }

    pub fn overview(mut self, size: [u32; 2], value: impl Fn(u32, u32) -> T) -> Self {
        self.images.push((size, pixels(size, value)));
        self
    }

    pub fn tiles(self, side: u32) -> Self {
        Self { chunk: (Some(side), side), ..self }
    }

    pub fn strips(self, rows: u32) -> Self {
        Self { chunk: (None, rows), ..self }
    }

    pub fn compression(self, compression: Compression) -> Self {
        Self { compression, ..self }
    }

    pub fn big_endian(self) -> Self {
        Self { byte_order: ByteOrder::BigEndian, ..self }
    }

    /// Makes the file sparse. Tiles count row by row.
    pub fn leave_out(self, tiles: impl IntoIterator<Item = usize>) -> Self {
        Self { left_out: tiles.into_iter().collect(), ..self }
    }

    /// The file is deleted when the path is dropped.
    pub fn write(&self) -> TempPath {
        let (file, path) = NamedTempFile::with_suffix(".tif").unwrap().into_parts();
        let options = WriteOptions { byte_order: self.byte_order, ..WriteOptions::default() };
        let mut writer = TiffWriter::new(file, options).unwrap();
        let mut tags = self.tags.clone();
        if !self.keys.is_empty() {
            let entries = self.keys.iter().map(|(&key, &[location, value])| [key, location, 1, value]);
            let directory = std::iter::once([1, 1, 0, self.keys.len() as u16]).chain(entries);
            tags.insert(34735, TagValue::Short(directory.flatten().collect()));
        }
        for (index, ([cols, rows], values)) in self.images.iter().enumerate() {
            let image = ImageBuilder::new(*cols, *rows);
            let with_tag =
                |image: ImageBuilder, (&code, value): (&u16, &TagValue)| image.tag(Tag::new(code, value.clone()));
            let image = if index == 0 { tags.iter().fold(image, with_tag) } else { image.overview() };
            self.write_image(&mut writer, image, [*cols, *rows], values);
        }
        writer.finish().unwrap();
        path
    }

    /// Writes the file and opens it with default options.
    pub fn open(&self) -> Opened {
        let path = self.write();
        let raster = Raster::open(&path, RasterOptions::default()).unwrap();
        Opened { raster, path }
    }

    fn write_image(
        &self,
        writer: &mut TiffWriter<std::fs::File>,
        image: ImageBuilder,
        [cols, rows]: [u32; 2],
        values: &[T],
    ) {
        let (tile_cols, chunk_rows) = self.chunk;
        let image = image.sample_type::<T>().compression(self.compression);
        let image = match tile_cols {
            Some(side) => image.tiles(side, side),
            None => image.strips(chunk_rows),
        };
        let image = writer.add_image(image).unwrap();
        let chunk_cols = tile_cols.unwrap_or(cols);
        let across = cols.div_ceil(chunk_cols);
        for index in 0..across * rows.div_ceil(chunk_rows) {
            let (left, top) = (index % across * chunk_cols, index / across * chunk_rows);
            let height = tile_cols.unwrap_or(chunk_rows.min(rows - top));
            let chunk = pixels([chunk_cols, height], |col, row| {
                values[((top + row).min(rows - 1) * cols + (left + col).min(cols - 1)) as usize]
            });
            let index = index as usize;
            if self.left_out.contains(&index) {
                writer.write_block_sparse(&image, index).unwrap();
            } else {
                writer.write_block(&image, index, &chunk).unwrap();
            }
        }
    }
}

/// A raster, with the file that it reads.
pub struct Opened {
    raster: Raster,
    pub path: TempPath,
}

impl std::ops::Deref for Opened {
    type Target = Raster;

    fn deref(&self) -> &Raster {
        &self.raster
    }
}
