//! Vectors: shaped values that are meant for registers.

use crate::data::diagnostic::Result;
use crate::data::param::{Param, ParamSyntax, Verify, builtin};
use crate::data::text::{Parser, Printer};
use crate::data::types::{DYNAMIC, Type};
use crate::ensure;

builtin! {
    /// `vector<4x[8]xf32>`. A size in brackets is scalable: a multiple of it that the machine fixes.
    type VectorType, VECTOR, "vector", "a vector"
}

impl VectorType {
    /// The vector with these fixed sizes and elements.
    ///
    /// # Panics
    /// Where [`try_new`](Self::try_new) fails.
    #[track_caller]
    pub fn new(shape: &[i64], element: impl Into<Type>) -> Self {
        Self::try_new(shape, element).expect("invalid vector type")
    }

    /// The vector with these fixed sizes and elements, if a vector can have them.
    pub fn try_new(shape: &[i64], element: impl Into<Type>) -> Result<Self> {
        Self::from_parts(shape, element.into(), &[])
    }

    /// The vector whose dimensions are scalable where `scalable` says so. An empty list means none.
    pub fn from_parts(shape: &[i64], element: Type, scalable: &[bool]) -> Result<Self> {
        ensure!(
            scalable.is_empty() || scalable.len() == shape.len(),
            "each dimension needs one scalable flag"
        );
        let flags = match scalable {
            [] => Param::optional::<Vec<bool>>(Some(&smallvec::SmallVec::<[_; 8]>::from_elem(
                false,
                shape.len(),
            )))
            .to_static(),
            _ => Param::optional::<Vec<bool>>(Some(scalable)),
        };
        VECTOR.checked(&[Param::Type(element), Param::Ints(shape), flags]).map(Self)
    }

    /// For each dimension, whether it is scalable.
    pub fn scalable(self) -> &'static [bool] {
        self.params()[2].value::<Vec<bool>>()
    }

    /// Whether any dimension is scalable.
    pub fn is_scalable(self) -> bool {
        self.scalable().contains(&true)
    }

    /// Each size, with whether it is scalable.
    pub fn dims(self) -> impl DoubleEndedIterator<Item = (i64, bool)> + ExactSizeIterator + Clone {
        self.shape().iter().copied().zip(self.scalable().iter().copied())
    }

    /// The vector of the same elements with these [`dims`](Self::dims).
    ///
    /// # Panics
    /// Unless every size is positive.
    #[must_use]
    #[track_caller]
    pub fn with_dims(self, dims: impl IntoIterator<Item = (i64, bool)>) -> Self {
        let (shape, scalable): (Vec<_>, Vec<_>) = dims.into_iter().unzip();
        Self::from_parts(&shape, self.element(), &scalable).expect("invalid vector shape")
    }

    /// The same vector with other sizes. Dimensions stay scalable only if the rank stays the same.
    ///
    /// # Panics
    /// Unless every size is positive.
    #[must_use]
    #[track_caller]
    pub fn with_shape(self, shape: &[i64]) -> Self {
        let scalable = if shape.len() == self.rank() { self.scalable() } else { &[] };
        Self::from_parts(shape, self.element(), scalable).expect("invalid vector shape")
    }
}

impl Verify for VectorType {
    fn verify(self) -> Result {
        let element = self.element();
        ensure!(!self.shape().contains(&DYNAMIC), "a vector's sizes must be static");
        ensure!(self.shape().iter().all(|&size| size > 0), "a vector's sizes must be positive");
        ensure!(
            element.is_int_or_index_or_float() || element.is_foreign(),
            "a vector cannot hold `{element}`"
        );
        Ok(())
    }
}

impl ParamSyntax for VectorType {
    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        p.angled("vector", |p| {
            let (mut shape, mut scalable) = (Vec::new(), Vec::new());
            loop {
                let is_scalable = p.eat("[");
                match p.optional_dimension()? {
                    Some(size) => shape.push(size),
                    None if is_scalable => return Err(p.expected("a dimension")),
                    None => return Self::from_parts(&shape, p.ty()?, &scalable),
                }
                scalable.push(is_scalable);
                if is_scalable {
                    p.expect("]")?;
                }
                p.expect_x()?;
            }
        })
    }

    fn print(self, p: &mut Printer) {
        p.text("vector<");
        for (size, is_scalable) in self.dims() {
            if is_scalable { write!(p, "[{size}]x") } else { write!(p, "{size}x") }
        }
        p.ty(self.element());
        p.text(">");
    }
}
