//! Finds every camera that shows a `World3D`: split screens, minimaps, other windows and the editor's own.

use super::sight::Sight;
use crate::scene::Arrivals;
use godot::classes::camera_3d::ProjectionType;
use godot::classes::sub_viewport::UpdateMode;
use godot::classes::{Camera3D, EditorInterface, SceneTree, SubViewport, Viewport, Window, World3D};
use godot::prelude::*;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

const EDITOR_VIEWPORTS: i32 = 4;

/// A viewport's current camera, and what it sees.
#[derive(Clone, PartialEq)]
pub struct Seen {
    pub camera: Gd<Camera3D>,
    pub viewport: Gd<Viewport>,
    pub sight: Sight,
    /// It belongs to a scene that is being edited, which would save any change to it.
    pub is_read_only: bool,
}

impl Seen {
    fn new((viewport, camera): (Gd<Viewport>, Gd<Camera3D>)) -> Self {
        Self { sight: Sight::of(&camera, &viewport), camera, viewport, is_read_only: false }
    }

    /// Its own camera or viewport may have been freed, and then only the id can be compared.
    #[inline]
    fn is_like(&self, camera: &Gd<Camera3D>, viewport: &Gd<Viewport>, sight: &Sight) -> bool {
        self.camera.instance_id_unchecked() == camera.instance_id_unchecked()
            && self.viewport.instance_id_unchecked() == viewport.instance_id_unchecked()
            && self.sight == *sight
    }
}

/// The viewports that have had a 3D camera, oldest first. A game's many pop-ups are not among them.
struct Viewports {
    cameras: Arrivals,
    known: RefCell<Vec<Gd<Viewport>>>,
}

thread_local! {
    static VIEWPORTS: RefCell<Weak<Viewports>> = const { RefCell::new(Weak::new()) };
}

impl Viewports {
    /// One watch serves every ground, and ends with the last of them.
    fn shared(tree: Gd<SceneTree>) -> Rc<Self> {
        VIEWPORTS.with_borrow_mut(|shared| {
            let is_camera = |node: &Gd<Node>| node.clone().try_cast::<Camera3D>().is_ok();
            let new = || Rc::new(Self { cameras: Arrivals::watch(tree, is_camera), known: RefCell::default() });
            let viewports = shared.upgrade().unwrap_or_else(new);
            *shared = Rc::downgrade(&viewports);
            viewports
        })
    }

    /// Whether no other viewport has had a camera.
    #[inline]
    fn is_only(&self, own: &Gd<Viewport>) -> bool {
        self.cameras.is_empty()
            && matches!(&self.known.borrow()[..], [only] if only.instance_id_unchecked() == own.instance_id_unchecked())
    }

    /// Those that draw the same world as `own`, with their cameras.
    fn beside(&self, own: &Gd<Viewport>) -> Vec<(Gd<Viewport>, Gd<Camera3D>)> {
        let mut known = self.known.borrow_mut();
        known.retain(Gd::is_instance_valid);
        let mut cameras = self.cameras.take();
        cameras.sort_by(|a, b| a.is_greater_than(b).cmp(&b.is_greater_than(a)));
        for viewport in cameras.iter().filter_map(|camera| camera.get_viewport()) {
            if !known.contains(&viewport) {
                known.push(viewport);
            }
        }
        known.iter().filter(|viewport| *viewport != own).filter_map(|viewport| showing(viewport, own)).collect()
    }
}

/// The viewport and its camera, if it is drawing the world that `own` is in.
fn showing(viewport: &Gd<Viewport>, own: &Gd<Viewport>) -> Option<(Gd<Viewport>, Gd<Camera3D>)> {
    let camera = viewport.get_camera_3d()?;
    let is_drawn = match viewport.clone().try_cast::<SubViewport>() {
        Ok(viewport) => viewport.get_update_mode() != UpdateMode::DISABLED,
        Err(viewport) => viewport.try_cast::<Window>().is_ok_and(|window| window.is_visible()),
    };
    (is_drawn && !viewport.is_3d_disabled() && viewport.find_world_3d() == own.find_world_3d())
        .then(|| (viewport.clone(), camera))
}

