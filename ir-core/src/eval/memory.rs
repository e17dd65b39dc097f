//! The bytes behind a tensor, vector or buffer. Memory knows which of them are set, who may free
//! them, and which iteration of a parallel loop touched them last.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Datum;
use super::meter::{METER, Meter};
use crate::data::attrs::DenseBytes;
use crate::data::diagnostic::{Error, Result};
use crate::data::location::Location;
use crate::data::resources::Blob;
use crate::{bail, ensure};

/// Who a memory belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Owner {
    /// It holds a tensor or vector, or will be a buffer once an op gives it as its result.
    Value,
    /// It holds a tensor that the iterations of a parallel loop are putting together.
    Shared,
    Heap,
    Stack,
    /// The program may free it, but need not.
    Lent,
    /// A global, or whoever called the interpreter.
    Outside,
    /// A global or constant that must not be written.
    Constant,
    /// Nobody, since the op at this place freed it.
    Freed(Location),
}

pub(super) enum Bytes {
    /// With a [`Content`] for each byte.
    Own(Vec<u8>, Vec<Content>),
    Dense(DenseBytes),
    Blob(Blob),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Unset,
    Number,
    /// A part of an element that has no bits, and is kept in `objects`.
    Object,
}

pub(super) struct Memory {
    pub owner: Cell<Owner>,
    /// Where it was allocated.
    pub origin: Cell<Location>,
    /// The number of its allocation, from which addresses are made.
    pub serial: Cell<u64>,
    bytes: RefCell<Bytes>,
    objects: RefCell<FxHashMap<usize, Datum>>,
    /// For each element that a parallel loop has touched, the times of a read and of the last write.
    accesses: RefCell<FxHashMap<usize, [u64; 2]>>,
}

impl Bytes {
    fn as_slice(&self) -> &[u8] {
        match self {
            Self::Own(bytes, _) => bytes,
            Self::Dense(bytes) => bytes,
            Self::Blob(blob) => blob.bytes(),
        }
    }
}

impl Drop for Bytes {
    fn drop(&mut self) {
        if let Self::Own(bytes, _) = self {
            // When a thread ends, its meter may go first.
            let _ = METER.try_with(|meter| meter.release(bytes.len()));
        }
    }
}

impl Memory {
    pub fn unset(size: Option<usize>) -> Result<Self> {
        let size = METER.with(|meter| meter.reserve(size))?;
        Ok(Self::new(Bytes::Own(vec![0; size], vec![Content::Unset; size])))
    }

    pub fn new(bytes: Bytes) -> Self {
        Self {
            owner: Cell::new(Owner::Value),
            origin: Cell::new(Location::UNKNOWN),
            serial: Cell::new(0),
            bytes: RefCell::new(bytes),
            objects: RefCell::default(),
            accesses: RefCell::default(),
        }
    }

    pub fn len(&self) -> usize {
        self.bytes.borrow().as_slice().len()
    }

    /// Whether its bytes are not those of a constant.
    pub fn is_own(&self) -> bool {
        matches!(*self.bytes.borrow(), Bytes::Own(..))
    }

    /// Makes it an ordinary tensor again, whose accesses are not tracked.
    pub fn unshare(&self) {
        self.owner.set(Owner::Value);
        self.accesses.take();
    }

    pub fn release(&self, by: Location) {
        self.owner.set(Owner::Freed(by));
        *self.bytes.borrow_mut() = Bytes::Own(Vec::new(), Vec::new());
        self.objects.take();
        self.accesses.take();
    }

    /// `error`, with where this memory was allocated and freed.
    #[cold]
    pub fn explain(&self, mut error: Error) -> Error {
        if !self.origin.get().is_unknown() {
            error = error.note(self.origin.get(), "it was allocated here");
        }
        match self.owner.get() {
            Owner::Freed(place) => error.note(place, "it was freed here"),
            _ => error,
        }
    }

