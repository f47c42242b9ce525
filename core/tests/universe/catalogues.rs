use crate::assert_refused;
use facett::Cancel;
use facett::files::Files;
use facett::glam::DVec3;
use facett::universe::{Address, Galaxy, LIGHT_YEAR_M, Star, System};

const CLEAN: &str = "name,ra_deg,dec_deg,dist_pc,mag,ci\nSirius,101.2875,-16.725,2.637,-1.44,0.01\n";

fn read(bytes: impl AsRef<[u8]>) -> facett::Result<Galaxy> {
    let file = tempfile::NamedTempFile::with_suffix(".csv").unwrap();
    std::fs::write(&file, bytes).unwrap();
    Galaxy::with_catalogue(6, &Files::default(), file.path())
}

#[track_caller]
fn named(galaxy: &Galaxy, name: &str) -> Star {
    let stars = galaxy.stars_within(galaxy.home(), 30.0).unwrap();
    stars.into_iter().find(|star| galaxy.name(star.address) == Some(name)).expect(name)
}

fn offset_ly(galaxy: &Galaxy, star: &Star) -> DVec3 {
    star.position.metres_from(galaxy.home()) / LIGHT_YEAR_M
}

#[test]
fn a_listed_star_is_where_the_sky_has_it_and_needs_no_catalogue_to_open() {
    let galaxy = read(CLEAN).unwrap();
    let sirius = named(&galaxy, "Sirius");
    let offset = offset_ly(&galaxy, &sirius);
    let [longitude, latitude] = [offset.y.atan2(offset.x), offset.normalize().z.asin()].map(f64::to_degrees);
    assert!((longitude + 360.0 - 227.23).abs() < 0.02 && (latitude + 8.89).abs() < 0.02);
    assert!((sirius.absolute_magnitude - 1.45).abs() < 0.011 && (9000.0..10_500.0).contains(&sirius.temperature_k));
    let sky = galaxy.sky(galaxy.home(), 0.0, 100, &Cancel::default()).unwrap();
    assert!(sky.stars.iter().any(|star| star.address == sirius.address && (star.magnitude + 1.44).abs() < 0.006));
    let planet: Address = format!("{}:1", sirius.address).parse().unwrap();
    assert_eq!(System::at(planet).unwrap(), System::of(sirius));
}

#[test]
fn a_catalogue_gives_the_same_star_however_it_was_saved() {
    let galaxy = read(CLEAN).unwrap();
    let expected = named(&galaxy, "Sirius");
    let utf16 = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        "id,proper,ra,dec,dist,mag,absmag,spect,ci,x,y,z,rarad\n0,Sol,0,0,0,-26.7,4.85,G2V,0.656,0.000005,0,0,0\n\
         1,Sirius,6.7525,-16.725,2.637,-1.44,1.454,A0m,0.01,-0.49,2.47,-0.75,1.7678",
        "\u{feff}sep=;\r\nName;RA (deg);Dec;Distance [pc];Vmag;B-V\r\nSirius;101,2875;\u{2212}16,725;2,637;-1,44;0,01\r\n;;\r\n",
        "My stars\n\nNAME\tRight Ascension (hours)\tDeclination\tdist_ly\tMag\tci\rSirius\t6.7525\t-16.725°\t8.60074\t-1.44\t1E-2",
        "name,ra,dec,parallax_mas,mag,ci\nSirius,06h45m09.0s,\"-16°43'30\"\"\",379.2188,-1.44,0.01",
        "name,RAJ2000,DEJ2000,dist_pc,mag,ci\n Sirius ,6:45:09,-16 43 30,\"2,637\",\"-1,44\",\"0,01\"",
        "source_id,name,ra,dec,parallax,phot_g_mean_mag,ci\n1,Sirius,101.2875,-16.725,379.2188,-1.44,0.01",
        "name,ra_deg,dec,dist,mag,absmag,ci\nSirius,101d17m15s,-16.725,2.637,-1.44,1.45,0.01",
        "name,ra_rad,dec_rad,dist_pc,mag,ci\nSirius,1.7678004,-0.2919063,2.637,-1.44,0.01",
        "name,x_pc,y_pc,z_pc,absmag,ci\nSirius,-0.494311,2.476597,-0.758872,1.45,0.01",
    ];
    for bytes in texts.map(Vec::from).into_iter().chain([utf16]) {
        let text = bytes.escape_ascii();
        let star = named(&read(&bytes).unwrap_or_else(|error| panic!("{text}: {error}")), "Sirius");
        assert!(star.position.distance_ly(expected.position) < 2e-4, "{text}");
        assert_eq!(
            (star.absolute_magnitude, star.temperature_k),
            (expected.absolute_magnitude, expected.temperature_k)
        );
    }
}

