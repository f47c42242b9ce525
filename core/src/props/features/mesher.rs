//! Turns what a node carries into meshes.

use super::bridge::{Deck, Spans};
use super::building::Building;
use super::content::drawn_half_width_m;
use super::drape::{Draper, Paving};
use super::ground::{CELLS, Relief, band_under, heights_m};
use super::junction::{self, Gaps};
use super::mesh::{Instance, Mesh, MeshKind, Surface, Vertex, Writer};
use super::network::{Piece, REACH};
use super::ribbon::Ribbon;
use super::square::{foot_at, key_at, keys_of, lattice_at};
use super::{Index, Node, pavement};
use crate::geo::Foot;
use crate::props::vectors::RoadClass;
use crate::world::World;
use crate::{Cancel, Result};
use earcut::Earcut;
use glam::DVec2;

/// How far outlines and centre lines may move, and roads leave the ground, as shares of a node's size.
const THINNING: f64 = 1.0 / 2000.0;
const DRAPING: f64 = 1.0 / 2500.0;
/// The same in a leaf, where colliders must match what is drawn.
pub const LEAF_TOLERANCE_M: f64 = 0.01;
/// Larger nodes draw only the decks of bridges.
const BRIDGE_SIDES_M: f64 = 1500.0;
/// More scattered samples than this cost more than the node's whole grid.
const SCATTERED: usize = 1024;
/// Only roads that are heaped on each other fill this many in one node, and the least of them are left out.
const MAX_ROAD_MESHES: usize = 32;

struct Mesher<'a> {
    world: &'a World,
    index: &'a Index,
    node: &'a Node,
    cancel: &'a Cancel,
    relief: Option<&'a Relief<'a>>,
}

/// Also returns how many pieces of road it had no room for.
pub fn meshes(world: &World, index: &Index, node: &Node, cancel: &Cancel) -> Result<(Vec<Mesh>, u32)> {
    let Node { content, square, .. } = node;
    let mesher = Mesher { world, index, node, cancel, relief: None };
    let alone = content.buildings.iter().map(|&site| &index.buildings.all[site as usize]);
    let buildings: Vec<Building> = (alone.map(|site| Building::of_site(index, site, mesher.tolerance_m(THINNING))))
        .chain(content.blocks.iter().map(|block| Building::of_block(index, block, mesher.tolerance_m(THINNING))))
        .collect();
    let points = content.points.iter().map(|&site| foot_at(world.shape(), index.points.all[site as usize].centre));
    let feet: Vec<Foot> = buildings.iter().flat_map(|one| one.feet(world.shape())).chain(points).collect();

    let needs_relief = !content.pieces.is_empty() || feet.len() > SCATTERED;
    let relief = needs_relief.then(|| Relief::new(world, square, cancel)).transpose()?;
    let mesher = Mesher { relief: relief.as_ref(), ..mesher };
    let grounds_m = mesher.grounds_m(&feet)?;

    let (mut solids, mut earcut, mut rest_m) = (mesher.writer(MeshKind::Buildings), Earcut::new(), &grounds_m[..]);
    for building in &buildings {
        building.write(rest_m.split_off(..building.foot_count()).unwrap_or_default(), &mut earcut, &mut solids);
    }
    let points = mesher.points(&feet[feet.len() - rest_m.len()..], rest_m);
    let (roads, omitted) = mesher.roads(&mut solids)?;
    Ok(([solids.finish(), roads, points].into_iter().flatten().collect(), omitted))
}

