//! The `FacettStamp` node: its properties, and telling its ground when they change.

use super::pose::Agreement;
use super::roll;
use crate::nodes::{FacettPlanet, FacettTerrain};
use facett::field::stamps::Brush;
use glam::DVec3;
use godot::classes::notify::Node3DNotification;
use godot::classes::{Curve3D, Image, Path3D};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

#[derive(GodotConvert, Var, Export, Clone, Copy, Debug, Default, PartialEq)]
#[godot(via = i64)]
pub enum Kind {
    #[default]
    Flatten,
    Raise,
    Road,
    Brush,
    Hole,
}

/// Edits the ground of the `FacettPlanet` or `FacettTerrain` that it lies under in the tree.
///
/// A stamp levels a pad, raises or digs, lays a road, applies a heightmap or cuts a hole. The picture, colliders
/// and queries all follow it, and the ground is as it was once the node is gone. Move, turn and scale it like any
/// node, in the editor or in the game. Stamps lower in the tree apply later.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct FacettStamp {
    /// What it does. Flatten levels the ground at the node's own altitude.
    #[export]
    #[var(set)]
    pub(super) kind: Kind,
    /// Off, the stamp does nothing.
    #[export]
    #[var(set)]
    #[init(val = true)]
    pub(super) enabled: bool,
    /// The area's sides, along the node's X and Z.
    #[export]
    #[var(set)]
    #[init(val = Vector2::splat(20.0))]
    pub(super) size_m: Vector2,
    /// From 0 for square corners to 1, which makes a square a circle.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    pub(super) roundness: f64,
    /// Over this distance outside its edge, the stamp eases into the ground. It is the width of a road's banks.
    #[export(range = (0.0, 200.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 10.0)]
    pub(super) falloff_m: f64,
    /// How far the ground is raised, or the height of a brush's value of 1. A negative one digs.
    #[export(range = (-200.0, 200.0, 0.01, or_greater, or_less, suffix = "m"))]
    #[var(set)]
    #[init(val = 5.0)]
    pub(super) height_m: f64,
    /// A road's centre line, in this node's space. If empty, that of its first `Path3D` child is used.
    #[export]
    #[var(set)]
    pub(super) curve: Option<Gd<Curve3D>>,
    /// Of a road's paving.
    #[export(range = (0.5, 50.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 6.0)]
    pub(super) width_m: f64,
    /// The road keeps as close to the ground as `max_grade` allows. Off, it has the curve's own heights.
    #[export]
    #[var(set)]
    #[init(val = true)]
    pub(super) follow_ground: bool,
    /// The most that a road which follows the ground climbs in a metre.
    #[export(range = (0.0, 1.0, 0.001))]
    #[var(set)]
    #[init(val = 0.12)]
    pub(super) max_grade: f64,
    /// Any elevation file, read at full precision. Its lowest pixel is 0 and its highest 1, and its top lies to -Z.
    #[export(file)]
    #[var(set)]
    pub(super) brush_file: GString,
    /// A brush from the red of a picture, in place of `brush_file`. Set it again after painting on it.
    #[export]
    #[var(set)]
    pub(super) brush_image: Option<Gd<Image>>,
    /// The brush stands at the node's altitude in place of the ground. Off, it is added to the ground.
    #[export]
    #[var(set)]
    pub(super) replace_ground: bool,

    #[export_group(name = "Place")]
    /// In degrees, or x in metres on a `FacettTerrain`. The place is saved in double precision, and follows the
    /// transform by the next frame or query. Setting it moves the node, and a new stamp then starts on the ground.
    #[export(range = (-180.0, 180.0, 0.000_000_001, or_greater, or_less))]
    #[var(set)]
    pub(super) longitude: f64,
    /// In degrees, or z in metres on a `FacettTerrain`.
    #[export(range = (-90.0, 90.0, 0.000_000_001, or_greater, or_less))]
    #[var(set)]
    pub(super) latitude: f64,
    /// Above the datum, as `height_at` measures.
    #[export(range = (-1000.0, 9000.0, 0.001, or_greater, or_less, suffix = "m"))]
    #[var(set)]
    pub(super) altitude_m: f64,
    /// Of the node's -Z, clockwise from north.
    #[export(range = (-180.0, 180.0, 0.01, or_greater, or_less, degrees))]
    #[var(set)]
    pub(super) heading_deg: f64,
    /// Whether the place is known. Until the stamp has met a ground, only its transform says where it is.
    #[export(storage)]
    #[var(set)]
    pub(super) is_placed: bool,
    /// The transform in the ground that goes with the place. Any other means that the node or a parent has moved since.
    #[export(storage)]
    #[var(get, set)]
    placed_transform: PhantomVar<Transform3D>,

    pub(super) agreement: Agreement,
    /// Whether the core's stamp must be made again.
    pub(super) is_changed: bool,
    #[init(val = DVec3::ONE)]
    pub(super) scale: DVec3,
    pub(super) image_brush: Option<(InstanceId, Brush)>,
    pub(super) ground: Option<InstanceId>,
    /// Whether it has entered the tree since its ground last looked.
    pub(super) has_entered: bool,
    /// The curve whose changes are heard, and its transform in this node.
    watched: Option<(Gd<Curve3D>, Transform3D)>,
    /// Why the stamp does nothing.
    problem: Option<String>,
    base: Base<Node3D>,
}

