//! `Lanes` that write down each operation as WGSL instead of doing it.

use crate::field::lanes::Lanes;
use std::cell::RefCell;
use std::marker::PhantomData;
use std::ops::{Add, BitAnd, BitXor, Div, Mul, Shl, Shr, Sub};

/// Stands in the code for the next of a trace's constants.
pub const CONSTANT: char = '$';

#[derive(Default)]
pub struct Trace {
    /// Line `k` is the expression of value `vk`.
    pub lines: Vec<String>,
    /// The bits of every number that the Rust code supplied, in order.
    pub constants: Vec<u32>,
}

#[derive(Clone, Copy)]
pub struct Tracer<'a>(pub &'a RefCell<Trace>);

#[derive(Clone, Copy)]
pub struct Value<'a, T> {
    tracer: Tracer<'a>,
    line: usize,
    kind: PhantomData<T>,
}

impl<T> std::fmt::Display for Value<'_, T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "v{}", self.line)
    }
}

impl<'a> Tracer<'a> {
    pub fn emit<T>(self, expression: String) -> Value<'a, T> {
        let lines = &mut self.0.borrow_mut().lines;
        lines.push(expression);
        Value { tracer: self, line: lines.len() - 1, kind: PhantomData }
    }

    fn integer(self, bits: u32) -> Value<'a, u32> {
        self.0.borrow_mut().constants.push(bits);
        self.emit(CONSTANT.into())
    }
}

// The steps inline everything, and thousands of copies of these would add half a megabyte to a library.
macro_rules! operators {
    ($scalar:ty, $constant:ident: $($Trait:ident $method:ident $symbol:literal),*) => {$(
        impl $Trait for Value<'_, $scalar> {
            type Output = Self;

            #[inline(never)]
            fn $method(self, other: Self) -> Self {
                self.tracer.emit(format!("{self} {} {other}", $symbol))
            }
        }

        impl $Trait<$scalar> for Value<'_, $scalar> {
            type Output = Self;

            #[inline(never)]
            fn $method(self, other: $scalar) -> Self {
                self.$method(self.tracer.$constant(other))
            }
        }
    )*};
}

operators!(f32, splat: Add add "+", Sub sub "-", Mul mul "*", Div div "/");
operators!(u32, integer: Add add "+", Mul mul "*", BitAnd bitand "&", BitXor bitxor "^", Shl shl "<<", Shr shr ">>");

impl<'a> Lanes for Tracer<'a> {
    type F = Value<'a, f32>;
    type U = Value<'a, u32>;

    #[inline(never)]
    fn splat(self, value: f32) -> Self::F {
        self.emit(format!("bitcast<f32>({})", self.integer(value.to_bits())))
    }

    #[inline(never)]
    fn to_float(self, value: Self::U) -> Self::F {
        self.emit(format!("f32(bitcast<i32>({value}))"))
    }

    #[inline(never)]
    fn shift_right_signed(self, value: Self::U, bits: u32) -> Self::U {
        self.emit(format!("bitcast<u32>(bitcast<i32>({value}) >> {})", self.integer(bits)))
    }

    #[inline(never)]
    fn sqrt(self, value: Self::F) -> Self::F {
        self.emit(format!("sqrt({value})"))
    }

    #[inline(never)]
    fn abs(self, value: Self::F) -> Self::F {
        self.emit(format!("abs({value})"))
    }

    #[inline(never)]
    fn floor(self, value: Self::F) -> Self::F {
        self.emit(format!("floor({value})"))
    }

    #[inline(never)]
    fn min(self, a: Self::F, b: Self::F) -> Self::F {
        self.emit(format!("min({a}, {b})"))
    }

    #[inline(never)]
    fn max(self, a: Self::F, b: Self::F) -> Self::F {
        self.emit(format!("max({a}, {b})"))
    }

    #[inline(never)]
    fn if_less(self, a: Self::F, b: Self::F, then: Self::F, otherwise: Self::F) -> Self::F {
        self.emit(format!("select({otherwise}, {then}, {a} < {b})"))
    }

    fn may_be_less(self, _a: Self::F, _b: Self::F) -> bool {
        true
    }
}