impl Mesher<'_> {
    fn tolerance_m(&self, share: f64) -> f64 {
        if self.node.is_leaf { LEAF_TOLERANCE_M } else { share * self.node.square.size_m }
    }

    fn writer(&self, kind: MeshKind) -> Writer {
        let Node { square, heights_m, .. } = self.node;
        Writer::new(square.tile, kind, &foot_at(&square.shape, square.ball.centre), heights_m[0])
    }

    fn grounds_m(&self, feet: &[Foot]) -> Result<Vec<f64>> {
        let (square, relief) = (&self.node.square, self.relief.filter(|_| !self.node.is_leaf));
        let from_relief = |foot: &Foot| {
            let (relief, share) = (relief?, square.share_of(foot.point));
            let is_inside = share.cmpge(DVec2::ZERO).all() && share.cmple(square.last_share()).all();
            is_inside.then(|| relief.height_m(share * CELLS as f64, 1))
        };
        let known_m: Vec<Option<f64>> = feet.iter().map(from_relief).collect();
        let others: Vec<Foot> = feet.iter().zip(&known_m).filter(|(_, m)| m.is_none()).map(|(foot, _)| *foot).collect();
        let mut others_m =
            heights_m(self.world, band_under(self.world, square.tile), &others, self.cancel)?.into_iter();
        Ok(known_m.into_iter().filter_map(|known_m| known_m.or_else(|| others_m.next())).collect())
    }

    fn points(&self, feet: &[Foot], grounds_m: &[f64]) -> Vec<Mesh> {
        let (shape, mut out) = (self.world.shape(), self.writer(MeshKind::Points));
        for ((&site, foot), &ground_m) in self.node.content.points.iter().zip(feet).zip(grounds_m) {
            out.make_room(1);
            let position = out.offset(foot.raised(ground_m)).into();
            out.mesh.instances.push(Instance {
                feature: self.index.points.all[site as usize].feature,
                position,
                seat: lattice_at(shape, foot),
                ground_m: ground_m as f32,
                up: foot.up.as_vec3(),
                north: foot.east_north_up(shape).y_axis.as_vec3(),
            });
        }
        out.finish()
    }

    fn roads(&self, solids: &mut Writer) -> Result<(Vec<Mesh>, u32)> {
        let Node { square, content, .. } = self.node;
        let Some(relief) = self.relief.filter(|_| !content.pieces.is_empty()) else { return Ok((Vec::new(), 0)) };
        let mut draper = Draper::new(square, relief, self.tolerance_m(DRAPING), self.writer(MeshKind::Roads));
        let roads = &self.index.roads;
        let mut pieces: Vec<&Piece> = content.pieces.iter().map(|&piece| &roads.pieces[piece as usize]).collect();
        pieces.sort_by(|a, b| roads.line_of(b).importance_m().total_cmp(&roads.line_of(a).importance_m()));
        let mut left = pieces.into_iter();
        while draper.out.full_meshes() < MAX_ROAD_MESHES
            && let Some(piece) = left.next()
        {
            self.cancel.check()?;
            self.road(piece, &mut draper, solids)?;
        }
        Ok((draper.out.finish(), left.len() as u32))
    }

    fn road(&self, piece: &Piece, draper: &mut Draper, solids: &mut Writer) -> Result<()> {
        let Self { world, index, node: Node { square, .. }, cancel, .. } = *self;
        let (shape, line) = (world.shape(), index.roads.line_of(piece));
        let deck = Deck::of(world, &index.roads, line, cancel)?;
        let has_sides = deck.is_some() && square.size_m < BRIDGE_SIDES_M;
        let (half_width_m, tolerance_m) = (drawn_half_width_m(line, square), self.tolerance_m(THINNING));
        let ribbon = Ribbon::new(shape, &index.roads, piece, half_width_m, (!has_sides).then_some(tolerance_m));
        let road = Vertex {
            surface: Surface::Road as u8,
            layer: line.layer(),
            size_m: [2.0 * half_width_m as f32, index.roads.length_m(line) as f32],
            class: line.form.class as u8,
            lanes: line.form.lanes,
            ..Vertex::of_feature(line.feature, index.vectors().feature(line.feature as usize).id())
        };
        let shows_markings = road.lanes > 0 && square.size_m < junction::LARGEST_NODE_M;
        let gaps = if shows_markings { Gaps::of(&index.roads, piece) } else { Gaps::default() };
        self.lay(&ribbon, half_width_m, Paving { vertex: road, deck: deck.as_ref() }, &gaps, line.end_layer(), draper);
        if square.size_m < pavement::LARGEST_NODE_M && piece.has_pavement {
            let half_width_m = half_width_m + pavement::width_m(line);
            let (size_m, class) = ([2.0 * half_width_m as f32, road.size_m[1]], RoadClass::Path as u8);
            let vertex = Vertex { layer: pavement::layer(line), size_m, class, lanes: 0, ..road };
            let ribbon = Ribbon::new(shape, &index.roads, piece, half_width_m, Some(tolerance_m));
            self.lay(&ribbon, half_width_m, Paving { vertex, deck: None }, &Gaps::default(), 0, draper);
        }
        let Some(deck) = deck.as_ref().filter(|_| has_sides) else { return Ok(()) };
        let own = keys_of(square.tile);
        let stretches = ribbon.stretches.iter().filter(|one| own.contains(&key_at(shape, one.ends[0].point))).collect();
        Spans { line, deck, stretches, has_top: false }.write(
            world,
            index,
            band_under(world, square.tile),
            cancel,
            solids,
        )
    }

    fn lay(&self, ribbon: &Ribbon, half_width_m: f64, paving: Paving, gaps: &Gaps, end_layer: u8, draper: &mut Draper) {
        let (square, tolerance_m, road) = (&self.node.square, self.tolerance_m(THINNING), paving.vertex);
        let lanes_at = |along_m: f64| if gaps.hold(along_m) { 0 } else { road.lanes };
        let mut cuts = Vec::new();
        for stretch in &ribbon.stretches {
            let [from, to] = stretch.ends.map(|end| end.point);
            let Some([first, last]) = square.span_of(from, to, REACH * half_width_m) else { continue };
            // A straight road is slightly curved on the lattice.
            let bend = (square.shape.sag_m(from.distance(to) * (last - first)) / tolerance_m).sqrt();
            let steps = bend.ceil().clamp(1.0, CELLS as f64);
            let (start_m, length_m) = (stretch.ends[0].along_m, stretch.ends[1].along_m - stretch.ends[0].along_m);
            cuts.clear();
            cuts.extend((0..=steps as usize).map(|step| first + (last - first) * step as f64 / steps));
            cuts.extend(
                gaps.ends_m().map(|end_m| (end_m - start_m) / length_m).filter(|at| (first..last).contains(at)),
            );
            cuts.sort_unstable_by(f64::total_cmp);
            for ends in cuts.windows(2) {
                let lanes = lanes_at(start_m + length_m * ends[0].midpoint(ends[1]));
                let vertex = Vertex { layer: road.layer + u8::from(stretch.is_odd), lanes, ..road };
                let sections = [ends[0], ends[1]].map(|share| stretch.across(share, half_width_m));
                draper.lay_strip(sections, Paving { vertex, ..paving });
            }
        }
        let end = Paving { vertex: Vertex { surface: Surface::RoadEnd as u8, layer: end_layer, ..road }, ..paving };
        let shows = |centre| half_width_m > 3.0 * tolerance_m && square.aside_m(centre) < REACH * half_width_m;
        for fan in ribbon.fans.iter().filter(|fan| shows(fan.centre.point)) {
            if fan.is_end {
                draper.lay(fan.rim(half_width_m), end);
            } else {
                let bend = Paving { vertex: Vertex { lanes: lanes_at(fan.centre.along_m), ..road }, ..paving };
                fan.triangles(half_width_m).for_each(|corners| draper.lay(corners, bend));
            }
        }
    }
}
