//! Whether the winding lines of two rivers touch. Both are halved only where they come close.

use super::course::{Course, Knot, squared_distance};
use super::mesh::Space;
use crate::field::group::Chosen;
use glam::DVec3;
use std::cell::Cell;

/// Where a line is taken to lie, in chords: within `stray` of its chord, less `inset` at each end.
#[derive(Clone, Copy)]
struct Hull {
    stray: f64,
    inset: f64,
    /// Two spans with no meanders left that meet at a smaller cosine than this do not meet again.
    parting: f64,
}

/// Lines stray most in the middle, and hardly ever out of this.
const HULL: Hull = Hull { stray: 0.32, inset: 0.29, parting: 0.6 };
/// In widths of the wider river: farther apart than this, each middle keeps its own level.
const GAP: f64 = 0.2;
/// In those widths again: the pool round a junction, where two rivers are meant to meet.
const CONFLUENCE: f64 = 0.5;
/// Rivers whose levels are closer than this may touch.
const LEVEL_M: f32 = 0.04;

/// Whether two rivers touch anywhere but where one of them ends, or where they are level. It does not matter
/// which comes first. One that carries on from the other's end is the same river.
pub fn touches(space: &Space, a: &Course, b: &Course) -> bool {
    touches_within(space, [a, b], HULL)
}

/// A quick test of the circles round two chords' hulls, without which their rivers cannot touch.
#[inline]
pub fn may_touch(a: [DVec3; 2], b: [DVec3; 2], width_m: f32) -> bool {
    const RADIUS: f64 = 0.5 - HULL.inset + HULL.stray;
    let (apart_m2, width_m) = (0.25 * (a[0] + a[1]).distance_squared(b[0] + b[1]), f64::from(width_m));
    // This is at least the square of both radii and the gap together.
    apart_m2 < 2.12 * RADIUS * RADIUS * (a[0].distance_squared(a[1]) + b[0].distance_squared(b[1])) + width_m * width_m
}

fn touches_within(space: &Space, mut courses: [&Course; 2], hull: Hull) -> bool {
    if courses[0].ends[0].point.to_array() > courses[1].ends[0].point.to_array() {
        courses.swap(0, 1);
    }
    let [a, b] = courses;
    let width_m = f64::from(a.widths_m[1].max(b.widths_m[1]));
    let pair = Pair { space, ends: [a.ends[1].point, b.ends[1].point], width_m, hull };
    let whole =
        |course| Span::new(course, hull.inset, course.ends.each_ref(), course.levels_m, 0, course.finest_depth());
    a.ends[1].point != b.ends[0].point && b.ends[1].point != a.ends[0].point && pair.any_touch(&[whole(a)], &[whole(b)])
}

struct Span<'a> {
    course: &'a Course,
    ends: [&'a Knot; 2],
    levels_m: [f32; 2],
    depth: u32,
    /// The halvings that are left.
    finer: u32,
    /// The length of the chord, or 0 if the line is no more than that.
    loose_m: f64,
    inset: f64,
    /// The chord, less its insets.
    core: [DVec3; 2],
    /// Kept, since a span is often close to several.
    middle: Cell<Option<Knot>>,
}

