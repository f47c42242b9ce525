//! The per-frame loop. The workers find the regions near the eyes and make them, and an update only
//! hands over what is done.

use super::frame::{Gauge, STEPS};
use super::near::area_within_m2;
use super::plan::{Plan, SPARED};
use super::regions::{Made, Regions, Workers};
use super::{Scatter, ScatterFrame, ScatterOptions, Shown, Subset};
use crate::Result;
use crate::collide::Task;
use crate::error::check_range;
use crate::produce::Pool;
use crate::query::check_position;
use crate::select::MAX_VIEWS;
use glam::DVec3;
use std::sync::Arc;

/// Nothing is made of a rule whose whole range every eye crosses in less than this.
const OUTRUN_S: f64 = 0.1;

/// The regions of one rule. An empty one has no handle.
#[derive(Default)]
struct Ring {
    regions: Regions<Option<u32>>,
    planning: Option<Task<Arc<Plan>>>,
    /// Where the eyes were for the last plan and the last distances. `None` calls for new ones.
    planned_from: Option<Vec<DVec3>>,
    measured_from: Option<Vec<DVec3>>,
    slack_m: f64,
}

fn have_moved(from: Option<&[DVec3]>, eyes: &[DVec3], distance_m: f64) -> bool {
    let is_far = |(a, b): (&DVec3, &DVec3)| a.distance_squared(*b) > distance_m * distance_m;
    from.is_none_or(|from| from.len() != eyes.len() || from.iter().zip(eyes).any(is_far))
}

/// Keeps the objects round some eyes. No call waits.
pub struct Scatterer {
    workers: Workers,
    options: ScatterOptions,
    rings: Vec<Ring>,
    frame: ScatterFrame,
    /// By handle.
    gauges: Vec<Gauge>,
    /// Handles that leave at the next update, and those that are free.
    leaving: Vec<u32>,
    free: Vec<u32>,
    eyes: Vec<DVec3>,
    /// `None` until it is worked out for these rules, options and eyes.
    range_scale: Option<f64>,
    last_arrival_s: f64,
    /// The rule that goes first, which moves on so that none can starve the others.
    turn: usize,
}

impl Scatterer {
    pub fn new(scatter: Scatter, pool: Arc<Pool>, options: ScatterOptions) -> Result<Self> {
        options.check()?;
        Ok(Self {
            rings: scatter.layouts.iter().map(|_| Ring::default()).collect(),
            workers: Workers::new(scatter, pool),
            options,
            frame: ScatterFrame::default(),
            gauges: Vec::new(),
            leaving: Vec::new(),
            free: Vec::new(),
            eyes: Vec::new(),
            range_scale: None,
            last_arrival_s: f64::NEG_INFINITY,
            turn: 0,
        })
    }

    pub fn scatter(&self) -> &Scatter {
        self.workers.scatter()
    }

    pub fn options(&self) -> &ScatterOptions {
        &self.options
    }

    /// What the last update returned.
    pub fn frame(&self) -> &ScatterFrame {
        &self.frame
    }

    pub fn set_options(&mut self, options: ScatterOptions) -> Result<()> {
        options.check()?;
        if options.density != self.options.density {
            self.rings.iter_mut().for_each(|ring| ring.regions.spoil(|_| true));
        }
        self.range_scale.take_if(|_| options != self.options);
        self.options = options;
        Ok(())
    }

    /// Regions that an edit touches stay until they have been made again. Those of another world, or of
    /// a rule that has gone, leave at the next update, and work on them is cancelled.
    pub fn set_scatter(&mut self, scatter: Scatter) {
        let difference = scatter.since(self.scatter());
        for (rule, ring) in self.rings.iter_mut().enumerate() {
            if difference.keeps_regions(rule) {
                ring.regions.spoil(difference.spoils(rule));
                if difference.moves_ground() {
                    ring.planned_from = None;
                }
            } else {
                self.leaving.extend(std::mem::take(ring).regions.want(&[], &[]).into_iter().flatten());
            }
        }
        self.range_scale.take_if(|_| !difference.has_same_rules());
        self.rings.resize_with(scatter.layouts.len(), Ring::default);
        self.workers.set_scatter(scatter);
    }

