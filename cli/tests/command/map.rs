use crate::geotiff_writer::GeoTiff;
use crate::run::{Run, command, run, sample};
use std::path::Path;

struct Picture {
    size: [u32; 2],
    rgb: Vec<u8>,
}

impl Picture {
    fn pixel(&self, x: u32, y: u32) -> [u8; 3] {
        self.rgb.as_chunks().0[(y * self.size[0] + x) as usize]
    }
}

fn map_to(path: &Path, world: impl AsRef<Path>, options: &str) -> Run {
    run(command("map", &world, options).arg("-o").arg(path))
}

fn map(world: impl AsRef<Path>, options: &str) -> Picture {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map.png");
    let report = map_to(&path, world, &format!("--json {options}")).json();
    let mut reader = png::Decoder::new(std::io::Cursor::new(std::fs::read(path).unwrap())).read_info().unwrap();
    let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut rgb).unwrap();
    assert!(report["width"] == frame.width && report["height"] == frame.height, "{report}");
    Picture { size: [frame.width, frame.height], rgb }
}

#[test]
fn a_map_has_the_aspect_of_its_world_unless_a_size_is_given() {
    assert_eq!(map("moonlike", "--width 300").size, [300, 150]);
    assert_eq!(map(sample("island"), "--width 100").size, [100, 60]);
    assert_eq!(map("earthlike", "--size 1x7").size, [1, 7]);
    assert_eq!(map(GeoTiff::new([1, 64], |_, _| 0_i16).projected(1.0).write(), "").size, [32, 2048]);
}

#[test]
fn north_is_up_and_the_sea_is_blue() {
    let globe = GeoTiff::new([72, 36], |col, row| if col < 36 && row < 18 { 300_i16 } else { -3000 }).globe().write();
    let picture = map(&globe, "--width 72");
    let is_blue = |[red, green, blue]: [u8; 3]| blue > red && blue > green;
    let quarters = [(18, 9), (54, 9), (18, 27), (54, 27)].map(|(x, y)| is_blue(picture.pixel(x, y)));
    assert_eq!(quarters, [false, true, true, true]);
    assert!(is_blue(map(&globe, "--width 72 --sea-level 500").pixel(18, 9)));
}

#[test]
fn a_hill_is_lit_from_the_north_west() {
    let cone = GeoTiff::new([64, 64], |col, row| 400.0 - 8.0 * (col as f32 - 31.5).hypot(row as f32 - 31.5));
    let picture = map(cone.projected(30.0).write(), "--width 64");
    let (north_west, south_east) = (picture.pixel(20, 20)[1], picture.pixel(43, 43)[1]);
    assert!(north_west > south_east + 20, "{north_west} against {south_east}");
}

#[test]
fn a_map_is_the_same_at_any_thread_count() {
    assert!(map("earthlike", "--width 300 --threads 1").rgb == map("earthlike", "--width 300 --threads 3").rgb);
}

#[test]
fn a_refused_map_leaves_the_old_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map.png");
    std::fs::write(&path, "old").unwrap();
    map_to(&path, "moonlike", "--width 4000000000").assert_fails(1, &["limit is 32768"]);
    map_to(&path, GeoTiff::new([8, 8], |_, _| f32::NAN).write(), "").assert_fails(1, &["no heights"]);
    map_to(&folder.path().join("absent/map.png"), "moonlike", "").assert_fails(1, &["absent"]);
    assert_eq!((std::fs::read(path).unwrap(), folder.path().read_dir().unwrap().count()), ("old".into(), 1));
}
