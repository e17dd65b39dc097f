//! What machine code finds around it: the state of a call, and the functions that the host supplies.
//!
//! Machine code is never unwound. A host function that fails stores its error in the [`Call`] and sets a
//! flag there. Compiled code tests that flag after each call, and returns at once if it is set.

pub(crate) mod library;
pub(crate) mod memref;
mod regions;

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::io::Write;
use std::mem::offset_of;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ir_core::{Error, Location, Result, bail};

pub(crate) use self::regions::{Access, Region, Regions};
use crate::native::Trust;

/// One scalar on its way between Rust and machine code, in the low bytes.
pub(crate) type Word = u128;

/// A function that takes its arguments from the words, and leaves its results there.
pub(crate) type Host = Arc<dyn Fn(&Call<'_>, &mut [Word]) -> Result + Send + Sync>;

/// Where a program prints.
pub(crate) type Output = Arc<Mutex<dyn Write + Send>>;

/// What all calls of one engine share.
pub(crate) struct Runtime {
    /// By the numbers that their stubs pass.
    pub hosts: Vec<Host>,
    /// The places of the ops that can fail, by the numbers that the code passes.
    pub sites: Vec<Location>,
    pub output: Output,
    /// Present in checked code. A call holds the lock, since it may write to globals.
    pub regions: Option<Mutex<Regions>>,
}

impl Runtime {
    pub fn flush(&self) -> Result {
        lock(&self.output).flush().map_err(cannot_print)
    }
}

fn cannot_print(cause: std::io::Error) -> Error {
    Error::new(format!("cannot write the program's output: {cause}"))
}

/// How many regions checked code remembers for reading, and how many for writing.
pub(crate) const CACHED_REGIONS: usize = 32;

/// The stack that is kept for host functions and for the frame that finds the stack full.
const STACK_RESERVE: usize = 512 << 10;

/// The most callers that an error names.
const MOST_CALLERS: usize = 8;

enum Failure {
    Error(Error),
    Panic(Box<dyn Any + Send>),
}

/// One call from Rust into machine code, which reads the first three fields.
pub struct Call<'a> {
    has_failed: Cell<bool>,
    stack_limit: usize,
    /// The start and the size of regions that are known to be live.
    cache: [Cell<[usize; 2]>; 2 * CACHED_REGIONS],
    failure: RefCell<Option<Failure>>,
    runtime: &'a Runtime,
    regions: Option<RefCell<MutexGuard<'a, Regions>>>,
    /// The buffers that the caller has lent.
    arguments: &'a [Region],
}

fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A cached region that holds no address.
const NO_REGION: [usize; 2] = [0; 2];

impl<'a> Call<'a> {
    pub(crate) const HAS_FAILED: usize = offset_of!(Self, has_failed);
    pub(crate) const STACK_LIMIT: usize = offset_of!(Self, stack_limit);
    pub(crate) const CACHE: usize = offset_of!(Self, cache);

    pub(crate) fn new(runtime: &'a Runtime, arguments: &'a [Region], _: &Trust) -> Self {
        let here = std::ptr::from_ref(&runtime).addr();
        let bottom = stacker::remaining_stack().map_or(0, |left| here.saturating_sub(left));
        Self {
            has_failed: Cell::new(false),
            stack_limit: bottom + STACK_RESERVE,
            cache: [const { Cell::new(NO_REGION) }; _],
            failure: RefCell::new(None),
            runtime,
            regions: runtime.regions.as_ref().map(|regions| RefCell::new(lock(regions))),
            arguments,
        }
    }

    /// Runs a host function, and keeps its failure if that is the first.
    pub(crate) fn serve(&self, host: usize, words: &mut [Word]) {
        let outcome =
            panic::catch_unwind(AssertUnwindSafe(|| self.runtime.hosts[host](self, words)));
        let failure = match outcome {
            Ok(Ok(())) => return,
            Ok(Err(error)) => Failure::Error(error),
            Err(payload) => Failure::Panic(payload),
        };
        self.has_failed.set(true);
        self.failure.borrow_mut().get_or_insert(failure);
    }