#[test]
fn a_doubtful_catalogue_is_refused_with_the_line_the_value_and_the_fix() {
    for (row, causes) in [
        ("Vega,279,38,n/a,0", &["dist_pc is \"n/a\""][..]),
        ("Vega,279,38,,0", &["dist_pc is \"\""]),
        ("Vega,279,38,-7,0", &["\"-7\""]),
        ("Vega,279,38,0,0", &["distance is 0"]),
        ("Vega,279,98,7,0", &["dec_deg is \"98\"", "-90 to 90"]),
        ("Vega,36:56.3,38,7,0", &["\"36:56.3\""]),
        ("Vega,18 36 56.3,38,7,0", &["\"18 36 56.3\"", "hours"]),
        ("Vega,18h36m56s,38,7,0", &["\"18h36m56s\"", "hours"]),
        ("Vega,279.234.735,38,7,0", &["\"279.234.735\""]),
        ("Vega,279,38,7,03-Jan", &["mag is \"03-Jan\""]),
        ("Vega,279,38,7,45293", &["mag is \"45293\""]),
        ("Vega,279,38,7,NaN", &["\"NaN\""]),
        ("Vega,279,38,7", &["no magnitude"]),
    ] {
        let text = format!("name,ra_deg,dec_deg,dist_pc,mag\n\nAltair,297.7,8.9,5.1,0.8\n{row}\n");
        assert_refused(read(text), &[&[".csv", "line 4 (Vega)"], causes].concat());
    }
    for (text, causes) in [
        ("ra,dec,dist_pc,mag\n6.75,1,2,3", &["line 2", "ra_deg or ra_hours"][..]),
        ("ra_deg,dec,distance,mag\n6,1,2,3", &["line 1", "dist_pc or dist_ly"]),
        ("Proper name,RA,Dec,Distance,Mag\nA,6 45 9,1,8.6,3", &["line 1", "dist_pc or dist_ly"]),
        ("ra,dec,dist,absmag,spect\n6 45 9,1,8.6,1.45,A1", &["line 1", "dist_pc or dist_ly"]),
        ("ra,dec,dist,mag,absmag,spect\n6 45 9,1,8.6,-1.44,1.45,A1", &["line 2", "dist_ly"]),
        ("ra_hours,dec,dist_pc,mag\n10°17'15,1,2,3", &["line 2", "degrees"]),
        ("ra_rad,dec_rad,dist_pc,mag\n1,0 10 20,2,3", &["line 2", "degrees"]),
        ("x,y,z,mag\n6,1,2,3", &["line 1", "x_pc or x_ly"]),
        ("ra_deg,dec,dist_kpc,mag\n6,1,2,3", &["line 1", "distance"]),
        ("proper,ra,dec,dist,mag\nA,101.3,1,2,3", &["line 2", "0 to 24 hours"]),
        ("ra_h,ra_m,dec,dist_pc,mag\n6,45,1,2,3", &["line 1", "\"ra_m\""]),
        ("ra_deg;dec;dist_pc;mag\n6;1;1.234;3", &["line 2", "1.234 or 1234"]),
        ("ra_deg,dec,dist_pc,mag\n6,5,1,2,3,5", &["line 2", "quotes"]),
        ("ra_deg,dec,dist_pc,mag,Mag\n6,1,2,3,4", &["columns 4 and 5"]),
        ("ra_deg,dec,dist_pc\n6,1,2", &["mag or absmag"]),
        ("6,1,2,3", &["no header"]),
        ("", &["empty"]),
    ] {
        assert_refused(read(text), causes);
    }
}

