//! Stars, systems and bodies.