    /// `eyes` are body-fixed. With none, everything leaves.
    pub fn update(&mut self, eyes: &[DVec3], dt_s: f64) -> Result<&ScatterFrame> {
        check_range("the number of eyes", eyes.len(), 0..=MAX_VIEWS)?;
        eyes.iter().try_for_each(|&eye| check_position("eye", eye).map(drop))?;
        check_range("dt_s", dt_s, 0.0..=f64::MAX)?;
        let frame = &mut self.frame;
        [&mut frame.left, &mut frame.arrived, &mut frame.changed].into_iter().for_each(Vec::clear);
        // No fade is longer, and the clock keeps its precision.
        (frame.clock_s, frame.fade_s, frame.error) = (frame.clock_s + dt_s.min(60.0), self.options.fade_s, None);

        let steps_m = self.eyes.iter().zip(eyes).map(|(from, to)| from.distance(*to));
        let outrun_m = if dt_s > 0.0 { steps_m.reduce(f64::min).unwrap_or(0.0) * OUTRUN_S / dt_s } else { 0.0 };
        self.range_scale.take_if(|_| eyes.len() != self.eyes.len());
        eyes.clone_into(&mut self.eyes);
        if self.range_scale.is_none() {
            self.range_scale = Some(self.affordable_scale());
            self.rings.iter_mut().for_each(|ring| (ring.planned_from, ring.measured_from) = (None, None));
        }

        let is_planned = (0..self.rings.len()).fold(true, |so_far, rule| self.plan(rule, outrun_m) & so_far);
        std::mem::take(&mut self.leaving).into_iter().for_each(|handle| self.release(handle));
        self.measure();
        self.collect();
        self.request(outrun_m);
        self.report(is_planned);
        Ok(&self.frame)
    }

    fn range_m(&self, rule: usize) -> f64 {
        self.scatter().layouts[rule].rule.seen_from_m() * self.range_scale.unwrap_or(1.0)
    }

    /// The largest scale at which level ground that suits every rule would fit in `max_objects`.
    fn affordable_scale(&self) -> f64 {
        let objects = |scale: f64| {
            let of_rule = self.scatter().layouts.iter().map(|layout| {
                let (rule, half_region_m) = (&layout.rule, layout.shape.cell_m(layout.level, 2));
                let area_m2 = area_within_m2(&layout.shape, SPARED * scale * rule.seen_from_m() + half_region_m);
                // Empty regions take memory and time too.
                area_m2 * (rule.coverage * self.options.density).max(0.05) / (rule.spacing_m * rule.spacing_m)
            });
            of_rule.sum::<f64>() * self.eyes.len() as f64
        };
        let mut scales = std::iter::successors(Some(self.options.range_scale), |scale| Some(scale * 0.95));
        let is_affordable = |&scale: &f64| scale < 0.01 || objects(scale) <= self.options.max_objects.into();
        scales.find(is_affordable).unwrap_or(0.01)
    }

    /// Returns whether the rule's regions are those of the eyes as they are.
    fn plan(&mut self, rule: usize, outrun_m: f64) -> bool {
        let (range_m, ring) = (self.range_m(rule), &mut self.rings[rule]);
        ring.regions.retry_when_due();
        match ring.planning.as_ref().map(Task::outcome) {
            Some(None) => return false,
            Some(Some(Ok(plan))) => {
                self.leaving.extend(ring.regions.want(&plan.wanted, &plan.spared).into_iter().flatten());
                ring.slack_m = plan.slack_m;
            }
            Some(Some(Err(error))) => self.frame.error = Some(error),
            None => {}
        }
        ring.planning = None;
        if !have_moved(ring.planned_from.as_deref(), &self.eyes, ring.slack_m) {
            return true;
        }
        if outrun_m <= range_m {
            let eyes = self.eyes.clone();
            ring.planning = self.workers.start(move |scatter, cancel| scatter.plan(rule, &eyes, range_m, cancel));
            ring.planned_from = ring.planning.as_ref().map(|_| self.eyes.clone());
        }
        false
    }

    fn release(&mut self, handle: u32) {
        if let Some(shown) = self.frame.by_handle[handle as usize].take() {
            self.forget(&shown);
            self.frame.left.push(handle);
            self.free.push(handle);
        }
    }

    fn forget(&mut self, shown: &Shown) {
        let stats = &mut self.frame.stats;
        stats.regions -= 1;
        stats.objects -= shown.region.objects.len();
        stats.objects_in_range -= shown.count;
    }

