//! A job, and the files in its folder that every side reads.

use super::rust;
use super::tasks::Task;
use crate::large::giant::Giant;
use crate::trial::{SAMPLE_WORLDS, Trial};
use anyhow::{Context, Result};
use fastrand::Rng;
use serde_json::json;
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

pub enum Ground {
    /// In a world file that has the job's seed and site.
    Preset(&'static str),
    EarthFile,
    Mosaic,
}

pub struct Job {
    pub world: PathBuf,
    pub folder: TempDir,
    pub size: f64,
    pub seed: u64,
    pub site: [f64; 2],
}

impl Job {
    /// The small one and the large one, at one site.
    pub fn both(trial: &mut Trial, task: &Task) -> Result<[Self; 2]> {
        // Boxes of degrees round it stay on the map.
        let site = [trial.dice.f64() * 300.0 - 150.0, trial.dice.f64() * 120.0 - 60.0];
        let mut job = |size| -> Result<Self> {
            let (folder, seed) = (tempfile::tempdir()?, trial.seed);
            let world = match task.ground {
                Ground::Preset(preset) => {
                    let path = folder.path().join("world.facett");
                    fs::write(&path, format!("format = 1\npreset = '{preset}'\nseed = {seed}\nsite = {site:?}\n"))?;
                    path
                }
                Ground::EarthFile => Path::new(SAMPLE_WORLDS).join("earth.tif"),
                Ground::Mosaic => folder.path().join("tiles"),
            };
            let job = Self { world, folder, size, seed, site };
            (task.prepare)(&job, &mut trial.dice).map(|()| job)
        };
        Ok([job(task.sizes[0])?, job(task.sizes[1])?])
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn places(&self) -> Result<Vec<[f64; 2]>> {
        let bytes = fs::read(self.file("places.f64"))?;
        let numbers: Vec<f64> = bytes.as_chunks().0.iter().copied().map(f64::from_ne_bytes).collect();
        Ok(numbers.as_chunks().0.into())
    }

    /// Of a 16:9 view with `size` pixels.
    pub fn viewport_px(&self) -> [f64; 2] {
        [16.0, 9.0].map(|side| (side * (self.size / 144.0).sqrt()).round())
    }

    /// West, south, east and north of what is exported.
    pub fn region(&self) -> [f64; 4] {
        let [lon, lat] = self.site;
        [lon - 20.0, lat - 20.0, lon + 20.0, lat + 20.0]
    }

    fn draw<T>(&self, one: impl FnMut() -> T) -> Vec<T> {
        std::iter::repeat_with(one).take(self.size as usize).collect()
    }

    /// Within half a degree of the site.
    fn nearby(&self, dice: &mut Rng) -> Vec<[f64; 2]> {
        self.draw(|| self.site.map(|degrees| degrees + dice.f64() - 0.5))
    }

    fn write_places(&self, places: &[[f64; 2]]) -> Result<()> {
        let bytes: Vec<u8> = places.as_flattened().iter().flat_map(|number| number.to_ne_bytes()).collect();
        fs::write(self.file("places.f64"), bytes)?;
        let lines: String = places.iter().map(|[lon, lat]| format!("{lon:?},{lat:?}\n")).collect();
        Ok(fs::write(self.file("places.csv"), format!("lon,lat\n{lines}"))?)
    }
}

pub fn places_anywhere(job: &Job, dice: &mut Rng) -> Result<()> {
    job.write_places(&job.draw(|| crate::trial::any_place(dice)))
}

pub fn places_nearby(job: &Job, dice: &mut Rng) -> Result<()> {
    job.write_places(&job.nearby(dice))
}

/// There every filter gives the pixel's own height. Those of the poles are left out.
pub fn pixel_centres(job: &Job, dice: &mut Rng) -> Result<()> {
    let world = rust::open(job)?;
    let raster = world.raster().context("the world has no file")?;
    let [columns, rows] = raster.size();
    job.write_places(&job.draw(|| raster.map_of_pixel(dice.u32(..columns).into(), dice.u32(1..rows - 1).into())))
}

/// Ten files across, with the site on a pixel of the first.
pub fn mosaic(job: &Job, _: &mut Rng) -> Result<()> {
    const PIXELS: u32 = 256;
    const SIDE_DEG: f64 = 0.05;
    let inset_deg = 100.5 * SIDE_DEG / f64::from(PIXELS);
    let file = |index: u32| {
        let west = job.site[0] - inset_deg + f64::from(index % 10) * SIDE_DEG;
        let north = job.site[1] + inset_deg - f64::from(index / 10) * SIDE_DEG;
        Giant { size: [PIXELS; 2], bounds: [west, north - SIDE_DEG, west + SIDE_DEG, north], has_overviews: false }
    };
    let pixels = file(0).pixels();
    fs::create_dir(&job.world)?;
    for index in 0..job.size as u32 {
        fs::write(job.world.join(format!("{index}.tif")), file(index).bytes_with(&pixels))?;
    }
    job.write_places(&[job.site])
}

/// With a second world file that names it, for the command.
pub fn stamp_file(job: &Job, dice: &mut Rng) -> Result<()> {
    places_nearby(job, dice)?;
    let stamped = rust::open(job)?.with_stamps(job.places()?.into_iter().map(rust::mound))?;
    stamped.save_stamps(&job.file("mounds.stamps"))?;
    Ok(fs::write(job.file("stamped.facett"), fs::read_to_string(&job.world)? + "stamps = 'mounds.stamps'")?)
}

pub fn archive(job: &Job, _: &mut Rng) -> Result<()> {
    rust::descend(job, Some(job.file("tiles.db"))).map(drop)
}

fn footprints(job: &Job, dice: &mut Rng) -> impl Iterator<Item = (usize, [[f64; 2]; 5])> + use<> {
    let corners = [[0.0, 0.0], [3e-4, 0.0], [3e-4, 3e-4], [0.0, 3e-4], [0.0, 0.0]];
    // To seven places, as in OpenStreetMap.
    let ring = move |at: [f64; 2]| corners.map(|by| [0, 1].map(|axis| ((at[axis] + by[axis]) * 1e7).round() / 1e7));
    (1..).zip(job.nearby(dice).into_iter().map(ring))
}

pub fn geojson(job: &Job, dice: &mut Rng) -> Result<()> {
    let building = |(id, ring): (usize, [[f64; 2]; 5])| {
        let geometry = json!({ "type": "Polygon", "coordinates": [ring] });
        let properties = json!({ "building": "yes", "height": 3 + id % 30 });
        json!({ "type": "Feature", "id": id, "properties": properties, "geometry": geometry })
    };
    let features: Vec<_> = footprints(job, dice).map(building).collect();
    Ok(fs::write(job.file("town.geojson"), json!({ "type": "FeatureCollection", "features": features }).to_string())?)
}

pub fn osm(job: &Job, dice: &mut Rng) -> Result<()> {
    let (mut nodes, mut ways) = (String::new(), String::new());
    for (id, ring) in footprints(job, dice) {
        for (corner, [lon, lat]) in ring[..4].iter().enumerate() {
            nodes += &format!("<node id=\"{}\" lat=\"{lat}\" lon=\"{lon}\"/>\n", 4 * id + corner);
        }
        let references = [0, 1, 2, 3, 0].map(|corner| format!("<nd ref=\"{}\"/>", 4 * id + corner)).concat();
        ways += &format!("<way id=\"{id}\">{references}<tag k=\"building\" v=\"yes\"/></way>\n");
    }
    Ok(fs::write(
        job.file("town.osm"),
        format!("<?xml version=\"1.0\"?>\n<osm version=\"0.6\">\n{nodes}{ways}</osm>\n"),
    )?)
}
