//! What a file format has to provide.

pub(super) use super::crs::{Ellipsoid, Placement};
use super::grid::{Grid, Window};
use crate::Result;
use std::fmt::Debug;

/// Larger values are fill, such as the lowest float, whether or not the file declares them.
pub(super) const MAX_HEIGHT_M: f64 = 1e15;

/// The first band of a file. Image 0 is the full resolution; the others are its overviews.
pub(super) trait Source: Debug + Send + Sync {
    fn header(&self) -> &Header;

    /// Reads a window that lies inside the image.
    fn read(&self, image: usize, window: Window, to_metres: Scaling) -> Result<Grid>;

    /// Whether the header alone shows that a window of image 0 is all void.
    fn is_absent(&self, window: Window) -> bool;

    /// The most memory that it keeps once it has been read.
    fn held_bytes(&self) -> usize {
        0
    }

    /// What looks misread, without the file's name. It may read a few small windows.
    fn notices(&self) -> Vec<String> {
        Vec::new()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Header {
    /// Of each image, largest first. All cover the same area.
    pub sizes: Vec<[i32; 2]>,
    /// The windows that are cheapest to read: powers of two, from 16.
    pub block_size: [i32; 2],
    /// The lowest and highest value of the sample type, if that is an integer.
    pub integer_range: Option<[f64; 2]>,
    /// From stored values to metres, if the file says.
    pub to_metres: Option<Scaling>,
    pub placement: Placement,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Scaling {
    pub scale: f64,
    pub offset: f64,
}

impl Scaling {
    pub const IDENTITY: Self = Self { scale: 1.0, offset: 0.0 };

    pub fn between(from: [f64; 2], to: [f64; 2]) -> Self {
        let scale = (to[1] - to[0]) / (from[1] - from[0]);
        let offset = to[0] - from[0] * scale;
        Self { scale, offset }
    }
}
