//! Loads libcohort at run time, so that a build needs neither it nor linker flags.

use std::ffi::{CStr, CString, OsString, c_char, c_int, c_void};
use std::os::unix::ffi::OsStringExt;
use std::ptr::NonNull;

use crate::error::{Error, ErrorKind, Result};

const RTLD_NOW: c_int = 2;

unsafe extern "C" {
    fn dlopen(path: *const c_char, flags: c_int) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
    fn dlerror() -> *mut c_char;
}

/// It stays loaded.
pub struct SharedLibrary(*mut c_void);

impl SharedLibrary {
    pub fn open(path: OsString) -> Result<Self> {
        let path = CString::new(path.into_vec()).expect("the environment holds no NUL");
        // SAFETY: the path ends in a NUL.
        found(unsafe { dlopen(path.as_ptr(), RTLD_NOW) }).map(Self)
    }

    /// # Safety
    /// `F` is the type of a pointer to the function of this name.
    pub unsafe fn function<F>(&self, name: &str) -> Result<F> {
        let name = CString::new(name).expect("an identifier holds no NUL");
        // SAFETY: the library is open, and the caller vouches for the type.
        unsafe { Ok(std::mem::transmute_copy(&found(dlsym(self.0, name.as_ptr()))?)) }
    }
}

fn found(address: *mut c_void) -> Result<*mut c_void> {
    if !address.is_null() {
        return Ok(address);
    }
    // SAFETY: dlerror gives null, or text that lasts until this thread's next call of the loader.
    let cause = unsafe { NonNull::new(dlerror()).map(|text| CStr::from_ptr(text.as_ptr()).to_string_lossy()) };
    let cause = cause.unwrap_or_default();
    let advice = "Install a libcohort as recent as this crate, and put its folder on the loader's path or its file \
                  in the variable COHORT_LIBRARY.";
    Err(Error::new(ErrorKind::Unavailable, format!("cohort: {cause}. {advice}")))
}