    /// Returns the call's error, or goes on with a host function's panic.
    pub(crate) fn outcome(&self) -> Result {
        match self.failure.take() {
            None => Ok(()),
            Some(Failure::Error(error)) => Err(error),
            Some(Failure::Panic(payload)) => panic::resume_unwind(payload),
        }
    }

    /// Notes that the failure has reached the op at `site`: first its cause, then each caller.
    fn leave(&self, site: usize) {
        let Some(Failure::Error(error)) = &mut *self.failure.borrow_mut() else { return };
        let location = self.runtime.sites[site];
        if error.location.is_unknown() {
            error.location = location;
        } else if error.notes.len() < MOST_CALLERS && location != error.location {
            *error = error.clone().note(location, "called from here");
        }
    }

    fn write(&self, bytes: &[u8]) -> Result {
        lock(&self.runtime.output).write_all(bytes).map_err(cannot_print)
    }

    fn print(&self, text: impl Display) -> Result {
        self.write(text.to_string().as_bytes())
    }

    pub(crate) fn flush(&self) -> Result {
        self.runtime.flush()
    }

    pub(crate) fn is_checked(&self) -> bool {
        self.regions.is_some()
    }

    /// Whether `address` is in a buffer that the caller has lent, or at its end.
    pub(crate) fn is_lent(&self, address: usize) -> bool {
        self.arguments.iter().any(|region| region.holds(address, 0))
    }

    /// Checks an access, if the code has checks.
    #[inline]
    pub(crate) fn check(&self, address: usize, size: usize, access: Access) -> Result {
        if self.is_checked() && size > 0 {
            self.region_of(address, size, access)?;
        }
        Ok(())
    }

    fn region_of(&self, address: usize, size: usize, access: Access) -> Result<Region> {
        let owned = self.regions.as_ref().and_then(|regions| regions.borrow().before(address));
        let region = owned.iter().chain(self.arguments).find(|it| it.holds(address, size));
        match (region, access) {
            (Some(region), _) if access <= region.access => Ok(*region),
            (Some(_), _) => bail!("this writes to a constant, or to an argument that is read-only"),
            (None, Access::Read) => bail!("this reads memory that is out of bounds or freed"),
            (None, Access::Write) => bail!("this writes memory that is out of bounds or freed"),
        }
    }

    /// Checks an access that has missed the cache's entry `slot`, and fills that.
    fn guard(&self, address: usize, size: usize, slot: usize) -> Result {
        if size > 0 {
            let access = if slot < CACHED_REGIONS { Access::Read } else { Access::Write };
            let region = self.region_of(address, size, access)?;
            self.cache[slot].set([region.start, region.end - region.start]);
        }
        Ok(())
    }

    /// `aligned_alloc` for checked code.
    fn allocate(&self, size: usize, alignment: usize) -> Result<usize> {
        let Some(regions) = &self.regions else { bail!("only checked code allocates here") };
        regions.borrow_mut().allocate(size, alignment)
    }

    /// `free` for checked code.
    pub(crate) fn free(&self, address: usize) -> Result {
        let Some(regions) = self.regions.as_ref().filter(|_| address != 0) else { return Ok(()) };
        self.cache.iter().for_each(|slot| slot.set(NO_REGION));
        regions.borrow_mut().free(address)
    }

    /// The bytes at `address`, up to a zero.
    fn c_string(&self, address: usize) -> Result<Vec<u8>> {
        let (mut text, mut byte) = (Vec::new(), [0]);
        loop {
            self.read(address.wrapping_add(text.len()), &mut byte)?;
            if byte == [0] {
                return Ok(text);
            }
            text.extend(byte);
        }
    }

    /// The 64-bit field number `index` of the struct at `address`.
    fn field(&self, address: usize, index: usize) -> Result<i64> {
        let mut bytes = [0; 8];
        self.read(address.wrapping_add(index.wrapping_mul(8)), &mut bytes)?;
        Ok(i64::from_le_bytes(bytes))
    }
}

impl Drop for Call<'_> {
    fn drop(&mut self) {
        if let Some(regions) = &mut self.regions {
            regions.get_mut().free_unreachable();
        }
    }
}
