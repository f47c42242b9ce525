//! A static tree of boxes over things that are already sorted so that neighbours lie together.

use crate::geo::Ball;
use glam::DVec3;
use std::ops::ControlFlow;

const FAN: usize = 4;

/// Along the body's axes.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub least: DVec3,
    pub most: DVec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { least: DVec3::INFINITY, most: DVec3::NEG_INFINITY };

    pub fn of_ball(Ball { centre, radius_m }: Ball) -> Self {
        Self { least: centre - radius_m, most: centre + radius_m }
    }

    pub fn with(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) }
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.least.cmple(other.most).all() && other.least.cmple(self.most).all()
    }
}

/// The leaves come first. Each box holds `FAN` of the row before.
#[derive(Default)]
pub struct Boxes {
    rows: Vec<Vec<Bounds>>,
    len: usize,
}

impl Boxes {
    pub fn new<T>(things: &[T], bounds: impl Fn(&T) -> Bounds) -> Self {
        fn row<T>(things: &[T], bounds: impl Fn(&T) -> Bounds) -> Vec<Bounds> {
            things.chunks(FAN).map(|some| some.iter().map(&bounds).fold(Bounds::EMPTY, Bounds::with)).collect()
        }
        let mut rows = vec![row(things, bounds)];
        while let Some(last) = rows.last().filter(|last| last.len() > 1) {
            rows.push(row(last, |bounds| *bounds));
        }
        Self { rows, len: things.len() }
    }

    /// Visits, in order, the things in each leaf that `meets` lets through. Returns whether `visit` broke off.
    pub fn search(&self, meets: impl Fn(&Bounds) -> bool, mut visit: impl FnMut(usize) -> ControlFlow<()>) -> bool {
        self.len > 0 && self.descend(self.rows.len() - 1, 0, &meets, &mut visit).is_break()
    }

    pub fn for_each(&self, meets: impl Fn(&Bounds) -> bool, mut visit: impl FnMut(usize)) {
        self.search(meets, |thing| {
            visit(thing);
            ControlFlow::Continue(())
        });
    }

    fn descend(
        &self,
        row: usize,
        at: usize,
        meets: &impl Fn(&Bounds) -> bool,
        visit: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if !meets(&self.rows[row][at]) {
            return ControlFlow::Continue(());
        }
        let under = |count: usize| FAN * at..(FAN * at + FAN).min(count);
        match row.checked_sub(1) {
            None => under(self.len).try_for_each(visit),
            Some(row) => under(self.rows[row].len()).try_for_each(|at| self.descend(row, at, meets, visit)),
        }
    }

    pub fn bytes(&self) -> usize {
        self.rows.iter().map(|row| size_of_val(&row[..])).sum()
    }
}
