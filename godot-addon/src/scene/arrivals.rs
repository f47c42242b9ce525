//! The nodes of some classes, as they enter the tree. The tree is walked once, at the start.

use godot::classes::SceneTree;
use godot::prelude::*;
use std::cell::RefCell;
use std::rc::Rc;

pub struct Arrivals {
    tree: Gd<SceneTree>,
    on_node_added: Callable,
    inbox: Rc<RefCell<Vec<Gd<Node>>>>,
}

impl Arrivals {
    pub fn watch(mut tree: Gd<SceneTree>, is_wanted: fn(&Gd<Node>) -> bool) -> Self {
        let (mut found, mut stack) = (Vec::new(), Vec::from_iter(tree.get_root().map(Gd::upcast::<Node>)));
        while let Some(node) = stack.pop() {
            stack.extend(node.get_children_ex().include_internal(true).done().iter_shared());
            found.extend(is_wanted(&node).then_some(node));
        }
        let inbox = Rc::new(RefCell::new(found));
        let letterbox = inbox.clone();
        let on_node_added = Callable::from_fn("facett_node_added", move |arguments| {
            letterbox.borrow_mut().extend(arguments.first().and_then(|node| node.try_to().ok()).filter(is_wanted));
        });
        // `connect` would have gdext keep the callable until the editor quits, and then warn of it.
        tree.call("connect", &["node_added".to_variant(), on_node_added.to_variant()]);
        Self { tree, on_node_added, inbox }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.inbox.borrow().is_empty()
    }

    /// Those that have come since the last call and are still in the tree. A node may come twice.
    pub fn take(&self) -> Vec<Gd<Node>> {
        let mut nodes = self.inbox.take();
        nodes.retain(is_present);
        nodes
    }
}

impl Drop for Arrivals {
    fn drop(&mut self) {
        if self.tree.is_instance_valid() {
            self.tree.disconnect("node_added", &self.on_node_added);
        }
    }
}

/// Neither freed nor out of the tree.
pub fn is_present<T: Inherits<Node>>(node: &Gd<T>) -> bool {
    node.is_instance_valid() && node.upcast_ref::<Node>().is_inside_tree()
}
