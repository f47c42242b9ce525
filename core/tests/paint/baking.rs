use facett::glam::DVec3;
use facett::produce::Pool;
use facett::tile::Tile;
use facett::universe::paint::{Bands, GlowMap, Landing, Portraits, Sitter};
use facett::universe::{Galaxy, LIGHT_YEAR_M, Position};
use facett::{Cancel, Grid, OpenOptions, View, World, open_world, query};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::thread::sleep;
use std::time::Duration;

fn moon(seed: u64) -> World {
    open_world("moonlike", OpenOptions { seed: Some(seed), ..OpenOptions::default() }).unwrap()
}

fn sitter(key: u64, world: &World, from: DVec3) -> Sitter<'_> {
    Sitter { key, world, view: View::new(from * 2.0 * world.shape().radius_m(), -from, DVec3::Z), reach: 6.0 }
}

fn settle(portraits: &mut Portraits, pool: &Pool, sitters: &[Sitter], atlas: &mut BTreeMap<u32, Arc<Tile>>) {
    for _ in 0..60_000 {
        atlas.extend(portraits.update(pool, sitters));
        if portraits.is_settled() {
            return;
        }
        sleep(Duration::from_millis(1));
    }
    panic!("the portraits never settle");
}

#[test]
fn a_full_atlas_follows_the_eye_and_never_mixes_two_bodies() {
    let (pool, worlds) = (Pool::new(1).unwrap(), [moon(1), moon(2), moon(3)]);
    let (mut portraits, mut atlas) = (Portraits::new(60), BTreeMap::new());
    // The first body leaves with its work in flight.
    portraits.update(&pool, &[sitter(0, &worlds[0], DVec3::X)]);
    for from in [DVec3::X, DVec3::NEG_X] {
        let sitters = [sitter(1, &worlds[1], from), sitter(2, &worlds[2], DVec3::Y)];
        settle(&mut portraits, &pool, &sitters, &mut atlas);
        assert_eq!((portraits.tiles(), portraits.pending(), portraits.roots(0)), (60, 0, None));
        let links = portraits.links();
        for Sitter { key, world, .. } in &sitters {
            let mut slots = portraits.roots(*key).unwrap().to_vec();
            while let Some(slot) = slots.pop() {
                let tile = &atlas[&slot];
                assert!(**tile == Tile::generate(world, Grid::default(), tile.id, &Cancel::default()).unwrap());
                for (quadrant, child) in links[slot as usize].into_iter().enumerate().filter(|(_, child)| *child >= 0.0)
                {
                    assert_eq!(atlas[&(child as u32)].id, tile.id.child(quadrant));
                    slots.push(child as u32);
                }
            }
        }
        let facing = portraits.roots(1).unwrap()[usize::from(from.x < 0.0)];
        assert!(links[facing as usize].iter().all(|&child| child >= 0.0), "the near side is refined");
    }
    portraits.update(&pool, &[]);
    assert_eq!(portraits.tiles(), 0);
}

/// The faces, and how many were handed over. It stops at `most`.
fn paint(map: &mut GlowMap, pool: &Pool, galaxy: &Galaxy, eye: Position, most: usize) -> ([Vec<u32>; 6], usize) {
    let (mut faces, mut count) = <([Vec<u32>; 6], usize)>::default();
    loop {
        if let Some((face, texels)) = map.update(pool, galaxy, eye) {
            (faces[usize::from(face)], count) = (texels.to_vec(), count + 1);
        }
        if map.progress() == 1.0 || count == most {
            return (faces, count);
        }
        sleep(Duration::from_millis(1));
    }
}

fn green(texel: u32) -> f64 {
    f64::from(texel >> 9 & 511) * 2f64.powi((texel >> 27) as i32 - 24)
}

#[test]
fn the_glow_is_a_function_of_the_place_with_a_band_and_no_seams() {
    let (pool, galaxy, mut map) = (Pool::new(2).unwrap(), Galaxy::new(0), GlowMap::default());
    let (home, count) = paint(&mut map, &pool, &galaxy, galaxy.home(), 99);
    assert_eq!(count, 12, "each face comes rough and then fine");
    let hash = home.iter().flatten().fold(0u64, |hash, &texel| (hash ^ u64::from(texel)).wrapping_mul(0x100_0000_01b3));
    let mean = |face: &[u32]| face.iter().copied().map(green).sum::<f64>() / face.len() as f64;
    assert!(mean(&home[0]) > 1.5 * mean(&home[1]) && mean(&home[1]) > 1.2 * mean(&home[4]), "centre, rim, pole");
    for along in 0..GlowMap::SIDE {
        let last = GlowMap::SIDE - 1;
        let (on_x, on_y) = (home[0][along * GlowMap::SIDE + last], home[2][last * GlowMap::SIDE + along]);
        assert!((green(on_x) / green(on_y) - 1.0).abs() < 0.01, "a seam at {along}");
    }

    let (above, _) = paint(&mut map, &pool, &galaxy, galaxy.home().moved(DVec3::Z * 9000.0 * LIGHT_YEAR_M), 6);
    assert!(mean(&above[5]) > 10.0 * mean(&above[4]), "from above, the disc is below");
    let (cached, count) = paint(&mut map, &pool, &galaxy, galaxy.home(), 99);
    assert!(count == 6 && cached == home);
    map.clear();
    assert!(paint(&mut map, &Pool::new(1).unwrap(), &galaxy, galaxy.home(), 7).0[0] == home[0]);
    assert_eq!(hash, 359_159_615_912_286_827);
}

#[test]
fn a_giants_bands_come_from_its_seed_and_its_colour_from_its_cold() {
    let [warm, other, cold] = [(1, 130.0), (2, 130.0), (1, 60.0)].map(|(seed, kelvin)| Bands::new(seed, kelvin, 7e7));
    assert!(warm == Bands::new(1, 130.0, 7e7) && warm != other);
    assert!(warm.albedo()[0] > warm.albedo()[2] && cold.albedo()[0] < cold.albedo()[2]);
}

#[test]
fn a_scenic_landing_is_in_daylight_and_faces_its_sight() {
    let (world, sight) = (moon(1), DVec3::new(-0.3, 1.0, 0.2) * 1e8);
    let Landing { foot, heading, height_m } = Landing::scenic(&world, DVec3::X, Some(sight)).unwrap();
    let towards = foot.east_north_up(world.shape()).transpose() * (sight - foot.point).normalize();
    assert!((0.25..0.6).contains(&foot.up.x) && (0.1..0.4).contains(&towards.z));
    assert!((heading - towards.x.atan2(towards.y)).cos() > 0.95);
    assert_eq!(height_m, query::top_height(&world, &foot).unwrap());
}
