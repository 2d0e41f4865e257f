//! The driver's functions. They are looked up at run time, so that a machine without CUDA can build the programs.

use crate::Result;
use std::ffi::{CStr, CString, c_char, c_int, c_uint, c_void};

pub type Handle = *mut c_void;

pub const MULTIPROCESSOR_COUNT: c_int = 16;
pub const MAX_THREADS_PER_MULTIPROCESSOR: c_int = 39;
const RTLD_NOW: c_int = 2;

unsafe extern "C" {
    fn dlopen(name: *const c_char, flags: c_int) -> Handle;
    fn dlsym(library: Handle, name: *const c_char) -> Handle;
}

macro_rules! functions {
    ($($name:ident($($parameter:ty),*);)*) => {
        #[allow(non_snake_case)]
        pub struct Api {
            $(pub $name: unsafe extern "C" fn($($parameter),*) -> c_int,)*
        }

        impl Api {
            pub fn load() -> Result<Self> {
                // SAFETY: the name ends in a null.
                let library = unsafe { dlopen(c"libcuda.so.1".as_ptr(), RTLD_NOW) };
                if library.is_null() {
                    return Err("no NVIDIA driver: libcuda.so.1 cannot be loaded".into());
                }
                Ok(Self {$($name: {
                    let name = CString::new(stringify!($name))?;
                    // SAFETY: the driver's function of this name has this signature, and null is `None`.
                    let found: Option<_> = unsafe {
                        std::mem::transmute::<Handle, Option<unsafe extern "C" fn($($parameter),*) -> c_int>>(
                            dlsym(library, name.as_ptr()),
                        )
                    };
                    found.ok_or(concat!("the driver lacks ", stringify!($name)))?
                },)*})
            }
        }
    };
}

functions! {
    cuInit(c_uint);
    cuGetErrorName(c_int, *mut *const c_char);
    cuDeviceGet(*mut c_int, c_int);
    cuDeviceGetAttribute(*mut c_int, c_int, c_int);
    cuDevicePrimaryCtxRetain(*mut Handle, c_int);
    cuCtxSetCurrent(Handle);
    cuCtxSynchronize();
    cuModuleLoadData(*mut Handle, *const c_void);
    cuModuleGetFunction(*mut Handle, Handle, *const c_char);
    cuMemAlloc_v2(*mut u64, usize);
    cuMemFree_v2(u64);
    cuMemcpyHtoD_v2(u64, *const c_void, usize);
    cuMemcpyDtoH_v2(*mut c_void, u64, usize);
    cuMemcpyDtoDAsync_v2(u64, u64, usize, Handle);
    cuLaunchKernel(Handle, c_uint, c_uint, c_uint, c_uint, c_uint, c_uint, c_uint, Handle, *mut Handle, *mut Handle);
    cuEventCreate(*mut Handle, c_uint);
    cuEventRecord(Handle, Handle);
    cuEventElapsedTime(*mut f32, Handle, Handle);
    cuEventDestroy_v2(Handle);
}

impl Api {
    pub fn check(&self, call: &str, status: c_int) -> Result<()> {
        if status == 0 {
            return Ok(());
        }
        let mut name = std::ptr::null();
        // SAFETY: on success, the driver points `name` to a static string.
        let name =
            unsafe { if (self.cuGetErrorName)(status, &raw mut name) == 0 { CStr::from_ptr(name) } else { c"?" } };
        Err(format!("{call} fails with {} ({status})", name.to_string_lossy()).into())
    }
}
