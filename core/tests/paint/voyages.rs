use facett::field::Dice;
use facett::glam::{DQuat, DVec3};
use facett::universe::paint::{Berth, Lie, Voyage};

const RADIUS_M: f64 = 2e6;

#[test]
fn every_voyage_is_smooth_stays_aloft_and_ends_at_its_berths() {
    let mut dice = Dice(7);
    let mut direction = move || DVec3::from_array([(); 3].map(|()| dice.signed())).normalize();
    for case in 0..240 {
        let apart_m = direction() * [0.0, 1e8, 3e11, 4e16][case % 4];
        let heights_m = [[2.0, 2.0], [4e6, 2.0], [2.0, 4e6], [3e7, 500.0], [1e4, 1e4]][case % 5];
        let berths = heights_m.map(|clearance_m| Berth {
            position: direction() * (RADIUS_M + clearance_m),
            rotation: DQuat::from_scaled_axis(direction() * 2.0),
            clearance_m,
        });
        let turns = [direction(), direction()].map(|axis| DQuat::from_scaled_axis(axis * 2.5));
        let lie = Lie { apart_m, orientations: if case % 4 == 0 { [turns[0]; 2] } else { turns } };
        let mut voyage = Voyage::new(berths, &lie);
        let steps = (voyage.natural_s() * 60.0) as usize;
        let path: Vec<_> = (0..=steps).map(|step| voyage.at(step as f64 / steps as f64, &lie)).collect();
        for (waypoint, berth) in [path[0], path[steps]].iter().zip(berths) {
            assert!(waypoint.position.distance(berth.position) < 1e-3, "case {case} misses a berth");
            assert!(waypoint.rotation.dot(berth.rotation).abs() > 1.0 - 1e-9, "case {case} misses a heading");
        }
        for (step, pair) in path.windows(2).enumerate() {
            let [from, to] = [pair[0], pair[1]].map(|point| lie.orientations[point.leg] * point.position);
            let moved_m = (to - from + apart_m * (pair[1].leg - pair[0].leg) as f64).length();
            let [before, after] = [pair[0], pair[1]].map(|point| lie.orientations[point.leg] * point.rotation);
            let (height_m, turn) = (from.length() - RADIUS_M, 2.0 * before.dot(after).abs().min(1.0).acos());
            assert!(height_m > 1.99, "case {case} is {height_m} m up at step {step}");
            assert!(moved_m < 0.25 * height_m, "case {case} moves {moved_m} m at {height_m} m, step {step}");
            assert!(turn < 0.09, "case {case} turns {turn} at step {step} of {steps}");
        }
    }
}
