//! ESRI ASCII grids and world files, as people save them.

use crate::rig::*;
use crate::writers::*;

pub const GRID: &str = "ncols 3\nnrows 2\nxllcorner 500000.5\nyllcorner 4000000\ncellsize 2.5\nNODATA_value -1\n\
    1001.5 1002.25 -3\n4 -1 6.125\n";

#[track_caller]
fn assert_is_the_grid(name: &str, host: Host) {
    let raster = host.try_open(facett::raster::Content::Heights).unwrap_or_else(|error| panic!("{name}: {error}"));
    let read = [[0, 0], [1, 0], [2, 0], [0, 1], [2, 1]].map(|at| try_height(&raster, 0.0, at.map(f64::from)));
    assert_eq!(read, [1001.5, 1002.25, -3.0, 4.0, 6.125].map(Ok), "{name}");
    assert_eq!((raster.size(), voids(&raster)), ([3, 2], 1), "{name}");
    assert_lies_at(&raster, [0.0, 0.0], [500_001.75, 4_000_003.75]);
}

#[test]
fn a_grid_reads_the_same_however_it_was_saved() {
    let each_line = |change: &dyn Fn(&str) -> String| GRID.lines().map(|line| change(line) + "\n").collect::<String>();
    let commas = GRID.replace('.', ",");
    for (name, text) in [
        ("plain", GRID.into()),
        ("Windows", format!("\u{feff}{}\u{1a}", GRID.replace('\n', "\r\n"))),
        ("old Mac", GRID.replace('\n', "\r")),
        ("blank lines and comments", format!("\n# lidar\n{}", GRID.replace('\n', " \n\n"))),
        ("title", format!("Survey of 2020\n{GRID}")),
        ("capitals", GRID.to_uppercase()),
        ("tabs", GRID.replace(' ', "\t")),
        ("equals", GRID.replacen(' ', " = ", 6)),
        ("CSV", each_line(&|line| line.replace(' ', ",") + ",")),
        ("CSV with spaces", GRID.replace(' ', ", ")),
        (
            "CSV with a header of single cells",
            GRID.replacen('\n', ",,\n", 6).replace("5 ", "5,").replace("4 -1 ", "4,-1,"),
        ),
        ("quoted lines", each_line(&|line| format!("\"{line}\""))),
        ("decimal commas", commas.clone()),
        ("semicolons and decimal commas", commas.replace(' ', ";")),
        ("quoted decimal commas", each_line(&|line| format!("\"{}\"", line.replace('.', ",").replace(' ', "\",\"")))),
        ("one value a line", GRID.replace("5 ", "5\n").replace("4 -1 ", "4\n-1\n")),
        ("one line", GRID.replace("-3\n", "-3 ")),
        (
            "centres",
            GRID.replace("xllcorner 500000.5", "xllcenter 500001.75").replace("orner 4000000", "entre 4000001.25"),
        ),
        ("dx and dy", GRID.replace("cellsize 2.5", "dy 2.5\ndx 2.5")),
        ("exponents", GRID.replace("1001.5", "1.0015E+003").replace("4 -1", "+4. -1.000")),
        ("NaN", GRID.replace("-1", "nan")),
        ("the usual nodata", GRID.replace("NODATA_value -1\n", "").replace("-1", "-9999")),
    ] {
        assert_is_the_grid(name, file("grid.asc", text));
    }
    assert_is_the_grid("UTF-16", file("é grid.ASC", utf16(GRID)));
    assert_is_the_grid("another extension", file("grid.txt", GRID));
}

