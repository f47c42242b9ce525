//! One band of one image in a TIFF: checks how it is stored, and reads windows of it.
//!
//! A *chunk* is a strip or a tile: the unit that is compressed.

use super::Cause;
use super::file::{File, MAX_CHUNK_BYTES};
use super::webp;
use crate::Result;
use crate::raster::formats::input;
use crate::raster::formats::samples::{Number, SampleFormat, Voids};
use crate::raster::grid::{Grid, Window};
use crate::raster::source::Scaling;
use tiff_reader::{Ifd, RasterLayout, TiffError};

const MAX_SIDE: u32 = input::MAX_SIDE as u32;

const UNCOMPRESSED: u16 = 1;
const WEBP: u16 = 50001;
/// None, LZW, JPEG, Deflate, PackBits, Deflate's old code, LERC, ZSTD and WebP.
const COMPRESSIONS: [u16; 9] = [UNCOMPRESSED, 5, 7, 8, 32773, 32946, 34887, 50000, WEBP];
const SIGNED: u16 = 2;
const FLOAT: u16 = 3;
const SEPARATE_PLANES: u16 = 2;

pub(super) struct Band {
    /// The index of its file among those of the image.
    pub file: usize,
    pub ifd: Ifd,
    pub format: SampleFormat,
    pub size: [i32; 2],
    index: usize,
    layout: RasterLayout,
    pub chunk_size: [i32; 2],
    /// Where each chunk starts, row by row; 0 for one that a sparse file leaves out.
    offsets: Vec<u64>,
    /// Kept only where the chunks are decoded here.
    lengths: Vec<u64>,
}

impl Band {
    pub fn new(files: &[File], file: usize, ifd: &Ifd, index: usize) -> Result<Self, Cause> {
        let (width, height) = (ifd.width(), ifd.height());
        if width > MAX_SIDE || height > MAX_SIDE {
            return Err(format!("it is {width}x{height} pixels; the limit is {MAX_SIDE} a side"));
        }
        let layout = ifd.raster_layout().map_err(|error| error.to_string())?;
        if !COMPRESSIONS.contains(&ifd.compression()) {
            let error = TiffError::UnsupportedCompression(ifd.compression());
            return Err(format!("{error}; use Deflate, LZW, ZSTD, LERC or PackBits"));
        }
        if index >= layout.samples_per_pixel {
            return Err("it declares an alpha band that it does not have".into());
        }
        let (chunk_size, offsets, lengths) = match ifd.tile_width().zip(ifd.tile_height()) {
            Some(tile) => (tile.into(), ifd.tile_offsets(), ifd.tile_byte_counts()),
            None => ([width, ifd.rows_per_strip().min(height)], ifd.strip_offsets(), ifd.strip_byte_counts()),
        };
        if chunk_size.iter().any(|side| !(1..=MAX_SIDE).contains(side)) {
            let [cols, rows] = chunk_size;
            return Err(format!("its blocks are {cols}x{rows} pixels; a side must be 1 to {MAX_SIDE}"));
        }
        let number = match layout.sample_format {
            FLOAT => Number::Float,
            SIGNED => Number::Signed,
            _ if files[file].has_half_floats(ifd) => Number::Float,
            _ => Number::Unsigned,
        };
        let mut band = Self {
            file,
            format: SampleFormat { number, bits: layout.bits_per_sample },
            ifd: ifd.clone(),
            size: [width as i32, height as i32],
            index,
            layout,
            chunk_size: chunk_size.map(|side| side as i32),
            offsets: Vec::new(),
            lengths: Vec::new(),
        };
        if !band.is_in_plain_strips() && band.chunk_bytes() > MAX_CHUNK_BYTES {
            let [needed, limit] = [band.chunk_bytes(), MAX_CHUNK_BYTES].map(|bytes| bytes.div_ceil(1 << 20));
            return Err(format!(
                "one of its blocks decodes to {needed} MiB; the limit is {limit} MiB, so save it with smaller tiles"
            ));
        }
        let (offsets, lengths) = offsets.zip(lengths).ok_or("it has no table of blocks")?;
        band.offsets = band.check_chunks(&offsets, &lengths, files[file].input.size())?;
        if band.is_webp_with_alpha() {
            band.lengths = lengths;
        }
        Ok(band)
    }

    /// Returns the offsets of this band's chunks.
    fn check_chunks(&self, offsets: &[u64], lengths: &[u64], file_bytes: u64) -> Result<Vec<u64>, Cause> {
        let per_plane = self.chunks().area();
        let planes = self.layout.samples_per_pixel / self.interleaved_bands();
        if offsets.len() != per_plane * planes || lengths.len() != offsets.len() {
            let (listed, needed) = (offsets.len().min(lengths.len()), per_plane * planes);
            return Err(format!("it lists {listed} blocks, and its size needs {needed}"));
        }
        let first = self.index / self.interleaved_bands() * per_plane;
        let chunks = self.chunks().indices().zip(offsets.iter().zip(lengths).skip(first));
        let checked = chunks.map(|(chunk, (&offset, &length))| {
            if offset == 0 || length == 0 {
                return Ok(0);
            }
            let end = offset.saturating_add(length);
            if end > file_bytes {
                return Err(format!("the file is truncated: it has {file_bytes} bytes, and a block ends at {end}"));
            }
            let pixels = Window::of_tile(chunk, self.chunk_size).intersection(self.window()).area();
            if self.is_in_plain_strips() && length < pixels as u64 * self.pixel_bytes() {
                return Err(format!("a strip of {pixels} pixels has only {length} bytes"));
            }
            Ok(offset)
        });
        checked.collect()
    }

    pub fn window(&self) -> Window {
        Window::new([0, 0], self.size)
    }

