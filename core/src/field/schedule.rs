//! Runs the steps on the CPU, a batch at a time, in the widest vectors that it has.

use super::dual::Dual;
use super::elevation::Reader;
use super::landform::Plan;
use super::lanes::{Lanes, Vectors};
use super::nodes::{GridAxis, GridWalk, Run, around, lerp};
use super::points::{Points, Unwarper};
use super::stratum::Stratum;
use super::sums::{CARRIED, Place, Sums};
use super::water::{Drainage, Nearby, WATER_INPUTS, plain_inputs};
use super::weather::BAND_NUMBERS;
use super::{Band, Samples, units_per_m};
use crate::geo::{BATCH, Ball, Feet, Foot, TileId};
use crate::{Cancel, Result};
use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch};
use std::ops::Range;

/// One array a quantity: measured ground going into the broad steps, what they carry coming out, and
/// then the finished samples.
type Values = [[f32; BATCH]; CARRIED];

pub(super) struct Schedule<'a> {
    field: &'a Stratum,
    band: Band,
    plan: &'a Plan,
    drainage: Option<&'a Drainage>,
    numbers: [f32; BAND_NUMBERS],
    is_drawn: bool,
    cancel: &'a Cancel,
    /// The batch's inputs to `carve`, where it is near a river or a lake.
    water: Option<Box<[[f32; BATCH]; WATER_INPUTS]>>,
    reader: Option<Box<Reader<'a>>>,
    feet: Feet,
    values: Values,
}

impl<'a> Schedule<'a> {
    pub fn new(
        field: &'a Stratum,
        band: Band,
        drainage: Option<&'a Drainage>,
        is_drawn: bool,
        cancel: &'a Cancel,
    ) -> Self {
        Self {
            field,
            band,
            plan: field.landform.plan(band),
            drainage,
            numbers: field.band_numbers(band),
            is_drawn,
            cancel,
            water: None,
            reader: field.elevation.as_ref().map(|elevation| elevation.reader(band, cancel).into()),
            feet: Feet::default(),
            values: [[0.0; BATCH]; CARRIED],
        }
    }

    pub fn scattered(&mut self, feet: &[Foot], take: &mut dyn FnMut(Samples)) -> Result<()> {
        let Some(span) = self.plan.node_span else {
            return feet.chunks(BATCH).try_for_each(|feet| {
                self.feet.fill(feet);
                self.run_broad()?;
                self.find_water_of_each();
                self.run_fine(take);
                Ok(())
            });
        };
        for feet in feet.chunks(BATCH / 4) {
            let mut shares = [[0.0; 2]; BATCH / 4];
            for (i, foot) in feet.iter().enumerate() {
                let nodes;
                (nodes, shares[i]) = around(&self.field.shape, foot, span);
                nodes.into_iter().enumerate().for_each(|(k, node)| self.feet.set(4 * i + k, node));
            }
            self.feet.len = 4 * feet.len();
            self.run_broad()?;
            for values in &mut self.values {
                for (i, &[u, v]) in shares[..feet.len()].iter().enumerate() {
                    values[i] = lerp(
                        lerp(values[4 * i], values[4 * i + 1], u),
                        lerp(values[4 * i + 2], values[4 * i + 3], u),
                        v,
                    );
                }
            }
            self.feet.fill(feet);
            self.find_water_of_each();
            self.run_fine(take);
        }
        Ok(())
    }

    /// `scattered` at lattice points of a tile, whose feet these are. A point on a line of nodes needs
    /// only the nodes of that line.
    pub fn points(
        &mut self,
        tile: TileId,
        points: &[[i32; 2]],
        feet: &[Foot],
        unwarper: &mut Unwarper,
        take: &mut dyn FnMut(Samples),
    ) -> Result<()> {
        let (mut nodes, mut blends) = (Points::with_capacity(2 * points.len()), Vec::new());
        if let Some(span) = self.plan.node_span {
            blends.reserve(points.len());
            for &[at_u, at_v] in points {
                let (u, v, past_u, past_v) = (at_u & -span, at_v & -span, at_u & (span - 1), at_v & (span - 1));
                let (next_u, next_v) = (u + past_u.signum() * span, v + past_v.signum() * span);
                let near = [nodes.index_of([u, v]), nodes.index_of([next_u, v])];
                let far = [nodes.index_of([u, next_v]), nodes.index_of([next_u, next_v])];
                let share = |past: i32| (f64::from(past) / f64::from(span)) as f32;
                blends.push(([near[0], near[1], far[0], far[1]], [share(past_u), share(past_v)]));
            }
        }
        let (carried, nearby) = (self.carried_at(&nodes.list, unwarper)?, self.waters_near(tile));
        for (start, feet) in (0..).step_by(BATCH).zip(feet.chunks(BATCH)) {
            self.cancel.check()?;
            self.feet.fill(feet);
            nearby.iter().for_each(|nearby| self.find_water(nearby, 0..feet.len()));
            match blends.get(start..start + feet.len()) {
                Some(blends) => dispatch!(self.field.simd.0, _ => blend_nodes(&carried, blends, &mut self.values)),
                None => self.run_broad()?,
            }
            self.run_fine(take);
        }
        Ok(())
    }