impl<'a> Span<'a> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn new(course: &'a Course, inset: f64, ends: [&'a Knot; 2], levels_m: [f32; 2], depth: u32, finer: u32) -> Self {
        let (from, to) = (ends[0].point, ends[1].point);
        let (loose_m, cut) = if finer == 0 { (0.0, DVec3::ZERO) } else { (from.distance(to), (to - from) * inset) };
        Self {
            course,
            ends,
            levels_m,
            depth,
            finer,
            loose_m,
            inset,
            core: [from + cut, to - cut],
            middle: Cell::new(None),
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn middle(&self, space: &Space) -> Knot {
        if let Some(middle) = self.middle.get() {
            return middle;
        }
        let middle = self.course.halve(space, self.ends[0], self.ends[1], self.depth);
        self.middle.set(Some(middle));
        middle
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn halves(&self, middle: &'a Knot) -> [Self; 2] {
        let (level_m, depth, finer) = (self.course.level_m(middle.along), self.depth + 1, self.finer - 1);
        [
            Self::new(self.course, self.inset, [self.ends[0], middle], [self.levels_m[0], level_m], depth, finer),
            Self::new(self.course, self.inset, [middle, self.ends[1]], [level_m, self.levels_m[1]], depth, finer),
        ]
    }
}

struct Pair<'a> {
    space: &'a Space,
    ends: [DVec3; 2],
    width_m: f64,
    hull: Hull,
}

impl Pair<'_> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn any_touch<const A: usize, const B: usize>(&self, a: &[Span; A], b: &[Span; B]) -> bool {
        // No branch could guess which pairs are close.
        let mut close = Chosen::default();
        for k in 0..A * B {
            let (a, b) = (&a[k / B], &b[k % B]);
            let is_step = (a.levels_m[0] - b.levels_m[1] >= LEVEL_M) | (b.levels_m[0] - a.levels_m[1] >= LEVEL_M);
            close.0 |= u32::from(is_step & !self.are_apart(a, b)) << k;
        }
        close.any(|k| self.touch_closely(&a[k / B], &b[k % B]))
    }

    /// Whether there is a gap between two spans, along the line through their middles.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn are_apart(&self, a: &Span, b: &Span) -> bool {
        let ([a0, a1], [b0, b1]) = (a.core, b.core);
        let across = (a0 + a1) - (b0 + b1);
        let across_m2 = across.length_squared();
        let gap = across_m2 - across.dot(a1 - a0).abs() - across.dot(b1 - b0).abs();
        let within_m = self.within_m(a, b);
        (gap > 0.0) & (gap * gap > 4.0 * within_m * within_m * across_m2)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn within_m(&self, a: &Span, b: &Span) -> f64 {
        self.hull.stray * (a.loose_m + b.loose_m) + GAP * self.width_m
    }

    /// Whether two spans lead away from a junction at which both have an end.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn are_parting(&self, a: &Span, b: &Span) -> bool {
        if a.course.meanders_at(a.depth) || b.course.meanders_at(b.depth) {
            return false;
        }
        self.ends.iter().any(|&junction| {
            let away = |span: &Span| match span.ends.map(|knot| knot.point) {
                [near, far] | [far, near] if near == junction => Some(far - near),
                _ => None,
            };
            away(a)
                .zip(away(b))
                .is_some_and(|(a, b)| a.dot(b) < self.hull.parting * (a.length_squared() * b.length_squared()).sqrt())
        })
    }

    fn touch_closely(&self, a: &Span, b: &Span) -> bool {
        if self.are_parting(a, b) {
            return false;
        }
        let (within_m, is_finest) = (self.within_m(a, b), a.finer == 0 && b.finer == 0);
        // Most spans that are close are so at an end, which is far quicker to see.
        let is_within = |k: usize| a.core[k / 2].distance_squared(b.core[k % 2]) < 0.999 * within_m * within_m;
        if is_finest || !(is_within(0) | is_within(1) | is_within(2) | is_within(3)) {
            let (nearest, pool_m) = (nearest_point(a.core, b.core), CONFLUENCE * self.width_m);
            if squared_distance(nearest, b.core) > within_m * within_m {
                return false;
            }
            if is_finest {
                return self.ends.iter().all(|end| end.distance_squared(nearest) > pool_m * pool_m);
            }
        }
        if a.loose_m > 1.6 * b.loose_m || b.finer == 0 {
            self.any_touch(&a.halves(&a.middle(self.space)), std::array::from_ref(b))
        } else if b.loose_m > 1.6 * a.loose_m || a.finer == 0 {
            self.any_touch(std::array::from_ref(a), &b.halves(&b.middle(self.space)))
        } else {
            let middles = [a.middle(self.space), b.middle(self.space)];
            self.any_touch(&a.halves(&middles[0]), &b.halves(&middles[1]))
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::field::water::course::SPREAD;
    use crate::world::Description;
    use crate::{Cancel, World};

    /// Pairs are found by position alone, whatever the graph takes for neighbours, and lines get more room to stray.
    #[test]
    fn no_two_reaches_touch() {
        let (mut found, generous) = (Vec::new(), Hull { stray: 0.5, inset: 0.0, parting: -2.0 });
        for keys in include_str!("../../../tests/water_worlds.txt").lines() {
            let text = format!("format = 1\npreset = 'earthlike'\n{}", keys.replace("; ", "\n"));
            let world = World::new(Description::parse(&text, "test.facett".as_ref()).unwrap()).unwrap();
            let drainage = world.field().drainage(&Cancel::default()).unwrap().unwrap();
            let ball = |reach| {
                let course = Course::of_reach(&drainage.mesh, &drainage.points, reach);
                let centre = course.ends[0].point.midpoint(course.ends[1].point);
                (centre, SPREAD * course.length_m + f64::from(course.widths_m[1]), course)
            };
            let mut balls: Vec<_> = drainage.network.reaches.iter().map(ball).collect();
            balls.sort_by(|a, b| (a.0.x - a.1).total_cmp(&(b.0.x - b.1)));
            for (index, a) in balls.iter().enumerate() {
                for b in balls[index + 1..].iter().take_while(|b| b.0.x - b.1 < a.0.x + a.1) {
                    if a.0.distance(b.0) < a.1 + b.1 && touches_within(&drainage.mesh.space, [&a.2, &b.2], generous) {
                        found.push((keys, drainage.mesh.place(a.0)));
                    }
                }
            }
        }
        assert!(found.is_empty(), "{} pairs touch: {found:?}", found.len());
    }
}
