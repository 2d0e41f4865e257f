//! Streams, and the memory operations that go on them.

use std::ffi::{c_int, c_void};
use std::sync::Arc;
use std::{fmt, ptr};

use crate::error::{Error, Result};
use crate::ffi::{self, Library, cohort_back_end, cohort_queue};

/// Where work runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Device {
    /// The GPU with this ordinal.
    Gpu(u16),
    /// The CPU, which runs the same kernels slowly.
    Simulator,
}

impl Device {
    pub(crate) fn in_c(self) -> (cohort_back_end, c_int) {
        match self {
            Self::Gpu(ordinal) => (ffi::COHORT_ON_GPU, ordinal.into()),
            Self::Simulator => (ffi::COHORT_ON_SIMULATOR, 0),
        }
    }
}

/// A queue of work on one device. It makes the arrays, and has the algorithms as its methods.
///
/// Work runs in the order of the calls, and different streams run side by side. A clone is the same stream, and any
/// number of threads may share one. A call takes only the arrays of its own stream:
/// [`Buffer::move_to`](crate::Buffer::move_to) hands one over.
#[derive(Clone)]
pub struct Stream(Arc<Queue>);

struct Queue {
    library: &'static Library,
    raw: cohort_queue,
    is_owned: bool,
}

// SAFETY: libcohort takes a stream from any thread.
unsafe impl Send for Queue {}
// SAFETY: and from several at once.
unsafe impl Sync for Queue {}

impl Drop for Queue {
    fn drop(&mut self) {
        if self.is_owned {
            // SAFETY: each array keeps its stream alive, so none is left. Work that is on the stream goes on.
            unsafe { (self.library.cohort_close_queue)(&self.raw) };
        }
    }
}

impl Stream {
    /// A new stream on the first GPU. It is on the simulator if there is none, or the variable `COHORT_SIMULATE` is 1.
    pub fn new() -> Result<Self> {
        Self::open((ffi::COHORT_AUTOMATIC, 0))
    }

    /// A new stream on this device.
    pub fn on(device: Device) -> Result<Self> {
        Self::open(device.in_c())
    }

    /// Uses another crate's `CUstream` or `cudaStream_t`, and never destroys it. The simulator ignores the handle.
    ///
    /// # Safety
    /// - The handle is a stream of that device, and outlives this value, its clones and its arrays.
    /// - It means the same stream in every thread, so it is not `CU_STREAM_PER_THREAD`.
    /// - If work is captured in a graph, each launch of the graph counts as those calls made again on this stream:
    ///   their arrays are alive, and their offsets, indices and groups still valid.
    pub unsafe fn from_raw(device: Device, handle: *mut c_void) -> Result<Self> {
        let (back_end, device) = device.in_c();
        let raw = cohort_queue { back_end, device, stream: handle };
        Ok(Self(Arc::new(Queue { library: Library::get()?, raw, is_owned: false })))
    }

    /// The `CUstream`, in the device's primary context, for launching kernels of your own. It is null on the simulator.
    pub fn as_raw(&self) -> *mut c_void {
        self.0.raw.stream
    }

    /// Where the stream's work runs.
    pub fn device(&self) -> Device {
        match self.0.raw.back_end {
            ffi::COHORT_ON_GPU => Device::Gpu(self.0.raw.device as u16),
            _ => Device::Simulator,
        }
    }

    /// Returns when all work on the stream has finished.
    pub fn wait(&self) -> Result<()> {
        // SAFETY: the queue is open.
        self.library().check(unsafe { (self.library().cohort_wait)(&self.0.raw) })
    }

    fn open((back_end, device): (cohort_back_end, c_int)) -> Result<Self> {
        let library = Library::get()?;
        let mut raw = cohort_queue::default();
        // SAFETY: it writes only `raw`.
        library.check(unsafe { (library.cohort_open_queue)(back_end, device, &mut raw) })?;
        Ok(Self(Arc::new(Queue { library, raw, is_owned: true })))
    }

    pub(crate) fn library(&self) -> &'static Library {
        self.0.library
    }

    /// The simulator has no use for streams, but keeps this rule, so that a test there finds what a GPU would refuse.
    pub(crate) fn require_own(&self, owner: &Stream, array: impl fmt::Display) -> Result<()> {
        if self == owner {
            return Ok(());
        }
        Err(Error::bad_argument(format_args!("{array} belongs to another stream; Buffer::move_to hands it over")))
    }

    pub(crate) fn allocate(&self, bytes: usize) -> Result<*mut c_void> {
        let mut memory = ptr::null_mut();
        // SAFETY: it writes only `memory`.
        self.library().check(unsafe { (self.library().cohort_allocate)(&self.0.raw, bytes, &mut memory) })?;
        Ok(memory)
    }

    /// # Safety
    /// `allocate` gave the memory, and all work on it has finished or is on this stream already.
    pub(crate) unsafe fn free(&self, memory: *mut c_void) {
        // SAFETY: as the caller vouches.
        unsafe { (self.library().cohort_free)(&self.0.raw, memory) };
    }

    /// # Safety
    /// The bytes belong to this stream, and the caller may write them.
    pub(crate) unsafe fn clear_bytes(&self, first: *mut c_void, bytes: usize) -> Result<()> {
        // SAFETY: as the caller vouches.
        self.library().check(unsafe { (self.library().cohort_fill)(&self.0.raw, first, 0, bytes) })
    }

    /// # Safety
    /// Both sides belong to this stream and do not overlap, and the caller may write `to`.
    pub(crate) unsafe fn copy_bytes(&self, to: *mut c_void, from: *const c_void, bytes: usize) -> Result<()> {
        // SAFETY: as the caller vouches.
        self.library().check(unsafe { (self.library().cohort_copy)(&self.0.raw, to, from, bytes) })
    }

    /// Copies between the host and the device, and is done with the host's side when it returns.
    ///
    /// # Safety
    /// As for `copy_bytes`, but one side is host memory.
    pub(crate) unsafe fn transfer(&self, to: *mut c_void, from: *const c_void, bytes: usize) -> Result<()> {
        // This fails during a capture, before a graph can keep the host's address.
        self.wait()?;
        // SAFETY: as the caller vouches.
        unsafe { self.copy_bytes(to, from, bytes) }?;
        self.wait()
    }
}

impl PartialEq for Stream {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Stream {}

impl fmt::Debug for Stream {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Stream").field(&self.device()).field(&self.as_raw()).finish()
    }
}