    fn carried_at(&mut self, nodes: &[[i32; 2]], unwarper: &mut Unwarper) -> Result<Vec<[f32; CARRIED]>> {
        let mut carried = vec![[0.0; CARRIED]; nodes.len()];
        for (nodes, carried) in nodes.chunks(BATCH).zip(carried.chunks_mut(BATCH)) {
            self.cancel.check()?;
            self.feet.len = nodes.len();
            for (i, &node) in nodes.iter().enumerate() {
                let point = unwarper.unwarp(node);
                (0..3).for_each(|axis| self.feet.point[axis][i] = point[axis]);
            }
            dispatch!(self.field.simd.0, _ => self.feet.wrap_onto(&self.field.shape));
            self.run_broad()?;
            for (quantity, values) in self.values.iter().enumerate() {
                for (carried, &value) in carried.iter_mut().zip(values) {
                    carried[quantity] = value;
                }
            }
        }
        Ok(carried)
    }

    pub fn grid(
        &mut self,
        tile: TileId,
        cells: usize,
        lines: [&[usize]; 2],
        take: &mut dyn FnMut(Samples),
    ) -> Result<()> {
        let (shape, node_span) = (&self.field.shape, self.plan.node_span);
        let [u, v] =
            [0, 1].map(|k| GridAxis::new(shape, tile, cells, lines[k].iter().copied(), tile.axes()[k], node_span));
        let (side, node_rows) = (u.samples.len(), self.node_rows(tile, &u, &v)?);
        let nearby = self.waters_near(tile);
        self.each_batch(tile, [&u.samples, &v.samples], &mut |this, runs| {
            nearby.iter().for_each(|nearby| this.find_water(nearby, 0..this.feet.len));
            if this.plan.node_span.is_none() {
                this.run_broad()?;
            } else {
                dispatch!(this.field.simd.0, _ => blend_rows(&node_rows, side, &v.blends, runs, &mut this.values));
            }
            this.run_fine(take);
            Ok(())
        })
    }

    /// Runs the broad steps at the nodes, and interpolates along each row of them. The result goes by
    /// row of nodes, then quantity, then sample.
    fn node_rows(&mut self, tile: TileId, u: &GridAxis, v: &GridAxis) -> Result<Vec<f32>> {
        let width = u.nodes.len();
        let mut nodes = vec![0.0; v.nodes.len() * CARRIED * width];
        self.each_batch(tile, [&u.nodes, &v.nodes], &mut |this, runs| {
            this.run_broad()?;
            for Run { row, columns, start } in runs {
                for (quantity, values) in this.values.iter().enumerate() {
                    nodes[(row * CARRIED + quantity) * width..][columns.clone()]
                        .copy_from_slice(&values[*start..][..columns.len()]);
                }
            }
            Ok(())
        })?;
        let mut rows = Vec::with_capacity(v.nodes.len() * CARRIED * u.blends.len());
        for nodes in nodes.chunks(width.max(1)) {
            rows.extend(u.blends.iter().map(|&(node, share)| lerp(nodes[node], nodes[node + 1], share)));
        }
        Ok(rows)
    }

    /// Fills `feet` with a grid's points, row by row, and calls `work` for each batch.
    fn each_batch(
        &mut self,
        tile: TileId,
        grid: [&[f64]; 2],
        work: &mut dyn FnMut(&mut Self, &[Run]) -> Result<()>,
    ) -> Result<()> {
        let mut walk = GridWalk::new(self.field.shape, self.field.simd, tile, grid);
        while let Some(runs) = walk.next_batch(&mut self.feet) {
            self.cancel.check()?;
            work(self, runs)?;
        }
        Ok(())
    }