/// The camera that a world's origin follows: the viewport's own or, as on a split screen, the first other.
/// A map's orthographic camera comes last.
pub fn lead_camera(viewport: &Gd<Viewport>) -> Option<Gd<Camera3D>> {
    viewport.get_camera_3d().or_else(|| {
        let others = VIEWPORTS.with_borrow(Weak::upgrade)?.beside(viewport).into_iter().map(|(_, camera)| camera);
        others.min_by_key(|camera| camera.get_projection() == ProjectionType::ORTHOGONAL)
    })
}

enum Audience {
    Game(Rc<Viewports>),
    /// With the scene's camera that was selected last, which the editor may be previewing.
    Editor(Cell<Option<InstanceId>>),
}

/// Those of one ground, for as long as it is in the tree.
pub struct Cameras {
    own: Gd<Viewport>,
    audience: Audience,
    pub scene: Gd<World3D>,
}

impl Cameras {
    pub fn new(node: &Gd<Node3D>, scene: Gd<World3D>) -> Option<Self> {
        let audience = match node.is_part_of_edited_scene() {
            true => Audience::Editor(Cell::default()),
            false => Audience::Game(Viewports::shared(node.get_tree())),
        };
        Some(Self { own: node.get_viewport()?, audience, scene })
    }

    /// The ground's own viewport comes first. Others count only if they show one of its render `layers`.
    pub fn look(&self, layers: u32) -> Vec<Seen> {
        match &self.audience {
            Audience::Game(viewports) => {
                let own = self.own.get_camera_3d().map(|camera| (self.own.clone(), camera));
                let others = viewports.beside(&self.own).into_iter();
                let others = others.filter(|(_, camera)| camera.get_cull_mask() & layers != 0);
                own.into_iter().chain(others).map(Seen::new).collect()
            }
            Audience::Editor(previewed) => self.look_in_editor(previewed),
        }
    }

    /// Whether `look` would give the same again.
    #[inline]
    pub fn still_see(&self, seen: &[Seen], layers: u32) -> bool {
        match (&self.audience, seen) {
            (Audience::Game(viewports), [only]) if viewports.is_only(&self.own) => self
                .own
                .get_camera_3d()
                .is_some_and(|camera| only.is_like(&camera, &self.own, &Sight::of(&camera, &self.own))),
            _ => {
                let now = self.look(layers);
                now.len() == seen.len()
                    && seen.iter().zip(&now).all(|(old, new)| old.is_like(&new.camera, &new.viewport, &new.sight))
            }
        }
    }

    fn look_in_editor(&self, previewed: &Cell<Option<InstanceId>>) -> Vec<Seen> {
        let editor = EditorInterface::singleton();
        let viewports = (0..EDITOR_VIEWPORTS).filter_map(|index| editor.get_editor_viewport_3d_ex().idx(index).done());
        let mut seen: Vec<Seen> =
            viewports.filter_map(|viewport| showing(&viewport.upcast(), &self.own)).map(Seen::new).collect();
        // A preview draws through a camera of the scene, and its viewport does not say so.
        let selected = editor.get_selection().map(|selection| selection.get_selected_nodes()).unwrap_or_default();
        let selected = selected.iter_shared().find_map(|node| node.try_cast::<Camera3D>().ok());
        previewed.set(selected.map(|camera| camera.instance_id()).or(previewed.get()));
        let camera = previewed.get().and_then(|id| Gd::<Camera3D>::try_from_instance_id(id).ok());
        let camera =
            camera.filter(|camera| camera.is_inside_tree() && camera.get_world_3d().as_ref() == Some(&self.scene));
        let preview = seen.first().map(|first| first.viewport.clone()).zip(camera);
        seen.extend(preview.map(|preview| Seen { is_read_only: true, ..Seen::new(preview) }));
        seen
    }
}
