//! Constants as folders see them: a scalar, a splat and dense elements are all handled by one call.

use super::scalar::Encoding;
use super::{DenseElementsAttr, Scalar};
use crate::data::attrs::Attr;
use crate::data::types::Type;
use crate::number::{Float, Int};

impl Attr {
    /// The number that a scalar attribute holds, or that every element of a splat is.
    pub fn uniform<T: Scalar>(self) -> Option<T> {
        match self.cast::<DenseElementsAttr>() {
            Some(dense) => {
                Some(dense).filter(|dense| dense.is_splat())?.reader().map(|read| read(0))
            }
            None => T::from_attr(self),
        }
    }

    /// The constant of type `ty` that is `value` throughout: a scalar, or a splat if `ty` has a static shape.
    pub fn filled<T: Scalar>(ty: Type, value: T) -> Option<Self> {
        match ty.shape() {
            Some(_) => DenseElementsAttr::from_scalars(ty, [value]).ok().map(Self::from),
            None => value.to_attr(ty),
        }
    }

    /// As [`filled`](Self::filled), with `value` wrapped or rounded to the integer or float elements of `ty`.
    pub fn filled_with_i64(ty: Type, value: i64) -> Option<Self> {
        match Encoding::of(ty.element_or_self())? {
            Encoding::Int { width, .. } => Self::filled(ty, Int::new(width, value)),
            Encoding::Float(format) => Self::filled(
                ty,
                Float::from_signed(format, &Int::new(64, value), Default::default()),
            ),
        }
    }

    /// Computes a constant of type `ty`, element by element, from constants of its shape.
    ///
    /// Gives `None` if an operand does not hold `T`s, or `compute` gives `None` for any element.
    ///
    /// ```
    /// use ir_core::Int;
    /// use ir_core::{Attr, Type, VectorType};
    ///
    /// let ty: Type = VectorType::new(&[4], Type::i32()).into();
    /// let three = Attr::filled_with_i64(ty, 3).unwrap();
    /// let nine = Attr::elementwise(ty, [three, three], |[a, b]: [Int; 2]| Some(&a * &b));
    /// assert_eq!(nine, Attr::filled_with_i64(ty, 9));
    /// ```
    pub fn elementwise<T: Scalar, U: Scalar, const N: usize>(
        ty: Type,
        operands: [Self; N],
        mut compute: impl FnMut([T; N]) -> Option<U>,
    ) -> Option<Self> {
        if let Some(values) = all(operands.map(Self::uniform)) {
            return Self::filled(ty, compute(values)?);
        }
        let dense = all(operands
            .map(|it| it.cast::<DenseElementsAttr>().filter(|it| Some(it.shape()) == ty.shape())))?;
        let (readers, count) = (all(dense.map(DenseElementsAttr::reader::<T>))?, dense[0].len());
        if count.saturating_mul(Encoding::of(ty.element_or_self())?.size())
            > super::literal::size_limit(count)
        {
            return None;
        }
        let mut failed = false;
        let results = (0..count).map_while(|position| {
            let result = compute(readers.each_ref().map(|read| read(position)));
            failed = result.is_none();
            result
        });
        DenseElementsAttr::from_scalars(ty, results).ok().filter(|_| !failed).map(Self::from)
    }
}

fn all<T, const N: usize>(options: [Option<T>; N]) -> Option<[T; N]> {
    options
        .iter()
        .all(Option::is_some)
        .then(|| options.map(|option| option.expect("all are present")))
}