    fn chunks(&self) -> Window {
        self.window().tiles(self.chunk_size)
    }

    fn interleaved_bands(&self) -> usize {
        match self.layout.planar_configuration {
            SEPARATE_PLANES => 1,
            _ => self.layout.samples_per_pixel,
        }
    }

    pub fn pixel_bytes(&self) -> u64 {
        (self.layout.bytes_per_sample * self.interleaved_bands()) as u64
    }

    pub fn chunk_bytes(&self) -> u64 {
        (self.chunk_size[0] as u64 * self.chunk_size[1] as u64) * self.pixel_bytes()
    }

    /// Whether any part of a row can be read straight from the file, however large its strip is.
    fn is_in_plain_strips(&self) -> bool {
        let is_plain =
            self.ifd.compression() == UNCOMPRESSED && self.layout.predictor == 1 && self.ifd.fill_order() == 1;
        is_plain && !self.ifd.is_tiled() && !self.layout.is_bit_packed() && self.interleaved_bands() == 1
    }

    pub fn is_webp_with_alpha(&self) -> bool {
        self.ifd.compression() == WEBP && self.interleaved_bands() == 4 && self.format.bits == 8
    }

    pub fn is_in_encoded_strips(&self) -> bool {
        !self.ifd.is_tiled() && !self.is_in_plain_strips()
    }

    /// Whether a decoded chunk serves more than one block, and so is worth keeping.
    pub fn chunks_outlast(&self, block_size: [i32; 2]) -> bool {
        !self.is_in_plain_strips() && (0..2).any(|axis| block_size[axis] % self.chunk_size[axis] != 0)
    }

    pub fn decoded_bytes(&self) -> u64 {
        self.chunk_bytes() * self.offsets.len() as u64
    }

    /// Its offsets and lengths, here and in the library.
    pub fn table_bytes(&self) -> u64 {
        5 * size_of_val(&self.offsets[..]) as u64
    }

    pub fn is_overview_of(&self, full: &Self) -> bool {
        self.format == full.format && full.window().contains(self.window())
    }

    pub fn last_written_chunk(&self) -> Option<Window> {
        let written = self.chunks().indices().filter(|&chunk| self.offset_of(chunk) != 0);
        written.last().map(|chunk| Window::of_tile(chunk, self.chunk_size))
    }

    fn offset_of(&self, chunk: [i32; 2]) -> u64 {
        self.offsets[self.chunks().offset(chunk)]
    }

    pub fn is_absent(&self, window: Window) -> bool {
        let mut rows = self.chunks().rows_of(window.tiles(self.chunk_size));
        rows.all(|row| self.offsets[row].iter().all(|&offset| offset == 0))
    }

    pub fn read(&self, file: &File, window: Window, voids: Voids, scaling: Scaling) -> Result<Grid> {
        let bytes = if self.is_in_plain_strips() {
            self.read_plain_rows(file, window)?
        } else if self.is_webp_with_alpha() {
            self.read_webp(file, window)?.into_iter().skip(self.index).step_by(4).collect()
        } else {
            let ([col, row], rows, cols) = (window.start.map(|index| index as usize), window.height(), window.width());
            file.call(|tiff| match self.layout.samples_per_pixel {
                // This copies whole rows, where the other goes sample by sample.
                1 => tiff.read_window_bytes_from_ifd(&self.ifd, row, col, rows, cols),
                _ => tiff.read_band_window_bytes_from_ifd(&self.ifd, self.index, row, col, rows, cols),
            })?
        };
        Ok(Grid { window, values: self.format.heights(&bytes, voids, scaling) })
    }

    /// Makes voids of the chunks that a sparse file leaves out, which the library reads as zeros.
    pub fn clear_absent(&self, Grid { window, values }: &mut Grid) {
        for chunk in window.tiles(self.chunk_size).indices().filter(|&chunk| self.offset_of(chunk) == 0) {
            let absent = Window::of_tile(chunk, self.chunk_size).intersection(*window);
            window.rows_of(absent).for_each(|row| values[row].fill(f32::NAN));
        }
    }

    /// Red, green, blue and alpha.
    pub fn read_webp(&self, file: &File, window: Window) -> Result<Vec<u8>> {
        let mut pixels = vec![[0; 4]; window.area()];
        for chunk in window.tiles(self.chunk_size).indices().filter(|&chunk| self.offset_of(chunk) != 0) {
            let whole = Window::of_tile(chunk, self.chunk_size);
            let decoded = file.webp_chunks.get((self.offset_of(chunk), chunk), || {
                let stored = file.input.read(self.offset_of(chunk), self.lengths[self.chunks().offset(chunk)])?;
                let decoded = input::contain(|| webp::decode(&stored, whole, self.window()));
                decoded.map_err(|cause| file.input.malformed(cause))
            })?;
            let part = whole.intersection(window);
            for (from, to) in whole.rows_of(part).zip(window.rows_of(part)) {
                pixels[to].copy_from_slice(&decoded[from]);
            }
        }
        Ok(pixels.into_flattened())
    }

    fn read_plain_rows(&self, file: &File, window: Window) -> Result<Vec<u8>> {
        let sample_bytes = self.layout.bytes_per_sample;
        let row_bytes = window.width() * sample_bytes;
        let mut bytes = vec![0; window.height() * row_bytes];
        for (row, out) in window.range(1).zip(bytes.chunks_mut(row_bytes)) {
            let strip = [0, row / self.chunk_size[1]];
            if self.offset_of(strip) != 0 {
                let before = Window::of_tile(strip, self.chunk_size).offset([window.start[0], row]);
                file.input.read_into(self.offset_of(strip) + (before * sample_bytes) as u64, out)?;
            }
        }
        self.format.reorder(&mut bytes, file.is_big_endian());
        Ok(bytes)
    }
}