#[test]
fn the_sun_is_home_companions_get_room_and_what_is_left_out_is_told() {
    let rows =
        b"proper,ra,dec,dist,mag\nSol,0,0,0,-26.7\nB,1,2,3,9\nA,1,2,3,1\nA,1,2,3,1\nFar,1,2,100000,9\nB\xf6,2,2,3,1";
    let galaxy = read(rows).unwrap();
    assert_eq!(named(&galaxy, "Sol").address, Address::home(6));
    let [a, b] = ["A", "B"].map(|name| offset_ly(&galaxy, &named(&galaxy, name)));
    assert!(a.angle_between(b) < 1e-5 && (0.005..0.007).contains(&(b.length() - a.length())));
    let stars = galaxy.stars_within(galaxy.home(), 11.0).unwrap();
    assert_eq!(stars.iter().filter(|star| galaxy.name(star.address).is_some()).count(), 4);
    assert!(matches!(galaxy.notices(), [far, name] if far.contains("line 6") && name.contains("line 7")));
}

#[test]
fn a_list_of_the_nearest_stars_may_give_the_sun_no_direction_and_has_white_dwarfs() {
    let galaxy =
        read("Name,RA,Dec,Dist (ly),Mag,Spect\nSun,,,0.0000158,-26.7,G2V\nB,6 45 9,-16 43 6,8.6,8.44,DA2").unwrap();
    assert_eq!([6, 7].map(|seed| galaxy.name(Address::home(seed))), [Some("Sun"), None]);
    let dwarf = named(&galaxy, "B");
    assert!(dwarf.temperature_k == 25_200.0 && dwarf.radius_m() < 1e7, "{dwarf:?}");
}

#[test]
fn a_surveys_far_and_unmeasured_stars_do_not_stop_it() {
    let gaia = read("source_id,ra,dec,parallax,phot_g_mean_mag\n1,266.4,-28.94,0.02,12\n2,10,20,,12").unwrap();
    assert!(matches!(gaia.notices(), [unplaced] if unplaced.contains("1 in all") && unplaced.contains("line 3")));
    let hyg = read("proper,x,y,z,absmag\nA,1,2,3,4\nFar,57735.027,57735.027,57735.027,-11").unwrap();
    assert!(matches!(hyg.notices(), [unplaced] if unplaced.contains("line 3")));
}

#[test]
fn a_catalogue_of_the_nearest_and_brightest_stars_doubles_neither() {
    let (real, cancel) = (Galaxy::new(99), Cancel::default());
    let near = real.stars_within(real.home(), 25.0).unwrap();
    let bright = real.sky(real.home(), 4.0, 5000, &cancel).unwrap().stars;
    let stars = near.iter().copied().skip(1).chain(bright.iter().map(|star| Star::at(star.address).unwrap()));
    let row = |star: Star| {
        let DVec3 { x, y, z } = offset_ly(&real, &star);
        format!("{},{x},{y},{z},{}\n", star.address, star.absolute_magnitude)
    };
    let galaxy = read(format!("name,x_ly,y_ly,z_ly,absmag\n{}", stars.map(row).collect::<String>())).unwrap();

    let merged = galaxy.stars_within(galaxy.home(), 24.9).unwrap();
    assert!(merged.iter().skip(1).all(|star| galaxy.name(star.address).is_some()));
    let sky = galaxy.sky(galaxy.home(), 6.0, 50_000, &cancel).unwrap().stars;
    assert!(sky.iter().all(|star| star.magnitude > 3.9 || galaxy.name(star.address).is_some()));

    let alone = Galaxy::new(6);
    let wider = [&galaxy, &alone].map(|galaxy| galaxy.stars_within(galaxy.home(), 60.0).unwrap().len() as f64);
    let deeper = sky.len() as f64 / alone.sky(alone.home(), 6.0, 50_000, &cancel).unwrap().stars.len() as f64;
    assert!((wider[0] / wider[1] - 1.0).abs() < 0.05 && (deeper - 1.0).abs() < 0.05, "{wider:?} {deeper}");
}
