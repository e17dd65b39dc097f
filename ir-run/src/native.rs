//! All of this crate's `unsafe`: entering machine code, being called by it, and touching its memory.
//!
//! The argument for soundness has two cases. Checked code tests each address against the [`Regions`]
//! of its call before it uses it, calls only functions of its own signature, and reaches the outside
//! only through the runtime, which tests addresses too. For unchecked code, whoever starts the call
//! has promised that the program is free of undefined behaviour. A [`Trust`] stands for either.
#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::io;
use std::path::Path;
use std::ptr::{self, NonNull};

use cranelift_jit::JITModule;
use ir_core::{Error, Result};
use libloading::Library;

use crate::runtime::{Access, Call, Word};
use crate::values::{Arguments, Outputs};
use crate::{Compiler, Engine, Function};

unsafe extern "C" {
    safe fn putchar(byte: c_int) -> c_int;
    fn fflush(stream: *mut c_void) -> c_int;
    fn free(block: *mut c_void);
}

/// The evidence that running an engine's code is sound.
pub(crate) struct Trust(());

impl Trust {
    /// There is some if `engine` was compiled with checks.
    pub fn in_checks(engine: &Engine) -> Option<Self> {
        engine.is_checked().then_some(Self(()))
    }

    /// Whoever runs a program from the command line answers for it, as for any executable.
    pub fn in_command_line() -> Self {
        Self(())
    }
}

impl Function<'_> {
    /// Does what [`call`](Self::call) does, with checks or without.
    ///
    /// # Safety
    ///
    /// Unless the engine has checks, the program must have no undefined behaviour on these arguments.
    /// It must not write to a buffer that is passed by a shared reference, nor to a global that another
    /// thread is using. A buffer that it returns must be an argument, a global, or an allocation that
    /// it gives up.
    pub unsafe fn call_unchecked<R: Outputs>(&self, arguments: impl Arguments) -> Result<R> {
        self.call_and_flush(arguments, &Trust(()))
    }
}

impl Compiler {
    /// Loads a shared library, whose functions unchecked code can then call.
    ///
    /// # Safety
    ///
    /// The library's initializers run now and its finalizers when it is dropped. Both must be sound.
    pub unsafe fn load_library(&mut self, path: impl AsRef<Path>) -> Result<&mut Self> {
        self.add_library(path.as_ref(), &Trust(()))
    }
}

/// Opens a shared library.
pub(crate) fn open(path: &Path, _: &Trust) -> Result<Library> {
    // SAFETY: a `Trust` that does not come from checks covers the library's initializers.
    unsafe { Library::new(path) }.map_err(|error| {
        let cause = std::error::Error::source(&error).unwrap_or(&error);
        Error::new(format!("cannot load `{}`: {cause}", path.display()))
    })
}

/// The address of `name` in `library`.
pub(crate) fn symbol(library: &Library, name: &str) -> Option<usize> {
    // SAFETY: the address is only taken, and every symbol has one.
    let symbol = unsafe { library.get::<*const u8>(name) };
    symbol.ok().map(|address| address.expose_provenance())
}

/// Machine code, which is unmapped when this is dropped.
pub(crate) struct Code(Option<JITModule>);

// SAFETY: the module is not used again until it is dropped.
unsafe impl Sync for Code {}

thread_local! {
    /// The innermost [`Call`] on this thread.
    static CURRENT: Cell<*const c_void> = const { Cell::new(ptr::null()) };
}

impl Code {
    pub fn new(module: JITModule) -> Self {
        Self(Some(module))
    }

    /// Runs the trampoline at `entry`, which must be in this code, on as many words as it has
    /// parameters or results.
    pub fn run(&self, entry: usize, words: &mut [Word], call: &Call<'_>) {
        let outer = CURRENT.replace(ptr::from_ref(call).cast());
        // SAFETY: trampolines have this signature, `self` keeps the code mapped, and there is no
        // `Call` without a `Trust`. Nothing unwinds through it, since `serve` catches panics.
        unsafe {
            let entry = ptr::with_exposed_provenance::<c_void>(entry);
            std::mem::transmute::<*const c_void, extern "C" fn(*mut Word)>(entry)(
                words.as_mut_ptr(),
            );
        }
        CURRENT.set(outer);
    }
}

