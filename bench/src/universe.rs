//! What it costs to keep the systems near a player, and to list the stars of a sky.

use crate::row::{Row, median, timed};
use crate::trial::Trial;
use anyhow::{Result, ensure};
use facett::Cancel;
use facett::glam::DVec3;
use facett::universe::{DEFAULT_INTEREST_LY, Galaxy, Interest, LIGHT_YEAR_M, Position};

const NAKED_EYE_MAGNITUDE: f64 = 6.5;
const MAX_STARS: usize = 50_000;

pub fn rows(trial: &mut Trial) -> Result<Vec<Row>> {
    let (t_s, galaxy) = (trial.t_s, Galaxy::new(trial.seed));
    let jump = |count: u32| -> Position { galaxy.home().moved(DVec3::Y * 20.0 * LIGHT_YEAR_M * f64::from(count)) };

    // Each jump unloads every system, and loads as many.
    let (mut interest, mut jumps, mut loaded) = (Interest::new(galaxy.clone()), 0, 0);
    let update_s = timed(201, || {
        jumps += 1;
        interest.update_interest(jump(jumps), DEFAULT_INTEREST_LY).map(|changes| loaded += changes.loaded.len())
    })?;
    ensure!(loaded > 0, "no system was loaded");

    let sky = |eye| galaxy.sky(eye, NAKED_EYE_MAGNITUDE, MAX_STARS, &Cancel::default());
    let at_home = sky(galaxy.home())?;
    ensure!(at_home.complete_to_magnitude == NAKED_EYE_MAGNITUDE, "the sky was cut short");
    let sky_s = median((0..7).map(|count| timed(3, || sky(jump(count)))).collect::<facett::Result<_>>()?);
    Ok(vec![
        Row::time("an interest update, after a jump", Some(update_s), t_s, 1.0 / 10.0)
            .noting(format!("{:.1} systems loaded", loaded as f64 / f64::from(jumps))),
        Row::time("a sky to magnitude 6.5", Some(sky_s), t_s, 2.0).noting(format!("{} stars", at_home.stars.len())),
    ])
}