macro_rules! setters {
    ($($set:ident($name:ident: $Type:ty) $(|$this:ident| $then:expr)?;)*) => {
        #[godot_api]
        impl FacettStamp {
            /// Levels the area at the node's altitude.
            #[constant]
            const FLATTEN: i32 = Kind::Flatten as i32;
            /// Lifts the area by `height_m`, or digs.
            #[constant]
            const RAISE: i32 = Kind::Raise as i32;
            /// Lays a road along a curve.
            #[constant]
            const ROAD: i32 = Kind::Road as i32;
            /// Applies a heightmap.
            #[constant]
            const BRUSH: i32 = Kind::Brush as i32;
            /// Cuts the area out of the picture and the colliders.
            #[constant]
            const HOLE: i32 = Kind::Hole as i32;

            /// Why the ground could not apply this stamp when it last tried, or an empty string.
            #[func]
            fn get_error(&self) -> GString {
                self.problem.as_deref().unwrap_or_default().into()
            }

            #[func]
            fn get_placed_transform(&self) -> Transform3D {
                self.ground.map_or(self.agreement.in_ground, |ground| self.agreement.carried(&self.base(), ground))
            }

            #[func]
            fn set_placed_transform(&mut self, placed_transform: Transform3D) {
                self.agreement.in_ground = placed_transform;
                self._on_changed();
            }

            #[func]
            fn _on_changed(&mut self) {
                self.is_changed = true;
                self.tell_ground();
            }

            $(
                #[func]
                pub(super) fn $set(&mut self, $name: $Type) {
                    self.$name = $name;
                    $(
                        let $this = &mut *self;
                        $then;
                    )?
                    self._on_changed();
                }
            )*
        }
    };
}

setters! {
    set_kind(kind: Kind) |this| this.follow_kind();
    set_enabled(enabled: bool);
    set_size_m(size_m: Vector2);
    set_roundness(roundness: f64);
    set_falloff_m(falloff_m: f64);
    set_height_m(height_m: f64);
    set_curve(curve: Option<Gd<Curve3D>>);
    set_width_m(width_m: f64);
    set_follow_ground(follow_ground: bool);
    set_max_grade(max_grade: f64);
    set_brush_file(brush_file: GString);
    set_brush_image(brush_image: Option<Gd<Image>>) |this| this.image_brush = None;
    set_replace_ground(replace_ground: bool);
    set_longitude(longitude: f64) |this| this.agreement.stated[0] = true;
    set_latitude(latitude: f64) |this| this.agreement.stated[1] = true;
    set_altitude_m(altitude_m: f64) |this| this.agreement.stated[2] = true;
    set_heading_deg(heading_deg: f64) |this| this.agreement.stated[3] = true;
    // A scene sets this after the place, which is then a saved one and no wish of the user's.
    set_is_placed(is_placed: bool) |this| this.agreement.stated = [false; 4];
}

