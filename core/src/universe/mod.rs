//! Stars, systems and bodies by address.
