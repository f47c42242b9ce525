//! What the material and the atmosphere cost to draw, which `tests/godot/bench_draw.gd` measures in real Godot.

use crate::godot::{self, Figures};
use crate::row::{Row, duration};
use crate::trial::Trial;
use anyhow::Result;

/// The script's name for each, ours, and the most times a plain frame that it may take.
const LOOKS: [(&str, &str, f64); 2] = [("material", "the material", 2.0), ("air", "the material and atmosphere", 3.0)];
const VIEWS: [(&str, &str); 3] = [("orbit", "orbit"), ("10km", "10 km"), ("2m", "2 m")];

pub fn rows(trial: &mut Trial) -> Result<Vec<Row>> {
    let site = godot::site(trial)?;
    let (figures, mut rows) = (Figures::of(trial, &["--script", "bench_draw.gd"], "", site)?, Vec::new());
    for (view, altitude) in VIEWS {
        let plain_s = figures.number(&format!("{view}_plain_s"))?;
        for (look, name, target) in LOOKS {
            let ours_s = figures.number(&format!("{view}_{look}_s"))?;
            let ratio = ours_s.zip(plain_s).map(|(ours_s, plain_s)| ours_s / plain_s);
            let note =
                ours_s.map_or(godot::NEEDED.into(), |s| format!("{} on {}", duration(s), figures.text("device")));
            let row = Row::at_most(&format!("drawing {name} from {altitude}, over plain"), ratio, target, "x");
            rows.push(row.beside("a plain material", plain_s).noting(note));
        }
    }
    Ok(rows)
}
