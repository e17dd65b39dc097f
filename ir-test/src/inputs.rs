//! Seeded values for the parameters of a function.

use fastrand::Rng;
use ir_core::FloatFormat;
use ir_core::eval::Data;
use ir_core::prelude::*;

/// Makes values of the types that are not builtin.
pub(crate) type CustomInputs<'a> = &'a dyn Fn(Type, &mut Rng) -> Option<Datum>;

/// The most elements in one input.
const MOST_ELEMENTS: i64 = 1 << 22;

/// Draws the inputs of one run.
pub(crate) struct Sampler {
    pub rng: Rng,
    /// Whether numbers are small and dynamic sizes agree, so that most programs are defined for them.
    /// Otherwise they lean to the edges of their types.
    pub is_tame: bool,
    size: i64,
    /// The edge that half of the numbers are at, since faults often need several at once.
    edge: usize,
}

impl Sampler {
    pub fn new(seed: u64, is_tame: bool) -> Self {
        let mut rng = Rng::with_seed(seed);
        Self { size: rng.i64(2..=4), edge: rng.usize(..12), rng, is_tame }
    }

    fn edge(&mut self) -> usize {
        if self.rng.bool() { self.edge } else { self.rng.usize(..12) }
    }

    fn int(&mut self, ty: Type, width: u32) -> Int {
        if self.is_tame {
            return Int::new(width, self.rng.i64(0..if ty.is_index() { self.size } else { 10 }));
        }
        match self.edge() {
            0 | 1 => Int::zero(width),
            2 | 3 => Int::one(width),
            4 | 5 => Int::all_ones(width),
            6 => Int::signed_min(width),
            7 => Int::signed_max(width),
            8 => Int::new(width, 2),
            9 => Int::new(width, self.rng.i64(-9..70)),
            _ => Int::from_u128(width, self.rng.u128(..)),
        }
    }

    fn float(&mut self, format: FloatFormat) -> Float {
        const EDGES: [f64; 10] =
            [0.0, 0.0, -0.0, -0.0, 1.0, 1.0, -1.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
        match self.edge() {
            edge @ ..10 if !self.is_tame => Float::from_f64(format, EDGES[edge]),
            10 if !self.is_tame => {
                Float::from_int_bits(format, &Int::from_u128(format.width(), self.rng.u128(..)))
            }
            _ => Float::from_f64(format, f64::from(self.rng.i8(-20..=20)) / 4.0),
        }
    }

    /// A value of type `ty`. That of a memref is its elements, which [`as_argument`] puts in a buffer.
    pub fn datum(&mut self, ty: Type, custom: CustomInputs<'_>) -> Option<Datum> {
        if let Some(width) = ty.int_width() {
            return Some(Datum::Int(self.int(ty, width)));
        } else if let Some(float) = ty.cast::<FloatType>() {
            return Some(Datum::Float(self.float(float.format())));
        } else if !ty.is_shaped() {
            return custom(ty, &mut self.rng);
        }
        let size = |&stated: &i64| match stated {
            DYNAMIC if !self.is_tame && self.rng.u8(..4) == 0 => self.rng.i64(0..6),
            DYNAMIC => self.size,
            _ => stated,
        };
        let sizes: Vec<i64> = ty.shape().unwrap_or(&[DYNAMIC]).iter().map(size).collect();
        let count = sizes.iter().try_fold(1, |count: i64, &size| count.checked_mul(size));
        let (count, element) = (count.filter(|&it| it <= MOST_ELEMENTS)?, ty.element_or_self());
        let values: Option<Vec<Datum>> = (0..count).map(|_| self.datum(element, custom)).collect();
        Elements::from_values(element, &sizes, values?).ok().map(Datum::Shaped)
    }
}

/// `input` as an argument of type `ty`: for a memref, a new buffer with the layout that it states.
pub(crate) fn as_argument(input: &Datum, ty: Type) -> Result<Datum> {
    let view = match input {
        Datum::Shaped(view) if ty.is_memref() => view,
        Datum::Int(int) => return int.clone().into_datum(ty),
        Datum::Float(float) => return float.into_datum(ty),
        Datum::Object(_) if ty.def().is_builtin() => bail!("cannot take {input:?} as {ty}"),
        _ => return input.clone().into_datum(ty),
    };
    let layout = ty.cast::<MemRefType>().and_then(MemRefType::strides_and_offset);
    let Some((stated, offset)) = layout else { return view.copy()?.into_datum(ty) };
    let (mut strides, mut span) = (stated.to_vec(), 1i64);
    for (stride, &size) in strides.iter_mut().zip(view.sizes()).rev() {
        *stride = if *stride == DYNAMIC { span } else { *stride };
        span = span.saturating_add(stride.saturating_mul(size - 1).max(0));
    }
    let offset = if offset == DYNAMIC { 0 } else { offset };
    let length = span.saturating_add(offset);
    ensure!(length <= 4 * MOST_ELEMENTS, "needs too large a buffer for {ty}");
    let buffer = Elements::<Datum>::new(view.element(), &[length])?;
    let buffer = buffer.with_layout(offset, view.sizes(), &strides)?;
    buffer.copy_from(view)?;
    buffer.into_datum(ty)
}
