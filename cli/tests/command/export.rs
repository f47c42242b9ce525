use crate::run::{Run, assert_near, command, facett, height, ramp, run, sample};
use serde_json::{Value, json};
use std::path::Path;

fn export(world: impl AsRef<Path>, options: &str, output: &Path) -> Run {
    run(command("export", world, options).arg("--json").arg("-o").arg(output))
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn a_region_across_the_antimeridian_holds_the_heights_of_its_world() {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("Fidži east.TIF");
    let report = export(sample("earth"), "--region 170,-20,-170,-10 --width 40", &output).json();
    assert_eq!((&report["crs"], &report["bounds"]), (&json!("EPSG:4326"), &json!([170.0, -20.0, 190.0, -10.0])));
    let points = "lon,lat\n170.25,-10.25\n-179.75,-15.25\n-170.25,-19.75";
    assert_near(&height(&output, "", points).heights_m(), &height(sample("earth"), "", points).heights_m());
}

#[test]
fn a_heightmap_reads_back_with_the_options_that_are_printed() {
    let folder = tempfile::tempdir().unwrap();
    for (name, size) in [("out.png", "--width 65"), ("out.r16", "--width 65"), ("out.raw", "--size 65x17")] {
        let output = folder.path().join(name);
        let report = export(sample("island"), &format!("--region -640,-320,640,320 {size}"), &output).json();
        let points = "x,y\n-640,320\n0,0\n200,-120\n640,-320";
        let read_m = height(&output, report["read_with"].as_str().unwrap(), points).heights_m();
        let step_m = (number(&report["height_range_m"][1]) - number(&report["height_range_m"][0])) / 65535.0;
        for (read_m, true_m) in read_m.iter().zip(height(sample("island"), "", points).heights_m()) {
            assert!((read_m - true_m).abs() < step_m / 2.0 + 1e-3, "{name}: {read_m} for {true_m}");
        }
    }
}

#[test]
fn a_patch_of_a_planet_is_in_true_metres_round_its_middle() {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("patch.tif");
    let report = export("moonlike", "--at 20,70 --extent 1010x510 --pixel 10", &output).json();
    assert_eq!([&report["width"], &report["height"]], [101, 51]);
    assert_near(
        &height(&output, "", "col,row\n50,25").heights_m(),
        &height("moonlike", "", "lon,lat\n20,70").heights_m(),
    );
}

#[test]
fn an_export_never_replaces_its_input_or_crops_by_bounds() {
    let tiff = ramp().projected(30.0).write();
    let (before, folder) = (std::fs::read(&tiff).unwrap(), tempfile::tempdir().unwrap());
    export(&tiff, "", &tiff).assert_fails(1, &["own inputs"]);
    export(&tiff, "--bounds 1,2,3,4", &folder.path().join("out.tif")).assert_fails(1, &["--region"]);
    export(&tiff, "--region 1,2,3,4", &folder.path().join("out.tif")).assert_fails(1, &[]);
    facett("export", &tiff, "-o missing/out.tif").assert_fails(1, &["missing/out.tif"]);
    assert!(std::fs::read(&tiff).unwrap() == before && folder.path().read_dir().unwrap().count() == 0);
}

#[test]
fn the_stamps_of_a_world_file_are_measured_and_exported_and_their_brushes_kept() {
    let folder = tempfile::tempdir().unwrap();
    let [world, stamps, brush, output] =
        ["w.facett", "w.stamps", "brush.tif", "out.tif"].map(|name| folder.path().join(name));
    std::fs::copy(ramp().write(), &brush).unwrap();
    std::fs::write(&world, "format = 1\npreset = 'moonlike'\nstamps = 'w.stamps'").unwrap();
    let area = |lon| format!("area = {{ at = [{lon}, 20], size_m = [400, 400], falloff_m = 50 }}");
    let pad = format!("[[stamp]]\nkind = 'flatten'\nheight_m = 1234.5\n{}", area(10));
    let hill = format!("[[stamp]]\nkind = 'brush'\nbrush = 0\nheight_m = 9\n{}", area(50));
    std::fs::write(stamps, format!("format = 1\n{pad}\n{hill}\n[[brush]]\nfile = 'brush.tif'")).unwrap();
    assert_near(&height(&world, "", "lon,lat\n10,20").heights_m(), &[1234.5]);
    let report = export(&world, "--at 10,20 --extent 200 --width 8", &output).json();
    assert_eq!(report["height_range_m"], json!([1234.5, 1234.5]));
    export(&world, "--width 8", &brush).assert_fails(1, &["own inputs"]);
}

#[test]
#[cfg(unix)]
fn an_interrupted_export_or_map_leaves_the_folder_as_it_was() {
    use std::os::unix::process::ExitStatusExt;
    for (name, file) in [("export", "a.tif"), ("map", "a.png")] {
        let folder = tempfile::tempdir().unwrap();
        let (output, count) = (folder.path().join(file), || folder.path().read_dir().unwrap().count());
        std::fs::write(&output, "old").unwrap();
        let mut child = command(name, "moonlike", "--width 30000 -o").arg(&output).spawn().unwrap();
        while count() == 1 {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        // SAFETY: the child has not been waited for, so the id is still its own.
        unsafe { libc::kill(child.id() as i32, libc::SIGTERM) };
        assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGTERM));
        assert_eq!((count(), std::fs::read(&output).unwrap()), (1, b"old".into()));
    }
}
