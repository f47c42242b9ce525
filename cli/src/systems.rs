//! `facett systems`: the star systems round a star.

use crate::arguments::{Shared, finite_number};
use crate::output;
use anyhow::{Result, ensure};
use facett::files::Files;
use facett::universe::{Address, Body, DEFAULT_INTEREST_LY, Galaxy, LIGHT_YEAR_M, Star, System, UNIVERSE_VERSION};
use facett::world::Facts;
use serde_json::{Value, json};
use std::fmt::Write;
use std::path::PathBuf;

const AU_M: f64 = 1.495_978_707e11;

#[derive(clap::Args)]
pub struct Arguments {
    /// How far to look, in light years
    #[arg(long, value_name = "LY", default_value_t = DEFAULT_INTEREST_LY)]
    #[arg(allow_negative_numbers = true, value_parser = finite_number)]
    radius: f64,
    /// A CSV file of real stars, as they are seen from the home star
    #[arg(long, alias = "catalog", value_name = "FILE.csv")]
    catalogue: Option<PathBuf>,
    /// The star or body to look round [default: the home star of galaxy --seed]
    #[arg(long, value_name = "ADDRESS")]
    around: Option<String>,
    /// The time, in seconds, at which --json gives the bodies' places
    #[arg(long, value_name = "S", default_value_t = 0.0, allow_negative_numbers = true, value_parser = finite_number)]
    time: f64,
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<()> {
    let address = arguments.around.as_deref().map_or(Ok(Address::home(shared.seed.unwrap_or(0))), str::parse)?;
    let seed = shared.seed.unwrap_or(address.seed());
    ensure!(seed == address.seed(), "{address} is in galaxy {}, and --seed is {seed}", address.seed());
    let system = System::at(address)?;
    system.frame_of(address)?;
    let centre = system.star;
    let galaxy = match &arguments.catalogue {
        Some(path) => Galaxy::with_catalogue(seed, &Files::default(), path)?,
        None => Galaxy::new(seed),
    };
    // Each system is printed and dropped in its turn, as thousands of them make a long text.
    let systems = galaxy.stars_within(centre.position, arguments.radius)?.into_iter().map(System::of);
    let listing = Listing { galaxy: &galaxy, centre, time_s: arguments.time };
    if shared.json {
        let head = json!({
            "seed": seed,
            "universe_version": UNIVERSE_VERSION,
            "around": centre.address.to_string(),
            "radius_ly": arguments.radius,
            "time_s": arguments.time,
        });
        output::print(format!("{},\"systems\":[", head.to_string().trim_end_matches('}')).as_bytes())?;
        for (index, system) in systems.enumerate() {
            output::print(format!("{}{}", if index == 0 { "" } else { "," }, listing.describe(&system)).as_bytes())?;
        }
        output::print(b"]}\n")?;
    } else {
        for system in systems {
            output::print(listing.table(&system)?.as_bytes())?;
        }
    }
    galaxy.notices().iter().for_each(|notice| output::tell(format_args!("note: {notice}")));
    Ok(())
}

struct Listing<'a> {
    galaxy: &'a Galaxy,
    centre: Star,
    time_s: f64,
}

impl Listing<'_> {
    fn describe(&self, system: &System) -> Value {
        let star = &system.star;
        let offset_ly = star.position.metres_from(self.centre.position) / LIGHT_YEAR_M;
        let bodies: Vec<Value> = (0..system.bodies.len()).map(|index| self.describe_body(system, index)).collect();
        json!({
            "address": star.address.to_string(),
            "name": self.galaxy.name(star.address),
            "distance_ly": offset_ly.length(),
            "offset_ly": offset_ly.to_array(),
            "star": {
                "absolute_magnitude": star.absolute_magnitude,
                "temperature_k": star.temperature_k,
                "luminosity_suns": star.luminosity_suns(),
                "radius_m": star.radius_m(),
                "mass_kg": star.mass_kg(),
            },
            "bodies": bodies,
        })
    }

    fn describe_body(&self, system: &System, index: usize) -> Value {
        let (body, state) = (&system.bodies[index], system.state(index, self.time_s));
        let Body { address, facts, orbit, spin, .. } = body;
        json!({
            "address": address.to_string(),
            "parent": address.parent().map(|parent| parent.to_string()),
            "solid": body.is_solid(),
            "kind": body.kind.name(),
            "radius_m": body.radii_m.max_element(),
            "radii_m": body.radii_m.to_array(),
            "mass_kg": body.mass_kg,
            "facts": crate::info::describe_facts(facts),
            "orbit": {
                "semi_major_axis_m": orbit.semi_major_axis_m,
                "eccentricity": orbit.eccentricity,
                "period_s": orbit.period_s,
            },
            "spin": { "period_s": spin.period_s, "tilt_deg": spin.tilt_deg, "locked": spin.is_locked },
            "offset_m": state.offset_m.to_array(),
            "velocity_m_s": state.velocity_m_s.to_array(),
            "orientation": state.orientation.to_array(),
        })
    }

    fn table(&self, System { star, bodies }: &System) -> Result<String> {
        let name =
            self.galaxy.name(star.address).map_or(String::new(), |name| format!("  {}", output::printable(name)));
        let distance_ly = star.position.distance_ly(self.centre.position);
        let Star { address, temperature_k, absolute_magnitude, .. } = star;
        let mut text = format!(
            "{address}{name}  {distance_ly:.2} ly  {temperature_k:.0} K  absolute magnitude {absolute_magnitude:.1}\n"
        );
        let width = address.to_string().len() + ":9:9".len();
        for body in bodies {
            let Facts { gravity_m_s2, air_bar, temperature_k, .. } = body.facts;
            let (axis_m, radius_km) = (body.orbit.semi_major_axis_m, body.radii_m.max_element() / 1e3);
            let orbit = match body.parent {
                Some(_) => format!("{:.0} km", axis_m / 1e3),
                None => format!("{:.2} AU", axis_m / AU_M),
            };
            writeln!(
                text,
                "  {:width$}  {:9}  radius {radius_km:5.0} km  orbit {orbit:>10}  {gravity_m_s2:5.2} m/s2  {air_bar:5.3} bar  {temperature_k:4.0} K",
                body.address.to_string(),
                body.kind.name(),
            )?;
        }
        Ok(text)
    }
}
