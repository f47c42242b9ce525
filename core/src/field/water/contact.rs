//! Whether the winding lines of two rivers touch. Both are halved only where they come close.

use super::course::{Course, Knot, squared_distance};
use super::mesh::Space;
use glam::DVec3;

/// In chords: how far a line is taken to stray from its chord. Few stray farther.
const STRAY: f64 = 0.27;
/// In widths of the wider river: farther apart than this, each middle keeps its own level.
const GAP: f64 = 0.2;
/// In those widths again: the pool round a junction, where two rivers are meant to meet.
const CONFLUENCE: f64 = 0.5;

/// Whether a river touches another anywhere but at its own ends, or where both have come down to one level.
pub fn touches(space: &Space, own: &Course, other: &Course) -> bool {
    let width_m = f64::from(own.widths_m[1].max(other.widths_m[1]));
    let pair = Pair { space, ends: own.ends.map(|knot| knot.point), width_m };
    pair.touch(&Span::whole(own), &Span::whole(other))
}

struct Span<'a> {
    course: &'a Course,
    ends: [&'a Knot; 2],
    depth: u32,
    /// The halvings that are left.
    finer: u32,
    stray_m: f64,
}

impl<'a> Span<'a> {
    fn whole(course: &'a Course) -> Self {
        Self::new(course, course.ends.each_ref(), 0, course.finest_depth())
    }

    fn new(course: &'a Course, ends: [&'a Knot; 2], depth: u32, finer: u32) -> Self {
        let stray_m = if finer == 0 { 0.0 } else { STRAY * ends[0].point.distance(ends[1].point) };
        Self { course, ends, depth, finer, stray_m }
    }

    fn chord(&self) -> [DVec3; 2] {
        self.ends.map(|knot| knot.point)
    }

    fn settled_m(&self) -> Option<f32> {
        self.course.settled_m(self.ends[0].along)
    }

    fn any_half(&self, space: &Space, test: impl Fn(&Span) -> bool) -> bool {
        let middle = self.course.halve(space, self.ends[0], self.ends[1], self.depth);
        let test = |ends| test(&Span::new(self.course, ends, self.depth + 1, self.finer - 1));
        test([self.ends[0], &middle]) || test([&middle, self.ends[1]])
    }
}

struct Pair<'a> {
    space: &'a Space,
    ends: [DVec3; 2],
    width_m: f64,
}

impl Pair<'_> {
    fn touch(&self, own: &Span, other: &Span) -> bool {
        let (a, b) = (own.chord(), other.chord());
        let within_m = own.stray_m + other.stray_m + GAP * self.width_m;
        let nearest = nearest_point(a, b);
        let is_level = || own.settled_m().is_some() && own.settled_m() == other.settled_m();
        if squared_distance(nearest, b) > within_m * within_m || is_level() {
            false
        } else if own.stray_m > other.stray_m {
            own.any_half(self.space, |half| self.touch(half, other))
        } else if other.finer > 0 {
            other.any_half(self.space, |half| self.touch(own, half))
        } else {
            self.ends.iter().all(|end| end.distance(nearest) > CONFLUENCE * self.width_m)
        }
    }
}

/// The point of the first straight line that is nearest to the second.
fn nearest_point([a, a_end]: [DVec3; 2], [b, b_end]: [DVec3; 2]) -> DVec3 {
    let (u, v, w) = (a_end - a, b_end - b, a - b);
    let (uu, uv, vv, uw, vw) = (u.dot(u), u.dot(v), v.dot(v), u.dot(w), v.dot(w));
    let share = |part: f64, whole: f64| (part / (whole.abs() + 1e-30)).clamp(0.0, 1.0);
    let along_b = share(uv * share(uv * vw - vv * uw, uu * vv - uv * uv) + vw, vv);
    a + u * share(uv * along_b - uw, uu)
}
