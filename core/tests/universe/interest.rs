use crate::{assert_refused, from_home};
use facett::universe::{Address, Galaxy, Interest, InterestChanges, Position, System};
use std::collections::BTreeSet;

#[test]
fn systems_load_within_the_radius_and_unload_beyond_a_quarter_more() {
    let (galaxy, mut known) = (Galaxy::new(4), BTreeSet::new());
    let mut interest = Interest::new(galaxy.clone());
    for step in 0..60 {
        let position = from_home(&galaxy, [0.7 * f64::from(step), 0.0, 0.0]);
        let changes = interest.update_interest(position, 6.0).unwrap();
        assert!(changes.loaded.iter().all(|&address| known.insert(address)));
        for address in changes.unloaded {
            assert!(known.remove(&address) && System::at(address).unwrap().star.position.distance_ly(position) > 7.5);
        }
        assert!(interest.systems().map(|system| system.star.address).eq(known.iter().copied()));
        assert!(interest.systems().all(|system| system.star.position.distance_ly(position) <= 7.5));
        let wide = galaxy.stars_within(position, 30.0).unwrap();
        assert!(wide.iter().all(|star| star.position.distance_ly(position) > 6.0 || known.contains(&star.address)));
    }
}

#[test]
fn oscillating_at_either_boundary_loads_nothing_twice() {
    let galaxy = Galaxy::new(4);
    for boundary_ly in [6.0, 7.5] {
        let mut interest = Interest::new(galaxy.clone());
        let mut loaded = interest.update_interest(from_home(&galaxy, [5.9, 0.0, 0.0]), 6.0).unwrap().loaded;
        loaded.retain(|&address| address == Address::home(4));
        for swing_ly in [0.1, -0.1].repeat(20) {
            let position = from_home(&galaxy, [boundary_ly + swing_ly, 0.0, 0.0]);
            loaded.extend(interest.update_interest(position, 6.0).unwrap().loaded);
        }
        assert_eq!(loaded[0], Address::home(4));
        assert_eq!(BTreeSet::from_iter(&loaded).len(), loaded.len());
    }
}

#[test]
fn a_system_comes_back_to_the_bit() {
    let galaxy = Galaxy::new(8);
    let mut interest = Interest::new(galaxy.clone());
    let mut visit = |position| {
        interest.update_interest(position, 10.0).unwrap();
        format!("{:?}", Vec::from_iter(interest.systems()))
    };
    let first = visit(galaxy.home());
    assert!(!visit(from_home(&galaxy, [0.0, 99.0, 0.0])).contains("g8:home"));
    assert_eq!(visit(galaxy.home()), first);
}

#[test]
fn a_system_stays_while_it_holds_an_entity() {
    let (galaxy, home) = (Galaxy::new(4), Address::home(4));
    let (mut interest, void) = (Interest::new(galaxy.clone()), from_home(&galaxy, [0.0, 0.0, 1e5]));
    interest.hold(1, Address::home_moon(4)).unwrap();
    interest.hold(2, home).unwrap();
    let kept = InterestChanges { held: vec![home], ..Default::default() };
    assert_eq!(interest.update_interest(void, 6.0).unwrap(), InterestChanges { loaded: vec![home], ..kept.clone() });
    assert!(interest.release(1) && !interest.release(1));
    assert_eq!(interest.update_interest(void, 6.0).unwrap(), kept);
    interest.hold(2, Address::neighbour_planet(4)).unwrap();
    interest.release(2);
    let gone = InterestChanges { unloaded: vec![home], ..Default::default() };
    assert_eq!((interest.update_interest(void, 6.0).unwrap(), interest.systems().len()), (gone, 0));
}

#[test]
fn a_refused_request_changes_nothing() {
    let galaxy = Galaxy::new(4);
    let mut interest = Interest::new(galaxy.clone());
    let count = interest.update_interest(galaxy.home(), 6.0).unwrap().loaded.len();
    for radius_ly in [-1.0, f64::NAN, 1e9] {
        assert_refused(interest.update_interest(Position::default(), radius_ly), &["radius_ly"]);
    }
    assert_refused(interest.update_interest(Position::default(), 100.0), &["50000 systems"]);
    assert_refused(interest.hold(1, Address::home(5)), &["g5:home", "galaxy 4"]);
    assert_refused(interest.hold(1, "g4:home:77".parse().unwrap()), &["g4:home:77"]);
    assert_eq!(interest.systems().len(), count);
    assert!(!interest.release(1));
}