impl Drop for Code {
    fn drop(&mut self) {
        if let Some(module) = self.0.take() {
            // SAFETY: a call borrows the code, so none is under way.
            unsafe { module.free_memory() }
        }
    }
}

/// Gives machine code the address of its [`Call`].
pub(crate) extern "C" fn current_call() -> *const c_void {
    let call = CURRENT.get();
    assert!(!call.is_null(), "compiled code was entered from a thread of its own");
    call
}

/// Runs a host function for machine code.
///
/// # Safety
///
/// `words` must point to `count` initialized words that nothing else uses.
pub(crate) unsafe extern "C" fn serve(host: usize, words: *mut Word, count: usize) {
    // SAFETY: `Code::run` borrows the call for as long as it is current. A stub owns the words.
    let (call, words) = unsafe {
        (&*current_call().cast::<Call<'_>>(), std::slice::from_raw_parts_mut(words, count))
    };
    call.serve(host, words);
}

/// The program's memory.
impl Call<'_> {
    /// Copies the bytes at `address` into `bytes`.
    pub(crate) fn read(&self, address: usize, bytes: &mut [u8]) -> Result {
        self.check(address, bytes.len(), Access::Read)?;
        // SAFETY: the source has been checked, or is covered by the call's `Trust`.
        unsafe { ptr::copy(ptr::with_exposed_provenance(address), bytes.as_mut_ptr(), bytes.len()) }
        Ok(())
    }

    /// Copies `size` bytes, which may overlap.
    #[inline]
    pub(crate) fn copy(&self, to: usize, from: usize, size: usize) -> Result {
        self.check(from, size, Access::Read)?;
        self.check(to, size, Access::Write)?;
        let (from, to) = (ptr::with_exposed_provenance(from), ptr::with_exposed_provenance_mut(to));
        // SAFETY: both ranges have been checked, or are covered by the call's `Trust`.
        unsafe { ptr::copy::<u8>(from, to, size) }
        Ok(())
    }

    /// Frees an allocation that the program has returned.
    pub(crate) fn release(&self, address: usize) {
        if self.is_checked() {
            // What is no allocation is not ours to free.
            let _ = self.free(address);
        } else {
            // SAFETY: the caller of `call_unchecked` has promised that the program gave it up.
            unsafe { free(ptr::with_exposed_provenance_mut(address)) }
        }
    }
}

/// Memory that starts as zeros, and that machine code may write to by its address.
pub(crate) struct Block {
    start: NonNull<u8>,
    layout: Layout,
}

// SAFETY: a block owns its memory, as a `Box` does.
unsafe impl Send for Block {}
// SAFETY: a shared block gives out nothing but its address.
unsafe impl Sync for Block {}

impl Block {
    pub fn new(size: usize, alignment: usize) -> Result<Self> {
        let layout = Layout::from_size_align(size.max(1), alignment).ok();
        // SAFETY: the layout is not empty.
        let start = layout.and_then(|layout| NonNull::new(unsafe { alloc::alloc_zeroed(layout) }));
        let block = start.zip(layout).map(|(start, layout)| Self { start, layout });
        block.ok_or_else(|| Error::new(format!("cannot allocate {size} bytes")))
    }

    pub fn address(&self) -> usize {
        self.start.as_ptr().expose_provenance()
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        // SAFETY: the memory is initialized, and no call runs while its engine's block is borrowed.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr(), self.layout.size()) }
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: it was allocated with this layout.
        unsafe { alloc::dealloc(self.start.as_ptr(), self.layout) }
    }
}

/// C's standard output, so that what the runtime prints keeps its place among calls to `printf`.
pub(crate) struct CStdout;

impl io::Write for CStdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let is_written = bytes.iter().all(|&byte| putchar(byte.into()) >= 0);
        if is_written { Ok(bytes.len()) } else { Err(io::Error::last_os_error()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        // SAFETY: a null stream stands for all streams.
        let is_flushed = unsafe { fflush(ptr::null_mut()) } == 0;
        if is_flushed { Ok(()) } else { Err(io::Error::last_os_error()) }
    }
}
