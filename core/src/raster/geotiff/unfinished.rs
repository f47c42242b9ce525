//! Recognises the overviews that a stopped run of `gdaladdo` leaves. It writes from the top row down.

use super::band::Band;
use super::file::File;
use super::gdal;
use crate::raster::formats::samples::Voids;
use crate::raster::grid::Window;
use crate::raster::source::Scaling;

/// Bounds what is read of the full image under one pixel of a very coarse overview.
const MAX_PROBE_SIDE: i32 = 256;

/// The part of `full` that a part of `overview` shows.
fn under(part: Window, overview: &Band, full: &Band) -> Window {
    let scale = [0, 1].map(|axis| f64::from(full.size[axis]) / f64::from(overview.size[axis]));
    part.scaled(scale).intersection(full.window())
}

pub(super) fn lacks_last_chunks(overview: &Band, full: &Band) -> bool {
    let Some(Window { start, end }) = overview.last_written_chunk() else { return true };
    let (beside, below) = ([end[0], start[1]], [0, end[1]]);
    [beside, below].into_iter().any(|[col, row]| {
        // From the second pixel, as the first may lie partly over the chunk before.
        let unwritten = Window { start: [col + 1, row + 1], end: overview.size };
        unwritten.area() > 0 && !full.is_absent(under(unwritten, overview, full))
    })
}

/// Whether the last pixel holds what a new chunk is filled with, though no pixel under it does.
pub(super) fn ends_blank(files: &[File], overview: &Band, full: &Band) -> bool {
    let blank = Voids([Some(0.0), gdal::band_notes(&overview.ifd).ok().and_then(|notes| notes.nodata)]);
    // A chunk that cannot be read is reported when it is sampled.
    let has_blank = |band: &Band, window| {
        band.read(&files[band.file], window, blank, Scaling::IDENTITY).ok().map(|grid| grid.has_voids())
    };
    let corner = |band: &Band, side| Window::new(band.size.map(|size| size - side), [side; 2]);
    let last = corner(overview, 1);
    let probe = under(last, overview, full).intersection(corner(full, MAX_PROBE_SIDE));
    has_blank(overview, last) == Some(true) && has_blank(full, probe) == Some(false)
}