    fn measure(&mut self) {
        for rule in 0..self.rings.len() {
            let (range_m, largest_m) = (self.range_m(rule), self.scatter().layouts[rule].rule.size_m[1]);
            if !have_moved(self.rings[rule].measured_from.as_deref(), &self.eyes, range_m / STEPS / 2.0) {
                continue;
            }
            self.eyes.clone_into(self.rings[rule].measured_from.get_or_insert_default());
            let frame = &mut self.frame;
            for ((handle, shown), gauge) in (0..).zip(&mut frame.by_handle).zip(&self.gauges) {
                let Some(shown) = shown.as_mut().filter(|_| gauge.rule == rule) else { continue };
                let before = shown.count;
                if shown.measure(&self.eyes, range_m, largest_m, gauge) {
                    frame.stats.objects_in_range = frame.stats.objects_in_range + shown.count - before;
                    frame.changed.push(handle);
                }
            }
        }
    }

    fn rules_in_turn(&self) -> impl Iterator<Item = usize> + use<> {
        let (turn, count) = (self.turn, self.rings.len());
        (0..count).map(move |k| (turn + k) % count)
    }

    fn collect(&mut self) {
        for rule in self.rules_in_turn() {
            while self.frame.arrived.len() < self.options.arrivals_per_frame as usize {
                match self.rings[rule].regions.collect() {
                    Some(Ok(made)) => self.admit(&made),
                    Some(Err(error)) => self.frame.error = Some(error),
                    None => break,
                }
            }
        }
    }

    fn admit(&mut self, Made { region, gauge }: &Made) {
        let (rule, tile) = (region.rule, region.tile);
        let held = self.rings[rule].regions.get(tile).copied().flatten();
        self.frame.changed.retain(|&handle| Some(handle) != held);
        if region.objects.is_empty() {
            held.into_iter().for_each(|handle| self.release(handle));
            return self.rings[rule].regions.keep(tile, None);
        }
        let handle = held.or_else(|| self.free.pop()).unwrap_or_else(|| {
            self.frame.by_handle.push(None);
            self.frame.by_handle.len() as u32 - 1
        });
        let old = self.frame.by_handle[handle as usize].take().inspect(|old| self.forget(old));
        let arrived_s = old.map_or(self.frame.clock_s, |old| old.arrived_s);
        let largest_m = self.scatter().layouts[rule].rule.size_m[1];
        self.gauges.resize(self.frame.by_handle.len(), *gauge);
        self.gauges[handle as usize] = *gauge;
        let mut shown = Shown { region: region.clone(), count: 0, distance_m: -1.0, range_per_size: 0.0, arrived_s };
        shown.measure(&self.eyes, self.range_m(rule), largest_m, gauge);
        self.last_arrival_s = self.last_arrival_s.max(arrived_s);
        let frame = &mut self.frame;
        frame.stats.regions += 1;
        frame.stats.objects += shown.region.objects.len();
        frame.stats.objects_in_range += shown.count;
        frame.by_handle[handle as usize] = Some(shown);
        frame.arrived.push(handle);
        self.rings[rule].regions.keep(tile, Some(handle));
    }

    fn in_flight(&self) -> usize {
        self.rings.iter().map(|ring| ring.regions.in_flight()).sum()
    }

    /// Whether one more region would fit, however full it and those on their way turn out.
    fn has_room(&self, in_flight: usize) -> bool {
        self.frame.stats.objects + (in_flight + 1) * super::REGION_SLOTS <= self.options.max_objects as usize
    }

    fn request(&mut self, outrun_m: f64) {
        let (subset, mut in_flight) = (Subset { density: self.options.density, ..Subset::ALL }, self.in_flight());
        self.turn = self.turn.wrapping_add(1) % self.rings.len().max(1);
        let mut is_asking = true;
        while std::mem::take(&mut is_asking) {
            for rule in self.rules_in_turn() {
                if in_flight < self.options.requests_per_frame as usize && outrun_m <= self.range_m(rule) {
                    let has_room = self.has_room(in_flight);
                    let has_asked = self.rings[rule].regions.request(&self.workers, rule, subset, has_room);
                    (in_flight, is_asking) = (in_flight + usize::from(has_asked), is_asking | has_asked);
                }
            }
        }
    }

    fn report(&mut self, is_planned: bool) {
        let sum = |count: fn(&Regions<_>) -> usize| self.rings.iter().map(|ring| count(&ring.regions)).sum::<usize>();
        let (pending, queued) = (sum(Regions::pending), sum(Regions::queued));
        let (is_full, stats) = (queued > 0 && !self.has_room(0), &mut self.frame.stats);
        stats.pending = pending;
        stats.range_scale = self.range_scale.unwrap_or(1.0);
        stats.is_limited = is_full || stats.range_scale < self.options.range_scale;
        let has_faded = self.frame.clock_s >= self.last_arrival_s + self.options.fade_s;
        stats.is_settled = is_planned && (pending == 0 || is_full && pending == queued) && has_faded;
    }
}
