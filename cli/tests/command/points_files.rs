//! Points files as people and spreadsheets save them.

use crate::run::{height, sample};

const CLEAN: &str = "lon,lat\n-122.194,46.191\n8.5,-7\n";

#[test]
fn a_file_gives_the_same_heights_however_it_was_saved() {
    let expected_m = height("moonlike", "", CLEAN).heights_m();
    let utf16 = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        "lon;lat\r\n-122,194;46,191\r\n8,5;-7",
        "\u{feff}LAT\tLong\r46.191\t-122.194\r-7\t8.5\r",
        "Longitude (deg) , Latitude [°]\n -122.194 , 46.191 \n\n , \n+8.5,\u{2212}7,,\n",
        "\"Survey, 12\" pipe;;\n\nlon;lat;\n-122.194;46.191;\n;;\n8.5;-7;\n",
        "\"lon\", \"lat\"\n\"-122,194\", 46.191\n0.85E1,-7.0\n",
        "# lon,lat\n122.194°W,46.191 N\nE8.5,7s\n",
        "lon,lat\n-122.194,46.191\nlon,lat\n8.5,-7\n",
    ];
    for bytes in texts.map(Vec::from).into_iter().chain([utf16]) {
        assert_eq!(height("moonlike", "", &bytes).heights_m(), expected_m, "{}", bytes.escape_ascii());
    }
}

#[test]
fn text_in_an_old_encoding_passes_through_unchanged() {
    let points = b"name,lon,lat\nZ\xfcrich,8,47\n";
    assert!(height("moonlike", "", points).stdout.starts_with(b"name,lon,lat,height_m\nZ\xfcrich,8,47,"));
    height("moonlike", "--json", points).assert_fails(1, &["line 2", "UTF-8"]);
}

#[test]
fn grouped_digits_are_read_by_the_rest_of_the_file_or_by_the_option() {
    for (options, points, x) in [
        ("", "x,y\n1.234,5", "1.234"),
        ("", "x;y\n1,234;0,5", "1.234"),
        ("", "x;y\n1.234;5\n0;0,5", "1234"),
        ("", "x,y\n\"1,234\",0.5", "1234"),
        ("", "x;y\n1.234,5;5", "1234.5"),
        ("", "x;y\n-1\u{a0}234,5;5", "-1234.5"),
        ("--decimal comma", "x;y\n1,234;5", "1.234"),
        ("--decimal point", "x;y\n1,234;5", "1234"),
    ] {
        let run = height(sample("island"), options, points);
        assert!(run.text().starts_with(&format!("x,y,height_m\n{x},")), "{points:?} gave {}", run.text());
    }
}

#[test]
fn a_doubtful_file_is_refused_with_the_line_the_value_and_the_fix() {
    for (points, causes) in [
        ("x;y\n1,234;5", &["line 2", "\"1,234\"", "--decimal"][..]),
        ("x;y\n1.234;5", &["line 2", "\"1.234\"", "--decimal"]),
        ("x,y\n1,5,2,5", &["line 2", "\"2\"", "quotes"]),
        ("Title\r\n\r\nx,y\r\n1,2\r\n\r\nn/a,2\r\n", &["line 6", "x is \"n/a\""]),
        ("x,y,note\r1,2,\"a\rb\"\r1,NaN", &["line 4", "y is \"NaN\""]),
        ("x,y\n1", &["line 2", "y is \"\""]),
        ("x,y\n1 2,3", &["line 2", "\"1 2\""]),
        ("x,y,note\n1,2,\"open\n3,4,b\n", &["line 2", "never closed"]),
        ("x,X,y\n1,2,3", &["line 1", "columns 1 and 2"]),
        ("x (ft),y (ft)\n1,2", &["no header", "x (ft)"]),
        ("1,2\n3,4", &["no header", "x,y"]),
        ("", &["empty"]),
    ] {
        height(sample("island"), "", points).assert_fails(1, causes);
    }
    height("moonlike", "", "lon,lat\n-5W,3").assert_fails(1, &["line 2", "-5W"]);
    height("moonlike", "", "lon,lat\n5N,3E").assert_fails(1, &["line 2", "5N"]);
}

#[test]
fn an_endless_row_is_refused_at_the_limit() {
    let points = format!("lon,lat,note\n1,2,\"{}", "1,2,a\n".repeat(400_000));
    height("moonlike", "", points).assert_fails(1, &["line 2", "1 MiB"]);
}

#[test]
fn a_file_with_no_rows_gives_no_points() {
    assert_eq!(height("moonlike", "", "lon,lat").text(), "lon,lat,height_m\n");
    assert_eq!(height("moonlike", "--json", "lon,lat").text(), "{\"points\":[]}\n");
}
