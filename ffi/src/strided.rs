//! The caller's arrays, whose elements lie a stride apart and need not be aligned.

use crate::growable::{Growable, check_extent, check_size, write_resized};
use crate::pointer::required;
use crate::status::{FACETT_SHORT_BUFFER, FACETT_WRONG_SIZE, Failure, Outcome};
use std::ptr::NonNull;

pub(crate) struct Strided<T> {
    name: &'static str,
    first: NonNull<T>,
    stride: usize,
    length: usize,
}

impl<T: Copy> Strided<T> {
    /// For numbers and vectors, which may be interleaved with the caller's own data.
    pub fn new(name: &'static str, first: *const T, stride: usize, length: usize) -> Outcome<Self> {
        if stride < size_of::<T>() && length > 0 {
            let expected = format!("at least {} bytes", size_of::<T>());
            return Err(Failure::invalid(format!("{name}: stride"), stride, expected).with_status(FACETT_WRONG_SIZE));
        }
        Self::with_checked_stride(name, first, stride, length)
    }

    fn with_checked_stride(name: &'static str, first: *const T, stride: usize, length: usize) -> Outcome<Self> {
        check_extent(name, stride, length)?;
        let first = if length == 0 { NonNull::dangling() } else { required(name, first)? };
        Ok(Self { name, first, stride, length })
    }

    fn elements(&self) -> impl Iterator<Item = NonNull<T>> {
        (0..self.length).map(|index| unsafe { self.first.byte_add(index * self.stride) })
    }

    pub unsafe fn read(&self) -> Vec<T> {
        self.elements().map(|element| unsafe { element.read_unaligned() }).collect()
    }

    /// Tells a caller who asks how many elements there are, and fails if they do not fit.
    pub unsafe fn reserve(&self, needed: usize, count: *mut usize) -> Outcome {
        if !count.is_null() {
            unsafe { count.write_unaligned(needed) };
        }
        if needed > self.length {
            let failure =
                Failure::invalid(format!("{}: capacity", self.name), self.length, format!("at least {needed}"));
            return Err(failure.with_status(FACETT_SHORT_BUFFER));
        }
        Ok(())
    }

    pub unsafe fn write(&self, values: impl IntoIterator<Item = T>) {
        self.elements().zip(values).for_each(|(element, value)| unsafe { element.write_unaligned(value) });
    }
}

/// An array to fill with structs. Its stride is the size of the caller's version of them.
pub(crate) struct Structs<T>(Strided<T>);

impl<T: Growable> Structs<T> {
    pub fn new(name: &'static str, first: *mut T, stride: usize, capacity: usize) -> Outcome<Self> {
        if capacity > 0 {
            check_size::<T>(format_args!("{name}: stride"), stride)?;
        }
        Strided::with_checked_stride(name, first, stride, capacity).map(Self)
    }

    /// Reserves `needed` elements. Zeroes and returns them, if they lie as those of a slice do.
    pub unsafe fn as_slice(&mut self, needed: usize, count: *mut usize) -> Outcome<Option<&mut [T]>> {
        unsafe { self.0.reserve(needed, count) }?;
        let Strided { first, stride, .. } = self.0;
        Ok((stride == size_of::<T>() && first.is_aligned()).then(|| unsafe {
            first.write_bytes(0, needed);
            std::slice::from_raw_parts_mut(first.as_ptr(), needed)
        }))
    }

    pub unsafe fn fill(&self, values: impl ExactSizeIterator<Item = T>, count: *mut usize) -> Outcome {
        unsafe { self.0.reserve(values.len(), count) }?;
        let elements = self.0.elements().zip(values);
        if self.0.stride == size_of::<T>() {
            // In a loop of its own, each value is built in its place.
            elements.for_each(|(element, value)| unsafe { element.write_unaligned(value) });
        } else {
            elements.for_each(|(element, value)| unsafe { write_resized(&value, element.cast(), self.0.stride) });
        }
        Ok(())
    }
}