    /// What the steps start from at a grid's points, for another schedule to run: three words of
    /// position each, and if there is a file and `with_measured` says so, four of measured ground.
    #[cfg(feature = "gpu")]
    pub fn inputs(&mut self, tile: TileId, grid: [&[f64]; 2], with_measured: bool) -> Result<(Vec<u32>, Vec<u32>)> {
        let (mut positions, mut measured) = (Vec::with_capacity(grid[0].len() * grid[1].len()), Vec::new());
        self.each_batch(tile, grid, &mut |this, _| {
            let [x, y, z] = dispatch!(this.field.simd.0, _ => this.fixed_positions());
            positions.extend((0..this.feet.len.min(BATCH)).map(|i| [x[i], y[i], z[i]]));
            if with_measured && this.field.elevation.is_some() {
                this.measure()?;
                measured.extend((0..this.feet.len).map(|i| [0, 1, 2, 3].map(|k| this.values[k][i].to_bits())));
            }
            Ok(())
        })?;
        Ok((positions.into_flattened(), measured.into_flattened()))
    }

    /// The inputs to `carve` at each of a grid's points, or nothing if no water is near.
    #[cfg(feature = "gpu")]
    pub fn water_inputs(&mut self, tile: TileId, grid: [&[f64]; 2]) -> Result<Vec<u32>> {
        let mut words = Vec::new();
        let Some(nearby) = self.waters_near(tile) else { return Ok(words) };
        self.each_batch(tile, grid, &mut |this, _| {
            this.find_water(&nearby, 0..this.feet.len);
            if let Some(water) = &this.water {
                words.extend((0..this.feet.len).flat_map(|i| water.iter().map(move |row| row[i].to_bits())));
            }
            Ok(())
        })?;
        Ok(words)
    }

