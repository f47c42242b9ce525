//! Turns a `FacettStamp`'s properties into the core's stamp.

use super::node::{FacettStamp, Kind};
use super::pose::Setting;
use crate::convert::{exact, exact_transform};
use crate::files;
use facett::field::stamps::{Area, Brush, Road, Stamp};
use facett::{Error, Result};
use glam::{DAffine3, DVec3};
use godot::classes::Image;
use godot::classes::image::Format;
use godot::prelude::*;
use std::collections::HashMap;
use std::path::PathBuf;

/// A curve is halved at most this often between two of its points, and until it bends by less than so many degrees.
const TESSELLATION: (i32, f32) = (6, 2.0);

/// Brush files that have been read, each with its version then.
#[derive(Default)]
pub struct BrushFiles(HashMap<PathBuf, (Option<u128>, Brush)>);

impl BrushFiles {
    fn open(&mut self, name: &GString) -> Result<Brush> {
        let (files, path) = (files::project(), files::path_of(name));
        let version = files.system.version(&path);
        if let Some((_, brush)) = self.0.get(&path).filter(|(old, _)| *old == version) {
            return Ok(brush.clone());
        }
        let brush = Brush::open(&files, &path)?;
        self.0.insert(path, (version, brush.clone()));
        Ok(brush)
    }
}

pub fn brush_of_image(name: &str, image: &Gd<Image>) -> Result<Brush> {
    let mut red = Image::new_gd();
    red.copy_from(image);
    if red.is_empty() || red.is_compressed() && red.decompress() != godot::global::Error::OK {
        return Err(Error::invalid(name, "empty or unreadable", "a picture with its values in red"));
    }
    red.clear_mipmaps();
    red.convert(Format::RF);
    let size = [red.get_width(), red.get_height()].map(i32::unsigned_abs);
    Brush::new(size, red.get_data().to_float32_array().to_vec())
}

impl FacettStamp {
    /// Rounded, because each shift of the origin rounds the transform afresh.
    pub(super) fn exact_scale(&self) -> DVec3 {
        (exact(self.base().get_global_basis().get_scale()).abs() * 1e4).round() / 1e4
    }

    /// `None` while it is switched off.
    pub(super) fn form(&mut self, setting: &Setting, brush_files: &mut BrushFiles) -> Result<Option<Stamp>> {
        if !self.enabled {
            return Ok(None);
        }
        let area = Area {
            at: setting.flipped([self.longitude, self.latitude]),
            size_m: [f64::from(self.size_m.x) * self.scale.x, f64::from(self.size_m.y) * self.scale.z],
            heading_deg: self.heading_deg,
            roundness: self.roundness,
            falloff_m: self.falloff_m,
        };
        let height_m = self.height_m * self.scale.y;
        Ok(Some(match self.kind {
            Kind::Flatten => Stamp::Flatten { area, height_m: self.altitude_m },
            Kind::Raise => Stamp::Raise { area, height_m },
            Kind::Road => Stamp::Road(self.road(setting)?),
            Kind::Brush => {
                let base_m = self.replace_ground.then_some(self.altitude_m);
                Stamp::Brush { area, brush: self.brush(brush_files)?, height_m, base_m }
            }
            Kind::Hole => Stamp::Hole { area },
        }))
    }

    fn brush(&mut self, brush_files: &mut BrushFiles) -> Result<Brush> {
        match (&self.brush_image, &self.image_brush) {
            (Some(image), Some((read, brush))) if *read == image.instance_id() => Ok(brush.clone()),
            (Some(image), _) => {
                Ok(self.image_brush.insert((image.instance_id(), brush_of_image("brush_image", image)?)).1.clone())
            }
            (None, _) if self.brush_file.is_empty() => {
                Err(Error::invalid("brush_file", "empty", "a heightmap's file, unless brush_image is set"))
            }
            (None, _) => brush_files.open(&self.brush_file),
        }
    }

    fn road(&self, setting: &Setting) -> Result<Road> {
        let Some((curve, to_stamp)) = self.route().filter(|(curve, _)| curve.get_point_count() > 1) else {
            let expected = "a Curve3D of two points or more, or left empty with a Path3D that has one as a child";
            return Err(Error::invalid("curve", "missing", expected));
        };
        let to_body = setting.pose_of(self.place())? * DAffine3::from_scale(self.scale) * exact_transform(to_stamp);
        let line = curve.tessellate_ex().max_stages(TESSELLATION.0).tolerance_degrees(TESSELLATION.1).done();
        let locate = |point: &Vector3| setting.locate(to_body.transform_point3(exact(*point)));
        let points: Vec<[f64; 3]> = line.as_slice().iter().map(locate).collect::<Result<_>>()?;
        if !self.follow_ground {
            return Ok(Road { points, width_m: self.width_m, falloff_m: self.falloff_m });
        }
        let path: Vec<[f64; 2]> = points.iter().map(|&[a, b, _]| [a, b]).collect();
        setting.unedited.graded_road(&path, self.width_m, self.falloff_m, self.max_grade)
    }
}
