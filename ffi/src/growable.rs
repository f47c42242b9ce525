//! Structs that may gain fields, so that the caller's version and ours can differ in size.

use crate::pointer::required;
use crate::status::{FACETT_UNSUPPORTED, FACETT_WRONG_SIZE, Failure, Outcome};
use std::fmt::Write;
use std::marker::PhantomData;
use std::ptr::NonNull;

/// No struct will grow past this, so a larger size was never set.
const MAX_SIZE: usize = 4096;

/// # Safety
/// The type is `repr(C)` with no padding, and any bits are a valid value. Unless it is only ever an
/// element of an array, it starts with `struct_size: u32`.
pub(crate) unsafe trait Growable: Copy {
    /// The size at which the struct was first published. State it when the struct first grows.
    const FIRST_SIZE: usize = size_of::<Self>();
}

pub(crate) fn check_size<T: Growable>(name: std::fmt::Arguments, size: usize) -> Outcome<usize> {
    if (T::FIRST_SIZE..=MAX_SIZE).contains(&size) && size.is_multiple_of(align_of::<T>()) {
        return Ok(size);
    }
    let type_name = std::any::type_name::<T>().rsplit(':').next().unwrap_or_default();
    let expected = format!("sizeof({type_name}), which is {} in this version", size_of::<T>());
    Err(Failure::invalid(name, size, expected).with_status(FACETT_WRONG_SIZE))
}

/// Fills `size` bytes: with as much of `value` as fits, and then with zeros.
pub(crate) unsafe fn write_resized<T: Growable>(value: &T, to: NonNull<u8>, size: usize) {
    let shared = size.min(size_of::<T>());
    unsafe {
        to.copy_from_nonoverlapping(NonNull::from(value).cast(), shared);
        to.add(shared).write_bytes(0, size - shared);
    }
}

/// The caller's struct, with its size checked.
pub(crate) struct Foreign<T> {
    start: NonNull<u8>,
    pub size: usize,
    version: PhantomData<T>,
}

impl<T: Growable> Foreign<T> {
    pub unsafe fn new(name: &str, pointer: *const T) -> Outcome<Self> {
        let size = unsafe { required(name, pointer)?.cast::<u32>().read_unaligned() };
        Self::of_size(name, pointer, size as usize)
    }

    fn of_size(name: &str, pointer: *const T, size: usize) -> Outcome<Self> {
        let start = required(name, pointer)?.cast();
        Ok(Self { start, size: check_size::<T>(format_args!("{name}: struct_size"), size)?, version: PhantomData })
    }

    /// Keeps the caller's `struct_size`, so that the struct can be passed again.
    pub unsafe fn write(&self, value: &T) {
        unsafe {
            write_resized(value, self.start, self.size);
            self.start.cast().write_unaligned(self.size as u32);
        }
    }
}

pub(crate) unsafe fn read<T: Growable + Default>(name: &str, pointer: *const T) -> Outcome<T> {
    let Foreign { start, size, .. } = unsafe { Foreign::new(name, pointer) }?;
    let bytes = unsafe { std::slice::from_raw_parts(start.as_ptr(), size) };
    let (known, unknown) = bytes.split_at(size.min(size_of::<T>()));
    if unknown.iter().any(|&byte| byte != 0) {
        let message = format!("{name} sets a field past byte {}, which needs a newer library", known.len());
        return Err(Failure { status: FACETT_UNSUPPORTED, message });
    }
    let mut value = T::default();
    unsafe { (&raw mut value).cast::<u8>().copy_from_nonoverlapping(known.as_ptr(), known.len()) };
    Ok(value)
}

pub(crate) unsafe fn read_or_default<T: Growable + Default>(name: &str, pointer: *const T) -> Outcome<T> {
    if pointer.is_null() { Ok(T::default()) } else { unsafe { read(name, pointer) } }
}

/// Converts each of an array of structs. Its stride is the `struct_size` that all of them have.
pub(crate) unsafe fn read_each<T: Growable + Default, U>(
    noun: &str,
    first: *const T,
    count: usize,
    convert: impl Fn(T, &str) -> Outcome<U>,
) -> Outcome<Vec<U>> {
    // One buffer holds every name in turn, since this runs each frame.
    let mut name = String::with_capacity(noun.len() + 16);
    name.extend([noun, "s"]);
    let stride = if count == 0 { 0 } else { unsafe { Foreign::new(&name, first) }?.size };
    check_extent(&name, stride, count)?;
    let read_one = |index: usize| {
        name.truncate(noun.len());
        let _ = write!(name, " {index}");
        let element = unsafe { first.byte_add(index * stride) };
        let size = unsafe { Foreign::new(&name, element) }?.size;
        if size != stride {
            let failure = Failure::invalid(format!("{name}: struct_size"), size, format!("that of {noun} 0"));
            return Err(failure.with_status(FACETT_WRONG_SIZE));
        }
        convert(unsafe { read(&name, element) }?, &name)
    };
    (0..count).map(read_one).collect()
}

pub(crate) fn check_extent(name: &str, stride: usize, length: usize) -> Outcome {
    if stride.saturating_mul(length) > isize::MAX as usize {
        return Err(Failure::invalid(name, format!("{length} times {stride} bytes"), "small enough to exist"));
    }
    Ok(())
}

pub(crate) unsafe fn init<T: Growable + Default>(name: &str, pointer: *mut T, size: usize) -> Outcome {
    unsafe { Foreign::of_size(name, pointer, size)?.write(&T::default()) };
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[repr(C)]
    #[derive(Clone, Copy)]
    struct Grown([u32; 3]);

    unsafe impl Growable for Grown {
        const FIRST_SIZE: usize = 8;
    }

    impl Default for Grown {
        fn default() -> Self {
            Self([12, 1, 2])
        }
    }

    #[test]
    fn fields_that_an_older_caller_lacks_take_their_defaults() {
        assert_eq!(unsafe { read("older", &Grown([8, 7, 99])) }.unwrap().0, [8, 7, 2]);
    }

    #[test]
    fn nothing_is_written_past_an_older_callers_struct() {
        let mut older = Grown([99; 3]);
        unsafe { init("older", &mut older, 8) }.unwrap();
        assert_eq!(older.0, [8, 1, 99]);
    }
}