#[godot_api]
impl INode3D for FacettStamp {
    // Unlike the virtual methods, notifications arrive even if a script overrides those.
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => self.enter(),
            Node3DNotification::EXIT_TREE => {
                self.leave_seat();
                self.tell_ground();
                self.ground = None;
            }
            Node3DNotification::LOCAL_TRANSFORM_CHANGED => {
                self.agreement.stated = [false; 4];
                self.tell_ground();
            }
            Node3DNotification::TRANSFORM_CHANGED => self.tell_ground(),
            Node3DNotification::INTERNAL_PROCESS | Node3DNotification::CHILD_ORDER_CHANGED => self.watch_route(),
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        use Kind::{Brush, Flatten, Hole, Raise, Road};
        let kinds: &[Kind] = match property.property_name.to_string().as_str() {
            "size_m" | "roundness" => &[Flatten, Raise, Brush, Hole],
            "falloff_m" => &[Flatten, Raise, Road, Brush],
            "height_m" => &[Raise, Brush],
            "curve" | "width_m" | "follow_ground" | "max_grade" => &[Road],
            "brush_file" | "brush_image" | "replace_ground" => &[Brush],
            _ => return,
        };
        if !kinds.contains(&self.kind) {
            property.usage = PropertyUsageFlags::STORAGE;
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let stray = "This stamp edits nothing. Move it under a FacettPlanet or a FacettTerrain in the tree.";
        let warning = if self.ground.is_none() { Some(stray) } else { self.problem.as_deref() };
        warning.into_iter().map(GString::from).collect()
    }
}

impl FacettStamp {
    fn enter(&mut self) {
        let is_ground = |node: &Gd<Node>| {
            node.clone().try_cast::<FacettPlanet>().is_ok() || node.clone().try_cast::<FacettTerrain>().is_ok()
        };
        let ground = std::iter::successors(self.base().get_parent(), |node| node.get_parent()).find(is_ground);
        self.ground = ground.map(|ground| ground.instance_id());
        self.has_entered = true;
        self.base_mut().set_notify_transform(true);
        self.base_mut().set_notify_local_transform(true);
        self.follow_kind();
        self._on_changed();
    }

    fn follow_kind(&mut self) {
        let is_road = self.kind == Kind::Road;
        self.base_mut().set_process_internal(is_road);
        self.base_mut().notify_property_list_changed();
    }

    fn tell_ground(&self) {
        self.ground.into_iter().for_each(|ground| roll::tell(ground, self.base().instance_id()));
    }

    /// A road's curve, and its transform in this node.
    pub(super) fn route(&self) -> Option<(Gd<Curve3D>, Transform3D)> {
        self.curve.clone().map(|curve| (curve, Transform3D::IDENTITY)).or_else(|| {
            let path = self.base().get_children().iter_shared().find_map(|child| child.try_cast::<Path3D>().ok())?;
            Some((path.get_curve()?, path.get_transform()))
        })
    }

    /// A child that moves sends its parent no word, so a road looks each frame.
    pub(super) fn watch_route(&mut self) {
        let route = (self.kind == Kind::Road).then(|| self.route()).flatten();
        if route != self.watched {
            let on_changed = self.base().callable("_on_changed");
            if let Some((mut curve, _)) = std::mem::replace(&mut self.watched, route) {
                curve.disconnect("changed", &on_changed);
            }
            if let Some((curve, _)) = &mut self.watched {
                curve.connect("changed", &on_changed);
            }
            self._on_changed();
        }
    }

    pub(super) fn place(&self) -> [f64; 4] {
        [self.longitude, self.latitude, self.altitude_m, self.heading_deg]
    }

    pub(super) fn settle_at(&mut self, place: [f64; 4], agreement: Agreement) {
        [self.longitude, self.latitude, self.altitude_m, self.heading_deg] = place;
        (self.is_placed, self.agreement) = (true, agreement);
    }

    /// Has its ground move the node to its place, unless the user has moved it in this seat.
    pub(super) fn leave_seat(&mut self) {
        (self.agreement.in_ground, self.agreement.on_body) = (self.get_placed_transform(), None);
    }

    /// Shows a new problem in the editor's tree, or prints it in a game.
    pub(super) fn set_problem(&mut self, problem: Option<String>) {
        if problem == self.problem {
            return;
        }
        self.problem = problem;
        if crate::ground::is_in_editor() {
            self.base_mut().call_deferred("update_configuration_warnings", &[]);
        } else if let Some(problem) = &self.problem {
            godot_error!("facett: {}: {problem}", self.base().get_path());
        }
    }
}
