//! Just enough of the CUDA driver API to launch a kernel on Linux. It is an example, and no part of `cohort`.

mod api;

use api::{Api, Handle};
use std::ffi::{CString, c_int, c_void};
use std::marker::PhantomData;
use std::ptr::null_mut;

/// A result, or what went wrong.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Calls the driver, and names the call if it fails.
macro_rules! call {
    ($gpu:expr, $name:ident($($argument:expr),*)) => {
        $gpu.api.check(stringify!($name), ($gpu.api.$name)($($argument),*))
    };
}

/// The first GPU, whose context is current in this thread until the process ends.
pub struct Gpu {
    api: Api,
    device: c_int,
    thread_bound: PhantomData<Handle>,
}

/// A loaded PTX file.
pub struct Module(Handle);

/// A kernel of a module.
#[derive(Clone, Copy)]
pub struct Kernel(Handle);

/// An array in the GPU's memory.
pub struct Buffer<'a, T> {
    gpu: &'a Gpu,
    address: u64,
    len: u64,
    items: PhantomData<T>,
}

impl Gpu {
    /// Loads the driver.
    pub fn open() -> Result<Self> {
        let mut gpu = Self { api: Api::load()?, device: 0, thread_bound: PhantomData };
        let mut context = null_mut();
        // SAFETY: the pointers are to local variables.
        unsafe {
            call!(gpu, cuInit(0))?;
            call!(gpu, cuDeviceGet(&raw mut gpu.device, 0))?;
            call!(gpu, cuDevicePrimaryCtxRetain(&raw mut context, gpu.device))?;
            call!(gpu, cuCtxSetCurrent(context))?;
        }
        Ok(gpu)
    }

    /// The most threads that the chip holds at once.
    pub fn resident_threads(&self) -> Result<usize> {
        let (mut count, mut threads) = (0, 0);
        // SAFETY: the pointers are to local variables.
        unsafe {
            call!(self, cuDeviceGetAttribute(&raw mut count, api::MULTIPROCESSOR_COUNT, self.device))?;
            call!(self, cuDeviceGetAttribute(&raw mut threads, api::MAX_THREADS_PER_MULTIPROCESSOR, self.device))?;
        }
        Ok(usize::try_from(count * threads)?)
    }

    /// Compiles a PTX file for this GPU.
    pub fn load(&self, path: &str) -> Result<Module> {
        let text = CString::new(std::fs::read(path).map_err(|error| format!("{path}: {error}"))?)?;
        let mut module = null_mut();
        // SAFETY: the text ends in a null.
        unsafe { call!(self, cuModuleLoadData(&raw mut module, text.as_ptr().cast()))? };
        Ok(Module(module))
    }

    /// Finds a kernel by its name.
    pub fn kernel(&self, module: &Module, name: &str) -> Result<Kernel> {
        let (name, mut kernel) = (CString::new(name)?, null_mut());
        // SAFETY: the name ends in a null.
        unsafe { call!(self, cuModuleGetFunction(&raw mut kernel, module.0, name.as_ptr()))? };
        Ok(Kernel(kernel))
    }

    /// Copies items to the GPU.
    pub fn upload<T: Copy>(&self, items: &[T]) -> Result<Buffer<'_, T>> {
        let mut address = 0;
        // SAFETY: the pointer is to a local variable.
        unsafe { call!(self, cuMemAlloc_v2(&raw mut address, size_of_val(items).max(1)))? };
        let buffer = Buffer { gpu: self, address, len: items.len() as u64, items: PhantomData };
        // SAFETY: both sides have this size.
        unsafe { call!(self, cuMemcpyHtoD_v2(address, items.as_ptr().cast(), size_of_val(items)))? };
        Ok(buffer)
    }

    /// Starts a kernel. A parameter of less than 64 bits takes the low bits of its argument.
    ///
    /// # Safety
    /// The arguments suit the kernel, and it writes only valid items to buffers.
    pub unsafe fn launch(&self, kernel: Kernel, blocks: usize, threads: usize, arguments: &[u64]) -> Result<()> {
        let (blocks, threads) = (u32::try_from(blocks)?, u32::try_from(threads)?);
        let mut places: Vec<*mut c_void> =
            arguments.iter().map(|at| std::ptr::from_ref(at).cast_mut().cast()).collect();
        let places = places.as_mut_ptr();
        // SAFETY: the caller's promise.
        unsafe { call!(self, cuLaunchKernel(kernel.0, blocks, 1, 1, threads, 1, 1, 0, null_mut(), places, null_mut())) }
    }

    /// Waits for all work, and reports a kernel's fault.
    pub fn wait(&self) -> Result<()> {
        // SAFETY: it takes no arguments.
        unsafe { call!(self, cuCtxSynchronize()) }
    }

    /// The microseconds that the GPU takes for what `work` starts.
    pub fn time(&self, work: impl FnOnce() -> Result<()>) -> Result<f64> {
        let (mut start, mut stop, mut milliseconds) = (null_mut(), null_mut(), 0.0);
        // SAFETY: the pointers are to local variables, and the events are used only while they exist.
        unsafe {
            call!(self, cuEventCreate(&raw mut start, 0))?;
            call!(self, cuEventCreate(&raw mut stop, 0))?;
            call!(self, cuEventRecord(start, null_mut()))?;
            work()?;
            call!(self, cuEventRecord(stop, null_mut()))?;
            self.wait()?;
            call!(self, cuEventElapsedTime(&raw mut milliseconds, start, stop))?;
            call!(self, cuEventDestroy_v2(start))?;
            call!(self, cuEventDestroy_v2(stop))?;
        }
        Ok(1000.0 * f64::from(milliseconds))
    }
}

impl<T: Copy> Buffer<'_, T> {
    /// The two arguments that pass it as a slice: the address and the number of items.
    pub fn arguments(&self) -> [u64; 2] {
        [self.address, self.len]
    }

    /// Waits for all work, and copies the items back.
    pub fn download(&self) -> Result<Vec<T>> {
        self.gpu.wait()?;
        let len = self.len as usize;
        let mut items = Vec::<T>::with_capacity(len);
        // SAFETY: the vector has room, and the buffer holds valid items.
        unsafe {
            call!(self.gpu, cuMemcpyDtoH_v2(items.as_mut_ptr().cast(), self.address, len * size_of::<T>()))?;
            items.set_len(len);
        }
        Ok(items)
    }

    /// Starts to copy a buffer of the same length over this one.
    pub fn copy_from(&self, other: &Self) -> Result<()> {
        assert_eq!(self.len, other.len);
        let bytes = self.len as usize * size_of::<T>();
        // SAFETY: both sides have this size.
        unsafe { call!(self.gpu, cuMemcpyDtoDAsync_v2(self.address, other.address, bytes, null_mut())) }
    }
}

impl<T> Drop for Buffer<'_, T> {
    fn drop(&mut self) {
        // SAFETY: the buffer owns this memory. The call fails only after a fault that other calls report.
        unsafe { (self.gpu.api.cuMemFree_v2)(self.address) };
    }
}