    fn waters_near(&self, tile: TileId) -> Option<Nearby<'a>> {
        let (drainage, ball) = (self.drainage?, Ball::of_tile(&self.field.shape, tile));
        drainage.near(self.band, ball.centre, ball.radius_m)
    }

    fn find_water(&mut self, nearby: &Nearby, range: Range<usize>) {
        let plain = || Box::new(plain_inputs(self.field.weather.water_level_m()).map(|input| [input; BATCH]));
        let water = self.water.get_or_insert_with(plain);
        dispatch!(self.field.simd.0, simd => nearby.inputs(simd, &self.feet, range, water));
    }

    fn find_water_of_each(&mut self) {
        self.water = None;
        let Some(drainage) = self.drainage else { return };
        for i in 0..self.feet.len {
            if let Some(nearby) = drainage.near(self.band, self.feet.get(i).point, 0.0) {
                self.find_water(&nearby, i..i + 1);
            }
        }
    }

    fn measure(&mut self) -> Result<()> {
        let (simd, measured) =
            (self.field.simd.0, self.values.first_chunk_mut().expect("a height and a gradient are carried"));
        match &mut self.reader {
            Some(reader) => dispatch!(simd, _ => reader.read(&self.feet, measured))?,
            None => *measured = [[0.0; BATCH]; 4],
        }
        Ok(())
    }

    fn run_broad(&mut self) -> Result<()> {
        self.measure()?;
        if !self.plan.broad.is_empty() {
            dispatch!(self.field.simd.0, simd => self.run_steps(simd, false));
        }
        Ok(())
    }

    fn run_fine(&mut self, take: &mut dyn FnMut(Samples)) {
        dispatch!(self.field.simd.0, simd => self.run_steps(simd, true));
        let [height_m, x, y, z, unresolved_m, water_level_m, depth_m, a, b, c, d, runoff, ..] =
            self.values.each_ref().map(|values| &values[..self.feet.len]);
        take(Samples {
            height_m,
            normal: [x, y, z],
            unresolved_m,
            water_level_m,
            depth_m,
            cover: [a, b, c, d],
            runoff,
        });
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn fixed_positions(&self) -> [[u32; BATCH]; 3] {
        // Adding this leaves a number, rounded to a whole one, in the low bits of an f64.
        const ROUNDER: f64 = (3u64 << 51) as f64;
        let (units_per_m, mut fixed) = (units_per_m(&self.field.shape), [[0; BATCH]; 3]);
        for (fixed, exact_m) in fixed.iter_mut().zip(&self.feet.point) {
            for (fixed, exact_m) in fixed.iter_mut().zip(&exact_m[..self.feet.padded_len()]) {
                *fixed = (exact_m * units_per_m + ROUNDER).to_bits() as u32;
            }
        }
        fixed
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn run_steps<S: Simd>(&mut self, simd: S, is_fine: bool) {
        let (lanes, sea_level_m, mut ups) = (Vectors(simd), self.field.weather.water_level_m(), [[0.0; BATCH]; 3]);
        let steps = if is_fine { self.plan.fine(self.is_drawn) } else { &self.plan.broad };
        let fixed = if steps.is_empty() { &[[0; BATCH]; 3] } else { &self.fixed_positions() };
        for (ups, exact) in ups.iter_mut().zip(&self.feet.up) {
            ups.iter_mut().zip(&exact[..self.feet.padded_len()]).for_each(|(up, &exact)| *up = exact as f32);
        }
        let mut numbers = [lanes.splat(0.0); BAND_NUMBERS];
        for (vector, number) in numbers.iter_mut().zip(self.numbers) {
            *vector = lanes.splat(number);
        }
        for start in (0..self.feet.len).step_by(S::f32s::LEN) {
            let place = Place { position: load(simd, fixed, start), up: load(simd, &ups, start) };
            let mut sums = if is_fine && !self.plan.broad.is_empty() {
                Sums::resume(lanes, load(simd, &self.values, start), sea_level_m)
            } else {
                let [value, gradient @ ..]: [S::f32s; 4] = load(simd, &self.values, start);
                let sums = Sums::start(lanes, Dual { value, gradient });
                if is_fine { Sums::resume(lanes, sums.carried(), sea_level_m) } else { sums }
            };
            for &index in steps {
                self.field.landform.steps[index as usize].apply(lanes, &place, &mut sums);
            }
            if is_fine {
                if let Some(water) = &self.water {
                    sums.flood(lanes, load(simd, &water[..], start));
                }
                store::<S>(&self.field.weather.finish(lanes, place.up, &sums, &numbers), &mut self.values, start);
            } else {
                store::<S>(&sums.carried(), &mut self.values, start);
            }
        }
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
fn blend_rows(node_rows: &[f32], side: usize, blends: &[(usize, f32)], runs: &[Run], values: &mut Values) {
    for Run { row, columns, start } in runs {
        let (node, share) = blends[*row];
        for (quantity, values) in values.iter_mut().enumerate() {
            let of_row = |node: usize| &node_rows[(node * CARRIED + quantity) * side..][columns.clone()];
            for ((value, &low), &high) in values[*start..].iter_mut().zip(of_row(node)).zip(of_row(node + 1)) {
                *value = lerp(low, high, share);
            }
        }
    }
}

/// Each blend is four nodes in quadrant order, and shares under 1 of the way along u and v.
#[cfg_attr(not(unoptimised), inline(always))]
fn blend_nodes(carried: &[[f32; CARRIED]], blends: &[([u32; 4], [f32; 2])], values: &mut Values) {
    for (i, &([a, b, c, d], [u, v])) in (0..BATCH).zip(blends) {
        let (a, b, c, d) = (&carried[a as usize], &carried[b as usize], &carried[c as usize], &carried[d as usize]);
        let mut blended = [0.0; CARRIED];
        for k in 0..CARRIED {
            blended[k] = lerp(lerp(a[k], b[k], u), lerp(c[k], d[k], u), v);
        }
        for (values, value) in values.iter_mut().zip(blended) {
            values[i] = value;
        }
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
fn load<S: Simd, V: SimdBase<S>, const N: usize>(simd: S, rows: &[[V::Element; BATCH]], start: usize) -> [V; N] {
    let mut vectors = [V::splat(simd, V::Element::default()); N];
    for (vector, row) in vectors.iter_mut().zip(rows) {
        *vector = V::from_slice(simd, &row[start..start + V::LEN]);
    }
    vectors
}

#[cfg_attr(not(unoptimised), inline(always))]
fn store<S: Simd>(vectors: &[S::f32s], rows: &mut Values, start: usize) {
    for (vector, row) in vectors.iter().zip(rows) {
        vector.store_slice(&mut row[start..start + S::f32s::LEN]);
    }
}
