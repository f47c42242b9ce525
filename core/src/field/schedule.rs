//! Which steps run where on the CPU, for scattered feet, lattice points or a grid.

use super::batch::{Batch, Rows, Stage};
use super::between::{NodeGrid, bilinear, blend_nodes};
use super::elevation::Reader;
use super::landform::Plan;
use super::nodes::{GridAxis, GridWalk, Run, around};
use super::points::{Points, Unwarper};
use super::stratum::Stratum;
use super::sums::CARRIED;
use super::water::{Drainage, Nearby, plain_inputs};
use super::weather::BAND_NUMBERS;
use super::{Band, Samples};
use crate::geo::{BATCH, Ball, Foot, TileId};
use crate::{Cancel, Result};
use fearless_simd::dispatch;
use std::ops::Range;

pub(super) struct Schedule<'a> {
    field: &'a Stratum,
    band: Band,
    plan: &'a Plan,
    drainage: Option<&'a Drainage>,
    numbers: [f32; BAND_NUMBERS],
    is_drawn: bool,
    cancel: &'a Cancel,
    reader: Option<Box<Reader<'a>>>,
    batch: Batch,
}

impl<'a> Schedule<'a> {
    /// Inlined, so that a point query does not copy its buffers about.
    #[inline(always)]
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
            reader: field.elevation.as_ref().map(|elevation| elevation.reader(band, cancel).into()),
            batch: Batch::default(),
        }
    }

    pub fn scattered(&mut self, feet: &[Foot], take: &mut dyn FnMut(Samples)) -> Result<()> {
        let Some(span) = self.plan.node_span else { return self.unblended(feet, take) };
        for feet in feet.chunks(BATCH / 4) {
            let mut shares = [[0.0; 2]; BATCH / 4];
            for (i, foot) in feet.iter().enumerate() {
                let nodes;
                (nodes, shares[i]) = around(&self.field.shape, foot, span);
                nodes.into_iter().enumerate().for_each(|(k, node)| self.batch.feet.set(4 * i + k, node));
            }
            self.batch.feet.len = 4 * feet.len();
            self.run_broad()?;
            for values in &mut self.batch.values.0 {
                for (i, &shares) in shares[..feet.len()].iter().enumerate() {
                    values[i] = bilinear(values.as_chunks().0[i], shares);
                }
            }
            self.batch.feet.fill(feet);
            self.find_water_of_each();
            self.run_fine(take);
        }
        Ok(())
    }

    /// As `Field::sample_land`.
    pub fn land(mut self, feet: &[Foot], take: &mut dyn FnMut(Samples)) -> Result<()> {
        self.numbers[..self.plan.land_rest_m.len()].copy_from_slice(&self.plan.land_rest_m);
        self.unblended(feet, take)
    }

    /// Runs every step at the feet themselves, whether or not the band has nodes.
    fn unblended(&mut self, feet: &[Foot], take: &mut dyn FnMut(Samples)) -> Result<()> {
        feet.chunks(BATCH).try_for_each(|feet| {
            self.batch.feet.fill(feet);
            self.run_broad()?;
            self.find_water_of_each();
            self.run_fine(take);
            Ok(())
        })
    }

    /// `scattered` at lattice points of one face, whose feet these are and lie in the ball. A point on a
    /// line of nodes needs only the nodes of that line.
    pub fn points(
        &mut self,
        ball: Ball,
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
        let (carried, nearby) = (self.carried_at(&nodes.list, unwarper)?, self.waters_near(|| ball));
        for (start, feet) in (0..).step_by(BATCH).zip(feet.chunks(BATCH)) {
            self.cancel.check()?;
            self.batch.feet.fill(feet);
            nearby.iter().for_each(|nearby| self.find_water(nearby, 0..feet.len()));
            match blends.get(start..start + feet.len()) {
                Some(blends) => {
                    dispatch!(self.field.simd.0, _ => blend_nodes(&carried, blends, &mut self.batch.values.0))
                }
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
            unwarper.fill(nodes, &mut self.batch.feet);
            self.run_broad()?;
            for (quantity, values) in self.batch.values.0.iter().enumerate() {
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
        let mut nodes = node_span.map(|_| self.nodes(tile, [&u, &v])).transpose()?;
        let nearby = self.waters_near(|| Ball::of_tile(shape, tile));
        self.each_batch(tile, [&u.samples, &v.samples], &mut |this, runs| {
            nearby.iter().for_each(|nearby| this.find_water(nearby, 0..this.batch.feet.len));
            match &mut nodes {
                Some(nodes) => {
                    dispatch!(this.field.simd.0, simd => nodes.interpolate(simd, runs, &mut this.batch.values))
                }
                None => this.run_broad()?,
            }
            this.run_fine(take);
            Ok(())
        })
    }

    /// Runs the broad steps at a grid's nodes.
    fn nodes<'b>(&mut self, tile: TileId, axes: [&'b GridAxis; 2]) -> Result<NodeGrid<'b>> {
        let mut nodes = NodeGrid::new(axes);
        self.each_batch(tile, axes.map(|axis| &axis.nodes[..]), &mut |this, runs| {
            this.run_broad()?;
            nodes.fill(&runs[0], this.batch.feet.len, &this.batch.values);
            Ok(())
        })?;
        Ok(nodes)
    }

    /// Fills `feet` with a grid's points, row by row, and calls `work` for each batch.
    fn each_batch(
        &mut self,
        tile: TileId,
        grid: [&[f64]; 2],
        work: &mut dyn FnMut(&mut Self, &[Run]) -> Result<()>,
    ) -> Result<()> {
        let mut walk = GridWalk::new(self.field.shape, self.field.simd, tile, grid);
        while let Some(runs) = walk.next_batch(&mut self.batch.feet) {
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
            let [x, y, z] = dispatch!(this.field.simd.0, _ => this.batch.fixed_positions(this.field));
            positions.extend((0..this.batch.feet.len.min(BATCH)).map(|i| [x[i], y[i], z[i]]));
            if with_measured && this.field.elevation.is_some() {
                this.measure()?;
                measured.extend(
                    (0..this.batch.feet.len).map(|i| [0, 1, 2, 3].map(|k| this.batch.values.0[k][i].to_bits())),
                );
            }
            Ok(())
        })?;
        Ok((positions.into_flattened(), measured.into_flattened()))
    }

    /// The inputs to `carve` at each of a grid's points, or nothing if no water is near.
    #[cfg(feature = "gpu")]
    pub fn water_inputs(&mut self, tile: TileId, grid: [&[f64]; 2]) -> Result<Vec<u32>> {
        let mut words = Vec::new();
        let Some(nearby) = self.waters_near(|| Ball::of_tile(&self.field.shape, tile)) else { return Ok(words) };
        self.each_batch(tile, grid, &mut |this, _| {
            this.find_water(&nearby, 0..this.batch.feet.len);
            if let Some(water) = &this.batch.water {
                words.extend((0..this.batch.feet.len).flat_map(|i| water.0.iter().map(move |row| row[i].to_bits())));
            }
            Ok(())
        })?;
        Ok(words)
    }

    fn waters_near(&self, ball: impl FnOnce() -> Ball) -> Option<Nearby<'a>> {
        let (drainage, ball) = (self.drainage?, ball());
        drainage.near(self.band, ball.centre, ball.radius_m)
    }

    fn find_water(&mut self, nearby: &Nearby, range: Range<usize>) {
        let plain = || Box::new(Rows(plain_inputs(self.field.weather.water_level_m()).map(|input| [input; _])));
        let water = self.batch.water.get_or_insert_with(plain);
        dispatch!(self.field.simd.0, simd => nearby.inputs(simd, &self.batch.feet, range, &mut water.0));
    }

    fn find_water_of_each(&mut self) {
        self.batch.water = None;
        let Some(drainage) = self.drainage else { return };
        for i in 0..self.batch.feet.len {
            if let Some(nearby) = drainage.near(self.band, self.batch.feet.get(i).point, 0.0) {
                self.find_water(&nearby, i..i + 1);
            }
        }
    }

    fn measure(&mut self) -> Result<()> {
        let (simd, measured) =
            (self.field.simd.0, self.batch.values.0.first_chunk_mut().expect("a height and a gradient are carried"));
        match &mut self.reader {
            Some(reader) => dispatch!(simd, _ => reader.read(&self.batch.feet, measured))?,
            None => *measured = [[0.0; _]; 4],
        }
        Ok(())
    }

    fn run_broad(&mut self) -> Result<()> {
        self.measure()?;
        if !self.plan.broad.is_empty() {
            self.batch.run(self.field, &Stage { steps: &self.plan.broad, is_resumed: false, band_numbers: None });
        }
        Ok(())
    }

    fn run_fine(&mut self, take: &mut dyn FnMut(Samples)) {
        let (steps, is_resumed) = (self.plan.fine(self.is_drawn), !self.plan.broad.is_empty());
        self.batch.run(self.field, &Stage { steps, is_resumed, band_numbers: Some(&self.numbers) });
        take(self.batch.samples());
    }
}
