//! Objects strewn by rules, each at an address.
