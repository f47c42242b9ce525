use crate::{assert_refused, from_home};
use facett::Cancel;
use facett::glam::DVec3;
use facett::universe::{Address, Galaxy, Position, Sky, Star};

fn sky(galaxy: &Galaxy, eye: Position, limit: f64, max_stars: usize) -> Sky {
    galaxy.sky(eye, limit, max_stars, &Cancel::default()).unwrap()
}

fn undimmed(star: &Star, eye: Position) -> f64 {
    star.absolute_magnitude + 5.0 * (star.position.distance_ly(eye) / 32.615_637_771_674_336).log10()
}

fn magnitude(galaxy: &Galaxy, star: &Star, eye: Position) -> f64 {
    undimmed(star, eye) + galaxy.structure().extinction(eye.ly(), star.position.ly())
}

#[test]
fn the_sky_at_home_has_as_many_stars_as_the_earths() {
    for seed in 0..4 {
        let galaxy = Galaxy::new(seed);
        let Sky { stars, complete_to_magnitude } = sky(&galaxy, galaxy.home(), 6.5, 50_000);
        let count = |limit: f64| stars.iter().filter(|star| star.magnitude < limit).count();
        let counts = [2.0, 4.0, 6.5].map(count);
        assert!((25..90).contains(&counts[0]) && (350..750).contains(&counts[1]), "{counts:?}");
        assert!((7000..11_000).contains(&counts[2]) && complete_to_magnitude == 6.5, "{counts:?}");
        assert!(stars.iter().all(|star| star.address != Address::home(seed)));
        let in_band = stars.iter().filter(|star| star.direction.z.abs() < 0.25).count();
        assert!(in_band > stars.len() * 3 / 10);
    }
}

/// Reads the stars of every cell by their addresses, with none of the search's short cuts.
fn brute_force(galaxy: &Galaxy, eye: Position, limit: f64) -> Vec<Address> {
    let mut stars = galaxy.stars_within(eye, 100.0).unwrap();
    // Below these tiers, no star is bright enough from beyond 100 light years.
    for (tier, (letter, side_ly)) in ('a'..).zip([4096.0, 2048.0, 1024.0, 512.0, 256.0, 128.0, 128.0]).enumerate() {
        let reach_ly = 32.62 * 10_f64.powf((limit + 8.0 - 1.5 * tier as f64) / 5.0);
        let middle = (eye.ly() - galaxy.home().ly().with_z(0.0)) / side_ly;
        let span = |at: f64| (at - reach_ly / side_ly).floor() as i32..=(at + reach_ly / side_ly).floor() as i32;
        let cells =
            span(middle.x).flat_map(|x| span(middle.y).flat_map(move |y| span(middle.z).map(move |z| [x, y, z])));
        for [x, y, z] in cells {
            let star = |index| Star::at(format!("g{}:{letter}{x}.{y}.{z}.{index}", galaxy.seed()).parse()?);
            stars.extend((0..).map_while(|index| star(index).ok()));
        }
    }
    let mut seen: Vec<Address> =
        stars.iter().filter(|star| magnitude(galaxy, star, eye) <= limit).map(|star| star.address).collect();
    seen.sort();
    seen.dedup();
    seen
}

#[test]
fn the_sky_misses_no_star_that_brute_force_finds() {
    let galaxy = Galaxy::new(2);
    for eye in [[1.0, 0.0, 0.0], [3100.0, -4000.0, -230.0]].map(|place| from_home(&galaxy, place)) {
        let stars = sky(&galaxy, eye, 4.5, 50_000).stars;
        for seen in &stars {
            let star = Star::at(seen.address).unwrap();
            assert!((seen.magnitude - magnitude(&galaxy, &star, eye)).abs() < 1e-9);
            assert!(seen.direction.distance(star.position.metres_from(eye).normalize()) < 1e-9);
        }
        let mut listed: Vec<Address> = stars.iter().map(|star| star.address).collect();
        listed.sort();
        assert!(listed.len() > 500 && listed == brute_force(&galaxy, eye, 4.5));
    }
}

#[test]
fn a_short_list_is_the_start_of_a_long_one_and_says_where_it_stops() {
    let galaxy = Galaxy::new(2);
    let places = [[0.0; 3], [26_624.0, 0.0, 0.0], [0.0, 0.0, 4000.0], [26_624.0, 0.0, 90_000.0]];
    for eye in places.map(|place| from_home(&galaxy, place)) {
        let short = sky(&galaxy, eye, 30.0, 300);
        let long = sky(&galaxy, eye, short.complete_to_magnitude + 0.3, 100_000);
        assert_eq!(short.stars, long.stars[..300]);
        assert_eq!(short.complete_to_magnitude, long.stars[300].magnitude);
    }
    assert!(sky(&galaxy, Position::from_ly(DVec3::splat(1e8)), 6.5, 100).stars.is_empty());
}

#[test]
fn dust_dims_and_reddens_along_the_disc_and_hardly_across_it() {
    let dimming = |to| {
        let through = |galaxy: Galaxy| galaxy.structure().extinction(galaxy.home().ly(), from_home(&galaxy, to).ly());
        (0..20).map(Galaxy::new).map(through).sum::<f64>() / 20.0
    };
    let [along, across] = [[26_000.0, 0.0, -56.0], [0.0, 0.0, 26_000.0]].map(dimming);
    assert!(along > 8.0 && across < 0.2, "{along} and {across} magnitudes");
    let galaxy = Galaxy::new(2);
    let dimmed = |seen: &&facett::universe::SkyStar| {
        seen.magnitude - undimmed(&Star::at(seen.address).unwrap(), galaxy.home()) > 0.5
    };
    let stars = sky(&galaxy, galaxy.home(), 6.0, 50_000).stars;
    let seen = stars.iter().find(dimmed).unwrap();
    let own = Star::at(seen.address).unwrap().colour();
    assert!(seen.colour[0] / seen.colour[2] > 1.2 * own[0] / own[2]);
}

#[test]
fn a_sky_can_be_cancelled_and_refuses_nonsense() {
    let (galaxy, cancel) = (Galaxy::new(2), Cancel::default());
    assert_refused(galaxy.sky(galaxy.home(), f64::NAN, 10, &cancel), &["limiting_magnitude"]);
    assert_refused(galaxy.sky(galaxy.home(), 6.0, usize::MAX, &cancel), &["max_stars"]);
    cancel.cancel();
    assert_refused(galaxy.sky(galaxy.home(), 6.0, 10, &cancel), &["cancelled"]);
}