#[test]
fn a_grid_that_could_be_misread_is_refused() {
    let whole = "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 30\n";
    for (text, words) in [
        (format!("{whole}1,234 2,345\n999 1,001\n"), &["\"1,234\" on line 6", "thousands"][..]),
        (format!("{whole}1,234.5 2\n3 4\n"), &["\"1,234.5\" on line 6"]),
        (format!("{whole}1.234 2,5\n3 4\n"), &["thousands"]),
        (format!("{whole}1.234;2.345\n999;1.001\n"), &["\"1.234\" on line 6", "thousands"]),
        (format!("{whole}1 234 2 345\n3 4\n"), &["line 6 has 4 values"]),
        (format!("{whole}1,\n3,4\n"), &["line 6 has 1 values"]),
        (format!("{whole}1 ,2\n3 ,4\n"), &["\",2\""]),
        (format!("{whole}1 2\n3\n4 5\n"), &["line 7 has 1 values"]),
        (format!("{whole}1 2\n3 4\n5 6\n"), &["6 values", "need 4"]),
        (format!("{whole}1 2\n3 4m\n"), &["\"4m\" on line 7"]),
        (format!("{whole}1.00 2.00\n"), &["2 values", "need 4"]),
        (whole.into(), &["no values"]),
        (GRID.replace("ncols 3\nnrows 2", "ncols 2\nnrows 3"), &["swapped"]),
        (GRID.replace("500000.5", "500 000.5"), &["xllcorner", "one value"]),
        (GRID.replace("2.5", "2,500").replace("500000.5", "500000"), &["thousands"]),
        (GRID.replace("2.5", "-2.5"), &["cell size"]),
        (GRID.replace("nrows", "ncols"), &["ncols a second time"]),
        (GRID.replace("NODATA_value", "NODTA"), &["\"NODTA\" on line 6"]),
        (GRID.replace("yllcorner 4000000\n", ""), &["yllcorner"]),
        ("x,y,z\n1,2,3\n".into(), &["not an ESRI ASCII grid"]),
    ] {
        file("grid.asc", text).assert_refused(&[&["grid.asc"], words].concat());
    }
}

#[test]
fn a_size_must_be_a_whole_number() {
    file("grid.asc", GRID.replace("ncols 3", "ncols 2.5")).assert_refused_at_open(&["whole number"]);
}

#[test]
fn a_grid_takes_its_system_from_a_prj_in_any_case() {
    let raster = file("a/Grid.asc", GRID).and("a/GRID.Prj", utf16(UTM_PRJ)).open();
    let [lon, lat] = raster.lon_lat_of_map([0.0; 2]).unwrap();
    assert!((lon + 123.0).abs() < 1e-3 && (lat - 36.145).abs() < 1e-3, "{lon} {lat}");
    assert!(file("grid.asc", GRID).open().lon_lat_of_map([0.0; 2]).is_err());
}

#[test]
fn a_world_file_reads_the_same_however_it_was_saved() {
    let commas = WORLD_FILE.replace('.', ",");
    for text in [
        WORLD_FILE.into(),
        utf16(&WORLD_FILE.replace('\n', "\r\n")),
        format!("\u{feff}\n  {}", WORLD_FILE.replace('\n', " \t\n\n")).into(),
        WORLD_FILE.replace('\n', " ").into(),
        WORLD_FILE.replace('\n', ",").into(),
        WORLD_FILE.replace('\n', ",,\n").into(),
        WORLD_FILE.replace('\n', " # a note\n").into(),
        commas.replace('\n', ";\n").into(),
        commas.replace(",0", ",000").into(),
        commas.lines().map(|line| format!("\"{line}\"\n")).collect::<String>().into_bytes(),
    ] {
        let raster = file("map.png", hills_png([4, 4])).and("map.pgw", text).open();
        assert_lies_at(&raster, [1.0, 2.0], [500_030.0, 4_999_940.5]);
    }
}

#[test]
fn a_world_file_that_could_be_misread_is_refused() {
    for (text, cause) in [
        ("30\n0\n0\n-30\n500,000\n400,000\n", "thousands"),
        ("30\n0\n0\n-30\n500 000\n4 000 000\n", "9 numbers"),
        ("30\n0\n-30\n500000\n4000000\n", "5 numbers"),
        ("30\n-30\n0\n0\n500000\n4000000\n", "pixel size is zero"),
        ("", "0 numbers"),
    ] {
        file("map.png", hills_png([4, 4])).and("map.pgw", text).assert_refused_at_open(&["map.pgw", cause]);
    }
}