    /// Checks an access to the `size` bytes from `start` on, and takes a step for it.
    #[inline]
    pub fn access(&self, start: i64, size: usize, is_write: bool) -> Result<Range<usize>> {
        let check = |meter: &Meter| {
            meter.step()?;
            let verb = if is_write { "writes" } else { "reads" };
            let range = usize::try_from(start).ok().map(|start| start..start.saturating_add(size));
            match (self.owner.get(), range.filter(|range| range.end <= self.len())) {
                (Owner::Freed(_), _) => bail!("{verb} memory that was freed"),
                (Owner::Constant, _) if is_write => bail!("writes a constant"),
                (_, None) => bail!("{verb} out of bounds: byte {start} of {}", self.len()),
                (Owner::Value, Some(range)) => Ok(range),
                (_, Some(range)) => self.check_race(meter, range.start, is_write).map(|()| range),
            }
        };
        METER.with(check).map_err(|error| self.explain(error))
    }

    /// Two accesses race if one is a write, and they are in different iterations of one parallel
    /// loop. The earlier one then falls between the start of that loop and of its current iteration.
    #[inline]
    fn check_race(&self, meter: &Meter, start: usize, is_write: bool) -> Result {
        let loops = meter.loops.borrow();
        if loops.is_empty() {
            return Ok(());
        }
        let is_concurrent =
            |time| loops.iter().any(|&(first, current)| (first..current).contains(&time));
        let mut accesses = self.accesses.borrow_mut();
        let [read, written] = accesses.entry(start).or_default();
        let verb = if is_write { "writes" } else { "reads" };
        ensure!(
            !is_concurrent(*written),
            "{verb} what another iteration of a parallel loop writes"
        );
        if is_write {
            ensure!(
                !is_concurrent(*read),
                "writes what another iteration of a parallel loop reads"
            );
            *written = meter.clock.get();
        } else if !is_concurrent(*read) {
            *read = meter.clock.get();
        }
        Ok(())
    }

    /// What `decode` makes of the bytes in `range`, if all are parts of numbers.
    #[inline]
    pub fn number(&self, range: Range<usize>, decode: impl FnOnce(&[u8]) -> Datum) -> Datum {
        match &*self.bytes.borrow() {
            Bytes::Own(_, contents)
                if contents[range.clone()].iter().any(|&it| it != Content::Number) =>
            {
                Datum::Poison(self.origin.get())
            }
            bytes => decode(&bytes.as_slice()[range]),
        }
    }

    /// All its bytes, if they are not those of a constant and all are parts of numbers.
    pub fn own_numbers(&self) -> Option<Vec<u8>> {
        let Bytes::Own(bytes, contents) = &*self.bytes.borrow() else { return None };
        contents.iter().all(|&it| it == Content::Number).then(|| bytes.clone())
    }

    pub fn object(&self, range: Range<usize>) -> Datum {
        let is_whole = matches!(&*self.bytes.borrow(),
            Bytes::Own(_, contents) if contents[range.clone()].iter().all(|&it| it == Content::Object));
        let object = if is_whole { self.objects.borrow().get(&range.start).cloned() } else { None };
        object.unwrap_or(Datum::Poison(self.origin.get()))
    }

    /// Sets the bytes in `range` to those of `datum`, padded with zeros.
    #[inline]
    pub fn store(&self, range: Range<usize>, datum: &Datum) -> Result {
        match datum {
            Datum::Poison(_) => self.fill(range, Content::Unset, &[]),
            Datum::Float(float) => {
                self.fill(range, Content::Number, &float.to_bits().to_le_bytes())
            }
            Datum::Int(int) if let Some(bits) = int.to_u64() => {
                self.fill(range, Content::Number, &bits.to_le_bytes())
            }
            Datum::Int(int) => {
                let mut bytes = Vec::new();
                int.write_le_bytes(&mut bytes);
                self.fill(range, Content::Number, &bytes)
            }
            other => self.store_object(range, other),
        }
    }

    pub fn store_object(&self, range: Range<usize>, datum: &Datum) -> Result {
        self.objects.borrow_mut().insert(range.start, datum.clone());
        self.fill(range, Content::Object, &[])
    }

    #[inline]
    fn fill(&self, range: Range<usize>, content: Content, bits: &[u8]) -> Result {
        let Bytes::Own(bytes, contents) = &mut *self.bytes.borrow_mut() else {
            bail!("writes a constant");
        };
        let padded = bits.iter().copied().chain(std::iter::repeat(0));
        bytes[range.clone()].iter_mut().zip(padded).for_each(|(byte, new)| *byte = new);
        contents[range].fill(content);
        Ok(())
    }
}
