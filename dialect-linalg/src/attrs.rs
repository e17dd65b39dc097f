//! The dialect's attributes.

use ir_core::prelude::*;

use crate::Linalg;

/// Whether the iterations of a loop are independent.
#[attribute(dialect = Linalg, name = "iterator_type")]
pub enum IteratorType {
    /// Each writes elements of its own.
    Parallel,
    /// All combine into the same elements.
    Reduction,
}

/// How a named op converts its inputs to the element type of its output.
#[attribute(dialect = Linalg, name = "type_fn")]
pub enum TypeFn {
    /// Integers have a sign.
    CastSigned,
    /// Integers have no sign.
    CastUnsigned,
}

macro_rules! scalar_functions {
    ($(
        $(#[$doc:meta])*
        $group:ident = $name:literal { $($case:ident: $words:literal,)* }
    )*) => {
        $(
            $(#[$doc])*
            #[attribute(dialect = Linalg, name = $name)]
            pub enum $group { $(#[doc = $words] $case,)* }
        )*

        /// A function of one, two or three scalars.
        #[attribute(dialect = Linalg, name = "elementwise_kind")]
        pub enum ElementwiseKind { $($(#[doc = $words] $case,)*)* }
    };
}

scalar_functions! {
    /// A function of one float.
    UnaryFn = "unary_fn" {
        Exp: "`e` to the power of `x`.",
        Log: "The natural logarithm.",
        Abs: "The absolute value.",
        Ceil: "Rounds up.",
        Floor: "Rounds down.",
        Negf: "`-x`.",
        Reciprocal: "`1 / x`.",
        Round: "Rounds to the nearest integer, and ties away from zero.",
        Sqrt: "The square root.",
        Rsqrt: "One over the square root.",
        Square: "`x * x`.",
        Tanh: "The hyperbolic tangent.",
        Erf: "The error function.",
    }

    /// A function of two numbers.
    BinaryFn = "binary_fn" {
        Add: "`x + y`.",
        Sub: "`x - y`.",
        Mul: "`x * y`.",
        Div: "`x / y`.",
        DivUnsigned: "`x / y`, of integers without a sign.",
        MaxSigned: "The greater.",
        MinSigned: "The lesser.",
        MaxUnsigned: "The greater of integers without a sign.",
        MinUnsigned: "The lesser of integers without a sign.",
        Powf: "`x` to the power of `y`.",
    }

    /// A function of three scalars.
    TernaryFn = "ternary_fn" {
        Select: "The second if the first is true, and else the third.",
    }
}

/// The strides or dilations of a window of `N` dimensions: `dense<[2, 1]> : tensor<2xi64>`.
pub struct Steps<const N: usize>;

impl<const N: usize> Steps<N> {
    pub(crate) const ONES: [i64; N] = [1; N];
}

impl<const N: usize> AttrKind for Steps<N> {
    type Value<'a> = [i64; N];

    fn wrap(steps: [i64; N]) -> Attr {
        let ty = RankedTensorType::new(&[N as i64], Type::i64());
        DenseElementsAttr::from_i64s(ty, &steps).expect("the type has a place for each step").into()
    }

    fn unwrap(attr: Attr) -> Option<[i64; N]> {
        let fits =
            |it: &DenseElementsAttr| it.shape() == [N as i64] && it.element_type() == Type::i64();
        attr.cast::<DenseElementsAttr>().filter(fits)?.to_i64s()?.try_into().ok()
    }

    fn describe() -> String {
        format!("dense elements of i64, of the shape [{N}]")
    }
}
