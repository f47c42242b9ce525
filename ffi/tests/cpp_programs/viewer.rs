//! Judges `samples/cpp` by its pixels.

use crate::support::{in_repository, run};
use crate::{OPENGL, compile, on_a_display, scratch};
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

const WIDTH: usize = 256;
const HEIGHT: usize = 144;
const STOPS: [&str; 4] = ["orbit", "10km", "300m", "2m"];
/// A corner of the cube, where three faces meet.
const CORNER: &str = "45,35.264";

static VIEWER: LazyLock<PathBuf> = LazyLock::new(|| compile("samples/cpp/viewer.cpp", OPENGL));

type Pixel = [u8; 3];

struct Picture(Vec<Pixel>);

impl Picture {
    fn share(&self, is_counted: impl Fn(Pixel) -> bool) -> f64 {
        self.0.iter().filter(|pixel| is_counted(**pixel)).count() as f64 / self.0.len() as f64
    }

    /// The share of pixels at which some band is further from the other picture's than its tolerance.
    fn difference(&self, other: &Self, tolerances: Pixel) -> f64 {
        let differs = |(a, b): &(&Pixel, &Pixel)| (0..3).any(|band| a[band].abs_diff(b[band]) > tolerances[band]);
        self.0.iter().zip(&other.0).filter(differs).count() as f64 / self.0.len() as f64
    }

    /// In a `--shape` picture, the background that has ground both above and below it.
    fn holes(&self) -> usize {
        let in_column = |x: usize| {
            let rows: Vec<usize> = (0..HEIGHT).filter(|y| is_drawn(self.0[y * WIDTH + x])).collect();
            rows.windows(2).map(|pair| pair[1] - pair[0] - 1).sum::<usize>()
        };
        (0..WIDTH).map(in_column).sum()
    }

    /// In a `--shape` picture, how far off the middle of the bottom row is.
    fn nearest_m(&self) -> f64 {
        let green = f64::from(self.0[(HEIGHT - 1) * WIDTH + WIDTH / 2][1]) / 255.0;
        ((green - 0.25) / 0.75 * 32.0).exp2() - 1.0
    }
}

fn is_drawn(pixel: Pixel) -> bool {
    pixel != [0; 3]
}

/// One step of red is 0.3% of the distance.
fn have_one_shape([instanced, buffers]: &[Picture; 2]) -> bool {
    instanced.difference(buffers, [1, 1, 255]) < 0.001
}

/// At each stop, the pictures of the instanced path and of the vertex buffers.
fn descend(name: &str, arguments: &[&str]) -> [[Picture; 2]; 4] {
    let folder = tempfile::Builder::new().prefix(name).tempdir_in(scratch()).unwrap();
    let mut viewer = on_a_display(&VIEWER);
    run(viewer.args(arguments).args(["--size", &format!("{WIDTH}x{HEIGHT}"), "--screenshots"]).arg(folder.path()));
    STOPS.map(|stop| {
        ["instanced", "buffers"].map(|path| {
            let bytes = std::fs::read(folder.path().join(format!("{path}-{stop}.ppm"))).unwrap();
            let pixels = bytes.strip_prefix(format!("P6\n{WIDTH} {HEIGHT}\n255\n").as_bytes()).unwrap();
            assert_eq!(pixels.len(), 3 * WIDTH * HEIGHT);
            Picture(pixels.chunks(3).map(|pixel| pixel.try_into().unwrap()).collect())
        })
    })
}

#[test]
#[ignore = "needs GLFW and Xvfb"]
fn both_paths_draw_the_same_closed_planet_from_orbit_to_two_metres() {
    for world in ["earthlike", "moonlike"] {
        let pictures = descend(world, &[world, "--shape", "--place", CORNER]);
        for ((stop, altitude_m), paths) in STOPS.iter().zip([None, Some(1e4), Some(300.0), Some(2.0)]).zip(&pictures) {
            for picture in paths {
                assert_eq!(picture.holes(), 0, "the background shows through {world} at {stop}");
                let share = picture.share(is_drawn);
                if let Some(altitude_m) = altitude_m {
                    assert!(share > 0.4, "{world} fills {share} at {stop}");
                    assert!(picture.0[(HEIGHT - 1) * WIDTH..].iter().all(|pixel| is_drawn(*pixel)));
                    let ratio = picture.nearest_m() / altitude_m;
                    assert!((1.0..3.0).contains(&ratio), "{world} is {ratio} altitudes away at {stop}");
                } else {
                    // A ball seen from 2.4 radii, through a lens of 55 degrees.
                    let radius = (1.0_f64 / 2.4).asin().tan() / 27.5_f64.to_radians().tan() * HEIGHT as f64 / 2.0;
                    let expected = std::f64::consts::PI * radius * radius / (WIDTH * HEIGHT) as f64;
                    assert!((share / expected - 1.0).abs() < 0.02, "{world} fills {share}, and not {expected}");
                }
            }
            assert!(have_one_shape(paths), "the paths differ on {world} at {stop}");
            assert!(paths[0].difference(&paths[1], [255, 255, 0]) < 0.01, "their water differs at {stop}");
        }
        let water = pictures[0][0].share(|pixel| pixel[2] > 0);
        assert_eq!(water > 0.05, world == "earthlike", "water's sheet fills {water} of {world}");
    }
}

#[test]
#[ignore = "needs GLFW and Xvfb"]
fn both_paths_show_blue_seas_and_green_land_under_a_sky() {
    let pictures = descend("colours", &["earthlike"]);
    let is_blue = |[red, green, blue]: Pixel| blue > green.saturating_add(15) && green > red;
    let is_green = |[red, green, blue]: Pixel| green > red && green > blue.saturating_add(15);
    assert!(pictures[0].iter().all(|picture| picture.share(is_blue) > 0.08));
    assert!(pictures[1].iter().all(|picture| picture.0[..WIDTH].iter().all(|pixel| is_blue(*pixel))));
    assert!(pictures[2].iter().all(|picture| picture.share(is_green) > 0.2));
    for (stop, [instanced, buffers]) in STOPS.iter().zip(&pictures) {
        // The atlases have four normals for each vertex, so the shading is not the same.
        let difference = instanced.difference(buffers, [32; 3]);
        assert!(difference < 0.02, "the paths differ on {difference} of the picture at {stop}");
    }
}

#[test]
#[ignore = "needs GLFW and Xvfb"]
fn a_vertex_function_that_does_not_morph_is_caught() {
    let (sound, broken) = ("return own * weight +", "return own + 0.0 *");
    let code = std::fs::read_to_string(in_repository("shaders/facett_vertex.glsl")).unwrap();
    assert!(code.contains(sound));
    std::fs::write(scratch().join("facett_vertex.glsl"), code.replace(sound, broken)).unwrap();
    let folder = scratch();
    let pictures =
        descend("broken", &["moonlike", "--shape", "--place", CORNER, "--shaders", folder.to_str().unwrap()]);
    assert!(pictures.iter().any(|[instanced, _]| instanced.holes() > 0));
    assert!(!pictures.iter().all(have_one_shape));
}

#[test]
#[ignore = "needs GLFW"]
fn bad_arguments_are_named() {
    for (arguments, named) in
        [(&["--size", "0x9"][..], "--size 0x9"), (&["--path"], "--path alone"), (&["nowhere.facett"], "nowhere.facett")]
    {
        let output = Command::new(&*VIEWER).args(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains(named), "{output:?}");
    }
}
