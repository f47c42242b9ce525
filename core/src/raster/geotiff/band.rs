//! One band of one image in a TIFF: checks how it is stored, and reads windows of it.
//!
//! A *chunk* is a strip or a tile: the unit that is compressed.

use super::Cause;
use crate::raster::grid::{Grid, Window};
use crate::raster::source::Scaling;
use tiff_reader::{ByteOrder, Ifd, RasterLayout, TiffError, TiffFile};

const MAX_SIDE: u32 = 1 << 22;
pub(super) const MAX_CHUNK_BYTES: u64 = 256 << 20;
/// Larger values are fill, such as the lowest float, whether or not the file declares them.
const MAX_HEIGHT_M: f64 = 1e15;

const UNCOMPRESSED: u16 = 1;
/// None, LZW, Deflate, PackBits, Deflate's old code, LERC and ZSTD.
const COMPRESSIONS: [u16; 7] = [UNCOMPRESSED, 5, 8, 32773, 32946, 34887, 50000];
const SIGNED: u16 = 2;
const FLOAT: u16 = 3;
const SEPARATE_PLANES: u16 = 2;

pub(super) struct Band {
    pub ifd: Ifd,
    pub size: [i32; 2],
    index: usize,
    layout: RasterLayout,
    chunk_size: [i32; 2],
    /// Where each chunk starts, row by row; 0 for one that a sparse file leaves out.
    offsets: Vec<u64>,
}

impl Band {
    pub fn new(file: &TiffFile, ifd: &Ifd, index: usize) -> Result<Self, Cause> {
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
        let mut band = Self {
            ifd: ifd.clone(),
            size: [width as i32, height as i32],
            index,
            layout,
            chunk_size: chunk_size.map(|side| side as i32),
            offsets: Vec::new(),
        };
        if !band.is_in_plain_strips() && band.chunk_bytes() > MAX_CHUNK_BYTES {
            let [needed, limit] = [band.chunk_bytes(), MAX_CHUNK_BYTES].map(|bytes| bytes.div_ceil(1 << 20));
            return Err(format!(
                "one of its blocks decodes to {needed} MiB; the limit is {limit} MiB, so save it with smaller tiles"
            ));
        }
        let (offsets, lengths) = offsets.zip(lengths).ok_or("it has no table of blocks")?;
        band.offsets = band.check_chunks(&offsets, &lengths, file.source().len())?;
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

    fn window(&self) -> Window {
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

    pub fn is_in_encoded_strips(&self) -> bool {
        !self.ifd.is_tiled() && !self.is_in_plain_strips()
    }

    /// Whether a decoded chunk serves more than one block, and so is worth keeping.
    pub fn chunks_outlast(&self, block_size: [i32; 2]) -> bool {
        !self.is_in_plain_strips() && (0..2).any(|axis| block_size[axis] % self.chunk_size[axis] != 0)
    }

    fn sample_type(&self) -> (u16, u16) {
        (self.layout.sample_format, self.layout.bits_per_sample)
    }

    pub fn is_overview_of(&self, full: &Self) -> bool {
        self.sample_type() == full.sample_type() && full.window().contains(self.window())
    }

    pub fn integer_range(&self) -> Option<[f64; 2]> {
        let count = libm::ldexp(1.0, self.layout.bits_per_sample.into());
        match self.layout.sample_format {
            FLOAT => None,
            SIGNED => Some([-count / 2.0, count / 2.0 - 1.0]),
            _ => Some([0.0, count - 1.0]),
        }
    }

    fn offset_of(&self, chunk: [i32; 2]) -> u64 {
        self.offsets[self.chunks().offset(chunk)]
    }

    pub fn is_absent(&self, window: Window) -> bool {
        let mut rows = self.chunks().rows_of(window.tiles(self.chunk_size));
        rows.all(|row| self.offsets[row].iter().all(|&offset| offset == 0))
    }

    pub fn read(
        &self,
        file: &TiffFile,
        window: Window,
        nodata: Option<f64>,
        scaling: Scaling,
    ) -> Result<Grid, TiffError> {
        let bytes = if self.is_in_plain_strips() {
            self.read_plain_rows(file, window)?
        } else {
            let [col, row] = window.start.map(|index| index as usize);
            file.read_band_window_bytes_from_ifd(&self.ifd, self.index, row, col, window.height(), window.width())?
        };
        let mut values = self.convert(&bytes, nodata, scaling)?;
        for chunk in window.tiles(self.chunk_size).indices() {
            if self.offset_of(chunk) == 0 {
                let absent = Window::of_tile(chunk, self.chunk_size).intersection(window);
                window.rows_of(absent).for_each(|row| values[row].fill(f32::NAN));
            }
        }
        Ok(Grid { window, values })
    }

    fn read_plain_rows(&self, file: &TiffFile, window: Window) -> Result<Vec<u8>, TiffError> {
        let sample_bytes = self.layout.bytes_per_sample;
        let row_bytes = window.width() * sample_bytes;
        let mut bytes = vec![0; window.height() * row_bytes];
        for (row, out) in window.range(1).zip(bytes.chunks_mut(row_bytes)) {
            let strip = [0, row / self.chunk_size[1]];
            if self.offset_of(strip) != 0 {
                let before = Window::of_tile(strip, self.chunk_size).offset([window.start[0], row]);
                let start = self.offset_of(strip) + (before * sample_bytes) as u64;
                out.copy_from_slice(&file.source().read_exact_at(start, row_bytes)?);
            }
        }
        if (file.byte_order() == ByteOrder::BigEndian) != cfg!(target_endian = "big") {
            bytes.chunks_mut(sample_bytes).for_each(<[u8]>::reverse);
        }
        Ok(bytes)
    }

    fn convert(&self, bytes: &[u8], nodata: Option<f64>, scaling: Scaling) -> Result<Vec<f32>, TiffError> {
        // The tag is decimal text, so it matches a float only once it is rounded as the samples were.
        let nodata = nodata.map_or(f64::NAN, |nodata| match self.sample_type() {
            (FLOAT, 32) => f64::from(nodata as f32),
            _ => nodata,
        });
        let height = |value: f64| {
            let height = value * scaling.scale + scaling.offset;
            if value != nodata && height.abs() < MAX_HEIGHT_M { height as f32 } else { f32::NAN }
        };
        macro_rules! heights {
            ($type:ty, $widen:expr) => {{
                let samples = bytes.as_chunks().0.iter().map(|&sample| <$type>::from_ne_bytes(sample));
                samples.map($widen).map(height).collect()
            }};
        }
        Ok(match (self.layout.sample_format, self.layout.bytes_per_sample) {
            (FLOAT, 4) => heights!(f32, f64::from),
            (FLOAT, 8) => heights!(f64, f64::from),
            (SIGNED, 1) => heights!(i8, f64::from),
            (SIGNED, 2) => heights!(i16, f64::from),
            (SIGNED, 4) => heights!(i32, f64::from),
            (SIGNED, 8) => heights!(i64, |value| value as f64),
            (_, 1) => heights!(u8, f64::from),
            (_, 2) => heights!(u16, f64::from),
            (_, 4) => heights!(u32, f64::from),
            (_, 8) => heights!(u64, |value| value as f64),
            _ => {
                return Err(TiffError::UnsupportedBitsPerSample(self.layout.bits_per_sample));
            }
        })
    }
}
