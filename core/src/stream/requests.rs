//! Which tiles a frame asks for, and which of those that have been made it takes in.

use super::{GRACE_S, Streamer, report_eviction};

/// A tile that every eye crosses in less time than this is not worth making: it would be a blur, and
/// gone before it had faded in.
const FLEETING_S: f64 = 0.04;
/// Jobs in flight, in frames' worth of requests. A longer queue would act on stale priorities.
const QUEUED_FRAMES: usize = 3;

/// Tiles that no view wants yet have seconds to come, so they only fill a frame up to a third of its limit.
fn unhurried(per_frame: usize) -> usize {
    per_frame.div_ceil(3)
}

impl Streamer {
    pub(super) fn admit(&mut self) {
        let (age, state) = (self.arrival_age(), &mut self.state);
        if let Some(failure) = state.fetcher.collect(state.clock_s) {
            if self.frame.error.as_ref() != Some(&failure) {
                log::error!("a tile cannot be made: {failure}");
            }
            self.frame.error = Some(failure);
        }
        let most = self.options.uploads_per_frame as usize;
        for (tile, promised_until_s) in state.fetcher.take_made(most, unhurried(most)) {
            if state.unapplied_age > 0.0 {
                state.cache.residency.age_by(std::mem::take(&mut state.unapplied_age));
            }
            let (id, promised_until_s) = (tile.id, promised_until_s.max(state.clock_s + GRACE_S));
            self.frame.arrived.extend(state.cache.insert(tile, age, promised_until_s).map(|slot| (slot, id)));
        }
    }

    /// Asks for what the views lack, and then for what they will lack. Each request reserves a slot.
    pub(super) fn request(&mut self) {
        let (slots, state, options) = (self.room(), &mut self.state, &self.options);
        if let Some(swap) = &mut state.swap {
            self.frame.stats.requested += swap.request(&*self.producer, &state.cache.residency) as u64;
        }
        let per_frame = options.requests_per_frame as usize;
        // Promises stop short of the slots that present needs turn over.
        let promisable = state.cache.room_to_promise(slots - slots / 8).saturating_sub(state.fetcher.pending());
        let present =
            state.loading.requests().iter().enumerate().map(|(index, request)| (request.id, Some(index), 0.0));
        let future = if state.foreseen_s.is_some() { state.foreseeing.requests() } else { &[] };
        let until_s = options.promise_end_s(state.clock_s);
        let (fleeting_m, shape) = (state.motion.least_speed_m_s() * FLEETING_S, *self.frame.world.shape());
        let mut sent = 0;
        for (id, urgency, promised_until_s) in present.chain(future.iter().map(|request| (request.id, None, until_s))) {
            // Looking ahead leaves a frame's worth of the queue to present needs.
            let (most, queued_frames) = match urgency {
                Some(_) => (per_frame, QUEUED_FRAMES),
                None => (unhurried(per_frame).min(promisable), QUEUED_FRAMES - 1),
            };
            if sent >= most || state.fetcher.pending() >= queued_frames * per_frame {
                return;
            }
            let is_changing = || state.swap.as_ref().is_some_and(|swap| swap.changes.touches(id));
            let is_fleeting = id.level > 0 && shape.cell_m(id.level, 1) < fleeting_m;
            // The walk that looks ahead may be older than a tile's arrival.
            if is_fleeting
                || !state.fetcher.can_request(id)
                || state.cache.residency.slot(id).is_some()
                || is_changing()
            {
                continue;
            }
            if state.taken() >= slots {
                // Fades end and free their slots. A promised tile that gave way to one would be made twice.
                let Some(gone) = state.cache.evict(options.safe_promises(&self.frame.world, slots)) else { return };
                report_eviction(&mut self.frame, gone);
            }
            state.fetcher.request(
                &*self.producer,
                &self.frame.world,
                options.select.grid,
                id,
                urgency,
                promised_until_s,
            );
            self.frame.stats.requested += 1;
            sent += 1;
        }
    }
}
