//! The samples print what they promise.

use crate::program::{Link, folder, program};
use crate::support::{in_repository, library, run};
use std::env::consts::DLL_EXTENSION;
use std::process::Command;

#[test]
fn the_server_sample_lands_every_body() {
    let printed = run(&mut program("samples/c/server.c", Link::Shared));
    assert_eq!(printed.matches("landed").count(), 3, "{printed}");
}

#[test]
fn the_sample_settles_on_the_patches_that_it_selected() {
    let printed = run(&mut program("samples/c/descend.c", Link::Shared));
    let count_after = |words: &str| printed.split(words).nth(1).and_then(|rest| rest.split(' ').next());
    assert!(count_after("selected ").is_some_and(|count| count != "0"), "{printed}");
    assert_eq!(count_after("selected "), count_after("settled on "), "{printed}");
}

#[test]
fn the_python_sample_selects_and_maps_what_the_core_does() {
    use facett::{Context, OpenOptions, SelectOptions, View, glam::DVec3, open_world, query};
    let (out, mut python) = (folder("python").join("heights.pgm"), Command::new("python3"));
    python.arg(in_repository("samples/python/survey.py")).arg(library(DLL_EXTENSION));
    let printed = run(python.arg("moonlike").arg(&out));

    let moon = open_world("moonlike", OpenOptions::default()).unwrap();
    let view = View::new(DVec3::X * (moon.shape().radius_m() + 20_000.0), DVec3::NEG_X, DVec3::Z);
    let mut selector = Context::new(Some(1)).unwrap().selector(&moon);
    let patches = &selector.select(&[view], &SelectOptions::default()).unwrap().patches;
    let deepest = patches.iter().map(|patch| patch.tile.level).max().unwrap();
    assert!(printed.starts_with(&format!("{} patches, down to level {deepest}\n", patches.len())), "{printed}");

    let picture = std::fs::read(out).unwrap();
    let pixels = picture.strip_prefix(b"P5 512 256 65535\n").unwrap().as_chunks().0;
    assert_eq!(pixels.len(), 512 * 256);
    let range: Vec<f64> = printed.split(": from ").nth(1).unwrap().split(' ').flat_map(str::parse).collect();
    for (column, row) in [(0, 0), (300, 40), (17, 201)] {
        let place = [360.0 * (column as f64 + 0.5) / 512.0 - 180.0, 90.0 - 180.0 * (row as f64 + 0.5) / 256.0];
        let share = f64::from(u16::from_be_bytes(pixels[row * 512 + column])) / 65535.0;
        assert!((range[0] + share * (range[1] - range[0]) - query::height(&moon, place).unwrap()).abs() < 1.0);
    }
}
