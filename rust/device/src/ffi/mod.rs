//! The part of cohort.h that the crate uses, under the same names.
#![allow(non_camel_case_types)]

#[cfg(test)]
mod agreement;
mod declare;
mod loader;

use std::ffi::{CStr, c_char, c_int, c_longlong, c_uint, c_void};
use std::sync::OnceLock;

use crate::error::{Error, ErrorKind, Result};

pub const COHORT_MOST_OPERANDS: usize = 8;
pub const COHORT_MOST_FUNCTIONS: usize = 4;
pub const COHORT_MOST_SETTINGS: usize = 16;

#[repr(C)]
pub struct cohort_plan([u8; 0]);

#[repr(C)]
pub struct cohort_communicator([u8; 0]);

declare::enums! {
    cohort_status {
        COHORT_OK = 0, COHORT_BAD_ARGUMENT = 1, COHORT_COMPILE_FAILED = 2, COHORT_UNAVAILABLE = 3,
        COHORT_OUT_OF_MEMORY = 4,
    }
    cohort_back_end { COHORT_AUTOMATIC = 0, COHORT_ON_GPU = 1, COHORT_ON_SIMULATOR = 2 }
    cohort_type_kind {
        COHORT_BOOL = 1, COHORT_INT8 = 2, COHORT_UINT8 = 3, COHORT_INT16 = 4, COHORT_UINT16 = 5, COHORT_INT32 = 6,
        COHORT_UINT32 = 7, COHORT_INT64 = 8, COHORT_UINT64 = 9, COHORT_FLOAT16 = 10, COHORT_BFLOAT16 = 11,
        COHORT_FLOAT32 = 12, COHORT_FLOAT64 = 13, COHORT_COMPLEX64 = 14, COHORT_COMPLEX128 = 15, COHORT_CUSTOM = 16,
    }
    cohort_check { COHORT_UNCHECKED = 0, COHORT_CHECKED = 1 }
}

declare::structs! {
    cohort_operand {
        name: *const c_char,
        r#type: cohort_type_kind,
        size: usize,
        alignment: usize,
        fields: *const cohort_type_kind,
    }
    cohort_function {
        role: *const c_char,
        name: *const c_char,
        source: *const c_char,
        lto_ir: *const c_void,
        lto_ir_bytes: usize,
    }
    cohort_setting { name: *const c_char, value: c_longlong }
    cohort_signature {
        algorithm: *const c_char,
        inputs: [cohort_operand; COHORT_MOST_OPERANDS],
        outputs: [cohort_operand; COHORT_MOST_OPERANDS],
        scalars: [cohort_operand; COHORT_MOST_OPERANDS],
        functions: [cohort_function; COHORT_MOST_FUNCTIONS],
        options: [cohort_setting; COHORT_MOST_SETTINGS],
        policy: [cohort_setting; COHORT_MOST_SETTINGS],
        tuning: *const c_char,
        back_end: cohort_back_end,
        device: c_int,
        reserved: [usize; 8],
    }
    cohort_input { data: *const c_void, count: usize }
    cohort_output { data: *mut c_void, count: usize }
    cohort_call {
        inputs: [cohort_input; COHORT_MOST_OPERANDS],
        outputs: [cohort_output; COHORT_MOST_OPERANDS],
        scalars: [*const c_void; COHORT_MOST_OPERANDS],
        stream: *mut c_void,
        workspace: *mut c_void,
        workspace_bytes: usize,
        allocate: Option<unsafe extern "C" fn(*mut c_void, usize) -> *mut c_void>,
        allocator: *mut c_void,
        check: cohort_check,
        host_arrays: c_int,
        waits: c_int,
        communicator: *const cohort_communicator,
        reserved: [usize; 7],
    }
    cohort_queue { back_end: cohort_back_end, device: c_int, stream: *mut c_void }
}

declare::functions! {
    cohort_compile(*const cohort_signature, *mut *mut cohort_plan) -> cohort_status;
    cohort_launch(*const cohort_plan, *const cohort_call) -> cohort_status;
    cohort_destroy(*mut cohort_plan);
    cohort_message() -> *const c_char;
    cohort_open_queue(cohort_back_end, c_int, *mut cohort_queue) -> cohort_status;
    cohort_close_queue(*const cohort_queue) -> cohort_status;
    cohort_allocate(*const cohort_queue, usize, *mut *mut c_void) -> cohort_status;
    cohort_free(*const cohort_queue, *mut c_void) -> cohort_status;
    cohort_fill(*const cohort_queue, *mut c_void, c_int, usize) -> cohort_status;
    cohort_copy(*const cohort_queue, *mut c_void, *const c_void, usize) -> cohort_status;
    cohort_wait(*const cohort_queue) -> cohort_status;
}

impl Library {
    pub fn get() -> Result<&'static Self> {
        static LOADED: OnceLock<Result<Library>> = OnceLock::new();
        let load = || {
            let path = std::env::var_os("COHORT_LIBRARY").filter(|path| !path.is_empty());
            let file = loader::SharedLibrary::open(path.unwrap_or("libcohort.so.0".into()))?;
            // SAFETY: the environment names the library, as it does for any that a program links.
            unsafe { Self::find_in(&file) }
        };
        LOADED.get_or_init(load).as_ref().map_err(Error::clone)
    }

    /// Takes the status of this thread's last call.
    pub fn check(&self, status: cohort_status) -> Result<()> {
        let kind = match status {
            COHORT_OK => return Ok(()),
            COHORT_BAD_ARGUMENT => ErrorKind::BadArgument,
            COHORT_COMPILE_FAILED => ErrorKind::CompileFailed,
            COHORT_UNAVAILABLE => ErrorKind::Unavailable,
            COHORT_OUT_OF_MEMORY => ErrorKind::OutOfMemory,
            _ => ErrorKind::Failed,
        };
        // SAFETY: the text stays valid until this thread's next failure.
        let message = unsafe { CStr::from_ptr((self.cohort_message)()) };
        Err(Error::new(kind, message.to_string_lossy().into_owned()))
    }
}
