//! A few vectors that go through each piece of work together.
//!
//! One vector's work is a long chain, and a processor can overlap chains only if they follow each other
//! closely. So work is cut into short loops over a group, which also sets each loop's constants up once.

use std::mem::MaybeUninit;
use std::ops::{Deref, DerefMut};

/// The most vectors in a group.
pub const GROUP: usize = 8;

/// One item for each vector. It is always inlined, and a point query pays for only the one item that it has.
pub struct Group<T: Copy> {
    len: usize,
    items: [MaybeUninit<T>; GROUP],
}

impl<T: Copy> Group<T> {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new() -> Self {
        Self { len: 0, items: [const { MaybeUninit::uninit() }; GROUP] }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn push(&mut self, item: T) {
        let len = self.len;
        self.items[len].write(item);
        self.len = len + 1;
    }
}

impl<T: Copy> Deref for Group<T> {
    type Target = [T];

    #[cfg_attr(not(unoptimised), inline(always))]
    fn deref(&self) -> &[T] {
        // SAFETY: `push` has written the first `len` items.
        unsafe { self.items[..self.len].assume_init_ref() }
    }
}

impl<T: Copy> DerefMut for Group<T> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`.
        unsafe { self.items[..self.len].assume_init_mut() }
    }
}

/// Some of a group, one bit each. It iterates over their indices, lowest first.
#[derive(Clone, Copy, Default)]
pub struct Chosen(pub u32);

impl Iterator for Chosen {
    type Item = usize;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn next(&mut self) -> Option<usize> {
        let index = self.0.trailing_zeros() as usize;
        self.0 &= self.0.checked_sub(1)?;
        Some(index)
    }
}
