//! The colours of a TIFF in any photometric model.

use super::band::Band;
use super::file::File;
use crate::Result;
use crate::raster::colour::pack_rgba;
use crate::raster::formats::Cause;
use crate::raster::formats::samples::{Number, Voids};
use crate::raster::grid::{Grid, Window};
use crate::raster::source::Scaling;
use crate::raster::{pack_rgb, unpack_rgb};
use tiff_reader::{ExtraSample, RasterLayout};

pub(super) const RGB: u16 = 2;
const PALETTE: u16 = 3;

/// How the library lays out the pixels once it has applied the model.
fn layout(band: &Band) -> Result<RasterLayout, Cause> {
    let layout = band.ifd.decoded_raster_layout().map_err(|error| error.to_string())?;
    if band.format.number != Number::Unsigned || layout.bytes_per_sample > 2 {
        return Err("its samples are not colours, which are unsigned and of 16 bits at most".into());
    }
    Ok(layout)
}

/// GDAL marks red, green and blue of 16 bits as grey with two more bands.
pub(super) fn is_grey(band: &Band) -> Result<bool, Cause> {
    let extras = band.ifd.extra_samples().unwrap_or_default();
    let alphas = extras.iter().filter(|&extra| *extra != ExtraSample::Unspecified).count();
    Ok(layout(band)?.samples_per_pixel < 3 + alphas)
}

pub(super) fn read(file: &File, band: &Band, window: Window, clear: Voids) -> Result<Grid> {
    let malformed = |cause| file.input.malformed(cause);
    let (layout, step) = (layout(band).map_err(malformed)?, usize::from(!is_grey(band).map_err(malformed)?));
    let [col, row] = window.start.map(|index| index as usize);
    let (rows, cols) = (window.height(), window.width());
    let bytes = if band.is_webp_with_alpha() && (layout.samples_per_pixel, layout.bytes_per_sample) == (4, 1) {
        band.read_webp(file, window)?
    } else {
        file.call(|tiff| tiff.read_decoded_window_bytes_from_ifd(&band.ifd, row, col, rows, cols))?
    };
    let is_palette = band.ifd.photometric_interpretation() == Some(PALETTE);
    let colour = |pixel: &[u8]| {
        let stored = [0, step, 2 * step].map(|channel| match layout.bytes_per_sample {
            1 => u16::from(pixel[channel]),
            _ => u16::from_ne_bytes([pixel[2 * channel], pixel[2 * channel + 1]]),
        });
        let is_clear = !is_palette && stored == [stored[0]; 3] && clear.contains(stored[0].into());
        if is_clear {
            f32::NAN
        } else {
            pack_rgb(stored.map(|value| (value >> (8 * (layout.bytes_per_sample - 1))) as u8))
        }
    };
    let values = bytes.chunks_exact(layout.samples_per_pixel * layout.bytes_per_sample).map(colour).collect();
    let mut grid = Grid { window, values };
    if is_palette && clear.0.iter().any(Option::is_some) {
        super::apply_mask(&mut grid, &band.read(file, window, clear, Scaling::IDENTITY)?);
    }
    Ok(grid)
}

/// `alphas` are the stored values of the band `alpha`, whose kind is `kind`.
pub(super) fn apply_alpha(colours: &mut Grid, alphas: &Grid, alpha: &Band, kind: ExtraSample) {
    let most = alpha.format.integer_range().map_or(1.0, |[_, most]| most as f32);
    // Some programs write 255 for opaque whatever the depth.
    for (pixel, &stored) in colours.values.iter_mut().zip(&alphas.values).filter(|(_, stored)| **stored != 255.0) {
        let Some(rgb) = unpack_rgb(*pixel) else { continue };
        let opacity = stored / most;
        let shading = if kind == ExtraSample::AssociatedAlpha { opacity } else { 1.0 };
        *pixel = pack_rgba(rgb.map(|level| (f32::from(level) / shading + 0.5) as u8), opacity);
    }
}
