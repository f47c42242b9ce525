//! The ridge of a hipped roof.

use super::outline::{edges, outside};
use glam::DVec2;

const MAX_CORNERS: usize = 24;
const INSETS_M: [f64; 2] = [1.0, 7.0];

/// The outline with every wall moved in alike until one vanishes, and by how much. For a rectangle that leaves a
/// line, and for other shapes a flat top. `None` for an outline too intricate to slope.
pub fn inset(outline: &[DVec2]) -> Option<(Vec<DVec2>, f64)> {
    if outline.len() > MAX_CORNERS {
        return None;
    }
    let alongs: Vec<DVec2> = edges(outline).map(|[from, to]| (to - from).normalize_or_zero()).collect();
    let mut mitres: Vec<DVec2> = edges(&alongs).map(|[a, b]| (a + b).perp() / (1.0 + a.dot(b)).max(1e-3)).collect();
    mitres.rotate_right(1);
    let vanishes_m = edges(outline)
        .zip(edges(&mitres))
        .zip(&alongs)
        .map(|(([from, to], [first, last]), along)| from.distance(to) / (first - last).dot(*along).max(1e-9));
    let most_m = vanishes_m.fold(INSETS_M[1], f64::min);
    let tries_m = [1.0, 0.7, 0.5, 0.35].map(|share| share * most_m);
    tries_m.into_iter().filter(|inset_m| *inset_m >= INSETS_M[0]).find_map(|inset_m| {
        let ridge: Vec<DVec2> = outline.iter().zip(&mitres).map(|(corner, mitre)| *corner + *mitre * inset_m).collect();
        // At a narrow neck, the slopes from its two sides would pass through each other.
        ridge.iter().all(|&corner| outside(edges(outline), corner) <= -0.98 * inset_m).then_some((ridge, inset_m))
    })
}
